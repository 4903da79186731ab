"""Decoding, resampling and filtering of mono audio with FFmpeg."""

import io
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

from why_sigmoid.narration.voice.speech import SAMPLE_RATE, UnusableAudioError

Samples = NDArray[np.float32]
# Above 1, a filter graph starts threads that run until it is garbage-collected.
THREAD_COUNT = 1
IGNORE_METADATA_ERRORS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
)
"""Options for `av.open`, since recorders write tags that are not UTF-8. PyAV 19 accepts such tags,
and has removed this argument.
"""


def decode_audio(audio_bytes: bytes) -> Samples:
    try:
        with av.open(io.BytesIO(audio_bytes), "r", **IGNORE_METADATA_ERRORS) as container:
            return np.nan_to_num(concatenate_frames(container.decode(audio=0)), posinf=0, neginf=0)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise UnusableAudioError("cannot be read as audio") from error


def concatenate_frames(frames: Iterable[av.AudioFrame]) -> Samples:
    """Return `frames`, of any layout and sample rate, as one mono array at `SAMPLE_RATE`."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, threads=THREAD_COUNT)
    chunks = [
        chunk.to_ndarray()[0] for frame in (*frames, None) for chunk in resampler.resample(frame)
    ]
    return np.concatenate([np.empty(0), *chunks], dtype=np.float32)


def build_audio_frame(samples: Samples, sample_rate: int = SAMPLE_RATE) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples[np.newaxis], "flt", "mono")
    frame.sample_rate, frame.time_base, frame.pts = sample_rate, Fraction(1, sample_rate), 0
    return frame


def change_tempo(samples: Samples, factor: float) -> Samples:
    """Return `samples` with their duration divided by `factor`, at the same pitch."""
    if factor == 1 or not len(samples):
        return samples
    return concatenate_frames(apply_filter(samples, "atempo", f"tempo={factor}"))


def apply_filter(samples: Samples, filter_name: str, options: str) -> Iterator[av.AudioFrame]:
    graph = av.filter.Graph()
    graph.threads = THREAD_COUNT
    source = graph.add("abuffer", f"sample_rate={SAMPLE_RATE}:sample_fmt=flt:channel_layout=mono")
    graph.link_nodes(source, graph.add(filter_name, options), graph.add("abuffersink")).configure()
    graph.push(build_audio_frame(samples))
    graph.push(None)
    while True:
        try:
            frame = graph.pull()
        except av.EOFError:
            return
        assert isinstance(frame, av.AudioFrame)
        yield frame

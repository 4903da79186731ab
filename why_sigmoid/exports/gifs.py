"""A looping GIF of each of the script's moments, without captions and under a size limit."""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import av
import numpy as np

from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.video.codec.gif import (
    PALETTE_SAMPLE_RATE,
    GifFrame,
    GifOptions,
    decode_gif_frames,
    generate_palette,
    write_gif_frames,
)

MAX_FILE_BYTES = 3_000_000
LONG_SIDE_PIXELS = 960
FRAME_RATE = 20
MAX_HOLD_SECONDS = 0.7
"""Maximum duration of any GIF frame but the last. A GIF has no captions to wait for."""
FINAL_HOLD_SECONDS = 1.8


def write_gifs(film: RenderedFilm, directory: Path) -> None:
    directory.mkdir()
    max_width = LONG_SIDE_PIXELS * film.resolution[0] / max(film.resolution)
    beats = film.timeline.beats
    for moment in dict.fromkeys(beat.moment for beat in beats if beat.moment):
        moment_beats = [beat for beat in beats if beat.moment == moment]
        start_seconds, end_seconds = moment_beats[0].start, moment_beats[-1].end
        gif_options = GifOptions(
            start_seconds, end_seconds, max_width, FRAME_RATE, film.height_fraction_above_captions
        )
        write_loop(film.path, gif_options, directory / f"{moment}.gif")


def write_loop(
    film_path: Path, gif_options: GifOptions, path: Path, max_bytes: int = MAX_FILE_BYTES
) -> None:
    """Write `gif_options` of `film_path` to `path` as a looping GIF.

    The GIF is re-encoded at a smaller width until its size is below `max_bytes`.
    """
    while True:
        frames = [
            _RunLengthFrame(frame)
            for frame in _shorten_holds(decode_gif_frames(film_path, gif_options))
        ]
        write_gif_frames(
            map(_RunLengthFrame.decode, frames), generate_palette(_sample_frames(frames)), path
        )
        file_size = path.stat().st_size
        if file_size < max_bytes:
            return
        gif_options = replace(
            gif_options, max_width=0.9 * frames[0].width * math.sqrt(max_bytes / file_size)
        )


class _RunLengthFrame:
    """A run-length encoded frame. A loop's hundreds of raw frames would take about 500 MB."""

    def __init__(self, frame: GifFrame) -> None:
        pixels = frame.frame.to_ndarray().view(np.uint32).ravel()
        run_ends = np.flatnonzero(np.append(pixels[1:] != pixels[:-1], True))
        self._colours, self._run_lengths = (
            pixels[run_ends],
            np.diff(run_ends, prepend=-1).astype(np.int32),
        )
        self.width, self.seconds = frame.frame.width, frame.seconds

    def decode(self) -> GifFrame:
        pixels = self._colours.repeat(self._run_lengths).view(np.uint8).reshape(-1, self.width, 4)
        return GifFrame(av.VideoFrame.from_numpy_buffer(pixels, "bgra"), self.seconds)


def _sample_frames(frames: list[_RunLengthFrame]) -> Iterator[GifFrame]:
    """Return decoded `frames` sampled `PALETTE_SAMPLE_RATE` times per second of playback."""
    end_times = list(accumulate(frame.seconds for frame in frames))
    return (
        frames[bisect(end_times, sample_time)].decode()
        for sample_time in np.arange(0, end_times[-1], 1 / PALETTE_SAMPLE_RATE)
    )


def _shorten_holds(frames: Iterator[GifFrame]) -> Iterator[GifFrame]:
    frame = next(frames)
    for next_frame in frames:
        yield replace(frame, seconds=min(frame.seconds, MAX_HOLD_SECONDS))
        frame = next_frame
    yield replace(frame, seconds=FINAL_HOLD_SECONDS)

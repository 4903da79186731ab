"""MP4 muxing with faststart, chapter marks, an audio track and a subtitle track."""

import heapq
import wave
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import count, islice
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from langcodes import Language

from why_sigmoid.narration.subtitles import neutralise_markup
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.narration.voice.speech import SAMPLE_RATE
from why_sigmoid.video.codec.h264 import VideoFormat

MILLISECOND = Fraction(1, 1000)
MICROSECOND = Fraction(1, 1_000_000)
"""FFmpeg's time base for subtitles. With any other, it detects gaps and inserts empty cues."""
SUBTITLE_HEADER = (
    b"[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n"
    b"Format: Name, Fontname, Fontsize, PrimaryColour, Alignment\n"
    b"Style: Default,Sans,16,&Hffffff,2\n"
)

EncodedFrame = tuple[bytes, bool]
"""A packet's bytes, and whether it is a keyframe."""


def write_mp4(
    path: Path,
    video_format: VideoFormat,
    frames: Iterable[EncodedFrame],
    frame_count: int,
    timeline: Timeline,
) -> None:
    with _open_container(path) as container:
        stream = container.add_stream("libx264", rate=video_format.frame_rate)
        video_format.configure_codec(stream.codec_context)
        _mux_tracks(container, stream, video_format.frame_rate, frames, frame_count, timeline)


@contextmanager
def open_clip_writer(video_path: Path) -> Iterator[Callable[[Path, Timeline, float, float], None]]:
    """Yield a function that copies part of `video_path` without re-encoding.

    In `write_clip(path, timeline, start, end)`, times are in seconds, and `start` must be on a
    keyframe.
    """
    with av.open(f"file:{video_path}") as source:
        source_stream = source.streams.video[0]
        frame_rate, time_base = source_stream.average_rate, source_stream.time_base

        def write_clip(path: Path, timeline: Timeline, start_time: float, end_time: float) -> None:
            assert frame_rate and time_base
            frame_count = round(end_time * frame_rate) - round(start_time * frame_rate)
            source.seek(
                round(round(start_time * frame_rate) / frame_rate / time_base), stream=source_stream
            )
            frames = (
                (bytes(packet), packet.is_keyframe)
                for packet in islice(source.demux(source_stream), frame_count)
            )
            with _open_container(path) as container:
                stream = container.add_stream_from_template(source_stream)
                _mux_tracks(
                    container,
                    stream,
                    frame_rate,
                    frames,
                    frame_count,
                    timeline.extract_range(start_time, end_time),
                )

        yield write_clip


def _open_container(path: Path) -> OutputContainer:
    return av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"})


def _mux_tracks(
    container: OutputContainer,
    stream: av.VideoStream,
    frame_rate: Fraction,
    frames: Iterable[EncodedFrame],
    frame_count: int,
    timeline: Timeline,
) -> None:
    duration_seconds = float(frame_count / frame_rate)
    container.metadata["title"] = timeline.title
    chapter_starts = [round(1000 * chapter.start) for chapter in timeline.chapters]
    container.set_chapters(
        [
            {
                "id": index,
                "start": start_time,
                "end": end_time,
                "time_base": MILLISECOND,
                "metadata": {"title": chapter.title},
            }
            for index, chapter, start_time, end_time in zip(
                count(),
                timeline.chapters,
                chapter_starts,
                [*chapter_starts[1:], round(1000 * duration_seconds)],
            )
        ]
    )
    packet_iterators = [_generate_video_packets(stream, 1 / frame_rate, frames)]
    if any(beat.speech_path for beat in timeline.beats):
        audio_stream = container.add_stream(
            "aac", rate=SAMPLE_RATE, layout="mono", bit_rate=80_000, options={"aac_coder": "fast"}
        )
        packet_iterators.append(_generate_audio_packets(audio_stream, timeline, duration_seconds))
    if timeline.has_subtitle_track:
        subtitle_stream = container.add_stream("mov_text", time_base=MICROSECOND)
        subtitle_stream.codec_context.subtitle_header = SUBTITLE_HEADER
        packet_iterators.append(_generate_subtitle_packets(subtitle_stream, timeline))
    for track in container.streams:
        track.metadata["language"] = _to_iso_639_2(timeline.language)
    container.start_encoding()
    for _, packet in heapq.merge(*packet_iterators, key=lambda timed_packet: timed_packet[0]):
        container.mux_one(packet)


def _to_iso_639_2(language: str) -> str:
    """Return the ISO 639-2/T code of `language`, as MP4 requires, or `und` if it has none."""
    try:
        return Language.get(language).to_alpha3()
    except (LookupError, ValueError):
        return "und"


TimedPackets = Iterator[tuple[float, "av.Packet[Any]"]]


def _build_packet(
    stream: av.stream.Stream,
    packet_bytes: bytes,
    start_timestamp: int,
    duration: int,
    time_base: Fraction,
) -> "av.Packet[Any]":
    packet = av.Packet(packet_bytes)
    packet.stream, packet.time_base = stream, time_base
    packet.pts, packet.dts, packet.duration = start_timestamp, start_timestamp, duration
    return packet


def _generate_video_packets(
    stream: av.VideoStream, time_base: Fraction, frames: Iterable[EncodedFrame]
) -> TimedPackets:
    frame_seconds = float(time_base)
    for index, (packet_bytes, is_keyframe) in enumerate(frames):
        packet = _build_packet(stream, packet_bytes, index, 1, time_base)
        packet.is_keyframe = is_keyframe
        yield index * frame_seconds, packet


def _generate_subtitle_packets(stream: av.stream.Stream, timeline: Timeline) -> TimedPackets:
    for cue in timeline.cues:
        text = neutralise_markup(cue.text).encode()
        start_time, end_time = (
            1000 * round(1000 * cue_seconds) for cue_seconds in (cue.start, cue.end)
        )
        yield (
            cue.start,
            _build_packet(
                stream, len(text).to_bytes(2) + text, start_time, end_time - start_time, MICROSECOND
            ),
        )


def _generate_audio_packets(
    stream: av.AudioStream, timeline: Timeline, duration_seconds: float
) -> TimedPackets:
    speech_clips = [(beat.start, beat.speech_path) for beat in timeline.beats if beat.speech_path]
    end_times = [*(start_time for start_time, _ in speech_clips), duration_seconds]
    for (start_time, speech_path), end_time in zip(
        [(0.0, None), *speech_clips], end_times, strict=True
    ):
        first_sample = round(start_time * SAMPLE_RATE)
        samples = np.zeros((1, round(end_time * SAMPLE_RATE) - first_sample), np.int16)
        if speech_path:
            with wave.open(str(speech_path)) as wav_file:
                speech_samples = np.frombuffer(wav_file.readframes(samples.size), np.int16)
            samples[0, : len(speech_samples)] = speech_samples
        if samples.size:
            frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, first_sample
            yield from (
                ((audio_packet.pts or 0) / SAMPLE_RATE, audio_packet)
                for audio_packet in stream.encode(frame)
            )
    yield from ((duration_seconds, packet) for packet in stream.encode())

"""Conversion of a rendered video to GIF. A run of identical frames is stored as one."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import Interpolation, VideoReformatter

MAX_FRAME_RATE = 50
"""Browsers slow down a GIF whose frame rate is higher than this."""
PALETTE_SAMPLE_RATE = 5
"""Frames per second that are sampled to generate the palette."""
TIME_BASE = Fraction(1, 100)
MIN_DELAY_TICKS = 2
SCALING_FLAGS = Interpolation.AREA | Interpolation.FULL_CHR_H_INT


@dataclass(frozen=True)
class GifOptions:
    start: float = 0.0
    end: float = math.inf
    max_width: float = math.inf
    max_frame_rate: int = MAX_FRAME_RATE
    height_fraction: float = 1.0
    """Fraction of the frame's height to keep, measured from the top."""


@dataclass(frozen=True)
class GifFrame:
    frame: av.VideoFrame
    seconds: float


def write_gif(video_path: Path, path: Path) -> None:
    """Convert all of `video_path` to a GIF at `path`.

    The video is decoded twice, so that memory use does not grow with its length.
    """
    palette = generate_palette(
        decode_gif_frames(video_path, GifOptions(max_frame_rate=PALETTE_SAMPLE_RATE))
    )
    write_gif_frames(decode_gif_frames(video_path, GifOptions()), palette, path)


def decode_gif_frames(video_path: Path, options: GifOptions) -> Iterator[GifFrame]:
    """Yield each frame of `video_path` that differs from the previous one, with its duration.

    `options` sets the time range, the size and the maximum frame rate.
    """
    with av.open(f"file:{video_path}") as container:
        stream = container.streams.video[0]
        assert stream.time_base and stream.average_rate
        frame_rate, scaler = stream.average_rate, VideoReformatter()
        frame_stride = math.ceil(frame_rate / options.max_frame_rate)
        width = int(min(stream.codec_context.width, options.max_width))
        height = round(stream.codec_context.height * width / stream.codec_context.width)
        half_frame_seconds = float(0.5 / frame_rate)
        container.seek(
            round((options.start + half_frame_seconds) / stream.time_base), stream=stream
        )
        pending_frame, previous_luma, repeat_count = None, None, 0
        for index, frame in enumerate(container.decode(stream)):
            if frame.time < options.start - half_frame_seconds:
                continue
            if frame.time > options.end - half_frame_seconds:
                break
            if pending_frame is None or index % frame_stride == 0:
                luma_plane = np.frombuffer(cast(bytes, frame.planes[0]), np.uint8)
                luma_plane = luma_plane.reshape(frame.height, -1)[
                    : int(frame.height * options.height_fraction)
                ]
                if previous_luma is None or not np.array_equal(
                    luma_plane[:, : frame.width], previous_luma
                ):
                    if pending_frame is not None:
                        yield GifFrame(pending_frame, float(repeat_count / frame_rate))
                    scaled_frame = scaler.reformat(
                        frame, width, height, "bgra", interpolation=SCALING_FLAGS, threads=1
                    )
                    cropped_pixels = scaled_frame.to_ndarray()[
                        : int(height * options.height_fraction)
                    ]
                    pending_frame = av.VideoFrame.from_numpy_buffer(cropped_pixels, "bgra")
                    previous_luma, repeat_count = luma_plane[:, : frame.width], 0
            repeat_count += 1
        assert pending_frame is not None
        yield GifFrame(pending_frame, float(repeat_count / frame_rate))


def generate_palette(sample_frames: Iterable[GifFrame]) -> av.VideoFrame:
    (palette,) = _apply_filter(_assign_timestamps(sample_frames), "palettegen", "max_colors=256")
    return palette


def write_gif_frames(gif_frames: Iterable[GifFrame], palette: av.VideoFrame, path: Path) -> None:
    options = {"final_delay": str(MIN_DELAY_TICKS)}
    with av.open(f"file:{path}", "w", format="gif", options=options) as container:
        stream = container.add_stream("gif", rate=1 / TIME_BASE, pix_fmt="pal8")
        dither_options = "dither=none:diff_mode=rectangle"
        for frame in _apply_filter(
            _assign_timestamps(gif_frames), "paletteuse", dither_options, palette
        ):
            if not stream.codec_context.is_open:
                stream.codec_context.width, stream.codec_context.height = frame.width, frame.height
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _assign_timestamps(gif_frames: Iterable[GifFrame]) -> Iterator[av.VideoFrame]:
    """Yield the video frame of each of `gif_frames`, with its `pts` set.

    A GIF frame lasts until the next begins, so the last is repeated just before the end.
    """
    elapsed_seconds = 0.0
    for gif_frame in gif_frames:
        frame = gif_frame.frame
        frame.pts, frame.time_base = round(elapsed_seconds / TIME_BASE), TIME_BASE
        yield frame
        elapsed_seconds += gif_frame.seconds
    frame.pts = (
        max(round(elapsed_seconds / TIME_BASE), (frame.pts or 0) + 2 * MIN_DELAY_TICKS)
        - MIN_DELAY_TICKS
    )
    yield frame


def _apply_filter(
    frames: Iterator[av.VideoFrame],
    filter_name: str,
    filter_options: str,
    palette: av.VideoFrame | None = None,
) -> Iterator[av.VideoFrame]:
    first_frame, graph = next(frames), Graph()
    graph.threads = 1
    input_frames = [first_frame, palette] if palette else [first_frame]
    buffer_sources = [
        graph.add_buffer(
            width=input_frame.width,
            height=input_frame.height,
            format=input_frame.format,
            time_base=TIME_BASE,
        )
        for input_frame in input_frames
    ]
    filter_node = graph.add(filter_name, filter_options)
    for index, source in enumerate(buffer_sources):
        source.link_to(filter_node, 0, index)
    filter_node.link_to(graph.add("buffersink"))
    graph.configure()
    if palette:
        buffer_sources[1].push(palette)
        buffer_sources[1].push(None)
    buffer_sources[0].push(first_frame)
    for frame in frames:
        buffer_sources[0].push(frame)
        yield from _drain_graph(graph)
    buffer_sources[0].push(None)
    yield from _drain_graph(graph)


def _drain_graph(graph: Graph) -> Iterator[av.VideoFrame]:
    with suppress(av.BlockingIOError, av.EOFError):
        while True:
            yield graph.vpull()

"""Measures an encoded film's quality against losslessly drawn frames."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np

from why_sigmoid.context import RenderContext
from why_sigmoid.video.pipeline.dry_run import dry_run_film

BT709_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32) * 219 / 255
MAX_SKIP_PACKET_BYTES = 100
"""A packet of at most this size encodes an unchanged frame."""


@dataclass(frozen=True)
class QualityMetrics:
    min_psnr: float
    mean_psnr: float
    moving_fraction: float
    megabytes_per_minute: float


def measure_quality(video_path: Path, context: RenderContext) -> QualityMetrics:
    """Return the quality metrics of `video_path`.

    Luma PSNR, in dB, is sampled at each beat's end and at four frames of each play.
    """
    psnr_values: list[float] = []
    with av.open(str(video_path)) as container:
        frames = enumerate(container.decode(video=0))

        stream = container.streams.video[0]

        def compare_frame(scene: Any, frame_offset: int = 0) -> None:
            frame_index = scene.renderer.film_frame_index + frame_offset
            decoded_frame = next(frame for index, frame in frames if index == frame_index)
            luma = decoded_frame.to_ndarray()[: decoded_frame.height]
            beat = scene.renderer.beat
            # A still shows its beat's last caption, which the film does for seven seconds at most.
            caption = "" if frame_offset and beat.cues[-1].end < beat.end else None
            reference_luma = (
                np.asarray(scene.renderer.render_still(scene, caption), np.float32) @ BT709_LUMA
                + 16
            )
            psnr_values.append(
                10 * np.log10(255**2 / np.mean((luma - reference_luma.round()) ** 2))
            )

        frame_size = stream.codec_context.width, stream.codec_context.height
        frame_rate = float(stream.average_rate or 0)
        dry_run_film(
            context,
            lambda scene: compare_frame(scene, -1),
            compare_frame,
            4,
            pixel_size=frame_size,
            frame_rate=frame_rate,
        )
    with av.open(str(video_path)) as container:
        packets = [packet for packet in container.demux(video=0) if packet.size]
        minutes = (container.duration or 0) / av.time_base / 60
    moving_frame_count = sum(
        packet.size > MAX_SKIP_PACKET_BYTES and not packet.is_keyframe for packet in packets
    )
    megabytes = video_path.stat().st_size / 1e6
    return QualityMetrics(
        float(min(psnr_values)),
        float(np.mean(psnr_values)),
        moving_frame_count / len(packets),
        megabytes / minutes,
    )

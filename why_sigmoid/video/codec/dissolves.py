"""Dissolves between two frames: outgoing content fades out, and then incoming content fades in."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from why_sigmoid.style.frame import Frame
from why_sigmoid.video.codec.h264 import Packets, ShotEncoder, VideoFormat
from why_sigmoid.video.codec.yuv import get_planes

FADE_FRACTION = 0.55
"""Duration of each of the two fades, as a fraction of the dissolve."""


def generate_dissolve_frames(
    outgoing_pixels: NDArray[Any], incoming_pixels: NDArray[Any], frame_count: int
) -> Iterator[NDArray[np.uint8]]:
    """Yield `frame_count` blends from `outgoing_pixels` to `incoming_pixels`, all in one reused
    array.

    The blend passes through the content common to both, so that text never overlaps other text.
    """
    changed_indexes = np.flatnonzero(outgoing_pixels != incoming_pixels)
    start_values, end_values, background_values = (
        pixels.ravel()[changed_indexes].astype(np.float32)
        for pixels in (
            outgoing_pixels,
            incoming_pixels,
            np.broadcast_to(outgoing_pixels[-1, 0], outgoing_pixels.shape),
        )
    )
    common_values = np.where(
        np.abs(start_values - background_values) < np.abs(end_values - background_values),
        start_values,
        end_values,
    )
    blended_pixels = outgoing_pixels.copy()
    outgoing_delta = start_values - common_values
    incoming_delta = end_values - common_values
    for alpha in np.linspace(0, 1, frame_count + 2)[1:-1].tolist():
        outgoing_weight, incoming_weight = (
            max(0, 1 - elapsed_fraction / FADE_FRACTION) for elapsed_fraction in (alpha, 1 - alpha)
        )
        blended_pixels.ravel()[changed_indexes] = (
            common_values
            + outgoing_weight * outgoing_delta
            + incoming_weight * incoming_delta
            + 0.5
        )
        yield blended_pixels


def encode_dissolve(
    outgoing_keyframe: bytes,
    incoming_keyframe: bytes,
    video_format: VideoFormat,
    has_caption_band: bool,
    frame_count: int,
) -> Packets:
    """Return `frame_count` packets of a dissolve between two keyframes, then an extra keyframe.

    If `has_caption_band`, the band is filled with the background colour.
    """
    encoder = ShotEncoder(video_format)
    frame = Frame.from_resolution(video_format.width, video_format.height, has_caption_band)
    outgoing_frame = encoder.decode_keyframe(outgoing_keyframe)
    incoming_frame = encoder.decode_keyframe(incoming_keyframe)
    outgoing_planes, incoming_planes = get_planes(outgoing_frame), get_planes(incoming_frame)
    if has_caption_band:
        band_top_fraction = 0.5 - frame.caption_band.top / frame.height
        for plane in *outgoing_planes, *incoming_planes:
            plane[math.ceil(len(plane) * band_top_fraction) :] = plane[-1, 0]
    plane_dissolves = [
        generate_dissolve_frames(*plane_pair, frame_count)
        for plane_pair in zip(outgoing_planes, incoming_planes, strict=True)
    ]
    for blended_planes in zip(*plane_dissolves, strict=True):
        for plane, blended_plane in zip(outgoing_planes, blended_planes, strict=True):
            plane[:] = blended_plane
        encoder.encode_frame(outgoing_frame)
    return encoder.finish_shot(outgoing_frame)

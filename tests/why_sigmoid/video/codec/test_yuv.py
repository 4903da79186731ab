"""Incremental YUV conversion matches conversion of the whole frame."""

import av
import numpy as np
import pytest

from why_sigmoid.video.codec.yuv import YuvFrameBuffer


@pytest.mark.parametrize(("width", "height"), [(854, 480), (1280, 720), (250, 142)])
def test_tile_conversion_matches_full_frame_conversion(width, height):
    rng, yuv_buffer = np.random.default_rng(0), YuvFrameBuffer(width, height)
    pixels = rng.integers(0, 256, (height, width, 4), np.uint8)
    assert yuv_buffer.update_pixels(pixels, [(0, 0, width, height)])
    assert not yuv_buffer.update_pixels(pixels, [(0, 0, width, height)])
    for _ in range(5):
        (left, right), (top, bottom) = (
            np.sort(rng.choice(size + 1, 2, False)) for size in (width, height)
        )
        pixels[top:bottom, left:right] ^= 128
        assert yuv_buffer.update_pixels(pixels, [(left, top, right, bottom)])
    expected = av.VideoFrame.from_ndarray(pixels, "rgba").reformat(
        format="yuv420p", dst_colorspace="itu709", interpolation="AREA"
    )
    assert np.abs(expected.to_ndarray().astype(int) - yuv_buffer.frame.to_ndarray()).max() <= 1

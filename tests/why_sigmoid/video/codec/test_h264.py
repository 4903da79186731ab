"""Frames that are assembled from separately encoded strips decode to the source pixels."""

from fractions import Fraction

import av
import numpy as np
import pytest
from scipy.ndimage import shift

from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.video.codec import h264, holds
from why_sigmoid.video.codec.h264 import ShotEncoder, VideoFormat
from why_sigmoid.video.codec.slices import START_CODE, is_keyframe
from why_sigmoid.video.codec.yuv import YuvFrameBuffer

FRAME_COUNT = 24
MARGIN_TOLERANCE = 4
"""Luma levels by which x264 may alter the discarded margin. The rectangles differ by at
least 34.
"""


def decode_luma(packets, video_format):
    """Return the luma of `packets`, of shape (frames, height, width), from a strict decoder."""
    decoder = av.CodecContext.create("h264", "r")
    decoder.extradata = h264._StripEncoder(video_format).get_parameter_sets()
    decoder.options = {"err_detect": "explode+bitstream+buffer+aggressive"}
    frames = [frame for packet in packets for frame in decoder.decode(av.Packet(packet))]
    frames += decoder.decode(None)
    assert len(frames) == len(packets) and not any(frame.is_corrupt for frame in frames)
    return np.array([frame.to_ndarray()[: video_format.height] for frame in frames], int)


def draw_random_rectangles(rng, video_format, rectangle_count):
    """Return a greyscale array of shape (height, width) with `rectangle_count` random rectangles,
    whose sharp edges expose motion vector errors.
    """
    grey_image = np.full((video_format.height, video_format.width), 20.0)
    for y, x, height, width in rng.integers(0, (*grey_image.shape, 30, 60), (rectangle_count, 4)):
        grey_image[y : y + height, x : x + width] = rng.integers(60, 256)
    return grey_image


def encode_moving_rectangles(
    rng, video_format, moving_rows, expected_rows, use_subpixel_motion=False, hold_frame_count=0
):
    """Encode a shot with motion only in the pixel rows `moving_rows`, and return its packets and
    the source luma, of shape (`FRAME_COUNT` + 1, height, width).
    """
    image = draw_random_rectangles(rng, video_format, 150)
    moving_layer = draw_random_rectangles(rng, video_format, 25)
    encoder = ShotEncoder(video_format, use_subpixel_motion, expected_rows)
    yuv_buffer = YuvFrameBuffer(video_format.width, video_format.height)
    source_luma, acceleration = [], rng.uniform(-1, 1, 2) * (rng.choice([0.2, 2]), 0.3)
    for index in range(FRAME_COUNT):
        shifted_layer = shift(
            moving_layer, acceleration * min(index, FRAME_COUNT - 4) ** 2, order=1, mode="grid-wrap"
        )
        image[moving_rows.start : moving_rows.stop] = shifted_layer[
            moving_rows.start : moving_rows.stop
        ]
        pixels = np.repeat(image.astype(np.uint8)[..., None], 4, axis=2)
        encoder.encode_frame(
            yuv_buffer.frame,
            yuv_buffer.update_pixels(pixels, [(0, 0, video_format.width, video_format.height)]),
        )
        source_luma.append(yuv_buffer.frame.to_ndarray()[: video_format.height].astype(int))
    encoder.encode_frame(yuv_buffer.frame, range(0), hold_frame_count)
    return encoder.finish_shot(yuv_buffer.frame), np.array([*source_luma, source_luma[-1]])


def compute_min_psnr(first_luma, second_luma):
    return 10 * np.log10(255**2 / np.mean((first_luma - second_luma) ** 2, axis=(1, 2)).max())


@pytest.mark.parametrize("seed", build_sweep_parameters(range(24), range(8)))
def test_motion_vectors_stay_within_strip(seed, monkeypatch):
    """A motion vector that leaves its strip would make the strip decode differently in the full
    frame than in isolation.
    """
    rng = np.random.default_rng(seed)
    packets_by_strip = {}
    original_encode = h264._StripEncoder.encode_strip
    video_format = VideoFormat(
        2 * int(rng.integers(60, 160)), 2 * int(rng.integers(100, 160)), Fraction(60)
    )
    rows = range(
        top_row := int(rng.integers(0, 140)),
        min(video_format.height, top_row + rng.integers(20, 160)),
    )

    def encode_and_record(strip, frame, picture_type):
        nal_units = original_encode(strip, frame, picture_type)
        packets_by_strip.setdefault(strip, []).append(
            b"".join(START_CODE + nal_unit for nal_unit in nal_units)
        )
        return nal_units

    monkeypatch.setattr(h264._StripEncoder, "encode_strip", encode_and_record)
    packets, source_luma = encode_moving_rectangles(
        rng, video_format, rows, rows, use_subpixel_motion=seed % 2 == 0
    )
    strip, strip_packets = max(
        packets_by_strip.items(), key=lambda strip_and_packets: len(strip_and_packets[1])
    )
    decoded_luma = decode_luma(packets, video_format)
    assert [*map(is_keyframe, packets)] == [True, *[False] * (FRAME_COUNT - 1), True]
    assert (
        compute_min_psnr(decoded_luma, source_luma) > 40
        and strip.bottom - strip.top < len(rows) + 6 * 16
    )
    expected = decode_luma(
        strip_packets[:-1],
        VideoFormat(video_format.width, strip.bottom - strip.top, video_format.frame_rate),
    )
    changed_indexes = np.flatnonzero(
        [True, *(source_luma[1:] != source_luma[:-1]).any(axis=(1, 2))]
    )
    luma_error = (
        decoded_luma[changed_indexes, strip.top : rows.stop] - expected[:, : rows.stop - strip.top]
    )
    assert np.abs(luma_error).max() <= MARGIN_TOLERANCE
    static_rows = np.r_[
        : strip.top,
        -(-rows.stop // 16) * 16 + 32 * (strip.bottom == video_format.height) : video_format.height,
    ]
    assert (decoded_luma[:-1, static_rows] == decoded_luma[0, static_rows]).all()


@pytest.mark.parametrize("expected", [range(100, 120), range(0, 20), range(200, 240)])
def test_change_outside_expected_rows_forces_keyframe(expected):
    video_format = VideoFormat(320, 240, Fraction(60))
    packets, source_luma = encode_moving_rectangles(
        np.random.default_rng(0), video_format, range(60, 180), expected
    )
    assert compute_min_psnr(decode_luma(packets, video_format), source_luma) > 40
    assert sum(map(is_keyframe, packets[:-1])) == 2


@pytest.mark.parametrize("frame_size", [(1920, 1080), (2160, 3840)])
def test_strip_decodes_at_any_offset_in_large_frame(frame_size):
    video_format = VideoFormat(*frame_size, Fraction(60))
    yuv_buffer, pixels = YuvFrameBuffer(*frame_size), np.zeros((*frame_size[::-1], 4), np.uint8)
    for top_row in range(0, video_format.height - 16, video_format.height // 5):
        encoder = ShotEncoder(video_format, moving_rows=range(top_row, top_row + 16))
        for grey_level in 0, 255:
            pixels[top_row : top_row + 16] = grey_level
            encoder.encode_frame(
                yuv_buffer.frame,
                yuv_buffer.update_pixels(pixels, [(0, top_row, frame_size[0], top_row + 16)]),
                1,
            )
        packets = encoder.finish_shot(yuv_buffer.frame)[:-1]
        assert not is_keyframe(packets[1])
        decoded_luma = decode_luma(packets, video_format)[-1, top_row : top_row + 16]
        assert np.abs(decoded_luma - 235).max() <= 3


@pytest.mark.parametrize("is_within_budget", [True, False])
def test_hold_gets_keyframe_only_within_size_budget(is_within_budget, monkeypatch):
    video_format, rows = VideoFormat(320, 240, Fraction(60)), range(240)
    packets, source_luma = encode_moving_rectangles(
        np.random.default_rng(1), video_format, rows, rows, hold_frame_count=70
    )
    monkeypatch.setattr(holds, "MAX_BYTES_PER_MINUTE", 1e9 if is_within_budget else 1e3)
    film_packets = holds.concatenate_shots([packets, packets], video_format)
    decoded_luma = decode_luma(film_packets, video_format)
    baseline_luma = decode_luma(packets[:-1] * 2, video_format)
    moving_frame_count = FRAME_COUNT - 3
    assert (
        len(decoded_luma) == len(baseline_luma)
        and (decoded_luma[:moving_frame_count] == baseline_luma[:moving_frame_count]).all()
    )
    assert (decoded_luma[moving_frame_count : len(packets) - 1] == decoded_luma[-1]).all()
    psnr_gain = compute_min_psnr(decoded_luma[-1:], source_luma[-1:]) - compute_min_psnr(
        baseline_luma[-1:], source_luma[-1:]
    )
    assert psnr_gain > 3 if is_within_budget else psnr_gain == 0


def encode_sliding_texture(caption_rows, caption_level, velocity, cached_packets=()):
    """Encode a texture that moves by `velocity` rows a frame in rows 64 to 128, above a caption.

    Assert that it decodes to its source, and return its packets and the count of reused frames.
    """
    video_format, reused_count, source_luma = VideoFormat(160, 240, Fraction(60)), 0, []
    encoder = ShotEncoder(video_format, False, range(64, 128), cached_packets)
    yuv_buffer, pixels = YuvFrameBuffer(160, 240), np.zeros((240, 160, 4), np.uint8)
    texture = np.random.default_rng(0).integers(0, 2, (60, 40)).repeat(4, 0).repeat(4, 1) * 255
    pixels[caption_rows] = (texture[caption_rows] * caption_level)[..., None]
    for index in range(6):
        pixels[64:128] = np.roll(texture, velocity * index, axis=0)[64:128, :, None]
        changed_rows = yuv_buffer.update_pixels(pixels, [(0, 0, 160, 240)])
        source_luma.append(yuv_buffer.frame.to_ndarray()[:240].astype(int))
        if encoder.reuse_packet():
            reused_count += 1
        else:
            encoder.encode_frame(yuv_buffer.frame, changed_rows)
    packets = encoder.finish_shot(yuv_buffer.frame)[:-1]
    assert compute_min_psnr(decode_luma(packets, video_format), np.array(source_luma)) > 35
    return packets, reused_count


@pytest.mark.parametrize(
    ("caption_rows", "velocity", "expected_reused_count"),
    [
        pytest.param(slice(200, 232), -2, 5, id="below the strip"),
        pytest.param(slice(152, 200), 0, 5, id="in an unreferenced margin"),
        pytest.param(slice(128, 200), -2, 0, id="in a referenced margin"),
    ],
)
def test_cached_frames_are_reused_unless_they_reference_the_caption(
    caption_rows, velocity, expected_reused_count
):
    cached_packets, _ = encode_sliding_texture(caption_rows, 1, velocity)
    _, reused_count = encode_sliding_texture(caption_rows, 0, velocity, cached_packets)
    assert reused_count == expected_reused_count


def test_refresh_is_immediate_once_and_then_rate_limited():
    video_format = VideoFormat(64, 64, Fraction(60))
    encoder, frame = ShotEncoder(video_format), YuvFrameBuffer(64, 64).frame
    for index in range(70):
        if index in (0, 5, 10):
            encoder.request_refresh()
        encoder.encode_frame(frame)
    packets = encoder.finish_shot(frame)[:-1]
    assert [index for index, packet in enumerate(packets) if is_keyframe(packet)] == [0, 5, 35]


def test_cached_frames_are_not_reused_if_the_caption_is_within_the_moving_strip():
    cached_packets, _ = encode_sliding_texture(slice(40, 60), 1, 2)
    assert encode_sliding_texture(slice(40, 60), 0, 2, cached_packets)[1] == 0

"""Joined shots and rewritten slice headers obey H.264, sections 7.4.1 and 7.4.3."""

import re
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest

from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.video.codec.h264 import ShotEncoder, VideoFormat
from why_sigmoid.video.codec.holds import concatenate_shots
from why_sigmoid.video.codec.mp4 import open_clip_writer, write_mp4
from why_sigmoid.video.codec.slices import is_keyframe, rewrite_slice_header

VIDEO_FORMAT = VideoFormat(64, 240, Fraction(15))
SHOT_PICTURE_TYPES = "I", "I", "IPP", "IPII", "I", "III", "I", "IP"
FORBIDDEN_SEQUENCE = re.compile(rb"\x00\x00[\x00-\x02]|\x00\x00\x03[\x04-\xff]|\x00\Z")


def encode_shot(picture_types):
    encoder = ShotEncoder(VIDEO_FORMAT, moving_rows=range(96, 128))
    pixels = np.random.default_rng(0).integers(0, 256, (360, 64), np.uint8)
    frame = av.VideoFrame.from_ndarray(pixels, "yuv420p")
    for picture_type in picture_types:
        encoder.encode_frame(frame, range(96, 128), force_keyframe=picture_type == "I")
    return encoder.finish_shot(frame)


def write_packets(path, packets):
    frames = [(packet, is_keyframe(packet)) for packet in packets]
    write_mp4(path, VIDEO_FORMAT, frames, len(frames), Timeline("Title"))
    return path


def trace_idr_pic_ids(path):
    """Return the `idr_pic_id` of each slice of each frame, as parsed by FFmpeg."""
    previous_level, frame_ids = av.logging.get_level(), []
    av.logging.set_level(av.logging.INFO)
    try:
        with av.open(str(path)) as container, av.logging.Capture() as records:
            header_tracer = av.BitStreamFilterContext("trace_headers", container.streams.video[0])
            for packet in filter(lambda packet: packet.size, container.demux(video=0)):
                records.clear()
                header_tracer.filter(packet)
                trace = "".join(message for _, _, message in records)
                frame_ids.append(re.findall(r"idr_pic_id +[01]+ = (\d+)", trace))
    finally:
        av.logging.set_level(previous_level)
    return frame_ids


def count_repeated_ids(path, picture_types):
    frame_ids = trace_idr_pic_ids(path)
    assert [len(set(ids)) for ids in frame_ids] == [letter == "I" for letter in picture_types]
    return sum(bool(set(first) & set(second)) for first, second in pairwise(frame_ids))


def decode_pixels(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray() for frame in container.decode(video=0)])


def test_consecutive_idr_pictures_differ_in_film_and_clip(tmp_path):
    shots, picture_types = list(map(encode_shot, SHOT_PICTURE_TYPES)), "".join(SHOT_PICTURE_TYPES)
    unnumbered_packets = [packet for packets in shots for packet in packets[:-1]]
    unnumbered_path = write_packets(tmp_path / "unnumbered.mp4", unnumbered_packets)
    assert count_repeated_ids(unnumbered_path, picture_types) > 0

    film_path = write_packets(tmp_path / "film.mp4", concatenate_shots(shots, VIDEO_FORMAT))
    assert count_repeated_ids(film_path, picture_types) == 0
    assert np.array_equal(decode_pixels(film_path), decode_pixels(unnumbered_path))
    with open_clip_writer(film_path) as write_clip:
        write_clip(tmp_path / "clip.mp4", Timeline("Title"), 1 / 15, 14 / 15)
    assert count_repeated_ids(tmp_path / "clip.mp4", picture_types[1:14]) == 0


def test_joined_shots_contain_no_forbidden_sequence():
    packets = concatenate_shots(list(map(encode_shot, SHOT_PICTURE_TYPES)), VIDEO_FORMAT)
    nal_units = b"".join(packets).split(b"\x00\x00\x00\x01")[1:]
    assert len(nal_units) > 2 * len(packets)
    assert not any(map(FORBIDDEN_SEQUENCE.search, nal_units))


@pytest.mark.parametrize(
    "slice_data", ["0000030180", "0000030000030080", "000003030480", "0080", "80000003"]
)
@pytest.mark.parametrize(
    ("first_macroblock", "header"),
    [
        # An I slice with frame_num 0, idr_pic_id 0, slice_qp_delta 0 and no deblocking.
        (0, "88 84 af"),
        # The Exp-Golomb code of 2**23 - 1 has 23 zeros on each side of its one.
        (2**23 - 1, "00 00 03 01 00 00 03 00 22 12 bf"),
    ],
)
def test_rewritten_slice_keeps_emulation_prevention(first_macroblock, header, slice_data):
    nal_unit = bytes.fromhex(f"65 88 84 af {slice_data}")
    expected = bytes.fromhex(f"00000001 65 {header} {slice_data}")
    assert rewrite_slice_header(nal_unit, first_macroblock, 0) == expected
    assert rewrite_slice_header(expected[4:], -first_macroblock, 0)[4:] == nal_unit

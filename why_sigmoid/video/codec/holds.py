"""Concatenation of shots, with keyframes that remove accumulated artefacts from held frames."""

import math
from itertools import chain, cycle, islice, takewhile

from why_sigmoid.video.codec.h264 import Packets, VideoFormat, build_skip_packets, can_splice
from why_sigmoid.video.codec.slices import is_keyframe, renumber_keyframes

MAX_BYTES_PER_MINUTE = 7_600_000
"""Size budget at 1080p. No keyframe is added that would exceed it."""
MIN_HOLD_SECONDS = 0.8


def concatenate_shots(shot_packets: list[Packets], video_format: VideoFormat) -> Packets:
    """Return one packet per frame of all the shots in `shot_packets`.

    Each shot ends with an extra keyframe of its last frame. It replaces the first frame of the
    shot's final hold where the size budget allows, and is otherwise dropped. The holds that follow
    the most motion have priority.
    """
    skip_packets = build_skip_packets(video_format)
    shot_frames = [packets[:-1] for packets in shot_packets]
    hold_lengths = [
        _count_hold_frames(frame_packets, set(skip_packets)) for frame_packets in shot_frames
    ]
    duration_minutes = sum(map(len, shot_frames)) / video_format.frame_rate / 60
    linear_scale = math.sqrt(video_format.width * video_format.height / (1920 * 1080))
    available_bytes = MAX_BYTES_PER_MINUTE * duration_minutes * linear_scale
    available_bytes -= sum(len(packet) for frame_packets in shot_frames for packet in frame_packets)

    def compute_motion_ratio(index: int) -> float:
        predicted_packets = takewhile(
            lambda packet: not is_keyframe(packet), reversed(shot_frames[index])
        )
        motion_bytes = sum(
            len(packet) for packet in predicted_packets if packet not in skip_packets
        )
        return motion_bytes / len(shot_packets[index][-1])

    held_shot_indexes = (
        index
        for index, hold_length in enumerate(hold_lengths)
        if hold_length >= MIN_HOLD_SECONDS * video_format.frame_rate
    )
    for motion_ratio, index in sorted(
        ((compute_motion_ratio(index), index) for index in held_shot_indexes), reverse=True
    ):
        keyframe, hold_length = shot_packets[index][-1], hold_lengths[index]
        if motion_ratio and len(keyframe) <= available_bytes:
            available_bytes -= len(keyframe)
            shot_frames[index][-hold_length:] = (
                keyframe,
                *islice(cycle(skip_packets), 1, hold_length),
            )
    film_packets = chain.from_iterable(shot_frames)
    return list(renumber_keyframes(film_packets) if can_splice(video_format) else film_packets)


def _count_hold_frames(packets: Packets, skip_packets: set[bytes]) -> int:
    return len(list(takewhile(skip_packets.__contains__, reversed(packets))))

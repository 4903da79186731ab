"""H.264 encoding in BT.709 at a constant frame rate, which skips unchanged frames and rows.

x264 takes nearly as long on an unchanged macroblock as on a changed one. It therefore receives only
the horizontal strip in which a shot moves, and precomputed skip slices cover the other rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import takewhile

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from why_sigmoid.video.codec.slices import (
    MAX_FRAME_NUM,
    START_CODE,
    extract_slices,
    is_keyframe,
    rewrite_slice_header,
)
from why_sigmoid.video.codec.yuv import get_planes

QUALITY_PARAMETERS = (
    "qp=27:deadzone-inter=15:ipratio=2.1:partitions=p8x8,i4x4:no-8x8dct=1:no-deblock=1"
)
"""Small partitions and no deblocking, which suit hard edges on flat colour."""
MACROBLOCK_SIZE = 16
MOTION_VECTOR_RANGE = 2 * MACROBLOCK_SIZE
"""Maximum vertical length of a motion vector, in pixels."""
SPLICING_PARAMETERS = (
    f"bframes=0:ref=1:weightp=0:scenecut=0:keyint=infinite:mvrange={MOTION_VECTOR_RANGE}"
)
"""Each frame references only the previous one, and keyframes occur only where forced."""
MIN_REFRESH_INTERVAL_SECONDS = 0.5
MAX_REENCODING_DIFFERENCE = 32
"""Maximum difference between two keyframes whose source pixels differ only by rounding.

A changed caption differs by several times as many levels.
"""
X264_OPTIONS = {"preset": "superfast", "tune": "zerolatency", "forced-idr": "1"}

Packets = list[bytes]


@dataclass(frozen=True)
class VideoFormat:
    width: int
    height: int
    frame_rate: Fraction

    def configure_codec(self, codec: av.VideoCodecContext, options: str = "") -> None:
        codec.width, codec.height, codec.pix_fmt = self.width, self.height, "yuv420p"
        codec.framerate, codec.time_base = self.frame_rate, 1 / self.frame_rate
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        codec.flags |= av.codec.context.Flags.global_header
        codec.thread_count = 1
        codec.options = X264_OPTIONS | {
            "x264-params": f"{QUALITY_PARAMETERS}:{SPLICING_PARAMETERS}:{options}"
        }

    def count_macroblocks(self, row_count: int) -> int:
        return -(-self.width // MACROBLOCK_SIZE) * -(-row_count // MACROBLOCK_SIZE)


class ShotEncoder:
    """An H.264 encoder for one shot, which produces one packet per frame.

    Each shot starts with a keyframe, so shots can be concatenated in any order.
    """

    def __init__(
        self,
        video_format: VideoFormat,
        use_subpixel_motion: bool = False,
        moving_rows: range | None = None,
        cached_packets: Sequence[bytes] = (),
    ) -> None:
        """Without `use_subpixel_motion`, encoding is faster and the output is larger.

        `moving_rows` are the pixel rows that are expected to change. A change in any other row
        forces a keyframe.

        `cached_packets` encode the first frames of the same shot, with different captions. The
        predicted frames that follow a cached keyframe are reused if they decode to the same moving
        rows after the new keyframe.
        """
        self._cached_packets, self._is_reusing = cached_packets, False
        self._is_refresh_pending = False
        self._video_format, self._options = video_format, f"subme={use_subpixel_motion:d}"
        self._can_splice = can_splice(video_format)
        self._keyframe_count = self._frames_since_keyframe = 0
        self._packets: Packets = []
        self._configure_strips(
            moving_rows if moving_rows and self._can_splice else range(video_format.height)
        )

    def encode_frame(
        self,
        frame: av.VideoFrame,
        changed_rows: range | None = None,
        repeat_count: int = 1,
        force_keyframe: bool = False,
    ) -> None:
        """Encode `frame` `repeat_count` times.

        `changed_rows` are the pixel rows that differ from the previous frame, or `None` if they are
        unknown.
        """
        changed_rows = range(frame.height) if changed_rows is None else changed_rows
        force_keyframe = force_keyframe or not self._packets
        if self._is_reusing and not force_keyframe:
            if self.reuse_packet():
                changed_rows, repeat_count = range(0), repeat_count - 1
            else:
                # x264 has not received the reused frames, so it cannot predict from them.
                force_keyframe = bool(changed_rows) or len(self._packets) < len(
                    self._cached_packets
                )
        elif self._is_refresh_due():
            force_keyframe = True
        if (
            not force_keyframe
            and changed_rows
            and not (
                changed_rows[0] in self._mutable_rows and changed_rows[-1] in self._mutable_rows
            )
        ):
            self._configure_strips(range(frame.height))
            force_keyframe = True
        if force_keyframe:
            self._packets.append(self._encode_keyframe(frame))
            changed_rows, repeat_count = range(0), repeat_count - 1
        for index in range(repeat_count):
            self._frames_since_keyframe += 1
            is_unchanged = self._can_splice and (index or not changed_rows)
            self._packets.append(
                self._build_skip_slice(0, frame.height)
                if is_unchanged
                else self._encode_predicted_frame(frame)
            )

    def reuse_packet(self) -> bool:
        """Append the next frame from `cached_packets` if it is valid, and return whether it was."""
        index = len(self._packets)
        if not self._is_reusing or index >= len(self._cached_packets):
            return False
        if is_keyframe(packet := self._cached_packets[index]):
            return False
        self._packets.append(packet)
        self._frames_since_keyframe += 1
        return True

    def request_refresh(self, min_motion_ratio: float = 0) -> None:
        """Request a keyframe, to remove the residue of content that has faded out or moved.

        x264 skips a macroblock whose change is small, so the end of a fade is never encoded. Only a
        shot's first refresh is immediate. Others follow the previous keyframe by at least
        `MIN_REFRESH_INTERVAL_SECONDS`.

        Does nothing unless the frames since the previous keyframe total at least `min_motion_ratio`
        times its size.
        """
        if self._packets:
            keyframe_bytes, *frame_bytes = map(
                len, self._packets[-self._frames_since_keyframe - 1 :]
            )
            self._is_refresh_pending |= sum(frame_bytes) >= min_motion_ratio * keyframe_bytes

    def finish_shot(self, last_frame: av.VideoFrame) -> Packets:
        """Return one packet per encoded frame, followed by `last_frame` as an extra keyframe.

        Dissolves and holds use the extra keyframe.
        """
        packets, self._packets, self._cached_packets = self._packets, [], ()
        return [*packets, self._encode_keyframe(last_frame)]

    def decode_keyframe(self, keyframe: bytes) -> av.VideoFrame:
        (frame,) = self._decode_packets([keyframe])
        return frame

    def _is_refresh_due(self) -> bool:
        min_interval = MIN_REFRESH_INTERVAL_SECONDS * self._video_format.frame_rate
        return self._is_refresh_pending and (
            self._keyframe_count == 1 or self._frames_since_keyframe + 1 >= min_interval
        )

    def _configure_strips(self, moving_rows: range) -> None:
        """Divide the frame into strips around `moving_rows`.

        The moving strip has a static margin at each inner edge, so that no motion vector points
        outside it.
        """
        video_format, height = self._video_format, self._video_format.height
        start_row = moving_rows.start // MACROBLOCK_SIZE * MACROBLOCK_SIZE
        stop_row = -(-moving_rows.stop // MACROBLOCK_SIZE) * MACROBLOCK_SIZE
        top_row, bottom_row = (
            max(0, start_row - MOTION_VECTOR_RANGE),
            min(height, stop_row + MOTION_VECTOR_RANGE),
        )
        self._mutable_rows = range(
            start_row if top_row else 0, stop_row if bottom_row < height else height
        )
        # The lower margin can inherit motion vectors, so it is a separate, discarded slice.
        slice_option = (
            f"slice-max-mbs={video_format.count_macroblocks(self._mutable_rows.stop - top_row)}"
        )
        self._moving_strip = _StripEncoder(
            video_format, top_row, bottom_row, f"{self._options}:{slice_option}"
        )
        self._strips = [
            *([_StripEncoder(video_format, 0, top_row)] if top_row else []),
            self._moving_strip,
            *([_StripEncoder(video_format, bottom_row, height)] if bottom_row < height else []),
        ]

    def _encode_keyframe(self, frame: av.VideoFrame) -> bytes:
        self._keyframe_count, self._frames_since_keyframe = self._keyframe_count + 1, 0
        self._is_refresh_pending = False
        slices = [
            self._position_slice(nal_unit, strip_encoder.top, self._keyframe_count)
            for strip_encoder in self._strips
            for nal_unit in strip_encoder.encode_strip(frame, PictureType.I)
        ]
        reusable_keyframe = self._build_reusable_keyframe(slices)
        self._is_reusing = reusable_keyframe is not None
        return reusable_keyframe or b"".join(slices)

    def _build_reusable_keyframe(self, slices: list[bytes]) -> bytes | None:
        """Return the keyframe `slices`, with the moving strip taken from the cached keyframe.

        Returns `None` unless the next cached predicted frames are valid after the result.
        """
        cached_keyframe, *later_packets = self._cached_packets[len(self._packets) :] or [b""]
        cached_slices = [
            self._position_slice(nal_unit, 0, self._keyframe_count)
            for nal_unit in extract_slices(cached_keyframe)
        ]
        if not (
            self._can_splice and len(cached_slices) == len(slices) and is_keyframe(cached_keyframe)
        ):
            return None
        frames = [self.decode_keyframe(packet) for packet in (b"".join(slices), cached_keyframe)]
        start_index, mutable_stop = self._strips.index(self._moving_strip), self._mutable_rows.stop
        if _compute_max_difference(frames, self._moving_strip.bottom) <= MAX_REENCODING_DIFFERENCE:
            stop_index = len(slices) - (self._strips[-1] is not self._moving_strip)
            return b"".join(
                [
                    *slices[:start_index],
                    *cached_slices[start_index:stop_index],
                    *slices[stop_index:],
                ]
            )
        if _compute_max_difference(frames, mutable_stop) > MAX_REENCODING_DIFFERENCE:
            return None
        # The caption reaches into the lower margin, which a motion vector may reference.
        keyframe = b"".join([*cached_slices[: start_index + 1], *slices[start_index + 1 :]])
        predicted_packets = list(takewhile(lambda packet: not is_keyframe(packet), later_packets))
        decoded_sequences = (
            self._decode_packets([first_packet, *predicted_packets])
            for first_packet in (keyframe, cached_keyframe)
        )
        is_affected = any(
            _compute_max_difference(frame_pair, mutable_stop)
            for frame_pair in zip(*decoded_sequences, strict=True)
        )
        return None if is_affected else keyframe

    def _decode_packets(self, packets: Packets) -> Iterator[av.VideoFrame]:
        decoder = av.CodecContext.create("h264", "r")
        decoder.extradata = _get_parameter_sets(self._video_format)
        decoder.thread_count = 1
        for packet in *map(av.Packet, packets), None:
            yield from decoder.decode(packet)

    def _encode_predicted_frame(self, frame: av.VideoFrame) -> bytes:
        top_row = self._moving_strip.top
        nal_unit = self._moving_strip.encode_strip(frame, PictureType.P)[0]
        moving_slice = self._position_slice(nal_unit, top_row, self._frames_since_keyframe)
        return (
            self._build_skip_slice(0, top_row)
            + moving_slice
            + self._build_skip_slice(self._mutable_rows.stop, frame.height)
        )

    def _build_skip_slice(self, top_row: int, bottom_row: int) -> bytes:
        """Return a skip slice for pixel rows `top_row` to `bottom_row` (exclusive).

        Returns `b""` if the range is empty or x264's slice headers have an unexpected layout.
        """
        nal_unit = top_row < bottom_row and _encode_skip_slice(
            replace(self._video_format, height=bottom_row - top_row)
        )
        return (
            self._position_slice(nal_unit, top_row, self._frames_since_keyframe)
            if nal_unit
            else b""
        )

    def _position_slice(self, nal_unit: bytes, top_row: int, frame_number: int) -> bytes:
        return (
            rewrite_slice_header(
                nal_unit, self._video_format.count_macroblocks(top_row), frame_number
            )
            if self._can_splice
            else START_CODE + nal_unit
        )


class _StripEncoder:
    """An x264 instance that encodes pixel rows `top` to `bottom` as if they were a whole frame."""

    def __init__(
        self, video_format: VideoFormat, top_row: int = 0, bottom_row: int = 0, options: str = ""
    ) -> None:
        self.top, self.bottom, self._frame_count = top_row, bottom_row or video_format.height, 0
        self._codec = av.CodecContext.create("libx264", "w")
        assert isinstance(self._codec, av.VideoCodecContext)
        replace(video_format, height=self.bottom - top_row).configure_codec(
            self._codec, options or "subme=0"
        )

    def get_parameter_sets(self) -> bytes | None:
        self._codec.open()
        return self._codec.extradata

    def encode_strip(self, full_frame: av.VideoFrame, picture_type: PictureType) -> list[bytes]:
        subsampled_planes = zip(get_planes(full_frame), (1, 2, 2), strict=True)
        planes = tuple(
            plane[self.top // subsampling_factor : self.bottom // subsampling_factor]
            for plane, subsampling_factor in subsampled_planes
        )
        strip_frame = av.VideoFrame.from_dlpack(planes, "yuv420p")
        strip_frame.pts = self._frame_count
        strip_frame.time_base = self._codec.time_base
        strip_frame.pict_type = picture_type
        self._frame_count += 1
        (packet,) = self._codec.encode(strip_frame)
        return extract_slices(bytes(packet))


def can_splice(video_format: VideoFormat) -> bool:
    """Return whether x264's slice headers have the layout that `rewrite_slice_header` expects."""
    return _encode_skip_slice(replace(video_format, height=MACROBLOCK_SIZE)) is not None


def build_skip_packets(video_format: VideoFormat) -> Packets:
    """Return the packet of an unchanged frame for each value of `frame_num`.

    The list is empty if x264's slice headers have an unexpected layout.
    """
    nal_unit = _encode_skip_slice(video_format)
    return (
        [rewrite_slice_header(nal_unit, 0, frame_number) for frame_number in range(MAX_FRAME_NUM)]
        if nal_unit
        else []
    )


def _compute_max_difference(frame_pair: Sequence[av.VideoFrame], row_count: int) -> int:
    """Return the largest difference between samples in the two frames' first `row_count` rows."""
    plane_pairs = (
        (first_plane[: row_count // factor], second_plane[: row_count // factor])
        for first_plane, second_plane, factor in zip(
            *map(get_planes, frame_pair), (1, 2, 2), strict=True
        )
    )
    return max(int((np.maximum(*planes) - np.minimum(*planes)).max()) for planes in plane_pairs)


@cache
def _get_parameter_sets(video_format: VideoFormat) -> bytes | None:
    return _StripEncoder(video_format).get_parameter_sets()


@cache
def _encode_skip_slice(video_format: VideoFormat) -> bytes | None:
    """Return a slice that skips every macroblock, obtained by encoding identical grey frames.

    Returns `None` if x264's slice headers have an unexpected layout. Every frame is then encoded in
    full.
    """
    strip_encoder = _StripEncoder(video_format)
    grey_frame = av.VideoFrame(video_format.width, video_format.height, "yuv420p")
    for plane in get_planes(grey_frame):
        plane[:] = 128
    key_slice, first_slice, second_slice = (
        strip_encoder.encode_strip(grey_frame, PictureType[picture_type])[0]
        for picture_type in "IPP"
    )
    expected_rewrites = (
        (key_slice, key_slice, 0),
        (first_slice, first_slice, 1),
        (first_slice, second_slice, 2),
    )
    # x264 varies a padding bit at the end of a slice.
    has_known_header = all(
        encoded_slice[:-1] in rewrite_slice_header(nal_unit, 0, frame_number)
        for nal_unit, encoded_slice, frame_number in expected_rewrites
    )
    return first_slice if has_known_header else None

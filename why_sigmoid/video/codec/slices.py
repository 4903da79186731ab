"""Rewriting of H.264 slice headers, so that separately encoded slices form one frame.

The header layout is the one that x264 writes with the options in `h264.py` (H.264, section 7.3.3).
"""

import re
from collections.abc import Iterable, Iterator

START_CODE = b"\x00\x00\x01"
NON_IDR_SLICE, IDR_SLICE = 1, 5
EXP_GOLOMB = 0
"""Marks a variable-width, Exp-Golomb coded field in `HEADER_FIELD_WIDTHS`."""
HEADER_FIELD_WIDTHS = {
    # Each starts with first_mb_in_slice, slice_type, pic_parameter_set_id and frame_num.
    NON_IDR_SLICE: (EXP_GOLOMB, EXP_GOLOMB, EXP_GOLOMB, 4, 3, EXP_GOLOMB, EXP_GOLOMB, EXP_GOLOMB),
    IDR_SLICE: (EXP_GOLOMB, EXP_GOLOMB, EXP_GOLOMB, 4, EXP_GOLOMB, 2, EXP_GOLOMB, EXP_GOLOMB),
}
MAX_FRAME_NUM = 16
MAX_HEADER_BYTES = 12
EMULATION_PREVENTION_SEQUENCE = b"\x00\x00\x03"
START_CODE_EMULATION = re.compile(rb"\x00\x00(?![\x04-\xff])")
"""Two zero bytes that an emulation prevention byte must follow (H.264, section 7.4.1)."""


def extract_slices(packet: bytes) -> list[bytes]:
    nal_units = (nal_unit.rstrip(b"\x00") for nal_unit in packet.split(START_CODE)[1:])
    return [
        nal_unit for nal_unit in nal_units if _get_nal_unit_type(nal_unit) in HEADER_FIELD_WIDTHS
    ]


def is_keyframe(packet: bytes) -> bool:
    return _get_nal_unit_type(packet[packet.rindex(START_CODE) + len(START_CODE) :]) == IDR_SLICE


def renumber_keyframes(packets: Iterable[bytes]) -> Iterator[bytes]:
    """Yield `packets` with an `idr_pic_id` that alternates from one keyframe to the next.

    Consecutive IDR pictures must differ in it (H.264, section 7.4.3).
    """
    keyframe_count = 0
    for packet in packets:
        if is_keyframe(packet):
            keyframe_count += 1
            packet = b"".join(
                rewrite_slice_header(nal_unit, 0, keyframe_count)
                for nal_unit in extract_slices(packet)
            )
        yield packet


def rewrite_slice_header(nal_unit: bytes, macroblock_offset: int, frame_number: int) -> bytes:
    """Return `nal_unit` in Annex B form, with `macroblock_offset` added to `first_mb_in_slice`.

    `frame_number` counts keyframes for an IDR slice (`idr_pic_id`), and frames since the last
    keyframe for any other (`frame_num`).
    """
    payload = nal_unit[1:].replace(EMULATION_PREVENTION_SEQUENCE, b"\x00\x00")
    header_bytes = payload[:MAX_HEADER_BYTES].ljust(MAX_HEADER_BYTES, b"\xff")
    remaining_bits, header_fields = f"{int.from_bytes(header_bytes):0{8 * MAX_HEADER_BYTES}b}", []
    for fixed_bit_count in HEADER_FIELD_WIDTHS[_get_nal_unit_type(nal_unit)]:
        field_bit_count = fixed_bit_count or 2 * remaining_bits.index("1") + 1
        header_fields.append(remaining_bits[:field_bit_count])
        remaining_bits = remaining_bits[field_bit_count:]
    header_fields[0] = _encode_exp_golomb(int(header_fields[0], 2) - 1 + macroblock_offset)
    if _get_nal_unit_type(nal_unit) == IDR_SLICE:
        header_fields[4] = _encode_exp_golomb(frame_number % 2)
    else:
        header_fields[3] = f"{frame_number % MAX_FRAME_NUM:04b}"
    header_bits = "".join(header_fields)
    header_bits += "1" * (-len(header_bits) % 8)
    slice_data = payload[MAX_HEADER_BYTES - len(remaining_bits) // 8 :]
    payload = int(header_bits, 2).to_bytes(len(header_bits) // 8) + slice_data
    return (
        b"\x00"
        + START_CODE
        + nal_unit[:1]
        + START_CODE_EMULATION.sub(EMULATION_PREVENTION_SEQUENCE, payload)
    )


def _get_nal_unit_type(nal_unit: bytes) -> int:
    return nal_unit[0] & 0b11111


def _encode_exp_golomb(value: int) -> str:
    binary_digits = f"{value + 1:b}"
    return binary_digits.zfill(2 * len(binary_digits) - 1)

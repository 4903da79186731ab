"""Reads Stata, SPSS and SAS files, with their labels and SPSS's case weight."""

import io
import re
import struct
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pyreadstat

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.cells import format_nonblank_cells, quote_cell
from analysis.tables.readers.arrays import build_table_from_arrays
from analysis.tables.table import MAX_CELLS, MAX_ROWS, Column, Table, check_cell_count

_READERS: dict[str, Callable[..., Any]] = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_SAS_MEMBER_HEADER = re.compile(rb"HEADER RECORD\*{7}MEMB")
_SPSS_LAYOUT_OFFSET, _SPSS_WEIGHT_OFFSET, _SPSS_HEADER_BYTES = 64, 76, 176


def read_statistics_file(
    source: str, file_bytes: bytes, file_format: str, selection: Selection, notes: list[str]
) -> tuple[Table, Selection]:
    """Return the table in `file_bytes`, and `selection` with any case weight as its count."""
    # ReadStat would parse the later data sets as rows of the first.
    if file_format == "SAS transport" and len(_SAS_MEMBER_HEADER.findall(file_bytes)) > 1:
        raise InputError(f"{source} holds several SAS data sets. Export one of them alone.")
    read_file = partial(_READERS[file_format], output_format="dict", encoding=selection.encoding)
    try:
        _, metadata = read_file(io.BytesIO(file_bytes), row_limit=1)
        max_rows = min(MAX_ROWS, MAX_CELLS // max(1, len(metadata.column_names)))
        values, _ = read_file(io.BytesIO(file_bytes), row_limit=max_rows + 1)
        weight_index = _find_weight_index(file_bytes) if file_format == "SPSS" else None
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        struct.error,
    ) as error:
        raise InputError(f"{source} cannot be read: {error}. Save it again, or as CSV.") from None
    table = build_table_from_arrays(source, values.items())
    check_cell_count(source, len(table.columns[0].row_numbers), len(table.columns))
    columns = [
        replace(
            column,
            names=tuple(format_nonblank_cells([label or "", column.name])),
            value_labels=metadata.variable_value_labels.get(column.name, {}),
        )
        for column, label in zip(table.columns, metadata.column_labels, strict=True)
    ]
    if weight_index is not None and selection.count is None:
        variable_types = metadata.readstat_variable_types
        weight_column = [
            column for column in columns if variable_types[column.names[-1]] != "string"
        ][weight_index]
        _check_case_weight(weight_column, selection)
        selection = replace(selection, count=weight_column.position)
        notes.append(
            f"The SPSS case weight {quote_cell(weight_column.name)} is each row's count. "
            "Give --count none to ignore it."
        )
    return replace(table, columns=columns), selection


def _find_weight_index(file_bytes: bytes) -> int | None:
    """Return the case weight's index among the numeric variables of an SPSS file, or None.

    pyreadstat omits the weight. The header gives it as a position among the variable records,
    of which a string variable has one for every 8 bytes.
    """
    byte_order = "<" if file_bytes[_SPSS_LAYOUT_OFFSET] else ">"
    (record_count,) = struct.unpack_from(f"{byte_order}i", file_bytes, _SPSS_WEIGHT_OFFSET)
    byte_offset, numeric_variable_count, string_width = _SPSS_HEADER_BYTES, 0, None
    for _ in range(record_count):
        record_type, string_width, has_label, missing_count, label_length = struct.unpack_from(
            f"{byte_order}4i16xi", file_bytes, byte_offset
        )
        if record_type != 2:
            raise ValueError("its case weight is not one of its variables")
        label_bytes = 4 + (label_length + 3) // 4 * 4 if has_label else 0
        byte_offset += 32 + label_bytes + 8 * abs(missing_count)
        numeric_variable_count += string_width == 0
    return numeric_variable_count - 1 if string_width == 0 else None


def _check_case_weight(weight_column: Column, selection: Selection) -> None:
    """Raise InputError unless the values of `weight_column` are valid row counts."""
    advice = "Give --count none to fit the rows unweighted."
    if selection.has_success_counts:
        raise weight_column.build_error(
            f"it is the SPSS case weight, which cannot be combined with --trials or --failures. "
            f"{advice}"
        )
    for index, cell in enumerate(weight_column.cells):
        if isinstance(cell, float) and not (cell >= 0 and cell.is_integer()):
            raise weight_column.build_error(
                f"the SPSS case weight {quote_cell(cell)} is not a count of rows, and sampling "
                f"weights are not supported. {advice}",
                index,
            )

"""Reads a data frame from an R file: .rds, .rda or .RData."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import rdata

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.cells import format_list, normalise_cell, quote_cell
from analysis.tables.readers.arrays import build_table_from_arrays
from analysis.tables.readers.sheet_selection import find_sheet
from analysis.tables.table import Table, check_cell_count


class _DataFrame(NamedTuple):
    vectors: Mapping[str, Any]
    column_count: int


class _LabelledVector(NamedTuple):
    """A vector that haven imported from SPSS or Stata."""

    values: Any
    value_labels: dict[Any, str]


def _convert_labelled(vector: Any, attributes: Mapping[str, Any]) -> _LabelledVector:
    """Return `vector` with its value labels, and with its declared missing codes masked."""
    value_labels = {}
    if (labels := attributes.get("labels")) is not None:
        names = labels.coords[labels.dims[0]].values.tolist()
        value_labels = dict(zip(labels.values.tolist(), names, strict=True))
    is_missing = np.isin(vector, attributes.get("na_values", []))
    if "na_range" in attributes:
        missing_min, missing_max = attributes["na_range"]
        is_missing |= (missing_min <= vector) & (vector <= missing_max)
    return _LabelledVector(np.ma.masked_where(is_missing, vector), value_labels)


def _convert_factor(codes: Any, attributes: Mapping[str, Any]) -> Any:
    """Return the level for each of `codes`, which count from 1, and None for NA."""
    return np.array([None, *attributes["levels"]], dtype=object)[np.ma.filled(codes, 0)]


def _format_timestamps(seconds: Any, unit: str) -> list[str]:
    """Return ISO 8601 text for `seconds` since 1970, so that no date is fitted as a number."""
    timestamps = np.ma.filled(seconds.astype(float), np.nan).astype("datetime64[s]")
    return [str(timestamp) for timestamp in timestamps.astype(f"datetime64[{unit}]")]


_CONSTRUCTORS: dict[Any, Any] = {
    "data.frame": lambda vectors, attributes: _DataFrame(vectors, len(attributes.get("names", ()))),
    "factor": _convert_factor,
    "haven_labelled": _convert_labelled,
    "Date": lambda days, _: _format_timestamps(days * 86_400.0, "D"),
    "POSIXct": lambda seconds, _: _format_timestamps(seconds, "s"),
    # bit64 stores each integer in the bits of a double, and NA as the lowest integer.
    "integer64": lambda bits, _: np.ma.masked_equal(bits.view(np.int64), -(2**63)),
}


def read_r_data(
    source_name: str, file_bytes: bytes, selection: Selection
) -> tuple[Table, Selection]:
    """Return the selected data frame in `file_bytes`, and `selection` with its name as
    the sheet.
    """
    data_frames = parse_data_frames(source_name, file_bytes, selection.encoding)
    name = _choose_data_frame(source_name, data_frames, selection)
    if len(data_frames) > 1:
        source_name = f"{source_name}, data frame {quote_cell(name)}"
        selection = replace(selection, sheet=name)
    vectors, column_count = data_frames[name]
    if len(vectors) != column_count:
        raise InputError(
            f"{source_name} has duplicate column names. Rename them with make.unique()."
        )
    columns = {
        str(key): vector if isinstance(vector, _LabelledVector) else _LabelledVector(vector, {})
        for key, vector in vectors.items()
    }
    table = build_table_from_arrays(
        source_name, ((key, column.values) for key, column in columns.items())
    )
    check_cell_count(source_name, len(table.columns[0].row_numbers), column_count)
    labelled_columns = [
        replace(column, value_labels=vector.value_labels)
        for column, vector in zip(table.columns, columns.values(), strict=True)
    ]
    return replace(table, columns=labelled_columns), selection


def parse_data_frames(
    source_name: str, file_bytes: bytes, encoding: str | None
) -> dict[str, _DataFrame]:
    """Return the data frames by name: the file's only object, or those in a workspace or list."""
    try:
        # rdata warns of each class without a constructor, such as a tibble's.
        with warnings.catch_warnings(action="ignore"):
            parsed_file = rdata.parser.parse_data(file_bytes)
            converted_content = rdata.conversion.convert(
                parsed_file, _CONSTRUCTORS, default_encoding=encoding or "utf-8"
            )
    except Exception as error:  # rdata has no exception class of its own
        raise InputError(
            f"{source_name} is damaged, or holds an R object that cannot be read. "
            "In R, save the data frame alone with saveRDS() or write.csv()."
        ) from error
    objects_by_name = (
        converted_content
        if isinstance(converted_content, dict)
        else {source_name: converted_content}
    )
    data_frames = {
        str(name): r_object
        for name, r_object in objects_by_name.items()
        if isinstance(r_object, _DataFrame) and r_object.column_count
    }
    if not data_frames:
        raise InputError(
            f"{source_name} holds no data frame. In R, convert the data with as.data.frame() and "
            "save it again."
        )
    return data_frames


def _choose_data_frame(
    source_name: str, data_frames: dict[str, _DataFrame], selection: Selection
) -> str:
    if selection.sheet is not None:
        return find_sheet(source_name, list(data_frames), selection.sheet, "data frame")
    requested_names = {
        normalise_cell(name) for name in (*selection.features, selection.y) if isinstance(name, str)
    }
    names = [
        name
        for name, frame in data_frames.items()
        if requested_names <= set(map(normalise_cell, frame.vectors))
    ] or list(data_frames)
    if len(names) > 1:
        raise InputError(
            f"{source_name} has several data frames. "
            f"Choose one with --sheet: {format_list([quote_cell(name) for name in names])}."
        )
    return names[0]

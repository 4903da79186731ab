"""Reads columns from Python objects: a data frame, or two lists, arrays or Series."""

from dataclasses import replace
from typing import Any

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.columns import Columns
from analysis.tables.extraction.pipeline import extract_columns
from analysis.tables.readers.arrays import build_table_from_arrays

_SOURCE_NAME = "The data"


def read_array_columns(x: Any, y: Any, selection: Selection) -> Columns:
    """Return `x` and `y` paired by position and validated like a file's columns.

    Row numbers in error messages are 1-based.
    """
    indexes: list[Any] = [getattr(values, "index", None) for values in (x, y)]
    if all(hasattr(index, "equals") for index in indexes) and not indexes[0].equals(indexes[1]):
        raise InputError(
            "The two Series have different indexes, so their rows may not be pairs. "
            "Take both from one DataFrame, or pair them by position with .to_numpy()."
        )
    named_values = [
        (getattr(values, "name", None) or name, values) for values, name in ((x, "x"), (y, "y"))
    ]
    return extract_columns(
        build_table_from_arrays(_SOURCE_NAME, named_values), replace(selection, x=1, y=2)
    )


def read_frame_columns(frame: Any, selection: Selection) -> Columns:
    """Return the columns that `selection` specifies in a pandas or Polars `frame`, or a dict."""
    named_values = (
        frame.items()
        if hasattr(frame, "items")
        else ((name, frame[name]) for name in frame.columns)
    )
    return extract_columns(build_table_from_arrays(_SOURCE_NAME, named_values), selection)

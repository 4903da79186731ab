"""Builds a table from named lists, arrays or Series."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from analysis.errors import InputError
from analysis.tables.cells import Cell, Row, format_nonblank_cells
from analysis.tables.table import HEAD_ROW_COUNT, MAX_ROWS, Column, Table, check_table_size


def build_table_from_arrays(source: str, named_values: Iterable[tuple[object, Any]]) -> Table:
    columns: list[Column] = []
    for name, values in named_values:
        items = _validate_sequence(values, name)
        check_table_size(source, len(items), len(columns) + 1)
        if columns and len(items) != len(columns[0].row_numbers):
            raise InputError(
                f"{columns[0].name} has {len(columns[0].row_numbers):,} values and {name} has "
                f"{len(items):,}. Give one label for each value."
            )
        if not len(items):
            raise InputError(f"{source} has 0 usable rows.")
        names = tuple(format_nonblank_cells([str(name)]))
        head_cells = _convert_to_cells(list(islice(items, HEAD_ROW_COUNT)))
        row_numbers = columns[0].row_numbers if columns else np.arange(1, len(items) + 1)
        load_cells = partial(_convert_to_cells, items)
        columns.append(Column(source, len(columns) + 1, names, head_cells, load_cells, row_numbers))
    return Table(source, columns)


def _validate_sequence(values: Any, name: object) -> Any:
    shape: tuple[int, ...] = getattr(values, "shape", (0,))
    if len(shape) == 2 and shape[1] == 1:  # the shape scikit-learn asks for
        return np.asanyarray(values).reshape(-1)
    is_sequence = isinstance(values, Iterable) and not isinstance(
        values, str | bytes | Mapping | Set
    )
    if len(shape) != 1 or not is_sequence:
        raise InputError(f"{name} is not one column of values. Give a list, array or Series.")
    return values if hasattr(values, "shape") else list(islice(values, MAX_ROWS + 1))


def _convert_to_cells(items: Sequence[object]) -> Row:
    is_numeric_array = isinstance(items, np.ndarray) and items.dtype.kind in "biuf"
    return [*map(_convert_to_cell, np.asanyarray(items).tolist() if is_numeric_array else items)]


def _convert_to_cell(value: object) -> Cell:
    if isinstance(value, bool | np.bool_ | str | np.timedelta64):
        return str(value)
    if isinstance(value, float | int | Real | Decimal):
        try:
            number = float(value)
        except OverflowError:
            return math.inf
        return "" if math.isnan(number) else number
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # The missing values of pandas print as <NA> and NaT, which count as missing in any table.
    return "" if value is None or value is np.ma.masked else str(value)

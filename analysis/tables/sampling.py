"""Samples a column's cells independently of the order of its rows."""

from weakref import WeakKeyDictionary

import numpy as np

from analysis.tables.cells import Row, is_missing
from analysis.tables.numerals import is_mostly_numeric, parse_number
from analysis.tables.table import HEAD_ROW_COUNT, Column
from analysis.types import Floats

_SAMPLE_CACHE: WeakKeyDictionary[Column, Row] = WeakKeyDictionary()


def sample_cells(column: Column) -> Row:
    """Return evenly spaced cells from the sorted, non-empty cells of `column`: all of them, or at
    least `HEAD_ROW_COUNT` and fewer than twice that.
    """
    if column not in _SAMPLE_CACHE:
        cells = column.load_cells()
        numbers = sorted(cell for cell in cells if isinstance(cell, float))
        texts = sorted(cell for cell in cells if isinstance(cell, str) and cell)
        sorted_cells: Row = [*numbers, *texts]
        _SAMPLE_CACHE[column] = sorted_cells[:: max(1, len(sorted_cells) // HEAD_ROW_COUNT)]
    return _SAMPLE_CACHE[column]


def is_numeric(column: Column) -> bool:
    """Return whether most non-missing cells of `column` are numbers."""
    return is_mostly_numeric(sample_cells(column))


def parse_numbers(cells: Row) -> Floats:
    """Return the number in each of `cells`, or NaN where there is none."""
    number_by_cell = {cell: parse_number(cell) for cell in set(cells)}
    return np.array([number_by_cell[cell] for cell in cells], dtype=np.float64)


def parse_whole_numbers(column: Column) -> Floats | None:
    """Return the values of `column`, with NaN for missing cells, or `None` if any other cell is not
    a non-negative integer.
    """

    def parse_cells(cells: Row) -> Floats | None:
        values = parse_numbers(cells)
        nonmissing_values = values[~np.isnan(values)]
        if not (
            np.isfinite(nonmissing_values)
            & (nonmissing_values >= 0)
            & (nonmissing_values == np.floor(nonmissing_values))
        ).all():
            return None
        unparsed_cells = {cells[index] for index in np.flatnonzero(np.isnan(values)).tolist()}
        return values if all(map(is_missing, unparsed_cells)) else None

    # One counterexample in the head avoids loading the column.
    return None if parse_cells(column.head) is None else parse_cells(column.load_cells())

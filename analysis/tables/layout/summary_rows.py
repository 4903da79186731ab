"""Recognises a summary row by its name and by its values."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

import numpy as np

from analysis.errors import InputError
from analysis.tables.cells import Cell, Row, is_blank, is_missing, quote_cell
from analysis.tables.layout.grid import Grid
from analysis.tables.numerals import is_number, parse_number
from analysis.tables.sampling import parse_numbers
from analysis.types import Floats, Integers

Statistic = Callable[[Floats], float | np.floating]

TOTAL_PATTERN = (
    r"(?:grand |sub-? ?)?(?:totals?|totale|totaal|summe|gesamt|итого|всего|合計|合计|합계)"
)


def _compile_name_pattern(words: str, other_forms: str = "(?!)") -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?:class|course|group|section) )?(?:{words})(?:[ :.(].*)?|{other_forms}"
    )


_EXTREMES: dict[re.Pattern[str], list[Statistic]] = {
    _compile_name_pattern("maximum|highest", "max[.:]?"): [np.max],
    _compile_name_pattern("minimum|lowest", "min[.:]?"): [np.min],
}
_AGGREGATES: dict[re.Pattern[str], list[Statistic]] = {
    _compile_name_pattern(
        rf"{TOTAL_PATTERN}|summary|overall", rf"(?:sum|count)(?::| of .*)?|.* {TOTAL_PATTERN}:?"
    ): [
        np.sum,
        np.mean,
        len,
    ],
    _compile_name_pattern("mean|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|среднее"): [
        np.mean
    ],
    _compile_name_pattern("median"): [np.median],
    _compile_name_pattern("std|stdev|standard deviation", "sd(?::| of .*)?"): [
        np.std,
        partial(np.std, ddof=1),
    ],
    _compile_name_pattern("variance"): [np.var, partial(np.var, ddof=1)],
}
_CANVAS_ROW = re.compile("points possible|test student|student, test")


def is_summary_name(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (*_EXTREMES, *_AGGREGATES, _CANVAS_ROW))


def is_summary_row(grid: Grid, index: int, row: Row, name: str, data_indexes: Integers) -> bool:
    """Return whether `row` holds the statistic that `name` states, of the rows `data_indexes`.

    Raises InputError for a complete row that is named as an aggregate but does not hold it.
    """
    if _CANVAS_ROW.fullmatch(name):
        return True
    samples: list[tuple[Cell, Floats]] = []
    is_incomplete = False
    for column_index in range(int(grid.row_widths.max())):
        cell = row[column_index] if column_index < len(row) else ""
        all_cells = grid.load_column(column_index)
        cells = [all_cells[row_index] for row_index in data_indexes.tolist()]
        if is_missing(cell):
            is_incomplete |= 2 * sum(map(is_blank, cells)) < len(cells)
        elif is_number(cell):
            values = parse_numbers(cells)
            if len(values := values[np.isfinite(values)]) > 1:
                samples.append((cell, values))
    for pattern, statistics in _EXTREMES.items():
        if pattern.fullmatch(name):
            # Any row matches one extreme of a binary column, so such a column is no evidence.
            nonbinary_samples = [
                (cell, values) for cell, values in samples if len(np.unique(values)) > 2
            ]
            matches = [
                parse_number(cell) == statistics[0](values) for cell, values in nonbinary_samples
            ]
            return bool(matches) and all(matches)
    statistics = next(
        aggregate_functions
        for pattern, aggregate_functions in _AGGREGATES.items()
        if pattern.fullmatch(name)
    )
    if is_incomplete or not samples:
        return True
    if any(
        _rounds_to(float(statistic(values)), cell)
        for cell, values in samples
        for statistic in statistics
    ):
        return True
    raise InputError(
        f"{grid.source}, row {grid.row_numbers[index]}: it is named {quote_cell(name)}, but "
        "does not hold that statistic of the rows above. If it is a summary, delete it. "
        "If it is data, rename it."
    )


def _rounds_to(statistic: float | np.floating, cell: Cell) -> bool:
    value = parse_number(cell) or 0.0
    if not np.isfinite(value):
        return False
    exponent = min(0, int(Decimal(f"{value:.9g}").as_tuple().exponent))
    return bool(abs(statistic - value) <= 0.5 * 10.0**exponent + 1e-8 * abs(value))

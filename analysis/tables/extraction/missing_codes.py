"""Removes declared missing-value codes, and detects undeclared ones such as -999."""

from dataclasses import replace

import numpy as np

from analysis.tables.cells import Row, format_cell
from analysis.tables.extraction.labels import normalise_label
from analysis.tables.table import Column
from analysis.types import Floats

_COMMON_MISSING_CODES = [10**digits - offset for digits in range(2, 10) for offset in (1, 2, 3)]
_COMMON_MISSING_CODES += [777, 888, 7777, 8888, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]


def remove_missing_codes(column: Column, codes: tuple[str, ...]) -> Column:
    """Return `column` with an empty string in each cell that matches one of `codes`."""
    code_keys = {normalise_label(code, column) for code in codes} - {"none"}

    def clear_cells(cells: Row) -> Row:
        missing_cells = {cell for cell in set(cells) if normalise_label(cell, column) in code_keys}
        return ["" if cell in missing_cells else cell for cell in cells]

    if not code_keys:
        return column
    return replace(
        column, head=clear_cells(column.head), load_cells=lambda: clear_cells(column.load_cells())
    )


def reject_undeclared_codes(column: Column, values: Floats) -> None:
    """Raise InputError if a common missing-value code is an outlier among `values`.

    A code below -10 also counts as an outlier if no other value is negative.
    """
    is_code = np.isin(np.abs(values), _COMMON_MISSING_CODES) | (values == -9)
    other_values = values[~is_code & ~np.isnan(values)]
    if not len(other_values) or not (margin := 2 * np.ptp(other_values)):
        return
    lower_bound = max(other_values.min() - margin, -10 if other_values.min() >= 0 else -np.inf)
    is_outlier = (values < lower_bound) | (values > other_values.max() + margin)
    for index in np.flatnonzero(is_code & is_outlier)[:1].tolist():
        code = format_cell(float(values[index]))
        raise column.build_error(
            f"{code} lies far from the other values. If it is a code for a missing value, "
            f"give --missing={code}. If it is real, give --missing none.",
            index,
        )


def reject_codes_in_counts(column: Column, counts: Floats, declared_codes: tuple[str, ...]) -> None:
    """Raise InputError if a common missing-value code is over three times every other count.

    Two-digit codes are plausible counts, so they are rejected only if in `declared_codes`.
    """
    codes = [code for code in _COMMON_MISSING_CODES if code > 100 or str(code) in declared_codes]
    is_code = np.isin(counts, codes)
    max_other_count = np.nanmax(counts[~is_code], initial=0) or np.inf
    for index in np.flatnonzero(is_code & (counts > 3 * max_other_count))[:1].tolist():
        raise column.build_error(
            f"{format_cell(float(counts[index]))} lies far from the other counts. If it is a code "
            "for a missing value, empty the cell. If it is real, give --missing none.",
            index,
        )

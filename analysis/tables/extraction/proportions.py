"""Converts a column of counts, proportions or percentages to success counts."""

import re
from decimal import Decimal

import numpy as np

from analysis.tables.cells import format_cell, quote_cell
from analysis.tables.extraction.numeric_columns import NumericColumn
from analysis.tables.table import Column
from analysis.types import Booleans, Floats

_PERCENT_NAME = re.compile(r"%|per ?cent|(?<![a-z])pct|prozent|pourcent|porcent", re.IGNORECASE)
_UNIT_SCALES = {"%": 100, "‰": 1000}
_MAX_COINCIDENCE_PROBABILITY = 0.01


def count_successes(
    column: Column, parsed_column: NumericColumn, trials: Floats
) -> tuple[Floats, tuple[str, ...]]:
    """Return each row's number of successes out of `trials`, and notes on any conversion."""
    values = parsed_column.values
    scale = _infer_scale(column, parsed_column, trials)
    if scale is None:
        is_invalid = (values < 0) | (values % 1 > 0) | (values > trials)
        for index in np.flatnonzero(is_invalid)[:1].tolist():
            raise column.build_error(
                f"{quote_cell(column.cells[index])} is not a count, which is a whole number "
                "from 0 up "
                "and no more than its trials. If the other column counts the 0s, name it with "
                "--failures instead of --trials. If this one holds percentages, add % to its name. "
                "Otherwise correct the cell.",
                index,
            )
        return values, ()
    rate_name = "proportion" if scale == 1 else "percentage" if scale == 100 else "rate per 1,000"
    for index in np.flatnonzero(_find_mismatches(values, trials, scale))[:1].tolist():
        raise column.build_error(
            f"no whole number out of {format_cell(float(trials[index]))} trials gives the "
            f"{rate_name} {quote_cell(column.cells[index])}. "
            "Correct it, or check that --trials names the totals.",
            index,
        )
    note = f"Each value of {quote_cell(column.name or 'y')} is read as a {rate_name} of its trials."
    if (2 * _compute_tolerances(values) * trials > scale * (1 + 1e-9)).any():
        note += " Some are rounded too coarsely to give one count, so the nearest is used."
    return np.rint(values * trials / scale), (note,)


def _infer_scale(column: Column, parsed_column: NumericColumn, trials: Floats) -> int | None:
    """Return the value that represents 100% (1, 100 or 1000), or None for a column of counts."""
    values = parsed_column.values
    if scale := _UNIT_SCALES.get(parsed_column.unit.strip("{} ")):
        return scale
    has_fractions = bool((values % 1 > 0).any())
    is_proportion = has_fractions and not (values > 1).any()
    has_valid_percentages = not _find_mismatches(values, trials, 100).any()
    if any(map(_PERCENT_NAME.search, (*column.names, parsed_column.unit))):
        if (
            is_proportion
            and has_valid_percentages
            and not _find_mismatches(values, trials, 1).any()
        ):
            raise column.build_error(
                "its name says percent, but no value exceeds 1. If they are percentages, write % "
                "in each cell. If they are proportions, rename the column."
            )
        return 1 if is_proportion and not has_valid_percentages else 100
    if is_proportion:
        return 1
    if has_valid_percentages and (has_fractions or (values > trials).any()):
        # With many trials, any number is some count's percentage, so a match proves nothing.
        probabilities = np.minimum(1, 2 * _compute_tolerances(values) * trials / 100)
        if np.nanprod(np.sort(probabilities[values > 0])) < _MAX_COINCIDENCE_PROBABILITY:
            return 100
    return None


def _compute_tolerances(values: Floats) -> Floats:
    """Return the rounding error bound of each of `values`, under fixed decimals or significant
    digits.
    """
    distinct_values, inverse_indexes = np.unique(np.nan_to_num(values), return_inverse=True)
    # Six digits, because a single-precision float holds no more.
    decimal_values = [Decimal(f"{value:.6g}") for value in distinct_values.tolist()]
    exponent = min(0, *(int(number.as_tuple().exponent) for number in decimal_values))
    digit_count = max(len(number.as_tuple().digits) for number in decimal_values)
    exponents = [
        min(0, number.adjusted() + 1 - digit_count) if number else exponent
        for number in decimal_values
    ]
    return np.asarray(
        0.5 * 10.0 ** np.maximum(exponent, exponents)[inverse_indexes], dtype=np.float64
    )


def _find_mismatches(values: Floats, trials: Floats, scale: int) -> Booleans:
    """Return a mask of the `values` that no whole number out of `trials` rounds to."""
    successes = values * trials / scale
    max_errors = _compute_tolerances(values) * trials / scale + 1e-9
    is_inexact: Booleans = np.abs(successes - np.rint(successes)) > max_errors
    return is_inexact | (values < 0) | (values > scale)

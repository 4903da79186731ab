"""Validates grouped counts, and detects tables whose count columns were not declared."""

import re

import numpy as np

from analysis.schema.selection import Selection
from analysis.tables.cells import format_cell, normalise_cell, quote_cell
from analysis.tables.extraction.identifiers import is_identifier
from analysis.tables.extraction.numeric_columns import NumericColumn
from analysis.tables.extraction.proportions import count_successes
from analysis.tables.sampling import is_numeric, parse_numbers, parse_whole_numbers
from analysis.tables.table import MIN_ROWS, Column, Table
from analysis.types import Floats, Integers

_COUNT_NAME = re.compile(
    r"n|counts?|freq(?:uency)?|cases|trials|tested|exposed|anzahl|effectif|frecuencia|频数"
)
_TOTAL_NAME = re.compile(r"n|totals?|trials|tested")
_MAX_CLASS_CODE = 2
_GROUPING_ADVICE = (
    "Name it with --count if it says how many rows each row stands for, with --trials if it holds "
    "the totals out of which --y counts the 1s, or with --failures if it counts the 0s."
)


def validate_counts(column: Column, values: Floats) -> Floats:
    """Return `values`, or raise InputError if one is negative or fractional."""
    for index in np.flatnonzero((values < 0) | (values % 1 > 0))[:1].tolist():
        problem = "is not a count, which is a whole number from 0 up. Correct it."
        raise column.build_error(f"{quote_cell(column.cells[index])} {problem}", index)
    return values


def count_outcomes(
    table: Table,
    label: Column,
    count_column: Column,
    parsed_columns: dict[Column, NumericColumn],
    has_trials: bool,
) -> tuple[Floats, tuple[str, ...]]:
    """Return each row's failures and successes, with shape (rows, 2), and notes for the user.

    `count_column` holds trials if `has_trials`, and otherwise failures.
    """
    counts = validate_counts(count_column, parsed_columns[count_column].values)
    if has_trials:
        successes, notes = count_successes(label, parsed_columns[label], counts)
        unused_columns = [column for column in table.columns if column not in parsed_columns]
        _reject_failures_as_trials(count_column, counts, successes, unused_columns)
        return np.column_stack([counts - successes, successes]), notes
    successes = validate_counts(label, parsed_columns[label].values)
    if _has_name(count_column, _TOTAL_NAME) and not (successes > counts).any():
        is_yes_and_no = (normalise_cell(label.name), normalise_cell(count_column.name)) == (
            "y",
            "n",
        )
        if not is_yes_and_no:
            raise count_column.build_error(
                "it looks like totals. If it is, name it with --trials instead of --failures. "
                "If it counts the 0s, rename it."
            )
    return np.column_stack([counts, successes]), ()


def _has_name(column: Column, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(normalise_cell(name)) for name in column.names)


def _reject_failures_as_trials(
    column: Column, trials: Floats, successes: Floats, unused_columns: list[Column]
) -> None:
    """Raise InputError if `trials + successes` is constant or equals one of `unused_columns`."""
    row_totals = trials + successes
    is_complete = ~np.isnan(row_totals)
    if len(np.unique(successes[is_complete])) < MIN_ROWS or _has_name(column, _TOTAL_NAME):
        return
    candidate_totals = {
        format_cell(float(row_totals[is_complete][0])): np.full(
            len(row_totals), row_totals[is_complete][0]
        )
    }
    for unused_column in unused_columns:
        if (values := parse_whole_numbers(unused_column)) is not None:
            candidate_totals[quote_cell(unused_column.name)] = values
    for description, totals in candidate_totals.items():
        if (totals == row_totals)[is_complete].all():
            raise column.build_error(
                f"it and the 1s add up to {description} in every row. If it counts the 0s, name it "
                'with --failures instead of --trials. If it holds the totals, rename it "trials".'
            )


def reject_totals_as_label(
    table: Table, features: list[Column], label: Column, selection: Selection
) -> None:
    """Raise InputError if `label` may hold the totals for another column's successes."""
    if selection.y is not None and not _has_name(label, _TOTAL_NAME):
        return
    totals = None if label.value_labels else parse_whole_numbers(label)
    if totals is None or not (totals > _MAX_CLASS_CODE).any() or (totals == 0).any():
        return
    # Successes may be percentages, but small values such as 2 and 4 are usually class codes.
    upper_bounds = np.maximum(totals, 100) if np.nanmin(totals) >= 5 else totals
    for column in table.columns:
        if column in (*features, label) or not is_numeric(column) or is_identifier(column, table):
            continue
        values = parse_numbers(column.load_cells())
        if not ((values < 0) | (values > upper_bounds)).any():
            raise label.build_error(
                f"it may hold totals, with the 1s in another column such as "
                f"{quote_cell(column.name)}. "
                "If so, name that column with --y and this one with --trials, or with --failures "
                "if it counts the 0s. If it is the label, give --trials none."
            )


def reject_undeclared_counts(
    table: Table, features: dict[Column, Floats], label: Column, class_codes: Integers
) -> None:
    """Raise InputError if `table` has one row per group and an unused column of counts."""
    unused_columns = [
        column for column in table.columns if column not in features and column is not label
    ]
    if not unused_columns:
        return
    points = sum(1j**index * values for index, values in enumerate(features.values()))
    distinct_points, point_indexes = np.unique(points, return_inverse=True)
    distinct_ratio = len(distinct_points) / len(class_codes)
    # In a contingency table, each combination of feature values and label occurs once.
    is_contingency_table = distinct_ratio < 0.58 and len(
        np.unique(point_indexes * 5 + class_codes)
    ) == len(class_codes)
    for column in unused_columns:
        has_count_name = _has_name(column, _COUNT_NAME)
        counts = parse_whole_numbers(column) if has_count_name or is_contingency_table else None
        if counts is None or is_identifier(column, table):
            continue
        distinct_counts = set(counts[~np.isnan(counts)].tolist())
        if distinct_counts <= {1}:
            continue
        successes = parse_numbers(label.cells)
        success_values = np.unique(successes[~np.isnan(successes)])
        is_bounded = len(success_values) > 0 and not (successes > counts).any()
        is_total = is_bounded and (
            len(success_values) > 2 or normalise_cell(column.name) == "trials"
        )
        if (has_count_name and (is_total or distinct_ratio < 0.8)) or (
            is_contingency_table and len(distinct_counts) > 2
        ):
            raise column.build_error(
                f"it looks like grouped counts. {_GROUPING_ADVICE} "
                f"If each row is one case, give {'--trials' if is_total else '--count'} none."
            )

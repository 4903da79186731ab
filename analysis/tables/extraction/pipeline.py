"""Extracts the selected columns of a table, drops incomplete rows and validates the result."""

from collections import Counter
from dataclasses import replace

import numpy as np

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.cells import format_cell, quote_cell
from analysis.tables.columns import Columns
from analysis.tables.extraction.column_selection import select_columns
from analysis.tables.extraction.grouped_counts import (
    count_outcomes,
    reject_totals_as_label,
    reject_undeclared_counts,
    validate_counts,
)
from analysis.tables.extraction.labels import OTHER_LABEL, UNLABELLED, encode_labels
from analysis.tables.extraction.missing_codes import (
    reject_codes_in_counts,
    reject_undeclared_codes,
    remove_missing_codes,
)
from analysis.tables.extraction.numeric_columns import parse_numeric_column
from analysis.tables.extraction.references import find_count_columns, get_column_reference
from analysis.tables.sampling import is_numeric
from analysis.tables.table import MIN_ROWS, Column, Table, check_table_size
from analysis.types import Booleans, Floats, Integers

MAX_NAME_LENGTH = 200
MIN_FEATURE_RANGE = 1e-100


def extract_columns(table: Table, selection: Selection) -> Columns:
    """Return the features and labels that `selection` specifies, with grouped counts expanded."""
    feature_columns, label, count_columns, table = _resolve_columns(table, selection)
    for column in (*feature_columns, label):
        if len(column.name) > MAX_NAME_LENGTH:
            raise column.build_error(f"its name is over {MAX_NAME_LENGTH} characters. Shorten it.")
    if selection.cutoff is not None and not is_numeric(label):
        raise label.build_error("a cutoff needs numbers, and this holds text. Leave out cutoff.")
    measurement_columns = feature_columns if selection.cutoff is None else [*feature_columns, label]
    numeric_columns = [
        *measurement_columns,
        *count_columns.values(),
        *([label] if selection.has_success_counts else []),
    ]
    parsed_columns = {
        column: parse_numeric_column(column, table, selection.decimal) for column in numeric_columns
    }
    values_by_column = {
        column: parsed_column.values for column, parsed_column in parsed_columns.items()
    }
    for column in () if "none" in selection.missing else numeric_columns:
        if column in measurement_columns:
            reject_undeclared_codes(column, values_by_column[column])
        else:
            reject_codes_in_counts(column, values_by_column[column], selection.missing)

    row_indexes = np.arange(len(label.cells))
    weights = np.ones(len(row_indexes))
    if count_column := count_columns.get("--count"):
        weights = validate_counts(count_column, values_by_column[count_column])
    is_grouping_unknown = not count_columns and selection.count is None and selection.trials is None
    notes: tuple[str, ...] = ()
    if outcome_column := count_columns.get("--trials") or count_columns.get("--failures"):
        outcomes, notes = count_outcomes(
            table, label, outcome_column, parsed_columns, selection.has_trials
        )
        # A row that lacks either count adds 1 to the dropped total, not 2.
        outcomes[np.isnan(outcomes).any(axis=1)] = np.nan, 0
        weights = np.where(outcomes == 0, 0, outcomes * weights[:, np.newaxis]).ravel()
        row_indexes, class_codes = np.repeat(row_indexes, 2), np.tile([0, 1], len(row_indexes))
        class_names = [f"not {label.name or 'y'}", label.name or "y"]
        if not selection.has_trials and outcome_column.name not in ("", label.name):
            class_names[0] = outcome_column.name
    elif (cutoff := selection.cutoff) is not None:
        class_codes = np.where(
            np.isnan(values_by_column[label]), UNLABELLED, values_by_column[label] > cutoff
        )
        class_names = [
            f"{comparison} {format_cell(float(cutoff))}" for comparison in ("at most", "over")
        ]
    else:
        if is_grouping_unknown:
            reject_totals_as_label(table, feature_columns, label, selection)
        class_codes, class_names = encode_labels(label, selection)
        if not selection.classes:
            negative_label = None if selection.against_rest else class_names[0]
            selection = replace(selection, positive=class_names[1], negative=negative_label)
    if is_grouping_unknown:
        reject_undeclared_counts(
            table,
            {column: values_by_column[column] for column in feature_columns},
            label,
            class_codes,
        )

    drop_masks = {"with no count": np.isnan(weights), "with no label": class_codes == UNLABELLED}
    drop_masks["with another label"] = class_codes == OTHER_LABEL
    drop_masks |= {
        f"with no value for {column.name or 'x'}": np.isnan(values_by_column[column][row_indexes])
        for column in feature_columns
    }
    repeat_counts, dropped_counts = _compute_repeat_counts(weights, drop_masks, table)
    row_indexes, class_codes = (
        np.repeat(row_indexes, repeat_counts),
        np.repeat(class_codes, repeat_counts),
    )
    _check_classes(label, class_codes, class_names, dropped_counts, selection)
    x, *other_features = (
        _validate_feature_range(column, values_by_column[column][row_indexes])
        for column in feature_columns
    )
    decimal_marks = {column.decimal_mark for column in parsed_columns.values()} - {None}
    references = tuple(get_column_reference(table, column) for column in feature_columns)
    return Columns(
        x=x,
        y=class_codes == len(class_names) - 1,
        x_name=feature_columns[0].name or "x",
        y_name=label.name or "y",
        positive=class_names[-1],
        negative=class_names[0],
        unit=parsed_columns[feature_columns[0]].unit,
        dropped=dropped_counts,
        notes=notes,
        measure=None if selection.cutoff is None else values_by_column[label][row_indexes],
        second_x=other_features[0] if other_features else None,
        second_name=(feature_columns[1].name or "x₂") if other_features else "",
        second_unit=parsed_columns[feature_columns[1]].unit if other_features else "{}",
        classes=tuple(class_names) if selection.classes else (),
        codes=class_codes if selection.classes else None,
        selection=replace(
            selection,
            x=references if other_features else references[0],
            y=get_column_reference(table, label),
            decimal=decimal_marks.pop() if len(decimal_marks) == 1 else None,
        ),
    )


def _resolve_columns(
    table: Table, selection: Selection
) -> tuple[list[Column], Column, dict[str, Column], Table]:
    """Return the features, the label, the count columns, and `table` without missing codes."""
    # Count columns are exempt from `selection.missing`, as a code such as 9 is a plausible count.
    exempt_columns = list(find_count_columns(table, selection).values())
    if selection.has_success_counts:
        feature_columns, label = select_columns(table, selection)
        exempt_columns = [
            column for column in (*exempt_columns, label) if column not in feature_columns
        ]
    cleaned_columns = [
        column if column in exempt_columns else remove_missing_codes(column, selection.missing)
        for column in table.columns
    ]
    table = replace(table, columns=cleaned_columns)
    return *select_columns(table, selection), find_count_columns(table, selection), table


def _compute_repeat_counts(
    weights: Floats, drop_masks: dict[str, Booleans], table: Table
) -> tuple[Integers, dict[str, int]]:
    """Return each row's weight, or 0 if it is in `drop_masks`, and the dropped count by reason."""
    weights, dropped_counts = np.nan_to_num(weights, nan=1), Counter(table.dropped)
    for reason, is_dropped in drop_masks.items():
        dropped_counts += {reason: int(weights[is_dropped].sum())}
        weights[is_dropped] = 0
    check_table_size(table.source, int(weights.sum()))
    return weights.astype(np.int64), dict(dropped_counts)


def _check_classes(
    label: Column,
    class_codes: Integers,
    class_names: list[str],
    dropped_counts: dict[str, int],
    selection: Selection,
) -> None:
    if len(class_codes) < MIN_ROWS:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped_counts.items())
        raise InputError(
            f"{label.source} has {len(class_codes)} usable"
            f" {'row' if len(class_codes) == 1 else 'rows'}"
            f"{f' (dropped: {reasons})' if reasons else ''}. At least {MIN_ROWS} are needed."
        )
    for code in np.setdiff1d(range(len(class_names)), class_codes):
        problem = "there is only one class" if len(class_names) == 2 else "a class is empty"
        remedy = "Add some" if selection.cutoff is None else "Move the cutoff"
        raise label.build_error(
            f"{problem}: no usable row is {quote_cell(class_names[code])}. {remedy}."
        )


def _validate_feature_range(feature_column: Column, x: Floats) -> Floats:
    if np.ptp(x) == 0:
        raise feature_column.build_error(
            f"every value is {format_cell(float(x[0]))}. Choose a feature that varies."
        )
    if np.ptp(x) < MIN_FEATURE_RANGE:
        raise feature_column.build_error(
            f"its values differ by less than {MIN_FEATURE_RANGE:g}. Use a smaller unit."
        )
    return x

"""Selects the feature and label columns, inferring any that the user did not name."""

from collections import Counter

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.cells import format_cell
from analysis.tables.extraction.identifiers import is_identifier, is_row_index
from analysis.tables.extraction.labels import LabelKey, count_labels, normalise_label
from analysis.tables.extraction.references import find_column, find_count_columns, format_references
from analysis.tables.sampling import is_numeric, sample_cells
from analysis.tables.table import Column, Table

_MAX_CATEGORIES = 8


def select_columns(table: Table, selection: Selection) -> tuple[list[Column], Column]:
    """Return the feature columns and the label column, inferring any that `selection` omits."""
    if len(table.columns) < 2:
        raise InputError(
            f"{table.source} has only one column. It needs a column of numbers and a column "
            "of labels, separated in a text file by commas, semicolons, tabs or spaces."
        )
    feature_columns = [find_column(table, reference, "--x") for reference in selection.features]
    label_candidates = [] if selection.y is None else [find_column(table, selection.y, "--y")]
    count_columns = find_count_columns(table, selection)
    if count_columns.get("--trials") in feature_columns:  # the trial count may also be the feature
        del count_columns["--trials"]
    named_columns = [*feature_columns, *label_candidates, *count_columns.values()]
    if duplicate_columns := [column for column in named_columns if named_columns.count(column) > 1]:
        raise duplicate_columns[0].build_error(
            "two options both name it. Choose different columns."
        )
    if feature_columns and label_candidates:
        return feature_columns, label_candidates[0]
    unused_columns = [
        column
        for column in table.columns
        if column not in named_columns and not is_identifier(column, table)
    ]
    category_counts = {
        column: label_counts
        for column in unused_columns
        if (label_counts := _count_categories(column, selection)) is not None
    }
    label_candidates = label_candidates or _find_label_candidates(
        unused_columns, category_counts, selection
    )
    feature_candidates = feature_columns[:1] or _find_feature_candidates(
        [column for column in unused_columns if [column] != label_candidates], category_counts
    )
    if (
        len(feature_candidates) == len(label_candidates) == 1
        and feature_candidates != label_candidates
    ):
        return feature_columns or feature_candidates, label_candidates[0]
    problems = [
        f"Choose the {role} with {option}: {format_references(table, candidates)}."
        if candidates
        else f"No column looks like a {role} ({requirement}). "
        f"Name one with {option}: {format_references(table, table.columns)}."
        for candidates, role, option, requirement in (
            (feature_candidates, "feature", "--x", "numbers that are not IDs"),
            (
                label_candidates,
                "label",
                "--y",
                "two values, unless --trials, --failures or --cutoff is given",
            ),
        )
        if len(candidates) != 1
    ]
    raise InputError(f"{table.source}: {' '.join(problems)}")


def _count_categories(column: Column, selection: Selection) -> Counter[LabelKey] | None:
    """Return the frequency of each label in `column`, or None above `_MAX_CATEGORIES` labels."""
    if len(count_labels(Counter(column.head), column, selection.class_labels)) > _MAX_CATEGORIES:
        return None
    cell_counts = Counter(column.load_cells())
    if len(cell_counts) >= 100:
        return None
    label_counts = count_labels(cell_counts, column, selection.class_labels)
    return label_counts if len(label_counts) <= _MAX_CATEGORIES else None


def _find_label_candidates(
    columns: list[Column], category_counts: dict[Column, Counter[LabelKey]], selection: Selection
) -> list[Column]:
    """Return the `columns` that could be the label.

    If none qualifies, return the closest match, so that parsing it raises a specific error.
    """
    text_columns = [column for column in columns if not is_numeric(column)]
    if selection.cutoff is not None or selection.has_success_counts:
        return [column for column in columns if column not in text_columns]
    # A label column with a few typos stays a candidate, so no other is selected silently.
    binary_columns = [
        column
        for column, label_counts in category_counts.items()
        if len(label_counts) >= 2
        and sum(sorted(label_counts.values())[-2:]) >= 0.9 * label_counts.total()
    ]
    matching_columns = [
        column
        for column, label_counts in category_counts.items()
        if selection.class_labels
        and all(normalise_label(name, column) in label_counts for name in selection.class_labels)
    ]
    if matching_columns or binary_columns:
        return (
            [column for column in binary_columns if column in matching_columns]
            or matching_columns
            or binary_columns
        )
    categorical_columns = [
        column
        for column, label_counts in category_counts.items()
        if label_counts.total() > len(label_counts) > 0
    ]
    lowest_cardinality_columns = sorted(
        categorical_columns, key=lambda column: len(category_counts[column])
    )[:1]
    return (
        [column for column in categorical_columns if column in text_columns]
        or lowest_cardinality_columns
        or text_columns * (len(text_columns) == 1)
    )


def _find_feature_candidates(
    columns: list[Column], category_counts: dict[Column, Counter[LabelKey]]
) -> list[Column]:
    numeric_columns = [column for column in columns if is_numeric(column)]
    nonbinary_columns = [
        column
        for column in numeric_columns
        if column not in category_counts or len(category_counts[column]) > 2
    ]
    measurement_columns = [column for column in nonbinary_columns if not is_row_index(column)]
    # Cells such as `12 kg` or a date. Parsing then rejects them with a row number.
    digit_prefixed_columns = [
        column
        for column in columns
        if any(format_cell(cell)[:1].isdigit() for cell in sample_cells(column))
    ]
    return (
        measurement_columns
        or nonbinary_columns
        or digit_prefixed_columns
        or numeric_columns
        or columns * (len(columns) == 1)
    )

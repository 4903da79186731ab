"""Detects the header rows, the unit row and the first data row of a grid."""

import re
from collections import Counter
from itertools import zip_longest
from statistics import median_low

from analysis.errors import InputError
from analysis.tables.cells import (
    Row,
    format_cell,
    format_nonblank_cells,
    is_blank,
    is_missing,
    normalise_cell,
    quote_cell,
)
from analysis.tables.layout.grid import Grid
from analysis.tables.numerals import DATE_PATTERN, is_mostly_numeric, is_number
from analysis.tables.table import HEAD_ROW_COUNT
from analysis.tables.text_kinds import describe_text
from analysis.tables.units import UNITLESS, is_unit_text

# Canvas, Qualtrics and SurveyMonkey add metadata rows below the header.
_EXPORT_METADATA = re.compile(
    r'points possible|manual posting|muted|\{"importid".*|open-ended response'
)


def is_note_row(row: Row) -> bool:
    """Return whether `row` is a title or a metadata line such as `Exported: 3 May`."""
    first_cell, *other_cells = format_nonblank_cells(row)
    if is_number(first_cell) or is_missing(first_cell) or len(other_cells) > 1:
        return False
    return not other_cells or first_cell.endswith(":") or bool(DATE_PATTERN.match(other_cells[0]))


class _RowClassifier:
    """Classifies a row by comparison with the numeric and label columns of sample data `rows`."""

    def __init__(self, rows: list[Row]) -> None:
        self._median_cell_count = median_low(len(format_nonblank_cells(row)) for row in rows)
        self._numeric_column_indexes: list[int] = []
        self._label_counts: dict[int, Counter[str]] = {}
        for column_index, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if is_mostly_numeric(cells):
                self._numeric_column_indexes.append(column_index)
            label_counts = Counter(normalise_cell(cell) for cell in cells if not is_missing(cell))
            if len(label_counts) <= 3 and label_counts.total() > len(label_counts):
                self._label_counts[column_index] = label_counts
        self._has_label_column = any(
            label_counts.total() >= 0.8 * len(rows) for label_counts in self._label_counts.values()
        )

    def has_label(self, row: Row, min_count: int = 1) -> bool:
        return any(
            column_index < len(row) and label_counts[normalise_cell(row[column_index])] >= min_count
            for column_index, label_counts in self._label_counts.items()
        )

    def _count_cell_types(self, row: Row) -> tuple[int, int]:
        """Return the counts of numeric and of text cells that `row` has in the numeric columns."""
        cells = [
            row[index]
            for index in self._numeric_column_indexes
            if index < len(row) and not is_missing(row[index])
        ]
        number_count = sum(map(is_number, cells))
        return number_count, len(cells) - number_count

    def is_unit_candidate(self, row: Row) -> bool:
        """Return whether `row` could hold units, unlike an incomplete data row such as `Ed,,`."""
        has_text = any(
            not (is_missing(cell) or UNITLESS.fullmatch(normalise_cell(cell))) for cell in row
        )
        return not self.has_label(row) and (not has_text or self._count_cell_types(row)[1] > 0)

    def is_data_row(self, row: Row) -> bool:
        number_count, text_count = self._count_cell_types(row)
        has_enough_cells = len(format_nonblank_cells(row)) > max(
            1, self._median_cell_count / 2
        ) and not is_note_row(row)
        is_labelled = not self._has_label_column or self.has_label(row, min_count=2)
        return number_count > 0 and text_count == 0 and has_enough_cells and is_labelled

    def is_header_row(self, row: Row, previous_header: Row) -> bool:
        """Return whether `row` holds column names.

        `abc,yes` is an invalid data row below a `previous_header`. Without one it is a header, like
        `score,spam`.
        """
        number_count, text_count = self._count_cell_types(row)
        if text_count and not number_count and not self.has_label(row):
            return True
        if (
            previous_header
            and len(format_nonblank_cells(previous_header)) >= len(format_nonblank_cells(row)) - 1
        ):
            return False
        if number_count:  # years can name columns
            return text_count > 0 and not self.has_label(row, min_count=2)
        return text_count > 0 or not (self.has_label(row) or all(map(is_missing, row)))


def detect_header(grid: Grid) -> tuple[int, list[Row], Row]:
    """Return the index of the first data row of `grid`, its header rows, and its unit row."""
    if not (rows := grid.head):
        raise InputError(f"{grid.source} is empty. Check that the table was saved.")
    if [*map(format_cell, rows[0])] == ["", "0", "1", *map(str, range(2, len(rows[0]) - 1))]:
        return 1, [], ()  # pandas' default column names
    numeric_rows = [row for row in rows if any(map(is_number, row))] or _find_numeric_rows(grid)
    if not numeric_rows:
        raise InputError(f"{grid.source} has no rows with numbers. {_describe_columns(rows)}")
    classifier = _RowClassifier(
        [row for row in numeric_rows if not is_note_row(row)] or numeric_rows
    )
    header_rows: list[Row] = []
    unit_row: Row = ()
    data_start = None
    for index, row in enumerate(rows):
        if (
            header_rows
            and data_start == index
            and any(_EXPORT_METADATA.fullmatch(normalise_cell(cell)) for cell in row)
        ):
            data_start = index + 1
        elif classifier.is_data_row(row) or row is numeric_rows[-1]:
            break
        elif (
            header_rows
            and data_start == index
            and classifier.is_unit_candidate(row)
            and _is_unit_row(row, header_rows[-1])
        ):
            data_start, unit_row = index + 1, row
        elif not is_note_row(row) and classifier.is_header_row(
            row, header_rows[-1] if header_rows else ()
        ):
            data_start, header_rows, unit_row = index + 1, [*header_rows, row], ()
        elif (
            not header_rows
            and data_start is None
            and (not is_note_row(row) or classifier.has_label(row))
        ):
            data_start = index
        # A header that leaves the first of two columns unnamed has one cell, like a title.
        elif (
            data_start is None
            and len(row) == 2
            and is_blank(row[0])
            and not is_note_row(rows[index + 1])
        ):
            data_start, header_rows = index + 1, [row]
    return index if data_start is None else data_start, header_rows, unit_row


def _find_numeric_rows(grid: Grid) -> list[Row]:
    """Return the first `HEAD_ROW_COUNT` rows that hold a number, searching beyond `grid.head`."""
    column_indexes = range(int(grid.row_widths.max()))
    row_indexes: set[int] = set()
    for cells in map(grid.load_column, column_indexes):
        numeric_cells = set(filter(is_number, set(cells)))
        row_indexes.update(index for index, cell in enumerate(cells) if cell in numeric_cells)
    selected_indexes = sorted(row_indexes)[:HEAD_ROW_COUNT]
    columns = (
        [cells[index] for index in selected_indexes]
        for cells in map(grid.load_column, column_indexes)
    )
    return list(zip(*columns, strict=True))


def _describe_columns(rows: list[Row]) -> str:
    """Return a message that describes the first four columns of non-numeric `rows`, with
    remedies.
    """
    columns = zip(*(row for row in rows if len(row) == len(rows[-1])), strict=True)
    descriptions = [
        (name, *describe_text(cells)) for name, *cells in columns if format_nonblank_cells(cells)
    ][:4]
    return " ".join(
        [
            "It needs a column of numbers and a column of labels.",
            *(
                f"Column {quote_cell(name)} holds {description}."
                for name, description, _ in descriptions
            ),
            *dict.fromkeys(remedy for _, _, remedy in descriptions),
        ]
    )


def _is_unit_row(row: Row, header_row: Row) -> bool:
    """Return whether `row` holds only units, or single words below some names of `header_row`."""
    cell_pairs = list(zip_longest(header_row, row, fillvalue=""))
    if any(
        is_number(cell) or (is_blank(name) and not is_missing(cell)) for name, cell in cell_pairs
    ):
        return False
    texts = [normalise_cell(cell) for cell in row if not is_missing(cell)]
    if all(map(is_unit_text, texts)):
        return any(normalise_cell(cell) not in ("na", "nan") for cell in format_nonblank_cells(row))
    return all(map(str.isalpha, texts)) and len(texts) < len(format_nonblank_cells(header_row))

"""Builds a table from a grid: excludes summary and note rows, and validates row widths."""

import re
from collections import Counter
from functools import partial
from itertools import compress, zip_longest

import numpy as np

from analysis.errors import InputError
from analysis.tables.cells import Row, format_nonblank_cells, is_blank, normalise_cell
from analysis.tables.layout.grid import ALIGNED_SEPARATOR, SPACE_SEPARATOR, Grid
from analysis.tables.layout.header_detection import detect_header, is_note_row
from analysis.tables.layout.summary_rows import TOTAL_PATTERN, is_summary_name, is_summary_row
from analysis.tables.numerals import is_mostly_numeric, is_number
from analysis.tables.table import HEAD_ROW_COUNT, Column, Table, check_table_size
from analysis.tables.units import parse_unit
from analysis.types import Booleans, Integers

_SUMMARY_REASON, _NOTE_REASON = "with a total or other summary", "with a note instead of data"
_ROW_NAMES_HEADER = "rownames"
"""The name given to R's unnamed first column, which makes it an identifier."""
_NOTE_PREFIX = re.compile(r"# |(?:source|note)s?:")
_TOTAL_NAME = re.compile(rf"\s*{TOTAL_PATTERN}:?\s*", re.IGNORECASE)


def build_table(grid: Grid) -> Table:
    """Return the data rows of `grid` as named columns that load their cells on demand."""
    data_start, header_rows, unit_row = detect_header(grid)
    excluded_rows = _find_inline_notes_and_subtotals(grid, data_start)
    excluded_rows |= _find_footer_rows(grid, data_start, excluded_rows)
    is_data = [index >= data_start and index not in excluded_rows for index in range(len(grid))]
    data_indexes = np.flatnonzero(is_data)
    check_table_size(grid.source, len(data_indexes))
    if not len(data_indexes):
        raise InputError(f"{grid.source} has no rows of data. Check that the table was saved.")
    names = _collect_column_names(header_rows)
    if grid.separator is not None:
        modal_width = int(np.bincount(grid.row_widths[data_indexes]).argmax())
        if (
            names
            and len(names) == modal_width - 1
            and _has_row_names(grid, data_indexes, modal_width)
        ):
            names, unit_row = [(_ROW_NAMES_HEADER,), *names], ["", *unit_row]
        _check_row_widths(grid, data_indexes, len(names), modal_width)

    def load_cells(index: int) -> Row:
        return list(compress(grid.load_column(index), is_data))

    column_heads = zip_longest(*compress(grid.head, is_data), fillvalue="")
    row_numbers = grid.row_numbers[data_indexes]
    columns = [
        Column(
            grid.source,
            index + 1,
            column_names,
            head_cells,
            partial(load_cells, index),
            row_numbers,
            parse_unit(unit),
        )
        for index, (column_names, head_cells) in enumerate(
            zip_longest(names, column_heads, fillvalue=())
        )
        for unit in unit_row[index : index + 1] or [""]
        if column_names or format_nonblank_cells(head_cells)
    ]
    is_decimal_point_default = grid.separator in (",", SPACE_SEPARATOR, ALIGNED_SEPARATOR)
    return Table(
        grid.source,
        columns,
        dict(Counter(sorted(excluded_rows.values()))),
        is_decimal_point_default,
    )


def _collect_column_names(header_rows: list[Row]) -> list[tuple[str, ...]]:
    """Return each column's names in `header_rows`, from the last row to the first.

    A leading `# ` is removed, because NumPy writes its header as a comment.
    """
    header_columns = (
        list(zip_longest(*reversed(header_rows), fillvalue=""))[: len(header_rows[-1])]
        if header_rows
        else []
    )
    return [
        tuple(re.sub("^# (?!of)", "", name) for name in format_nonblank_cells(cells))
        for cells in header_columns
    ]


def _find_footer_rows(grid: Grid, data_start: int, excluded_rows: dict[int, str]) -> dict[int, str]:
    """Return the reason for excluding each trailing summary or note row, by row index."""
    # A row's name is its first cell, or a cell in a column without blanks (unlike remarks).
    columns = enumerate(zip_longest(*grid.head[data_start:], fillvalue=""))
    complete_columns = {
        column_index for column_index, cells in columns if not any(map(is_blank, cells))
    }
    candidate_rows: list[tuple[int, Row, str]] = []
    for row_index, row in zip(
        range(len(grid) - 1, data_start, -1), reversed(grid.tail), strict=False
    ):
        first_cell, *other_cells = (
            (column_index, normalise_cell(cell))
            for column_index, cell in enumerate(row)
            if not is_blank(cell)
        )
        name_cells = [first_cell, *(entry for entry in other_cells if entry[0] in complete_columns)]
        column_index, row_name = next(
            (entry for entry in name_cells if is_summary_name(entry[1])), first_cell
        )
        if not (is_summary_name(row_name) or is_note_row(row) or _NOTE_PREFIX.match(row_name)):
            break
        cells = grid.load_column(column_index)[data_start:row_index]
        distinct_cells = set(cells)
        is_name_column = 2 * len(distinct_cells) > len(cells) + 1 and not is_mostly_numeric(
            cells[-HEAD_ROW_COUNT:]
        )
        # A value that recurs in a categorical column is data, even if it is "average".
        if len(distinct_cells) < len(cells) and row_name in map(normalise_cell, distinct_cells):
            break
        # A name without values is an incomplete data row, as it would be above the footer.
        is_bare_name = is_name_column and len(row) > 1 and not other_cells and ":" not in row_name
        if is_summary_name(row_name) or _NOTE_PREFIX.match(row_name) or not is_bare_name:
            candidate_rows.append((row_index, row, row_name))
    footer_rows: dict[int, str] = {}
    for index, row, name in reversed(candidate_rows):
        data_indexes = np.setdiff1d(np.arange(data_start, index), [*excluded_rows, *footer_rows])
        if not is_summary_name(name):
            footer_rows[index] = _NOTE_REASON
        elif index in excluded_rows or is_summary_row(grid, index, row, name, data_indexes):
            footer_rows[index] = _SUMMARY_REASON
    # Max and Min are also personal names, so a single such row with a label is data.
    summary_rows = [
        entry for entry in candidate_rows if footer_rows.get(entry[0]) == _SUMMARY_REASON
    ]
    for index, row, name in summary_rows if len(summary_rows) == 1 else ():
        if (
            name in ("max", "min")
            and sum(not is_number(cell) for cell in format_nonblank_cells(row)) > 1
        ):
            del footer_rows[index]
    return footer_rows


def _find_inline_notes_and_subtotals(grid: Grid, data_start: int) -> dict[int, str]:
    """Return the reason for excluding each subtotal or comment row, by row index.

    Only the first non-empty column of `grid` is searched.
    """
    rows = grid.head[data_start:] or grid.head
    cells = grid.load_column(min([*map(is_blank, row)].index(False) for row in rows))
    # In a binary column, "total" is a label, as in "total" and "partial".
    is_label_column = len(set(cells[data_start:])) <= 2
    return {
        row_index: _NOTE_REASON if cell.startswith("# ") else _SUMMARY_REASON
        for row_index, cell in enumerate(cells[data_start:], data_start)
        if isinstance(cell, str)
        and not cell.isdigit()
        and (cell.startswith("# ") or (not is_label_column and _TOTAL_NAME.fullmatch(cell)))
    }


def _compute_nonblank_mask(grid: Grid, data_indexes: Integers, column_index: int) -> Booleans:
    return ~np.array([is_blank(cell) for cell in grid.load_column(column_index)])[data_indexes]


def _has_row_names(grid: Grid, data_indexes: Integers, column_count: int) -> bool:
    """Return whether the first column of `grid` holds R's row names, which have no header.

    The extra cell may instead be part of a number that was split, such as `1,5` or `12 500`.
    """
    if not _compute_nonblank_mask(grid, data_indexes, column_count - 1).all():
        return False
    first_column, second_column = (
        np.array(grid.load_column(index), dtype=object)[data_indexes] for index in (0, 1)
    )
    if all(re.fullmatch(r"\d+\.", name) for name in first_column):
        return len(set(first_column)) == len(data_indexes)
    if grid.separator == ",":
        return False
    if grid.separator == SPACE_SEPARATOR and all(
        re.fullmatch(r"\d{3}([.,]\d+)?", cell) for cell in second_column
    ):
        return not any(map(str.isdigit, first_column))
    names = set(first_column)
    # R names the copies of row 7 as 7.1, 7.2 and so on.
    stems = {re.sub(r"\.[1-9]\d*$", "", name) for name in names}
    has_numeric_names = stems <= names and all(map(str.isdigit, stems))
    return len(names) == len(data_indexes) and (has_numeric_names or not any(map(is_number, names)))


def _check_row_widths(
    grid: Grid, data_indexes: Integers, header_width: int, modal_width: int
) -> None:
    """Raise InputError if a row in `data_indexes` may have an extra or a missing cell."""
    row_widths, expected_width = grid.row_widths[data_indexes], header_width or modal_width
    is_misaligned = row_widths != expected_width
    if is_misaligned.any() and grid.separator not in (SPACE_SEPARATOR, ALIGNED_SEPARATOR):
        # An empty extra cell is valid, unless it may be the row's last cell shifted right.
        is_misaligned = (row_widths > max(expected_width, modal_width)) & ~_compute_nonblank_mask(
            grid, data_indexes, expected_width - 1
        ).all()
        # A row may omit trailing columns that are mostly empty. A one-cell row is dropped later.
        for column_index in range(int(row_widths.min()), expected_width):
            is_misaligned |= (
                (row_widths > 1)
                & (row_widths <= column_index)
                & (_compute_nonblank_mask(grid, data_indexes, column_index).mean() > 0.5)
            )
        for column_index in range(expected_width, int(row_widths.max())):
            is_misaligned |= _compute_nonblank_mask(grid, data_indexes, column_index)
    for row_index in data_indexes[is_misaligned][:1]:
        cell_count = grid.row_widths[row_index]
        remedy = (
            "Put quotes around a cell that holds the separator"
            if cell_count > expected_width
            else "Write NA for a missing cell, and put quotes around a name with spaces"
        )
        noun = "cells" if cell_count > 1 else "cell"
        comparison_phrase = "the header has" if header_width else "other rows have"
        raise InputError(
            f"{grid.source}, row {grid.row_numbers[row_index]}: it has {cell_count} {noun}, "
            f"but {comparison_phrase} {expected_width}. {remedy}."
        )

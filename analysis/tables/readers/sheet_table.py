"""Applies a sheet's number formats, hidden columns and formula errors to its table."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np
from openpyxl.utils import get_column_letter

from analysis.schema.selection import Selection
from analysis.tables.cells import Cell, Row, format_list, normalise_cell, quote_cell
from analysis.tables.numerals import is_number
from analysis.tables.readers.sheet_metadata import SheetMetadata, UnitFormat
from analysis.tables.table import Column, Table


def apply_sheet_metadata(
    table: Table, metadata: SheetMetadata, selection: Selection, notes: list[str]
) -> Table:
    """Return `table` with number formats applied, and without the hidden columns that `selection`
    does not name. Messages about hidden rows and columns are appended to `notes`.
    """
    row_indexes = table.columns[0].row_numbers - 1
    if hidden_count := int(np.isin(row_indexes, list(metadata.hidden_rows)).sum()):
        message_subject = (
            "1 hidden row is" if hidden_count == 1 else f"{hidden_count:,} hidden rows are"
        )
        notes.append(f"{message_subject} included. Delete a row to leave it out.")
    columns = [
        _guard_uncalculated(_apply_formats(column, metadata, selection), metadata)
        for column in _drop_hidden_columns(table.columns, metadata, selection, notes)
    ]
    return replace(table, columns=columns)


def _drop_hidden_columns(
    columns: list[Column], metadata: SheetMetadata, selection: Selection, notes: list[str]
) -> list[Column]:
    visible_columns = [
        sheet_column
        for sheet_column in columns
        if sheet_column.position - 1 not in metadata.hidden_columns
    ]
    options = (selection.y, selection.count, selection.trials, selection.failures)
    references = {
        normalise_cell(str(sheet_column))
        for sheet_column in (*selection.features, *options)
        if sheet_column is not None
    }
    references -= {normalise_cell(name) for column in visible_columns for name in column.names}
    dropped_columns = [
        column
        for column in columns
        if column not in visible_columns
        and references.isdisjoint([str(column.position), *map(normalise_cell, column.names)])
    ]
    if dropped_columns:
        titles = [
            quote_cell(sheet_column.name) if sheet_column.name else str(sheet_column.position)
            for sheet_column in dropped_columns
        ]
        notes.append(
            f"Hidden columns are used only when an option names them: {format_list(titles)}."
        )
    return [column for column in columns if column not in dropped_columns]


def _guard_uncalculated(column: Column, metadata: SheetMetadata) -> Column:
    """Return `column`, which raises InputError on loading if it has uncalculated formulas.

    A column is loaded only if it is selected or is a candidate, so other formulas are ignored.
    """
    row_numbers = [
        row_index + 1
        for row_index, column_indexes in metadata.uncalculated_cells.items()
        if column.position - 1 in column_indexes
    ]
    if not row_numbers or not (
        row_numbers := np.intersect1d(row_numbers, column.row_numbers).tolist()
    ):
        return column

    def raise_error() -> Row:
        addresses = format_list(
            [f"{get_column_letter(column.position)}{number}" for number in row_numbers]
        )
        raise column.build_error(
            f"no result is saved for the formula in {addresses}. "
            "Open the workbook in a spreadsheet, recalculate it and save it."
        )

    return replace(column, load_cells=raise_error)


def _apply_formats(column: Column, metadata: SheetMetadata, selection: Selection) -> Column:
    """Return `column` with the scale and unit of its percent or currency formats."""
    formats = [
        unit_format
        for index, unit_format in metadata.formatted_rows
        if index == column.position - 1
    ]
    if not formats:
        return column
    row_indexes = column.row_numbers - 1
    # A merged cell has the format of its first row.
    for (first_row, column_index), last_row in metadata.merged_cells.items():
        if column_index == column.position - 1:
            start_index, stop_index = np.searchsorted(
                column.row_numbers - 1, [first_row, last_row + 1]
            )
            row_indexes[start_index:stop_index] = first_row
    format_indexes = np.full(len(row_indexes), -1, np.int16)
    for index, unit_format in enumerate(formats):
        rows = metadata.formatted_rows[column.position - 1, unit_format]
        format_indexes[np.isin(row_indexes, rows)] = index
    used_indexes = np.unique(format_indexes).tolist()
    if used_indexes == [-1]:
        return column
    # Numbers in one format stay numbers. A mixture becomes text, and follows the rules for text.
    is_uniform = len(used_indexes) == 1 and not any(
        isinstance(cell, str) and is_number(cell) for cell in column.load_cells()
    )
    convert_number = (
        _scale_number if is_uniform else partial(_format_number, decimal_mark=selection.decimal)
    )

    def convert_cells(cells: Row) -> Row:
        return [
            convert_number(cell, formats[index])
            if index >= 0 and isinstance(cell, float) and cell == cell  # NaN is uncalculated
            else cell
            for cell, index in zip(cells, format_indexes[: len(cells)].tolist(), strict=True)
        ]

    return replace(
        column,
        head=convert_cells(column.head),
        load_cells=lambda: convert_cells(column.load_cells()),
        unit=formats[used_indexes[0]].unit if is_uniform else column.unit,
    )


def _scale_number(value: float, unit_format: UnitFormat) -> Cell:
    """Return `value` scaled by `unit_format` in decimal arithmetic, so that 0.07 gives
    exactly 7.
    """
    exponent = unit_format.exponent
    return float(Decimal(repr(value)).scaleb(exponent)) if exponent else value


def _format_number(value: float, unit_format: UnitFormat, decimal_mark: str | None) -> Cell:
    number = Decimal(repr(value)).scaleb(unit_format.exponent).normalize()
    # With exactly three decimals, the mark could be taken for a thousands separator.
    digits = f"{number:f}" + "0" * (number.as_tuple().exponent == -3)
    return unit_format.unit.format(digits.replace(".", decimal_mark or "."))

"""Reads one sheet of an xlsx, xls or ods workbook into a table."""

import datetime
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, repeat
from xml.etree import ElementTree
from zipfile import ZipFile

import python_calamine as calamine
from openpyxl.utils import get_column_letter

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.cells import (
    Cell,
    Row,
    format_list,
    format_nonblank_cells,
    is_blank,
    normalise_cell,
    quote_cell,
)
from analysis.tables.layout.grid import Grid
from analysis.tables.layout.table_builder import build_table
from analysis.tables.numerals import is_number, parse_number
from analysis.tables.readers.sheet_metadata import (
    SheetMetadata,
    read_ods_metadata,
    read_xls_metadata,
    read_xlsx_metadata,
)
from analysis.tables.readers.sheet_selection import find_sheet
from analysis.tables.readers.sheet_table import apply_sheet_metadata
from analysis.tables.table import MAX_CELLS, MIN_ROWS, Table

MAX_UNPACKED_BYTES = 300_000_000
_NONEMPTY_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_RESAVE_ADVICE = "Open it in a spreadsheet and save it as xlsx or CSV"
_TEMPORAL_TYPES = {
    datetime.timedelta: ("durations", "the minutes (={}*1440)"),
    datetime.time: ("times of day or durations", "the hours (={}*24)"),
    datetime.date: ("dates", "the year (=YEAR({}))"),
    datetime.datetime: ("dates", "the year (=YEAR({}))"),
}


def read_workbook(
    source: str, file_bytes: bytes, selection: Selection, notes: list[str]
) -> tuple[Table, Selection]:
    """Return the table of the selected sheet, and `selection` with that sheet's name."""
    with _open_workbook(source, file_bytes) as (workbook, archive):
        grids, sheets = {}, {}
        for name in _list_candidate_sheets(source, workbook, selection):
            sheet_source = (
                f"{source}, sheet {quote_cell(name)}" if workbook.sheet_names[1:] else source
            )
            sheet, metadata = sheets[name] = _load_sheet(
                sheet_source, file_bytes, archive, workbook, name
            )
            grids[name] = Grid(sheet_source, _iter_rows(sheet_source, sheet, metadata), None)
    name = _choose_sheet(source, grids, selection)
    sheet, metadata = sheets[name]
    _check_temporal_columns(grids[name], sheet, metadata, selection)
    table = apply_sheet_metadata(build_table(grids[name]), metadata, selection, notes)
    return table, replace(selection, sheet=name)


def list_worksheet_names(source: str, file_bytes: bytes) -> list[str]:
    """Return the name of every worksheet, hidden or not."""
    with _open_workbook(source, file_bytes) as (workbook, _):
        return [sheet.name for sheet in _list_worksheets(workbook)]


@contextmanager
def _open_workbook(
    source: str, file_bytes: bytes
) -> Iterator[tuple[calamine.CalamineWorkbook, ZipFile | None]]:
    """Yield the workbook and its ZIP archive, if any. A parser's error becomes an InputError."""
    try:
        archive = ZipFile(io.BytesIO(file_bytes)) if file_bytes.startswith(b"PK") else None
        if archive and sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{source} unpacks to more than 300 MB. Save the table as CSV.")
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(file_bytes)) as workbook:
            yield workbook, archive
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine's panics on damaged files are not Exceptions
        if "Cell limit" in str(error):
            raise _build_cell_limit_error(source) from None
        # When it detects the format by content, calamine reports encryption as corruption.
        raise InputError(
            f"{source} is damaged, has a password, or is not a workbook. "
            f"{_RESAVE_ADVICE}, without a password."
        ) from error


def _list_worksheets(workbook: calamine.CalamineWorkbook) -> list[calamine.SheetMetadata]:
    worksheet_type = calamine.SheetTypeEnum.WorkSheet
    return [sheet for sheet in workbook.sheets_metadata if sheet.typ == worksheet_type]


def _load_sheet(
    source: str,
    file_bytes: bytes,
    archive: ZipFile | None,
    workbook: calamine.CalamineWorkbook,
    name: str,
) -> tuple[calamine.CalamineSheet, SheetMetadata]:
    if archive and "content.xml" in archive.namelist():
        return workbook.get_sheet_by_name(name, load_merged_cells=False), read_ods_metadata(
            archive, name
        )
    if archive:
        xml = _read_sheet_xml(archive, name)
        _check_sheet_extent(source, xml)
        metadata = read_xlsx_metadata(archive, xml)
    else:
        metadata = read_xls_metadata(file_bytes, name)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    metadata.merged_cells = {
        start_cell: end_cell[0] for start_cell, end_cell in sheet.merged_cell_ranges
    }
    return sheet, metadata


def _check_temporal_columns(
    grid: Grid, sheet: calamine.CalamineSheet, metadata: SheetMetadata, selection: Selection
) -> None:
    """Raise InputError if the feature would be a column of durations, times or dates."""
    if sheet.end is None:
        return
    references = {normalise_cell(str(reference)) for reference in selection.features}
    rows = list(islice(sheet.iter_rows(), int(grid.row_numbers[: len(grid.head)].max(initial=0))))
    columns = dict(
        enumerate(zip(*rows, strict=True), sheet.end[1] + 1 - max(map(len, rows), default=0))
    )
    visible_indexes = {index for index in columns if index not in metadata.hidden_columns}
    has_feature = any(
        len(
            {
                value
                for value in map(parse_number, map(_convert_to_cell, columns[index]))
                if value is not None
            }
        )
        > 2
        for index in visible_indexes
    )
    for index, values in columns.items():
        temporal_rows = [row for row, value in enumerate(values) if type(value) in _TEMPORAL_TYPES]
        if not temporal_rows:
            continue
        first_row = temporal_rows[0]
        names = format_nonblank_cells([_convert_to_cell(value) for value in values[:first_row]])
        is_named = not references.isdisjoint([str(index + 1), *map(normalise_cell, names)])
        is_candidate = not references and not has_feature and index in visible_indexes
        if (is_named or is_candidate) and 2 * len(temporal_rows) > sum(
            value != "" for value in values
        ):
            kind, example = _TEMPORAL_TYPES[type(values[first_row])]
            address = f"{get_column_letter(index + 1)}{first_row + 1}"
            raise InputError(
                f"{grid.source}, column {quote_cell(names[-1]) if names else index + 1}: it holds "
                f"{kind}, such as {quote_cell(str(values[first_row]))}, "
                "and the feature needs numbers. "
                f"Add a column such as {example.format(address)}, and format it as a number."
            )


def _list_candidate_sheets(
    source: str, workbook: calamine.CalamineWorkbook, selection: Selection
) -> list[str]:
    """Return the name of the sheet in `selection`, or else the names of all visible worksheets."""
    sheets, visible_state = _list_worksheets(workbook), calamine.SheetVisibleEnum.Visible
    if selection.sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == visible_state]
    return [find_sheet(source, [sheet.name for sheet in sheets], selection.sheet)]


def _read_sheet_xml(archive: ZipFile, name: str) -> bytes:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    sheet = next(
        element for element in workbook.findall(".//{*}sheet") if element.get("name") == name
    )
    relationship_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    target_path = next(
        element.attrib["Target"]
        for element in relationships
        if element.get("Id") == relationship_id
    )
    return archive.read(target_path[1:] if target_path.startswith("/") else f"xl/{target_path}")


def _check_sheet_extent(source: str, xml: bytes) -> None:
    """Raise InputError if `xml` spans over `MAX_CELLS` cells, before calamine allocates them."""
    # The last row of each column, since rows are saved from the top down.
    last_row_by_column = {b"A": b"0"} | {cell[1]: cell[2] for cell in _NONEMPTY_CELL.finditer(xml)}
    column_count = max(
        sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
        for letters in last_row_by_column
    )
    if column_count * max(map(int, last_row_by_column.values())) > MAX_CELLS:
        raise _build_cell_limit_error(source)


def _build_cell_limit_error(source: str) -> InputError:
    return InputError(
        f"{source} spans more than {MAX_CELLS:,} cells. Delete any stray cell far from "
        "the table, or save the feature and the label as CSV."
    )


def _iter_rows(
    source: str, sheet: calamine.CalamineSheet, metadata: SheetMetadata
) -> Iterator[tuple[int, Row]]:
    if sheet.end is None:
        return
    column_count = sheet.end[1] + 1
    merged_cells, uncalculated_cells = metadata.merged_cells, metadata.uncalculated_cells
    row_count = max(sheet.end[0], max(uncalculated_cells, default=0)) + 1
    if row_count * column_count > MAX_CELLS:
        raise _build_cell_limit_error(source)
    active_merges: dict[int, tuple[int, Cell]] = {}
    rows: Iterator[Sequence[object]] = chain(sheet.iter_rows(preserve_errors=True), repeat(()))
    for row_index, values in enumerate(islice(rows, row_count)):
        # calamine omits leading empty columns, but not leading empty rows.
        row: list[Cell] = [""] * (column_count - len(values))
        row += [value if type(value) is float else _convert_to_cell(value) for value in values]
        # NaN keeps the row of an uncalculated formula in the table, to be rejected on use.
        for column_index in uncalculated_cells.get(row_index, ()):
            row += [""] * (column_index + 1 - len(row))
            row[column_index] = math.nan
        if all(map(is_blank, row)):
            continue
        for merged_column in range(column_count if merged_cells else 0):
            if (row_index, merged_column) in merged_cells:
                active_merges[merged_column] = (
                    merged_cells[row_index, merged_column],
                    row[merged_column],
                )
            elif merged_column in active_merges and row_index <= active_merges[merged_column][0]:
                row[merged_column] = active_merges[merged_column][1]
        yield row_index + 1, row


def _convert_to_cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    return value.value if isinstance(value, calamine.CellError) else str(value)


def _choose_sheet(source: str, grids: dict[str, Grid], selection: Selection) -> str:
    """Return the name of the sheet in `grids` to read, preferring those with data rows and the
    columns in `selection`. Raise InputError if there is no sheet, or several qualify equally.
    """
    names = [name for name, grid in grids.items() if len(grid)] or [*grids][:1]
    if not names:
        raise InputError(f"{source} has no visible sheet. Name one with --sheet.")
    names = [name for name in names if _has_data_rows(grids[name])] or names
    requested_names = {
        normalise_cell(name) for name in (*selection.features, selection.y) if isinstance(name, str)
    }
    names = [
        name
        for name in names
        if any(requested_names <= set(map(normalise_cell, row)) for row in grids[name].head)
    ] or names
    if len(names) > 1:
        raise InputError(
            f"{source} has several sheets that may hold the table. "
            f"Choose one with --sheet: {format_list([quote_cell(name) for name in names])}."
        )
    return names[0]


def _has_data_rows(grid: Grid) -> bool:
    return (
        sum(len(format_nonblank_cells(row)) > 1 and any(map(is_number, row)) for row in grid.head)
        >= MIN_ROWS
    )

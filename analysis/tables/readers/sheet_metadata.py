"""Reads what calamine omits from a sheet: number formats, visibility and uncalculated formulas."""

import io
import re
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string

from analysis.tables.numerals import parse_numeral
from analysis.tables.table import MAX_COLUMNS, MAX_ROWS, NO_UNIT

_TABLE_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_XML_TRUE_VALUES = ("1", "true")
_FORMAT_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|([#0?.,]+|.)')
_XLSX_MARKERS = (b"hidden=", b'width="0"', b"<f>", b"<f ", b":f>", b":f ")
_ODS_MARKERS = (b"visibility=", b"formula=", b'"percentage"', b'"currency"')


class UnitFormat(NamedTuple):
    """A number format that shows the stored value times 10 ** `exponent`, in `unit`."""

    unit: str
    exponent: int = 0


@dataclass
class SheetMetadata:
    """A sheet's visibility, formats, formulas and merged cells. All indexes are 0-based."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated_cells: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The column indexes of formulas without a saved result, by row index."""
    formatted_rows: dict[tuple[int, UnitFormat], "array[int]"] = field(
        default_factory=lambda: defaultdict(lambda: array("i"))
    )
    """The row indexes that have a unit format, by column index and format."""
    merged_cells: dict[tuple[int, int], int] = field(default_factory=dict)
    """The last row index of each merged cell, by its first row and column indexes."""


@lru_cache
def parse_number_format(format_code: str) -> UnitFormat | None:
    """Return the percent or currency format that the Excel format `format_code` gives, or None."""
    text, exponent = "", 0
    for *literals, symbol in _FORMAT_TOKEN.findall(format_code):
        if symbol == ";":  # the section for positive numbers ends
            break
        exponent += 2 * (symbol == "%")
        text += "1" if set(symbol) & set("#0?") else "".join(literals) + symbol
    numeral = parse_numeral(text)
    unit = numeral.unit if numeral else "{}%" if exponent else NO_UNIT
    return None if unit == NO_UNIT else UnitFormat(unit, exponent)


def _read_xlsx_styles(archive: ZipFile) -> dict[str, UnitFormat]:
    """Return the percent and currency formats, by the style index that cells refer to."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    format_codes = BUILTIN_FORMATS | {
        int(element.attrib["numFmtId"]): element.get("formatCode", "")
        for element in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): unit_format
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (unit_format := parse_number_format(format_codes.get(int(style.get("numFmtId", 0)), "")))
    }


def read_xlsx_metadata(archive: ZipFile, xml: bytes) -> SheetMetadata:
    """Return the metadata in a sheet's `xml`.

    This scans it once, whereas openpyxl's reader would build an object for each cell.
    """
    metadata, styles = SheetMetadata(), _read_xlsx_styles(archive)
    if not styles and not any(marker in xml for marker in _XLSX_MARKERS):
        return metadata
    row_index, has_nonzero_result = -1, False
    zero_results: list[tuple[int, int]] = []
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if not element.tag.endswith(("}row", "}col")):
            continue
        is_hidden = element.get("hidden") in _XML_TRUE_VALUES or element.get("width") == "0"
        if element.tag.endswith("}col"):
            first_column, last_column = int(element.attrib["min"]), int(element.attrib["max"])
            if is_hidden:
                metadata.hidden_columns.update(
                    range(first_column - 1, min(last_column, MAX_COLUMNS))
                )
            continue
        row_index, column_index = int(element.get("r", row_index + 2)) - 1, -1
        if is_hidden:
            metadata.hidden_rows.add(row_index)
        formula_tag, value_tag = (element.tag.removesuffix("row") + name for name in "fv")
        for cell in element:
            column_letters = cell.get("r", "").rstrip("0123456789")
            column_index = (
                column_index_from_string(column_letters) - 1 if column_letters else column_index + 1
            )
            if unit_format := styles.get(cell.get("s", "0")):
                metadata.formatted_rows[column_index, unit_format].append(row_index)
            if cell.find(formula_tag) is None:
                continue
            cached_value = cell.findtext(value_tag)
            if cached_value == "0":
                zero_results.append((row_index, column_index))
            elif cached_value or cell.get("t") in ("str", "inlineStr"):
                has_nonzero_result = True
            else:
                metadata.uncalculated_cells[row_index].append(column_index)
        element.clear()
    # XlsxWriter saves 0 as every formula's result, and requests a recalculation on opening.
    if not has_nonzero_result and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml"):
        for row_index, column_index in zero_results:
            metadata.uncalculated_cells[row_index].append(column_index)
    return metadata


def read_xls_metadata(file_bytes: bytes, name: str) -> SheetMetadata:
    """Return the metadata of the sheet `name`.

    Uncalculated formulas are not detected: xlwt saves an empty string as their result, which xlrd
    cannot distinguish from a formula that evaluates to an empty string.
    """
    metadata = SheetMetadata()
    with xlrd.open_workbook(
        file_contents=file_bytes, formatting_info=True, on_demand=True, logfile=io.StringIO()
    ) as workbook:
        sheet = workbook.sheet_by_name(name)
        format_codes = (
            workbook.format_map[style.format_key].format_str for style in workbook.xf_list
        )
        styles = [parse_number_format(format_code or "") for format_code in format_codes]
        metadata.hidden_rows = {index for index, row in sheet.rowinfo_map.items() if row.hidden}
        metadata.hidden_columns = {
            index
            for index, column in sheet.colinfo_map.items()
            if column.hidden or not column.width
        }
        for row_index in range(sheet.nrows):
            for column_index in range(sheet.ncols):
                if unit_format := styles[sheet.cell_xf_index(row_index, column_index)]:
                    metadata.formatted_rows[column_index, unit_format].append(row_index)
    return metadata


def _get_repeat_range(element: ElementTree.Element, axis: str, start_index: int) -> range:
    """Return the indexes of the `axis` ("rows" or "columns") that an ods `element` covers."""
    stop_index = start_index + int(element.get(f"{_TABLE_NAMESPACE}number-{axis}-repeated", 1))
    return range(start_index, min(stop_index, MAX_ROWS if axis == "rows" else MAX_COLUMNS))


def _get_ods_format(cell: ElementTree.Element) -> UnitFormat | None:
    value_type = cell.get(f"{_OFFICE_NAMESPACE}value-type")
    if value_type not in ("percentage", "currency"):
        return None
    numeral = parse_numeral("".join(cell.itertext()))
    if value_type == "percentage":
        return UnitFormat(numeral.unit if numeral and "%" in numeral.unit else "{}%", 2)
    numeral = numeral or parse_numeral(f"1 {cell.get(f'{_OFFICE_NAMESPACE}currency', '')}")
    return UnitFormat(numeral.unit) if numeral and numeral.unit != NO_UNIT else None


def read_ods_metadata(archive: ZipFile, name: str) -> SheetMetadata:
    """Return the metadata of the sheet `name`, with the merged cells that calamine omits."""
    metadata, xml = SheetMetadata(), archive.read("content.xml")
    if not any(marker in xml for marker in _ODS_MARKERS) and not re.search(
        rb'ws-spanned="(?!1")', xml
    ):
        return metadata
    rows = column_range = range(0)
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE_NAMESPACE}table":
            if element.get(f"{_TABLE_NAMESPACE}name") == name:
                break
            metadata, rows, column_range = SheetMetadata(), range(0), range(0)
        elif element.tag == f"{_TABLE_NAMESPACE}table-column":
            column_range = _get_repeat_range(element, "columns", column_range.stop)
            if element.get(f"{_TABLE_NAMESPACE}visibility", "visible") != "visible":
                metadata.hidden_columns.update(column_range)
        elif element.tag == f"{_TABLE_NAMESPACE}table-row":
            rows = _get_repeat_range(element, "rows", rows.stop)
            if element.get(f"{_TABLE_NAMESPACE}visibility", "visible") != "visible":
                metadata.hidden_rows.update(rows)
            _scan_ods_cells(element, rows, metadata)
            element.clear()
    return metadata


def _scan_ods_cells(row: ElementTree.Element, rows: range, metadata: SheetMetadata) -> None:
    column_range = range(0)
    for cell in row:
        column_range = _get_repeat_range(cell, "columns", column_range.stop)
        if (row_span := int(cell.get(f"{_TABLE_NAMESPACE}number-rows-spanned", 1))) > 1:
            metadata.merged_cells[rows.start, column_range.start] = rows.start + row_span - 1
        if unit_format := _get_ods_format(cell):
            for column_index in column_range:
                metadata.formatted_rows[column_index, unit_format].extend(rows)
        if cell.get(f"{_TABLE_NAMESPACE}formula") and not (
            len(cell) or cell.get(f"{_OFFICE_NAMESPACE}value-type")
        ):
            for row_index in rows:
                metadata.uncalculated_cells[row_index].extend(column_range)

import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from analysis.tables.readers import workbook
from tests.support.tables import save_workbook

ROWS = [["hours", "passed"], [1.234, False], [2.345, True], [3, False], [7.125, True]]
HOURS, PASSED = [1.234, 2.345, 3, 7.125], [False, True, False, True]


def write_xlsx(hidden_sheets=(), **rows_by_sheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden_sheets else "visible"
        for row in rows:
            sheet.append(row)
    return save_workbook(workbook)


def write_xls(**rows_by_sheet):
    workbook = xlwt.Workbook()
    for name, rows in rows_by_sheet.items():
        sheet = workbook.add_sheet(name)
        for row_index, row in enumerate(rows):
            for column_index, cell_value in enumerate(row):
                if cell_value is not None:
                    sheet.write(row_index, column_index, cell_value)
    return save_workbook(workbook)


def build_ods_cell(cell_value):
    if cell_value is None:
        return table.TableCell()
    if isinstance(cell_value, bool):
        return table.TableCell(valuetype="boolean", booleanvalue=str(cell_value).lower())
    if not isinstance(cell_value, str):
        return table.TableCell(valuetype="float", value=cell_value)
    cell = table.TableCell(valuetype="string")
    cell.addElement(text.P(text=cell_value))
    return cell


def write_ods(**rows_by_sheet):
    workbook = opendocument.OpenDocumentSpreadsheet()
    for name, rows in rows_by_sheet.items():
        sheet = table.Table(name=name)
        for cell_values in rows:
            row = table.TableRow()
            for cell_value in cell_values or [None]:
                row.addElement(build_ods_cell(cell_value))
            sheet.addElement(row)
        workbook.spreadsheet.addElement(sheet)
    return save_workbook(workbook)


parametrize_formats = pytest.mark.parametrize("write_workbook", [write_xlsx, write_xls, write_ods])


@parametrize_formats
@pytest.mark.parametrize("decimal_mark", [None, ","])
def test_stored_numbers_ignore_decimal_option(read_table, write_workbook, decimal_mark):
    columns = read_table(
        write_workbook(Notes=[["Read me first"]], Marks=ROWS), decimal=decimal_mark
    )
    assert (columns.x.tolist(), columns.y.tolist()) == (HOURS, PASSED)
    assert (columns.positive, columns.selection.sheet) == ("TRUE", "Marks")


@parametrize_formats
def test_row_and_column_numbers_match_spreadsheet(read_table, read_error, write_workbook):
    offset_rows = [[], [], *([None, None, *row] for row in ROWS)]
    assert read_table(write_workbook(Marks=offset_rows), x=3, y=4).x.tolist() == HOURS
    message = read_error(write_workbook(Marks=[*offset_rows, [None, None, "ten", True]]))
    assert message.startswith('exam.csv, row 8, column "hours"')


@parametrize_formats
def test_sheet_is_selected_by_name_position_or_column(read_table, read_error, write_workbook):
    workbook_bytes = write_workbook(Spring=ROWS, Autumn=[["days", "passed"], *ROWS[:0:-1]])
    assert 'Choose one with --sheet: "Spring", "Autumn"' in read_error(workbook_bytes)
    assert 'no sheet "Winter"' in read_error(workbook_bytes, sheet="Winter")
    for options in ({"sheet": "autumn"}, {"sheet": 2}, {"sheet": "2"}, {"x": "days"}):
        assert read_table(workbook_bytes, **options).x.tolist() == HOURS[::-1]


def test_hidden_sheet_is_read_only_when_named(read_table):
    workbook_bytes = write_xlsx(hidden_sheets=["Old"], Marks=ROWS, Old=ROWS)
    assert read_table(workbook_bytes).selection.sheet == "Marks"
    assert read_table(workbook_bytes, sheet="Old").selection.sheet == "Old"


@pytest.mark.parametrize("cell", ["#DIV/0!", datetime.date(2024, 5, 1)])
def test_error_and_date_cells_are_rejected(read_error, cell):
    message = read_error(write_xlsx(Notes=[], Marks=[*ROWS, [cell, True]]))
    assert message.startswith(f'exam.csv, sheet "Marks", row 6, column "hours": "{cell}"')


@parametrize_formats
def test_truncated_workbook_is_rejected(read_error, write_workbook):
    assert "is damaged" in read_error(write_workbook(Marks=ROWS)[:700])


def test_empty_workbook_is_rejected(read_error):
    assert "is empty" in read_error(write_xlsx(Marks=[]))


def test_non_workbook_archive_is_rejected(read_error):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("letter.txt", "Dear all")
    assert "not a workbook" in read_error(file.getvalue())


def test_workbook_over_unpacked_limit_is_rejected(read_error, monkeypatch):
    workbook_bytes = write_xlsx(Marks=ROWS)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", len(workbook_bytes))
    assert "unpacks to more than" in read_error(workbook_bytes)


@pytest.mark.parametrize("cell_address", ["XFD1048576", "ZZ40000"])
def test_oversized_sheet_is_rejected_before_loading(
    read_table, read_error, monkeypatch, cell_address
):
    oversized_workbook = openpyxl.load_workbook(io.BytesIO(write_xlsx(Marks=ROWS, Other=ROWS)))
    oversized_workbook["Marks"][cell_address] = "oops"
    oversized_workbook["Other"][cell_address].number_format = "0.0"
    assert read_table(save_workbook(oversized_workbook), sheet="Other").x.tolist() == HOURS
    monkeypatch.delattr(workbook, "_iter_rows")
    assert "Delete any stray cell" in read_error(save_workbook(oversized_workbook))


def test_uncalculated_formulas_are_rejected(read_error):
    rows = [
        ["hours", "passed"],
        *([hours, f"=A{row_number}>2"] for row_number, hours in enumerate(HOURS, 2)),
    ]
    assert "no result is saved for the formula in B2, B3, B4, B5" in read_error(
        write_xlsx(Marks=rows)
    )


GROUPED_ROWS = [[None, "dose", "died"], [None, 5, 0], [None, None, 1], [None, None, 0]]
GROUPED_ROWS += [[None, 8, 1], [None, None, 1], [None, None, 0]]


def write_merged_xlsx():
    workbook = openpyxl.load_workbook(io.BytesIO(write_xlsx(Trial=GROUPED_ROWS)))
    workbook.active.merge_cells("B2:B4")
    workbook.active.merge_cells("B5:B6")
    return save_workbook(workbook)


def write_merged_ods():
    workbook = opendocument.load(io.BytesIO(write_ods(Trial=GROUPED_ROWS)))
    rows = workbook.spreadsheet.getElementsByType(table.TableRow)
    for row_index, row_span in (1, 3), (4, 2):
        rows[row_index].childNodes[1].setAttribute("numberrowsspanned", row_span)
    return save_workbook(workbook)


@pytest.mark.parametrize("write_workbook", [write_merged_xlsx, write_merged_ods])
def test_merged_cell_fills_only_its_own_rows(read_table, write_workbook):
    columns = read_table(write_workbook(), x="dose")
    assert (columns.x.tolist(), columns.y.tolist()) == ([5, 5, 5, 8, 8], [0, 1, 0, 1, 1])
    assert columns.dropped == {"with no value for dose": 1}


def test_encrypted_workbook_is_rejected(read_error):
    interface_record, password_record = b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x01\x00"
    encrypted_book = write_xls(Marks=ROWS).replace(interface_record, password_record)
    assert read_error(encrypted_book) == (
        "exam.csv is damaged, has a password, or is not a workbook. "
        "Open it in a spreadsheet and save it as xlsx or CSV, without a password."
    )

"""Number formats, hidden rows and columns, uncalculated formulas, and temporal cells."""

import datetime
import io
from functools import partial

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text
from openpyxl.utils import get_column_letter

from tests.support.tables import save_workbook

LABELS = ["no", "yes", "no", "yes"]
ROWS = [["salary", "hours", "passed"], *zip([90, 20, 75, 31], [1, 2, 4, 7], LABELS, strict=True)]


def write_xlsx(rows, format_codes=(), hidden_rows=(), hidden_columns=(), merged_ranges=()):
    """Return the bytes of an XLSX workbook of `rows`.

    `format_codes` are the number formats of column A from row 2. `hidden_rows` and `hidden_columns`
    are zero-based indices, and `merged_ranges` holds ranges such as "A1:B1".
    """
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for row_number, format_code in enumerate(format_codes, 2):
        workbook.active.cell(row_number, 1).number_format = format_code
    for index in hidden_rows:
        workbook.active.row_dimensions[index + 1].hidden = True
    for index in hidden_columns:
        workbook.active.column_dimensions[get_column_letter(index + 1)].hidden = True
    for cell_range in merged_ranges:
        workbook.active.merge_cells(cell_range)
    return save_workbook(workbook)


def write_xls(rows, format_codes=(), hidden_rows=(), hidden_columns=()):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Marks")
    cell_codes = {(index, 0): format_code for index, format_code in enumerate(format_codes, 1)}
    for row_index, row in enumerate(rows):
        sheet.row(row_index).hidden = row_index in hidden_rows
        for column_index, cell_value in enumerate(row):
            format_code = cell_codes.get((row_index, column_index), "General")
            sheet.write(
                row_index, column_index, cell_value, xlwt.easyxf(num_format_str=format_code)
            )
    for index in hidden_columns:
        sheet.col(index).hidden = True
    return save_workbook(workbook)


def build_ods_cell(cell_value):
    """Return an ODS cell for `cell_value`: a formula starting with "=", another string, a number,
    or a (value type, number, display text) tuple.
    """
    if isinstance(cell_value, str) and cell_value.startswith("="):
        return table.TableCell(formula=f"of:{cell_value}")
    if isinstance(cell_value, str):
        cell, display_text = table.TableCell(valuetype="string"), cell_value
    else:
        value_type, number, display_text = (
            cell_value if isinstance(cell_value, tuple) else ("float", cell_value, "")
        )
        cell = table.TableCell(valuetype=value_type, value=number)
    cell.addElement(text.P(text=display_text))
    return cell


def write_ods(rows, hidden_rows=(), hidden_columns=()):
    workbook, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Marks")
    for index in range(len(rows[0])):
        visibility = "collapse" if index in hidden_columns else "visible"
        sheet.addElement(table.TableColumn(visibility=visibility))
    for index, cell_values in enumerate(rows):
        row = table.TableRow(visibility="filter" if index in hidden_rows else "visible")
        for cell_value in cell_values:
            row.addElement(build_ods_cell(cell_value))
        sheet.addElement(row)
    workbook.spreadsheet.addElement(sheet)
    return save_workbook(workbook)


def build_rows(cell_values):
    return [["shade", "sprouted"], *zip(cell_values, LABELS, strict=True)]


STORED_VALUES = [0.07, 0.29, 0.01234, 1.5]
PERCENTAGES = [7, 29, 1.234, 150]


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_xls])
@pytest.mark.parametrize(
    ("format_code", "expected", "expected_unit"),
    [
        ("0%", PERCENTAGES, "{}%"),
        ("[Blue]0.00\\ %;[Red]-0.00\\ %", PERCENTAGES, "{} %"),
        ('0.0"%"', STORED_VALUES, "{}%"),
        ('"$"#,##0.00_);\\("$"#,##0.00\\)', STORED_VALUES, "${}"),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', STORED_VALUES, "${}"),
        ("#,##0.00\\ [$€-407]", STORED_VALUES, "{} €"),
        ("[$£-809]#,##0", STORED_VALUES, "£{}"),
        ("[$-409]0.00", STORED_VALUES, "{}"),
        ("0.00E+00", STORED_VALUES, "{}"),
    ],
)
def test_number_format_gives_scale_and_unit(
    read_table, write_workbook, format_code, expected, expected_unit
):
    columns = read_table(write_workbook(build_rows(STORED_VALUES), [format_code] * 4))
    assert (columns.x.tolist(), columns.unit) == (expected, expected_unit)


def test_ods_value_type_gives_scale_and_unit(read_table):
    columns = read_table(
        write_ods(
            build_rows([("percentage", stored_value, "1%") for stored_value in STORED_VALUES])
        )
    )
    assert (columns.x.tolist(), columns.unit) == (PERCENTAGES, "{}%")
    columns = read_table(
        write_ods(
            build_rows([("currency", stored_value, "1,00 €") for stored_value in STORED_VALUES])
        )
    )
    assert (columns.x.tolist(), columns.unit) == (STORED_VALUES, "{} €")


def test_mixed_formats_follow_the_rules_for_text(read_table, read_error):
    for format_codes in ["0%", "0%", "0%", "0.0"], ['"$"0', '"$"0', '"£"0', '"$"0']:
        assert "not in the same unit" in read_error(
            write_xlsx(build_rows(STORED_VALUES), format_codes)
        )
    for decimal_mark in None, ",":
        workbook = write_xlsx(build_rows([*STORED_VALUES[:3], "150%"]), ["0%"] * 4)
        assert read_table(workbook, decimal=decimal_mark).x.tolist() == PERCENTAGES
    columns = read_table(write_xlsx(build_rows(STORED_VALUES), ['"$"0', "General"]))
    assert (columns.x.tolist(), columns.unit) == (STORED_VALUES, "${}")


def test_merged_cell_has_the_format_of_its_first_row(read_table):
    workbook = write_xlsx(build_rows([0.1, None, 0.3, 0.4]), ["0%"] * 4, merged_ranges=["A2:A3"])
    assert read_table(workbook).x.tolist() == [10, 10, 30, 40]


def test_percent_format_is_a_proportion_of_trials(read_table):
    rows = [["share", "dose", "sown"], [0.1, 1, 10], [0.25, 2, 20], [0.9, 4, 10]]
    columns = read_table(write_xlsx(rows, ["0%"] * 3), x="dose", y="share", trials="sown")
    assert (len(columns.y), columns.y.sum()) == (40, 1 + 5 + 9)


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_xls, write_ods])
def test_hidden_column_is_used_only_when_named(read_table, write_workbook):
    workbook = write_workbook(ROWS, hidden_columns=[0])
    columns = read_table(workbook)
    assert columns.x.tolist() == [1, 2, 4, 7]
    assert '"salary"' in columns.notes[0]
    for column_reference in "Salary", 1:
        assert read_table(workbook, x=column_reference).x.tolist() == [90, 20, 75, 31]


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_xls, write_ods])
def test_hidden_rows_are_used_and_counted(read_table, write_workbook):
    columns = read_table(write_workbook(ROWS, hidden_rows=[0, 1, 4]), x="hours")
    assert columns.x.tolist() == [1, 2, 4, 7]
    assert columns.notes[0].startswith("2 hidden rows are included")


def write_with_xlsxwriter(rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
    return file.getvalue()


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_ods, write_with_xlsxwriter])
def test_uncalculated_formulas_are_rejected_only_in_used_columns(
    read_table, read_error, write_workbook
):
    workbook = write_workbook([*ROWS, [5, "=1+2", "yes"], ["=1", "=2", "=3"]])
    assert "formula in B6, B7." in read_error(workbook, x="hours", y="passed")
    workbook = write_workbook([*ROWS, ["=1+2", 9, "yes"], ["Total", "=SUM(B2:B6)"]])
    assert read_table(workbook, x="hours", y="passed").x.tolist() == [1, 2, 4, 7, 9]


@pytest.mark.parametrize("write_workbook", [write_xlsx, partial(write_xlsx, hidden_columns=[0])])
def test_uncalculated_candidate_column_is_rejected(read_error, write_workbook):
    rows = [ROWS[0], *([salary, "=1+2", label] for salary, _, label in ROWS[1:])]
    assert 'column "hours": no result is saved for the formula in B2, B3' in read_error(
        write_workbook(rows)
    )


@pytest.mark.parametrize(
    ("build_value", "expected"),
    [
        (lambda number: datetime.timedelta(minutes=number), "durations"),
        (lambda number: datetime.time(number), "times of day"),
        (lambda number: datetime.date(2024, 5, number), "dates"),
    ],
)
def test_temporal_feature_error_names_its_type(read_table, read_error, build_value, expected):
    rows = [ROWS[0], *([build_value(hours), hours, label] for _, hours, label in ROWS[1:])]
    assert read_table(write_xlsx(rows)).x_name == "hours"
    assert f'"salary": it holds {expected}' in read_error(write_xlsx(rows), x="salary")
    assert f'"salary": it holds {expected}' in read_error(write_xlsx([row[::2] for row in rows]))

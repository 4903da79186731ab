import pytest


def format_table(cells, separator=";"):
    rows = [f'"{cell}"{separator}{index % 2}' for index, cell in enumerate(cells)]
    return "\n".join([f"pay{separator}left", *rows])


@pytest.mark.parametrize(
    ("cells", "expected_values", "expected_unit"),
    [
        (["1,234.5", "2,000", "−3", "1e3"], [1234.5, 2000, -3, 1000], "{}"),
        (["1.234", "2,5", "1.000.000", "+,5"], [1234, 2.5, 1e6, 0.5], "{}"),
        (["1 234,5", "12\u202f000", "1'500", "５"], [1234.5, 12000, 1500, 5], "{}"),
        (["1,00,000", "12,34,567", "5-", "'7"], [100000, 1234567, -5, 7], "{}"),
        (["0,125", "1,250", "2,375", "3,500"], [0.125, 1.25, 2.375, 3.5], "{}"),
        (["950", "12,500", "30,000", "1,234"], [950, 12500, 30000, 1234], "{}"),
        (["$1,200", "-$3,000", "($2,500)", "7"], [1200, -3000, -2500, 7], "${}"),
        (["1.200,50 €", "3 €", "4€", "5 €"], [1200.5, 3, 4, 5], "{} €"),
        (["45%", "2.5%", "0", "100%"], [45, 2.5, 0, 100], "{}%"),
    ],
)
def test_numeric_column_parses_localised_formats(read_table, cells, expected_values, expected_unit):
    columns = read_table(format_table(cells))
    assert (columns.x.tolist(), columns.unit) == (expected_values, expected_unit)


POINT_CELLS = ["1.234", "2.345", "3.456", "4.567"]
COMMA_CELLS = ["1,234", "2,345", "3,456", "4,567"]
DECIMAL_VALUES, THOUSANDS_VALUES = [1.234, 2.345, 3.456, 4.567], [1234, 2345, 3456, 4567]


def test_decimal_mark_defaults_to_point_in_csv(read_table):
    assert read_table(format_table(POINT_CELLS, ",")).x.tolist() == DECIMAL_VALUES


@pytest.mark.parametrize(
    ("cells", "separator", "point_values", "comma_values"),
    [
        (COMMA_CELLS, ",", THOUSANDS_VALUES, DECIMAL_VALUES),
        (COMMA_CELLS, ";", THOUSANDS_VALUES, DECIMAL_VALUES),
        (POINT_CELLS, ";", DECIMAL_VALUES, THOUSANDS_VALUES),
    ],
)
def test_ambiguous_decimal_mark_requires_option(
    read_table, read_error, cells, separator, point_values, comma_values
):
    text = format_table(cells, separator)
    message = read_error(text)
    assert message.startswith(f'exam.csv, row 2, column "pay": "{cells[0]}" is ambiguous')
    assert f'--decimal "." for {point_values[0]}, or "," for {comma_values[0]}' in message
    assert read_table(text, decimal=".").x.tolist() == point_values
    assert read_table(text, decimal=",").x.tolist() == comma_values


def test_decimal_point_is_ambiguous_with_three_digit_integers(read_table, read_error):
    text = format_table(["640", "1.450", "2.075", "3.300"], ",")
    assert '"1.450" is ambiguous' in read_error(text)
    assert read_table(text, decimal=",").x.tolist() == [640, 1450, 2075, 3300]


@pytest.mark.parametrize("date_format", ["2021-03-0{}", "0{}/03/2021", "{}.3.21", "{}-Mar-21"])
def test_date_feature_is_rejected_with_date_advice(read_error, date_format):
    dates = [date_format.format(day) for day in range(1, 7)]
    assert "A date is not a number" in read_error(format_table(dates))
    assert "A date is not a number" in read_error(
        format_table(dates).replace(";0", ";no").replace(";1", ";si")
    )


@pytest.mark.parametrize(
    ("cells", "missing_code"),
    [
        (["21", "35", "48", "60"], "-999"),
        (["21", "35", "48", "60"], "9998"),
        (["1", "3", "4", "8"], "99"),
        (["0", "35000", "48000", "60000"], "-99"),
    ],
)
def test_outlying_missing_code_requires_option(read_table, read_error, cells, missing_code):
    text = format_table([*cells, missing_code])
    assert f"--missing={missing_code}" in read_error(text)
    assert read_table(text, missing=[missing_code]).x.tolist() == [*map(float, cells)]
    assert read_table(text, missing=["none"]).x[-1] == float(missing_code)


@pytest.mark.parametrize("cells", [["45", "61", "78", "99"], ["-300", "-99", "5", "999"]])
def test_missing_code_within_range_is_kept(read_table, cells):
    assert read_table(format_table([*cells, "300"])).x.tolist() == [*map(float, cells), 300]


def test_missing_option_applies_to_text_and_labels(read_table):
    columns = read_table(
        "age,ill\n30,0\nrefused,1\n41,1\n52,9\n63,0\n70,1\n", missing=["Refused", 9]
    )
    assert (columns.x.tolist(), sum(columns.dropped.values())) == ([30, 41, 63, 70], 2)


def test_decimal_mark_is_inferred_from_other_columns(read_table):
    text = "pay;height;left\n1.234;1,8;0\n2.345;1,7;1\n3.456;1,6;0\n4.567;1,9;1\n"
    assert read_table(text, x="pay").x.tolist() == THOUSANDS_VALUES


@pytest.mark.parametrize(
    ("valid_cell", "invalid_cell", "expected_message"),
    [
        ("1.5", "2,5", "does not fit the decimal point"),
        ("$5", "€6", 'not in the same unit as "$5" in row 2'),
        ("45%", "0.5", "not in the same unit"),
        ("1", "12 kg", "is not a number"),
        ("1", "1_000", "is not a number"),
        ("1", "10²", "is not a number"),
        ("1", "1.2.3", "is not a number"),
        ("1", "<5", "is not a number"),
        ("1", "#DIV/0!", "is not a number"),
        ("1", "-Inf", "is infinite"),
        ("1", "1e999", "is infinite"),
        ("1", "2e100", "is beyond"),
    ],
)
def test_invalid_cell_error_gives_row_and_column(
    read_error, valid_cell, invalid_cell, expected_message
):
    message = read_error(
        format_table([valid_cell, valid_cell, valid_cell, invalid_cell, valid_cell]), x="pay"
    )
    assert message.startswith(f'exam.csv, row 5, column "pay": "{invalid_cell}"')
    assert expected_message in message


def test_missing_numbers_are_dropped_and_counted(read_table):
    columns = read_table(format_table(["1", "", "NA", "2", "n/a", "NaN", "4", "?", "#N/A", "8"]))
    assert columns.x.tolist() == [1, 2, 4, 8]
    assert columns.dropped == {"with no value for pay": 6}


@pytest.mark.parametrize(
    ("cells", "expected_message"),
    [
        (["7"] * 4, "every value is 7"),
        (["1e-101", "2e-101", "3e-101", "5e-101"], "differ by less than 1e-100"),
        (["1", "2", "4"], "has 3 usable rows. At least 4"),
        (["1", "2", "4", "NA"], "3 usable rows (dropped: 1 with no value for pay)"),
        (["1", "NA", "2", "NA", "4", "NA", "7", "NA"], "only one class"),
    ],
)
def test_degenerate_data_is_rejected(read_error, cells, expected_message):
    assert expected_message in read_error(format_table(cells))

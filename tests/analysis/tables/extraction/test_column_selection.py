import pytest

AGES = [31, 25, 58, 44, 37, 62]
BOUGHT = [0, 0, 1, 1, 0, 1]
ROW_NUMBERS = [1, 2, 3, 4, 5, 6]
SERIAL_NUMBERS = [1507, 1322, 1999, 1004, 1876, 1250]


def format_table(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize("name", ["ID", "User ID", "patient_id", "PassengerId", "No.", "Student"])
def test_feature_inference_excludes_identifier_columns(read_table, read_error, name):
    assert (
        read_table(format_table({name: SERIAL_NUMBERS, "age": AGES, "bought": BOUGHT})).x_name
        == "age"
    )
    assert "No column looks like a feature" in read_error(
        format_table({name: SERIAL_NUMBERS, "bought": BOUGHT})
    )


@pytest.mark.parametrize("name", ["paid", "No. of visits", "body mass index", "lipid"])
def test_feature_inference_accepts_names_that_resemble_identifiers(read_table, name):
    assert read_table(format_table({name: AGES, "bought": BOUGHT})).x_name == name


def test_feature_inference_uses_consecutive_integers_only_as_fallback(read_table, read_error):
    assert (
        read_table(format_table({"attempts": ROW_NUMBERS, "bought": BOUGHT})).x.tolist()
        == ROW_NUMBERS
    )
    assert (
        read_table(format_table({"Kunde": ROW_NUMBERS, "age": AGES, "bought": BOUGHT})).x_name
        == "age"
    )
    assert '"hours", "age"' in read_error(
        format_table({"hours": ROW_NUMBERS, "age": AGES, "bought": BOUGHT})
    )
    assert "No column looks like a feature" in read_error(
        format_table({"": ROW_NUMBERS, "bought": BOUGHT})
    )


CUSTOMERS_CSV = format_table(
    {"id": ROW_NUMBERS, "sex": "FMFFMM", "age": AGES, "pay": SERIAL_NUMBERS, "bought": BOUGHT}
)


def test_select_columns_lists_ambiguous_candidates(read_error):
    assert read_error(CUSTOMERS_CSV) == (
        'exam.csv: Choose the feature with --x: "age", "pay". '
        'Choose the label with --y: "sex", "bought".'
    )


@pytest.mark.parametrize(
    "options",
    [
        {"x": " AGE", "y": "Bought"},
        {"x": 3, "y": 5},
        {"x": "3", "y": "5"},
        {"x": 3, "positive": "1"},
    ],
)
def test_select_columns_accepts_name_or_position(read_table, options):
    columns = read_table(CUSTOMERS_CSV, **options)
    assert (columns.x.tolist(), columns.y.tolist()) == (AGES, BOUGHT)
    assert (columns.selection.x, columns.selection.y) == ("age", "bought")


def test_label_inference_keeps_candidate_with_typo(read_error):
    purchase_labels = [*BOUGHT * 3, 11, 0]
    text = format_table({"age": range(0, 40, 2), "sex": "FM" * 10, "bought": purchase_labels})
    assert '--y: "sex", "bought"' in read_error(text)


def test_label_inference_finds_class_beyond_head_rows(read_table):
    columns = read_table(format_table({"age": range(0, 2000, 2), "bought": [0] * 998 + [1, 1]}))
    assert (columns.y_name, columns.y.sum()) == ("bought", 2)


def test_feature_with_unit_text_is_rejected_with_row_number(read_error):
    text = format_table(
        {"name": "abcdef", "mass": [f"{mass_kg} kg" for mass_kg in AGES], "bought": BOUGHT}
    )
    assert 'row 2, column "mass": "31 kg" is not a number' in read_error(text)


@pytest.mark.parametrize(
    ("text", "options", "expected_message"),
    [
        (CUSTOMERS_CSV, {"x": "agee"}, 'no column "agee". Give --x one of: "id", "sex", "age"'),
        (CUSTOMERS_CSV, {"y": 0}, 'no column "0"'),
        (CUSTOMERS_CSV, {"y": 6}, 'no column "6"'),
        (CUSTOMERS_CSV, {"x": 3, "y": "age"}, "both name it"),
        (CUSTOMERS_CSV.replace("pay", "age"), {"x": "age"}, "Give --x a position: 3, 4"),
        (format_table({"age": AGES, "pay": SERIAL_NUMBERS}), {}, "No column looks like a label"),
        (format_table({"age": AGES}), {}, "only one column"),
    ],
)
def test_select_columns_rejects_invalid_selection(read_error, text, options, expected_message):
    assert expected_message in read_error(text, **options)

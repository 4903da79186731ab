import pytest

HEADER = "hours,passed\n"
BODY = "0.5,no\n2,yes\n3.25,no\n7,yes\n9,yes\n"
VALID_CSV = HEADER + BODY
ROSTER_CSV = "name,hours,passed\nAl,0.5,no\nBo,2,yes\nCy,3.25,no\nDi,7,yes\nEd,9,yes\n"
HOURS = [0.5, 2, 3.25, 7, 9]
PASSED = [False, True, False, True, True]


def format_lines(text, template):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


EQUIVALENT_LAYOUTS = {
    "semicolons": VALID_CSV.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": VALID_CSV.replace(",", " ").replace(".", ","),
    "uneven tabs": VALID_CSV.replace(",", "\t").replace("2\t", "2\t\t"),
    "sep line": "sep=:\n" + VALID_CSV.replace(",", ":"),
    "old Mac line ends": VALID_CSV.replace("\n", "\r"),
    "title": "Exam results, spring term\n\n" + VALID_CSV,
    "export notes": "Exported:,2024-05-01\nRows:,5\nAuthor,Registry\n" + VALID_CSV,
    "comments": "# made by a script, version 2\n" + VALID_CSV,
    "two header rows": "Effort,Result\n" + VALID_CSV,
    "empty rows and columns": ",,\n"
    + format_lines(VALID_CSV.replace(",", ",,"), ",{},")
    + ",,\n  \n",
    "separator after data only": HEADER + format_lines(BODY, "{},"),
    "a row that is only a line break": VALID_CSV + '"\n"\n',
    "one stray separator": VALID_CSV.replace("7,yes", "7,yes,"),
    "padded and quoted": format_lines(VALID_CSV.replace(",", '" , "'), ' "{}" '),
    "remarks on some rows": "hours,passed,remarks\n" + BODY.replace("7,yes", '7,yes,"ill,\nlate"'),
    "pandas index": ",hours,passed\n0,0.5,no\n1,2,yes\n2,3.25,no\n3,7,yes\n4,9,yes\n",
    "R row names": '"hours" "passed"\n"1" .5 no\n"2" 2 yes\n"3" 3.25 no\n"4" 7 yes\n"5" 9 yes\n',
    "NumPy header": "# " + VALID_CSV.replace(",", " "),
    "saved again with semicolons": format_lines(VALID_CSV, "{};;;"),
    "saved again with commas": format_lines(VALID_CSV.replace(",", ";"), "{},,"),
    "Canvas": "Student,hours,passed\n,Manual Posting,\n  Points Possible,10,(read only)\n"
    + ROSTER_CSV.partition("\n")[2],
    "Qualtrics": 'Q4,Q5\nhours,passed\n"{""ImportId"":""QID4""}","{""ImportId"":""QID5""}"\n'
    + BODY,
    "SurveyMonkey": HEADER + "Open-Ended Response,Response\n" + BODY,
    "Markdown": format_lines((HEADER + "---,---\n" + BODY).replace(",", " | "), "| {} |"),
}


@pytest.mark.parametrize("text", EQUIVALENT_LAYOUTS.values(), ids=EQUIVALENT_LAYOUTS)
def test_equivalent_layouts_give_identical_columns(read_table, text):
    columns = read_table(text)
    assert (columns.x.tolist(), columns.y.tolist()) == (HOURS, PASSED)
    assert (columns.x_name, columns.y_name) == ("hours", "passed")
    assert (columns.unit, columns.dropped) == ("{}", {})


@pytest.mark.parametrize(
    ("encoding", "header", "negative_label", "positive_label"),
    [
        ("utf-8-sig", "Ώρες,Επιτυχία", "όχι", "ναι"),
        ("utf-16", "Größe,bestanden", "nein", "ja"),
        ("utf-16-le", "Größe,bestanden", "nein", "ja"),
        ("cp1252", "Durée,Réussite", "non", "oui"),
        ("cp1251", "Часы,Сдал", "нет", "да"),
        ("cp932", "勉強時間,合格", "いいえ", "はい"),
    ],
)
def test_decode_text_detects_encoding(read_table, encoding, header, negative_label, positive_label):
    text = header + "\n" + BODY.replace("no", negative_label).replace("yes", positive_label)
    columns = read_table(text.encode(encoding))
    assert f"{columns.x_name},{columns.y_name}" == header
    assert (columns.positive, columns.y.tolist()) == (positive_label, PASSED)


@pytest.mark.parametrize("labels", [("0", "1"), ("no", "yes")])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", "Année,passed"),
        ("cp1252", "Coût,acheté"),
        ("cp1252", "Høyde,bestått"),
        ("cp1250", "Dochód,Spłacił"),
        ("mac-roman", "Durée,Réussite"),
        ("cp1251", "Часы,Сдал"),
        ("cp1253", "Ώρες,Επιτυχία"),
        ("cp1254", "Çalışma saati,Geçti"),
        ("cp1255", "שעות לימוד,עבר"),
        ("cp874", "ชั่วโมง,สอบผ่าน"),
        ("cp1256", "ساعات الدراسة,نجح"),
        ("cp932", "勉強時間,合格"),
        ("gb18030", "学习时间,是否通过"),
        ("cp949", "공부시간,합격"),
        ("big5", "學習時間,是否通過"),
    ],
)
def test_decode_text_detects_encoding_from_header_alone(read_table, encoding, header, labels):
    rows = "".join(f"{row * 37 % 991 / 10},{labels[row % 2]}\n" for row in range(500))
    columns = read_table(f"{header}\n{rows}".encode(encoding))
    assert f"{columns.x_name},{columns.y_name}" == header


def test_detected_encoding_is_reported_and_overridable(read_table, read_error):
    content = VALID_CSV.replace("hours", "Durée").encode("cp1252")
    assert "--encoding" in read_table(content).notes[0]
    assert "--encoding" in read_error(content, x="Dauer")
    overridden_columns = read_table(content, encoding="cp1251")
    assert (overridden_columns.x_name, overridden_columns.notes) == ("Durйe", ())
    assert read_table(VALID_CSV.replace("hours", "Durée")).notes == ()
    for invalid_encoding in "utf-8", "klingon", "hex":
        assert f"cannot be read as {invalid_encoding}" in read_error(
            content, encoding=invalid_encoding
        )


@pytest.mark.parametrize("currency_template", ["£{}", "{} €"])
def test_decode_text_preserves_cp1252_currency_symbols(read_table, currency_template):
    rows = "".join(
        f"{currency_template.format(row_number * 35)},{row_number % 2}\n"
        for row_number in range(1, 9)
    )
    assert read_table(f"price,sold\n{rows}".encode("cp1252")).unit == currency_template


def test_column_is_selectable_by_any_header_row(read_table):
    columns = read_table("Q1,Q2\nHow many hours did you sleep last night?,Rested?\n" + BODY, y="q2")
    assert (columns.x_name, columns.y_name) == (
        "How many hours did you sleep last night?",
        "Rested?",
    )
    assert columns.selection.x == "Q1"


def test_decode_text_handles_non_ascii_in_last_row(read_table):
    text = ROSTER_CSV + "Al,1,no\n" * 30_000 + "Zoé,4,yes\n"
    assert len(read_table(text.encode("cp1252"), y="passed").x) == 30_006


@pytest.mark.parametrize("preamble", ["", "Exam results\n", ",0,1\n"])
def test_column_names_default_to_x_and_y(read_table, preamble):
    rows = BODY.splitlines()
    if preamble == ",0,1\n":
        rows = [f"{index},{row}" for index, row in enumerate(rows)]
    columns = read_table(preamble + "\n".join(rows))
    assert (columns.x_name, columns.y_name, columns.x.tolist()) == ("x", "y", HOURS)


def test_aligned_columns_allow_spaces_in_cells(read_table):
    columns = read_table(
        ("hours studied,result\n" + BODY).replace("no", "not yet").replace(",", "    ")
    )
    assert (columns.x_name, columns.negative) == ("hours studied", "not yet")
    assert columns.x.tolist() == HOURS


@pytest.mark.parametrize("preamble", ["", "Exported,2024-05-01\n"])
def test_detect_header_accepts_name_equal_to_label(read_table, preamble):
    columns = read_table(
        preamble + "score,spam\n" + BODY.replace("yes", "spam").replace("no", "ham")
    )
    assert (columns.x_name, columns.y_name, columns.y.tolist()) == ("score", "spam", PASSED)


def test_detect_header_accepts_year_as_name(read_table):
    assert (
        read_table("2019,passed\n" + BODY.replace("yes", "1").replace("no", "0")).x_name == "2019"
    )


def test_header_markup_is_preserved(read_table):
    name = '<b>#read("x") $a_b$ &{0}'
    assert read_table(f"{name},passed\n{BODY}").x_name == name


@pytest.mark.parametrize(
    ("row", "unit"),
    [("(h),", "{} h"), ("km,yes/no", "{} km"), ("$,-", "${}"), ("%,", "{}%"), ("-,", "{}")],
)
def test_unit_row_sets_feature_unit(read_table, row, unit):
    columns = read_table(f"{HEADER}{row}\n{BODY}")
    assert (columns.x_name, columns.unit, columns.dropped) == ("hours", unit, {})
    assert columns.x.tolist() == HOURS


def test_detect_header_treats_currency_row_as_data(read_table):
    columns = read_table("price,share\n$5,45%\n$7,20%\n$8,61%\n$12,9%\n", y="share", cutoff=30)
    assert (columns.x.tolist(), columns.unit) == ([5, 7, 8, 12], "${}")


@pytest.mark.parametrize(
    ("footer", "dropped_count"),
    [
        ("Total,21.75,yes\n", {"with a total or other summary": 1}),
        ("\nMean,4.35,\nMin,0.5,\nMax,9,\n", {"with a total or other summary": 3}),
        ("Highest,9,yes\nLowest,0.5,no\nGroup mean,4,no\n", {"with a total or other summary": 3}),
        ('"Student, Test",0,no\n', {"with a total or other summary": 1}),
        ("Source: the registry\n", {"with a note instead of data": 1}),
    ],
)
def test_footer_rows_are_dropped_and_counted(read_table, footer, dropped_count):
    columns = read_table(ROSTER_CSV + footer)
    assert (columns.x.tolist(), columns.dropped) == (HOURS, dropped_count)


def test_summary_name_is_detected_only_in_complete_columns(read_table):
    named_rows = "".join(f"{row},{name}\n" for row, name in zip(BODY.split(), "ABCDE", strict=True))
    assert read_table(f"hours,passed,name\n{named_rows}9,yes,Highest\n").x.tolist() == HOURS
    csv_with_remarks = "hours,passed,remarks\n" + BODY.replace("9,yes", "9,yes,average work")
    assert read_table(csv_with_remarks).x.tolist() == HOURS


def test_inline_subtotals_and_comments_are_dropped(read_table):
    columns = read_table(ROSTER_CSV.replace("Cy,", "Subtotal,2.5,yes\n# second sitting\nCy,"))
    assert (columns.x.tolist(), sum(columns.dropped.values())) == (HOURS, 2)


@pytest.mark.parametrize("name", ["Max", "Sum Lee"])
def test_summary_detection_keeps_similar_personal_names(read_table, name):
    assert read_table(ROSTER_CSV.replace("Ed", name)).x.tolist() == HOURS


@pytest.mark.parametrize("summary_word", ["total", "average"])
def test_summary_detection_keeps_summary_word_used_as_label(read_table, summary_word):
    columns = read_table(
        f"loss,age\n{summary_word},1\npartial,4\npartial,5\n{summary_word},7\n{summary_word},9\n"
    )
    assert (columns.x.tolist(), columns.dropped) == ([1, 4, 5, 7, 9], {})


@pytest.mark.parametrize("first_row", ["NA,yes", ",yes", "4,", "4", "NA,NA"])
def test_incomplete_first_row_is_counted_as_dropped(read_table, first_row):
    columns = read_table(f"{HEADER}{first_row}\n{BODY}")
    assert (columns.x_name, columns.x.tolist()) == ("hours", HOURS)
    assert sum(columns.dropped.values()) == 1


@pytest.mark.parametrize("first_row", ["abc,yes", "about 4,", "4,maybe"])
def test_invalid_first_row_is_rejected_as_data(read_error, first_row):
    assert read_error(f"{HEADER}{first_row}\n{BODY}").startswith("exam.csv, row 2, column")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID_CSV.replace("3.25", "3,25"), "row 4: it has 3 cells, but the header has 2"),
        (HEADER + "1,5,no\n2,5,no\n3,5,yes\n4,5,yes\n", "row 2: it has 3 cells"),
        ("pay ok\n1 500 no\n2 200 no\n3 100 yes\n4 900 yes\n", "row 2: it has 3 cells"),
        (ROSTER_CSV.replace("Cy,3.25", "3.25"), "row 4: it has 2 cells, but the header has 3"),
        (VALID_CSV.replace(",", " ").replace("7 yes", "7"), "row 5: it has 1 cell, but"),
        (VALID_CSV.replace("7,yes", '7,"yes'), "row 5: a quotation mark"),
        (ROSTER_CSV.replace("Bo", '"Bo').replace("Di", 'Di"'), "row 3: a quotation mark"),
    ],
)
def test_misaligned_row_is_rejected(read_error, text, message):
    assert message in read_error(text)


def test_error_row_number_equals_line_number(read_error):
    text = "sep=,\nResults\n\n" + ROSTER_CSV.replace("Al", '"A\nl"').replace("7", "seven")
    assert read_error(text).startswith('exam.csv, row 9, column "hours": "seven" is not a number')


def test_detect_separator_ignores_decimal_commas_in_quoted_cells(read_table):
    columns = read_table('"no" "0,5"\n"yes" "2,5"\n"no" "3,5"\n"yes" "7,5"\n')
    assert columns.x.tolist() == [0.5, 2.5, 3.5, 7.5]

import pytest


def format_table(labels):
    return "dose;result\n" + "".join(f"{3 * index};{label}\n" for index, label in enumerate(labels))


@pytest.mark.parametrize(
    ("positive_label", "negative_label"),
    [
        *[("1", "0"), ("1.0", "0.0"), ("1", "−1"), ("2", "1"), ("yes", "no"), ("TRUE", "FALSE")],
        *[("M", "B"), ("Y", "N"), ("pass", "fail"), ("да", "нет"), ("+", "-"), ("some", "none")],
        *[("paid", "not paid"), ("employed", "unemployed"), ("合格", "不合格")],
    ],
)
def test_positive_label_is_the_affirmative_one_regardless_of_frequency(
    read_table, positive_label, negative_label
):
    columns = read_table(
        format_table(
            [negative_label, positive_label, positive_label, positive_label, negative_label]
        )
    )
    assert (columns.positive, columns.negative) == (positive_label, negative_label)
    assert columns.y.tolist() == [False, True, True, True, False]


@pytest.mark.parametrize("slice_step", [1, -1])
def test_positive_label_falls_back_to_rarer_then_alphabetical(read_table, slice_step):
    assert (
        read_table(format_table(["cat", "cat", "cat", "dog", "dog"][::slice_step])).positive
        == "dog"
    )
    assert read_table(format_table(["cat", "cat", "dog", "dog"][::slice_step])).positive == "cat"
    assert read_table(format_table(["M", "M", "M", "F", "F"][::slice_step])).positive == "F"


def test_labels_match_across_case_and_number_format(read_table):
    assert read_table(format_table(["Yes", " yes ", "YES", "no", "No"])).y.tolist() == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert read_table(format_table(["1", "1.0", "1,00", "0", "0.0"]), positive="1.0").y.sum() == 3


def test_positive_or_negative_option_overrides_inference(read_table):
    text = format_table(["yes", "no", "no", "yes"])
    assert read_table(text, positive="NO").y.tolist() == [0, 1, 1, 0]
    assert read_table(text, negative="yes").y.tolist() == [0, 1, 1, 0]


def test_none_label_is_missing_only_among_booleans(read_table, read_error):
    assert read_table(format_table(["True", "False", "None", "True", "False"])).dropped == {
        "with no label": 1
    }
    assert "third label" in read_error(format_table(["mild", "severe", "none", "mild", "severe"]))


THREE_CLASS_CSV = format_table(["a", "b", "a", "c", "b", "NA", "a"])


@pytest.mark.parametrize("options", [{}, {"positive": "a"}])
def test_third_label_error_lists_the_values(read_error, options):
    message = read_error(THREE_CLASS_CSV, **options)
    assert message.startswith('exam.csv, row 5, column "result"')
    assert '"a" (3), "b" (2), "c" (1)' in message
    assert all(option in message for option in ("--negative", "--against-rest", "--class"))


def test_against_rest_merges_other_labels(read_table):
    columns = read_table(THREE_CLASS_CSV, positive="B", against_rest=True)
    assert (columns.x.tolist(), columns.y.tolist()) == ([0, 3, 6, 9, 12, 18], [0, 1, 0, 0, 1, 0])
    assert (columns.negative, columns.dropped) == ("not b", {"with no label": 1})


def test_classes_option_sets_class_order(read_table):
    columns = read_table(THREE_CLASS_CSV + "30;d\n", classes=["C", "a", "b"])
    assert (columns.classes, columns.codes.tolist()) == (("c", "a", "b"), [1, 2, 1, 0, 2, 1])
    assert columns.dropped == {"with no label": 1, "with another label": 1}


def test_positive_and_negative_options_drop_other_labels(read_table):
    columns = read_table(THREE_CLASS_CSV, positive="b", negative="a")
    assert (columns.x.tolist(), columns.y.tolist()) == ([0, 3, 6, 12, 18], [0, 1, 0, 1, 0])
    assert columns.dropped == {"with no label": 1, "with another label": 1}


@pytest.mark.parametrize(
    ("labels", "options", "expected_message"),
    [
        ("aaaa", {}, "only one class"),
        ([""] * 4, {}, "holds no labels"),
        ("abab", {"positive": "c"}, 'no row has the label "c". Give --positive one of'),
        ("abab", {"positive": "a", "negative": "A"}, "name the same label"),
        (["a", "b" * 101] * 2, {}, "longer than 100 characters"),
        ("1234", {"y": 2, "cutoff": 9}, "Move the cutoff"),
        ("1234", {"y": 2, "cutoff": 2, "positive": "3"}, "cutoff and data.positive do not go"),
        ("abab", {"y": 2, "cutoff": 2}, "a cutoff needs numbers"),
        ("abca", {"against_rest": True}, "name the label to set against the rest"),
    ],
)
def test_encode_labels_rejects_invalid_classes(read_error, labels, options, expected_message):
    assert expected_message in read_error(format_table(labels), **options)


def test_cutoff_binarises_numeric_label(read_table):
    columns = read_table(format_table(["14", "40", "NA", "40,5", "61"]), y="result", cutoff=40)
    assert columns.y.tolist() == [False, False, True, True]
    assert columns.measure.tolist() == [14, 40, 40.5, 61]
    assert (columns.positive, columns.negative) == ("over 40", "at most 40")

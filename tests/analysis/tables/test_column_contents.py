"""Summary rows, R's row names, and errors that describe a non-numeric column."""

import pytest

ROSTER_TEMPLATE = "name,score,result\nAl,40,{0}\nBo,52,{1}\nCy,61,{0}\nDi,87,{1}\n"
SCORES = [40, 52, 61, 87]


@pytest.mark.parametrize("labels", [("fail", "pass"), (0, 1)])
@pytest.mark.parametrize(
    ("footer", "expected_scores", "summary_count"),
    [
        ("Max,70,{1}\nMin,45,{0}\n", [70, 45], 0),
        ("Min,35,{0}\nMax,95,{1}\n", [35, 95], 0),
        ("Lowest,45,{0}\nHighest,70,{1}\n", [45, 70], 0),
        ("Max,87,{1}\nMin,40,{0}\n", [], 2),
        ("Max,70,{1}\nMean,62,{1}\n", [70], 1),
        ("Max,70,{1}\nMax,87,{1}\nMin,40,{0}\n", [70], 2),
        ("Median,56.5,{1}\nSD,19.9,{0}\n", [], 2),
        ("Mean,71,\n", [], 1),
    ],
)
def test_summary_row_is_dropped_only_if_statistic_matches(
    read_table, labels, footer, expected_scores, summary_count
):
    columns = read_table((ROSTER_TEMPLATE + footer).format(*labels))
    assert columns.x.tolist() == SCORES + expected_scores
    assert sum(columns.dropped.values()) == summary_count


def test_summary_detection_keeps_labelled_row_named_max(read_table):
    assert read_table((ROSTER_TEMPLATE + "Max,87,pass\n").format("fail", "pass")).x.tolist() == [
        *SCORES,
        87,
    ]


def test_summary_detection_rejects_complete_row_with_wrong_mean(read_error):
    message = read_error((ROSTER_TEMPLATE + "Mean,71,pass\n").format("fail", "pass"))
    assert 'row 6: it is named "mean", but does not hold that statistic' in message


@pytest.mark.parametrize(
    ("separator", "row_names"),
    [
        *[(delimiter, ["1.", "2.", "3.", "4."]) for delimiter in " \t,;"],
        (" ", ["1", "1.1", "2", "2.1"]),
    ],
)
def test_dotted_row_names_are_excluded_from_features(read_table, separator, row_names):
    rows = [(f'"{name}"', str(x), str(x % 2)) for name, x in zip(row_names, SCORES, strict=True)]
    columns = read_table("\n".join(map(separator.join, [('"score"', '"passed"'), *rows])))
    assert (columns.x.tolist(), columns.y.tolist()) == (SCORES, [0, 0, 1, 1])


@pytest.mark.parametrize("labels", [("0", "1"), ("no", "yes")])
@pytest.mark.parametrize(
    ("cells", "content_kind"),
    [
        (["18-24", "25 to 34", "65+"], "ranges"),
        (["agree", "neutral", "disagree"], "words"),
        (["0:45:00", "1:10:00", "1 day, 2:00:00"], "times or durations"),
        (["2024-01-05", "2024-02-05", "2024-03-05"], "dates"),
        (["3 kg", "4 kg", "5 kg"], "numbers with text"),
    ],
)
def test_text_column_error_describes_its_contents(read_error, labels, cells, content_kind):
    text = "item;result\n" + "".join(f"{cell};{label}\n" for cell in cells for label in labels)
    message = read_error(text, x="item", y="result")
    assert all(substring in message for substring in ('"item"', f"holds {content_kind}", *cells))
    assert "empty the cell" not in message


def test_error_does_not_advise_dropping_a_censored_value(read_error):
    message = read_error("visits,ill\n0,no\n1,no\n2,yes\n1,yes\n3+,yes\n")
    assert "Replace each range with one number" in message


def test_error_names_blank_cells_as_a_possible_class(read_error):
    message = read_error("age,ill\n20,x\n31,\n45,x\n52,\n", x="age", y="ill")
    assert "If the 2 with no label are the other class" in message

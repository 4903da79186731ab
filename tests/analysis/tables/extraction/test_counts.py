from collections import Counter
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tables import count_rows

LONG_FORMAT_CSV = (
    "age,status,people\n20,well,9\n20,ill,1\n40,well,6\n40,ill,5\n60,well,2\n60,ill,7\n"
)
WIDE_FORMAT_CSV = "age,n,ill\n20,10,1\n40,11,5\n60,9,7\n"
EXPECTED_COUNTS = {(20, 0): 9, (20, 1): 1, (40, 0): 6, (40, 1): 5, (60, 0): 2, (60, 1): 7}


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 120), st.integers(0, 120)), max_size=8))
def test_counts_and_trials_expand_to_individual_rows(read_table, groups):
    outcomes_by_dose = dict(zip(range(0, 50, 5), [(3, 1), (1, 2), *groups], strict=False))
    expected_counts = +Counter(
        {
            (dose, y): outcome_counts[y]
            for dose, outcome_counts in outcomes_by_dose.items()
            for y in (0, 1)
        }
    )
    long_csv = "dose,dead,k\n" + "".join(
        f"{dose},{y},{row_count}\n" for (dose, y), row_count in expected_counts.items()
    )
    wide_csv = "dose,dead,k\n" + "".join(
        f"{dose},{success_count},{failure_count + success_count}\n"
        for dose, (failure_count, success_count) in outcomes_by_dose.items()
    )
    for text, option_name in (long_csv, "count"), (wide_csv, "trials"):
        columns = read_table(text, x="dose", y="dead", **{option_name: "k"})
        assert count_rows(columns) == expected_counts
        assert count_rows(read_table(text, **asdict(columns.selection))) == expected_counts


def test_select_columns_infers_columns_besides_counts(read_table):
    assert (
        count_rows(read_table(LONG_FORMAT_CSV, count="people", positive="ill")) == EXPECTED_COUNTS
    )
    columns = read_table(WIDE_FORMAT_CSV, trials="n", y="ill")
    assert (count_rows(columns), columns.positive, columns.negative) == (
        EXPECTED_COUNTS,
        "ill",
        "not ill",
    )


@pytest.mark.parametrize(
    ("text", "options", "option_name"),
    [
        (LONG_FORMAT_CSV, {}, "--count"),
        (LONG_FORMAT_CSV.replace("people", "Freq") + "20,ill,3\n", {}, "--count"),
        (WIDE_FORMAT_CSV, {}, "--trials"),
        (
            WIDE_FORMAT_CSV + "70,4,0\n80,3,1\n90,2,0\n",
            {"y": "ill", "positive": 1, "negative": 0},
            "--trials",
        ),
    ],
)
def test_undeclared_counts_error_names_the_option(read_error, text, options, option_name):
    assert option_name in read_error(text, x="age", **options)


def test_count_detection_accepts_ungrouped_integer_column(read_table):
    assert len(read_table(LONG_FORMAT_CSV, x="age", count="none").x) == 6
    assert len(read_table("age,ill,count\n20,0,7\n31,1,4\n45,0,9\n52,1,5\n", x="age").x) == 4


def test_dropped_row_counts_are_weighted(read_table):
    columns = read_table(
        LONG_FORMAT_CSV + "NA,ill,12\n70,ill,\n", count="people", positive="ill", missing=[9]
    )
    assert count_rows(columns) == EXPECTED_COUNTS
    assert columns.dropped == {"with no value for age": 12, "with no count": 1}
    columns = read_table(WIDE_FORMAT_CSV + "70,,3\n80,5,\n", x="age", y="ill", trials="n")
    assert (count_rows(columns), columns.dropped) == (EXPECTED_COUNTS, {"with no count": 2})


@pytest.mark.parametrize(
    ("text", "options", "expected_message"),
    [
        (
            LONG_FORMAT_CSV + "70,ill,2.5\n",
            {"count": 3},
            'row 8, column "people": "2.5" is not a count',
        ),
        (LONG_FORMAT_CSV + "70,ill,-1\n", {"count": 3}, "is not a count"),
        (LONG_FORMAT_CSV + "70,ill,1e30\n", {"count": 3}, "more than 2,000,000 rows"),
        (WIDE_FORMAT_CSV + "70,3,4\n", {"trials": 2, "y": 3}, "no more than its trials"),
        (WIDE_FORMAT_CSV, {"trials": 2, "count": 3}, "do not go together"),
        (LONG_FORMAT_CSV, {"count": 1, "x": 1}, "both name it"),
    ],
)
def test_invalid_counts_are_rejected(read_error, text, options, expected_message):
    assert expected_message in read_error(text, **options)


@pytest.mark.parametrize(("missing_code", "missing_values"), [(999, []), (999, [999]), (99, [99])])
@pytest.mark.parametrize("option_name", ["count", "trials", "failures"])
def test_outlying_missing_code_in_count_column_is_rejected(
    read_table, read_error, option_name, missing_code, missing_values
):
    text = f"age,ill,k\n20,0,10\n40,1,10\n60,0,{missing_code}\n80,1,10\n"
    options = {"x": "age", "y": "ill", option_name: "k"}
    message = read_error(text, missing=missing_values, **options)
    assert f'row 4, column "k": {missing_code} lies far from the other counts' in message
    assert (
        count_rows(read_table(text, missing=[*missing_values, "none"], **options))[60, 0]
        == missing_code
    )


@pytest.mark.parametrize(("other_count", "missing_code"), [(10, 99), (400, 999), (999, 999)])
def test_plausible_count_equal_to_missing_code_is_kept(read_table, other_count, missing_code):
    text = f"age,ill,k\n20,0,{other_count}\n40,1,{other_count}\n60,0,{missing_code}\n"
    assert count_rows(read_table(text, x="age", y="ill", count="k"))[60, 0] == missing_code

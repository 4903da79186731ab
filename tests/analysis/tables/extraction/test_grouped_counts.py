"""Row extraction from success and failure counts, from proportions with totals, and from a numeric
outcome with a cutoff.
"""

import json
import tomllib
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.lessons.loading import create_lesson_from_frame
from analysis.lessons.overrides import build_overrides
from analysis.schema.selection import Selection
from analysis.tables import read_frame_columns
from tests.support.tables import count_rows, format_table
from why_sigmoid.cli import commands

DOSES = [10, 20, 40, 80, 160]
DIED = [1, 7, 12, 14, 17]
LIVED = [39, 33, 28, 26, 23]
TRIALS = [21, 30, 26, 18, 19]


def expand_groups(feature_values, success_counts, trial_counts):
    rows = Counter()
    for x, success_count, trial_count in zip(
        feature_values, success_counts, trial_counts, strict=True
    ):
        rows += {(x, True): success_count, (x, False): trial_count - success_count}
    return rows


OUTCOME_COUNTS_CSV = format_table(dose=DOSES, died=DIED, lived=LIVED)


def test_failures_column_expands_to_class_0_rows(read_table):
    columns = read_table(OUTCOME_COUNTS_CSV + "320,,4\n640,5,\n", y="died", failures="lived")
    assert count_rows(columns) == expand_groups(DOSES, DIED, [40] * 5)
    assert (columns.positive, columns.negative) == ("died", "lived")
    assert columns.dropped == {"with no count": 2}
    assert count_rows(read_table(OUTCOME_COUNTS_CSV, **asdict(columns.selection))) == count_rows(
        columns
    )


def test_failures_and_cutoff_are_python_keywords():
    frame = {"dose": DOSES, "died": DIED, "lived": LIVED}
    overrides = build_overrides({"y": "died", "failures": "lived"})
    assert len(create_lesson_from_frame(frame, overrides).columns.x) == 200
    overrides = build_overrides({"x": "dose", "y": "died", "cutoff": 12})
    assert create_lesson_from_frame(frame, overrides).columns.y.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("key", "option_value", "x", "y"),
    [
        (
            "failures",
            "lived",
            np.repeat(DOSES, 40),
            [i < success_count for success_count in DIED for i in range(40)],
        ),
        ("cutoff", 7.5, DOSES, [0, 0, 1, 1, 1]),
    ],
)
def test_init_saves_the_flag(tmp_path, key, option_value, x, y):
    (table := tmp_path / "doses.csv").write_text(OUTCOME_COUNTS_CSV, "utf-8")
    options = ["--x", "dose", "--y", "died", f"--{key}", str(option_value)]
    assert CliRunner().invoke(commands.cli, ["init", str(table), *options]).exit_code == 0
    lesson_path = table.with_suffix(".toml")
    assert tomllib.loads(lesson_path.read_text(encoding="utf-8"))["data"][key] == option_value
    cli_result = CliRunner().invoke(commands.cli, ["numbers", str(lesson_path), "--json"])
    assert json.loads(cli_result.stdout)["line"]["slope"] == pytest.approx(np.polyfit(x, y, 1)[0])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (OUTCOME_COUNTS_CSV, {"y": "died"}, "--failures"),
        (OUTCOME_COUNTS_CSV, {"y": "died", "trials": "lived"}, "--failures instead of --trials"),
        (
            format_table(dose=DOSES, died=DIED, lived=TRIALS, all=[22, 37, 38, 32, 36]),
            {"y": "died", "trials": "lived"},
            'add up to "all"',
        ),
        (
            format_table(dose=DOSES, died=DIED, total=TRIALS),
            {"y": "died", "failures": "total"},
            "--trials instead of --failures",
        ),
        (format_table(dose=DOSES, died=DIED, n=TRIALS), {"y": "died", "cutoff": 9}, "--trials"),
        (OUTCOME_COUNTS_CSV, {"failures": "lived", "trials": "died"}, "do not go together"),
        (OUTCOME_COUNTS_CSV + "320,2,-1\n", {"failures": "lived"}, 'row 7, column "lived"'),
        (OUTCOME_COUNTS_CSV + "320,0.5,1\n", {"failures": "lived"}, 'row 7, column "died"'),
    ],
)
def test_wrong_count_option_is_rejected(read_error, text, options, expected):
    assert expected in read_error(text, x="dose", **options)


@pytest.mark.parametrize("totals", [[20, 19, 20, 19, 20], [20, 19, 20, 18, 20], [20] * 5])
def test_totals_are_not_chosen_as_the_label(read_error, totals):
    message = read_error(format_table(dose=DOSES, died=DIED, batch=totals), x="dose")
    assert "--trials" in message
    assert "--positive" not in message


def test_numeric_class_codes_are_accepted_as_label(read_table):
    text = format_table(dose=DOSES, size=DIED, kind=[2, 4, 2, 4, 4])
    assert read_table(text, x="dose").y.tolist() == [0, 1, 0, 1, 1]
    text = format_table(dose=DOSES, size=DIED, kind=[20, 19, 20, 19, 20])
    assert read_table(text, x="dose", trials="none").y.tolist() == [1, 0, 1, 0, 1]


PROPORTION_FORMATS = [
    *[
        ("share", format_string, 1)
        for format_string in ("{}", "{:.2f}", "{:.3g}", "{:.2g}", "{:.0%}", "{:.1%}")
    ],
    *[
        (name, format_string, 100)
        for name in ("died (%)", "pct_died")
        for format_string in ("{:.0f}", "{:.1f}")
    ],
    ("rate", "{:.1f}", 100),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(1, 40)), max_size=5),
    st.sampled_from(PROPORTION_FORMATS),
)
def test_rounded_proportions_give_the_original_counts(read_table, groups, cell_format):
    name, format_string, scale_factor = cell_format
    success_counts = [*DIED, *(group_success_count for group_success_count, _ in groups)]
    trial_counts = [*TRIALS, *map(sum, groups)]
    doses = range(0, 5 * len(trial_counts), 5)
    cells = [
        format_string.format(scale_factor * success_count / trial_count)
        for success_count, trial_count in zip(success_counts, trial_counts, strict=True)
    ]
    columns = read_table(
        format_table(dose=doses, n=trial_counts, **{name: cells}), y=name, trials="n"
    )
    assert count_rows(columns) == expand_groups(doses, success_counts, trial_counts)


def test_coarse_proportions_use_the_nearest_count_with_a_note(read_table):
    text = format_table(dose=[10, 20], n=[1001, 1001], share=[0.23, 0.61])
    columns = read_table(text, x="dose", y="share", trials="n")
    assert count_rows(columns) == expand_groups([10, 20], [230, 611], [1001, 1001])
    assert "nearest" in " ".join(columns.notes)


@pytest.mark.parametrize(
    ("name", "cells", "trial_counts", "expected"),
    [
        ("share", [0.1, 0.25, 0.33], 20, 'of 20 trials gives the proportion "0.33"'),
        ("share", ["10%", "25%", "110%"], 20, 'percentage "110%"'),
        ("died", [12, 30, 45.5], 1000, '"45.5" is not a count'),
        ("percent", [0.1, 0.2, 0.5], 1000, "no value exceeds 1"),
    ],
)
def test_inconsistent_proportions_are_rejected(read_error, name, cells, trial_counts, expected):
    text = format_table(dose=DOSES[:3], n=[trial_counts] * 3, **{name: cells})
    assert expected in read_error(text, x="dose", y=name, trials="n")


def test_trials_column_is_accepted_as_feature(read_table):
    columns = read_table(
        format_table(litter=TRIALS, died=DIED), x="litter", y="died", trials="litter"
    )
    assert count_rows(columns) == expand_groups(TRIALS, DIED, TRIALS)


def test_continuous_label_error_suggests_cutoff(read_error):
    message = read_error(format_table(dose=DOSES, mass=[3.5, 1.2, 8.1, 4.4, 9]), x="dose", y="mass")
    assert "5 different numbers, from 1.2 to 9" in message
    assert "--cutoff" in message
    assert "--positive" not in message


def test_case_weights_multiply_grouped_counts():
    frame = {"dose": [10, 20], "died": [1, 3], "lived": [4, 2], "weight": [2, 3]}
    columns = read_frame_columns(frame, Selection("dose", "died", failures="lived", count="weight"))
    assert count_rows(columns) == expand_groups([10, 20], [2, 9], [10, 15])

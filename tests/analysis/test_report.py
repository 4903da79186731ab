import json
import math

import pytest
from pytest import approx

from analysis.lessons.loading import create_lesson_from_values, list_built_in_lessons, load_lesson
from analysis.report import build_report


@pytest.mark.parametrize("name", list_built_in_lessons())
def test_report_round_trips_through_json(name):
    report = build_report(load_lesson(name))
    assert json.loads(json.dumps(report, allow_nan=False)) == report


def test_challenger_report_has_published_coefficients():
    logistic_report = build_report(load_lesson("challenger"))["logistic"]
    assert (logistic_report["intercept"], logistic_report["slope"]) == approx(
        (15.043, -0.2322), abs=5e-4
    )
    assert logistic_report["odds_ratio"] == approx(math.exp(-0.2322), abs=1e-4)


@pytest.mark.parametrize(
    ("x", "y", "expected_ratio"),
    [
        ([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1], approx(4)),
        ([0, 0, 0, 1e-6, 1e-6, 1e-6], [0, 0, 1, 0, 1, 1], None),
        ([1, 2, 3, 4], [0, 0, 1, 1], None),
    ],
)
def test_odds_ratio_is_none_if_separable_or_overflowing(x, y, expected_ratio):
    assert (
        build_report(create_lesson_from_values(x, y, {}))["logistic"]["odds_ratio"]
        == expected_ratio
    )

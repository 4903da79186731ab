"""The editor's explanation of a lesson, against fits computed with NumPy."""

import json

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.loading import create_lesson_from_values, load_lesson
from why_sigmoid.editor.story import describe_story
from why_sigmoid.narration.script import Script

TAIL_X, TAIL_Y = [*range(1, 21), 150], [0] * 10 + [1] * 11


def describe_lesson(lesson):
    findings = build_findings(lesson)
    return json.loads(json.dumps(describe_story(findings, Script(findings)), allow_nan=False))


def test_observed_outlier_is_separate_from_the_plotted_rows():
    story = describe_lesson(create_lesson_from_values(TAIL_X, TAIL_Y, {}))
    assert story["scenario"] == "observed"
    assert story["outlier"] == {"x": [150], "second_x": [], "label": 1}
    assert [point[0] for point in story["plot"]["points"]] == TAIL_X[:20]
    correct_counts = []
    for line_name, row_count in ("line", 20), ("line_with_outlier", 21):
        slope, intercept = np.polyfit(TAIL_X[:row_count], TAIL_Y[:row_count], 1)
        assert story["plot"][line_name] == pytest.approx({"slope": slope, "intercept": intercept})
        predictions = intercept + slope * np.array(TAIL_X[:20]) > 0.5
        correct_counts.append(np.sum(predictions == TAIL_Y[:20]))
    expected_text = "gets {} of 20 rows right. With 1 row added, it gets {} of them."
    assert expected_text.format(*correct_counts) in story["reason"]


def test_story_without_room_has_no_outlier():
    overrides = {"data": {"range": [1, 20]}}
    story = describe_lesson(create_lesson_from_values(TAIL_X[:20], TAIL_Y[:20], overrides))
    assert (story["scenario"], story["outlier"], story["limits"]) == ("none", None, [1, 20])
    assert "no room" in story["reason"] and story["plot"]["line_with_outlier"] is None


@pytest.mark.parametrize("name", ["loans", "challenger", "spam", "tumour-plane"])
def test_options_are_exactly_the_scenarios_that_load(name):
    expected_values = []
    for value in "auto", "observed", "hypothetical", "typo", "none":
        try:
            build_findings(load_lesson(name, {"outlier": {"scenario": value}}))
        except InputError:
            continue
        expected_values.append(value)
    options = describe_lesson(load_lesson(name))["options"]
    assert [option["value"] for option in options] == expected_values
    assert [option["value"] for option in options if option["is_selected"]] == ["auto"]


def test_three_class_story_names_the_masked_class():
    story = describe_lesson(load_lesson("iris"))
    assert (story["scenario"], story["options"]) == (None, [])
    assert "no row of “versicolor” is found" in story["reason"]
    assert sum(point[3] for point in story["plot"]["points"]) == 150

from math import inf

import pytest

from analysis.errors import InputError
from analysis.lessons.loading import create_lesson_from_frame, load_lesson

FRAME = {
    "hours": [1, 2, 4, 7, 8, 9],
    "sleep": [8, 5, None, 6, 9, 7],
    "passed": ["no", "yes", "no", "yes", "no", "yes"],
    "grade": ["C", "B", "C", "A", "B", "A"],
}
TWO_FEATURE_KEYS = {"x": ["hours", "sleep"]}
MULTICLASS_KEYS = {"y": "grade", "classes": ["C", "B", "A"]}


def build_lesson(data_keys=None, **lesson_overrides):
    return create_lesson_from_frame(
        FRAME, {"data": {"x": "hours", "y": "passed", **(data_keys or {})}, **lesson_overrides}
    )


def test_data_keys_determine_lesson_kind():
    lesson_kinds = [
        build_lesson(data_keys).kind
        for data_keys in ({}, {"x": ["hours"]}, TWO_FEATURE_KEYS, MULTICLASS_KEYS)
    ]
    assert lesson_kinds == ["line", "line", "plane", "classes"]


def test_row_missing_second_feature_is_dropped():
    columns = build_lesson(TWO_FEATURE_KEYS).columns
    assert (columns.x.tolist(), columns.second_x.tolist()) == ([1, 2, 7, 8, 9], [8, 5, 6, 9, 7])
    assert (columns.second_name, columns.dropped) == ("sleep", {"with no value for sleep": 1})


@pytest.mark.parametrize(("outlier", "x"), [(600, (600,)), ([30, 40], (30, 40))])
def test_outlier_key_accepts_bare_coordinates(outlier, x):
    assert build_lesson({"range": [0, inf]}, outlier=outlier).config.outlier.x == x


@pytest.mark.parametrize(
    ("data_keys", "lesson_overrides", "expected_message"),
    [
        ({"range": [5, 5]}, {}, "data.range: give the lowest value and then a higher"),
        ({"range": [float("nan"), 5]}, {}, "data.range: give the lowest"),
        ({"range": [2, 24]}, {}, "the table: 1 is outside data.range"),
        ({"range": [0, 24]}, {"probes": [3, -1]}, "probes: -1 is outside"),
        ({"range": [0, 24]}, {"picked_boundary": 25}, "picked_boundary: 25 is outside"),
        ({"range": [-inf, 24]}, {"outlier": 30}, "outlier: 30 is outside"),
        (TWO_FEATURE_KEYS | {"second_range": [0, 8]}, {}, "9 is outside data.second_range"),
        (TWO_FEATURE_KEYS, {"outlier": 30}, "give x and second_x"),
        ({"x": [1, 2, 3]}, {}, "one feature or two, not 3"),
        ({"classes": [*"ABCD"]}, {}, "three classes, not 4"),
        (TWO_FEATURE_KEYS | MULTICLASS_KEYS, {}, "not both at once"),
        (MULTICLASS_KEYS, {"outlier": 30}, "three classes has none"),
        ({}, {"words": {"second_unit": "{} h"}}, "needs two columns"),
        ({}, {"words": {"positive": "No"}}, "data.positive"),
        ({}, {"words": {"negative": "yes"}}, "data.positive"),
        (MULTICLASS_KEYS, {"words": {"classes": [*"ABC"]}}, "data.classes"),
    ],
)
def test_inconsistent_lesson_keys_are_rejected(data_keys, lesson_overrides, expected_message):
    with pytest.raises(InputError, match=expected_message):
        build_lesson(data_keys, **lesson_overrides)


def test_load_lesson_reports_curly_quotes(tmp_path):
    (path := tmp_path / "lesson.toml").write_text("format = 1\ncredit = ‘Me’\n", encoding="utf-8")
    with pytest.raises(InputError, match="straight quotation marks"):
        load_lesson(path)

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from scipy.special import expit

from analysis.binary.findings import BinaryFindings
from analysis.errors import InputError
from analysis.kinds import BINARY_KIND
from analysis.lessons.loading import load_lesson
from analysis.lessons.overrides import build_overrides
from analysis.models.interval import infer_valid_range
from analysis.report import build_report
from analysis.two_features.findings import TwoFeatureFindings
from tests.support.datasets import build_lesson
from tests.support.scene_capture import build_lesson_from_columns


def sample_table(x, compute_logits):
    return x, np.random.default_rng(1).random(len(x)) < expit(compute_logits(x))


STEEP_TABLE = sample_table(np.tile(np.arange(20.0, 61), 8), lambda x: (x - 42) / 3)
WEAK_TABLE = sample_table(STEEP_TABLE[0], lambda x: (x - 40) / 25)
RATING_TABLE = sample_table(np.tile(np.arange(1.0, 6), 40), lambda x: 2 * (x - 3))
LONG_TAIL_TABLE = sample_table(np.exp(np.linspace(-1.6, 1.6, 200) ** 3), lambda x: 6 * (x - 1))


def build_findings(table, scenario=None, **lesson_overrides):
    return BinaryFindings(build_lesson(*table, outlier={"scenario": scenario}, **lesson_overrides))


@pytest.mark.parametrize(
    ("table", "expected_kind", "expected_claim"),
    [
        (STEEP_TABLE, "hypothetical", "outlier_hypothetical"),
        (LONG_TAIL_TABLE, "observed", "outlier_held_back"),
        (WEAK_TABLE, "none", "line_resists"),
        (RATING_TABLE, "none", "has_no_room"),
    ],
)
def test_scenario_depends_on_table_but_not_on_row_order(table, expected_kind, expected_claim):
    findings = build_findings(table)
    claims = BINARY_KIND.build_claims(findings)
    assert findings.scenario.kind == expected_kind and claims[expected_claim]
    assert claims["outlier_matters"] == (expected_kind != "none")
    assert not claims["farther_is_possible"]
    reversed_findings = build_findings([column[::-1] for column in table])
    assert reversed_findings.outlier.x.tolist() == findings.outlier.x.tolist()


@pytest.mark.parametrize("scale_factor", [0.3048, 2.54, 1000])
@pytest.mark.parametrize("table", [STEEP_TABLE, LONG_TAIL_TABLE, WEAK_TABLE])
def test_scenario_kind_is_unit_invariant(table, scale_factor):
    converted_findings = build_findings((table[0] * scale_factor, table[1]))
    assert converted_findings.scenario.kind == build_findings(table).scenario.kind


def test_hypothetical_group_has_round_size_and_position():
    outlier = build_findings(STEEP_TABLE).outlier
    assert len(outlier) % 10 == 0 and outlier.mean % 5 == 0


@pytest.mark.parametrize("x_sign", [1, -1])
@pytest.mark.parametrize("limit", [80, 200])
def test_hypothetical_group_is_spread_over_whole_values_within_limits(x_sign, limit):
    x, y = STEEP_TABLE
    lesson = build_lesson(x_sign * x, y, outlier={"scenario": "hypothetical", "label": 1})
    data_config = lesson.config.data.model_copy(update={"range": sorted((0, x_sign * limit))})
    lesson = replace(lesson, config=lesson.config.model_copy(update={"data": data_config}))
    values = np.unique(x_sign * BinaryFindings(lesson).outlier.x)
    assert len(values) >= 3 and (values % 1 == 0).all()
    assert 60 < values[0] < values[-1] <= limit and np.ptp(values) <= 8


def test_plane_lesson_that_names_an_outlier_beat_keeps_an_outlier():
    x, second_x = np.random.default_rng(0).uniform(20, 80, (2, 200))
    columns = {"a": x, "b": second_x, "y": np.arange(200) % 2}
    default_findings, findings = (
        TwoFeatureFindings(
            build_lesson_from_columns(columns, {"x": ["a", "b"], "y": "y"}, beats=[beat_key])
        )
        for beat_key in ("plane.fit", "plane.arrive")
    )
    assert default_findings.scenario is None and findings.scenario.kind == "typo"


def test_hypothetical_age_is_plausible():
    lesson = build_lesson(STEEP_TABLE[0] + 25, STEEP_TABLE[1], outlier={"scenario": "hypothetical"})
    assert not 15 <= BinaryFindings(lesson).outlier.mean <= 100
    lesson = replace(lesson, columns=replace(lesson.columns, x_name="Age"))
    assert 15 <= BinaryFindings(lesson).outlier.mean <= 100


def test_extreme_row_is_held_back_without_ordinary_rows():
    findings = build_findings(([*STEEP_TABLE[0], 900], [*STEEP_TABLE[1], True]))
    assert (findings.scenario.kind, findings.outlier.x.tolist()) == ("observed", [900])


def test_observed_tail_keeps_row_with_unexpected_label_in_dataset():
    x, y = (column.copy() for column in LONG_TAIL_TABLE)
    y[-12] = False
    findings = build_findings((x, y))
    assert findings.scenario.kind == "observed" and findings.outlier.label == 1
    assert x[-12] in findings.dataset.x and len(findings.dataset) + len(findings.outlier) == len(x)


@pytest.mark.parametrize("scenario", ["hypothetical", "typo"])
def test_requested_scenario_needs_no_effect(scenario):
    report = build_report(build_lesson(*WEAK_TABLE, outlier={"scenario": scenario}))
    assert report["with_outlier"]["scenario"] == scenario


@pytest.mark.parametrize("scenario", ["observed", "hypothetical", "typo"])
def test_unavailable_scenario_is_an_error(scenario):
    with pytest.raises(InputError, match=f"outlier.scenario: “{scenario}” is not possible"):
        build_findings(RATING_TABLE, scenario)


def test_requested_none_reports_no_outlier_and_claims_no_safety():
    findings = build_findings(LONG_TAIL_TABLE, "none")
    report = build_report(findings.lesson)
    assert report["with_outlier"] is None and report["with_flipped_outlier"] is None
    assert len(findings.dataset) == 200
    assert not BINARY_KIND.build_claims(findings)["needs_no_outlier"]


@pytest.mark.parametrize(
    ("scenario", "expected_kind"), [(None, "given"), ("auto", "given"), ("typo", "typo")]
)
def test_option_overrides_outlier_of_lesson(scenario, expected_kind):
    lesson = load_lesson("loans", build_overrides({"outlier_scenario": scenario}))
    assert BinaryFindings(lesson).scenario.kind == expected_kind


@pytest.mark.parametrize(
    ("chapters", "expected_kind"),
    [
        (["question", "sigmoid"], "none"),
        (["question", "loss"], "observed"),
        (["walls"], "observed"),
    ],
)
def test_chapter_list_without_outlier_holds_back_no_rows(chapters, expected_kind):
    assert build_findings(LONG_TAIL_TABLE, chapters=chapters).scenario.kind == expected_kind


def test_chapter_list_without_outlier_does_not_open_on_given_outlier():
    findings = BinaryFindings(load_lesson("loans", {"chapters": ["question", "walls"]}))
    claims = BINARY_KIND.build_claims(findings)
    assert claims["has_outlier"] and not claims["opens_on_outlier"]


@pytest.mark.parametrize(
    ("x", "given_values", "description", "expected_range"),
    [
        (RATING_TABLE[0], (), "", (1, 5)),
        (RATING_TABLE[0] - 3, (), "", (-2, 2)),
        (RATING_TABLE[0], (50,), "", (0, inf)),
        ([0] * 90 + [1, 2, 3] * 10 + [8], (), "", (0, inf)),
        ([0.1, 0.4, 0.95], (), "", (0, 1)),
        ([12.5, 40, 95], (), "attendance_pct", (0, 100)),
        ([12.5, 40, 130], (), "growth {}%", (0, inf)),
    ],
)
def test_valid_range_has_natural_limits(x, given_values, description, expected_range):
    assert infer_valid_range(None, np.array(x, float), given_values, description) == expected_range


@pytest.mark.parametrize(
    ("lesson_overrides", "expected_kind"),
    [
        ({}, "none"),
        ({"sentences": {"outlier.safe": "Mine."}}, "none"),
        ({"sentences": {"outlier.jump": "Mine."}}, "typo"),
        ({"beats": ["loss.spring"]}, "typo"),
        ({"beats": ["loss.spring"], "outlier": {"scenario": "none"}}, "none"),
    ],
)
def test_lesson_that_names_an_outlier_beat_keeps_an_outlier(lesson_overrides, expected_kind):
    x = list(range(20, 80))
    lesson = build_lesson(x, [int(value % 3 == 0) for value in x], **lesson_overrides)
    assert BinaryFindings(lesson).scenario.kind == expected_kind


@pytest.mark.parametrize(("edge_label", "is_hypothetical"), [(1, True), (0, False)])
def test_hypothetical_group_needs_the_label_of_the_edge_rows(edge_label, is_hypothetical):
    x = list(range(100))
    y = [int(value >= 70) if value < 97 else edge_label for value in x]
    scenario = BinaryFindings(build_lesson(x, y)).scenario
    assert (scenario.kind == "hypothetical") == is_hypothetical

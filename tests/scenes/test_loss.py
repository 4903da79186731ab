"""The Loss chapter's springs, lever arm and square, against reference values."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from scenes.stage.binary.springs import ErrorSquare, LeverArm, OutlierSpring
from tests.support.oracle import get_reference_fits
from tests.support.scene_capture import capture_beats
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts
from tests.support.scene_checks.expected_state import evaluate_line, rows_to_arrays
from tests.support.scene_checks.film_captures import capture_film
from tests.support.scene_checks.reference_fits import INCOME, get_table_arrays


@pytest.mark.parametrize("lesson", ["loans", "tumour-radius"])
def test_outlier_springs_and_lever_arm_match_residuals(lesson):
    capture = capture_film(lesson)
    (without_outlier, with_outlier, _), (x, _) = (
        get_reference_fits(capture.context.findings),
        get_table_arrays(capture),
    )
    outlier_x, (label, *_) = rows_to_arrays(with_outlier.rows - without_outlier.rows)
    outlier_x = outlier_x.mean()
    linear_springs = [(outlier_x, label, evaluate_line(without_outlier.linear, outlier_x))]
    logistic_springs = [
        (outlier_x, label, expit(evaluate_line(without_outlier.logistic, outlier_x)))
    ]
    refitted_y = evaluate_line(with_outlier.linear, outlier_x)
    for key, expected_springs in (
        ("loss.spring", linear_springs),
        ("loss.shrink", [(outlier_x, label, refitted_y)]),
        ("sigmoid.slack", linear_springs + logistic_springs),
    ):
        chart = read_beat_end(capture, key)
        spring_curves = [
            coil_path.curves for coil_path in chart.select_paths(OutlierSpring, role="curve")
        ]
        drawn_springs = [
            (*chart.map_point(coil_path[0, 0]), chart.map_y(coil_path[-1, 3, 1]))
            for coil_path in spring_curves
        ]
        # A spring of zero length has no path.
        expected_springs = [
            spring for spring in expected_springs if spring[1] != approx(spring[2], abs=1e-12)
        ]
        assert np.array(drawn_springs[: len(expected_springs)]) == approx(
            np.array(expected_springs), abs=1e-6
        )
    assert read_beat_end(capture, "sigmoid.slack").find_note_text("< 0.001")
    lever_chart = read_beat_end(capture, "loss.lever")
    arm_path, pivot_path = lever_chart.select_paths(LeverArm, role="curve")
    assert lever_chart.map_x(arm_path.box[::2]) == approx([x.mean(), outlier_x])
    assert lever_chart.map_point(pivot_path.centre) == approx(
        (x.mean(), evaluate_line(without_outlier.linear, x.mean()))
    )


@pytest.mark.parametrize("lesson", ["loans", "tumour-radius"])
def test_square_has_the_outlier_spring_as_its_side(lesson):
    capture, side_lengths = capture_film(lesson), set()
    outlier = capture.context.findings.outlier
    for chart in read_beat_end(capture, "loss.square"), *read_charts(capture, "loss.shrink"):
        (square, *_) = chart.select_paths(ErrorSquare)
        width, height = square.box[2:] - square.box[:2]
        assert width == approx(height)
        assert np.abs(chart.map_x(square.box[::2]) - outlier.mean).min() < 1e-6
        assert chart.map_y(square.box[1::2]) == approx(
            sorted([outlier.label, chart.line.evaluate(outlier.mean)]), abs=1e-6
        )
        side_lengths.add(round(width))
    assert len(side_lengths) >= 3


def test_lever_arm_spans_mean_to_outlier_when_played_alone():
    chart = read_beat_end(capture_beats("loss.lever", lesson="loans"), "loss.lever")
    arm_points, _ = chart.read_points(LeverArm, role="curve")
    assert [arm_points[:, 0].min(), arm_points[:, 0].max()] == approx([INCOME.mean(), 500])

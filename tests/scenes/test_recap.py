"""The Recap chapter's probes and cost-based threshold, against reference values."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from scenes.stage.binary.boundaries import ThresholdLine
from scenes.stage.binary.costs import ExpectedCostRectangles
from scenes.stage.readouts import Probe
from tests.support.oracle import get_reference_fits
from tests.support.scene_capture import capture_beats
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import assert_text_shows
from tests.support.scene_checks.expected_state import evaluate_line
from tests.support.scene_checks.film_captures import FULL_FILM_PARAMETERS, capture_film
from tests.support.scene_checks.reference_fits import get_table_arrays


def read_cost_rectangles(chart):
    """Return the (width, height) in pixels of the rectangle of each prediction."""
    paths = {path.colour: path for path in chart.select_paths(ExpectedCostRectangles, role="curve")}
    for prediction, colour in enumerate(chart.colours.classes):
        wall_y, threshold = chart.map_y(paths[colour].box[1::2])[:: 1 - 2 * prediction]
        assert wall_y == approx(prediction, abs=1e-6)
        assert threshold == approx(chart.map_y(chart.select_paths(ThresholdLine)[0].box[1]))
    return [paths[colour].box[2:] - paths[colour].box[:2] for colour in chart.colours.classes]


def check_cost_threshold(capture):
    """Assert that the threshold ends at 1 / (1 + k), where the rectangles' areas are equal, and
    return k.
    """
    miss_size, false_alarm_size = read_cost_rectangles(read_beat_end(capture, "recap.costs"))
    cost_ratio = miss_size[0] / false_alarm_size[0]
    assert miss_size[1] == approx(false_alarm_size[1])
    for chart in read_charts(capture, "recap.threshold"):
        miss_size, false_alarm_size = read_cost_rectangles(chart)
        assert miss_size[0] / false_alarm_size[0] == approx(cost_ratio)
    assert miss_size.prod() == approx(false_alarm_size.prod())
    threshold = 1 / (1 + cost_ratio)
    (corner,) = chart.select_paths(ExpectedCostRectangles, role="mark")
    corner_x, corner_y = chart.map_point(corner.centre)
    assert corner_y == approx(threshold) and chart.sigmoid.evaluate(corner_x) == approx(threshold)
    substitution = " ".join(text for text in chart.snapshot.texts if '"' in text)
    assert_text_shows(substitution, 1, 1, cost_ratio, threshold)
    return cost_ratio


@pytest.mark.parametrize("lesson", FULL_FILM_PARAMETERS)
def test_threshold_equalises_expected_costs(lesson):
    assert check_cost_threshold(capture_film(lesson)) != approx(1)


@pytest.mark.parametrize(("threshold", "cost_ratio"), [(0.1, 9), (0.8, 0.25)])
def test_cost_ratio_follows_from_lesson_threshold(threshold, cost_ratio):
    capture = capture_beats("recap.costs", "recap.threshold", threshold=threshold)
    assert check_cost_threshold(capture) == approx(cost_ratio)


def test_swap_prints_reciprocal_cost_ratio():
    chart = read_beat_end(capture_film("loans"), "recap.swap_costs")
    miss_size, false_alarm_size = read_cost_rectangles(chart)
    assert miss_size[0] / false_alarm_size[0] == approx(0.25)
    assert miss_size.prod() == approx(false_alarm_size.prod())
    assert "a miss costs k = 0.25" in chart.snapshot.texts


def test_recap_does_not_probe_a_capped_fit():
    chart = read_beat_end(capture_film("loans"), "recap.table")
    assert chart.find_note_text("capped") and not chart.select_paths(Probe)


def test_recap_probes_row_with_largest_model_difference():
    capture = capture_film("tumour-radius")
    without_outlier, (x, _) = (
        get_reference_fits(capture.context.findings)[0],
        get_table_arrays(capture),
    )
    chart = read_beat_end(capture, "recap.table")
    x = x[(x >= chart.sigmoid.x[0]) & (x <= chart.sigmoid.x[-1])]
    prediction_differences = np.abs(
        evaluate_line(without_outlier.linear, x) - expit(evaluate_line(without_outlier.logistic, x))
    )
    assert [
        chart.map_x(probe_ring.centre[0]) for probe_ring in chart.select_paths(Probe, role="mark")
    ] == approx([x[prediction_differences.argmax()]] * 2)

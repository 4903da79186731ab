"""The derivation of the sigmoid: a score line, its exponential, and their normalisation."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from scenes.stage.binary.derivation import (
    ChanceBlocks,
    ExponentArrows,
    IntegerGridlines,
    OddsSteps,
)
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.shapes import Shape
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts, split_subpaths
from tests.support.scene_checks.drawn_text import assert_text_shows
from tests.support.scene_checks.film_captures import FULL_FILM_PARAMETERS, capture_film
from tests.support.scene_checks.reference_fits import fit_ols, get_table_arrays


@pytest.fixture(params=FULL_FILM_PARAMETERS)
def capture(request):
    return capture_film(request.param)


def read_score(capture):
    return read_beat_end(capture, "sigmoid.keep_line").line.line


def read_example_point(chart):
    (dot,) = (path for path in chart.paths if path.part_class is Shape and path.role == "mark")
    return chart.map_point(dot.centre)


def test_example_is_a_table_row_whose_score_is_ln_4(capture):
    chart, (x, y) = read_beat_end(capture, "sigmoid.keep_line"), get_table_arrays(capture)
    ((row_x, wall_y, label, _),) = chart.read_marks(OutlierMarker)
    assert wall_y == approx(label, abs=1e-6)
    assert np.abs(x[y == label] - row_x).min() < 1e-6 * np.ptp(x)
    assert read_score(capture)(row_x) == approx(np.log(4))
    assert_text_shows(chart.find_note_text("z = 1"), np.log(4))
    assert read_score(capture).deriv()(0) * fit_ols(x, y).deriv()(0) > 0
    for name, height in ("keep_line", np.log(4)), ("floor", 4), ("odds", 4), ("ceiling", 0.8):
        chart = read_beat_end(capture, f"sigmoid.{name}")
        assert read_example_point(chart) == approx((row_x, height))
    assert read_beat_end(capture, "sigmoid.odds").find_note_text("4 to 1")
    assert chart.find_note_text("80%") == "80% 4 in 5"


def test_curve_is_score_then_exponential_then_sigmoid(capture):
    score = read_score(capture)
    for function, names in (
        (np.exp, ("floor", "odds", "slope", "chances")),
        (expit, ("ceiling", "bend_middle")),
    ):
        for name in names:
            (curve,) = read_beat_end(capture, f"sigmoid.{name}").curves.values()
            # Clipping to the chart or at a wall cuts a chord, whose end is slightly off the curve.
            assert curve.y == approx(function(score(curve.x)), rel=2e-3, abs=1e-6)
    (dash_points,) = read_beat_end(capture, "sigmoid.floor").read_points(DashedCurve)
    assert dash_points[:, 1] == approx(score(dash_points[:, 0]), abs=1e-6)


def test_moving_curve_is_one_function_through_the_example_row(capture):
    score, heights = read_score(capture), set()
    for chart in read_charts(capture, "sigmoid.floor", "sigmoid.ceiling"):
        (curve,), (_, height) = chart.curves.values(), read_example_point(chart)
        z = score(curve.x)
        if chart.snapshot.key == "sigmoid.floor":
            expected_y = z + (np.exp(z) - z) * (height - np.log(4)) / (4 - np.log(4))
        else:
            expected_y = 1 / (np.exp(-z) + 1 / height - 1 / 4)
        # The first and last points are clipped to the chart, along a chord.
        assert curve.y[1:-1] == approx(expected_y[1:-1], abs=0.01)
        heights.add(round(height, 3))
    assert len(heights) >= 5


def test_arrows_point_from_score_to_exponential(capture):
    chart, score = read_beat_end(capture, "sigmoid.floor"), read_score(capture)
    (path,) = chart.select_paths(ExponentArrows)
    shafts = [curve for curve in path.curves if curve[0, 0] == curve[3, 0]]
    assert len(shafts) >= 2
    for shaft in shafts:
        x, tail_y = chart.map_point(shaft[0])
        assert tail_y == approx(score(x), abs=1e-6)
        assert chart.map_y(shaft[3, 1]) < np.exp(score(x)) < chart.map_y(shaft[3, 1] + 15)


def test_gridlines_are_at_their_labelled_heights(capture):
    chart = read_beat_end(capture, "sigmoid.odds")
    (gridline_points,) = chart.read_points(IntegerGridlines)
    assert gridline_points[::2, 1] == approx([-2, -1, 2, 3, 4, 5])
    for label in chart.select_paths(IntegerGridlines, role="text"):
        assert_text_shows(label.text, chart.map_y(label.centre[1]))


def test_equal_steps_multiply_odds_by_the_printed_factor(capture):
    chart, score = read_beat_end(capture, "sigmoid.slope"), read_score(capture)
    x, odds, _, _ = chart.read_marks(OddsSteps).T
    assert odds == approx(np.exp(score(x))) and x[1] - x[0] == approx(x[2] - x[1])
    factors = [path for path in chart.select_paths(OddsSteps) if path.text.startswith("×")]
    for factor, ratio in zip(factors, odds[1:] / odds[:-1], strict=True):
        assert_text_shows(factor.text, ratio)


def test_five_equal_blocks_shrink_with_the_curve(capture):
    charts = [read_beat_end(capture, "sigmoid.chances"), *read_charts(capture, "sigmoid.ceiling")]
    for chart in charts:
        x, height = read_example_point(chart)
        blocks = sorted(
            (*chart.map_point(block[:, 0].mean(axis=0))[::-1], path.colour)
            for path in chart.select_paths(ChanceBlocks)
            for block in split_subpaths(path)
        )
        centre_y, centre_x, colours = zip(*blocks, strict=True)
        assert centre_y == approx((np.arange(5) + 0.5) * height / 4)
        assert centre_x == approx([x] * 5)
        assert colours == (*[chart.colours.classes[1]] * 4, chart.colours.classes[0])
    assert 5 * height / 4 == approx(1)


def test_both_plateaus_are_in_view(capture):
    (curve,) = read_beat_end(capture, "sigmoid.bend_middle").curves.values()
    assert curve.y.min() < 0.03 and curve.y.max() > 0.97


def test_formula_is_visible_throughout_ceiling_beat(capture):
    for chart in read_charts(capture, "sigmoid.ceiling"):
        assert any(path.text.startswith("z = ") for path in chart.paths)

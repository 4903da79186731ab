"""The Walls chapter's gradient descent, probes and wall holes, against reference values."""

import numpy as np
from pytest import approx

from scenes.stage.binary.marks import OutOfBoundsMarks
from scenes.stage.binary.springs import ResidualSprings
from scenes.stage.core.walls import BrickWalls
from scenes.stage.readouts import Probe
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import parse_number_ranges
from tests.support.scene_checks.film_captures import capture_film
from tests.support.scene_checks.reference_fits import DEFAULTED, INCOME, fit_ols


def test_line_animation_follows_gradient_descent():
    standardised_x, checked_steps = (INCOME - INCOME.mean()) / INCOME.std(), set()
    intercept, slope = read_beat_end(capture_film("loans"), "walls.guess").line.evaluate(0), 0
    slopes = []
    for _ in range(102):
        slopes.append(slope)
        residuals = DEFAULTED - intercept - slope * standardised_x
        intercept, slope = (
            intercept + 0.2 * residuals.mean(),
            slope + 0.2 * (residuals * standardised_x).mean(),
        )
    for chart in read_charts(capture_film("loans"), "walls.descend"):
        assert sorted(x for x, _, _ in chart.read_springs(ResidualSprings)) == approx(INCOME)
        checked_steps.add(
            step_index := int(parse_number_ranges(chart.find_note_text("step"))[-1][0])
        )
        drawn_slope = chart.line.line.convert().deriv()(0) * INCOME.std()
        assert slopes[step_index] + 1e-6 >= drawn_slope >= slopes[step_index + 1] - 1e-6
    assert len(checked_steps) > 3


def test_probes_show_linear_and_logistic_predictions():
    for key, expected_readouts in (
        ("walls.probe_inside", ["68%"]),
        ("walls.probe_below", ["−27%"]),
        ("walls.probe_above", ["119%"]),
        ("sigmoid.probes_again", ["−27%"]),
    ):
        probe_paths = read_beat_end(capture_film("loans"), key).select_paths(Probe)
        assert [path.text for path in probe_paths if path.is_bold] == expected_readouts


def test_impossible_rows_are_joined_to_their_predictions():
    chart, line = (
        read_beat_end(capture_film("loans"), "walls.impossible"),
        fit_ols(INCOME, DEFAULTED),
    )
    is_outside = (line(INCOME) < 0) | (line(INCOME) > 1)
    (stem_points,) = chart.read_points(OutOfBoundsMarks, role="curve")
    stems = stem_points.reshape(-1, 4)
    expected_stems = np.column_stack([INCOME, DEFAULTED, INCOME, line(INCOME)])[is_outside]
    assert stems[stems[:, 0].argsort()] == approx(expected_stems, abs=1e-6)
    assert chart.find_note_text("impossible") == f"{is_outside.sum()} of 8 impossible"


def test_wall_holes_are_at_line_crossings():
    chart, line = (
        read_beat_end(capture_film("loans"), "walls.pierce_bottom"),
        fit_ols(INCOME, DEFAULTED),
    )
    brick_points = np.concatenate(
        [path.endpoints for path in chart.select_paths(BrickWalls) if not path.stroke_width]
    )
    for wall_y, wall_face in enumerate(chart.walls):
        (_, hole_start_x), (hole_end_x, _) = chart.map_x(wall_face.curves[:, ::3, 0])
        (crossing_x,) = (line - wall_y).roots()
        assert crossing_x - 8 < hole_start_x < crossing_x < hole_end_x < crossing_x + 8
        hole_centre = (chart.map_x - crossing_x).roots()[0], wall_face.box[1]
        assert np.hypot(*(brick_points - hole_centre).T).min() > 8

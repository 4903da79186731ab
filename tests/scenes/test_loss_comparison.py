"""Cross-entropy against squared error: their pulls, flipped fits, plots and training race."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.binary.pulls import PullArrow
from scenes.stage.core.axes import XAxis
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.shapes import Shape
from tests.support.oracle import get_reference_fits
from tests.support.scene_checks.chart_reader import (
    ChartReader,
    find_chart_ids,
    read_beat_end,
    read_charts,
)
from tests.support.scene_checks.drawn_text import assert_text_shows, join_text, parse_number_ranges
from tests.support.scene_checks.expected_state import evaluate_line
from tests.support.scene_checks.film_captures import FULL_FILM_PARAMETERS, capture_film
from tests.support.scene_checks.reference_fits import (
    compute_l2_loss,
    compute_log_loss,
    compute_pull,
    get_table_arrays,
    run_gradient_descent,
)
from why_sigmoid.style.themes import THEMES

HYPOTHETICAL_ROW_FILM_PARAMETERS = [
    parameter for parameter in FULL_FILM_PARAMETERS if parameter.values != ("challenger",)
]
"""The `challenger` lesson skips the beats that invent or relabel a row."""


def check_pull_arrows(chart, compute_logit):
    """Assert that each arrow starts at the marked row's prediction under `compute_logit`, and has
    the length of its loss's gradient. Return the magnitudes by colour.
    """
    loss_by_colour = {chart.colours.ink: compute_log_loss, chart.colours.muted: compute_l2_loss}
    ((x, _, label, _),), pulls = chart.read_marks(OutlierMarker), {}
    logit = compute_logit(x)
    values = [path for path in chart.paths if path.is_bold and re.fullmatch(r"\d\.\d+", path.text)]
    for paths in chart.group_paths(PullArrow):
        colour = paths[0].colour
        pull = compute_pull(loss_by_colour[colour], logit, label)
        heights = chart.map_y(np.concatenate([path.box[1::2] for path in paths]))
        expected_heights = sorted([expit(logit), expit(logit) + pull])
        assert [heights.min(), heights.max()] == approx(expected_heights, abs=1e-6)
        assert_text_shows(join_text(path for path in values if path.colour == colour), abs(pull))
        pulls[colour] = abs(pull)
    return pulls


@pytest.mark.parametrize("lesson", HYPOTHETICAL_ROW_FILM_PARAMETERS)
def test_only_squared_error_stops_pulling_on_a_confident_error(lesson):
    charts = read_charts(capture_film(lesson), "likelihood.fade")
    pulls = [check_pull_arrows(chart, chart.sigmoid.z) for chart in charts]
    entropy_pulls, squared_pulls = (
        [pull[colour] for pull in pulls if pull]
        for colour in (charts[0].colours.ink, charts[0].colours.muted)
    )
    # The row starts a fifth of the way from the boundary to a probability of 0.007 for its label.
    start_gap = expit(np.log(993 / 7) / 5)
    assert entropy_pulls[0] == approx(start_gap)
    assert squared_pulls[0] == approx(start_gap**2 * (1 - start_gap))
    assert entropy_pulls[-1] > 0.99 and squared_pulls[-1] < 0.01
    assert len(set(np.round(entropy_pulls, 3))) >= 3


@pytest.mark.parametrize("lesson", FULL_FILM_PARAMETERS)
def test_recap_shows_each_pull_on_the_same_row_and_curve(lesson):
    squared_chart, entropy_chart = (
        read_beat_end(capture_film(lesson), "recap.loss", index) for index in (0, 1)
    )
    (gap,) = check_pull_arrows(entropy_chart, entropy_chart.sigmoid.z).values()
    assert gap > 0.99 and check_pull_arrows(squared_chart, entropy_chart.sigmoid.z) == approx(
        {squared_chart.colours.muted: gap**2 * (1 - gap)}, abs=1e-6
    )
    assert squared_chart.sigmoid.y == approx(
        entropy_chart.sigmoid.evaluate(squared_chart.sigmoid.x), abs=1e-6
    )


@pytest.mark.parametrize("lesson", HYPOTHETICAL_ROW_FILM_PARAMETERS)
def test_dashed_curve_is_the_fit_before_the_label_flip(lesson):
    capture = capture_film(lesson)
    _, with_outlier, flipped = get_reference_fits(capture.context.findings)
    chart = read_beat_end(capture, "likelihood.price")
    assert chart.sigmoid.y == approx(
        expit(evaluate_line(flipped.logistic, chart.sigmoid.x)), abs=1e-6
    )
    (dash_points,) = chart.read_points(DashedCurve)
    assert dash_points[:, 1] == approx(
        expit(evaluate_line(with_outlier.logistic, dash_points[:, 0])), abs=0.004
    )


def test_loss_probes_match_loss_curves():
    capture, probed_predictions = capture_film("loans"), set()
    colours = read_beat_end(capture, "likelihood.entropy").colours
    losses_by_colour = {
        colours.ink: lambda p: -np.log(p),
        colours.muted: lambda p: (1 - p) ** 2,
        colours.danger: lambda p: (1 - p) ** 2,
    }
    snapshots = capture.select_snapshots("likelihood.good_answers", "likelihood.bad_answer")
    for chart in (ChartReader(snapshot, colours) for snapshot in snapshots):
        x_scale = chart.fit_axis_scale(XAxis)
        y_tick_labels = [
            path for path in chart.select_paths(XAxis, role="text") if path.text.isdigit()
        ]
        y_tick_labels = [
            path
            for path in y_tick_labels
            if path.centre[0] == approx(min(p.centre[0] for p in y_tick_labels), abs=5)
        ]
        y_scale = np.polynomial.Polynomial.fit(
            *np.array([(int(path.text), path.centre[1]) for path in y_tick_labels]).T, 1
        )
        curve_paths = [path for path in chart.paths if path.role == "curve"]
        assert curve_paths
        for curve in curve_paths:
            x, y = curve.endpoints[:-1].T
            assert y == approx(y_scale(losses_by_colour[curve.colour](x_scale(x))), abs=2)
        for dot in (
            path for path in chart.paths if path.role == "mark" and path.colour in losses_by_colour
        ):
            p = x_scale(dot.centre[0])
            assert dot.centre[1] == approx(y_scale(losses_by_colour[dot.colour](p)), abs=2)
            for note in (note for note in chart.notes if note[0].colour == dot.colour):
                if parse_number_ranges(join_text(note)):
                    printed_p = round(p, 3)
                    assert_text_shows(join_text(note), losses_by_colour[dot.colour](printed_p), p)
                    probed_predictions.add((round(p, 6), chart.snapshot.is_beat_end))
    assert {(0.5, True), (0.001, True)} < probed_predictions and len(probed_predictions) > 8


def check_descent_curve(chart, x, trajectory):
    """Assert that the chart's curve lies between the iterate that its counter names and the next.
    Return that step, or `None` if the curve or the counter is hidden.
    """
    counters = [path for path in chart.paths if path.is_bold and "step" in path.text]
    curves = [path for path in chart.paths if path.part_class is Shape and path.role == "curve"]
    if len(counters) != 1 or len(curves) != 1:
        return None
    step = int(parse_number_ranges(counters[0].text)[0][0])
    curve_x, curve_y = chart.map_point(curves[0].endpoints)
    iterates = trajectory[step : step + (1 if chart.snapshot.is_beat_end else 2)]
    predictions = expit(iterates[:, :1] + iterates[:, 1:] * (curve_x - x.mean()) / x.std())
    # The ends of a dash lie on the chords of the curve.
    assert curve_y == approx(
        curve_y.clip(predictions.min(axis=0), predictions.max(axis=0)), abs=1e-3
    )
    return step


@pytest.mark.parametrize(
    ("lesson", "initial_slope", "expected_steps"),
    [("loans", 6, (727, 10)), ("tumour-radius", -6, (489, 15))],
)
def test_race_curves_follow_gradient_descent(lesson, initial_slope, expected_steps):
    capture = capture_film(lesson)
    x, y = get_table_arrays(capture)
    for index, is_squared_error in enumerate((True, False)):
        trajectory, checked_steps = (
            run_gradient_descent(x, y, initial_slope, is_squared_error),
            set(),
        )
        assert len(trajectory) - 1 == expected_steps[index]
        for snapshot in capture.select_snapshots("likelihood.race_lead", "likelihood.race_end"):
            if index < len(find_chart_ids(snapshot)):
                chart = ChartReader(snapshot, THEMES["dark"], index)
                checked_steps.add(chart.has_scales and check_descent_curve(chart, x, trajectory))
        assert expected_steps[index] in checked_steps and len(checked_steps - {None, False}) >= 2
        assert read_beat_end(capture, "likelihood.race_end", index).find_note_text("wrong start")
        chart = read_beat_end(capture, "likelihood.race_flat", index)
        trajectory = run_gradient_descent(x, y, 0, is_squared_error)
        assert check_descent_curve(chart, x, trajectory) == len(trajectory) - 1
        assert chart.find_note_text("flat start")
    intercept, slope = run_gradient_descent(x, y, initial_slope, True)[expected_steps[1]]
    pulls = check_pull_arrows(
        read_beat_end(capture, "likelihood.race_why"),
        lambda row_x: intercept + slope * (row_x - x.mean()) / x.std(),
    )
    assert len(pulls) == 2

"""The Sigmoid chapter's curves, gridlines, bins and magnified spring, against reference values."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit
from statsmodels.stats.proportion import proportion_confint

from scenes.stage.binary.binned_rates import BinnedRates
from scenes.stage.binary.gridlines import LogitGridlines
from scenes.stage.binary.magnifier import SpringMagnifier
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.core.annotations import Note
from scenes.stage.core.curves import ModelCurve
from tests.support.datasets import BINARY_LESSON_NAMES
from tests.support.oracle import compute_min_absolute_error, get_reference_fits
from tests.support.scene_capture import capture_beats
from tests.support.scene_checks.chart_reader import ChartReader, read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import assert_text_shows, join_text, parse_number_ranges
from tests.support.scene_checks.expected_state import evaluate_line, rows_to_arrays
from tests.support.scene_checks.film_captures import build_film_parameters, capture_film
from tests.support.scene_checks.reference_fits import (
    get_table_arrays,
)
from why_sigmoid.style.themes import THEMES


def test_squashed_curve_crosses_gridlines_at_their_logits():
    capture, checked_count = capture_film("loans"), 0
    linear_predictor = read_beat_end(capture, "sigmoid.bend_middle").sigmoid.z
    for snapshot in capture.select_snapshots("sigmoid.score", "sigmoid.formula", "sigmoid.probe"):
        chart = ChartReader(snapshot, THEMES["dark"])
        labels, gridlines = (
            chart.select_paths(LogitGridlines, role="text"),
            chart.select_paths(LogitGridlines, role="backdrop"),
        )
        if not labels:
            continue
        gridline_heights = gridlines[0].curves[:, 0, 1]
        points = np.concatenate([path.endpoints for path in chart.select_paths(ModelCurve)])
        curve_x, curve_y = points[np.argsort(points[:, 1])].T
        for label in (label for label in labels if "%" not in label.text):
            gridline_y, logit = (
                gridline_heights[np.abs(gridline_heights - label.centre[1]).argmin()],
                parse_number_ranges(label.text)[0][0],
            )
            if curve_y[0] < gridline_y < curve_y[-1]:
                assert linear_predictor(
                    chart.map_x(np.interp(gridline_y, curve_y, curve_x))
                ) == approx(logit, abs=0.01)
                checked_count += 1
        if snapshot.is_beat_end and snapshot.key == "sigmoid.score":
            assert np.diff(gridline_heights) == approx(
                gridline_heights[1] - gridline_heights[0], rel=1e-3
            )
    assert checked_count > 50
    chart = read_beat_end(capture, "sigmoid.probe")
    gridline_heights = chart.map_y(
        chart.select_paths(LogitGridlines, role="backdrop")[0].curves[:, 0, 1]
    )
    assert gridline_heights == approx(
        expit(np.arange(len(gridline_heights)) - len(gridline_heights) // 2), abs=1e-9
    )
    probability_labels = [path for path in chart.paths if "%" in path.text]
    sorted_text = join_text(sorted(probability_labels, key=lambda path: path.box[1]))
    assert_text_shows(sorted_text, 0, *100 * expit(np.arange(-2, 3)), 100)
    gridline_heights = np.append(gridline_heights[np.abs(gridline_heights - 0.5) < 0.46], [0, 1])
    for probability_label in probability_labels:
        assert_text_shows(
            probability_label.text,
            100
            * gridline_heights[
                np.abs(gridline_heights - chart.map_y(probability_label.centre[1])).argmin()
            ],
        )


def test_logistic_equation_matches_statsmodels():
    capture = capture_film("tumour-radius")
    x, y = get_table_arrays(capture)
    logistic_fit = sm.Logit(y, sm.add_constant(x)).fit(disp=False)
    assert_text_shows(
        read_beat_end(capture, "sigmoid.train").find_note_text("σ("), *logistic_fit.params
    )


def test_bin_dots_show_positive_rates():
    capture = capture_film("tumour-radius")
    (x, y), chart = get_table_arrays(capture), read_beat_end(capture, "sigmoid.slices")
    bin_masks = [
        (x >= data_bin.low - 1e-9) & (x < data_bin.high - 1e-9)
        for data_bin in capture.context.findings.comparison.bins
    ]
    assert len(bin_masks) > 5 and (sum(bin_masks) <= 1).all() and sum(bin_masks).mean() > 0.95
    expected_points = np.array([(x[bin_mask].mean(), y[bin_mask].mean()) for bin_mask in bin_masks])
    for key in "sigmoid.slices", "sigmoid.shares":
        assert read_beat_end(capture, key).read_marks(BinnedRates)[:, :2] == approx(
            expected_points, abs=1e-6
        )
    (bin_band,) = (
        path for path in chart.paths if path.role == "backdrop" and not path.find_ancestor(Note)
    )
    start_x, end_x = chart.map_x(bin_band.box[::2]) - 1e-6
    bin_labels = y[(x >= start_x) & (x < end_x)]
    assert_text_shows(chart.find_note_text(" of "), bin_labels.sum(), len(bin_labels))


def test_error_bars_are_wilson_intervals():
    capture = capture_film("tumour-radius")
    (x, y), chart = get_table_arrays(capture), read_beat_end(capture, "sigmoid.shares")
    (bar_points,) = chart.read_points(BinnedRates, role="curve")
    bins = capture.context.findings.comparison.bins
    for data_bin, end_points in zip(bins, bar_points.reshape(-1, 2, 2)[: len(bins)], strict=True):
        bin_mask = (x >= data_bin.low - 1e-9) & (x < data_bin.high - 1e-9)
        interval = proportion_confint(y[bin_mask].sum(), bin_mask.sum(), method="wilson")
        assert end_points[:, 0] == approx(x[bin_mask].mean())
        assert end_points[:, 1] == approx(interval, abs=1e-4)


@pytest.mark.parametrize("lesson", ["loans", "tumour-radius"])
def test_magnified_spring_is_proportional_to_residual(lesson):
    capture = capture_beats("sigmoid.slack", lesson=lesson, samples_per_animation=4)
    residuals, lengths = [], []
    fit = get_reference_fits(capture.context.findings)[0].logistic
    for chart in read_charts(capture, "sigmoid.slack"):
        paths = chart.select_paths(SpringMagnifier, role="curve")
        springs = [path for path in paths if path.colour == chart.colours.ink]
        x, _, label, _ = chart.read_marks(OutlierMarker).mean(axis=0)
        residual = label - expit(evaluate_line(fit, x))
        if springs:
            (curve,) = (path for path in paths if path.colour == chart.colours.sigmoid)
            (start_x, start_y), (_, end_y) = springs[0].endpoints[[0, -1]]
            assert np.interp(start_x, *curve.endpoints.T) == approx(end_y, abs=0.1)
            residuals.append(residual)
            lengths.append(start_y - end_y)
    scale = max(lengths, key=abs) / max(residuals, key=abs)
    assert lengths == approx(scale * np.array(residuals), abs=0.01)
    assert scale > 2 * (chart.walls[1].box[1] - chart.walls[0].box[1])
    assert len(set(np.round(lengths))) >= 3 and abs(residual) < 0.001


@pytest.mark.parametrize(
    "lesson", build_film_parameters(name for name in BINARY_LESSON_NAMES if name != "challenger")
)
def test_verdict_shows_two_boundaries_and_absolute_fit_is_optimal(lesson):
    capture = capture_film(lesson)
    assert len(read_beat_end(capture, "sigmoid.verdict").read_boundaries()) == 2
    rows = get_reference_fits(capture.context.findings)[1].rows
    x, y = rows_to_arrays(rows)
    total_absolute_error = np.abs(
        read_beat_end(capture, "recap.absolute").line.evaluate(x) - y
    ).sum()
    assert total_absolute_error == approx(compute_min_absolute_error(rows), rel=1e-6)

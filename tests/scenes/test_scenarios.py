"""The geometry of each outlier scenario: stacked groups, axis breaks, probes and region names."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit
from scipy.stats import norm

from scenes.stage.binary.axes import FeatureAxis
from scenes.stage.binary.axis_break import AxisBreak
from scenes.stage.binary.boundaries import PreviousBoundaryMarker, ThresholdLine
from scenes.stage.binary.marks import RowMarks
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.binary.range_marker import RangeMarker
from scenes.stage.binary.regions import TintedRegions
from scenes.stage.binary.springs import ErrorSquare, OutlierSpring
from scenes.stage.readouts import Probe
from scenes.stage.two_features.marks import OutlierMarker2D
from tests.support.scene_capture import (
    build_context,
    build_lesson_from_columns,
    capture_beats,
    capture_scene,
)
from tests.support.scene_checks.chart_reader import read_beat_end
from tests.support.scene_checks.drawn_text import join_text
from tests.support.scene_checks.layout_checks import boxes_overlap, find_layout_violations

TAIL_X = np.array([100, 101, 102, 104, 108, 112, 118, 125, 135, 150, 260, 520.0])


def generate_rows(row_count):
    """Return normally distributed x around 50, and labels from a logistic model."""
    x = norm.ppf((np.arange(row_count) + 0.5) / row_count, 50, 10).round(1)
    return x, np.random.default_rng(0).random(row_count) < expit(0.2 * (x - 52))


def capture_table(x, y, scenario, *beat_keys, **overrides):
    lesson = build_lesson_from_columns(
        {"x": x, "y": np.asarray(y, int)},
        {"x": "x", "y": "y"},
        outlier={"scenario": scenario},
        beats=list(beat_keys),
        **overrides,
    )
    capture = capture_scene(build_context(lesson))
    assert capture.context.findings.scenario.kind == scenario
    assert find_layout_violations(capture) == []
    return capture


def read_break_x(chart):
    return chart.map_x(chart.select_paths(AxisBreak)[0].centre[0])


def test_hypothetical_group_has_one_hollow_mark_per_row():
    capture = capture_table(*generate_rows(300), "hypothetical", "outlier.arrive")
    chart, outlier = read_beat_end(capture, "outlier.arrive"), capture.context.findings.outlier
    marks = chart.read_marks(OutlierMarker)
    assert len(np.unique(marks[:, :2], axis=0)) == len(outlier) > 5
    assert (marks[:, 0].min() + marks[:, 0].max()) / 2 == approx(outlier.mean)
    assert ((marks[:, 1] - outlier.label) * (2 * outlier.label - 1) >= 0).all()
    fill_path, outline_path = chart.select_paths(OutlierMarker, role="mark")
    assert fill_path.opacity < 0.2 and outline_path.stroke_width


def test_group_in_histogram_has_area_proportional_to_row_count():
    x, y = generate_rows(5000)
    capture = capture_table(x, y, "hypothetical", "outlier.arrive")
    chart = read_beat_end(capture, "outlier.arrive")

    def compute_area(part_class):
        paths = [path for path in chart.select_paths(part_class) if not path.stroke_width]
        corners = np.concatenate([path.curves[:, 0].reshape(-1, 4, 2) for path in paths])
        return np.ptp(corners, axis=1).prod(axis=1).sum()

    expected_ratio = len(capture.context.findings.outlier) / len(x)
    # The table's bars are drawn 12% larger in both dimensions.
    assert compute_area(OutlierMarker) / compute_area(RowMarks) == approx(
        expected_ratio / 1.12**2, rel=0.1
    )


@pytest.mark.parametrize("x_sign", [1, -1])
def test_observed_rows_are_at_their_values_or_beyond_axis_break(x_sign):
    x, y = generate_rows(200)
    x, y = x_sign * np.append(x, TAIL_X), np.append(y, np.ones(len(TAIL_X)))
    capture = capture_table(x, y, "observed", "loss.spring")
    chart = read_beat_end(capture, "loss.spring")
    tail_x = np.sort(x_sign * capture.context.findings.outlier.x)
    mark_x = np.sort(x_sign * chart.read_marks(OutlierMarker)[:, 0])
    break_x = x_sign * read_break_x(chart)
    is_in_view = tail_x < break_x
    assert len(mark_x) == len(tail_x) and 0 < is_in_view.sum() < len(tail_x)
    assert mark_x[is_in_view] == approx(tail_x[is_in_view], abs=chart.map_x(20) - chart.map_x(0))
    assert (mark_x[~is_in_view] > break_x).all()
    (tick_path,) = chart.select_paths(FeatureAxis, role="guide")
    assert (x_sign * chart.map_x(tick_path.endpoints[:, 0]) < break_x).all()
    springs = np.array(chart.read_springs(OutlierSpring))
    assert len(springs) > 3 and springs[:, 2] == approx(chart.line.evaluate(springs[:, 0]))


def test_single_outlier_out_of_view_is_beyond_axis_break():
    capture = capture_beats("recap.ask_farther", "recap.farther", lesson="loans")
    assert not read_beat_end(capture, "recap.ask_farther").select_paths(AxisBreak)
    chart = read_beat_end(capture, "recap.farther")
    assert chart.read_marks(OutlierMarker)[0, 0] > read_break_x(chart)


def test_opening_probe_is_at_its_prediction_in_film_without_outlier():
    x, y = generate_rows(300)
    beat_keys = "question.hook_impossible", "recap.range", "recap.table"
    capture = capture_table(x, y, "none", *beat_keys)
    chart = read_beat_end(capture, "question.hook_impossible")
    probe_x, probe_y = chart.map_point(chart.select_paths(Probe, role="mark")[0].centre)
    intercept, slope = sm.OLS(y.astype(float), sm.add_constant(x)).fit().params
    assert probe_y == approx(intercept + slope * probe_x, abs=1e-5)
    assert not 0 <= probe_y <= 1
    assert not any(read_beat_end(capture, key).select_paths(OutlierMarker) for key in beat_keys)


def capture_safe_beat(x, y):
    lesson = build_lesson_from_columns(
        {"x": x, "y": np.asarray(y, int)}, {"x": "x", "y": "y"}, beats=["outlier.safe"]
    )
    capture = capture_scene(build_context(lesson))
    assert find_layout_violations(capture) == []
    return read_beat_end(capture, "outlier.safe"), capture.context.findings


def test_stress_test_refits_line_and_marks_previous_boundary():
    x = np.tile(np.arange(20.0, 61), 8)
    y = np.random.default_rng(1).random(len(x)) < expit((x - 40) / 25)
    chart, findings = capture_safe_beat(x, y)
    group = findings.outlier
    all_x, all_y = np.append(x, group.x), np.append(y, np.full(len(group), group.label))
    assert len(chart.read_marks(OutlierMarker)) == len(group)
    assert chart.line.evaluate(x) == approx(np.polyval(np.polyfit(all_x, all_y, 1), x), abs=1e-4)
    slope, intercept = np.polyfit(x, y, 1)
    (path,) = chart.select_paths(PreviousBoundaryMarker, role="guide")
    assert chart.map_x(path.centre[0]) == approx((0.5 - intercept) / slope, abs=1e-2)


def test_rating_scale_has_its_limits_marked():
    x = np.tile(np.arange(1.0, 6), 40)
    chart, _ = capture_safe_beat(x, np.random.default_rng(1).random(len(x)) < expit(2 * (x - 3)))
    (path,) = chart.select_paths(RangeMarker, role="guide")
    assert chart.map_x(path.box[::2]) == approx([1, 5], abs=0.02)
    assert not chart.select_paths(OutlierMarker)


def test_region_names_are_in_their_regions_and_clear_of_threshold():
    beat_keys = "threshold.score", "threshold.slide", "recap.threshold"
    words = {"positive": "needed a second visit", "negative": "needed no more visits"}
    capture = capture_table(*generate_rows(300), "none", *beat_keys, words=words)
    for key in beat_keys:
        chart = read_beat_end(capture, key)
        tint_boxes = {path.colour: path.box for path in chart.select_paths(TintedRegions)}
        dash_boxes = np.array([path.box for path in chart.select_paths(ThresholdLine)])
        name_notes = [note for note in chart.notes if "needed" in join_text(note)]
        assert len(name_notes) == 2, key
        for path in (path for note in name_notes for path in note):
            left, _, right, _ = tint_boxes[path.colour]
            assert left < path.centre[0] < right, key
            assert not boxes_overlap(dash_boxes, path.box).any(), key


def test_error_square_is_not_clipped_in_portrait_frame():
    capture = capture_beats("loss.square", lesson="loans", aspect="9:16")
    square_path, *_ = read_beat_end(capture, "loss.square").select_paths(ErrorSquare)
    width, height = square_path.box[2:] - square_path.box[:2]
    assert width == approx(height)


def test_hypothetical_group_on_plane_has_one_hollow_mark_per_row():
    x, y = generate_rows(300)
    columns = {"a": x, "b": np.random.default_rng(1).normal(30, 6, len(x)), "y": y.astype(int)}
    lesson = build_lesson_from_columns(
        columns,
        {"x": ["a", "b"], "y": "y"},
        outlier={"scenario": "hypothetical"},
        beats=["plane.arrive"],
    )
    capture = capture_scene(build_context(lesson))
    paths = capture.beat_ends["plane.arrive"].visible_paths
    (path,) = (path for path in paths if path.find_ancestor(OutlierMarker2D))
    row_count = len(capture.context.findings.outlier.points)
    centres = path.curves[:, 0].reshape(row_count, -1, 2).mean(axis=1)
    assert path.stroke_width and len(np.unique(centres.round(), axis=0)) == row_count > 5
    assert find_layout_violations(capture) == []

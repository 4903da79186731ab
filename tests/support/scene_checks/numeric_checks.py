"""Numeric checks on captured charts.

At the end of a beat, curves must equal the oracle's fits. In every frame, marks and readouts must
agree with the drawn curves.
"""

import numpy as np
from pytest import approx
from scipy.special import expit

from scenes.stage.binary.axes import FeatureAxis
from scenes.stage.binary.axis_break import AxisBreak
from scenes.stage.binary.boundaries import BoundaryMarker, ThresholdLine
from scenes.stage.binary.marks import MisclassifiedMarks, OutOfBoundsMarks, RowMarks
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.binary.springs import ResidualSprings
from scenes.stage.core.walls import BrickWalls
from tests.support.scene_checks.beat_checker import BeatChecker
from tests.support.scene_checks.chart_reader import ChartReader, find_chart_ids
from tests.support.scene_checks.drawn_text import assert_text_shows, parse_number_ranges
from tests.support.scene_checks.expected_state import evaluate_line, rows_to_arrays
from tests.support.scene_checks.likelihood_checks import SHIFTED_BEATS, LikelihoodChecker
from tests.support.scene_checks.note_checks import NoteChecker
from tests.support.scene_checks.region_checks import RegionChecker
from why_sigmoid.style.themes import THEMES

MAX_DOT_PLOT_ROWS = 2000
"""A larger table is drawn as histograms, which have no mark per row."""
DERIVATION_BEATS = tuple(
    f"sigmoid.{name}"
    for name in ("keep_line", "floor", "odds", "slope", "chances", "ceiling", "bend_middle")
)
CONFIDENT_ERROR_BEATS = "likelihood.why_not", "likelihood.fade", "recap.loss"
UNFITTED_BEATS = *DERIVATION_BEATS, *SHIFTED_BEATS, *CONFIDENT_ERROR_BEATS
"""Beats that end on a curve other than a fitted model."""
SEPARATELY_TESTED_BEATS = (
    *(f"sigmoid.{name}" for name in ("score", "formula", "probe")),
    *(f"likelihood.race{suffix}" for suffix in ("", "_lead", "_why", "_end", "_flat")),
)
"""Beats with another y scale, or with iterates of gradient descent in place of a `ModelCurve`."""


class GeometryChecker(BeatChecker):
    """Checks the curves, marks, walls and springs of one chart."""

    def run_checks(self):
        if self.is_beat_end:
            self.check_curves()
            self.check_outlier_marks()
            self.check_error_marks()
            self.check_out_of_bounds_marks()
        self.check_row_marks()
        self.check_wall_holes()
        self.check_boundaries()
        self.check_springs()
        self.check_equation()

    def check_curves(self):
        line, curve, expected = self.chart.line, self.chart.sigmoid, self.expected
        if self.key in UNFITTED_BEATS:
            return
        assert len(self.chart.curves) == bool(line) + bool(curve)
        if line and self.key != "recap.absolute":
            prediction = evaluate_line(expected.line, line.x)
            prediction = {
                "threshold.swap": 1 - prediction,
                "walls.clip": prediction.clip(0, 1),
            }.get(self.key, prediction)
            assert line.y == approx(prediction, abs=1e-6)
        if curve:
            assert curve.y == approx(expit(evaluate_line(expected.logistic, curve.x)), abs=1e-6)
        for threshold_path in self.chart.select_paths(ThresholdLine):
            assert self.chart.map_y(threshold_path.box[1]) == approx(expected.threshold)

    def check_row_marks(self):
        marks = self.chart.read_marks(RowMarks)
        if not len(marks) or (self.key.startswith("threshold.swap") and not self.is_beat_end):
            return
        x, mark_y, label, is_diamond = marks.T
        wall_y = np.abs(label - (self.key == "threshold.swap"))
        assert ((mark_y - wall_y) * (2 * wall_y - 1) > -1e-6).all()
        assert not is_diamond[label == 0].any()
        if len(self.x) > MAX_DOT_PLOT_ROWS:
            return
        assert is_diamond[label == 1].all() or self.script.claims["dense"]
        overflow_counts = [
            parse_number_ranges(path.text)[0][0]
            for path in self.chart.select_paths(FeatureAxis)
            if {*"←→"} & {*path.text}
        ]
        assert len(marks) + sum(overflow_counts) == len(self.x) or not self.is_beat_end
        if len(marks) == len(self.x):
            sort_indices = np.lexsort((self.x, self.y))
            # Rows less than one mark width apart share a column.
            column_width = 0.035 * np.ptp(self.x)
            min_gap = min(
                np.diff(np.sort(self.x[self.y == class_label])).min() for class_label in (0, 1)
            )
            is_exact = min_gap > column_width and mark_y == approx(wall_y)
            assert is_exact or min_gap <= column_width or self.key != "question.plot"
            tolerance = (
                self.x_tolerance
                if is_exact
                else max(column_width, self.chart.map_x(30) - self.chart.map_x(0))
            )
            assert (label == self.y[sort_indices]).all()
            assert np.abs(x - self.x[sort_indices]).max() <= tolerance

    def check_outlier_marks(self):
        marks, outlier_rows = (
            self.chart.read_marks(OutlierMarker),
            self.expected.rows - self.expected.table_rows,
        )
        is_out_of_view = bool(self.chart.select_paths(AxisBreak))
        if outlier_rows and not is_out_of_view:
            x, label = rows_to_arrays(outlier_rows)
            assert np.sort(marks[:, 0]) == approx(np.sort(x), abs=self.x_tolerance)
            assert set(marks[:, 2]) == set(marks[:, 3]) == set(label)
            assert np.abs(marks[:, 1] - label[0]).min() < 1e-6

    def check_error_marks(self):
        rows, expected = self.chart.read_marks(RowMarks), self.expected
        if self.chart.select_paths(MisclassifiedMarks) and len(rows) == len(self.x):
            models_by_beat = {
                "threshold.baseline": lambda: expected.baseline,
                "threshold.by_eye": lambda: expected.manual_model,
            }
            reference_model = models_by_beat.get(self.key, lambda: expected.line)()
            predict_label = (
                expected.logistic.build_classifier()
                if self.is_logistic_panel
                else reference_model.build_classifier(expected.threshold)
            )
            sorted_rows = sorted(expected.table_rows.elements(), key=lambda row: row[::-1])
            misclassified_x = rows[[predict_label(x) != label for x, label in sorted_rows], 0]
            assert np.sort(self.chart.read_marks(MisclassifiedMarks)[:, 0]) == approx(
                np.sort(misclassified_x), abs=self.x_tolerance
            )

    def check_out_of_bounds_marks(self):
        rows = self.chart.read_marks(RowMarks)
        if self.key == "walls.impossible" and len(rows) == len(self.x):
            sorted_rows = sorted(self.expected.table_rows.elements(), key=lambda row: row[::-1])
            is_outside = [not 0 <= self.expected.line.evaluate(x) <= 1 for x, _ in sorted_rows]
            assert np.sort(self.chart.read_marks(OutOfBoundsMarks)[:, 0]) == approx(
                np.sort(rows[is_outside, 0]), abs=self.x_tolerance
            )

    def check_wall_holes(self):
        chart = self.chart
        if (
            not any(not path.stroke_width for path in chart.select_paths(BrickWalls))
            or self.key == "walls.rise"
        ):
            return
        for wall_y, wall_face in enumerate(chart.walls):
            overflows = [(curve.y - wall_y) * (2 * wall_y - 1) for curve in chart.curves.values()]
            max_overflow = max((overflow.max() for overflow in overflows), default=0)
            intact_intervals = chart.map_x(wall_face.curves[:, ::3, 0])
            if max_overflow > 0.02 and chart.line and chart.line.line is not None:
                crossing_x = chart.line.find_crossing(wall_y)
                assert not (
                    (intact_intervals[:, 0] < crossing_x) & (crossing_x < intact_intervals[:, 1])
                ).any(), "no hole"
                for hole_start_x, hole_end_x in zip(
                    intact_intervals[:-1, 1], intact_intervals[1:, 0], strict=True
                ):
                    assert hole_start_x < crossing_x < hole_end_x, "a hole is not where the line is"
            elif max_overflow < 1e-6 and self.is_beat_end:
                wall_width = max(np.ptp(path.box[::2]) for path in chart.select_paths(BrickWalls))
                assert np.ptp(wall_face.curves[0, :, 0]) > wall_width - 1, (
                    "a wall has a hole, but no curve crosses it"
                )

    def check_boundaries(self):
        for boundary_paths in self.chart.group_paths(BoundaryMarker):
            marker_paths = [path for path in boundary_paths if path.role == "curve"]
            if len(marker_paths) == 2 and (
                model := self.find_curve_by_colour(marker_paths[0].colour)
            ):
                x, crossing_y = self.chart.map_point(marker_paths[1].centre)
                assert self.chart.map_point(marker_paths[0].endpoints)[0] == approx(
                    [x, x], abs=self.x_tolerance
                )
                assert self.chart.map_y(marker_paths[0].box[1::2]) == approx([0, 1], abs=1e-6)
                assert model.evaluate(x) == approx(crossing_y, abs=1e-5)
                assert crossing_y == approx(self.threshold)

    def check_springs(self):
        model = self.chart.sigmoid or self.chart.line
        is_being_created = self.key == "walls.guess" and not self.is_beat_end
        for x, start_y, end_y in (
            self.chart.read_springs(ResidualSprings) if model and not is_being_created else ()
        ):
            assert np.abs(self.x[self.y == round(start_y)] - x).min() <= 0.035 * np.ptp(self.x)
            assert start_y == approx(round(start_y), abs=1e-6)
            is_clipped = abs(model.evaluate(x) - 0.5) > abs(end_y - 0.5) > 0.8
            assert is_clipped or end_y == approx(model.evaluate(x), abs=1e-6)

    def check_equation(self):
        for path in self.chart.paths:
            if path.text.startswith("ŷ"):
                assert_text_shows(
                    path.text,
                    self.expected.without_outlier.linear.intercept,
                    self.expected.without_outlier.linear.slope,
                )


CHECKER_CLASSES = GeometryChecker, NoteChecker, LikelihoodChecker, RegionChecker


def check_numbers(capture):
    """Run each of `CHECKER_CLASSES` on each chart in `capture` that has both scales, and
    return the number of charts checked.

    The Odds chapter, which has different axes, and `SEPARATELY_TESTED_BEATS` are skipped.
    """
    checked_count = 0
    for snapshot in capture.snapshots:
        is_checked = snapshot.key not in SEPARATELY_TESTED_BEATS and not snapshot.key.startswith(
            "odds."
        )
        for index in range(len(find_chart_ids(snapshot))) if is_checked else ():
            try:
                chart = ChartReader(snapshot, THEMES[capture.context.theme], index)
                has_axis = snapshot.is_beat_end and chart.select_paths(FeatureAxis)
                assert chart.has_scales or not has_axis, "the chart cannot be read"
                if chart.has_scales:
                    for checker_class in CHECKER_CLASSES:
                        checker_class(
                            capture.context, chart, is_logistic_panel=index > 0
                        ).run_checks()
                    checked_count += 1
            except AssertionError as error:
                error.add_note(str(snapshot))
                raise
    return checked_count

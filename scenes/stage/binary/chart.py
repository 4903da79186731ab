"""The chart for one feature and two classes: its rows, walls, fitted line and decision boundary."""

from functools import lru_cache

import numpy as np
from manim import (
    UP,
    Animation,
    FadeIn,
    Flash,
    ValueTracker,
    linear,
    rush_into,
    squish_rate_func,
)

from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.regression import DEFAULT_THRESHOLD, LinearModel
from scenes.stage.binary.axes import ClassAxis, FeatureAxis, compute_gutter_width
from scenes.stage.binary.axis_break import NO_BREAKS, BreakPositions
from scenes.stage.binary.boundaries import BoundaryMarker, ThresholdLine
from scenes.stage.binary.marks import RowMarks
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.core.bezier_paths import Point
from scenes.stage.core.chart import Chart
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.trackers import ObjectTracker, Source
from scenes.stage.core.transform import DataTransform
from scenes.stage.core.walls import BrickWalls
from why_sigmoid.narration.script import Script
from why_sigmoid.style.frame import PX, Frame
from why_sigmoid.style.themes import Theme
from why_sigmoid.views import compute_near_view


class BinaryChart(Chart[BinaryFindings]):
    """Creates the chart's persistent parts and trackers. A chapter adds the parts to its scene."""

    def __init__(
        self,
        script: Script[BinaryFindings],
        colours: Theme,
        frame: Frame,
        has_class_names: bool = True,
    ) -> None:
        findings = script.findings
        self.findings = findings
        super().__init__(
            script,
            colours,
            frame,
            compute_near_view(findings),
            compute_gutter_width(script.nouns.classes),
        )
        self.fit = ObjectTracker(findings.fits.without_outlier.linear)
        """The line before the outlier's influence is applied."""
        self.outlier_x = ValueTracker(findings.outlier.mean)
        self.outlier_label = ValueTracker(findings.outlier.label)
        self.pull = ValueTracker(0)
        """Blends the line from `fit` (0) to the least-squares fit that includes the outlier at its
        current position (1).
        """
        self.threshold, self.label_swap = ValueTracker(DEFAULT_THRESHOLD), ValueTracker(0)
        self._fit_with_outlier = lru_cache(maxsize=4)(findings.fits.refit_with_outlier_at)
        self._compute_line_cached = lru_cache(maxsize=1)(self._compute_line)

        self.line = ModelCurve(self, self._get_displayed_line, colours.line)
        self.classes = ClassAxis(self, self.label_swap, has_class_names)
        build_progress = ValueTracker(1)
        self.rows = RowMarks(self, self.label_swap, build_progress)
        self.walls = BrickWalls(
            self, self.line, 2 if self.rows.has_large_marks else 1, build_progress
        )
        self.level = ThresholdLine(self, self._get_displayed_line, self.threshold)
        self.boundary = BoundaryMarker(
            self, self.model, colours.line, script.format_text("labels.boundary"), self.threshold
        )
        self.newcomer = self.build_outlier_marker(
            findings.outlier, self.outlier_x, self.outlier_label
        )
        self.axis = FeatureAxis(self, self._get_break_positions)
        self.scenery = self.axis, self.classes, self.walls, self.rows

    def build_outlier_marker(
        self, group: LabelGroup, x: Source[float], label: Source[float]
    ) -> OutlierMarker:
        """Return the marks of `group` with its mean at `x`. Hypothetical rows are hollow."""
        is_hollow = self.findings.scenario.kind in ("hypothetical", "none")
        offsets = group.x - group.mean
        return OutlierMarker(self, x, label, offsets, self._get_outlier_scale, self.rows, is_hollow)

    def model(self) -> LinearModel:
        """Return the line for the current tracker values."""
        trackers = self.fit, self.outlier_x, self.outlier_label, self.pull
        return self._compute_line_cached(*(tracker.get_value() for tracker in trackers))

    def freeze_line(self) -> None:
        """Copy the current line into `fit` and reset `pull`, so that the outlier no longer affects
        it.
        """
        self.fit.set_value(self.model())
        self.pull.set_value(0)

    def get_fits(self) -> FittedModels:
        """Return both models, fitted with the outlier at its current position and label."""
        return self._fit_with_outlier(
            self.outlier_x.get_value(), round(self.outlier_label.get_value())
        )

    def get_dataset(self) -> Dataset:
        """Return the rows to score: the table, plus the outlier if it is on screen."""
        return (
            self.get_fits().dataset
            if self.newcomer in self.visible_parts
            else self.findings.dataset
        )

    def animate_wall_repair(self, is_intact: bool = True) -> list[Animation]:
        """Return animations that retract the line to [0, 1] and close the walls, or the reverse if
        not `is_intact`.
        """
        trackers = self.line.fraction_below, self.line.fraction_above
        return [animate_tracker(tracker, float(not is_intact)) for tracker in trackers]

    def animate_outlier_entry(self) -> list[Animation]:
        """Return animations that drop the outlier onto its wall, with a flash."""
        label = round(self.outlier_label.get_value())
        drop_rate_func = squish_rate_func(rush_into, 0, 0.5)
        return [
            FadeIn(self.newcomer, shift=(2 * label - 1) * 1.2 * UP, rate_func=drop_rate_func),
            Flash(
                self.map_to_scene(np.array(self.newcomer.get_position(self.transform)))[0],
                color=self.colours.classes[label],
                flash_radius=26 * PX,
                line_length=22 * PX,
                rate_func=squish_rate_func(linear, 0.5, 0.8),
            ),
        ]

    def get_empty_corner(self, transform: DataTransform) -> Point:
        """Return the chart coordinates of a point inset by 20% from a corner of `transform.box`: on
        the side opposite the outlier, and at the bottom if its linear prediction is below 0.5.
        """
        outlier_x, box = self.findings.outlier.mean, transform.box
        prediction = self.findings.fits.without_outlier.linear.evaluate(outlier_x)
        x_fraction = 0.2 if outlier_x > self.findings.dataset.mean else 0.8
        y_fraction = 0.2 if prediction < DEFAULT_THRESHOLD else 0.8
        return box.left + x_fraction * box.width, box.bottom + y_fraction * box.height

    def _compute_line(
        self, base_line: LinearModel, x: float, label: float, refit_progress: float
    ) -> LinearModel:
        if not refit_progress:
            return base_line
        refitted_line = self._fit_with_outlier(x, int(label)).linear
        if label % 1:
            refitted_line = refitted_line.interpolate(self._fit_with_outlier(x, 1).linear, label)
        return base_line.interpolate(refitted_line, refit_progress)

    def _get_displayed_line(self) -> LinearModel:
        line, label_swap = self.model(), self.label_swap.get_value()
        return line.interpolate(line.swap_labels(), label_swap) if label_swap else line

    def _get_break_positions(self) -> BreakPositions:
        is_visible = self.newcomer in self.visible_parts
        return self.newcomer.get_break_positions(self.transform) if is_visible else NO_BREAKS

    def _get_outlier_scale(self) -> float:
        return 1.0

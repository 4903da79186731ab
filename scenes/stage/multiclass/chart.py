"""The chart for one feature and three classes: a dot plot of the rows, and a curve per class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from manim import ValueTracker

from analysis.multiclass.findings import MulticlassFindings
from analysis.multiclass.models import CLASS_INDICES
from analysis.types import Floats
from scenes.stage.core.axes import XAxis
from scenes.stage.core.bezier_paths import (
    CIRCLE,
    DIAMOND,
    SQUARE,
    Point,
    build_polygon,
    replicate_path,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.curves import ModelCurve, build_curve_path
from scenes.stage.core.shapes import Shape, ShapeGroup
from scenes.stage.core.trackers import ObjectTracker
from scenes.stage.core.transform import DataTransform
from scenes.stage.core.walls import BrickWalls
from scenes.stage.multiclass.models import BlendedModel, ClassCurveModel, compute_sample_x
from why_sigmoid.chart.grouped_dot_plot import GroupedDotPlot, compute_marker_grid
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.narration.script import Script
from why_sigmoid.style.frame import PX, BoundingBox, Frame
from why_sigmoid.style.themes import Theme

CLASS_MARKERS = CIRCLE, DIAMOND, 1.15 * build_polygon((0, 0.9), (-0.95, -0.75), (0.95, -0.75))
COLUMN_WIDTH, MAX_PITCH, MAX_MARKS_PER_COLUMN = 28 * PX, 29 * PX, 45
PADDING_FRACTION = 0.06
STRIP_FRACTION = 0.25
"""The fraction of the box's height that the dot plot takes when it is below the curves."""


@dataclass(frozen=True, eq=False)
class MarkLayout:
    """One row of `geometry` per mark: centre x, centre y, half-width and half-height."""

    geometry: Floats

    def interpolate(self, other: "MarkLayout", alpha: float) -> "MarkLayout":
        return MarkLayout(self.geometry + alpha * (other.geometry - self.geometry))


class MulticlassChart(Chart[MulticlassFindings]):
    """`softmax_alpha` blends the class curves from one-vs-rest lines (0) to softmax (1)."""

    def __init__(self, script: Script[MulticlassFindings], colours: Theme, frame: Frame) -> None:
        findings = script.findings
        inlier_min, inlier_max = findings.dataset.inlier_range
        axis_limits = AxisLimits(
            inlier_min - PADDING_FRACTION * (inlier_max - inlier_min),
            inlier_max + PADDING_FRACTION * (inlier_max - inlier_min),
            0,
            1,
        )
        self.strip_fraction, self.softmax_alpha = ValueTracker(0), ValueTracker(0)
        super().__init__(script, colours, frame, axis_limits, 56 * PX)
        self.findings, self.class_colours = findings, (*colours.classes, colours.third_class)
        self.strip_chart = StripChart(self)
        self.axis = XAxis(
            self.strip_chart,
            script.nouns.feature,
            script.formatter.format_exact,
            findings.valid_range.contains,
        )
        self.dot_plot = GroupedDotPlot.from_dataset(
            findings.dataset, self.full_box.width / COLUMN_WIDTH, MAX_MARKS_PER_COLUMN
        )
        self.mark_layout = ObjectTracker(
            self.compute_mark_layout(self.transform, (0, 0, 0), (1, 1, 1), 0.6)
        )
        self.rows = ShapeGroup(self)
        for class_index, colour in enumerate(self.class_colours):
            self.rows.add_shape(
                self._build_marks,
                self.mark_layout,
                class_index,
                colour=colour,
                role="mark",
                z_offset=-2.5,
            )
        self.curves = [self._build_curve(class_index) for class_index in CLASS_INDICES]
        clipped_curve = ModelCurve(self, findings.fits.one_vs_rest.lines[0], colours.line)
        clipped_curve.clip_to_walls()
        self.walls = BrickWalls(self, clipped_curve)

    @property
    def transform(self) -> DataTransform:
        axis_limits, box = super().transform
        return DataTransform(
            axis_limits,
            box._replace(bottom=box.bottom + self.strip_fraction.get_value() * box.height),
        )

    def get_model(self) -> BlendedModel:
        return BlendedModel(
            self.findings.fits.one_vs_rest,
            self.findings.fits.softmax,
            self.softmax_alpha.get_value(),
        )

    def compute_mark_layout(
        self,
        transform: DataTransform,
        baselines: tuple[int, ...],
        directions: tuple[int, ...],
        height_fraction: float,
    ) -> MarkLayout:
        """Return the layout that stacks each class at its entry in `baselines`.

        Its entry in `directions` is 1 for upwards, -1 for downwards or 0 for centred. A stack of
        all three classes takes at most `height_fraction` of the box.
        """
        dot_plot, available_height = self.dot_plot, height_fraction * transform.box.height
        counts_below, stack_counts = dot_plot.compute_stacks(baselines)
        max_stack_count = dot_plot.compute_stacks((0, 0, 0))[1].max()
        column_width = transform.map_x(transform.view.x_min + dot_plot.bin_width)
        column_width -= transform.box.left
        if dot_plot.has_markers:
            marks_per_row, pitch = compute_marker_grid(
                max_stack_count, column_width, available_height
            )
            pitch = min(pitch, MAX_PITCH)
            x_offsets = (
                counts_below % marks_per_row - (np.minimum(stack_counts, marks_per_row) - 1) / 2
            ) * pitch
            y_offsets = (counts_below // marks_per_row + 0.5) * pitch
            stack_heights = np.ceil(stack_counts / marks_per_row) * pitch
            radii = np.full((len(y_offsets), 2), 0.445 * pitch)
        else:
            x_offsets, row_height = np.zeros(len(counts_below)), available_height / max_stack_count
            y_offsets = (counts_below + dot_plot.row_count / 2) * row_height
            stack_heights = stack_counts * row_height
            radii = np.column_stack(
                [
                    x_offsets + 0.44 * column_width,
                    np.maximum(dot_plot.row_count * row_height / 2, PX),
                ]
            )
        signs = np.array(directions)[dot_plot.label]
        baseline_y = transform.map_y(np.array(baselines, float)[dot_plot.label])
        y = baseline_y + np.where(
            signs, signs * (y_offsets + 2 * PX), y_offsets - stack_heights / 2
        )
        return MarkLayout(np.column_stack([transform.map_x(dot_plot.x) + x_offsets, y, radii]))

    def compute_strip_layout(self, box: BoundingBox) -> MarkLayout:
        transform = DataTransform(self.transform.view._replace(y_min=0, y_max=1), box)
        return self.compute_mark_layout(transform, (0, 0, 0), (1, 1, 1), 0.92 * STRIP_FRACTION)

    def make_stack_anchor(self, class_index: int) -> Callable[[DataTransform], Point]:
        """Return an anchor at the mean x of class `class_index`, level with the top of its tallest
        stack.
        """

        def get_anchor(transform: DataTransform) -> Point:
            class_mask = self.dot_plot.label == class_index
            x, y, _, half_heights = self.mark_layout.get_value().geometry[class_mask].T
            if not class_mask.any():
                return transform.box.centre
            mean_x = np.average(x, weights=self.dot_plot.row_count[class_mask])
            return float(mean_x), float((y + half_heights).max())

        return get_anchor

    def _build_marks(self, _: DataTransform, layout: MarkLayout, class_index: int) -> Floats:
        geometry = layout.geometry[self.dot_plot.label == class_index]
        marker = CLASS_MARKERS[class_index] if self.dot_plot.has_markers else SQUARE
        return replicate_path(marker, geometry[:, :2], geometry[:, 2:])

    def _build_curve(self, class_index: int) -> Shape:
        def get_class_model() -> ClassCurveModel:
            model = self.get_model()
            return ClassCurveModel(
                model, class_index, tuple(compute_sample_x(*self.transform.view[:2], model))
            )

        return Shape(
            self,
            build_curve_path,
            get_class_model,
            colour=self.class_colours[class_index],
            stroke_width=5,
        )


class StripChart(Chart[MulticlassFindings]):
    """The strip below the curves of `parent`, with the same x limits."""

    def __init__(self, parent_chart: MulticlassChart) -> None:
        self._parent_chart = parent_chart
        super().__init__(
            parent_chart.script,
            parent_chart.colours,
            parent_chart.frame,
            parent_chart.transform.view,
            0,
        )

    @property
    def transform(self) -> DataTransform:
        axis_limits, box = self._parent_chart.transform
        return DataTransform(
            axis_limits,
            box._replace(bottom=self._parent_chart.box.get_value().bottom, top=box.bottom),
        )

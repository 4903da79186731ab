"""The dot plot of the table's rows, stacked outwards from each wall."""

import math
from collections.abc import Callable

import numpy as np
from manim import ValueTracker

from analysis.binary.findings import BinaryFindings
from analysis.models.dataset import Dataset
from analysis.models.metrics import predict_positive
from analysis.models.regression import DEFAULT_THRESHOLD, BinaryModel, LinearModel
from analysis.types import Booleans, Floats
from scenes.stage.core.bezier_paths import (
    CIRCLE,
    DIAMOND,
    SQUARE,
    Point,
    build_polyline,
    build_rectangle,
    concatenate_paths,
    replicate_path,
    stack_points,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.easing import inverse_lerp
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.dot_plot import compute_dot_plot
from why_sigmoid.style.frame import PX
from why_sigmoid.views import far_view

CLASS_MARKERS = CIRCLE, DIAMOND
MARK_RADIUS = 13 * PX
MIN_LARGE_RADIUS = 9 * PX
MAX_RINGED_ROWS, RING_GAP = 24, 7 * PX
CROSS = 0.8 * concatenate_paths(build_polyline((-1, -1), (1, 1)), build_polyline((-1, 1), (1, -1)))
RESTACK_RADIUS = 6 * PX
MIN_HALF_WIDTH, MIN_MARKER_RADIUS, MIN_BAR_WIDTH = 0.85 * PX, 2 * PX, 7 * PX
WALL_CLEARANCE = 20 * PX


def compute_stack_height(transform: DataTransform) -> float:
    """Return the smaller of the distances from y = 1 to the top of `transform.box` and from y = 0
    to its bottom, in Manim units.
    """
    return min(
        transform.box.top - transform.map_y(1.0), transform.map_y(0.0) - transform.box.bottom
    )


class _DotPlotLayout:
    """The dot plot computed for one view. Other views rescale it."""

    def __init__(self, dataset: Dataset, transform: DataTransform) -> None:
        self.x_scale = transform.box.width / transform.view.x_span
        self.dot_plot = compute_dot_plot(
            dataset, self.x_scale / PX, (compute_stack_height(transform) - WALL_CLEARANCE) / PX - 8
        )
        self._max_height = max(stack.height.max() for stack in self.dot_plot.classes) * PX + 8 * PX
        self._column_gaps = [
            self._compute_column_gaps(stack.plotted_x) for stack in self.dot_plot.classes
        ]

    def compute_height_scale(self, available_height: float) -> float:
        return float(min(1.0, available_height / self._max_height))

    def compute_geometry(self, label: int, x_scale: float, available_height: float) -> Floats:
        """Return a row per mark or bar of class `label`: data x, distance from the wall, half-width
        and half-height.
        """
        stack, y_scale = self.dot_plot.classes[label], self.compute_height_scale(available_height)
        heights = stack.height * PX * y_scale
        if self.dot_plot.pitch is None:
            heights = half_heights = np.maximum(heights, 3 * PX) / 2
            half_widths = np.full(
                len(heights), max(MIN_HALF_WIDTH, 0.41 * self.dot_plot.bin_width * x_scale)
            )
        else:
            radius = 0.445 * self.dot_plot.pitch * PX
            half_widths = np.clip(
                0.445 * self._column_gaps[label] * x_scale, MIN_HALF_WIDTH, radius
            )
            half_heights = np.minimum(
                radius * y_scale, np.maximum(half_widths, min(radius, MIN_LARGE_RADIUS))
            )
            half_widths = np.minimum(half_widths, half_heights)
        return np.column_stack([stack.plotted_x, heights, half_widths, half_heights])

    def _compute_column_gaps(self, x: Floats) -> Floats:
        """Return the distance in data units from each `x` to the nearest other column, which limits
        its mark's width.
        """
        column_x, min_gap = np.unique(x), self.dot_plot.bin_width
        column_gaps = np.diff(column_x, prepend=-np.inf, append=np.inf)
        nearest_gaps = np.minimum(column_gaps[:-1], column_gaps[1:])[column_x.searchsorted(x)]
        # Cap the gaps at a common value, so that mark size does not suggest a weight.
        typical_gap = np.quantile(nearest_gaps, 0.3, method="lower")
        return np.asarray(np.clip(nearest_gaps, min_gap, max(min_gap, typical_gap)))


class RowMarks(ShapeGroup):
    """A mark per row of the table, or a bar per bin if there are too many rows."""

    chart: Chart[BinaryFindings]

    def __init__(
        self,
        chart: Chart[BinaryFindings],
        label_swap: ValueTracker,
        build_progress: ValueTracker | None = None,
    ) -> None:
        """Small marks move outwards as `build_progress` rises, so that the bricks do not
        hide them.
        """
        super().__init__(chart)
        findings, self._build_progress = chart.script.findings, build_progress or ValueTracker(1)
        self._near_layout = self._far_layout = _DotPlotLayout(findings.dataset, chart.transform)
        self.dot_plot = self._near_layout.dot_plot
        if self.has_large_marks and chart.script.claims["has_outlier"]:
            far_layout = _DotPlotLayout(
                findings.dataset, chart.transform._replace(view=far_view(findings))
            )
            min_half_width = min(
                self._near_layout.compute_geometry(label, far_layout.x_scale, np.inf)[:, 2].min()
                for label in (0, 1)
            )
            if (
                min_half_width < RESTACK_RADIUS
                and far_layout.dot_plot.pitch
                and far_layout.x_scale < self._near_layout.x_scale / 2
            ):
                self._far_layout = far_layout

        def build_path(transform: DataTransform, label: int, label_swap: float, _: float) -> Floats:
            return self.build_marks(transform, label, label_swap)

        for label in 0, 1:
            colour, z_offset = chart.colours.classes[label], 0 if self.has_large_marks else -2.5
            self.add_shape(
                build_path,
                label,
                label_swap,
                self._build_progress,
                colour=colour,
                role="mark",
                z_offset=z_offset,
            )

    @property
    def has_large_marks(self) -> bool:
        """Whether the dot plot's pitch exceeds 2 × `MIN_LARGE_RADIUS`; false for bars. Smaller
        marks get a lower z-index than the curves, which they would otherwise hide.
        """
        return (self.dot_plot.pitch or 0) * PX > 2 * MIN_LARGE_RADIUS

    def compute_height_scale(self, transform: DataTransform) -> float:
        """Return the factor by which small marks or bars are flattened to fit `transform`."""
        available_height = compute_stack_height(transform) - WALL_CLEARANCE
        return self._near_layout.compute_height_scale(max(PX, available_height))

    def compute_mark_geometry(
        self, transform: DataTransform, label: int, label_swap: float = 0
    ) -> tuple[Floats, Floats]:
        """Return the centres and the half-extents of the marks or bars of class `label`, each of
        shape (count, 2).
        """
        wall_y = label + label_swap * (1 - 2 * label)
        x_scale = transform.box.width / transform.view.x_span
        clearance = 0 if self.has_large_marks else WALL_CLEARANCE * self._build_progress.get_value()
        geometry = self._near_layout.compute_geometry(
            label, x_scale, compute_stack_height(transform) - clearance
        )
        if self._far_layout is not self._near_layout:
            # Zooming out would make the marks too narrow, so blend towards the restacked layout.
            stretched_width = transform.view.x_span * self._near_layout.x_scale
            max_stretch = self._near_layout.x_scale / self._far_layout.x_scale
            alpha = inverse_lerp(
                math.log(stretched_width / self.chart.full_box.width), 0.5, math.log(max_stretch)
            )
            geometry += alpha * (
                self._far_layout.compute_geometry(label, x_scale, compute_stack_height(transform))
                - geometry
            )
        # When the walls are close together, offset the classes so that they do not overlap.
        clearance = max(
            clearance, geometry[:, 3].max() - (transform.map_y(1.0) - transform.map_y(0.0)) / 2
        )
        y = transform.map_y(wall_y) + (2 * wall_y - 1) * (geometry[:, 1] + clearance)
        return stack_points(transform.map_x(geometry[:, 0]), y), geometry[:, 2:]

    def build_marks(
        self,
        transform: DataTransform,
        label: int,
        label_swap: float = 0,
        mask: Booleans | bool = True,
    ) -> Floats:
        centres, radii = self.compute_mark_geometry(transform, label, label_swap)
        is_visible = (
            mask & (centres[:, 0] >= transform.box.left) & (centres[:, 0] <= transform.box.right)
        )
        if self.dot_plot.pitch and radii[:, 0].max() > MIN_MARKER_RADIUS:
            return replicate_path(CLASS_MARKERS[label], centres[is_visible], radii[is_visible])
        # Marks too narrow to show a shape become adjacent rectangles, which form solid bars.
        centres, radii = centres[is_visible], radii[is_visible] * 1.12
        if len(centres) and max(np.ptp(centres[:, 0]), 2 * radii[:, 0].max()) < MIN_BAR_WIDTH:
            x = centres[:, 0].mean()
            y_edges = np.hstack([centres[:, 1] + sign * radii[:, 1] for sign in (-1, 1)])
            return build_rectangle(
                x - MIN_BAR_WIDTH / 2, y_edges.min(), x + MIN_BAR_WIDTH / 2, y_edges.max()
            )
        return replicate_path(SQUARE, centres, radii)


class HighlightedMarks(ShapeGroup):
    """Redraws the marks of selected rows in the warning colour, and in a different shape.

    On a table of at most `MAX_RINGED_ROWS` rows, each gets a ring. On a larger table, a mark
    becomes `dense_marker`, a stroked path of unit radius, and a histogram bar becomes an outline.
    """

    def __init__(
        self,
        row_marks: RowMarks,
        compute_mask: Callable[[Floats, int], Booleans],
        dense_marker: Floats,
    ) -> None:
        """`compute_mask(x, label)` selects among the rows of class `label` at `x`."""
        super().__init__(chart := row_marks.chart)
        self._dot_plot, self._compute_mask = row_marks.dot_plot, compute_mask
        pitch, colours = row_marks.dot_plot.pitch, chart.colours
        has_rings = bool(pitch) and len(chart.script.findings.dataset) <= MAX_RINGED_ROWS

        def build_fills(transform: DataTransform, label: int, mask_bytes: bytes) -> Floats:
            return row_marks.build_marks(transform, label, mask=np.frombuffer(mask_bytes, bool))

        def build_outlines(transform: DataTransform, label: int, mask_bytes: bytes) -> Floats:
            centres, radii = row_marks.compute_mark_geometry(transform, label)
            x, box = centres[:, 0], transform.box
            is_visible = np.frombuffer(mask_bytes, bool) & (x >= box.left) & (x <= box.right)
            centres, radii = centres[is_visible], radii[is_visible]
            if has_rings:
                return replicate_path(CIRCLE, centres, radii[:, 1:] + RING_GAP)
            return replicate_path(dense_marker if pitch else SQUARE, centres, radii)

        z_offset = 0.1 if row_marks.has_large_marks else -2.45
        for label in 0, 1:
            sources = label, lambda label=label: self._get_mask(label).tobytes()
            self.add_shape(
                build_fills,
                *sources,
                colour=colours.danger if has_rings else colours.background,
                role="mark",
                z_offset=z_offset,
            )
            self.add_shape(
                build_outlines,
                *sources,
                colour=colours.danger,
                stroke_width=3 if has_rings or not pitch else max(2, pitch / 6),
                role="mark",
                z_offset=z_offset + 0.02,
            )

    def find_median_mark(self) -> Point | None:
        """Return the data coordinates of the median selected mark, or `None` unless the selected
        marks are in exactly one class.
        """
        points = [
            (float(np.quantile(stack.plotted_x[mask], 0.5, method="lower")), label)
            for label, stack in enumerate(self._dot_plot.classes)
            if (mask := self._get_mask(label)).any()
        ]
        return points[0] if len(points) == 1 else None

    def _get_mask(self, label: int) -> Booleans:
        return self._compute_mask(self._dot_plot.classes[label].x, label)


class MisclassifiedMarks(HighlightedMarks):
    """Highlights the rows that `model` misclassifies at `threshold`."""

    def __init__(
        self,
        row_marks: RowMarks,
        model: Source[BinaryModel],
        threshold: Source[float] = DEFAULT_THRESHOLD,
    ) -> None:
        dataset = row_marks.chart.script.findings.dataset
        get_model, get_threshold = make_getter(model), make_getter(threshold)

        def compute_mask(x: Floats, label: int) -> Booleans:
            return np.asarray(predict_positive(get_model(), x, dataset, get_threshold()) != label)

        super().__init__(row_marks, compute_mask, CROSS)


class OutOfBoundsMarks(HighlightedMarks):
    """Highlights the rows for which `line` predicts a value outside [0, 1]. On a table of at most
    `MAX_RINGED_ROWS` rows, a stem joins each to its prediction.
    """

    def __init__(self, row_marks: RowMarks, line: LinearModel) -> None:
        dataset = row_marks.chart.script.findings.dataset

        def compute_mask(x: Floats, _: int) -> Booleans:
            is_above = predict_positive(line, x, dataset, 1.0)
            return is_above | predict_positive(line.swap_labels(), x, dataset, 1.0)

        def build_stems(transform: DataTransform) -> Floats:
            return concatenate_paths(
                *(
                    build_polyline(
                        transform.map_point(x, label), transform.map_clamped(x, line.evaluate(x))
                    )
                    for label, stack in enumerate(row_marks.dot_plot.classes)
                    for x in stack.x[self._get_mask(label)].tolist()
                    if transform.view.contains_x(x)
                )
            )

        super().__init__(row_marks, compute_mask, 0.8 * SQUARE)
        if len(dataset) <= MAX_RINGED_ROWS:
            self.add_shape(build_stems, colour=self.chart.colours.danger, stroke_width=3)

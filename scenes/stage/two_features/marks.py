"""The marks of the table's rows and of the outliers on a scatter chart."""

import math

import numpy as np
from manim import ValueTracker

from analysis.types import Booleans, Floats
from scenes.stage.core.bezier_paths import (
    CIRCLE,
    COARSE_CIRCLE,
    DIAMOND,
    Point,
    build_arrow,
    concatenate_paths,
    replicate_path,
)
from scenes.stage.core.outlier_style import HOLLOW_STROKE_WIDTH, MAX_ENLARGED_MARKS
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.transform import DataTransform
from scenes.stage.two_features.chart import ScatterChart, get_view_corners
from why_sigmoid.style.frame import PX

CLASS_MARKERS = COARSE_CIRCLE, DIAMOND
OUTLIER_RADIUS, MAX_CLUSTER_RADIUS = 13 * PX, 48 * PX
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class ScatterMarks(ShapeGroup):
    """A mark per row. Duplicate points are spread around their position, so that none is hidden."""

    def __init__(self, chart: ScatterChart) -> None:
        super().__init__(chart)
        self._scatter_chart = chart
        self._dataset = chart.findings.plotted_rows
        self.reveal_progress = ValueTracker(1)
        self.positive_height = ValueTracker(0)
        """The height of the class 1 marks above the base plane."""
        self._points, self._radius = _spread_duplicates(
            self._dataset.points, chart.transform, _compute_mark_radius(chart)
        )
        for label, colour in enumerate(chart.colours.classes):
            self.add(self.build_subset(self._dataset.y == label, colour))

    def build_subset(self, mask: Booleans, colour: str, is_ring: bool = False) -> ShapeGroup:
        """Return the marks of the rows in `mask` in `colour`, or a ring around each if
        `is_ring`.
        """
        chart, labels = self._scatter_chart, self._dataset.y

        def build_marks(
            transform: DataTransform, tilt: float, positive_height: float, reveal_progress: float
        ) -> Floats:
            min_corner, max_corner = get_view_corners(transform.view)
            radius_scale = (
                np.prod(
                    np.ptp(get_view_corners(chart.near_view), axis=0) / (max_corner - min_corner)
                )
                ** 0.25
            )
            radius = max(3 * PX, self._radius * radius_scale)
            normalised_points = (self._points - min_corner) / (max_corner - min_corner)
            radii = radius * np.clip(4 * reveal_progress - 3 * normalised_points[:, :1], 0, 1)
            is_visible = (
                mask & (np.abs(normalised_points - 0.5) <= 0.5).all(axis=1) & (radii[:, 0] > 0)
            )
            centres = chart.project_points(
                transform, tilt, self._points, np.where(labels, positive_height, 0.0)
            )
            if is_ring:
                return replicate_path(CIRCLE, centres[is_visible], radii[is_visible] + 5 * PX)
            class_masks = (is_visible & ~labels, is_visible & labels)
            return concatenate_paths(
                *(
                    replicate_path(CLASS_MARKERS[label], centres[class_mask], radii[class_mask])
                    for label, class_mask in enumerate(class_masks)
                )
            )

        shape_group = ShapeGroup(chart)
        sources = chart.tilt, self.positive_height, self.reveal_progress
        shape_group.add_shape(
            build_marks,
            *sources,
            colour=colour,
            stroke_width=3 * is_ring,
            role="mark",
            z_offset=-2.5,
        )
        return shape_group

    def compute_class_median(self, label: int) -> Floats:
        return np.asarray(np.median(self._dataset.points[self._dataset.y == label], axis=0))


def _compute_mark_radius(chart: ScatterChart) -> float:
    area_per_row = chart.full_box.width * chart.full_box.height / len(chart.findings.plotted_rows)
    return min(12 * PX, max(4.5 * PX, 0.115 * math.sqrt(area_per_row)))


def _compute_spiral_offsets(ranks: Floats, radius: float) -> Floats:
    """Return the (x, y) offset of each of `ranks` on a Vogel spiral of marks of `radius`."""
    directions = np.column_stack([np.cos(GOLDEN_ANGLE * ranks), np.sin(GOLDEN_ANGLE * ranks)])
    return np.asarray(1.25 * radius * np.sqrt(ranks + 0.5)[:, None] * directions)


def _spread_duplicates(
    points: Floats, transform: DataTransform, radius: float
) -> tuple[Floats, float]:
    """Return `points` with duplicates arranged on a Vogel spiral, and a mark radius, at most
    `radius`, that fits it.
    """
    axis_scales = np.array([transform.box.width, transform.box.height]) / np.ptp(
        get_view_corners(transform.view), axis=0
    )
    _, group_indices, group_sizes = np.unique(
        points, axis=0, return_inverse=True, return_counts=True
    )
    sort_order = np.argsort(group_indices.ravel(), kind="stable")
    rank_in_group = np.empty(len(points))
    rank_in_group[sort_order] = np.arange(len(points)) - np.repeat(
        group_sizes.cumsum() - group_sizes, group_sizes
    )
    min_gaps = np.array(
        [np.diff(np.unique(feature_values)).min(initial=np.inf) for feature_values in points.T]
    )
    max_spread = min(max(0.48 * float((min_gaps * axis_scales).min()), 20 * PX), 45 * PX)
    radius = min(radius, max(3 * PX, max_spread / (1.25 * math.sqrt(group_sizes.max()))))
    is_duplicate = group_sizes[group_indices.ravel()] > 1
    offsets = _compute_spiral_offsets(rank_in_group, radius) * is_duplicate[:, None]
    return points + offsets / axis_scales, radius


class OutlierMarker2D(ShapeGroup):
    """The marks of the outliers. Out of view, they are clamped to the chart's edge with
    an arrow.

    A group of over `MAX_ENLARGED_MARKS` rows is sampled and sized like the table's rows. Coincident
    rows form a spiral, and hypothetical rows are hollow.
    """

    def __init__(self, chart: ScatterChart) -> None:
        super().__init__(chart)
        scenario = chart.findings.scenario
        assert scenario is not None
        self._points, self.label = scenario.outlier.points, int(scenario.outlier.y[0])
        radius = OUTLIER_RADIUS
        if len(self._points) > MAX_ENLARGED_MARKS:
            sample_fraction = len(chart.findings.plotted_rows) / len(chart.findings.dataset)
            mark_count = max(MAX_ENLARGED_MARKS, round(sample_fraction * len(self._points)))
            self._points = self._points[
                np.linspace(0, len(self._points) - 1, mark_count).round().astype(int)
            ]
            radius = _compute_mark_radius(chart)
        offsets = np.zeros(self._points.shape)
        if len(self._points) > 1 and not np.ptp(self._points, axis=0).any():
            radius = min(radius, MAX_CLUSTER_RADIUS / (1.25 * math.sqrt(len(self._points))))
            offsets = _compute_spiral_offsets(np.arange(float(len(self._points))), radius)
        self._cluster_radius = float(np.abs(offsets).max())
        self._start_points = (
            self._points if scenario.original_point is None else scenario.original_point
        )
        self.travel_progress = ValueTracker(1)
        """Moves a mistyped row from its correct position (0) to its outlying one (1)."""
        self.class_colour = colour = chart.colours.classes[self.label]

        def build_marks(transform: DataTransform, _: float) -> Floats:
            return replicate_path(
                CLASS_MARKERS[self.label],
                self._compute_clamped_centres(transform) + offsets,
                radius,
            )

        def build_overflow_arrow(transform: DataTransform, _: float) -> Floats:
            position = complex(*self.get_position(transform))
            direction = complex(*self._compute_centres(transform).mean(axis=0)) - position
            if abs(direction) < OUTLIER_RADIUS:
                return concatenate_paths()
            tail, tip = (
                position
                + direction / abs(direction) * (self._cluster_radius + OUTLIER_RADIUS * distance)
                for distance in (1.6, 3.6)
            )
            return build_arrow((tail.real, tail.imag), (tip.real, tip.imag), 11 * PX)

        stroke_width = HOLLOW_STROKE_WIDTH * (scenario.kind == "hypothetical")
        self.add_shape(
            build_marks, self.travel_progress, colour=colour, stroke_width=stroke_width, role="mark"
        )
        self.add_shape(
            build_overflow_arrow, self.travel_progress, colour=colour, stroke_width=3.5, role="mark"
        )

    def get_position(self, transform: DataTransform) -> Point:
        x, y = self._compute_clamped_centres(transform).mean(axis=0)
        return x, y

    def _compute_centres(self, transform: DataTransform) -> Floats:
        x, y = (
            self._start_points
            + self.travel_progress.get_value() * (self._points - self._start_points)
        ).T
        return np.column_stack([transform.map_x(x), transform.map_y(y)])

    def _compute_clamped_centres(self, transform: DataTransform) -> Floats:
        centres = self._compute_centres(transform)
        min_corner = np.array(transform.box[:2])
        max_corner = np.array(transform.box[2:])
        overflow = np.maximum(centres - max_corner, min_corner - centres).max(axis=1, keepdims=True)
        margin = self._cluster_radius + OUTLIER_RADIUS
        inset = np.clip(overflow + OUTLIER_RADIUS, 0, margin + 3 * OUTLIER_RADIUS)
        return np.asarray(np.clip(centres, min_corner + inset, max_corner - inset))

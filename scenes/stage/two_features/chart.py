"""A scatter chart of two features, which tilts to show the prediction as a third axis."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from manim import ValueTracker

from analysis.two_features.findings import TwoFeatureFindings
from analysis.types import Floats
from scenes.stage.core.axes import GUTTER_GAP, TICK_FONT
from scenes.stage.core.chart import Chart
from scenes.stage.core.text import measure_text_width
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.chart.ticks import iter_ticks
from why_sigmoid.narration.script import Script
from why_sigmoid.style.frame import PX, Frame
from why_sigmoid.style.themes import Theme

PADDING_FRACTION, NOTE_MARGIN_FRACTION = 0.06, 0.3
TILTED_DEPTH, TILTED_UNIT_HEIGHT, TILTED_SHEAR = 0.3, 0.42, 0.24
"""At full tilt: the depth of the base plane, the height of a prediction of 1, and the shear, as
fractions of the box.
"""
MAX_GRADIENT_ANGLE = math.radians(20)
MAX_ZOOM_OUT = 3.0
MIN_TICK_SPACING = 110 * PX


class ScatterChart(Chart[TwoFeatureFindings]):
    """`tilt` moves the camera from a top view (0) to an oblique view (1)."""

    def __init__(self, script: Script[TwoFeatureFindings], colours: Theme, frame: Frame) -> None:
        findings = script.findings
        self.findings, self.tilt = findings, ValueTracker(0)
        self.near_view = _compute_near_view(findings, frame)
        self.far_view = _expand_view(self.near_view, findings.outlier.points)
        format_value = script.formatters[1].format_exact
        tick_values = (
            y
            for axis_limits in (self.near_view, self.far_view)
            for y, _ in compute_y_ticks(axis_limits, frame.height)
        )
        max_label_width = max(measure_text_width(format_value(y), TICK_FONT) for y in tick_values)
        super().__init__(
            script, colours, frame, self.near_view, max_label_width + GUTTER_GAP + 56 * PX
        )
        zoom_factors = np.ptp(get_view_corners(self.far_view), axis=0) / np.ptp(
            get_view_corners(self.near_view), axis=0
        )
        self.refit_view = self.near_view if zoom_factors.max() > MAX_ZOOM_OUT else self.far_view
        """The limits for showing a refit: `far_view`, unless that zooms out by more than
        `MAX_ZOOM_OUT`.
        """
        self._rotation, self._shear = self._choose_orientation()

    def project_points(
        self, transform: DataTransform, tilt: float, points: Floats, heights: Floats | float
    ) -> Floats:
        """Return the chart coordinates, of shape (count, 2), of the feature `points` at `heights`
        above the base plane.
        """
        min_corner, origin, basis, unit_height = _compute_projection(
            transform, tilt, self._rotation, self._shear
        )
        projected_points = (points - min_corner).dot(basis) + origin
        projected_points[:, 1] += unit_height * (heights - 0.5)
        return np.asarray(projected_points)

    def _choose_orientation(self) -> tuple[float, float]:
        """Return the smallest rotation in radians, and the shear, that show the fitted plane's
        slope from the side and above.
        """
        min_corner, max_corner = get_view_corners(self.near_view)
        gradient = complex(
            *self.findings.fits.without_outlier.linear.slopes * (max_corner - min_corner)
        )
        x_sign = 1 if gradient.real >= 0 else -1
        angle = math.atan2(gradient.imag, abs(gradient.real))
        rotation = x_sign * (min(max(angle, 0), MAX_GRADIENT_ANGLE) - angle)
        # Rotation already conveys depth, so the shear decreases as the rotation increases.
        return rotation, -x_sign * TILTED_SHEAR * max(0, 1 - 2 * abs(math.sin(2 * rotation)))


@lru_cache(maxsize=2)
def _compute_projection(
    transform: DataTransform, tilt: float, rotation: float, shear: float
) -> tuple[Floats, Floats, Floats, float]:
    """Return `(low, origin, basis, unit_height)`: the lower left corner of the view in data and in
    chart coordinates, the (2, 2) matrix from feature offsets to chart offsets, and the height of a
    prediction of 1 in Manim units.
    """
    min_corner, max_corner = get_view_corners(transform.view)
    cos = math.cos(rotation * tilt)
    sin = math.sin(rotation * tilt)
    rotation_matrix = np.array([[cos, sin], [-sin, cos]]) / (abs(cos) + abs(sin))
    tilt_matrix = np.array(
        [[1 - abs(shear) * tilt, 0], [shear * tilt, 1 + tilt * (TILTED_DEPTH - 1)]]
    )
    edge_vectors = rotation_matrix @ tilt_matrix * (transform.box.width, transform.box.height)
    origin = transform.box.centre - edge_vectors.sum(axis=0) / 2
    return (
        min_corner,
        origin,
        edge_vectors / (max_corner - min_corner)[:, None],
        TILTED_UNIT_HEIGHT * tilt * transform.box.height,
    )


@lru_cache(maxsize=8)
def get_view_corners(axis_limits: AxisLimits) -> tuple[Floats, Floats]:
    """Return the lower left and upper right corners of `axis_limits`, in data coordinates."""
    return np.array([axis_limits.x_min, axis_limits.y_min]), np.array(
        [axis_limits.x_max, axis_limits.y_max]
    )


def _compute_near_view(findings: TwoFeatureFindings, frame: Frame) -> AxisLimits:
    """Return limits that contain the inliers, with a margin for notes along the longer side of
    `frame`.
    """
    min_corner, max_corner = np.array(
        [dataset.inlier_range for dataset in findings.feature_datasets]
    ).T
    outlier_points = findings.outlier.points
    note_margin = np.array(
        [0, NOTE_MARGIN_FRACTION] if frame.is_portrait else [NOTE_MARGIN_FRACTION, 0]
    )
    # Reserve extra padding on each side where an outlier is clamped to the edge.
    lower_padding, upper_padding = (
        PADDING_FRACTION * is_outside.any(axis=0)
        for is_outside in (outlier_points < min_corner, outlier_points > max_corner)
    )
    span = max_corner - min_corner
    min_corner = min_corner - (PADDING_FRACTION + 1.5 * lower_padding) * span
    max_corner = max_corner + (PADDING_FRACTION + np.maximum(note_margin, 2 * upper_padding)) * span
    return AxisLimits(
        float(min_corner[0]), float(max_corner[0]), float(min_corner[1]), float(max_corner[1])
    )


def _expand_view(axis_limits: AxisLimits, points: Floats) -> AxisLimits:
    extreme_points = np.vstack([*get_view_corners(axis_limits), points])
    padding = PADDING_FRACTION * np.ptp(extreme_points, axis=0)
    extreme_points = np.vstack([extreme_points, points - padding, points + padding])
    left, bottom = extreme_points.min(axis=0).tolist()
    right, top = extreme_points.max(axis=0).tolist()
    return AxisLimits(left, right, bottom, top)


def compute_y_ticks(axis_limits: AxisLimits, axis_length: float) -> Iterator[tuple[float, float]]:
    return iter_ticks(
        AxisLimits(axis_limits.y_min, axis_limits.y_max), axis_length, lambda _: MIN_TICK_SPACING
    )

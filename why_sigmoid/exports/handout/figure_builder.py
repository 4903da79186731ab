"""Conversion of a figure from data coordinates to the JSON that assets/handout/figure.typ draws."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.regression import BinaryModel, FloatOrArray, LinearModel
from analysis.types import Floats
from why_sigmoid.chart.dot_plot import compute_dot_plot
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.chart.ticks import iter_ticks

WIDTH, HEIGHT = 236, 76
"""The plot area's width and height, in PDF points."""
POINTS_PER_PIXEL = 0.2
"""The size of one dot plot pixel, in PDF points."""
MIN_BAR_PIXELS = 9
"""Minimum height of a histogram bar in pixels, so that small counts are visible in print."""
TICK_CHARACTER_WIDTH = 4.4
MAX_BLOCK_PITCH = 4
FRAME_PADDING = 4
"""The distance from an outlier group to its frame, in PDF points."""


@dataclass
class FigureData:
    """A figure in points, from the top left corner of its plot area."""

    x_title: str
    size: tuple[int, int] = WIDTH, HEIGHT
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)
    shaded_regions: list[tuple[float, float, float, float]] = field(default_factory=list)
    """One (left, top, right, bottom) per shaded rectangle."""
    curves: list[tuple[str, list[list[float]]]] = field(default_factory=list)
    """One (stroke style, list of [x, y] vertices) per polyline."""
    bars: list[tuple[int, float, float, float, float]] = field(default_factory=list)
    """One (class label, left, top, right, bottom) per histogram bar."""
    markers: list[tuple[str, float, float, float]] = field(default_factory=list)
    """One (marker style, x, y, size) per marker."""
    legend: list[tuple[str, str]] = field(default_factory=list)
    """One (stroke or marker style, text) per legend entry."""
    has_bars: bool = False
    alt_sentences: list[str] = field(default_factory=list)


class FigureBuilder:
    def __init__(self, axis_limits: AxisLimits, x_title: str) -> None:
        self.view = axis_limits
        self.data = FigureData(x_title)
        self.x_tick_values: list[float] = []

    def map_x(self, x: FloatOrArray) -> FloatOrArray:
        return (x - self.view.x_min) / self.view.x_span * WIDTH

    def map_y(self, y: FloatOrArray) -> FloatOrArray:
        return (self.view.y_max - y) / (self.view.y_max - self.view.y_min) * HEIGHT

    def add_x_ticks(self, format_tick: Callable[[float], str]) -> None:
        axis_limits = self.view

        def get_min_spacing(tick_step: float) -> float:
            outermost_ticks = (
                round(x / tick_step) * tick_step
                for x in (axis_limits.x_min + tick_step, axis_limits.x_max)
            )
            return 14 + TICK_CHARACTER_WIDTH * max(len(format_tick(x)) for x in outermost_ticks)

        self.x_tick_values = sorted(x for x, _ in iter_ticks(axis_limits, WIDTH, get_min_spacing))
        self.data.x_ticks = [
            (_snap_to_pixel(self.map_x(x)), format_tick(x)) for x in self.x_tick_values
        ]

    def add_curve(self, style_name: str, x: Floats, y: Floats, legend_text: str = "") -> None:
        points = np.column_stack([self.map_x(x), self.map_y(y)]).round(2)
        self.data.curves.append((style_name, points.tolist()))
        self.add_legend_entry(style_name, legend_text)

    def add_model(self, style_name: str, model: BinaryModel, legend_text: str) -> None:
        """Add the prediction curve of `model` with the stroke `style_name`, clipped to y in [-1,
        2].

        Samples are evenly spaced both in x and in the linear predictor, to resolve steep segments.
        """
        predictor_range = (-1, 2) if isinstance(model, LinearModel) else (-12, 12)
        crossing_x_values = map(
            model.linear_predictor.find_crossing, np.linspace(*predictor_range, 60)
        )
        x_grid = np.linspace(self.view.x_min, self.view.x_max, 40)
        x = np.unique([*x_grid, *filter(self.view.contains_x, crossing_x_values)])
        self.add_curve(style_name, x, np.clip(model.evaluate(x), -1, 2), legend_text)

    def add_boundary(self, style_name: str, model: BinaryModel, legend_text: str = "") -> None:
        """Add a vertical line at the decision boundary of `model`, if that is in the view."""
        if (x := model.boundary) is not None and self.view.contains_x(x):
            self.add_curve(style_name, np.full(2, x), np.array([0, 1]), legend_text)

    def add_marker(self, style_name: str, x: float, y: float, marker_size: float) -> None:
        self.data.markers.append(
            (style_name, _snap_to_pixel(self.map_x(x)), self.map_y(y), marker_size)
        )

    def add_marker_block(self, group: LabelGroup) -> float:
        """Add a square block with one marker per row of `group`, centred on its mean x.

        Returns the block's width in PDF points.
        """
        column_count = math.ceil(math.sqrt(len(group)))
        pitch = min(MAX_BLOCK_PITCH, 0.85 * self.map_y(1) / column_count)
        centre_x, y_sign = _snap_to_pixel(self.map_x(group.mean)), -1 if group.label else 1
        for index in range(len(group)):
            row_index, column_index = divmod(index, column_count)
            x = centre_x + (column_index - (column_count - 1) / 2) * pitch
            y = self.map_y(group.label) + y_sign * (row_index + 0.5) * pitch
            self.data.markers.append((f"class-{group.label}", x, y, 0.8 * pitch))
        return column_count * pitch

    def add_group_frame(self, group: LabelGroup, legend_text: str, block_width: float = 0) -> None:
        """Add a rectangle around the rows of `group`, widened by `block_width` PDF points."""
        x_padding = FRAME_PADDING + block_width / 2
        left, right = (_snap_to_pixel(x) for x in self.map_x(group.x[[0, -1]]).tolist())
        left, right = max(left - x_padding, 0.5), min(right + x_padding, WIDTH - 0.5)
        inner_y = self.map_y(group.label) + (FRAME_PADDING if group.label else -FRAME_PADDING)
        outer_y = 0.5 if group.label else HEIGHT - 0.5
        corners = [[left, inner_y], [left, outer_y], [right, outer_y], [right, inner_y]]
        self.data.curves.append(("frame", [*corners, corners[0]]))
        self.add_legend_entry("frame", legend_text)

    def add_legend_entry(self, style_name: str, text: str) -> None:
        if text:
            self.data.legend.append((style_name, text))

    def add_dot_plot(self, dataset: Dataset) -> None:
        pixels_per_unit = WIDTH / POINTS_PER_PIXEL / self.view.x_span
        max_height = 0.85 * self.map_y(1) / POINTS_PER_PIXEL
        dot_plot = compute_dot_plot(dataset, pixels_per_unit, max_height)
        half_width = _snap_to_pixel(0.42 * dot_plot.bin_width / self.view.x_span * WIDTH)
        for label, class_layout in enumerate(dot_plot.classes):
            wall_y, y_scale = self.map_y(label), -POINTS_PER_PIXEL if label else POINTS_PER_PIXEL
            x_positions = map(_snap_to_pixel, self.map_x(class_layout.plotted_x).tolist())
            for x, height in zip(x_positions, class_layout.height.tolist(), strict=True):
                if dot_plot.pitch:
                    marker_size = 0.8 * POINTS_PER_PIXEL * dot_plot.pitch
                    self.data.markers.append(
                        (f"class-{label}", x, wall_y + y_scale * height, marker_size)
                    )
                else:
                    top_y, bottom_y = sorted(
                        (wall_y, wall_y + y_scale * max(height, MIN_BAR_PIXELS))
                    )
                    self.data.bars.append((label, x - half_width, top_y, x + half_width, bottom_y))
        self.data.has_bars = not dot_plot.pitch


def _snap_to_pixel(points: float) -> float:
    """Round `points` to a multiple of `POINTS_PER_PIXEL`, so that no exact x value is disclosed."""
    return round(points / POINTS_PER_PIXEL) * POINTS_PER_PIXEL

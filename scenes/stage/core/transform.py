"""The mapping from data coordinates to chart coordinates."""

from typing import NamedTuple

from analysis.models.regression import FloatOrArray
from scenes.stage.core.bezier_paths import Point
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.style.frame import BoundingBox


class DataTransform(NamedTuple):
    """Maps data coordinates within `view` to points in `box`, before the chart mobject itself is
    moved.
    """

    view: AxisLimits
    box: BoundingBox

    def map_x(self, value: FloatOrArray) -> FloatOrArray:
        (x_min, x_max, *_), (left, _, right, _) = self
        return left + (value - x_min) * ((right - left) / (x_max - x_min))

    def map_y(self, value: FloatOrArray) -> FloatOrArray:
        (_, _, y_min, y_max, _), (_, bottom, _, top) = self
        return bottom + (value - y_min) * ((top - bottom) / (y_max - y_min))

    def map_point(self, x: float, y: float) -> Point:
        return self.map_x(x), self.map_y(y)

    def map_clamped(self, x: float, y: float) -> Point:
        """Return the chart coordinates of (`x`, `y`), clamped to `box`."""
        (left, bottom, right, top), (chart_x, chart_y) = self.box, self.map_point(x, y)
        return min(max(chart_x, left), right), min(max(chart_y, bottom), top)

"""Linear and logistic models of two features. `points` always has shape (..., 2)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.models.regression import DEFAULT_THRESHOLD, sigmoid
from analysis.types import Booleans, Floats

TIE_TOLERANCE = 1e-9
_Vertex = tuple[float, float, float]
"""A point's two coordinates, and the model's output there."""


class BinaryModel2D(ABC):
    """A two-class classifier of points, with a linear decision boundary."""

    @property
    @abstractmethod
    def decision_function(self) -> "LinearModel2D":
        """The linear model that is 0 on the decision boundary and positive for class 1."""

    @abstractmethod
    def evaluate(self, points: Floats) -> Floats:
        """Return the model's output at `points`, on the scale of the labels."""

    def predict(self, points: Floats) -> Booleans:
        """Return a boolean mask of the `points` in class 1. Points on the boundary are class 0."""
        return self.decision_function.evaluate(points) > TIE_TOLERANCE


@dataclass(frozen=True, eq=False)
class LinearModel2D(BinaryModel2D):
    """`value_at_centre + slopes · (point - centre)`."""

    centre: Floats
    value_at_centre: float
    slopes: Floats

    def evaluate(self, points: Floats) -> Floats:
        return np.asarray(self.value_at_centre + (points - self.centre).dot(self.slopes))

    @property
    def intercept(self) -> float:
        return float(self.evaluate(np.zeros(2)))

    @property
    def decision_function(self) -> "LinearModel2D":
        return LinearModel2D(self.centre, self.value_at_centre - DEFAULT_THRESHOLD, self.slopes)

    def find_contour(self, output: float, min_corner: Floats, max_corner: Floats) -> Floats:
        """Return the endpoints of the contour at `output`, in the box from `min_corner` to
        `max_corner`.

        The shape is (2, 2), or (0, 2) if the contour misses the box.
        """
        _, intersections = _clip_polygon(self._evaluate_corners(min_corner, max_corner), output, 1)
        return _to_points(intersections)

    def find_band_polygon(
        self, min_output: float, max_output: float, min_corner: Floats, max_corner: Floats
    ) -> Floats:
        """Return the ordered vertices, with shape (vertex_count, 2), of the region of the box from
        `min_corner` to `max_corner` where the output is between `min_output` and `max_output`.
        """
        polygon = self._evaluate_corners(min_corner, max_corner)
        polygon, _ = _clip_polygon(polygon, min_output + TIE_TOLERANCE, 1)
        polygon, _ = _clip_polygon(polygon, max_output - TIE_TOLERANCE, -1)
        return _to_points(polygon)

    def _evaluate_corners(self, min_corner: Floats, max_corner: Floats) -> list[_Vertex]:
        (left, bottom), (right, top) = min_corner.tolist(), max_corner.tolist()
        (x_slope, y_slope), (centre_x, centre_y) = self.slopes.tolist(), self.centre.tolist()
        return [
            (x, y, self.value_at_centre + (x - centre_x) * x_slope + (y - centre_y) * y_slope)
            for x, y in ((left, bottom), (right, bottom), (right, top), (left, top))
        ]


@dataclass(frozen=True, eq=False)
class LogisticModel2D(BinaryModel2D):
    """`sigmoid(z(point))`, where the linear model `z` gives the log-odds."""

    z: LinearModel2D
    is_separable: bool = False
    """Whether the training classes were (quasi-)separable, so that the slopes are penalised."""

    @property
    def decision_function(self) -> LinearModel2D:
        return self.z

    def evaluate(self, points: Floats) -> Floats:
        return sigmoid(self.z.evaluate(points))


def _clip_polygon(
    vertices: list[_Vertex], output_limit: float, sign: int
) -> tuple[list[_Vertex], list[_Vertex]]:
    """Return the part of a polygon where `sign * (output - limit) > 0`, and its new vertices."""
    polygon, intersections = [], []
    for (x, y, output), (next_x, next_y, next_output) in pairwise(vertices + vertices[:1]):
        if is_inside := sign * (output - output_limit) > 0:
            polygon.append((x, y, output))
        if is_inside != (sign * (next_output - output_limit) > 0):
            alpha = (output - output_limit) / (output - next_output)
            intersections.append((x + alpha * (next_x - x), y + alpha * (next_y - y), output_limit))
            polygon.append(intersections[-1])
    return polygon, intersections


def _to_points(vertices: list[_Vertex]) -> Floats:
    return np.array([vertex[:2] for vertex in vertices]).reshape(-1, 2)

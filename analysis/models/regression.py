"""Linear and logistic models of one feature, behind one interface."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from analysis.types import Booleans, Floats

FloatOrArray = TypeVar("FloatOrArray", float, Floats)

DEFAULT_THRESHOLD = 0.5
PREDICTION_TOLERANCE = 1e-12
"""The rounding error of a model's output."""


def sigmoid(z: FloatOrArray) -> FloatOrArray:
    probability: FloatOrArray = np.exp(-np.logaddexp(0.0, -z))
    return probability


class BinaryModel(ABC):
    """A generalised linear model of one feature, used as a two-class classifier."""

    @property
    @abstractmethod
    def linear_predictor(self) -> "LinearModel":
        """The line that equals `apply_link(evaluate(x))`."""

    @abstractmethod
    def apply_link(self, y: float) -> float:
        """Return the value of `linear_predictor` at which the model's output is `y`."""

    @abstractmethod
    def evaluate(self, x: FloatOrArray) -> FloatOrArray:
        """Return the model's output at `x`, on the scale of the labels."""

    def find_crossing(self, y: float) -> float | None:
        """Return the x at which the output is `y`, or `None` if the slope is 0."""
        line = self.linear_predictor
        if not line.slope:
            return None
        return line.centre + (self.apply_link(y) - line.value_at_centre) / line.slope

    @property
    def boundary(self) -> float | None:
        """The decision boundary at `DEFAULT_THRESHOLD`, or `None` if the slope is 0."""
        return self.find_crossing(DEFAULT_THRESHOLD)

    def predict(
        self, x: Floats, threshold: float = DEFAULT_THRESHOLD, tolerance: float = 0.0
    ) -> Booleans:
        """Return a boolean mask of the `x` values whose output exceeds `threshold`.

        Values within `tolerance` of the decision boundary, in the unit of x, are class 0.
        """
        line, boundary = self.linear_predictor, self.find_crossing(threshold)
        if boundary is None:
            cutoff = self.apply_link(threshold) + PREDICTION_TOLERANCE
            return np.full(len(x), line.value_at_centre > cutoff)
        return np.asarray((x - boundary) * np.sign(line.slope) > tolerance)


@dataclass(frozen=True)
class LinearModel(BinaryModel):
    """`value_at_centre + slope * (x - centre)`. Centring preserves precision for x near 1e9."""

    centre: float
    value_at_centre: float
    slope: float

    @property
    def linear_predictor(self) -> "LinearModel":
        return self

    def apply_link(self, y: float) -> float:
        return y

    def evaluate(self, x: FloatOrArray) -> FloatOrArray:
        return self.value_at_centre + self.slope * (x - self.centre)

    @property
    def intercept(self) -> float:
        return self.evaluate(0.0)

    def interpolate(self, other: "LinearModel", alpha: float) -> "LinearModel":
        if alpha >= 1:
            return other
        value_at_centre = self.value_at_centre + alpha * (
            other.evaluate(self.centre) - self.value_at_centre
        )
        return LinearModel(
            self.centre, value_at_centre, self.slope + alpha * (other.slope - self.slope)
        )

    def scale(self, gain: float) -> "LinearModel":
        return LinearModel(self.centre, gain * self.value_at_centre, gain * self.slope)

    def swap_labels(self) -> "LinearModel":
        """Return the model `1 - self`, which fits the same rows with labels 0 and 1 exchanged."""
        return LinearModel(self.centre, 1 - self.value_at_centre, -self.slope)


@dataclass(frozen=True)
class LogisticModel(BinaryModel):
    """`sigmoid(z(x))`, where the line `z` gives the log-odds."""

    z: LinearModel
    is_separable: bool = False
    """Whether the training classes were (quasi-)separable, so that the slope is penalised."""

    @property
    def linear_predictor(self) -> LinearModel:
        return self.z

    def apply_link(self, y: float) -> float:
        return float(np.log(y / (1 - y)))

    def evaluate(self, x: FloatOrArray) -> FloatOrArray:
        return sigmoid(self.z.evaluate(x))

    def interpolate(self, other: "LogisticModel", alpha: float) -> "LogisticModel":
        return LogisticModel(self.z.interpolate(other.z, alpha), other.is_separable)

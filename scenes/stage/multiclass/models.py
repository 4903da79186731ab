"""An intermediate model between one-vs-rest lines and softmax, and its sampling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from analysis.multiclass.models import MulticlassLinearModel
from analysis.types import Floats, Integers


class PiecewiseClassifier(Protocol):
    """A hashable classifier of one feature, whose prediction changes at `breakpoints`."""

    @property
    def breakpoints(self) -> Sequence[float]: ...

    def predict(self, x: Floats) -> Integers: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class BlendedModel:
    """A blend from the one-vs-rest `lines` (`alpha` = 0) to `softmax` (`alpha` = 1)."""

    lines: MulticlassLinearModel
    softmax: MulticlassLinearModel
    alpha: float

    @property
    def breakpoints(self) -> list[float]:
        """The x values at which either model's predicted class changes."""
        models = self.lines, self.softmax
        return [end_x for model in models for _, end_x, _ in model.find_regions()[:-1]]

    def evaluate(self, x: Floats) -> Floats:
        return (1 - self.alpha) * self.lines.evaluate(x) + self.alpha * self.softmax.evaluate(x)

    def predict(self, x: Floats) -> Integers:
        scores = self.evaluate(x)
        return np.asarray((scores >= scores.max(axis=0) - 1e-12).argmax(axis=0))


@dataclass(frozen=True)
class ClassCurveModel:
    model: BlendedModel
    class_index: int
    breakpoints: tuple[float, ...]

    def evaluate(self, x: Floats) -> Floats:
        return np.asarray(self.model.evaluate(x)[self.class_index])


@lru_cache(maxsize=4)
def compute_sample_x(x_min: float, x_max: float, model: PiecewiseClassifier) -> Floats:
    """Return sorted x values from `x_min` to `x_max` that include the breakpoints of `model`."""
    return np.union1d(np.linspace(x_min, x_max, 301), np.clip(model.breakpoints, x_min, x_max))


def predict_intervals(
    x_min: float, x_max: float, model: PiecewiseClassifier
) -> tuple[Floats, Integers]:
    """Return n sorted x values from `x_min` to `x_max`, and the class index that `model` predicts
    at the midpoint of each of the n - 1 intervals between them.
    """
    x = compute_sample_x(x_min, x_max, model)
    return x, model.predict((x[:-1] + x[1:]) / 2)

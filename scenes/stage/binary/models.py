"""Intermediate models between a line and a sigmoid: blended, clipped and squashed."""

from dataclasses import dataclass

import numpy as np

from analysis.models.regression import DEFAULT_THRESHOLD, LinearModel, LogisticModel
from analysis.types import Floats

UNSQUASHED_SLOPE = 0.135
"""The height of one logit at a squash of 0, which keeps logits up to ±6 in view."""


@dataclass(frozen=True)
class BlendedModel:
    """A blend from `line` to `target`, with separate weights above and below 0.5."""

    line: LinearModel
    target: LogisticModel
    upper_alpha: float
    lower_alpha: float

    @property
    def z(self) -> LinearModel:
        return self.target.z

    def evaluate(self, x: Floats) -> Floats:
        linear_y = self.line.evaluate(x)
        alpha = np.where(linear_y > DEFAULT_THRESHOLD, self.upper_alpha, self.lower_alpha)
        return np.asarray(linear_y + alpha * (self.target.evaluate(x) - linear_y))


@dataclass(frozen=True)
class ClippedLine:
    """A blend from `line` (`alpha` = 0) to the same line clipped to [0, 1] (`alpha` = 1)."""

    line: LinearModel
    alpha: float

    @property
    def breakpoints(self) -> list[float]:
        return [
            x
            for probability_limit in (0, 1)
            if (x := self.line.find_crossing(probability_limit)) is not None
        ]

    def evaluate(self, x: Floats) -> Floats:
        linear_y = self.line.evaluate(x)
        return linear_y + self.alpha * (np.clip(linear_y, 0, 1) - linear_y)


def squash_logit(logit: Floats, squash_progress: float) -> Floats:
    """Return the data y of each `logit`: approximately 0.5 + `UNSQUASHED_SLOPE` × `logit` at a
    `squash_progress` of 0, and sigmoid(`logit`) at 1.
    """
    half_range = 0.5 / max(squash_progress, 1e-3)
    slope = UNSQUASHED_SLOPE + squash_progress**3 * (0.25 - UNSQUASHED_SLOPE)
    return np.asarray(0.5 + half_range * np.tanh(slope * logit / half_range))


@dataclass(frozen=True)
class SquashedLine:
    z: LinearModel
    squash: float

    def evaluate(self, x: Floats) -> Floats:
        return squash_logit(self.z.evaluate(x), self.squash)

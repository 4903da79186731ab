"""The example from which the film derives the sigmoid: one row, and a score line through it."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.binary.fits import FittedModels
from analysis.models.regression import LinearModel

EXAMPLE_ODDS = 4
STEP_FACTOR = 2
"""The ratio of the odds at adjacent steps in x."""
SATURATED_SCORE = 3.5
"""The magnitude of the score at which the sigmoid looks flat."""
MIN_SLOPE, MAX_SLOPE = 8.0, 11.0
"""The limits of the score's change across the inlier span."""
EXAMPLE_POSITION = 0.67
"""The preferred position of the example row in the inlier range, from 0 at the lowest score to 1
at the highest.
"""
TRUNCATION_PENALTY = 0.2
"""The extra distance, in inlier spans, of a row whose sigmoid saturates outside that range."""
NEGATIVE_ROW_PENALTY = 0.15
"""The extra distance, in inlier spans, at which a row of class 0 is considered as the example."""


@dataclass(frozen=True)
class DerivationExample:
    x: float
    label: int
    score: LinearModel
    """An unfitted linear predictor whose value at `x` is the logarithm of `EXAMPLE_ODDS`.

    A fitted one may be too shallow to leave [0, 1], and would leave nothing to fit afterwards.
    """

    @property
    def saturation_x(self) -> tuple[float, float]:
        """The x values at which the score is -`SATURATED_SCORE` and `SATURATED_SCORE`."""
        odds = math.exp(SATURATED_SCORE)
        return self.find_x_at_odds(1 / odds), self.find_x_at_odds(odds)

    @property
    def step_factor(self) -> float:
        """The factor by which one step towards larger x multiplies the odds."""
        return STEP_FACTOR if self.score.slope > 0 else 1 / STEP_FACTOR

    def find_x_at_odds(self, odds: float) -> float:
        return self.x + math.log(odds / EXAMPLE_ODDS) / self.score.slope


def choose_derivation_example(fits: FittedModels) -> DerivationExample:
    """Return a row near `EXAMPLE_POSITION`, and a score that reaches ±`SATURATED_SCORE` within the
    inlier range, unless that needs a slope over `MAX_SLOPE`.
    """
    dataset, direction = fits.dataset, math.copysign(1, fits.linear.slope)
    (low, high), logit = dataset.inlier_range, math.log(EXAMPLE_ODDS)
    positions = (0.5 + direction * (dataset.x - (low + high) / 2) / (high - low)).round(9)
    max_runs = np.minimum(
        positions / (SATURATED_SCORE + logit), (1 - positions) / (SATURATED_SCORE - logit)
    )
    slopes = 1 / np.clip(max_runs, 1 / MAX_SLOPE, 1 / MIN_SLOPE)
    costs = (
        np.abs(positions - EXAMPLE_POSITION)
        + NEGATIVE_ROW_PENALTY * (1 - dataset.y)
        + TRUNCATION_PENALTY * (max_runs < 1 / MAX_SLOPE)
    )
    is_eligible = (positions > 0) & (dataset.x >= low) & (dataset.x <= high)
    index = int(np.where(is_eligible, costs.round(9), np.inf).argmin())
    x, slope = float(dataset.x[index]), direction * float(slopes[index]) / (high - low)
    return DerivationExample(x, int(dataset.y[index]), LinearModel(x, logit, slope))

"""The logistic fit in terms of odds: an example x, and equal steps of x."""

import math
from functools import cached_property

import numpy as np

from analysis.binary.findings import BinaryFindings
from analysis.models.feature_values import FeatureValues
from analysis.rounding import compute_round_step, round_to_step

EXAMPLE_PERCENTAGES = (80, 75, 20, 25, 90, 10, 60, 40, 50, *range(1, 100))
"""Candidate probabilities for the example, in percent, those with the simplest odds first."""
MAX_STEP_COUNT = 3
MAX_LOG_ODDS_STEP = 2.0
LOG_ODDS_LIMIT = 3.5
"""The largest absolute log-odds at which the film evaluates the curve."""


class OddsFindings:
    def __init__(self, findings: BinaryFindings) -> None:
        self.model = findings.fits.without_outlier.logistic
        self._log_odds_line = self.model.z
        self._inlier_min_x, self._inlier_max_x = findings.dataset.inlier_range
        self._feature_values = FeatureValues.from_dataset(findings.dataset)

    def compute_odds(self, x: float) -> float:
        return math.exp(self._log_odds_line.evaluate(x))

    def find_x(self, log_odds: float) -> float:
        """Return the x at which the model has `log_odds`, clamped to the inlier range.

        If the slope is 0, return the midpoint of that range.
        """
        x = self._log_odds_line.find_crossing(log_odds)
        return (
            (self._inlier_min_x + self._inlier_max_x) / 2
            if x is None
            else min(max(x, self._inlier_min_x), self._inlier_max_x)
        )

    @cached_property
    def example_x(self) -> float:
        for odds in (percentage / (100 - percentage) for percentage in EXAMPLE_PERCENTAGES):
            x = self.find_x(math.log(odds))
            if math.isclose(self.compute_odds(x), odds, rel_tol=1e-4):
                return x
        return self.find_x(0)

    @cached_property
    def x_step(self) -> float:
        """A rounded step in x, and a multiple of the feature's own step unless that changes the
        log-odds by `2 * MAX_LOG_ODDS_STEP` or more.
        """
        slope, max_step = (
            abs(self._log_odds_line.slope),
            (self._inlier_max_x - self._inlier_min_x) / MAX_STEP_COUNT,
        )
        step = compute_round_step(min(max_step, MAX_LOG_ODDS_STEP / slope) if slope else max_step)
        grid_step = self._feature_values.step
        if grid_step and slope * grid_step < 2 * MAX_LOG_ODDS_STEP:
            return max(round_to_step(step, grid_step), grid_step)
        return step

    @property
    def log_odds_step(self) -> float:
        """The change in log-odds over one `x_step`."""
        return self._log_odds_line.slope * self.x_step

    @property
    def odds_ratio(self) -> float:
        return math.exp(self.log_odds_step)

    @cached_property
    def step_positions(self) -> list[float]:
        """Values `x_step` apart in the inlier range, starting near the decision boundary."""
        origin = self._feature_values.origin
        step_count = min(
            MAX_STEP_COUNT, int((self._inlier_max_x - self._inlier_min_x) / self.x_step + 1e-9)
        )
        min_index = math.ceil((self._inlier_min_x - origin) / self.x_step - 1e-9)
        max_index = max(
            min_index, math.floor((self._inlier_max_x - origin) / self.x_step + 1e-9) - step_count
        )
        start_index = min(
            max(round((self.find_x(0) - origin) / self.x_step - 0.3), min_index), max_index
        )
        positions = (
            float(f"{origin + (start_index + index) * self.x_step:.15g}")
            for index in range(step_count + 1)
        )
        return [x for x in positions if x <= self._inlier_max_x + 1e-6 * self.x_step]

    @property
    def probability_changes(self) -> list[float]:
        return list(np.abs(np.diff(self.model.evaluate(np.array(self.step_positions)))))

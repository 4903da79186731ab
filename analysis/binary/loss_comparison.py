"""Gradient descent on cross-entropy and on squared error, from a common start."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.models.dataset import Dataset
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.regression import LinearModel, LogisticModel, sigmoid
from analysis.types import Floats

INITIAL_SLOPE = 6.0
"""In log-odds per standard deviation of x. The learning rate, on the same scale, is 1."""
TARGET_ACCURACY = 0.85
MAX_RELATIVE_DEVIATION = 0.25
"""The convergence limit on the sum of |p - optimal p| over the rows, as a fraction of the sum of
|optimal p - base rate|.
"""
MAX_STEP_COUNT = 2000
MAX_DISTINCT_VALUES = 2000
"""A class with more distinct x values is reduced to the means of this many equal-count bins."""


def compute_negative_gradient(label: Floats, p: Floats, use_squared_error: bool) -> Floats:
    """Return the negative gradient of each row's loss with respect to z, at prediction `p`."""
    return (label - p) * (2 * p * (1 - p) if use_squared_error else 1)


def find_worst_row(dataset: Dataset, model: LogisticModel) -> tuple[float, int]:
    """Return the (x, label) in the inlier range with the largest residual under `model`."""
    inlier_min, inlier_max = dataset.inlier_range
    is_inlier = (dataset.x >= inlier_min) & (dataset.x <= inlier_max)
    residuals = np.abs(dataset.y - model.evaluate(dataset.x)) * is_inlier
    return float(dataset.x[residuals.argmax()]), int(dataset.y[residuals.argmax()])


@dataclass(frozen=True, eq=False)
class DescentRun:
    models: list[LogisticModel]
    """The initial model, then one per step until convergence or `MAX_STEP_COUNT`."""
    has_converged: bool

    @property
    def step_count(self) -> int:
        return len(self.models) - 1

    def count_completed_steps(self, step: float) -> int:
        return min(int(step), self.step_count)

    def interpolate_model(self, step: float) -> LogisticModel:
        completed_steps = self.count_completed_steps(step)
        return self.models[completed_steps].interpolate(
            self.models[min(completed_steps + 1, self.step_count)], step - completed_steps
        )


@dataclass(frozen=True, eq=False)
class LossComparison:
    cross_entropy_run: DescentRun
    squared_error_run: DescentRun
    has_accuracy_goal: bool
    """Whether a run stops at `TARGET_ACCURACY` and not at `MAX_RELATIVE_DEVIATION`.

    True if the optimal fit exceeds that accuracy and the majority baseline does not.
    """


def compare_losses(
    dataset: Dataset, optimal_model: LogisticModel, initial_slope: float = INITIAL_SLOPE
) -> LossComparison:
    """Return a gradient descent run for each loss on `dataset`, whose best fit is
    `optimal_model`.

    Both start with `initial_slope` per standard deviation, against the sign of the best fit's.
    """
    x_std = math.sqrt(dataset.sum_of_squares / len(dataset))
    slope_sign = math.copysign(1, optimal_model.z.slope)
    majority_count = max(dataset.count_rows(0), dataset.count_rows(1))
    target_correct_count = TARGET_ACCURACY * len(dataset)
    optimal_correct_count = compute_confusion_matrix(optimal_model, dataset).correct_count
    has_accuracy_goal = majority_count < target_correct_count < optimal_correct_count
    x, labels, weights = np.hstack([aggregate_rows(dataset, label) for label in (0, 1)])
    standardised_x = (x - dataset.mean) / x_std
    optimal_p = optimal_model.evaluate(x)
    base_rate = dataset.count_rows(1) / len(dataset)
    max_deviation = MAX_RELATIVE_DEVIATION * weights @ np.abs(optimal_p - base_rate)

    def has_converged(model: LogisticModel) -> bool:
        if has_accuracy_goal:
            return compute_confusion_matrix(model, dataset).correct_count > target_correct_count
        if model.z.slope * slope_sign <= 0:
            return False
        return bool(weights @ np.abs(model.evaluate(x) - optimal_p) <= max_deviation)

    def run_descent(use_squared_error: bool) -> DescentRun:
        intercept, slope = 0.0, -slope_sign * initial_slope
        models = [LogisticModel(LinearModel(dataset.mean, intercept, slope / x_std))]
        while not has_converged(models[-1]) and len(models) <= MAX_STEP_COUNT:
            p = sigmoid(intercept + slope * standardised_x)
            updates = (
                weights * compute_negative_gradient(labels, p, use_squared_error) / len(dataset)
            )
            intercept += float(updates.sum())
            slope += float(updates @ standardised_x)
            models.append(LogisticModel(LinearModel(dataset.mean, intercept, slope / x_std)))
        return DescentRun(models, has_converged(models[-1]))

    return LossComparison(
        run_descent(use_squared_error=False), run_descent(use_squared_error=True), has_accuracy_goal
    )


def aggregate_rows(dataset: Dataset, label: int) -> Floats:
    """Return the x values, labels and row counts of one class, with shape (3, value_count)."""
    sorted_x = dataset.get_sorted_x(label)
    x, row_counts = np.unique(sorted_x, return_counts=True)
    if len(x) > MAX_DISTINCT_VALUES:
        bin_starts = np.arange(MAX_DISTINCT_VALUES) * len(sorted_x) // MAX_DISTINCT_VALUES
        row_counts = np.diff(bin_starts, append=len(sorted_x))
        x = np.add.reduceat(sorted_x, bin_starts) / row_counts
    return np.array([x, np.full(len(x), label), row_counts])

"""Linear fits of one feature: least squares, gradient descent and least absolute error."""

import numpy as np

from analysis.models.dataset import Dataset
from analysis.models.regression import LinearModel
from analysis.types import Floats

LEARNING_RATE = 0.1


def fit_least_squares(dataset: Dataset) -> LinearModel:
    """Return the least-squares line of `dataset`, in closed form from its group statistics.

    The cost does not depend on the row count. A slope within rounding error of 0 is exactly 0.
    """
    positive_count = dataset.count_rows(1)
    sum_of_products = sum(
        len(group) * (group.mean - dataset.mean) for group in dataset.get_groups(1)
    )
    is_flat = abs(sum_of_products) <= dataset.tolerance * min(positive_count, dataset.count_rows(0))
    return LinearModel(
        dataset.mean,
        positive_count / len(dataset),
        0.0 if is_flat else sum_of_products / dataset.sum_of_squares,
    )


def compute_descent_path(dataset: Dataset, step_count: int) -> list[LinearModel]:
    """Return a flat line, then the line after each of `step_count` gradient descent steps.

    The loss is the mean squared error. On standardised x its gradient is twice the difference from
    the least-squares coefficients, so no step iterates over the rows.
    """
    optimal_line = fit_least_squares(dataset)
    path = [
        LinearModel(optimal_line.centre, 0.85 if optimal_line.value_at_centre <= 0.5 else 0.15, 0.0)
    ]
    for _ in range(step_count):
        path.append(path[-1].interpolate(optimal_line, 2 * LEARNING_RATE))
    return path


def fit_least_absolute(dataset: Dataset) -> LinearModel:
    """Return the line of least total absolute error on `dataset`. A tie returns the flat line.

    An optimal line is constant at 0 or 1, or passes through a negative row at `u` and a positive
    row at `v`, where its error is (sum of |x - u| over negatives + sum of |x - v| over positives) /
    |v - u|. At the optimum, `u` and `v` are equally many ranks from their class medians, so only
    those pairs are evaluated.
    """
    negative_x, positive_x = (dataset.get_sorted_x(label) - dataset.mean for label in (0, 1))
    minority_count = min(len(negative_x), len(positive_x))
    rank_offsets = np.arange(-minority_count, minority_count) + 0.5
    u_ranks = ((len(negative_x) - rank_offsets) // 2).astype(int)
    v_ranks = ((len(positive_x) + rank_offsets) // 2).astype(int)
    x_gaps = positive_x[v_ranks] - negative_x[u_ranks]
    distance_sums = _sum_distances(negative_x)[u_ranks] + _sum_distances(positive_x)[v_ranks]
    with np.errstate(divide="ignore", invalid="ignore"):
        total_errors = np.where(x_gaps == 0, np.inf, distance_sums / np.abs(x_gaps))
    best_index = int(np.argmin(total_errors))
    # The flat line at the majority label has an error of `minority_count`.
    if total_errors[best_index] < minority_count * (1 - 1e-9):
        negative_anchor_x = dataset.mean + float(negative_x[u_ranks[best_index]])
        return LinearModel(negative_anchor_x, 0.0, float(1 / x_gaps[best_index]))
    return LinearModel(dataset.mean, float(len(positive_x) > len(negative_x)), 0.0)


def _sum_distances(sorted_values: Floats) -> Floats:
    """Return, for each of `sorted_values`, the sum of its absolute differences from the others."""
    cumulative_sum = np.cumsum(sorted_values)
    ranks = np.arange(1, len(sorted_values) + 1)
    return np.asarray(
        (2 * ranks - len(sorted_values)) * sorted_values + cumulative_sum[-1] - 2 * cumulative_sum
    )

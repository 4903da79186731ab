"""The one-feature logistic fit, invariant to the unit of x and to distant, correct rows."""

import numpy as np

from analysis.models.coefficient_store import CoefficientStore
from analysis.models.dataset import Dataset
from analysis.models.linear_fit import fit_least_squares
from analysis.models.regression import LinearModel, LogisticModel
from analysis.models.solver import fit_coefficients
from analysis.types import Floats

INVERSE_L2_STRENGTH = 100.0
"""scikit-learn's `C` on scaled features, for fits whose slopes would otherwise diverge."""


def fit_logistic(dataset: Dataset, base_dataset: Dataset, store: CoefficientStore) -> LogisticModel:
    """Return the maximum-likelihood fit of `dataset`, with a penalised slope if it is separable.

    The penalty's scale comes from `base_dataset`, which is `dataset` without its outliers.
    """
    lower_quartile, upper_quartile = base_dataset.quartiles
    x_scale = upper_quartile - lower_quartile or base_dataset.span
    midpoint = find_separation_midpoint(dataset)
    if midpoint is not None:
        _, slopes = fit_coefficients(
            (dataset.x[:, None] - midpoint) / x_scale,
            dataset.y,
            store,
            inverse_l2_strength=INVERSE_L2_STRENGTH,
            fit_intercept=False,
        )
        slope = slopes.item() / x_scale
        linear_predictor = LinearModel(
            midpoint, _compute_midpoint_log_odds(dataset, midpoint, slope), slope
        )
        return LogisticModel(linear_predictor, is_separable=True)
    if not fit_least_squares(dataset).slope:
        base_log_odds = float(np.log(dataset.count_rows(1) / dataset.count_rows(0)))
        return LogisticModel(LinearModel(dataset.mean, base_log_odds, 0.0))
    # A steep fit is ill-conditioned unless it is centred and scaled on the overlapping rows.
    overlap_x = _get_overlap_x(dataset)
    centre, x_scale = float(np.median(overlap_x)), min(x_scale, float(np.ptp(overlap_x)) or x_scale)
    intercepts, slopes = fit_coefficients((dataset.x[:, None] - centre) / x_scale, dataset.y, store)
    return LogisticModel(LinearModel(centre, intercepts.item(), slopes.item() / x_scale))


def find_separation_midpoint(dataset: Dataset) -> float | None:
    """Return the midpoint between the classes of `dataset`, or `None` if they overlap.

    Under quasi-complete separation, this is the one x value that both classes share.
    """
    for left_label, right_label in (0, 1), (1, 0):
        left_max = max(float(group.x[-1]) for group in dataset.get_groups(left_label))
        right_min = min(float(group.x[0]) for group in dataset.get_groups(right_label))
        if left_max <= right_min:
            return (left_max + right_min) / 2
    return None


def _compute_midpoint_log_odds(dataset: Dataset, midpoint: float, slope: float) -> float:
    """Return the log-odds of the rows at `midpoint`, clipped so that no other row changes class."""
    is_at_midpoint = dataset.x == midpoint
    labels = dataset.y[is_at_midpoint]
    positive_count, negative_count = labels.sum(), (1 - labels).sum()
    if not (positive_count and negative_count):
        return 0.0
    max_log_odds = abs(slope) * np.abs(dataset.x[~is_at_midpoint] - midpoint).min() / 2
    return float(np.clip(np.log(positive_count / negative_count), -max_log_odds, max_log_odds))


def _get_overlap_x(dataset: Dataset) -> Floats:
    """Return the x values of `dataset` that lie within the ranges of both classes."""
    negative_x, positive_x = dataset.get_sorted_x(0), dataset.get_sorted_x(1)
    overlap_min, overlap_max = (
        max(negative_x[0], positive_x[0]),
        min(negative_x[-1], positive_x[-1]),
    )
    overlap_x: Floats = dataset.x[(dataset.x >= overlap_min) & (dataset.x <= overlap_max)]
    return overlap_x

"""Threshold tuning that restores the predictions made before an outlier was added."""

from dataclasses import dataclass

import numpy as np

from analysis.models.boundary_shift import MAX_NEGLIGIBLE_SHIFT
from analysis.models.dataset import Dataset
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.regression import PREDICTION_TOLERANCE, LinearModel

THRESHOLD_DECIMAL_PLACES = (2, 3, 4)
"""The precisions to try for a threshold, coarsest first."""


@dataclass(frozen=True)
class TunedThreshold:
    """A threshold for the refitted line. Any in (`low`, `high`) restores every prediction."""

    low: float
    high: float
    threshold: float
    """A rounded value in (`low`, `high`) or, if none is found, the refitted line's rounded output
    at the original boundary.
    """


def tune_threshold(
    original_line: LinearModel, refitted_line: LinearModel, dataset: Dataset
) -> TunedThreshold | None:
    """Return a threshold at which `refitted_line` classifies `dataset` (nearly) as `original_line`
    does.

    Return `None` if the slopes differ in sign, `original_line` predicts a single class, or no
    rounded threshold helps.
    """
    if original_line.boundary is None or np.sign(original_line.slope) != np.sign(
        refitted_line.slope
    ):
        return None
    is_left = (
        dataset.x < original_line.boundary + float(np.sign(original_line.slope)) * dataset.tolerance
    )
    if is_left.all() or not is_left.any():
        return None
    adjacent_x_values = float(dataset.x[is_left].max()), float(dataset.x[~is_left].min())
    lower_output, upper_output = sorted(refitted_line.evaluate(x) for x in adjacent_x_values)
    rounding_error = 2 * dataset.tolerance * abs(refitted_line.slope) + PREDICTION_TOLERANCE
    min_threshold, max_threshold = (
        max(lower_output, 0) + rounding_error,
        min(upper_output, 1) - rounding_error,
    )
    for decimal_places in THRESHOLD_DECIMAL_PLACES:
        if (
            min_threshold
            < (threshold := round((min_threshold + max_threshold) / 2, decimal_places))
            < max_threshold
        ):
            return TunedThreshold(min_threshold, max_threshold, threshold)
    max_deviation = MAX_NEGLIGIBLE_SHIFT * dataset.inlier_span * abs(refitted_line.slope)
    for decimal_places in THRESHOLD_DECIMAL_PLACES:
        threshold = round(refitted_line.evaluate(original_line.boundary), decimal_places)
        if (
            0 < threshold < 1
            and abs(threshold - refitted_line.evaluate(original_line.boundary)) < max_deviation
            and compute_confusion_matrix(refitted_line, dataset, threshold).correct_count
            > compute_confusion_matrix(refitted_line, dataset).correct_count
        ):
            return TunedThreshold(min_threshold, max_threshold, threshold)
    return None

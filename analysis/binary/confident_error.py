"""A hypothetical row that a sigmoid misclassifies with near certainty."""

import math
from dataclasses import dataclass

from analysis.binary.fits import FittedModels
from analysis.models.regression import LinearModel, LogisticModel

TRUE_LABEL_PROBABILITY = 0.007
STEEP_LOGIT_RANGE = 16.0
"""The change in the logit across the inlier range, for a model that replaces a shallow fit."""
STEEP_BOUNDARY_OFFSET = 0.18
"""That model's boundary lies this fraction of the inlier span past the middle of the range, which
leaves space within the range for the row's notes.
"""


@dataclass(frozen=True)
class ConfidentError:
    model: LogisticModel
    label: int
    start_x: float
    """The model's boundary, from which the row moves to `x`."""
    x: float
    """Where `model` gives `label` the probability `TRUE_LABEL_PROBABILITY`."""
    is_fitted: bool


def compute_cross_entropy_pull(label: int, p: float) -> float:
    """Return the magnitude of the gradient of cross-entropy with respect to the logit."""
    return abs(label - p)


def compute_squared_error_pull(label: int, p: float) -> float:
    """Return the magnitude of the gradient of half the squared error with respect to the logit."""
    return abs(label - p) * p * (1 - p)


def find_confident_error(fits: FittedModels) -> ConfidentError:
    """Return such a row in the inlier range, under the fit if possible or else a steeper model."""
    low, high = fits.dataset.inlier_range
    slope = math.copysign(STEEP_LOGIT_RANGE / (high - low), fits.linear.slope)
    boundary = (low + high) / 2 + math.copysign(STEEP_BOUNDARY_OFFSET * (high - low), slope)
    steep_model = LogisticModel(LinearModel(boundary, 0.0, slope))
    return next(
        ConfidentError(model, label, start_x, x, model is not steep_model)
        for model in (fits.logistic, steep_model)
        for label, p in ((1, TRUE_LABEL_PROBABILITY), (0, 1 - TRUE_LABEL_PROBABILITY))
        if (start_x := model.boundary) is not None
        and (x := model.find_crossing(p)) is not None
        and low <= min(start_x, x) <= max(start_x, x) <= high
    )

"""The likelihoods of a grid of sigmoids, one of which is the fit."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.binary.fits import FittedModels
from analysis.models.losses import compute_total_cross_entropy
from analysis.models.regression import LinearModel, LogisticModel
from analysis.types import Floats

MAX_STEP_COUNT, MIN_STEP_COUNT = 40, 10
"""The limits of the number of steps between pivots. The slopes have half as many."""
ROW_BUDGET = 10_000_000
"""The limit on row count times grid size, since each likelihood iterates over every row."""
MIN_TOP_STEEPNESS, STEEPNESS_HEADROOM = 3.5, 1.5
"""Steepness is asinh of the logit's change over half the inlier range. The grid extends to
`STEEPNESS_HEADROOM` above the fit's, and at least to `MIN_TOP_STEEPNESS`.
"""


@dataclass(frozen=True, eq=False)
class LikelihoodGrid:
    """The sigmoids with the logit `pivot_logit + slope * (x - pivot)`."""

    pivots: Floats
    slopes: Floats
    """In ascending order of magnitude, with the sign of the fit's slope."""
    pivot_logit: float
    """0 if the fit's boundary is in the inlier range, so that each pivot is a boundary."""
    log_likelihoods: Floats
    """Indexed by pivot, then slope."""
    fit_index: tuple[int, int]


def compute_likelihood_grid(fits: FittedModels) -> LikelihoodGrid:
    """Return sigmoids across the inlier range, with exact likelihoods on `fits.dataset`."""
    dataset, model = fits.dataset, fits.logistic
    low, high = dataset.inlier_range
    step_count = min(
        max(math.isqrt(2 * ROW_BUDGET // len(dataset)), MIN_STEP_COUNT), MAX_STEP_COUNT
    )
    fit_pivot = (low + high) / 2 if model.boundary is None else min(max(model.boundary, low), high)
    pivot_logit = 0.0 if fit_pivot == model.boundary else model.z.evaluate(fit_pivot)
    pivots, pivot_index = _build_steps(low, high, step_count, fit_pivot)

    half_span = math.copysign((high - low) / 2, model.z.slope)
    fit_steepness = math.asinh(model.z.slope * half_span)
    top_steepness = max(fit_steepness + STEEPNESS_HEADROOM, MIN_TOP_STEEPNESS)
    steepnesses, slope_index = _build_steps(0, top_steepness, step_count // 2, fit_steepness)
    slopes = np.sinh(steepnesses) / half_span

    losses = [
        [
            compute_total_cross_entropy(LogisticModel(LinearModel(x, pivot_logit, slope)), dataset)
            for slope in slopes
        ]
        for x in pivots
    ]
    return LikelihoodGrid(
        pivots, slopes, pivot_logit, -np.array(losses), (pivot_index, slope_index)
    )


def _build_steps(low: float, high: float, step_count: int, value: float) -> tuple[Floats, int]:
    """Return evenly spaced values in [`low`, `high`] that include `value`, and its index."""
    step = (high - low) / step_count
    below_count, above_count = int((value - low) / step), int((high - value) / step)
    return value + step * np.arange(-below_count, above_count + 1), below_count

"""The likelihood of the fitted sigmoid, and the other sigmoids that the film compares with it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from analysis.binary.fits import BinaryFits
from analysis.binary.loss_comparison import aggregate_rows
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.losses import compute_total_cross_entropy
from analysis.models.regression import LogisticModel
from analysis.types import Floats

MAX_FACTOR_COUNT = 8
"""A larger table's product is written out for a sample of its rows."""
SAMPLE_QUANTILES = 0.2, 0.5, 0.8
MIN_TRIAL_SHIFT, MAX_TRIAL_SHIFT = 1.0, 2.5
"""The limits of the trial model's distance from the fit, in logits."""
TRIAL_SPAN_FRACTION = 0.16
COARSE_QUANTILES = np.linspace(0, 1, 101)
"""The quantiles of the rows at which `optimise_intercept` first tries the boundary."""
FINE_OFFSETS = np.linspace(-6, 6, 1201)
SATURATED_LOGIT = 12.0


def shift_logit(model: LogisticModel, offset: float) -> LogisticModel:
    return LogisticModel(replace(model.z, value_at_centre=model.z.value_at_centre + offset))


def shift_to_probability(model: LogisticModel, x: float, p: float) -> LogisticModel:
    """Return `model` with the intercept at which it predicts `p` at `x`."""
    return shift_logit(model, model.apply_link(p) - model.z.evaluate(x))


def compute_row_losses(model: LogisticModel, dataset: Dataset) -> Floats:
    """Return each row's cross-entropy, which is -ln of the probability of its label."""
    return _compute_cross_entropies(model.z.evaluate(dataset.x), dataset.y)


def optimise_intercept(model: LogisticModel, dataset: Dataset) -> LogisticModel:
    """Return `model` with the intercept that minimises the cross-entropy on `dataset`.

    A coarse search tries boundaries across all of `dataset`. A fine search then covers the
    neighbourhoods of its result and of `model`.
    """
    x, labels, weights = np.hstack([aggregate_rows(dataset, label) for label in (0, 1)])
    logits = model.z.evaluate(x)

    def find_best_offset(offsets: Floats) -> float:
        losses = _compute_cross_entropies(logits + offsets[:, None], labels) @ weights
        return float(offsets[losses.argmin()])

    boundary_offsets = -np.quantile(logits, COARSE_QUANTILES)
    saturating_offsets = -logits.max() - SATURATED_LOGIT, SATURATED_LOGIT - logits.min()
    coarse_offset = find_best_offset(np.append(boundary_offsets, saturating_offsets))
    return shift_logit(
        model, find_best_offset(np.append(FINE_OFFSETS, coarse_offset + FINE_OFFSETS))
    )


def _compute_cross_entropies(logits: Floats, labels: Floats) -> Floats:
    return np.asarray(np.logaddexp(0, (1 - 2 * labels) * logits))


class LikelihoodFindings:
    def __init__(self, fits: BinaryFits) -> None:
        self._fits, self._dataset = fits, fits.without_outlier.dataset

    @property
    def fitted_model(self) -> LogisticModel:
        return self._fits.without_outlier.logistic

    @cached_property
    def sample(self) -> Dataset:
        """The rows whose factors are written out: all, or up to three visible rows per class."""
        dataset = self._dataset
        low, high = dataset.inlier_range
        if len(dataset) <= MAX_FACTOR_COUNT and (low, high) == (dataset.x_min, dataset.x_max):
            return dataset
        groups = []
        for label in 0, 1:
            x = dataset.get_sorted_x(label)
            x = np.unique(x[(x >= low) & (x <= high)])
            quantiles = np.quantile(x, SAMPLE_QUANTILES, method="nearest")
            groups.append(LabelGroup.from_values(label, np.unique(quantiles)))
        return Dataset(tuple(groups))

    @cached_property
    def trial_model(self) -> LogisticModel:
        """`fitted_model` with its intercept shifted so as to increase the loss.

        The boundary moves towards the middle of the inlier range if possible, and otherwise away.
        """
        fitted, (low, high) = self.fitted_model, self._dataset.inlier_range
        distance = abs(fitted.z.slope) * TRIAL_SPAN_FRACTION * (high - low)
        distance = min(max(distance, MIN_TRIAL_SHIFT), MAX_TRIAL_SHIFT)
        inward_sign = -1 if fitted.z.evaluate((low + high) / 2) > 1e-9 else 1
        inward_model = shift_logit(fitted, inward_sign * distance)
        if self.compute_loss(inward_model) > self.compute_loss(fitted):
            return inward_model
        return shift_logit(fitted, -inward_sign * distance)

    @cached_property
    def best_shifted_model(self) -> LogisticModel:
        """The most likely model with the fitted slope. Only a capped fit differs from it."""
        if not self.fitted_model.is_separable:
            return self.fitted_model
        return optimise_intercept(self.fitted_model, self._dataset)

    def compute_loss(self, model: LogisticModel) -> float:
        """Return the table's total cross-entropy, which is -ln of the likelihood of `model`."""
        return compute_total_cross_entropy(model, self._dataset)

    def scale_slope(self, factor: float) -> LogisticModel:
        """Return `best_shifted_model` with `factor` times its slope, and the same logit at its
        centre. For separable classes that is their midpoint, so a `factor` above 1 lowers the loss.
        """
        z = self.best_shifted_model.z
        return LogisticModel(replace(z, slope=factor * z.slope))

    def find_example_x(self, label: int) -> float:
        """Return the x of the row of class `label` in `sample` that the fit is least sure of."""
        x = self.sample.get_sorted_x(label)
        return float(x[np.abs(self.fitted_model.z.evaluate(x)).argmin()])

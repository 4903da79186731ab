"""Findings about the outlier's influence on the least-squares line."""

from functools import cached_property

import numpy as np

from analysis.binary.fits import BinaryFits
from analysis.binary.outliers import OutlierScenario
from analysis.binary.threshold_tuning import TunedThreshold, tune_threshold
from analysis.models.linear_fit import fit_least_absolute
from analysis.models.metrics import compute_confusion_matrix, predict_positive
from analysis.models.outlier_policy import compute_grid_step
from analysis.models.regression import BinaryModel, LinearModel
from analysis.rounding import round_to_step

PATH_SAMPLE_COUNT = 201


class OutlierInfluence:
    """The effect of the scenario's outlier on the least-squares line.

    `lost_row_count` and `switched_row_count` exclude the outlier's own rows.
    """

    def __init__(self, scenario: OutlierScenario, fits: BinaryFits) -> None:
        self._dataset, self._outlier, self._fits = scenario.dataset, scenario.outlier, fits

    @cached_property
    def lost_row_count(self) -> int:
        """The decrease in correctly classified rows when the outlier is added. May be negative."""
        refitted_confusion = compute_confusion_matrix(self._fits.with_outlier.linear, self._dataset)
        return (
            self._fits.without_outlier.linear_confusion.correct_count
            - refitted_confusion.correct_count
        )

    @cached_property
    def switched_row_count(self) -> int:
        """The number of rows whose predicted class changes when the outlier is added."""
        original_predictions, refitted_predictions = (
            predict_positive(fits.linear, self._dataset.x, self._dataset)
            for fits in (self._fits.without_outlier, self._fits.with_outlier)
        )
        return int(np.sum(original_predictions != refitted_predictions))

    @property
    def boundary_displacement(self) -> float:
        """The signed change in the line's boundary, or 0 if either fit has no boundary."""
        original_boundary = self._fits.without_outlier.linear.boundary
        refitted_boundary = self._fits.with_outlier.linear.boundary
        return (
            0.0
            if original_boundary is None or refitted_boundary is None
            else refitted_boundary - original_boundary
        )

    def count_correct_outliers(self, model: BinaryModel) -> int:
        predictions = predict_positive(model, self._outlier.x, self._dataset)
        return int(np.sum(predictions == self._outlier.label))

    @cached_property
    def least_absolute_model(self) -> LinearModel:
        return fit_least_absolute(self._fits.with_outlier.dataset)

    @property
    def nearest_edge(self) -> float:
        """The dataset's `x_max` if the outlier is above the mean, and otherwise its `x_min`."""
        dataset = self._dataset
        return dataset.x_max if self._outlier.mean > dataset.mean else dataset.x_min

    @cached_property
    def stable_fraction(self) -> float:
        """The fraction of the distance from `nearest_edge` to the outlier's mean x over which the
        outlier can move before the refitted line's confusion matrix changes.
        """
        expected = self._fits.without_outlier.linear_confusion
        stable_fraction = 0.0
        for fraction in np.linspace(0, 1, PATH_SAMPLE_COUNT).tolist():
            x = self.nearest_edge + fraction * (self._outlier.mean - self.nearest_edge)
            line = self._fits.refit_with_outlier_at(x, self._outlier.label).linear
            if compute_confusion_matrix(line, self._dataset) != expected:
                break
            stable_fraction = fraction
        return stable_fraction

    @cached_property
    def last_stable_x(self) -> float | None:
        """A rounded outlier x just before the refitted line's confusion matrix first changes.

        `None` if `stable_fraction` is outside (0.1, 0.9), the rounded x is in the first 5% of the
        path from `nearest_edge`, the outliers differ in x, or they change no prediction.
        """
        if not 0.1 < self.stable_fraction < 0.9:
            return None
        if self._outlier.sum_of_squares or not self.switched_row_count:
            return None
        edge_x = self.nearest_edge
        displacement = self._outlier.mean - edge_x
        rounding_step = compute_grid_step(self._dataset.x, abs(displacement) / 12)
        half_step = float(np.sign(displacement)) * rounding_step / 2
        x = round_to_step(edge_x + self.stable_fraction * displacement - half_step, rounding_step)
        return x if (x - edge_x) / displacement > 0.05 else None

    @cached_property
    def tuned_threshold(self) -> TunedThreshold | None:
        fits = self._fits
        return tune_threshold(fits.without_outlier.linear, fits.with_outlier.linear, self._dataset)

    def compute_outlier_residual(self, model: BinaryModel) -> float:
        """Return the mean absolute residual of the outlier rows under `model`."""
        return float(np.abs(self._outlier.label - model.evaluate(self._outlier.x)).mean())

    @cached_property
    def max_inlier_residual(self) -> float:
        line = self._fits.without_outlier.linear
        return float(np.abs(self._dataset.y - line.evaluate(self._dataset.x)).max())

    @property
    def distance_from_mean(self) -> float:
        return abs(self._outlier.mean - self._dataset.mean)

    def find_x_at_residual(self, model: BinaryModel, residual: float) -> float:
        """Return the x in the inlier range where `model` is nearest `residual` from the outlier's
        label.
        """
        x = model.find_crossing(abs(self._outlier.label - residual))
        low, high = self._dataset.inlier_range
        return min(max(self.nearest_edge if x is None else x, low), high)

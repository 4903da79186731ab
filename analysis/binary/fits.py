"""The linear and logistic fits of a one-feature lesson, with and without its outlier."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from analysis.binary.outliers import OutlierScenario
from analysis.models.coefficient_store import NO_STORE, CoefficientStore
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.linear_fit import fit_least_squares
from analysis.models.logistic_fit import fit_logistic
from analysis.models.metrics import ConfusionMatrix, compute_confusion_matrix
from analysis.models.outlier_policy import GRID_STEP_COUNT, compute_grid_step
from analysis.models.regression import LinearModel, LogisticModel
from analysis.rounding import compute_round_step, round_to_step


@dataclass(frozen=True, eq=False)
class FittedModels:
    """Both models, fitted on first use to `base_dataset` plus `outliers`."""

    base_dataset: Dataset
    outliers: tuple[LabelGroup, ...] = ()
    store: CoefficientStore = NO_STORE

    @cached_property
    def dataset(self) -> Dataset:
        return Dataset((*self.base_dataset.groups, *self.outliers))

    @cached_property
    def linear(self) -> LinearModel:
        return fit_least_squares(self.dataset)

    @cached_property
    def logistic(self) -> LogisticModel:
        return fit_logistic(self.dataset, self.base_dataset, self.store)

    @cached_property
    def linear_confusion(self) -> ConfusionMatrix:
        return compute_confusion_matrix(self.linear, self.dataset)

    @cached_property
    def logistic_confusion(self) -> ConfusionMatrix:
        return compute_confusion_matrix(self.logistic, self.dataset)

    def refit_with(self, outlier: LabelGroup) -> "FittedModels":
        return replace(self, outliers=(*self.outliers, outlier))


class BinaryFits:
    """The `FittedModels` for each variant of an outlier scenario."""

    def __init__(self, all_rows: FittedModels, scenario: OutlierScenario) -> None:
        self._scenario, self._outlier = scenario, scenario.outlier
        self.all_rows = all_rows
        """The fits to the lesson's whole table, including any held-back rows."""
        is_held_back = scenario.kind == "observed"
        self.without_outlier = (
            replace(all_rows, base_dataset=scenario.dataset) if is_held_back else all_rows
        )
        self.with_outlier = self.without_outlier.refit_with(self._outlier)

    @cached_property
    def with_flipped_outlier(self) -> FittedModels:
        flipped_outlier = LabelGroup.from_values(1 - self._outlier.label, self._outlier.x)
        return self.without_outlier.refit_with(flipped_outlier)

    @cached_property
    def with_second_outlier(self) -> FittedModels:
        """The fits with the outlier and a copy at twice its distance from the scaling origin.

        The copy of an observed or hypothetical group is only one grid step farther out.
        """
        dataset, outlier = self._scenario.dataset, self._outlier
        if self._scenario.is_plausible_group:
            step = compute_grid_step(dataset.x, dataset.inlier_span / GRID_STEP_COUNT)
            x = outlier.x + math.copysign(step, outlier.mean - dataset.mean)
            return self.with_outlier.refit_with(LabelGroup.from_values(outlier.label, x))
        return self.with_outlier.refit_with(self._scale_outlier(2))

    @cached_property
    def with_far_outlier(self) -> FittedModels:
        """The fits with the outlier moved to ten times its distance from the scaling origin."""
        return self.without_outlier.refit_with(self._scale_outlier(10))

    def refit_with_outlier_at(self, x: float, label: int) -> FittedModels:
        """Return the fits with the outlier group translated to mean `x` and given `label`."""
        outlier = LabelGroup.from_values(label, self._outlier.x + (x - self._outlier.mean))
        return self.without_outlier.refit_with(outlier)

    def fit_all(self) -> list[LogisticModel]:
        """Return every logistic fit that a film uses, so that a pickled copy includes them."""
        fit_variants = (
            self.all_rows,
            self.without_outlier,
            self.with_outlier,
            self.with_flipped_outlier,
            self.with_far_outlier,
        )
        return [variant.logistic for variant in fit_variants]

    def _scale_outlier(self, scale_factor: float) -> LabelGroup:
        """Return the outlier group at `scale_factor` times its distance from the scaling origin.

        The origin is 0, or a rounded x near the dataset's mean if the data straddle 0, are far from
        0, or have their mean farther from 0 than the outlier. For a typo it is always 0.
        """
        dataset, outlier = self._scenario.dataset, self._outlier
        if self._scenario.kind == "typo":
            return LabelGroup.from_values(outlier.label, scale_factor * outlier.x)
        edge_x = dataset.x_max if outlier.mean > dataset.mean else dataset.x_min
        origin, fine_step = 0.0, compute_round_step(dataset.span / 4)
        if abs(edge_x) > 10 * dataset.span or dataset.x_min < 0 < dataset.x_max:
            origin = round_to_step(dataset.mean, compute_round_step(dataset.span))
        if abs(outlier.mean - origin) < abs(dataset.mean - origin):
            origin = round_to_step(dataset.mean, fine_step)
        if abs(outlier.mean - origin) <= dataset.tolerance:
            origin -= fine_step
        # A group is translated and not stretched, as when the film moves it.
        first_x = outlier.x[0]
        scaled_x = origin + scale_factor * (first_x - origin) + (outlier.x - first_x)
        return LabelGroup.from_values(outlier.label, scaled_x)

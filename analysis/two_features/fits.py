"""The linear and logistic fits of two features, standardised so that units have no effect."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.models.coefficient_store import NO_STORE, CoefficientStore
from analysis.models.logistic_fit import INVERSE_L2_STRENGTH
from analysis.models.metrics import ConfusionMatrix
from analysis.models.solver import fit_coefficients
from analysis.two_features.dataset import EMPTY_DATASET, Dataset2D
from analysis.two_features.models import TIE_TOLERANCE, LinearModel2D, LogisticModel2D
from analysis.two_features.separability import is_linearly_separable
from analysis.types import Floats

RANK_TOLERANCE = 1e-9
"""The relative singular value below which the two features count as collinear."""


@dataclass(frozen=True, eq=False)
class FittedModels2D:
    """Both models, fitted on first use to `base_dataset` plus `outlier`."""

    base_dataset: Dataset2D
    outlier: Dataset2D = EMPTY_DATASET
    store: CoefficientStore = NO_STORE

    @cached_property
    def dataset(self) -> Dataset2D:
        base_dataset, outlier = self.base_dataset, self.outlier
        return Dataset2D(
            np.vstack([base_dataset.points, outlier.points]), np.append(base_dataset.y, outlier.y)
        )

    @cached_property
    def linear(self) -> LinearModel2D:
        """The least-squares fit, from `r_factor` so that a refit does not visit every row."""
        base_dataset = self.base_dataset
        augmented_matrix = np.vstack(
            [base_dataset.r_factor, base_dataset.build_augmented_matrix(self.outlier)]
        )
        solution = np.linalg.lstsq(
            augmented_matrix[:, :3], augmented_matrix[:, 3], rcond=RANK_TOLERANCE
        )[0]
        return self._build_model(solution[0], solution[1:])

    @cached_property
    def logistic(self) -> LogisticModel2D:
        x, y = self.base_dataset.standardise(self.dataset.points), self.dataset.y
        whitened_x = x @ self._whitening_matrix
        if is_linearly_separable(whitened_x, y, strictly=False):
            (intercept,), (slopes,) = fit_coefficients(
                x, y, self.store, inverse_l2_strength=INVERSE_L2_STRENGTH
            )
            return LogisticModel2D(self._build_model(intercept, slopes), is_separable=True)
        (intercept,), (slopes,) = fit_coefficients(whitened_x, y, self.store)
        return LogisticModel2D(self._build_model(intercept, self._whitening_matrix @ slopes))

    @cached_property
    def is_strictly_separable(self) -> bool:
        whitened_x = self.base_dataset.standardise(self.dataset.points) @ self._whitening_matrix
        return is_linearly_separable(whitened_x, self.dataset.y, strictly=True)

    @cached_property
    def linear_confusion(self) -> ConfusionMatrix:
        return self.dataset.compute_confusion_matrix(self.linear)

    @cached_property
    def logistic_confusion(self) -> ConfusionMatrix:
        return self.dataset.compute_confusion_matrix(self.logistic)

    def _build_model(self, intercept: float, slopes: Floats) -> LinearModel2D:
        """Return the model in original units for standardised `intercept` and `slopes`."""
        slopes = np.where(np.abs(slopes) < TIE_TOLERANCE / 100, 0.0, slopes)
        base_dataset = self.base_dataset
        return LinearModel2D(base_dataset.centre, float(intercept), slopes / base_dataset.std)

    @cached_property
    def _whitening_matrix(self) -> Floats:
        """The (2, rank) matrix that maps standardised points to ones with identity covariance."""
        x = self.base_dataset.standardise(self.dataset.points)
        _, singular_values, principal_axes = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
        is_nonzero = singular_values > RANK_TOLERANCE * singular_values[0]
        return np.asarray(
            principal_axes[is_nonzero].T / singular_values[is_nonzero] * np.sqrt(len(x))
        )


class TwoFeatureFits:
    """The `FittedModels2D` for each variant of an outlier scenario."""

    def __init__(self, all_rows: FittedModels2D, dataset: Dataset2D, outlier: Dataset2D) -> None:
        self.all_rows = all_rows
        """The fits to the lesson's whole table, including any held-back rows."""
        is_held_back = dataset is not all_rows.base_dataset
        self.without_outlier = replace(all_rows, base_dataset=dataset) if is_held_back else all_rows
        self.with_outlier = replace(self.without_outlier, outlier=outlier)

    def fit_all(self) -> list[LogisticModel2D]:
        """Return every logistic fit that a film uses, so that a pickled copy includes them."""
        fit_variants = self.all_rows, self.without_outlier, self.with_outlier
        return [variant.logistic for variant in fit_variants]

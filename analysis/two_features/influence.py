"""Findings about the outlier's influence on both two-feature models."""

from functools import cached_property

from analysis.models.metrics import ConfusionMatrix
from analysis.two_features.boundary_shift import compute_rotation
from analysis.two_features.fits import TwoFeatureFits


class OutlierInfluence2D:
    """Confusion matrices are of the fits with the outlier, on the rows without it.

    Rotations are in degrees on standardised axes, which may differ from the chart's.
    """

    def __init__(self, fits: TwoFeatureFits) -> None:
        self._before, self._after = fits.without_outlier, fits.with_outlier
        self._dataset = fits.without_outlier.base_dataset

    @cached_property
    def linear_confusion(self) -> ConfusionMatrix:
        return self._dataset.compute_confusion_matrix(self._after.linear)

    @cached_property
    def logistic_confusion(self) -> ConfusionMatrix:
        return self._dataset.compute_confusion_matrix(self._after.logistic)

    @property
    def lost_row_count(self) -> int:
        return self._before.linear_confusion.correct_count - self.linear_confusion.correct_count

    @property
    def linear_rotation(self) -> float | None:
        return compute_rotation(self._before.linear, self._after.linear, self._dataset)

    @property
    def logistic_rotation(self) -> float | None:
        return compute_rotation(self._before.logistic, self._after.logistic, self._dataset)

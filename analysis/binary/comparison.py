"""Findings that compare the logistic and linear fits, both without the outlier."""

from functools import cached_property

import numpy as np

from analysis.binary.binning import Bin, Trend, classify_trend, compute_bins
from analysis.binary.fits import FittedModels
from analysis.binary.loss_comparison import LossComparison, compare_losses


class ModelComparison:
    def __init__(self, fits: FittedModels) -> None:
        self._fits, self._dataset = fits, fits.base_dataset

    @cached_property
    def bins(self) -> list[Bin]:
        return compute_bins(self._dataset)

    @cached_property
    def example_bin(self) -> Bin | None:
        """The bin with the largest binomial variance `n * p * (1 - p)`, or `None` if `bins` is
        empty.
        """
        return max(
            self.bins,
            key=lambda bin_: bin_.positive_count * (1 - bin_.positive_fraction),
            default=None,
        )

    @cached_property
    def trend(self) -> Trend | None:
        if not self.bins:
            return None
        return classify_trend(self.bins, self._fits.linear, self._fits.logistic)

    @cached_property
    def losses(self) -> LossComparison:
        return compare_losses(self._dataset, self._fits.logistic)

    @cached_property
    def flat_start_losses(self) -> LossComparison:
        return compare_losses(self._dataset, self._fits.logistic, initial_slope=0)

    @cached_property
    def max_difference_x(self) -> float:
        """The x of the row in the inlier range at which the two models' outputs differ most."""
        x, (inlier_min, inlier_max) = self._dataset.x, self._dataset.inlier_range
        x = x[(x >= inlier_min) & (x <= inlier_max)]
        prediction_differences = np.abs(
            self._fits.linear.evaluate(x) - self._fits.logistic.evaluate(x)
        )
        return float(x[np.argmax(prediction_differences)])

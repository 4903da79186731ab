"""Equal-width bins of x, aligned with the data's resolution."""

from dataclasses import dataclass

import numpy as np

from analysis.models.dataset import Dataset
from analysis.types import Floats, Integers


def compute_resolution(dataset: Dataset) -> float:
    """Return the smallest difference between distinct x values in the inlier range."""
    x_min, x_max = dataset.inlier_range
    distinct_x = np.unique(dataset.x[(dataset.x >= x_min) & (dataset.x <= x_max)])
    return float(np.diff(distinct_x).min())


@dataclass(frozen=True)
class BinGrid:
    start: float
    """The left edge of bin 0."""
    width: float

    @classmethod
    def from_dataset(cls, dataset: Dataset, bin_count: float) -> "BinGrid":
        """Return a grid with about `bin_count` bins over the inlier range of `dataset`.

        The width is a multiple of the resolution, which prevents aliasing of integer data.
        """
        x_min, x_max = dataset.inlier_range
        x_resolution = compute_resolution(dataset)
        bin_width = x_resolution * max(1, round((x_max - x_min) / bin_count / x_resolution))
        return cls(x_min - x_resolution / 2, bin_width)

    def find_indices(self, x: Floats) -> Floats:
        """Return the bin index of each `x`, as a float because an outlier's may overflow int64."""
        return np.floor((x - self.start) / self.width)

    def compute_centres(self, bin_indices: Floats | Integers) -> Floats:
        return self.start + (bin_indices + 0.5) * self.width

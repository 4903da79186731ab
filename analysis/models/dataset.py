"""Labelled rows, sorted and summarised so that refits and counts need not iterate over them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from analysis.types import Booleans, Floats

MAX_TAIL_FRACTION = 0.1
"""The largest fraction of any group that may lie outside `Dataset.inlier_range`."""
INLIER_IQR_MULTIPLE = 8
MAX_PLOTTED_ROWS = 1000
"""The largest row count for which a chart draws one marker per row."""


@dataclass(frozen=True, eq=False)
class LabelGroup:
    """The sorted x values of rows that share a label, with their summary statistics."""

    label: int
    x: Floats
    mean: float
    sum_of_squares: float
    """The sum of squared deviations of `x` from `mean`."""

    @classmethod
    def from_values(cls, label: int, values: Floats | tuple[float, ...]) -> Self:
        x = np.sort(np.asarray(values, dtype=float))
        mean = float(x[0] + np.mean(x - x[0]))
        return cls(label, x, mean, float(np.sum((x - mean) ** 2)))

    @classmethod
    def from_repeated(cls, label: int, x: float, row_count: int) -> Self:
        """Return `row_count` rows at `x`, in constant time and memory."""
        return cls(label, np.broadcast_to(x, row_count), x, 0.0)

    def __len__(self) -> int:
        return len(self.x)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with one feature: one group per class in label order, then any outlier groups."""

    groups: tuple[LabelGroup, ...]

    @classmethod
    def from_arrays(cls, x: Floats, y: Booleans) -> Self:
        return cls((LabelGroup.from_values(0, x[~y]), LabelGroup.from_values(1, x[y])))

    def with_group(self, group: LabelGroup) -> "Dataset":
        return Dataset((*self.groups, group))

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    def get_groups(self, label: int) -> Iterable[LabelGroup]:
        return (group for group in self.groups if group.label == label)

    def count_rows(self, label: int) -> int:
        return sum(map(len, self.get_groups(label)))

    def get_sorted_x(self, label: int) -> Floats:
        return np.sort(np.concatenate([group.x for group in self.get_groups(label)]))

    @property
    def x(self) -> Floats:
        """The x of every row, in group order. Not cached, since a film holds many datasets."""
        return np.concatenate([group.x for group in self.groups])

    @property
    def y(self) -> Floats:
        return np.concatenate([np.full(len(group), float(group.label)) for group in self.groups])

    @cached_property
    def x_min(self) -> float:
        return min(float(group.x[0]) for group in self.groups)

    @cached_property
    def x_max(self) -> float:
        return max(float(group.x[-1]) for group in self.groups)

    @property
    def span(self) -> float:
        return self.x_max - self.x_min

    @cached_property
    def mean(self) -> float:
        origin = self.groups[0].mean
        return origin + sum(len(group) * (group.mean - origin) for group in self.groups) / len(self)

    @cached_property
    def sum_of_squares(self) -> float:
        return sum(
            group.sum_of_squares + len(group) * (group.mean - self.mean) ** 2
            for group in self.groups
        )

    @cached_property
    def quartiles(self) -> tuple[float, float]:
        lower_quartile, upper_quartile = np.percentile(self.x, [25, 75])
        return float(lower_quartile), float(upper_quartile)

    @cached_property
    def inlier_range(self) -> tuple[float, float]:
        """The (low, high) x range of the rows within `INLIER_IQR_MULTIPLE` IQRs of the quartiles.

        It is (`x_min`, `x_max`) instead unless that range is nonzero, is under half of `span`, and
        excludes at most `MAX_TAIL_FRACTION` of each group.
        """
        lower_quartile, upper_quartile = self.quartiles
        x, fence_distance = self.x, INLIER_IQR_MULTIPLE * (upper_quartile - lower_quartile)
        inliers = x[(x >= lower_quartile - fence_distance) & (x <= upper_quartile + fence_distance)]
        inlier_min, inlier_max = float(inliers.min()), float(inliers.max())
        has_thin_tails = all(
            np.mean((group.x < inlier_min) | (group.x > inlier_max)) <= MAX_TAIL_FRACTION
            for group in self.groups
        )
        if has_thin_tails and 0 < inlier_max - inlier_min < self.span / 2:
            return inlier_min, inlier_max
        return self.x_min, self.x_max

    @property
    def inlier_span(self) -> float:
        inlier_min, inlier_max = self.inlier_range
        return inlier_max - inlier_min

    def covers(self, x: float | None) -> bool:
        """Return whether `x` is between `x_min` and `x_max`, to within `tolerance`."""
        return x is not None and self.x_min - self.tolerance <= x <= self.x_max + self.tolerance

    @cached_property
    def tolerance(self) -> float:
        """The rounding error of x, in its own unit. Closer values count as equal."""
        negative_group, positive_group = self.groups[:2]
        x_min, x_max = (
            min(negative_group.x[0], positive_group.x[0]),
            max(negative_group.x[-1], positive_group.x[-1]),
        )
        return float(1e-11 * (x_max - x_min) + 2e-15 * max(abs(x_min), abs(x_max)))

"""A dot plot whose classes share their bins, so that any grouping of them can be stacked."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.models.dataset import MAX_PLOTTED_ROWS, Dataset
from analysis.types import Floats, Integers
from why_sigmoid.chart.bins import BinGrid


@dataclass(frozen=True, eq=False)
class GroupedDotPlot:
    """Parallel arrays with one element per row (a marker), or per class and bin (a bar)."""

    x: Floats
    """The centre of the element's bin."""
    label: Integers
    row_count: Integers
    bin_width: float
    has_markers: bool

    @classmethod
    def from_dataset(
        cls, dataset: Dataset, bin_count: float, max_markers_per_bin: float
    ) -> "GroupedDotPlot":
        """Return markers for the inliers of `dataset`, or bars if a bin exceeds its capacity.

        `max_markers_per_bin` is the capacity at `bin_count` bins, and scales with the bin width.
        """
        x_min, x_max = dataset.inlier_range
        is_inlier = (dataset.x >= x_min) & (dataset.x <= x_max)
        grid = BinGrid.from_dataset(dataset, bin_count)
        bin_indices = grid.find_indices(dataset.x[is_inlier]).astype(int)
        class_count = len(dataset.groups)
        cells, row_counts = np.unique(
            bin_indices * class_count + dataset.y[is_inlier].astype(int), return_counts=True
        )
        x, labels = grid.compute_centres(cells // class_count), cells % class_count
        bin_width = min(grid.width, (x_max - x_min) / 10)
        marker_capacity = max_markers_per_bin * bin_width * bin_count / (x_max - x_min)
        if len(dataset) > MAX_PLOTTED_ROWS or np.bincount(bin_indices).max() > marker_capacity:
            return cls(x, labels, row_counts, bin_width, has_markers=False)
        unit_counts = np.ones(row_counts.sum(), int)
        return cls(
            x.repeat(row_counts),
            labels.repeat(row_counts),
            unit_counts,
            bin_width,
            has_markers=True,
        )

    def compute_stacks(self, group_by_label: tuple[float, ...]) -> tuple[Floats, Floats]:
        """Return, per element, the row count below it in its stack and that stack's total.

        A stack holds the elements of one bin whose labels map to the same group.
        """
        counts_below, stack_totals = np.zeros((2, len(self.x)))
        groups = np.array(group_by_label)[self.label]
        for x, group in set(zip(self.x, groups, strict=True)):
            is_in_stack = (self.x == x) & (groups == group)
            row_counts = self.row_count[is_in_stack]
            counts_below[is_in_stack], stack_totals[is_in_stack] = (
                row_counts.cumsum() - row_counts,
                row_counts.sum(),
            )
        return counts_below, stack_totals


def compute_marker_grid(marker_count: float, width: float, height: float) -> tuple[int, float]:
    """Return the column count and pitch of the largest markers that fit `width` by `height`."""
    pitch_by_column_count = {
        column_count: min(
            width / column_count * (1 if column_count == 1 else 0.85),
            height / math.ceil(marker_count / column_count),
        )
        for column_count in range(1, 30)
    }
    best_count = max(pitch_by_column_count, key=pitch_by_column_count.__getitem__)
    return best_count, pitch_by_column_count[best_count]

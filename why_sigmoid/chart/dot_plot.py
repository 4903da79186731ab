"""Wilkinson dot plots of two classes, with a histogram as the fallback for dense data."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.models.dataset import MAX_PLOTTED_ROWS, Dataset
from analysis.types import Floats
from why_sigmoid.chart.bins import BinGrid, compute_resolution

MARKER_PITCHES = (29, 25, 21, 18, 15, 13, 11, 10, 9, 8, 7, 6.5)
"""Candidate distances between the centres of adjacent markers, in pixels."""
HISTOGRAM_BIN_COUNT = 60


@dataclass(frozen=True, eq=False)
class ClassLayout:
    """One class's markers, one per row in ascending order of x, or its bars, one per bin."""

    x: Floats
    """The row's x, or the lower median of the bin's rows."""
    plotted_x: Floats
    """The x at which the marker or bar is drawn."""
    height: Floats
    """Distance in pixels from the line y = label to the marker's centre or the bar's end."""


@dataclass(frozen=True, eq=False)
class DotPlot:
    classes: tuple[ClassLayout, ClassLayout]
    bin_width: float
    """The width of a column of markers or of a bar, in the unit of x."""
    pitch: float | None
    """The marker pitch in pixels, or `None` for a histogram."""
    row_height: float
    """The height in pixels that one row adds to its column or bar."""


def compute_dot_plot(dataset: Dataset, pixels_per_unit: float, max_height: float) -> DotPlot:
    """Return the dot plot of `dataset` with the largest markers that fit in `max_height` pixels.

    `pixels_per_unit` is the scale of the x axis. If no pitch fits, or `dataset` has more than
    `MAX_PLOTTED_ROWS` rows, return a histogram with one scale for both classes.
    """
    if len(dataset) > MAX_PLOTTED_ROWS:
        return _compute_histogram(dataset, max_height)
    x_resolution = compute_resolution(dataset)
    for marker_pitch in MARKER_PITCHES:
        bin_width = marker_pitch / pixels_per_unit
        class_bins = [split_into_bins(dataset.get_sorted_x(label), bin_width) for label in (0, 1)]
        max_bin_size = max(len(bin_x) for bins in class_bins for bin_x in bins)
        column_count = math.ceil(max_bin_size / max(1, int(max_height / marker_pitch + 0.5)))
        if column_count == 1 or column_count * bin_width <= 0.6 * x_resolution:
            negative_layout, positive_layout = (
                _lay_out_markers(bins, bin_width, marker_pitch, column_count) for bins in class_bins
            )
            return DotPlot(
                (negative_layout, positive_layout), bin_width, marker_pitch, marker_pitch
            )
    return _compute_histogram(dataset, max_height)


def count_rows_outside(dataset: Dataset, x_min: float, x_max: float) -> tuple[int, int]:
    """Return the row counts of `dataset` below `x_min` and above `x_max`."""
    below_count = sum(int(label_group.x.searchsorted(x_min)) for label_group in dataset.groups)
    above_count = sum(
        len(label_group) - int(label_group.x.searchsorted(x_max, "right"))
        for label_group in dataset.groups
    )
    return below_count, above_count


def split_into_bins(sorted_x: Floats, bin_width: float) -> list[Floats]:
    """Split `sorted_x` greedily: each bin spans `bin_width` from its own first value."""
    bins, start_index = [], 0
    while start_index < len(sorted_x):
        stop_index = max(
            start_index + 1, int(sorted_x.searchsorted(sorted_x[start_index] + bin_width))
        )
        bins.append(sorted_x[start_index:stop_index])
        start_index = stop_index
    return bins


def _lay_out_markers(
    bins: list[Floats], bin_width: float, marker_pitch: float, column_count: int
) -> ClassLayout:
    """Stack each bin in `column_count` columns, at least `bin_width` from the previous bin."""
    plotted_x, heights, centre_x = [], [], -math.inf
    for bin_x in bins:
        centre_x = max((bin_x[0] + bin_x[-1]) / 2, centre_x + bin_width)
        row_index, column_index = np.divmod(np.arange(len(bin_x)), column_count)
        plotted_x.append(
            centre_x + (column_index - (min(column_count, len(bin_x)) - 1) / 2) * bin_width
        )
        heights.append(row_index * float(marker_pitch))
    return ClassLayout(np.concatenate(bins), np.concatenate(plotted_x), np.concatenate(heights))


def _compute_histogram(dataset: Dataset, max_height: float) -> DotPlot:
    x_min, x_max = dataset.inlier_range
    grid = BinGrid.from_dataset(dataset, HISTOGRAM_BIN_COUNT)
    histograms = [
        np.unique(grid.find_indices(dataset.get_sorted_x(label)), return_counts=True)
        for label in (0, 1)
    ]
    height_per_row = max_height / max(row_counts.max() for _, row_counts in histograms)
    negative_layout, positive_layout = (
        ClassLayout(
            dataset.get_sorted_x(label)[row_counts.cumsum() - row_counts // 2 - 1],
            grid.compute_centres(bin_indices),
            row_counts * height_per_row,
        )
        for label, (bin_indices, row_counts) in enumerate(histograms)
    )
    return DotPlot(
        (negative_layout, positive_layout),
        min(grid.width, (x_max - x_min) / 12),
        None,
        height_per_row,
    )

"""The positive fraction in bins of x, and which model fits those fractions better."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Literal

import numpy as np

from analysis.models.dataset import Dataset
from analysis.models.regression import LinearModel, LogisticModel
from analysis.types import Floats, Integers

MIN_ROW_COUNT = 40
MIN_BIN_SIZE = 5
MIN_BIN_COUNT, MAX_BIN_COUNT = 3, 10
MAX_DISCRETE_VALUE_COUNT = 12
MIN_BIN_SPACING = 0.025
"""The bin count is reduced until adjacent means are this fraction of the inlier span apart."""
MAX_BIN_WIDTH, MIN_HALF_SIZE = 0.3, 50
"""A bin wider than this fraction of the inlier span is bisected, if each half has this many rows.

Otherwise one bin would summarise the whole tail of a large, skewed table.
"""
MISS_MARGIN = 0.03
"""A model misses a bin if it is more than this outside the bin's confidence interval."""
MIN_MISS_COUNT, MIN_MISS_FRACTION = 2, 0.25
"""A model misfits the bins if it misses at least this count and this fraction of them."""
RMSE_TIE_FRACTION, RMSE_TIE_LIMITS = 0.2, (0.02, 0.05)
"""Two RMSEs tie if they differ by under this fraction of the larger, clipped to these limits."""
CONFIDENCE_LEVEL = 0.95

Trend = Literal["sigmoid", "line", "either", "neither"]


@dataclass(frozen=True, eq=False)
class Bin:
    """The rows whose x is in the half-open interval [`low`, `high`)."""

    low: float
    high: float
    x: Floats
    positive_count: int

    @property
    def positive_fraction(self) -> float:
        return self.positive_count / len(self.x)

    @property
    def confidence_interval(self) -> tuple[float, float]:
        """The Wilson score interval of `positive_fraction`, at `CONFIDENCE_LEVEL`."""
        z, row_count = NormalDist().inv_cdf((1 + CONFIDENCE_LEVEL) / 2), len(self.x)
        count_variance = self.positive_count * (1 - self.positive_fraction)
        centre = (self.positive_count + z**2 / 2) / (row_count + z**2)
        half_width = z * math.sqrt(count_variance + z**2 / 4) / (row_count + z**2)
        return max(0.0, centre - half_width), min(1.0, centre + half_width)

    @property
    def mean_x(self) -> float:
        return float(self.x.mean())


def compute_bins(dataset: Dataset) -> list[Bin]:
    """Return adjacent bins of similar row counts over the inlier range of `dataset`.

    Rows with equal x share a bin, and a feature with at most `MAX_DISCRETE_VALUE_COUNT` values
    gets a bin for each. The list is empty if there are too few rows or bins.
    """
    if len(dataset) < MIN_ROW_COUNT:
        return []
    values, row_counts = np.unique(dataset.x, return_counts=True)
    padded_values = np.pad(values, 1, mode="reflect", reflect_type="odd")
    edges = padded_values[:-1] + np.diff(padded_values) / 2
    inlier_indices = np.searchsorted(values, dataset.inlier_range)
    inlier_edges = slice(inlier_indices[0], inlier_indices[1] + 2)
    ranks = np.append(0, row_counts.cumsum())[inlier_edges]
    edge_by_rank = dict(zip(ranks.tolist(), edges[inlier_edges].tolist(), strict=True))
    if len(ranks) - 1 <= MAX_DISCRETE_VALUE_COUNT:
        split_ranks = _merge_small_bins(ranks.tolist(), MIN_BIN_SIZE)
    else:
        sorted_x = np.repeat(values, row_counts)
        split_ranks = _find_quantile_splits(sorted_x, ranks, dataset.inlier_span)
        split_ranks = _bisect_wide_bins(sorted_x, split_ranks, dataset.inlier_span)
    bins = []
    for low, high in pairwise(edge_by_rank[rank] for rank in split_ranks):
        is_in_bin = (dataset.x >= low) & (dataset.x < high)
        bins.append(Bin(low, high, dataset.x[is_in_bin], int(dataset.y[is_in_bin].sum())))
    return bins if len(bins) >= MIN_BIN_COUNT else []


def _find_quantile_splits(sorted_x: Floats, ranks: Integers, span: float) -> list[int]:
    """Return the `ranks` nearest to equally spaced quantiles, as indices into `sorted_x`."""
    max_bin_count = min(MAX_BIN_COUNT, round(math.sqrt(len(sorted_x) / 2)))
    for bin_count in range(max_bin_count, MIN_BIN_COUNT, -1):
        quantile_ranks, bin_size = np.linspace(ranks[0], ranks[-1], bin_count + 1, retstep=True)
        nearest_ranks = {int(ranks[np.abs(ranks - rank).argmin()]) for rank in quantile_ranks}
        min_size = max(MIN_BIN_SIZE, float(bin_size) / 2)
        split_ranks = _merge_small_bins(sorted(nearest_ranks), min_size)
        means = [sorted_x[start:stop].mean() for start, stop in pairwise(split_ranks)]
        if np.all(np.diff(means) >= MIN_BIN_SPACING * span):
            break
    return split_ranks


def _bisect_wide_bins(sorted_x: Floats, split_ranks: list[int], span: float) -> list[int]:
    """Return `split_ranks` after recursively bisecting each bin over `MAX_BIN_WIDTH`."""
    bisected_ranks = split_ranks[:1]
    for start, stop in pairwise(split_ranks):
        low, width = sorted_x[start], sorted_x[stop - 1] - sorted_x[start]
        middle = int(np.searchsorted(sorted_x, low + width / 2))
        if width > MAX_BIN_WIDTH * span and min(middle - start, stop - middle) >= MIN_HALF_SIZE:
            bisected_ranks += _bisect_wide_bins(sorted_x, [start, middle, stop], span)[1:]
        else:
            bisected_ranks.append(stop)
    return bisected_ranks


def _merge_small_bins(split_ranks: list[int], min_size: float) -> list[int]:
    """Return `split_ranks` after merging each bin under `min_size` into its smaller neighbour."""
    split_ranks = split_ranks.copy()
    while len(sizes := np.diff(split_ranks)) > 1 and sizes.min() < min_size:
        index, padded_sizes = int(sizes.argmin()), [math.inf, *sizes, math.inf]
        del split_ranks[index if padded_sizes[index] <= padded_sizes[index + 2] else index + 1]
    return split_ranks


def classify_trend(
    bins: list[Bin], linear_model: LinearModel, logistic_model: LogisticModel
) -> Trend:
    """Return which model fits the positive fractions of `bins` better.

    Only what the chart shows is compared: each model's value at `mean_x`, against each bin's
    fraction and confidence interval, with equal weights.
    """
    x, fractions, lower_bounds, upper_bounds = np.array(
        [(bin_.mean_x, bin_.positive_fraction, *bin_.confidence_interval) for bin_ in bins]
    ).T
    predictions = np.array([linear_model.evaluate(x), logistic_model.evaluate(x)])
    rmse = np.sqrt(np.mean((predictions - fractions) ** 2, axis=1))
    interval_distances = np.maximum(lower_bounds - predictions, predictions - upper_bounds)
    miss_counts = np.sum(interval_distances > MISS_MARGIN, axis=1)
    if miss_counts.min() >= max(MIN_MISS_COUNT, MIN_MISS_FRACTION * len(bins)):
        return "neither"
    if np.ptp(rmse) < np.clip(RMSE_TIE_FRACTION * rmse.max(), *RMSE_TIE_LIMITS):
        return "either"
    return "sigmoid" if rmse.argmin() else "line"

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from analysis.binary.claims.logistic import has_saturating_logistic_trend
from analysis.binary.findings import BinaryFindings
from tests.support.datasets import DATASET_GENERATORS, build_lesson, format_seed_id
from tests.support.oracle import REALISTIC_SEEDS, get_findings


@pytest.mark.parametrize(
    "seed", [*range(2 * len(DATASET_GENERATORS)), *REALISTIC_SEEDS], ids=format_seed_id
)
def test_bins_partition_inlier_range(seed):
    findings = get_findings(seed)
    x, y, bins = findings.dataset.x, findings.dataset.y, findings.comparison.bins
    if not bins:
        assert (
            len(x) < 60 or len(set(x)) < 10 or np.ptp(findings.dataset.quartiles) < np.ptp(x) / 10
        )
        return
    assert len(x) >= 40 and 3 <= len(bins) <= 13
    assert all(left_bin.high == right_bin.low for left_bin, right_bin in pairwise(bins))
    bin_edges = [bins[0].low, *(feature_bin.high for feature_bin in bins)]
    assert (
        bin_edges[0] <= findings.dataset.inlier_range[0]
        and findings.dataset.inlier_range[1] < bin_edges[-1]
    )
    for feature_bin, (lower_edge, upper_edge) in zip(bins, pairwise(bin_edges), strict=True):
        is_in_bin = (lower_edge <= x) & (x < upper_edge)
        assert len(feature_bin.x) == is_in_bin.sum() >= 5
        assert (feature_bin.positive_fraction, feature_bin.mean_x) == approx(
            (y[is_in_bin].mean(), x[is_in_bin].mean()), abs=0
        )


@pytest.mark.parametrize(
    ("compute_probability", "expected_trend"),
    [
        (lambda x: expit(12 * (x - 0.5)), "sigmoid"),
        (lambda x: x, "line"),
        (lambda x: 0.4 + 0.2 * x, "either"),
        (lambda x: 4 * (x - 0.5) ** 2, "neither"),
    ],
)
def test_trend_matches_generating_function(compute_probability, expected_trend):
    x = np.repeat(np.arange(100), 100)
    y = np.tile(np.arange(100), 100) + 0.5 < 100 * compute_probability((x + 0.5) / 100)
    assert BinaryFindings(build_lesson(x, y)).comparison.trend == expected_trend


def compute_bin_sizes(x):
    findings = BinaryFindings(build_lesson(x, np.arange(len(x)) % 2, outlier={"scenario": "none"}))
    return [len(feature_bin.x) for feature_bin in findings.comparison.bins]


def test_skewed_feature_has_equal_bin_sizes():
    assert compute_bin_sizes(np.append(np.arange(49), 120)) == [10] * 5


def test_wide_tail_bin_is_bisected_if_both_halves_are_large():
    x = np.append(np.repeat(np.arange(18), 100), np.repeat([19, 37], [140, 60]))
    assert compute_bin_sizes(x) == [200] * 9 + [140, 60]


def test_tied_rows_share_a_bin():
    assert compute_bin_sizes(np.append(np.arange(30), [30] * 20)) == [10, 10, 10, 20]


def test_discrete_feature_has_a_bin_per_value_with_at_least_5_rows():
    assert compute_bin_sizes(np.repeat([1, 2, 3, 4, 5], [6, 90, 30, 2, 8])) == [6, 90, 30, 10]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    ("positive_counts", "is_saturating"),
    [([0, 1, 5, 25, 45, 49, 50], True), ([0, 0, 0, 1, 7, 28, 46], False)],
)
def test_saturating_trend_needs_a_plateau_at_each_end(direction, positive_counts, is_saturating):
    x = direction * np.repeat(np.arange(7), 50)
    y = np.tile(np.arange(50), 7) < np.repeat(positive_counts, 50)
    findings = BinaryFindings(build_lesson(x, y))
    assert findings.comparison.trend == "sigmoid"
    assert has_saturating_logistic_trend(findings) == is_saturating

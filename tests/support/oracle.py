"""An independent reference for the analysis: row by row, in exact rational arithmetic."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
from scipy.optimize import brentq, linprog
from scipy.special import expit

from analysis.binary.findings import BinaryFindings
from tests.support.datasets import (
    DATASET_GENERATORS,
    OUTLIER_STYLES,
    generate_random_lesson,
    generate_realistic_lesson,
)

HALF = Fraction(1, 2)
SEEDS = range(2 * len(DATASET_GENERATORS) * len(OUTLIER_STYLES))
REALISTIC_SEEDS = range(-1, -133, -1)
PROPERTY_SEEDS = *SEEDS[: 4 * len(DATASET_GENERATORS)], *REALISTIC_SEEDS[:22]
"""Four seeds of each dataset generator, and two of each realistic generator."""


@cache
def get_findings(seed):
    """Return the cached `BinaryFindings` of `generate_random_lesson(seed)`, or of
    `generate_realistic_lesson(-seed)` if `seed` is negative.
    """
    return BinaryFindings(
        generate_random_lesson(seed) if seed >= 0 else generate_realistic_lesson(-seed)
    )


@cache
def to_fraction(value):
    return Fraction(f"{value:.15g}")


def count_rows(x, y):
    """Return a `Counter` of (exact x, label) pairs. `y` may be a single label."""
    labels = np.broadcast_to(y, len(x))
    row_counts = Counter(zip(map(float, x), map(int, labels), strict=True))
    return Counter(
        {
            (to_fraction(x_value), label): multiplicity
            for (x_value, label), multiplicity in row_counts.items()
        }
    )


def count_all_rows(findings):
    return count_rows(findings.lesson.columns.x, findings.lesson.columns.y)


def count_base_rows(findings):
    """Return a `Counter` of the lesson's (x, label) pairs, minus the outlier rows if the scenario
    kind is "observed".
    """
    all_rows, outlier_rows = count_all_rows(findings), count_group_rows(findings.outlier)
    if findings.scenario.kind != "observed":
        return all_rows
    assert outlier_rows <= all_rows
    return all_rows - outlier_rows


def count_group_rows(outlier_group):
    return count_rows(outlier_group.x, outlier_group.label)


def to_arrays(rows):
    denominator, rows = scale_to_integers(rows)
    x_origin = min(rows)[0]
    x, y, multiplicities = np.array(
        [((x - x_origin) / denominator, y, multiplicity) for x, y, multiplicity in rows]
    ).T
    return Fraction(x_origin, denominator), *(
        np.repeat(column, multiplicities.astype(int)) for column in (x, y)
    )


def sum_over_rows(rows, compute_term):
    return sum(multiplicity * compute_term(x, y) for (x, y), multiplicity in rows.items())


def scale_to_integers(rows):
    """Return the least common denominator of the x values in the `Counter` `rows`, and a list of (x
    * denominator, label, count) integer tuples, which sum faster than fractions.
    """
    denominator = math.lcm(*(x.denominator for x, _ in rows))
    return denominator, [
        (x.numerator * (denominator // x.denominator), y, multiplicity)
        for (x, y), multiplicity in rows.items()
    ]


class ExactLinearModel:
    """Predicts class 1 where `intercept + slope * x` exceeds `threshold`."""

    threshold = HALF

    def __init__(self, intercept, slope):
        self.intercept, self.slope = intercept, slope
        self.boundary = self.find_crossing(self.threshold)

    def evaluate(self, x):
        return self.intercept + self.slope * x

    def find_crossing(self, y):
        return (y - self.intercept) / self.slope if self.slope else None

    def build_classifier(self, threshold=None):
        threshold = self.threshold if threshold is None else threshold
        if not self.slope:
            return lambda x: self.intercept > threshold
        crossing_x = self.find_crossing(threshold)
        return (lambda x: x > crossing_x) if self.slope > 0 else (lambda x: x < crossing_x)

    def compute_confusion_matrix(self, rows, threshold=None):
        """Return (true positives, false positives, false negatives, true negatives)."""
        (denominator, rows), outcome_counts = scale_to_integers(rows), Counter()
        margin_at_0 = Fraction(self.intercept) - (
            self.threshold if threshold is None else threshold
        )
        slope = Fraction(self.slope, denominator)
        scaled_margin, scaled_slope = (
            margin_at_0.numerator * slope.denominator,
            slope.numerator * margin_at_0.denominator,
        )
        for x, y, multiplicity in rows:
            outcome_counts[scaled_margin + scaled_slope * x > 0, y] += multiplicity
        return (
            outcome_counts[True, 1],
            outcome_counts[True, 0],
            outcome_counts[False, 1],
            outcome_counts[False, 0],
        )

    def count_correct(self, rows, threshold=None):
        true_positives, _, _, true_negatives = self.compute_confusion_matrix(rows, threshold)
        return true_positives + true_negatives

    def compute_squared_error(self, rows):
        denominator, rows = scale_to_integers(rows)
        intercept, slope = Fraction(self.intercept), Fraction(self.slope, denominator)
        common_denominator = math.lcm(intercept.denominator, slope.denominator)
        intercept, slope = int(intercept * common_denominator), int(slope * common_denominator)
        return Fraction(
            sum(
                multiplicity * (intercept + slope * x - y * common_denominator) ** 2
                for x, y, multiplicity in rows
            ),
            common_denominator**2,
        )


def fit_exact_line(rows):
    denominator, rows = scale_to_integers(rows)
    terms = ((n, n * x, n * y, n * x * y, n * x * x) for x, y, n in rows)
    n, sum_x, sum_y, sum_xy, sum_xx = map(sum, zip(*terms, strict=True))
    slope = Fraction(n * sum_xy - sum_x * sum_y, n * sum_xx - sum_x**2)
    return ExactLinearModel((sum_y - slope * sum_x) / n, slope * denominator)


def find_gap_midpoint(rows):
    negative_x, positive_x = ([x for x, y in rows if y == label] for label in (0, 1))
    for left_class_x, right_class_x in (negative_x, positive_x), (positive_x, negative_x):
        if max(left_class_x) <= min(right_class_x):
            return (max(left_class_x) + min(right_class_x)) / 2
    return None


class ExactLogisticModel(ExactLinearModel):
    """The linear predictor of a logistic model, so `evaluate` returns log-odds."""

    threshold = Fraction(0)

    def compute_cross_entropy(self, rows):
        return sum_over_rows(
            rows, lambda x, y: np.logaddexp(0, float(self.evaluate(x)) * (1 - 2 * y))
        )


def _find_root(decreasing_function):
    """Return the root of `decreasing_function`, by bracket expansion and Brent's method."""
    lower_bound, upper_bound = -1.0, 1.0
    while decreasing_function(lower_bound) < 0:
        lower_bound *= 8
    while decreasing_function(upper_bound) > 0:
        upper_bound *= 8
    return brentq(
        decreasing_function, lower_bound, upper_bound, xtol=1e-18, rtol=1e-14, maxiter=500
    )


def fit_logistic_by_root_finding(rows, base_rows):
    """Return the `ExactLogisticModel` of `rows`, by bracketed root finding on the gradient.

    Separable rows get an L2 penalty (C = 100) on the slope, with x in units of the interquartile
    range of `base_rows`, or of their range if that is 0.
    """
    x_origin, x, y = to_arrays(rows)
    _, base_x, _ = to_arrays(base_rows)
    x_scale = float(np.subtract(*np.percentile(base_x, [75, 25])) or np.ptp(base_x))
    label_signs = 2 * y - 1

    def compute_residuals(logits):
        return label_signs * expit(-label_signs * logits)

    if (gap_midpoint := find_gap_midpoint(rows)) is not None:
        scaled_x = (x - float(gap_midpoint - x_origin)) / x_scale
        slope = Fraction(
            _find_root(
                lambda scaled_slope: (
                    100 * compute_residuals(scaled_slope * scaled_x) @ scaled_x - scaled_slope
                )
            )
            / x_scale
        )
        tie_counts = rows[gap_midpoint, 1], rows[gap_midpoint, 0]
        max_log_odds = (
            abs(slope) * min(abs(x - gap_midpoint) for x, _ in rows if x != gap_midpoint) / 2
        )
        log_odds = Fraction(math.log(tie_counts[0] / tie_counts[1])) if any(tie_counts) else 0
        return ExactLogisticModel(
            min(max(log_odds, -max_log_odds), max_log_odds) - slope * gap_midpoint, slope
        )
    line = fit_exact_line(rows)
    if not line.slope:
        return ExactLogisticModel(Fraction(np.log(y.sum() / (1 - y).sum())), 0)
    x_median = float(np.median(x))
    scaled_x = (x - x_median) / x_scale

    def solve_intercept(scaled_slope):
        return _find_root(
            lambda trial_intercept: compute_residuals(
                trial_intercept + scaled_slope * scaled_x
            ).sum()
        )

    scaled_slope = _find_root(
        lambda scaled_slope: (
            compute_residuals(solve_intercept(scaled_slope) + scaled_slope * scaled_x) @ scaled_x
        )
    )
    slope = Fraction(scaled_slope / x_scale)
    model = ExactLogisticModel(
        Fraction(solve_intercept(scaled_slope)) - slope * (x_origin + Fraction(x_median)), slope
    )
    # Snap a boundary that is within rounding error of a row onto that row.
    tied_x = next((x for x, _ in rows if abs(x - model.boundary) < 1e-11 * x_scale), None)
    return model if tied_x is None else ExactLogisticModel(-slope * tied_x, slope)


def compute_min_absolute_error(rows):
    """Return the minimum total absolute error of any line on `rows`.

    Solves the dual linear programme, which has two constraints for any row count.
    """
    _, x, y = to_arrays(rows)
    scaled_x = (x - np.median(x)) / (np.subtract(*np.percentile(x, [75, 25])) or np.ptp(x))
    return -linprog(-y, A_eq=[np.ones(len(scaled_x)), scaled_x], b_eq=[0, 0], bounds=(-1, 1)).fun


class ReferenceFits:
    """The reference linear and logistic fits of `base_rows` plus any outlier `groups`."""

    def __init__(self, base_rows, *outlier_groups):
        self.rows = sum(map(count_group_rows, outlier_groups), base_rows)
        self.linear = fit_exact_line(self.rows)
        self.logistic = fit_logistic_by_root_finding(self.rows, base_rows)


@cache
def get_reference_fits(findings):
    """Return the `ReferenceFits` without the outlier, with it, and with its label flipped."""
    base_rows = count_base_rows(findings)
    flipped_outlier = findings.fits.with_flipped_outlier.outliers[0]
    assert flipped_outlier.label != findings.outlier.label
    assert list(flipped_outlier.x) == list(findings.outlier.x)
    return (
        ReferenceFits(base_rows),
        ReferenceFits(base_rows, findings.outlier),
        ReferenceFits(base_rows, flipped_outlier),
    )

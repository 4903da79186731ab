"""Predicates of the outlier: its origin, its position, and its residual before the refit."""

from analysis.binary.findings import BinaryFindings
from analysis.models.losses import compute_group_squared_error, compute_total_squared_error
from analysis.models.outlier_policy import MIN_FAR_DISTANCE, MIN_GROUP_DISTANCE

DISPLAY_TOLERANCE = 0.005
"""The largest difference that rounding to two decimals can hide."""


def has_outlier(findings: BinaryFindings) -> bool:
    return findings.scenario.kind != "none"


def is_hypothetical(findings: BinaryFindings) -> bool:
    return findings.scenario.kind == "hypothetical"


def is_synthetic(findings: BinaryFindings) -> bool:
    return findings.scenario.kind in ("typo", "hypothetical")


def is_held_back(findings: BinaryFindings) -> bool:
    return findings.scenario.kind == "observed"


def is_mistyped(findings: BinaryFindings) -> bool:
    return findings.scenario.kind == "typo"


def is_integer_typo(findings: BinaryFindings) -> bool:
    """Return whether the mistyped value is an integer, so that the typo is an appended zero."""
    original_x = findings.scenario.original_x
    return original_x is not None and original_x.is_integer()


def has_distinct_x_values(findings: BinaryFindings) -> bool:
    return findings.outlier.sum_of_squares > 0


def is_far(findings: BinaryFindings) -> bool:
    """Return whether an observed or hypothetical group's mean is `MIN_GROUP_DISTANCE` past the
    data, or every row of any other outlier is `MIN_FAR_DISTANCE` past it.
    """
    if findings.scenario.is_plausible_group:
        return findings.scenario.mean_distance >= MIN_GROUP_DISTANCE - 1e-9
    x, dataset = findings.outlier.x, findings.dataset
    distance = max(x[0] - dataset.x_max, dataset.x_min - x[-1])
    return bool(distance + dataset.tolerance >= MIN_FAR_DISTANCE * dataset.inlier_span)


def is_above_data(findings: BinaryFindings) -> bool:
    if is_held_back(findings):
        # Rows of the tail whose label is against the trend remain in the dataset.
        return findings.outlier.mean > findings.dataset.mean
    return bool(findings.outlier.x[0] > findings.dataset.x_max)


def is_classified_correctly(findings: BinaryFindings) -> bool:
    """Return whether the line fitted without the outliers classifies all of them correctly."""
    correct_count = findings.influence.count_correct_outliers(findings.fits.without_outlier.linear)
    return correct_count == len(findings.outlier)


def is_misclassified(findings: BinaryFindings) -> bool:
    return not findings.influence.count_correct_outliers(findings.fits.without_outlier.linear)


def is_overshot(findings: BinaryFindings) -> bool:
    """Return whether the line's output at every outlier is outside [0, 1] on its label's side."""
    line = findings.fits.without_outlier.linear
    line = line.swap_labels() if findings.outlier.label else line
    return bool((line.evaluate(findings.outlier.x) < -DISPLAY_TOLERANCE).all())


def has_largest_residual(findings: BinaryFindings) -> bool:
    residual = findings.influence.compute_outlier_residual(findings.fits.without_outlier.linear)
    return residual > findings.influence.max_inlier_residual + 2 * DISPLAY_TOLERANCE


def dominates_squared_error(findings: BinaryFindings) -> bool:
    """Return whether the outliers have the largest residuals, and over half the squared error."""
    if not has_largest_residual(findings):
        return False
    line = findings.fits.without_outlier.linear
    outlier_error = compute_group_squared_error(line, findings.outlier)
    return outlier_error > compute_total_squared_error(line, findings.dataset)

"""Predicates of the follow-up experiments: threshold tuning, farther outliers, absolute error."""

from analysis.binary.claims import influence, scenario
from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.models.metrics import compute_confusion_matrix, predicts_single_class

MIN_WIDE_THRESHOLD_INTERVAL = 0.005


def has_restoring_threshold(findings: BinaryFindings) -> bool:
    return influence.loses_accuracy(findings) and findings.influence.tuned_threshold is not None


def has_exactly_restoring_threshold(findings: BinaryFindings) -> bool:
    tuned_threshold = findings.influence.tuned_threshold
    return (
        tuned_threshold is not None
        and tuned_threshold.low < tuned_threshold.threshold < tuned_threshold.high
    )


def has_wide_threshold_interval(findings: BinaryFindings) -> bool:
    tuned_threshold = findings.influence.tuned_threshold
    return (
        tuned_threshold is not None
        and tuned_threshold.high - tuned_threshold.low > MIN_WIDE_THRESHOLD_INTERVAL
    )


def fails_after_second_outlier(findings: BinaryFindings) -> bool:
    """Return whether adding a second outlier lowers the line's accuracy at the tuned threshold.

    False if no threshold restores the accuracy, or the second outlier is outside `valid_range`.
    """
    tuned_threshold, fits = findings.influence.tuned_threshold, findings.fits
    if tuned_threshold is None or not has_restoring_threshold(findings):
        return False
    if not _is_last_outlier_valid(findings, fits.with_second_outlier):
        return False
    one_outlier_correct_count, two_outlier_correct_count = (
        compute_confusion_matrix(
            variant_fits.linear, findings.dataset, tuned_threshold.threshold
        ).correct_count
        for variant_fits in (fits.with_outlier, fits.with_second_outlier)
    )
    return two_outlier_correct_count < one_outlier_correct_count


def is_far_outlier_valid(findings: BinaryFindings) -> bool:
    """Return whether the outlier is given or a typo, and `fits.with_far_outlier` is in range."""
    return not findings.scenario.is_plausible_group and _is_last_outlier_valid(
        findings, findings.fits.with_far_outlier
    )


def has_far_outlier_quiz(findings: BinaryFindings) -> bool:
    return (
        influence.has_influential_outlier(findings)
        and scenario.is_far(findings)
        and is_far_outlier_valid(findings)
    )


def has_smaller_far_slope(findings: BinaryFindings) -> bool:
    fits = findings.fits
    return abs(fits.with_far_outlier.linear.slope) < abs(fits.with_outlier.linear.slope)


def predicts_one_class_with_distant_outlier(findings: BinaryFindings) -> bool:
    return predicts_single_class(findings.fits.with_far_outlier.linear, findings.dataset)


def has_zero_slope_with_distant_outlier(findings: BinaryFindings) -> bool:
    return not findings.fits.with_far_outlier.linear.slope


def has_zero_least_absolute_slope(findings: BinaryFindings) -> bool:
    return not findings.influence.least_absolute_model.slope


def _is_last_outlier_valid(findings: BinaryFindings, fits: FittedModels) -> bool:
    return all(findings.valid_range.contains(x) for x in fits.outliers[-1].x[[0, -1]].tolist())

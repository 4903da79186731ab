"""Predicates of how the least-squares line changes when the outlier is added."""

from analysis.binary.claims import line, scenario
from analysis.binary.findings import BinaryFindings
from analysis.binary.outliers import is_influential
from analysis.models.boundary_shift import (
    MIN_VISIBLE_SHIFT,
    classify_shift,
    compute_relative_shift,
    have_opposite_slopes,
)
from analysis.models.losses import compute_total_squared_error
from analysis.models.metrics import predicts_single_class
from analysis.models.regression import LinearModel

MIN_VISIBLE_OUTPUT_CHANGE = 0.1
MIN_SEVERE_ACCURACY_DROP = 0.2


def has_influential_outlier(findings: BinaryFindings) -> bool:
    return scenario.has_outlier(findings) and is_influential(
        *_get_lines(findings), findings.dataset
    )


def is_robust_to_outliers(findings: BinaryFindings) -> bool:
    """Return whether the most harmful synthetic outlier, of either class, is not influential."""
    is_unconstrained = (
        scenario.is_synthetic(findings) and findings.lesson.config.outlier.label is None
    )
    return (
        is_unconstrained
        and not line.has_zero_slope(findings)
        and not has_influential_outlier(findings)
    )


def has_harmful_correct_outlier(findings: BinaryFindings) -> bool:
    return (
        scenario.is_classified_correctly(findings)
        and loses_accuracy(findings)
        and has_influential_outlier(findings)
    )


def has_clear_outlier_failure(findings: BinaryFindings) -> bool:
    """Return whether the line clearly beats the baseline, and a correctly classified outlier lowers
    its accuracy and shifts its boundary by at least `MIN_VISIBLE_SHIFT`, in a lesson whose
    chapters explain it.
    """
    return (
        not findings.omits_outlier_chapters
        and line.clearly_beats_baseline(findings)
        and has_harmful_correct_outlier(findings)
        and has_visible_shift(findings)
    )


def has_output_change(findings: BinaryFindings) -> bool:
    return _compute_max_output_change(findings) > 1e-6


def has_visible_output_change(findings: BinaryFindings) -> bool:
    return _compute_max_output_change(findings) > MIN_VISIBLE_OUTPUT_CHANGE


def has_reversed_slope(findings: BinaryFindings) -> bool:
    return have_opposite_slopes(*_get_lines(findings))


def has_zero_refitted_slope(findings: BinaryFindings) -> bool:
    return not findings.fits.with_outlier.linear.slope


def increases_inlier_error(findings: BinaryFindings) -> bool:
    """Return whether the refit raises the total squared error of the non-outlier rows by more than
    both 1% and twice `DISPLAY_TOLERANCE`.
    """
    original_error, refitted_error = (
        compute_total_squared_error(model, findings.dataset) for model in _get_lines(findings)
    )
    return refitted_error - original_error > max(
        0.01 * original_error, 2 * scenario.DISPLAY_TOLERANCE
    )


def has_refitted_boundary_in_valid_range(findings: BinaryFindings) -> bool:
    return findings.valid_range.contains(findings.fits.with_outlier.linear.boundary)


def has_stable_boundary(findings: BinaryFindings) -> bool:
    return classify_shift(*_get_lines(findings), findings.dataset) == "stable"


def has_shifted_boundary(findings: BinaryFindings) -> bool:
    return classify_shift(*_get_lines(findings), findings.dataset) == "shifted"


def has_visible_shift(findings: BinaryFindings) -> bool:
    relative_shift = compute_relative_shift(*_get_lines(findings), findings.dataset)
    return relative_shift is not None and abs(relative_shift) >= MIN_VISIBLE_SHIFT


def has_negative_shift(findings: BinaryFindings) -> bool:
    return findings.influence.boundary_displacement < -findings.dataset.tolerance


def has_both_boundaries_beyond_same_edge(findings: BinaryFindings) -> bool:
    dataset, (original_boundary, refitted_boundary) = (
        findings.dataset,
        (model.boundary for model in _get_lines(findings)),
    )
    if (
        original_boundary is None
        or refitted_boundary is None
        or dataset.covers(original_boundary)
        or dataset.covers(refitted_boundary)
    ):
        return False
    return (original_boundary > dataset.x_max) == (refitted_boundary > dataset.x_max)


def has_boundary_moved_far_outside(findings: BinaryFindings) -> bool:
    """Return whether the line's boundary moves from within the data to outside the x range of all
    rows, including the outlier, by more than half the width of that range.
    """
    boundary, dataset = (
        findings.fits.with_outlier.linear.boundary,
        findings.fits.with_outlier.dataset,
    )
    if boundary is None or not line.has_boundary_in_data(findings):
        return False
    return not dataset.x_min - dataset.span / 2 <= boundary <= dataset.x_max + dataset.span / 2


def needs_zoom(findings: BinaryFindings) -> bool:
    """Return whether an x axis that includes the outlier is over 8 inlier spans wide, or over 2
    with a boundary displacement below a tenth of its width.
    """
    endpoints = *findings.dataset.inlier_range, *findings.outlier.x[[0, -1]].tolist()
    axis_span: float = max(endpoints) - min(endpoints)
    inlier_span = findings.dataset.inlier_span
    is_small_shift = abs(findings.influence.boundary_displacement) < axis_span / 10
    return axis_span > 8 * inlier_span or (axis_span > 2 * inlier_span and is_small_shift)


def has_last_stable_x(findings: BinaryFindings) -> bool:
    return findings.influence.last_stable_x is not None


def collapses_to_single_class(findings: BinaryFindings) -> bool:
    was_single_class, is_single_class = (
        predicts_single_class(model, findings.dataset) for model in _get_lines(findings)
    )
    return is_single_class and not was_single_class


def loses_accuracy(findings: BinaryFindings) -> bool:
    return findings.influence.lost_row_count > 0


def gains_accuracy(findings: BinaryFindings) -> bool:
    return findings.influence.lost_row_count < 0


def has_severe_accuracy_drop(findings: BinaryFindings) -> bool:
    return findings.influence.lost_row_count >= MIN_SEVERE_ACCURACY_DROP * len(findings.dataset)


def introduces_only_false_negatives(findings: BinaryFindings) -> bool:
    introduces_errors = line.has_no_errors(findings) and loses_accuracy(findings)
    return introduces_errors and not findings.fits.with_outlier.linear_confusion.false_positives


def introduces_only_false_positives(findings: BinaryFindings) -> bool:
    introduces_errors = line.has_no_errors(findings) and loses_accuracy(findings)
    return introduces_errors and not findings.fits.with_outlier.linear_confusion.false_negatives


def _get_lines(findings: BinaryFindings) -> tuple[LinearModel, LinearModel]:
    return findings.fits.without_outlier.linear, findings.fits.with_outlier.linear


def _compute_max_output_change(findings: BinaryFindings) -> float:
    original_line, refitted_line = _get_lines(findings)
    return max(
        abs(refitted_line.evaluate(x) - original_line.evaluate(x))
        for x in findings.dataset.inlier_range
    )

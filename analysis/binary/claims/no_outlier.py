"""Predicates of why a lesson has no outlier. Their evidence is `findings.outlier`."""

from analysis.binary.claims import line, scenario
from analysis.binary.findings import BinaryFindings
from analysis.binary.outlier_search import MIN_EFFECTIVE_SHIFT
from analysis.models.boundary_shift import compute_relative_shift
from analysis.models.outlier_policy import MIN_EFFECT_RATIO, MIN_GROUP_DISTANCE


def needs_no_outlier(findings: BinaryFindings) -> bool:
    """Return whether an unrestricted search found no scenario with an effect."""
    return (
        not scenario.has_outlier(findings)
        and findings.requested_kind == "auto"
        and findings.lesson.config.outlier.label is None
    )


def has_no_room(findings: BinaryFindings) -> bool:
    """Return whether both ends of `valid_range` are too near the inliers for a far value."""
    dataset, (low, high) = findings.dataset, findings.valid_range
    inlier_min, inlier_max = dataset.inlier_range
    room = max(inlier_min - low, high - inlier_max)
    return needs_no_outlier(findings) and room < MIN_GROUP_DISTANCE * dataset.inlier_span


def has_stress_test(findings: BinaryFindings) -> bool:
    """Return whether there is room for the strongest group, and a boundary for it to move."""
    return not has_no_room(findings) and _compute_shifts(findings) is not None


def has_resistant_line(findings: BinaryFindings) -> bool:
    """Return whether the strongest group moves the line by less than `MIN_EFFECTIVE_SHIFT`."""
    shifts = _compute_shifts(findings)
    return shifts is not None and shifts[0] < MIN_EFFECTIVE_SHIFT


def shifts_both_models(findings: BinaryFindings) -> bool:
    """Return whether the strongest group clearly moves the line, and the sigmoid comparably."""
    shifts = _compute_shifts(findings)
    return shifts is not None and MIN_EFFECTIVE_SHIFT <= shifts[0] <= MIN_EFFECT_RATIO * shifts[1]


def _compute_shifts(findings: BinaryFindings) -> tuple[float, float] | None:
    """Return the absolute relative shifts of the linear and the logistic boundary.

    `None` unless the lesson needs no outlier, the line's boundary is in the data, and the strongest
    group is past the data.
    """
    if not (
        needs_no_outlier(findings)
        and line.has_boundary_in_data(findings)
        and findings.scenario.mean_distance > 0
    ):
        return None
    original, refitted = findings.fits.without_outlier, findings.fits.with_outlier
    linear_shift = compute_relative_shift(original.linear, refitted.linear, findings.dataset)
    logistic_shift = compute_relative_shift(original.logistic, refitted.logistic, findings.dataset)
    if linear_shift is None or logistic_shift is None:
        return None
    return abs(linear_shift), abs(logistic_shift)

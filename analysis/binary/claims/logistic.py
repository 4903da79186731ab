"""Predicates of the logistic fit, and of how it compares with the least-squares line."""

from analysis.binary.claims import influence, line
from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.models.boundary_shift import ShiftKind, classify_shift
from analysis.models.logistic_fit import find_separation_midpoint
from analysis.models.metrics import compute_confusion_matrix

MAX_NEGLIGIBLE_RESIDUAL = 0.01
MAX_AGREEING_DIFFERENCE = 0.075
MIN_DECISIVE_RATIO = 3
MAX_PLATEAU_GAP = 0.15


def is_separable(findings: BinaryFindings) -> bool:
    return findings.fits.without_outlier.logistic.is_separable


def is_strictly_separable(findings: BinaryFindings) -> bool:
    dataset = findings.dataset
    return is_separable(findings) and find_separation_midpoint(dataset) not in dataset.x


def has_boundary_in_data(findings: BinaryFindings) -> bool:
    return findings.dataset.covers(findings.fits.without_outlier.logistic.boundary)


def predicts_only_majority(findings: BinaryFindings) -> bool:
    predicted_positive_count = (
        findings.fits.without_outlier.logistic_confusion.predicted_positive_count
    )
    return predicted_positive_count == len(findings.dataset) * findings.line.majority_label


def beats_line(findings: BinaryFindings) -> bool:
    return _count_logistic_gain(findings.fits.without_outlier) > 0


def ties_line(findings: BinaryFindings) -> bool:
    return _count_logistic_gain(findings.fits.without_outlier) == 0


def has_stable_boundary(findings: BinaryFindings) -> bool:
    return _classify_logistic_shift(findings, findings.fits.with_outlier) == "stable"


def has_shifted_boundary(findings: BinaryFindings) -> bool:
    return _classify_logistic_shift(findings, findings.fits.with_outlier) == "shifted"


def shifts_less_than_line(findings: BinaryFindings) -> bool:
    """Return whether both boundaries move, the line's over `MIN_DECISIVE_RATIO` times as far."""
    original_boundary = findings.fits.without_outlier.logistic.boundary
    refitted_boundary = findings.fits.with_outlier.logistic.boundary
    if (
        original_boundary is None
        or refitted_boundary is None
        or influence.has_reversed_slope(findings)
    ):
        return False
    return (
        has_shifted_boundary(findings)
        and influence.has_shifted_boundary(findings)
        and MIN_DECISIVE_RATIO * abs(refitted_boundary - original_boundary)
        < abs(findings.influence.boundary_displacement)
    )


def is_shifted_by_flipped_outlier(findings: BinaryFindings) -> bool:
    return _classify_logistic_shift(findings, findings.fits.with_flipped_outlier) == "shifted"


def is_stable_with_flipped_outlier(findings: BinaryFindings) -> bool:
    return _classify_logistic_shift(findings, findings.fits.with_flipped_outlier) == "stable"


def is_line_shifted_by_flipped_outlier(findings: BinaryFindings) -> bool:
    original_fits, refitted_fits = findings.fits.without_outlier, findings.fits.with_flipped_outlier
    return classify_shift(original_fits.linear, refitted_fits.linear, findings.dataset) == "shifted"


def is_reversed_by_flipped_outlier(findings: BinaryFindings) -> bool:
    """Return whether adding the outlier with its label flipped changes the sign of the slope.

    Only the line is checked, since the logistic slope always has the same sign.
    """
    original_fits, refitted_fits = findings.fits.without_outlier, findings.fits.with_flipped_outlier
    return original_fits.linear.slope * refitted_fits.linear.slope < 0


def is_stable_only_with_predicted_label(findings: BinaryFindings) -> bool:
    """Return whether the boundary moves if and only if the outlier is misclassified."""
    correct_count = findings.influence.count_correct_outliers(
        findings.fits.without_outlier.logistic
    )
    if correct_count == len(findings.outlier):
        return has_stable_boundary(findings) and is_shifted_by_flipped_outlier(findings)
    return (
        not correct_count
        and has_shifted_boundary(findings)
        and is_stable_with_flipped_outlier(findings)
    )


def is_stable_with_negligible_residual(findings: BinaryFindings) -> bool:
    """Return whether the boundary is stable, and the outlier's residual is negligible and
    decreases with its distance from the mean x.
    """
    model, outlier = findings.fits.without_outlier.logistic, findings.outlier
    logit_change = model.z.slope * (outlier.mean - findings.dataset.mean)
    return (
        has_stable_boundary(findings)
        and findings.influence.compute_outlier_residual(model) < MAX_NEGLIGIBLE_RESIDUAL
        and (logit_change > 0) == bool(outlier.label)
    )


def is_stable_with_far_outlier(findings: BinaryFindings) -> bool:
    return (
        is_stable_with_negligible_residual(findings)
        and _classify_logistic_shift(findings, findings.fits.with_far_outlier) == "stable"
    )


def recovers_lost_accuracy(findings: BinaryFindings) -> bool:
    """Return whether the outlier degrades the line, and the unmoved logistic fit then beats it."""
    if predicts_only_majority(findings) or _count_logistic_gain(findings.fits.without_outlier) < 0:
        return False
    refitted_fits = findings.fits.with_outlier
    logistic_correct_count, linear_correct_count = (
        compute_confusion_matrix(model, findings.dataset).correct_count
        for model in (refitted_fits.logistic, refitted_fits.linear)
    )
    return (
        influence.loses_accuracy(findings)
        and influence.has_influential_outlier(findings)
        and has_stable_boundary(findings)
        and _count_logistic_gain(refitted_fits) > 0
        and logistic_correct_count > linear_correct_count
    )


def has_bins(findings: BinaryFindings) -> bool:
    return bool(findings.comparison.bins)


def has_logistic_trend(findings: BinaryFindings) -> bool:
    return findings.comparison.trend == "sigmoid"


def has_saturating_logistic_trend(findings: BinaryFindings) -> bool:
    """Return whether the bins follow the logistic fit, and two at each end form a plateau."""
    if not has_logistic_trend(findings):
        return False
    fractions = [bin_.positive_fraction for bin_ in findings.comparison.bins]
    if findings.fits.without_outlier.linear.slope < 0:
        fractions.reverse()
    return max(fractions[:2]) < MAX_PLATEAU_GAP and min(fractions[-2:]) > 1 - MAX_PLATEAU_GAP


def has_linear_trend(findings: BinaryFindings) -> bool:
    return findings.comparison.trend == "line"


def has_unfitted_trend(findings: BinaryFindings) -> bool:
    return findings.comparison.trend == "neither"


def agrees_with_line(findings: BinaryFindings) -> bool:
    x, fits = findings.comparison.max_difference_x, findings.fits.without_outlier
    return abs(fits.linear.evaluate(x) - fits.logistic.evaluate(x)) <= MAX_AGREEING_DIFFERENCE


def has_loss_comparison(findings: BinaryFindings) -> bool:
    """Return whether cross-entropy descent reaches a goal that is independent of the slope cap."""
    if line.has_zero_slope(findings):
        return False
    if is_separable(findings) and not findings.comparison.losses.has_accuracy_goal:
        return False
    descent_run = findings.comparison.losses.cross_entropy_run
    return descent_run.has_converged and descent_run.step_count > 0


def has_accuracy_goal(findings: BinaryFindings) -> bool:
    return has_loss_comparison(findings) and findings.comparison.losses.has_accuracy_goal


def is_cross_entropy_decisively_faster(findings: BinaryFindings) -> bool:
    if not has_loss_comparison(findings):
        return False
    losses = findings.comparison.losses
    return (
        losses.squared_error_run.step_count
        >= MIN_DECISIVE_RATIO * losses.cross_entropy_run.step_count
    )


def has_squared_error_converged(findings: BinaryFindings) -> bool:
    return (
        has_loss_comparison(findings) and findings.comparison.losses.squared_error_run.has_converged
    )


def _count_logistic_gain(fits: FittedModels) -> int:
    """Return how many more rows the logistic fit classifies correctly than the line does."""
    return fits.logistic_confusion.correct_count - fits.linear_confusion.correct_count


def _classify_logistic_shift(findings: BinaryFindings, refitted_fits: FittedModels) -> ShiftKind:
    return classify_shift(
        findings.fits.without_outlier.logistic, refitted_fits.logistic, findings.dataset
    )

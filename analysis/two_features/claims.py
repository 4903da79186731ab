"""The claims of a lesson with two features. Accuracy is always on the rows without the outlier."""

import numpy as np

from analysis.claims import ClaimTable
from analysis.models.metrics import ConfusionMatrix
from analysis.two_features.boundary_shift import (
    MIN_VISIBLE_ROTATION,
    compute_rotation,
    compute_translation,
)
from analysis.two_features.dataset import Dataset2D
from analysis.two_features.findings import TwoFeatureFindings
from analysis.two_features.models import BinaryModel2D
from analysis.two_features.outliers import is_far, is_far_group

MAX_NEGLIGIBLE_ROTATION = 1.0
MAX_NEGLIGIBLE_TRANSLATION = 0.03
MIN_VISIBLE_TRANSLATION = 0.3
MIN_COLLINEAR_CORRELATION = 0.98
MAX_NEGLIGIBLE_RESIDUAL = 0.01


def is_subsampled(findings: TwoFeatureFindings) -> bool:
    return len(findings.plotted_rows) < len(findings.dataset)


def has_rows_outside_inlier_range(findings: TwoFeatureFindings) -> bool:
    return any(
        dataset.inlier_range != (dataset.x_min, dataset.x_max)
        for dataset in findings.feature_datasets
    )


def has_collinear_features(findings: TwoFeatureFindings) -> bool:
    return abs(findings.correlation) >= MIN_COLLINEAR_CORRELATION


def has_zero_slopes(findings: TwoFeatureFindings) -> bool:
    return not findings.fits.without_outlier.linear.slopes.any()


def has_outputs_below_0(findings: TwoFeatureFindings) -> bool:
    return findings.row_count_below_0 > 0


def has_outputs_above_1(findings: TwoFeatureFindings) -> bool:
    return findings.row_count_above_1 > 0


def has_linear_boundary_in_data(findings: TwoFeatureFindings) -> bool:
    return _has_both_predictions(findings.fits.without_outlier.linear_confusion, findings.dataset)


def has_logistic_boundary_in_data(findings: TwoFeatureFindings) -> bool:
    return _has_both_predictions(findings.fits.without_outlier.logistic_confusion, findings.dataset)


def is_separable(findings: TwoFeatureFindings) -> bool:
    return findings.fits.without_outlier.logistic.is_separable


def is_strictly_separable(findings: TwoFeatureFindings) -> bool:
    return findings.fits.without_outlier.is_strictly_separable


def has_outlier(findings: TwoFeatureFindings) -> bool:
    return findings.scenario is not None


def is_outlier_held_back(findings: TwoFeatureFindings) -> bool:
    return findings.scenario is not None and findings.scenario.kind == "observed"


def is_outlier_mistyped(findings: TwoFeatureFindings) -> bool:
    return findings.scenario is not None and findings.scenario.kind == "typo"


def is_outlier_hypothetical(findings: TwoFeatureFindings) -> bool:
    return findings.scenario is not None and findings.scenario.kind == "hypothetical"


def is_outlier_far(findings: TwoFeatureFindings) -> bool:
    if is_outlier_held_back(findings) or is_outlier_hypothetical(findings):
        return is_far_group(findings.outlier.points, findings.dataset)
    return has_outlier(findings) and bool(is_far(findings.outlier.points, findings.dataset).all())


def is_outlier_classified_correctly(findings: TwoFeatureFindings) -> bool:
    """Return whether both models, fitted without the outliers, classify all of them correctly."""
    fits = findings.fits.without_outlier
    return has_outlier(findings) and not any(
        findings.outlier.compute_confusion_matrix(model).error_count
        for model in (fits.linear, fits.logistic)
    )


def is_outlier_misclassified_by_linear_fit(findings: TwoFeatureFindings) -> bool:
    confusion_matrix = findings.outlier.compute_confusion_matrix(
        findings.fits.without_outlier.linear
    )
    return has_outlier(findings) and not confusion_matrix.correct_count


def is_outlier_overshot(findings: TwoFeatureFindings) -> bool:
    """Return whether the linear output at every outlier is outside [0, 1] on its label's side."""
    outlier, model = findings.outlier, findings.fits.without_outlier.linear
    overshoots = np.where(outlier.y, 1, -1) * (model.evaluate(outlier.points) - outlier.y)
    return has_outlier(findings) and bool(overshoots.min() > MAX_NEGLIGIBLE_RESIDUAL)


def has_negligible_logistic_residual(findings: TwoFeatureFindings) -> bool:
    outlier, model = findings.outlier, findings.fits.without_outlier.logistic
    residuals = np.abs(model.evaluate(outlier.points) - outlier.y)
    return has_outlier(findings) and bool(residuals.max() < MAX_NEGLIGIBLE_RESIDUAL)


def has_zero_refitted_slopes(findings: TwoFeatureFindings) -> bool:
    return not findings.fits.with_outlier.linear.slopes.any()


def has_refitted_boundary_in_data(findings: TwoFeatureFindings) -> bool:
    return _has_both_predictions(findings.influence.linear_confusion, findings.dataset)


def has_visible_rotation(findings: TwoFeatureFindings) -> bool:
    return (findings.influence.linear_rotation or 0) >= MIN_VISIBLE_ROTATION


def has_small_rotation(findings: TwoFeatureFindings) -> bool:
    return findings.influence.linear_rotation is not None and not has_visible_rotation(findings)


def has_translation_without_rotation(findings: TwoFeatureFindings) -> bool:
    original_fits, refitted_fits = findings.fits.without_outlier, findings.fits.with_outlier
    translation = (
        compute_translation(original_fits.linear, refitted_fits.linear, findings.dataset) or 0
    )
    return has_small_rotation(findings) and translation >= MIN_VISIBLE_TRANSLATION


def has_stable_linear_boundary(findings: TwoFeatureFindings) -> bool:
    original_fits, refitted_fits = findings.fits.without_outlier, findings.fits.with_outlier
    return _is_boundary_stable(original_fits.linear, refitted_fits.linear, findings.dataset)


def loses_accuracy(findings: TwoFeatureFindings) -> bool:
    return findings.influence.lost_row_count > 0


def gains_accuracy(findings: TwoFeatureFindings) -> bool:
    return findings.influence.lost_row_count < 0


def has_stable_logistic_boundary(findings: TwoFeatureFindings) -> bool:
    original_fits, refitted_fits = findings.fits.without_outlier, findings.fits.with_outlier
    return _is_boundary_stable(original_fits.logistic, refitted_fits.logistic, findings.dataset)


def has_shifted_logistic_boundary(findings: TwoFeatureFindings) -> bool:
    original_fits, refitted_fits = findings.fits.without_outlier, findings.fits.with_outlier
    rotation = findings.influence.logistic_rotation or 0
    translation = (
        compute_translation(original_fits.logistic, refitted_fits.logistic, findings.dataset) or 0
    )
    return rotation >= MIN_VISIBLE_ROTATION or translation >= MIN_VISIBLE_TRANSLATION


def is_logistic_refit_more_accurate(findings: TwoFeatureFindings) -> bool:
    influence = findings.influence
    return influence.logistic_confusion.correct_count > influence.linear_confusion.correct_count


def are_refits_equally_accurate(findings: TwoFeatureFindings) -> bool:
    influence = findings.influence
    return influence.logistic_confusion.correct_count == influence.linear_confusion.correct_count


def _has_both_predictions(confusion_matrix: ConfusionMatrix, dataset: Dataset2D) -> bool:
    return 0 < confusion_matrix.predicted_positive_count < len(dataset)


def _is_boundary_stable(
    original_model: BinaryModel2D, refitted_model: BinaryModel2D, dataset: Dataset2D
) -> bool:
    rotation = compute_rotation(original_model, refitted_model, dataset)
    if rotation is None or rotation >= MAX_NEGLIGIBLE_ROTATION:
        return False
    return (
        compute_translation(original_model, refitted_model, dataset) or 0
    ) < MAX_NEGLIGIBLE_TRANSLATION


TWO_FEATURE_CLAIMS: ClaimTable[TwoFeatureFindings] = {
    "is_sampled": is_subsampled,
    "rows_off_chart": has_rows_outside_inlier_range,
    "features_nearly_same": has_collinear_features,
    "flat": has_zero_slopes,
    "rows_below_0": has_outputs_below_0,
    "rows_above_1": has_outputs_above_1,
    "boundary_in_data": has_linear_boundary_in_data,
    "sigmoid_boundary_in_data": has_logistic_boundary_in_data,
    "separable": is_separable,
    "has_gap": is_strictly_separable,
    "has_far_rows": has_outlier,
    "held_back": is_outlier_held_back,
    "mistyped": is_outlier_mistyped,
    "hypothetical": is_outlier_hypothetical,
    "far_rows_are_far": is_outlier_far,
    "far_rows_right": is_outlier_classified_correctly,
    "far_rows_line_wrong": is_outlier_misclassified_by_linear_fit,
    "far_rows_overshot": is_outlier_overshot,
    "far_rows_slack": has_negligible_logistic_residual,
    "pulled_flat": has_zero_refitted_slopes,
    "new_boundary_in_data": has_refitted_boundary_in_data,
    "boundary_turns": has_visible_rotation,
    "boundary_hardly_turns": has_small_rotation,
    "boundary_slides": has_translation_without_rotation,
    "boundary_stays": has_stable_linear_boundary,
    "loses_rows": loses_accuracy,
    "gains_rows": gains_accuracy,
    "sigmoid_stays": has_stable_logistic_boundary,
    "sigmoid_moves": has_shifted_logistic_boundary,
    "sigmoid_wins": is_logistic_refit_more_accurate,
    "sigmoid_ties": are_refits_equally_accurate,
}

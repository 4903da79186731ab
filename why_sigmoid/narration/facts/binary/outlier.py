"""Message placeholder values for the outlier: its position and residual, the refitted linear
models, and the results of threshold tuning and least-absolute-error regression.
"""

import math

from analysis.binary.findings import BinaryFindings
from analysis.models.dataset import LabelGroup
from analysis.models.losses import compute_group_squared_error
from analysis.models.metrics import compute_confusion_matrix
from why_sigmoid.i18n.number_format import format_amount, format_exact, format_fixed, format_percent
from why_sigmoid.narration.facts.formatter import FactFormatter, format_optional
from why_sigmoid.narration.resolver import FactTable

MAX_ENUMERATED_VALUES = 2


def build_outlier_facts(findings: BinaryFindings, formatter: FactFormatter) -> FactTable:
    outlier, influence, nouns = findings.outlier, findings.influence, formatter.nouns
    fits, feature_formatter = findings.fits, formatter.feature_formatters[0]
    model, outlier_fits = fits.without_outlier.linear, fits.with_outlier

    def format_typo_x(x: float) -> str:
        return feature_formatter.format_exact(findings.scenario.round_value(x))

    def format_positions(group: LabelGroup) -> str | None:
        """Return the x values of `group` as caption text, or None if `group` is empty.

        One or two distinct values are enumerated. More are given as their minimum and maximum.
        """
        format_by_scenario = {"observed": feature_formatter.format_cell, "typo": format_typo_x}
        format_x = format_by_scenario.get(findings.scenario.kind, feature_formatter.format_exact)
        x_values = sorted(set(group.x.tolist()))
        if len(x_values) > MAX_ENUMERATED_VALUES:
            min_x_text, max_x_text = format_x(x_values[0]), format_x(x_values[-1])
            return formatter.format_phrase("range", first=min_x_text, second=max_x_text)
        return formatter.format_list([format_x(x) for x in x_values])

    def format_added_rows() -> str:
        if len(outlier) == 1:
            return formatter.format_phrase("one_more", first=nouns.row)
        return formatter.format_phrase("several_more", first=len(outlier), second=nouns.rows)

    def format_outlier_label() -> str | None:
        positions_text, value_count = format_positions(outlier), len(set(outlier.x.tolist()))
        if value_count <= MAX_ENUMERATED_VALUES and len(outlier) > value_count:
            return formatter.format_phrase("repeated", first=len(outlier), second=positions_text)
        return positions_text

    tuned_threshold, second_outlier_fits = influence.tuned_threshold, fits.with_second_outlier
    return {
        "outlier": lambda: format_positions(outlier),
        "newcomers": format_added_rows,
        "outlier_tag": format_outlier_label,
        "outlier_count": lambda: len(outlier),
        "outlier_class": lambda: nouns.classes[outlier.label],
        "flipped_class": lambda: nouns.classes[1 - outlier.label],
        "original": lambda: format_optional(findings.scenario.original_x, format_typo_x),
        # The original line at the outlier
        "outlier_prediction": lambda: format_amount(model.evaluate(outlier.mean)),
        "outlier_reading": lambda: format_percent(model.evaluate(outlier.mean)),
        "outlier_error": lambda: format_amount(compute_group_squared_error(model, outlier)),
        "outlier_pull": lambda: format_amount(influence.compute_outlier_residual(model)),
        "other_pull": lambda: format_fixed(
            math.ceil(100 * influence.max_inlier_residual - 1e-9) / 100, 2
        ),
        "lever": lambda: formatter.format_exact_x(float(f"{influence.distance_from_mean:.3g}")),
        # The line refitted with the outlier
        "new_answer": lambda: nouns.classes[
            compute_confusion_matrix(outlier_fits.linear, findings.dataset).predicted_positive_count
            > 0
        ],
        "new_count": lambda: len(outlier_fits.dataset),
        "new_boundary": lambda: formatter.format_computed_x(outlier_fits.linear.boundary),
        "new_correct": lambda: outlier_fits.linear_confusion.correct_count,
        "new_wrong": lambda: outlier_fits.linear_confusion.error_count,
        "new_misses": lambda: outlier_fits.linear_confusion.false_negatives,
        "lost": lambda: abs(influence.lost_row_count),
        "switched": lambda: influence.switched_row_count,
        "quiet_place": lambda: formatter.format_exact_x(influence.last_stable_x),
        # The tuned threshold. Its interval is rounded inwards, so that both printed ends are valid.
        "rescue_low": lambda: (
            format_fixed(math.ceil(1000 * tuned_threshold.low) / 1000, 3)
            if tuned_threshold
            else None
        ),
        "rescue_high": lambda: (
            format_fixed(math.floor(1000 * tuned_threshold.high) / 1000, 3)
            if tuned_threshold
            else None
        ),
        "rescue_threshold": lambda: (
            format_exact(tuned_threshold.threshold) if tuned_threshold else None
        ),
        "second_outlier": lambda: format_positions(second_outlier_fits.outliers[-1]),
        "second_count": lambda: len(second_outlier_fits.dataset),
        "second_correct": lambda: (
            compute_confusion_matrix(
                second_outlier_fits.linear, second_outlier_fits.dataset, tuned_threshold.threshold
            ).correct_count
            if tuned_threshold
            else None
        ),
        # The outlier with its label flipped, and at a greater distance
        "flipped_boundary": lambda: formatter.format_computed_x(
            fits.with_flipped_outlier.linear.boundary
        ),
        "flipped_correct": lambda: fits.with_flipped_outlier.linear_confusion.correct_count,
        "far_outlier": lambda: format_positions(fits.with_far_outlier.outliers[-1]),
        "far_boundary": lambda: formatter.format_computed_x(fits.with_far_outlier.linear.boundary),
        "far_correct": lambda: fits.with_far_outlier.linear_confusion.correct_count,
        # The line with the least absolute error
        "absolute_level": lambda: format_exact(influence.least_absolute_model.value_at_centre),
        "absolute_boundary": lambda: formatter.format_computed_x(
            influence.least_absolute_model.boundary
        ),
        "absolute_correct": lambda: (
            compute_confusion_matrix(
                influence.least_absolute_model, outlier_fits.dataset
            ).correct_count
        ),
    }

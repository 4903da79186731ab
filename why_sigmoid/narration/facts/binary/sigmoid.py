"""Message placeholder values for logistic regression: decision boundaries and correct counts with
and without the outlier, and the comparison of cross-entropy with squared error.
"""

import sys

from analysis.binary.findings import BinaryFindings
from analysis.binary.loss_comparison import TARGET_ACCURACY
from analysis.models.losses import (
    EXAMPLE_PREDICTIONS,
    compute_cross_entropy,
    compute_group_cross_entropy,
    compute_squared_error,
)
from why_sigmoid.i18n.number_format import (
    format_exact,
    format_loss,
    format_percent,
    format_probability,
)
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.resolver import FactTable


def build_sigmoid_facts(findings: BinaryFindings, formatter: FactFormatter) -> FactTable:
    outlier, fits, comparison = findings.outlier, findings.fits, findings.comparison
    original_fits, outlier_fits = fits.without_outlier, fits.with_outlier
    highest_probability, high_probability, even_probability, lowest_probability = (
        EXAMPLE_PREDICTIONS
    )

    def format_outlier_loss() -> str:
        outlier_loss = compute_group_cross_entropy(original_fits.logistic, outlier)
        # The exact loss is positive, but the float can underflow to 0.
        return format_loss(max(outlier_loss, sys.float_info.min))

    def format_outlier_residual() -> str:
        outlier_residual = findings.influence.compute_outlier_residual(original_fits.logistic)
        return formatter.spell_out_inequality(format_loss(max(outlier_residual, 1e-9)))

    return {
        # Example predictions for a row of class 1, and their losses
        "sure": lambda: format_exact(highest_probability),
        "nearly_sure": lambda: format_exact(high_probability),
        "unsure": lambda: format_exact(even_probability),
        "mistaken": lambda: format_exact(lowest_probability),
        "mistaken_squared_error": lambda: format_loss(compute_squared_error(lowest_probability)),
        "mistaken_cross_entropy": lambda: format_loss(compute_cross_entropy(lowest_probability)),
        # The fits without the outlier, with it, and with its label flipped
        "sigmoid_boundary": lambda: formatter.format_computed_x(original_fits.logistic.boundary),
        "sigmoid_correct": lambda: original_fits.logistic_confusion.correct_count,
        "new_sigmoid_boundary": lambda: formatter.format_computed_x(outlier_fits.logistic.boundary),
        "new_sigmoid_correct": lambda: outlier_fits.logistic_confusion.correct_count,
        "flipped_sigmoid_boundary": lambda: formatter.format_computed_x(
            fits.with_flipped_outlier.logistic.boundary
        ),
        "flipped_sigmoid_correct": lambda: (
            fits.with_flipped_outlier.logistic_confusion.correct_count
        ),
        # The original fit at the outlier
        "outlier_cross_entropy": format_outlier_loss,
        "sigmoid_pull": format_outlier_residual,
        "outlier_sigmoid_reading": lambda: format_percent(
            original_fits.logistic.evaluate(outlier.mean), decimal_places=1
        ),
        # Comparisons with the line, and between the two losses
        "telling_sigmoid_reading": lambda: formatter.spell_out_inequality(
            format_probability(original_fits.logistic.evaluate(findings.line.comparison_probe))
        ),
        "gap_place": lambda: formatter.feature_formatters[0].format_cell(
            comparison.max_difference_x
        ),
        "cost_threshold": lambda: format_exact(findings.line.cost_threshold),
        "race_goal": lambda: format_percent(TARGET_ACCURACY),
        "entropy_steps": lambda: comparison.losses.cross_entropy_run.step_count,
        "squared_steps": lambda: comparison.losses.squared_error_run.step_count,
    }

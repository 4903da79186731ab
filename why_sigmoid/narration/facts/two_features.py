"""Message placeholder values for a two-feature lesson: counts of predictions outside [0, 1], and of
correctly classified rows for the linear and logistic fits, with and without the outlier.
"""

from analysis.models.regression import DEFAULT_THRESHOLD
from analysis.two_features.findings import TwoFeatureFindings
from why_sigmoid.i18n.number_format import format_amount, format_exact
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.resolver import FactTable


def build_two_feature_facts(findings: TwoFeatureFindings, formatter: FactFormatter) -> FactTable:
    fits, outlier, influence = findings.fits.without_outlier, findings.outlier, findings.influence
    nouns = formatter.nouns
    return {
        "second_feature": lambda: nouns.second_feature,
        "positive": lambda: nouns.classes[1],
        "negative": lambda: nouns.classes[0],
        "count": lambda: len(findings.dataset),
        "drawn_count": lambda: len(findings.plotted_rows),
        "threshold": lambda: format_exact(DEFAULT_THRESHOLD),
        "below_count": lambda: findings.row_count_below_0,
        "above_count": lambda: findings.row_count_above_1,
        "outside": lambda: findings.row_count_below_0 + findings.row_count_above_1,
        "correct": lambda: fits.linear_confusion.correct_count,
        "sigmoid_correct": lambda: fits.logistic_confusion.correct_count,
        "outlier_count": lambda: len(outlier),
        "outlier_label": lambda: int(outlier.y[0]) if len(outlier) else None,
        "outlier_class": lambda: nouns.classes[int(outlier.y[0])] if len(outlier) else None,
        "outlier_prediction": lambda: (
            format_amount(fits.linear.evaluate(outlier.centre).item()) if len(outlier) else None
        ),
        "lost": lambda: abs(influence.lost_row_count),
        "new_correct": lambda: influence.linear_confusion.correct_count,
        "new_sigmoid_correct": lambda: influence.logistic_confusion.correct_count,
    }

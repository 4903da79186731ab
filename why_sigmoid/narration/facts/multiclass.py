"""Message placeholder values for a three-class lesson: class names ordered by feature mean, and the
counts of rows that the ordinal, one-vs-rest and softmax models classify correctly.
"""

from analysis.multiclass.findings import MulticlassFindings
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.resolver import FactTable


def build_multiclass_facts(findings: MulticlassFindings, formatter: FactFormatter) -> FactTable:
    fits, class_names = findings.fits, formatter.nouns.classes

    def count_ordinal_correct(encoding_index: int) -> int:
        return list(fits.ordinal_scores.values())[encoding_index].correct_count

    return {
        "count": lambda: len(findings.x),
        "low_class": lambda: class_names[findings.classes_by_mean[0]],
        "middle_class": lambda: class_names[findings.middle_class],
        "high_class": lambda: class_names[findings.classes_by_mean[2]],
        "first_order_correct": lambda: count_ordinal_correct(0),
        "second_order_correct": lambda: count_ordinal_correct(1),
        "third_order_correct": lambda: count_ordinal_correct(2),
        "lines_correct": lambda: fits.one_vs_rest_score.correct_count,
        "softmax_correct": lambda: fits.softmax_score.correct_count,
        # The class on which the one-vs-rest lines perform worst
        "weakest": lambda: class_names[findings.weakest_class],
        "weakest_count": lambda: findings.class_sizes[findings.weakest_class],
        "lines_found": lambda: fits.one_vs_rest_score.correct_by_class[findings.weakest_class],
        "softmax_found": lambda: fits.softmax_score.correct_by_class[findings.weakest_class],
    }

"""The claims of a lesson with three classes. A class is masked if one-vs-rest has zero recall."""

from analysis.claims import ClaimTable
from analysis.multiclass.findings import MulticlassFindings

MAX_MIDDLE_SLOPE_RATIO = 0.4
MIN_RECALL_GAIN = 0.1
"""The recall that softmax must add to one-vs-rest for a class to count as partly masked."""


def has_zero_slopes(findings: MulticlassFindings) -> bool:
    return not any(line.slope for line in findings.fits.one_vs_rest.lines)


def has_rows_outside_inlier_range(findings: MulticlassFindings) -> bool:
    dataset = findings.dataset
    return dataset.inlier_range != (dataset.x_min, dataset.x_max)


def has_shallow_middle_line(findings: MulticlassFindings) -> bool:
    """Return whether the left class's slope is negative, the right's is positive, and the middle's
    magnitude is below `MAX_MIDDLE_SLOPE_RATIO` times the smaller of their magnitudes.
    """
    lines = findings.fits.one_vs_rest.lines
    left_slope, middle_slope, right_slope = (
        lines[label].slope for label in findings.classes_by_mean
    )
    return abs(middle_slope) < MAX_MIDDLE_SLOPE_RATIO * min(-left_slope, right_slope)


def depends_on_coding(findings: MulticlassFindings) -> bool:
    return len({score.correct_count for score in findings.fits.ordinal_scores.values()}) > 1


def has_masked_class(findings: MulticlassFindings) -> bool:
    return 0 in findings.fits.one_vs_rest_score.correct_by_class


def has_two_masked_classes(findings: MulticlassFindings) -> bool:
    return findings.fits.one_vs_rest_score.correct_by_class.count(0) >= 2


def has_partly_masked_class(findings: MulticlassFindings) -> bool:
    recall_gain = findings.compute_recall_gain(findings.weakest_class)
    return not has_masked_class(findings) and recall_gain >= MIN_RECALL_GAIN


def has_no_masking(findings: MulticlassFindings) -> bool:
    return not (has_masked_class(findings) or has_partly_masked_class(findings))


def is_weakest_class_never_predicted(findings: MulticlassFindings) -> bool:
    """Return whether the weakest class has no one-vs-rest decision region, even beyond the data."""
    labels = (label for _, _, label in findings.fits.one_vs_rest.find_regions())
    return has_masked_class(findings) and findings.weakest_class not in labels


def is_weakest_class_middle(findings: MulticlassFindings) -> bool:
    return findings.weakest_class == findings.middle_class


def is_weakest_class_recovered(findings: MulticlassFindings) -> bool:
    """Return whether the softmax recall of `weakest_class` exceeds 0.5, and exceeds its one-vs-rest
    recall by at least `MIN_RECALL_GAIN`.
    """
    label = findings.weakest_class
    correct_count = findings.fits.softmax_score.correct_by_class[label]
    has_majority_recall = 2 * correct_count > findings.class_sizes[label]
    return has_majority_recall and findings.compute_recall_gain(label) >= MIN_RECALL_GAIN


def is_weakest_class_masked_by_both(findings: MulticlassFindings) -> bool:
    correct_count = findings.fits.softmax_score.correct_by_class[findings.weakest_class]
    return has_masked_class(findings) and not correct_count


def has_zero_softmax_recall(findings: MulticlassFindings) -> bool:
    return 0 in findings.fits.softmax_score.correct_by_class


def has_zero_recall_gain(findings: MulticlassFindings) -> bool:
    return not findings.compute_recall_gain(findings.weakest_class)


def is_softmax_more_accurate(findings: MulticlassFindings) -> bool:
    return findings.fits.softmax_score.correct_count > findings.fits.one_vs_rest_score.correct_count


def is_softmax_equally_accurate(findings: MulticlassFindings) -> bool:
    fits = findings.fits
    return fits.softmax_score.correct_count == fits.one_vs_rest_score.correct_count


def ties_best_coding(findings: MulticlassFindings) -> bool:
    return _compute_lead_over_codings(findings) == 0


def trails_best_coding(findings: MulticlassFindings) -> bool:
    return _compute_lead_over_codings(findings) < 0


def _compute_lead_over_codings(findings: MulticlassFindings) -> int:
    """Return how many more rows softmax classifies correctly than the best single coded line."""
    best_count = max(score.correct_count for score in findings.fits.ordinal_scores.values())
    return findings.fits.softmax_score.correct_count - best_count


MULTICLASS_CLAIMS: ClaimTable[MulticlassFindings] = {
    "flat": has_zero_slopes,
    "rows_off_chart": has_rows_outside_inlier_range,
    "middle_is_level": has_shallow_middle_line,
    "order_matters": depends_on_coding,
    "class_lost": has_masked_class,
    "two_classes_lost": has_two_masked_classes,
    "class_partly_lost": has_partly_masked_class,
    "no_class_lost": has_no_masking,
    "class_never_on_top": is_weakest_class_never_predicted,
    "class_is_middle": is_weakest_class_middle,
    "softmax_recovers": is_weakest_class_recovered,
    "softmax_loses_it_too": is_weakest_class_masked_by_both,
    "softmax_loses_a_class": has_zero_softmax_recall,
    "softmax_finds_as_many": has_zero_recall_gain,
    "softmax_wins": is_softmax_more_accurate,
    "ties_best_coding": ties_best_coding,
    "trails_best_coding": trails_best_coding,
    "softmax_ties": is_softmax_equally_accurate,
}

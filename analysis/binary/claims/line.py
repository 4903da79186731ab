"""Predicates of the least-squares line without the outlier."""

from fractions import Fraction

from analysis.binary.findings import BinaryFindings
from analysis.models.metrics import count_above_1, count_below_0

MIN_ERROR_REDUCTION = Fraction(15, 100)
"""The fraction of the baseline's errors that the line must avoid to beat it clearly.

An accuracy gain from 58% to 66% avoids 19% of them, and one from 67% to 77% avoids 30%.
"""


def has_zero_slope(findings: BinaryFindings) -> bool:
    return not findings.fits.without_outlier.linear.slope


def has_positive_slope(findings: BinaryFindings) -> bool:
    return findings.fits.without_outlier.linear.slope > 0


def has_outputs_above_1(findings: BinaryFindings) -> bool:
    return count_above_1(findings.fits.without_outlier.linear, findings.dataset) > 0


def has_outputs_below_0(findings: BinaryFindings) -> bool:
    return count_below_0(findings.fits.without_outlier.linear, findings.dataset) > 0


def has_outputs_out_of_bounds(findings: BinaryFindings) -> bool:
    return has_outputs_above_1(findings) or has_outputs_below_0(findings)


def crosses_1_in_data(findings: BinaryFindings) -> bool:
    return findings.dataset.covers(findings.fits.without_outlier.linear.find_crossing(1))


def crosses_0_in_data(findings: BinaryFindings) -> bool:
    return findings.dataset.covers(findings.fits.without_outlier.linear.find_crossing(0))


def crosses_1_nearby(findings: BinaryFindings) -> bool:
    return findings.line.nearby_range.contains(
        findings.fits.without_outlier.linear.find_crossing(1)
    )


def crosses_0_nearby(findings: BinaryFindings) -> bool:
    return findings.line.nearby_range.contains(
        findings.fits.without_outlier.linear.find_crossing(0)
    )


def crosses_either_bound_nearby(findings: BinaryFindings) -> bool:
    return crosses_1_nearby(findings) or crosses_0_nearby(findings)


def crosses_both_bounds_nearby(findings: BinaryFindings) -> bool:
    return crosses_1_nearby(findings) and crosses_0_nearby(findings)


def crosses_1_in_valid_range(findings: BinaryFindings) -> bool:
    return findings.valid_range.contains(findings.fits.without_outlier.linear.find_crossing(1))


def crosses_0_in_valid_range(findings: BinaryFindings) -> bool:
    return findings.valid_range.contains(findings.fits.without_outlier.linear.find_crossing(0))


def has_probes_in_bounds(findings: BinaryFindings) -> bool:
    return bool(findings.line.probes["inside"])


def has_probes_below_0(findings: BinaryFindings) -> bool:
    return bool(findings.line.probes["below"])


def has_probes_above_1(findings: BinaryFindings) -> bool:
    return bool(findings.line.probes["above"])


def has_probes_out_of_bounds(findings: BinaryFindings) -> bool:
    return has_probes_below_0(findings) or has_probes_above_1(findings)


def has_row_probe_out_of_bounds(findings: BinaryFindings) -> bool:
    line = findings.line
    return has_probes_out_of_bounds(findings) and line.is_row_value(line.comparison_probe)


def has_boundary_in_valid_range(findings: BinaryFindings) -> bool:
    return findings.valid_range.contains(findings.fits.without_outlier.linear.boundary)


def has_boundary_in_data(findings: BinaryFindings) -> bool:
    return findings.dataset.covers(findings.fits.without_outlier.linear.boundary)


def predicts_only_majority(findings: BinaryFindings) -> bool:
    predicted_positive_count = (
        findings.fits.without_outlier.linear_confusion.predicted_positive_count
    )
    return predicted_positive_count == len(findings.dataset) * findings.line.majority_label


def has_no_errors(findings: BinaryFindings) -> bool:
    return not _count_errors(findings)


def beats_baseline(findings: BinaryFindings) -> bool:
    return _count_errors(findings) < _count_baseline_errors(findings)


def clearly_beats_baseline(findings: BinaryFindings) -> bool:
    return _count_errors(findings) <= (1 - MIN_ERROR_REDUCTION) * _count_baseline_errors(findings)


def ties_baseline(findings: BinaryFindings) -> bool:
    return _count_errors(findings) == _count_baseline_errors(findings)


def _count_errors(findings: BinaryFindings) -> int:
    return findings.fits.without_outlier.linear_confusion.error_count


def _count_baseline_errors(findings: BinaryFindings) -> int:
    return findings.dataset.count_rows(1 - findings.line.majority_label)

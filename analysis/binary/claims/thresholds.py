"""Predicates of the errors that appear as the line's threshold moves."""

from analysis.binary.claims.line import has_zero_slope
from analysis.binary.findings import BinaryFindings
from analysis.models.regression import DEFAULT_THRESHOLD


def adds_false_positives(findings: BinaryFindings) -> bool:
    threshold = findings.line.alternative_threshold
    return threshold < DEFAULT_THRESHOLD and _adds_errors(findings)


def adds_false_negatives(findings: BinaryFindings) -> bool:
    threshold = findings.line.alternative_threshold
    return threshold > DEFAULT_THRESHOLD and _adds_errors(findings)


def adds_false_positives_on_return(findings: BinaryFindings) -> bool:
    threshold = findings.line.alternative_threshold
    return threshold > DEFAULT_THRESHOLD and _adds_errors_on_return(findings)


def adds_false_negatives_on_return(findings: BinaryFindings) -> bool:
    threshold = findings.line.alternative_threshold
    return threshold < DEFAULT_THRESHOLD and _adds_errors_on_return(findings)


def adds_both_error_types(findings: BinaryFindings) -> bool:
    """Return whether both moves of the threshold add errors, which are of opposite types."""
    return _adds_errors(findings) and _adds_errors_on_return(findings)


def _adds_errors(findings: BinaryFindings) -> bool:
    line = findings.line
    return line.count_added_errors(DEFAULT_THRESHOLD, line.alternative_threshold) > 0


def _adds_errors_on_return(findings: BinaryFindings) -> bool:
    """Return whether the second move adds errors. The film moves no threshold on a flat line."""
    if has_zero_slope(findings):
        return False
    line = findings.line
    return line.count_added_errors(line.alternative_threshold, line.return_threshold) > 0

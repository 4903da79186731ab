"""Predicates of the logistic fit in terms of odds."""

from analysis.binary.findings import BinaryFindings
from analysis.binary.odds import OddsFindings

MIN_UNEQUAL_RATIO = 1.5
MIN_VISIBLE_PROBABILITY_CHANGE = 0.03


def has_increasing_odds(findings: BinaryFindings) -> bool:
    return findings.fits.without_outlier.logistic.z.slope > 0


def has_integer_example_percentage(findings: BinaryFindings) -> bool:
    """Return whether the example's probability is a whole percentage, so its odds print exactly."""
    odds_findings = OddsFindings(findings)
    percentage = 100 * odds_findings.model.evaluate(odds_findings.example_x)
    return abs(percentage - round(percentage)) < 1e-2 and 0.5 < percentage < 99.5


def has_unequal_probability_steps(findings: BinaryFindings) -> bool:
    probability_changes = OddsFindings(findings).probability_changes
    return bool(
        max(probability_changes)
        > max(MIN_UNEQUAL_RATIO * min(probability_changes), MIN_VISIBLE_PROBABILITY_CHANGE)
    )

"""Message placeholder values from the logistic fit: the probability and odds at an example x, and
the log-odds change and odds ratio for one step in x.
"""

from analysis.binary.findings import BinaryFindings
from analysis.binary.odds import OddsFindings
from why_sigmoid.i18n.number_format import format_factor, format_percent, format_ratio
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.resolver import FactTable


def build_odds_facts(findings: BinaryFindings, formatter: FactFormatter) -> FactTable:
    odds_findings = OddsFindings(findings)

    def compute_example_probability() -> float:
        return findings.fits.without_outlier.logistic.evaluate(odds_findings.example_x)

    return {
        "chance_for": lambda: format_percent(compute_example_probability()),
        "chance_against": lambda: format_percent(1 - compute_example_probability()),
        "example_odds": lambda: format_ratio(odds_findings.compute_odds(odds_findings.example_x)),
        "odds_step": lambda: formatter.format_exact_x(odds_findings.x_step),
        "odds_change": lambda: format_ratio(abs(odds_findings.log_odds_step)),
        "odds_factor": lambda: format_factor(odds_findings.odds_ratio),
    }

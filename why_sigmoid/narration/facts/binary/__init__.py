"""The facts of a lesson with one feature and two classes, in one module per topic."""

from analysis.binary.findings import BinaryFindings
from why_sigmoid.narration.facts.binary.derivation import build_derivation_facts
from why_sigmoid.narration.facts.binary.line import build_line_facts
from why_sigmoid.narration.facts.binary.odds import build_odds_facts
from why_sigmoid.narration.facts.binary.outlier import build_outlier_facts
from why_sigmoid.narration.facts.binary.sigmoid import build_sigmoid_facts
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.resolver import FactTable


def build_binary_facts(findings: BinaryFindings, formatter: FactFormatter) -> FactTable:
    return {
        **build_odds_facts(findings, formatter),
        **build_line_facts(findings, formatter),
        **build_outlier_facts(findings, formatter),
        **build_sigmoid_facts(findings, formatter),
        **build_derivation_facts(findings),
    }

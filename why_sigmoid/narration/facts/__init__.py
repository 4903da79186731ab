"""The facts of each lesson kind: the values that a message can insert as `{name}`.

The keys of the tables are released names: lesson and language files use them, so none may change.
"""

from analysis.binary.findings import BinaryFindings
from analysis.kinds import AnyFindings
from analysis.multiclass.findings import MulticlassFindings
from analysis.two_features.findings import TwoFeatureFindings
from why_sigmoid.narration.facts.binary import build_binary_facts
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.facts.multiclass import build_multiclass_facts
from why_sigmoid.narration.facts.notation import build_notation_facts
from why_sigmoid.narration.facts.two_features import build_two_feature_facts
from why_sigmoid.narration.resolver import FactTable


def build_facts(findings: AnyFindings, formatter: FactFormatter) -> FactTable:
    """Return the facts that all lesson kinds share, and those of the kind of `findings`."""
    nouns = formatter.nouns
    return {
        "title": lambda: nouns.title,
        "row": lambda: nouns.row,
        "rows": lambda: nouns.rows,
        "feature": lambda: nouns.feature,
        **build_notation_facts(findings.lesson.config.notation),
        **_build_kind_facts(findings, formatter),
    }


def _build_kind_facts(findings: AnyFindings, formatter: FactFormatter) -> FactTable:
    match findings:
        case BinaryFindings():
            return build_binary_facts(findings, formatter)
        case TwoFeatureFindings():
            return build_two_feature_facts(findings, formatter)
        case MulticlassFindings():
            return build_multiclass_facts(findings, formatter)

"""The facts of the sigmoid's derivation, and of the comparisons that follow from its loss."""

import math

from analysis.binary.derivation import EXAMPLE_ODDS
from analysis.binary.findings import BinaryFindings
from why_sigmoid.i18n.number_format import format_fixed, format_ratio
from why_sigmoid.narration.resolver import FactTable


def build_derivation_facts(findings: BinaryFindings) -> FactTable:
    comparison = findings.comparison
    return {
        "derived_score": lambda: format_fixed(math.log(EXAMPLE_ODDS), 2),
        "derived_odds": lambda: EXAMPLE_ODDS,
        "derived_total": lambda: EXAMPLE_ODDS + 1,
        "derived_factor": lambda: format_ratio(findings.derivation.step_factor),
        "flat_entropy_steps": lambda: comparison.flat_start_losses.cross_entropy_run.step_count,
        "flat_squared_steps": lambda: comparison.flat_start_losses.squared_error_run.step_count,
        "cost_ratio": lambda: format_ratio(findings.line.cost_ratio),
    }

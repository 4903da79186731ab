"""The handout's sentences, which the script's resolver selects and formats by logic.toml."""

import math
import re
import sys
from dataclasses import replace
from functools import cache

from analysis.binary.exercises import (
    COST_LOG_ODDS,
    COST_THRESHOLD,
    EXERCISE_CLAIMS,
    MISS_COST,
    SCORE_DECIMAL_PLACES,
    Exercises,
)
from analysis.binary.findings import BinaryFindings
from analysis.claims import Claims
from analysis.models.regression import DEFAULT_THRESHOLD, LinearModel
from assets import ASSETS_DIRECTORY
from why_sigmoid.i18n.feature_format import FeatureFormatter
from why_sigmoid.i18n.locales import NumberText
from why_sigmoid.i18n.message_format import MessageArgument
from why_sigmoid.i18n.number_format import (
    MINUS,
    format_amount,
    format_exact,
    format_factor,
    format_fixed,
    format_loss,
    format_percent,
    format_probability,
    format_ratio,
    format_significant,
)
from why_sigmoid.narration.facts.formatter import format_optional
from why_sigmoid.narration.rules import ScriptRules
from why_sigmoid.narration.script import Script

KEY_PREFIX = "handout."
MAX_ROUNDING_ERROR = 0.01
"""The largest difference between the fit and a value computed from its printed equation."""


@cache
def load_handout_rules() -> ScriptRules:
    """Return rules in which each chapter is a paragraph, and each beat one of its sentences."""
    return ScriptRules.from_file(ASSETS_DIRECTORY / "handout/logic.toml", KEY_PREFIX)


class HandoutText:
    def __init__(self, script: Script[BinaryFindings]) -> None:
        self.exercises = Exercises(script.findings)
        self.facts = _compute_facts(script, self.exercises)
        self._unit = script.nouns.unit
        self._resolver = script.resolver.extend(
            load_handout_rules(),
            {"has_unit": self._unit != "{}"},
            Claims(EXERCISE_CLAIMS, self.exercises),
        )

    def format_label(self, name: str, **arguments: MessageArgument) -> str:
        return self._resolver.format_text(f"{KEY_PREFIX}labels.{name}", **arguments)

    def format_alt_text(self, key: str, /, **arguments: MessageArgument) -> str:
        return self._resolver.format_text(f"{KEY_PREFIX}alt.{key}", **arguments)

    def format_paragraph(self, name: str) -> list[str]:
        """Return the sentences of the paragraph `name` whose `when` condition is true."""
        return [
            self._bind_units(self._resolver.format_text(f"{KEY_PREFIX}{name}.{key}", **self.facts))
            for key, rule in load_handout_rules().chapters[name].beats.items()
            if self._resolver.evaluate_condition(rule.when)
        ]

    def _bind_units(self, sentence: str) -> str:
        """Return `sentence` with a no-break space between each number and its unit."""
        unit_suffix = self._unit.partition("{}")[2]
        unbreakable_suffix = unit_suffix.replace(" ", "\N{NO-BREAK SPACE}", 1)
        return re.sub(rf"(?<=\d){re.escape(unit_suffix)}", lambda _: unbreakable_suffix, sentence)


def _compute_facts(
    script: Script[BinaryFindings], exercises: Exercises
) -> dict[str, MessageArgument]:
    """Return the handout's message arguments, keyed by placeholder name in the language files."""
    findings, fits = script.findings, script.findings.fits.without_outlier
    probe, outlier, worst_row = exercises.probe, exercises.outlier_outputs, exercises.worst_row
    confusion_matrix, row_count = exercises.confusion_matrix, len(findings.dataset)
    true_positives, true_negatives = (
        confusion_matrix.true_positives,
        confusion_matrix.true_negatives,
    )
    spell_out_inequality = script.fact_formatter.spell_out_inequality
    unitless_formatter = replace(script.formatter, unit="{}")
    probe_x, outlier_x = (
        unitless_formatter.format_exact(probe.x),
        unitless_formatter.format_exact(outlier.x),
    )
    line_equation = _format_equation(fits.linear, DEFAULT_THRESHOLD, unitless_formatter)
    score_equation = _format_equation(fits.logistic.z, 0, unitless_formatter)
    x_step = unitless_formatter.format_exact(exercises.odds.x_step)
    even_boundary, cost_boundary = exercises.logistic_boundaries
    squared_error_gradient, cross_entropy_gradient = exercises.confident_error_gradients
    return {
        "kept_correct": fits.linear_confusion.correct_count - findings.influence.lost_row_count,
        "line_equation": line_equation,
        "score_equation": score_equation,
        "place": script.formatter.format_exact(probe.x),
        "x": probe_x,
        "line_sum": _substitute_x(line_equation, probe_x),
        "prediction": format_percent(probe.prediction),
        "score_sum": _substitute_x(score_equation, probe_x),
        "score": format_amount(probe.score),
        "probability": spell_out_inequality(format_probability(probe.probability)),
        "crossing": format_optional(exercises.boundary, unitless_formatter.format_computed),
        "rule_correct": confusion_matrix.correct_count,
        "accuracy_sum": NumberText(f"({true_positives:,} + {true_negatives:,}) / {row_count:,}"),
        "accuracy": format_percent(exercises.accuracy, decimal_places=1),
        "caught_sum": NumberText(f"{true_positives:,} / {findings.dataset.count_rows(1):,}"),
        "caught": format_percent(exercises.recall, decimal_places=1),
        "far_x": outlier_x,
        "far_y": findings.outlier.label,
        "far_line_sum": _substitute_x(line_equation, outlier_x),
        "far_prediction": format_amount(outlier.prediction),
        "far_line_pull": format_amount(exercises.linear_residual),
        "far_score": format_amount(outlier.score),
        "far_probability": spell_out_inequality(format_probability(outlier.probability)),
        "far_curve_pull": spell_out_inequality(
            format_loss(max(exercises.logistic_residual, sys.float_info.min))
        ),
        "worst_y": worst_row.label,
        "worst_score": format_fixed(worst_row.score, SCORE_DECIMAL_PLACES),
        "worst_chance": format_significant(worst_row.true_label_probability, 3),
        "worst_squared_error": format_significant(worst_row.squared_error, 3),
        "worst_cross_entropy": format_significant(worst_row.cross_entropy, 3),
        "mistaken_squared_pull": format_significant(squared_error_gradient, 3),
        "mistaken_entropy_pull": format_significant(cross_entropy_gradient, 3),
        "x_step": x_step,
        "score_change_sum": f"{_extract_slope(score_equation)} × {_parenthesise_factor(x_step)}",
        "score_change": format_ratio(exercises.odds.log_odds_step, 4),
        "odds_multiplier": format_factor(exercises.odds.odds_ratio),
        "miss_cost": MISS_COST,
        "cost_threshold": format_exact(COST_THRESHOLD),
        "cost_score": format_fixed(COST_LOG_ODDS, 3),
        "even_boundary": format_optional(even_boundary, unitless_formatter.format_computed),
        "cost_boundary": format_optional(cost_boundary, unitless_formatter.format_computed),
    }


def _format_equation(line: LinearModel, threshold: float, formatter: FeatureFormatter) -> str:
    """Format `line` as the film does, with more digits if `MAX_ROUNDING_ERROR` requires them."""
    decimal_places = (
        math.ceil(math.log10(abs(line.slope) / MAX_ROUNDING_ERROR)) if line.slope else 0
    )
    precise_formatter = replace(formatter, decimals=max(decimal_places, formatter.decimals))
    return " ".join(precise_formatter.format_equation(line, threshold)).strip()


def _extract_slope(equation: str) -> str:
    """Return the coefficient of x as `equation` prints it, or "0" if it has no x term."""
    match = re.search(rf"(?:\+|({MINUS})) (.+?)\s?\(?x", equation)
    return "".join(match.groups("")) if match else "0"


def _substitute_x(equation: str, x: str) -> str:
    """Return `equation` with its variable replaced by a multiplication by the number `x`."""
    factor_text = _parenthesise_factor(x)
    return re.sub(r"\s?(\(?)x", lambda match: f" × {match[1]}{factor_text}", equation)


def _parenthesise_factor(number: str) -> str:
    """Return `number` in parentheses if it is negative or in scientific notation."""
    return f"({number})" if number.startswith(MINUS) or "×" in number else number

"""The values that a lesson uses for unset keys whose defaults depend on the data or the theme."""

from functools import singledispatch
from typing import Any

from analysis.binary.findings import BinaryFindings
from analysis.kinds import AnyFindings
from why_sigmoid.narration.rules import list_standard_chapters
from why_sigmoid.narration.script import Script
from why_sigmoid.style.brand import get_colours_by_role
from why_sigmoid.style.themes import THEMES

LISTED_COLOUR_ROLES = "background", "line", "sigmoid", "positive", "negative"
"""docs/brand.md lists the others."""


def compute_derived_defaults(findings: AnyFindings) -> dict[str, Any]:
    """Return the default of each lesson key that depends on `findings` or the theme, by dotted key,
    such as `words.row`.
    """
    lesson, script = findings.lesson, Script(findings)
    nouns, theme = script.nouns, THEMES[lesson.config.theme]
    colours = {"background": theme.background} | get_colours_by_role(theme)
    return {
        "title": nouns.title,
        "chapters": list_standard_chapters(lesson.kind),
        "aspect": "16:9",
        "words.row": nouns.row,
        "words.rows": nouns.rows,
        "words.feature": nouns.feature,
        "words.outcome": nouns.outcome,
        "words.negative": nouns.classes[0],
        "words.positive": nouns.classes[1],
        "words.classes": nouns.classes,
        "words.unit": nouns.unit,
        "words.second_feature": nouns.second_feature,
        "words.second_unit": nouns.second_unit,
        "brand.font": "Fira Sans",
        **{f"brand.{role}": colours[role] for role in LISTED_COLOUR_ROLES},
        "sentences": {
            sentence.variant_key: script.get_template(sentence.key)
            for sentence in script.sentences.values()
        },
        **_compute_fitted_defaults(findings),
    }


@singledispatch
def _compute_fitted_defaults(findings: object) -> dict[str, Any]:
    return {}


@_compute_fitted_defaults.register
def _compute_binary_defaults(findings: BinaryFindings) -> dict[str, Any]:
    return {
        "probes": [x for x_values in findings.line.probes.values() for x in x_values],
        "threshold": findings.line.alternative_threshold,
        "data.range": list(findings.valid_range),
    }

"""The nouns and formatting helpers that the fact tables of every lesson kind share."""

from collections.abc import Callable, Sequence

from analysis.kinds import AnyFindings
from why_sigmoid.i18n.feature_format import FeatureFormatter
from why_sigmoid.i18n.locales import NumberText
from why_sigmoid.narration.nouns import Nouns
from why_sigmoid.narration.resolver import MessageResolver

INEQUALITY_PHRASES = {"<": "under", ">": "over"}


class FactFormatter:
    """Formats values for one lesson, in the language and with the phrases of `resolver`."""

    def __init__(self, findings: AnyFindings, resolver: MessageResolver) -> None:
        language = resolver.language
        self._locale = language.locale
        self.format_phrase = resolver.format_phrase
        self.nouns = Nouns.from_lesson(findings.lesson, language, resolver.format_phrase)
        units = self.nouns.unit, self.nouns.second_unit
        self.feature_formatters = [
            FeatureFormatter.from_dataset(dataset, unit, language.code, language.direction)
            for dataset, unit in zip(findings.feature_datasets, units, strict=False)
        ]

    def format_computed_x(self, x: float | None) -> str | None:
        """Return the first feature's computed value `x` with its unit and fixed precision, or
        `None` if `x` is `None`.
        """
        return format_optional(x, self.feature_formatters[0].format_computed)

    def format_exact_x(self, x: float | None) -> str | None:
        """Return the first feature's value `x` with its unit and no trailing zeros, or `None` if
        `x` is `None`.
        """
        return format_optional(x, self.feature_formatters[0].format_exact)

    def format_list(self, items: Sequence[str]) -> str | None:
        """Return `items` joined as in "a, b and c", or `None` if there are none."""
        if len(items) < 2:
            return items[0] if items else None
        leading_items = self._locale.join_list_items(items[:-1])
        return self.format_phrase("pair", first=leading_items, second=items[-1])

    def spell_out_inequality(self, number_text: str) -> str:
        """Replace the inequality sign of `number_text`, if any: `< 0.1%` becomes `under 0.1%`."""
        if phrase_name := INEQUALITY_PHRASES.get(number_text[0]):
            return self.format_phrase(phrase_name, first=NumberText(number_text[2:]))
        return number_text


def format_optional(value: float | None, format_number: Callable[[float], str]) -> str | None:
    return None if value is None else format_number(value)

"""Locale rules for numbers, plurals and lists, from CLDR. Babel is imported on first use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

NUMBER_PATTERN = re.compile(r"(\d+(?:,\d{3})*)(?:\.(\d+))?(×10[⁻⁰¹²³⁴-⁹]+)?(%?)")
PLURAL_CATEGORIES = "zero", "one", "two", "few", "many", "other"
PLURAL_SAMPLE_SIZE = 200
"""Every plural category that applies to a count below a million occurs in
`range(PLURAL_SAMPLE_SIZE)`.
"""


class NumberText(str):
    """A number in English format, such as `1,234.5` or `< 0.1%`, that is yet to be localised."""

    __slots__ = ()


@dataclass(frozen=True)
class LocaleRules:
    code: str = "en"

    def localise_numbers(self, text: str) -> str:
        return _localise_numbers(self.code, str(text))

    @property
    def plural_categories(self) -> dict[str, list[int]]:
        """The locale's plural categories in CLDR order, each with the sampled counts that select
        it.
        """
        return _sample_plural_categories(self.code)

    def get_plural_index(self, count: int) -> int:
        categories, category = (
            list(self.plural_categories),
            _load_locale(self.code).plural_form(count),
        )
        return categories.index(category) if category in categories else len(categories) - 1

    def join_list_items(self, items: Sequence[str]) -> str:
        """Return `items` joined by the locale's list separator, without a conjunction. A locale
        with a decimal comma uses semicolons.
        """
        pattern = _load_locale(self.code).list_patterns["standard"].get("middle", "{0}, {1}")
        if "," in self.localise_numbers("0.5"):
            pattern = pattern.replace(",", ";")
        return str(pattern.format("", "").join(items))


def is_known_locale(locale_code: str) -> bool:
    from babel import UnknownLocaleError

    try:
        return bool(_load_locale(locale_code))
    except (UnknownLocaleError, ValueError):
        return False


@cache
def _load_locale(locale_code: str) -> "Locale":
    from babel import Locale

    return Locale.parse(locale_code, sep="-")


@cache
def _sample_plural_categories(locale_code: str) -> dict[str, list[int]]:
    category_by_count = [
        _load_locale(locale_code).plural_form(count) for count in range(PLURAL_SAMPLE_SIZE)
    ]
    categories = (category for category in PLURAL_CATEGORIES if category in category_by_count)
    return {
        category: [
            count
            for count, count_category in enumerate(category_by_count)
            if count_category == category
        ]
        for category in categories
    }


@lru_cache(maxsize=4096)
def _localise_numbers(locale_code: str, text: str) -> str:
    from babel.numbers import get_decimal_symbol

    locale = _load_locale(locale_code)

    def localise_match(match: re.Match[str]) -> str:
        integer_part, fraction_digits, exponent, percent_sign = match.groups("")
        if "," in integer_part:
            integer_part = locale.decimal_formats[None].apply(
                int(integer_part.replace(",", "")), locale
            )
        decimal_symbol = fraction_digits and get_decimal_symbol(locale)
        number_text = f"{integer_part}{decimal_symbol}{fraction_digits}{exponent}"
        pattern = locale.percent_formats[None]
        return (
            f"{pattern.prefix[0]}{number_text}{pattern.suffix[0]}" if percent_sign else number_text
        )

    return NUMBER_PATTERN.sub(localise_match, text)

"""Conversion of numbers and their units to English words."""

import re
from collections.abc import Mapping
from decimal import Decimal

from why_sigmoid.narration.voice.units import Unit, build_unit_table, singularise_unit

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SUPERSCRIPT_TO_ASCII = str.maketrans(f"⁻−{SUPERSCRIPT_DIGITS}", "--0123456789")
SCALE_EXPONENTS = {"thousand": 3, "million": 6, "billion": 9}
NUMBER_PATTERN = re.compile(
    r"(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)"
    rf"(?:(?: ?× ?10(?=[⁻{SUPERSCRIPT_DIGITS}])|e(?=[-−+]?[0-9]))"
    rf"(?P<power>⁻?[{SUPERSCRIPT_DIGITS}]+|[-−+]?[0-9]+))?"
)
# A hyphen after a word or a number is not a minus sign, as in "COVID-19".
SIGN_REGEX = r"(?:−|(?<![\w)%-])-)"


def spell_quantities(text: str, lesson_units: Mapping[str, str]) -> str:
    units = build_unit_table(lesson_units)
    text = re.sub(r"(?<![\w.,])([0-9]{1,9})(?:st|nd|rd|th)\b", _spell_ordinal, text)
    spelled_text = ""
    while number_match := NUMBER_PATTERN.search(text):
        preceding_text, following_text = text[: number_match.start()], text[number_match.end() :]
        unit, prefix_match, suffix_match = _match_unit(preceding_text, following_text, units)
        preceding_text, following_text = (
            preceding_text[: prefix_match.start()],
            following_text[suffix_match.end() :],
        )
        is_adjective = bool(
            re.search(r"\b[Aa]n? $", preceding_text) and re.match(r" \w", following_text)
        )
        sign_word = "minus " if prefix_match["outer"] or prefix_match["inner"] else ""
        spelled_text += (
            f"{preceding_text} {sign_word}{_spell_quantity(number_match, unit, is_adjective)} "
        )
        text = following_text
    return spelled_text + text


def spell_integer(number: int) -> str:
    from num2words import num2words

    return str(num2words(number)).replace(",", "")


def _spell_ordinal(match: re.Match[str]) -> str:
    from num2words import num2words

    return str(num2words(match[1], to="ordinal"))


def _match_unit(
    preceding_text: str, following_text: str, units: list[Unit]
) -> tuple[Unit, re.Match[str], re.Match[str]]:
    """Return the first of `units` whose prefix ends `preceding_text` and whose suffix starts
    `following_text`, with both matches. The last of `units` is empty, and always matches.
    """
    return next(
        (unit, prefix_match, suffix_match)
        for unit in units
        if (suffix_match := re.match(_build_suffix_regex(unit.suffix), following_text))
        and (prefix_match := re.search(_build_prefix_regex(unit.prefix), preceding_text))
    )


def _build_prefix_regex(symbol: str) -> str:
    word_boundary = r"(?<!\w)" if symbol[:1].isalpha() else ""
    unit_pattern = f"{word_boundary}{re.escape(symbol)} ?" if symbol else ""
    return rf"(?P<outer>{SIGN_REGEX})?{unit_pattern}(?P<inner>{SIGN_REGEX})?$"


def _build_suffix_regex(symbol: str) -> str:
    return rf" ?{re.escape(symbol)}(?!\w)" if symbol else ""


def _spell_quantity(number_match: re.Match[str], unit: Unit, is_adjective: bool) -> str:
    value, scale = Decimal(number_match["digits"].replace(",", "")), unit.scale
    if number_match["power"]:
        exponent_words = spell_integer(int(number_match["power"].translate(SUPERSCRIPT_TO_ASCII)))
        return f"{_spell_decimal(value)} times ten to the {exponent_words} {scale} {unit.plural}"
    # Multiply out `scale`, to avoid "five thousand thousand" and "zero point five thousand".
    if scale and not 1 <= value < 1000:
        value, scale = value.scaleb(SCALE_EXPONENTS[scale]), ""
    is_one = value == 1 and not scale
    unit_name = singularise_unit(unit.plural) if is_one or is_adjective else unit.plural
    return f"{_spell_decimal(value)} {scale} {unit_name}"


def _spell_decimal(value: Decimal) -> str:
    integer_part, _, fraction_digits = f"{value:f}".partition(".")
    digit_words = " ".join(spell_integer(int(digit)) for digit in fraction_digits.rstrip("0"))
    return spell_integer(int(integer_part)) + (f" point {digit_words}" if digit_words else "")

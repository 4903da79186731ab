"""Parses localised numbers such as `-1.234,5 €`, `$1,200`, `(35)`, `45%` and `1e-3`."""

import re
from typing import Literal, NamedTuple

from analysis.tables.cells import Cell, Row, is_missing

DecimalMark = Literal[".", ","]

DATE_PATTERN = re.compile(r"(?:\d{4}|\d\d?)([-./])(?:\d\d?|[A-Za-z]{3})\1\d")
DATE_ADVICE = "A date is not a number: add a column such as the year, or the days since the first."

_CHARACTER_TRANSLATIONS = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms
    | dict.fromkeys(map(ord, "−–‐‑"), ord("-"))
    | dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), ord(" "))
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
    | str.maketrans("’٫٬٪￥￡￦", "'.'%¥£₩")
)
_CURRENCY = (
    r"(?:[A-Z]{0,3}[$¢£¥฿\u20a0-\u20c0]|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|RUB|PLN"
    r"|SEK|NOK|DKK|CZK|HUF|KRW|ZAR|TRY|kr\.?|zł|Kč|Ft|Rs\.?|руб\.?|円|元|원)"
)
_NUMERAL = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>(?:{_CURRENCY}|%) ?)? *(?P<inner_sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?P<after> ?(?:{_CURRENCY}|[%‰]))?(?P<last_sign>-?)"
)
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)


def _compile_digits_pattern(decimal_mark: str, thousands_separator: str) -> re.Pattern[str]:
    western_grouping = (
        rf"(?!0)\d{{1,3}}(?P<gap>[{thousands_separator}' ])\d{{3}}(?:(?P=gap)\d{{3}})*"
    )
    indian_grouping = r"(?!0)\d{1,2}(?:,\d\d)+,\d{3}|" if thousands_separator == "," else ""
    return re.compile(rf"(?:\d*|{indian_grouping}{western_grouping})(?:[{decimal_mark}]\d*)?")


_DIGITS_PATTERNS = {".": _compile_digits_pattern(".", ","), ",": _compile_digits_pattern(",", ".")}


class Numeral(NamedTuple):
    sign: str
    digits: str
    exponent: str
    unit: str
    """Format string with the currency or percent sign, such as `${}`."""

    def to_float(self, decimal_mark: DecimalMark) -> float | None:
        """Return the value under `decimal_mark`, or None if the digits are invalid with it."""
        if not _DIGITS_PATTERNS[decimal_mark].fullmatch(self.digits):
            return None
        digits = self.digits.replace("," if decimal_mark == "." else ".", "")
        digits = digits.replace(" ", "").replace("'", "").replace(",", ".")
        return float(self.sign + digits + self.exponent)

    def infer_decimal_mark(self) -> DecimalMark | None:
        """Return the decimal mark if exactly one is valid for the digits, or else None."""
        point_value, comma_value = self.to_float("."), self.to_float(",")
        if (point_value is None) == (comma_value is None):
            return None
        return "." if comma_value is None else ","


def _normalise_numeral(text: str) -> str:
    """Return `text` with ASCII punctuation, and without spreadsheet quoting: `'12`, `="12"`."""
    if not text.isascii():
        text = text.translate(_CHARACTER_TRANSLATIONS)
    text = text.strip()
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.strip("'")


def parse_numeral(text: str) -> Numeral | None:
    text = _normalise_numeral(text)
    if text.endswith(")") and text.count("(") == 1 and not text.partition("(")[0].strip("$£€ "):
        text = "-" + text[:-1].replace("(", "")  # parentheses denote a negative amount
    match = _NUMERAL.fullmatch(text) if len(text) < 500 else None
    if match is None:
        return None
    sign, unit_prefix, inner_sign, digits, exponent, unit_suffix, trailing_sign = match.groups("")
    sign += inner_sign + trailing_sign
    if len(sign) > 1 or (unit_prefix and unit_suffix):
        return None
    return Numeral(sign, digits, exponent, unit_prefix + "{}" + unit_suffix)


def is_infinity(text: str) -> bool:
    return _INFINITY.fullmatch(_normalise_numeral(text)) is not None


def parse_number(cell: Cell) -> float | None:
    """Return `cell` as a float, or `None` if it is not a number.

    If the text is valid with both decimal marks, as `1,234` is, the mark is taken to be a point.
    """
    if isinstance(cell, float):
        return cell
    numeral = parse_numeral(cell)
    if numeral is None:
        return float("inf") if is_infinity(cell) else None
    point_value = numeral.to_float(".")
    return numeral.to_float(",") if point_value is None else point_value


def is_number(cell: Cell) -> bool:
    return parse_number(cell) is not None


def is_mostly_numeric(cells: Row) -> bool:
    nonmissing_cells = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_number, nonmissing_cells)) > len(nonmissing_cells)

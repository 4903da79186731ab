"""Recognises units of measurement in headers and value labels."""

import re

from analysis.tables.cells import Cell, format_cell, is_missing
from analysis.tables.table import NO_UNIT

UNIT_WORD = re.compile(
    r"[kcmμnd]?(?:m|g|l|s|w|wh|v|a|j|hz|pa|mol)[23]?|h|hr|min|sec|yr|ft|in|mi|lb|oz|mph|mmhg"
    r"|(?:second|minute|hour|day|week|month|year|hr|yr|min|lb|point|pt|mile|dollar|euro|pound)s?"
    r"|(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))s?|inches|degrees|percent|count"
    r"|usd|eur|gbp|chf|jpy|[kmgt]b|db|bpm|ppm|rpm|kcal|psi|bar|[cfk]|units?|jahre|ans|años"
)
UNITLESS = re.compile(r"[-:=_ ]*|yes/no|y/n|0/1|1/0|true/false|bool(?:ean)?|binary|text|units?")
_UNIT = re.compile(rf"{UNIT_WORD.pattern}|[(\[].*[)\]]|\S{{0,5}}[%‰°$€£¥₹/²³]\S{{0,8}}")


def is_unit_text(text: str) -> bool:
    """Return whether the normalised `text` is a unit, or a placeholder such as `-` or `yes/no`."""
    return bool(_UNIT.fullmatch(text) or UNITLESS.fullmatch(text))


def parse_unit(cell: Cell) -> str:
    """Return the format string for the unit in `cell`: `{} km` for `(km)`, `${}` for `$`."""
    unit = re.sub(r"^[(\[] ?(.*?) ?[)\]]$", r"\1", re.sub("[{}]", "", format_cell(cell)))
    if is_missing(unit) or UNITLESS.fullmatch(unit.casefold()) or len(unit) > 20:
        return NO_UNIT
    if unit in ("$", "£", "€", "¥", "₹"):
        return unit + "{}"
    return "{}" + unit if unit in ("%", "‰", "°") else "{} " + unit

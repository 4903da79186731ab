"""Describes non-numeric cells, for errors about a column that must be numeric."""

import re
from collections import Counter
from typing import NamedTuple

from analysis.tables.cells import Row, format_cell, format_list, is_missing, quote_cell
from analysis.tables.numerals import DATE_ADVICE, DATE_PATTERN, is_number


class TextKind(NamedTuple):
    name: str
    remedy: str


PLAIN_TEXT = TextKind(
    "words",
    "Choose another column, or if the words have an order, add a column that numbers them.",
)
_KIND_BY_PATTERN = {
    rf"{DATE_PATTERN.pattern}.*": TextKind("dates", DATE_ADVICE),
    r"(?:-?\d+ days?,? )?\d+:\d\d.*": TextKind(
        "times or durations", "Add a column that gives each as one number, such as minutes."
    ),
    r"[(\[]?\W?[\d.,]+%? ?(?:[-–—]|to) ?\W?\d.*|[(\[].*\d.*[,;].*[)\]]|[<>≤≥]=? ?\W?\d.*"
    r"|[\d.,]+ ?(?:\+|(?:or|and) \w+).*|(?:under|over|(?:less|more) than) \W?\d.*": TextKind(
        "ranges", "Replace each range with one number, such as its midpoint."
    ),
    r"[-+]?\d[\d.,]* ?[^\d\s.,]+": TextKind(
        "numbers with text", "Write the numbers alone, all in one unit."
    ),
}


def classify_text(text: str) -> TextKind:
    matching_kinds = (
        kind for pattern, kind in _KIND_BY_PATTERN.items() if re.fullmatch(pattern, text, re.I)
    )
    return next(matching_kinds, PLAIN_TEXT)


def describe_text(cells: Row) -> tuple[str, str]:
    """Return a description of the non-numeric `cells` that lists them, and the remedy."""
    texts = sorted(
        {format_cell(cell) for cell in cells if not (is_missing(cell) or is_number(cell))}
    )
    kind = Counter(map(classify_text, texts)).most_common(1)[0][0] if texts else PLAIN_TEXT
    return f"{kind.name} ({format_list([quote_cell(text) for text in texts], 7)})", kind.remedy

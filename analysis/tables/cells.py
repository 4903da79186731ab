"""Cell types, normalisation, and formatting for error messages."""

import unicodedata
from collections.abc import Sequence

Cell = str | float
"""Source text, or a number that a workbook or an array stored as a float."""
Row = Sequence[Cell]

MAX_QUOTE_LENGTH = 40
MISSING_MARKERS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "none", "\\n"}
    | {"missing", "?", ".", "..", "-", "--", "---", "–", "—", "−"}
)


def format_cell(cell: Cell) -> str:
    """Return `cell` as text with whitespace collapsed. An integral float has no `.0`."""
    if isinstance(cell, float):
        return repr(cell + 0.0).removesuffix(".0")  # adding 0.0 normalises -0.0
    return " ".join(cell.split()).strip("\ufeff\u200b")


def normalise_cell(cell: Cell) -> str:
    """Return a comparison key for `cell` that ignores case, whitespace and Unicode form."""
    return unicodedata.normalize("NFKC", format_cell(cell)).casefold()


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def is_missing(cell: Cell) -> bool:
    return normalise_cell(cell) in MISSING_MARKERS


def format_nonblank_cells(row: Row) -> list[str]:
    return [format_cell(cell) for cell in row if not is_blank(cell)]


def quote_cell(cell: Cell) -> str:
    """Return `cell` in double quotes, printable and truncated to `MAX_QUOTE_LENGTH` characters."""
    text = "".join(
        character if character.isprintable() else "?"
        for character in format_cell(cell)[: MAX_QUOTE_LENGTH + 1]
    )
    return f'"{text}"' if len(text) <= MAX_QUOTE_LENGTH else f'"{text[:MAX_QUOTE_LENGTH]}…"'


def format_list(items: Sequence[str], max_items: int = 10) -> str:
    """Return the first `max_items` of `items`, comma-separated, and a count of the remainder."""
    suffix = f" and {len(items) - max_items:,} more" if len(items) > max_items else ""
    return ", ".join(items[:max_items]) + suffix

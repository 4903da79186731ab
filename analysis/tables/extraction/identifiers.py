"""Detects identifier and row index columns, which are never inferred as a feature or label."""

import re

import numpy as np

from analysis.tables.cells import is_missing, normalise_cell
from analysis.tables.sampling import parse_whole_numbers
from analysis.tables.table import Column, Table
from analysis.tables.units import UNIT_WORD
from analysis.types import Floats

_ENTITY_NAME = (
    "(?:user|student|patient|customer|client|subject|participant|respondent|applicant|employee"
    "|passenger|person|member|account|order|case|sample|record|row|obs|observation|item|loan)"
)
_IDENTIFIER_NAME = re.compile(
    rf"(?:.* )?(?:id|uuid|guid|identifier)(?: .*)?|"
    rf"{_ENTITY_NAME} ?(?:id|no|nr|num|number|code|key|#)"
    r"|unnamed \d+|rownames?|(?:zip|post|postal) ?code|zip|(?:tele)?phone(?: number)?|[psu]id"
    r"|#|№|(?:s|sl|sr|serial|roll) ?(?:no|number)|serial|idx|matrikelnummer|编号|序号|番号|번호"
)
_POSSIBLE_IDENTIFIER_NAME = re.compile(
    rf"{_ENTITY_NAME}|index|key|code|ref|number|num|nummer|numéro|número|номер|n°|(?:.* )?(?:no|nr)"
)
_MEASUREMENT_NAMES = frozenset(
    {"x", "age", "dose", "time", "score", "distance", "size", "level", "rank"}
)


def _split_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+°?|#", normalise_cell(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def is_identifier(column: Column, table: Table) -> bool:
    if not column.names:
        return any(other_column.names for other_column in table.columns) and is_row_index(column)
    names = [" ".join(_split_words(name)) for name in column.names]
    return any(map(_IDENTIFIER_NAME.fullmatch, names)) or (
        any(map(_POSSIBLE_IDENTIFIER_NAME.fullmatch, names))
        and _parse_distinct_integers(column) is not None
    )


def _parse_distinct_integers(column: Column) -> Floats | None:
    """Return the sorted values of `column` if they are distinct integers, or else None."""
    head_cells = [cell for cell in column.head if not is_missing(cell)]
    values = parse_whole_numbers(column) if len(set(head_cells)) == len(head_cells) else None
    if values is None:
        return None
    values = np.sort(values[~np.isnan(values)])
    return values if np.diff(values).all() else None


def is_row_index(column: Column) -> bool:
    """Return whether `column` holds consecutive integers and is not named as a measurement."""
    words = _split_words(" ".join(column.names))
    if any(
        word in _MEASUREMENT_NAMES or (len(word) > 1 and UNIT_WORD.fullmatch(word))
        for word in words
    ):
        return False
    values = _parse_distinct_integers(column)
    return values is not None and bool((np.diff(values) == 1).all())

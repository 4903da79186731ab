"""Parses a column as numbers with one decimal mark and one unit."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analysis.tables.cells import Row, format_cell, is_missing, quote_cell
from analysis.tables.numerals import DecimalMark, Numeral, is_infinity, is_number, parse_numeral
from analysis.tables.sampling import is_numeric, sample_cells
from analysis.tables.table import NO_UNIT, Column, Table
from analysis.tables.text_kinds import PLAIN_TEXT, classify_text, describe_text
from analysis.types import Floats

MAX_MAGNITUDE = 1e100
"""The bound on absolute values that keeps sums of squares from overflowing."""
_MARK_NAMES = {".": "point", ",": "comma"}
_DECIMAL_POINT_CURRENCIES = frozenset({"${}", "US${}", "£{}", "¥{}", "₹{}", "₩{}"})


class NumericColumn(NamedTuple):
    values: Floats
    """One value per row, with NaN for a missing cell."""
    unit: str
    decimal_mark: DecimalMark | None


def parse_numeric_column(
    column: Column, table: Table, declared_mark: DecimalMark | None
) -> NumericColumn:
    """Return the values and unit of `column`. If `declared_mark` is None, infer the
    decimal mark.
    """
    resolved_mark = declared_mark or _infer_decimal_mark(column, table)
    decimal_mark = resolved_mark or "."
    match_plain_number = re.compile(
        rf" *-?[0-9]+(?:[{decimal_mark}][0-9]+)?(?:[eE][-+]?[0-9]+)? *"
    ).fullmatch
    values: list[float] = []
    first_index_by_unit: dict[str, int] = {}
    for index, cell in enumerate(column.cells):
        if isinstance(cell, float):
            value, unit = cell, NO_UNIT
        elif match_plain_number(cell):
            value, unit = float(cell.replace(",", ".")), NO_UNIT
        else:
            value, unit = _parse_text_cell(column, index, decimal_mark)
        values.append(value)
        # Zero and NaN are independent of the unit.
        if unit not in first_index_by_unit and abs(value) > 0:
            first_index_by_unit[unit] = index
    value_array = np.array(values, dtype=np.float64)
    for index in np.flatnonzero(np.abs(value_array) > MAX_MAGNITUDE)[:1].tolist():
        problem = "infinite" if np.isinf(value_array[index]) else f"beyond ±{MAX_MAGNITUDE:g}"
        raise column.build_error(
            f"{quote_cell(column.cells[index])} is {problem}. Correct it.", index
        )
    return NumericColumn(value_array, _find_common_unit(column, first_index_by_unit), resolved_mark)


def _parse_text_cell(column: Column, index: int, decimal_mark: DecimalMark) -> tuple[float, str]:
    text = str(column.cells[index])
    numeral = parse_numeral(text)
    if numeral and (value := numeral.to_float(decimal_mark)) is not None:
        return value, numeral.unit
    if is_missing(text):
        return math.nan, NO_UNIT
    if is_infinity(text):
        return math.inf, NO_UNIT
    if is_number(text):
        raise column.build_error(
            f"{quote_cell(text)} does not fit the decimal {_MARK_NAMES[decimal_mark]} that "
            "this column is read with. Write all its numbers the same way, "
            "or set the mark with --decimal.",
            index,
        )
    text_kind = classify_text(format_cell(text))
    advice = (
        "Correct it, or empty the cell to leave the row out."
        if text_kind is PLAIN_TEXT
        else text_kind.remedy
    )
    if not is_numeric(column):
        description, remedy = describe_text(sample_cells(column))
        advice = f"The column holds {description}. {remedy}"
    raise column.build_error(f"{quote_cell(text)} is not a number. {advice}", index)


def _find_common_unit(column: Column, first_index_by_unit: dict[str, int]) -> str:
    index_by_symbol = {
        unit.strip("{} "): index for unit, index in reversed(first_index_by_unit.items())
    }
    # A unitless 12 inherits a currency, but a unitless 0.5 among percentages may mean 50%.
    if not index_by_symbol.keys() & {"%", "‰"}:
        index_by_symbol.pop("", None)
    if len(index_by_symbol) > 1:
        first_index, second_index = sorted(index_by_symbol.values())[:2]
        raise column.build_error(
            f"{quote_cell(column.cells[second_index])} is not in the same unit as "
            f"{quote_cell(column.cells[first_index])} in row {column.row_numbers[first_index]}. "
            "Write the whole column in one unit.",
            second_index,
        )
    return min(first_index_by_unit.keys() - {NO_UNIT}, default=column.unit)


def _iter_mark_dependent_numerals(cells: Row) -> Iterator[tuple[int, Numeral]]:
    for index, cell in enumerate(cells):
        numeral = isinstance(cell, str) and not cell.isdigit() and parse_numeral(cell)
        if numeral and numeral.to_float(".") != numeral.to_float(","):
            yield index, numeral


def _infer_decimal_mark(column: Column, table: Table) -> DecimalMark | None:
    """Return the decimal mark of `column`, or None if no value depends on it."""
    ambiguous_numerals: dict[int, Numeral] = {}
    for index, numeral in _iter_mark_dependent_numerals(column.cells):
        if decimal_mark := numeral.infer_decimal_mark():
            return decimal_mark
        ambiguous_numerals[index] = numeral
    if not ambiguous_numerals:
        return None
    if decimal_mark := _infer_mark_from_context(
        list(ambiguous_numerals.values()), column.cells, table
    ):
        return decimal_mark
    index, numeral = next(iter(ambiguous_numerals.items()))
    point_value, comma_value = (
        format_cell(numeral.to_float(candidate_mark) or 0.0) for candidate_mark in (".", ",")
    )
    raise column.build_error(
        f"{quote_cell(column.cells[index])} is ambiguous: its mark may be a decimal or a thousands "
        f'mark. Give --decimal "." for {point_value}, or "," for {comma_value}.',
        index,
    )


def _infer_mark_from_context(
    ambiguous_numerals: list[Numeral], cells: Row, table: Table
) -> DecimalMark | None:
    """Return the decimal mark for `ambiguous_numerals` such as 1,234, or None if undecidable.

    The evidence is the column's other `cells`, its currency, and the other columns of `table`.
    """
    table_cells = [
        cell for column in table.columns if is_numeric(column) for cell in sample_cells(column)
    ]
    table_marks = {
        numeral.infer_decimal_mark() for _, numeral in _iter_mark_dependent_numerals(table_cells)
    } - {None}
    has_point, has_comma = (
        any(decimal_mark in numeral.digits for numeral in ambiguous_numerals)
        for decimal_mark in ".,"
    )
    numerals = (parse_numeral(cell) for cell in set(cells) if isinstance(cell, str))
    has_three_digit_integer = any(
        numeral and re.fullmatch(r"\d{3}", numeral.digits) for numeral in numerals
    )
    units = {numeral.unit for numeral in ambiguous_numerals}
    if has_point and has_comma:
        return None
    if has_point and table.is_decimal_point_default and units <= {"{}", "{}%"}:
        return None if "," in table_marks or has_three_digit_integer else "."
    # With 950 in the column, 12,500 is an integer: a decimal format would give 950,000 or 12,5.
    if has_three_digit_integer and any(
        numeral.digits.endswith("0") for numeral in ambiguous_numerals
    ):
        return "," if has_point else "."
    if len(table_marks) == 1:
        return table_marks.pop()
    is_currency = bool(units & _DECIMAL_POINT_CURRENCIES)
    return "." if is_currency and (has_comma or table.is_decimal_point_default) else None

"""Decodes a feature whose values are labelled codes, as in SPSS and Stata."""

import re
from dataclasses import replace

import numpy as np

from analysis.tables.cells import format_cell, format_list, normalise_cell, quote_cell
from analysis.tables.columns import Columns
from analysis.tables.numerals import DecimalMark, parse_numeral
from analysis.tables.table import NO_UNIT, Column, Table
from analysis.tables.units import UNIT_WORD
from analysis.types import Floats

_NUMBER = re.compile(r"(?:(?<!\w)[-−])?[$£€¥₹]?(?:(?<!\w)\.)?\d+(?:[.,]\d+)*(?: ?[%€])?")


def apply_value_labels(columns: Columns, table: Table, decimal_mark: DecimalMark | None) -> Columns:
    """Return `columns` with each feature's codes replaced by the numbers in their labels.

    A note lists the labels, whether or not they were decoded.
    """
    for index, reference in enumerate(columns.selection.features):
        column = next(
            column for column in table.columns if reference in (column.position, *column.names)
        )
        values = columns.second_x if index else columns.x
        if not column.value_labels or values is None:
            continue
        codes, code_indexes = np.unique(values, return_inverse=True)
        labels = [column.value_labels.get(code, "") for code in codes.tolist()]
        if not any(labels):
            continue
        decoded_labels = _decode_labels(labels, decimal_mark)
        note = _describe_labels(column, codes, labels, is_decoded=decoded_labels is not None)
        columns = replace(columns, notes=(*columns.notes, note))
        if decoded_labels and index:
            columns = replace(
                columns, second_x=decoded_labels[0][code_indexes], second_unit=decoded_labels[1]
            )
        elif decoded_labels:
            columns = replace(columns, x=decoded_labels[0][code_indexes], unit=decoded_labels[1])
    return columns


def _decode_labels(
    labels: list[str], decimal_mark: DecimalMark | None
) -> tuple[Floats, str] | None:
    """Return the number in each of `labels`, and the format string of their unit.

    Return `None` unless each label has exactly one unambiguous number, the labels share a unit, and
    the numbers are strictly monotonic.
    """
    numbers, units, word_sets = [], set(), []
    candidate_marks: tuple[DecimalMark, ...] = (decimal_mark,) if decimal_mark else (".", ",")
    for label in labels:
        matches = _NUMBER.findall(label)
        if len(matches) != 1 or not (numeral := parse_numeral(matches[0])):
            return None
        candidate_values = [
            value
            for candidate_mark in candidate_marks
            if (value := numeral.to_float(candidate_mark)) is not None
        ]
        if len(set(candidate_values)) != 1:
            return None
        text = normalise_cell(_NUMBER.sub("", label))
        numbers.append(candidate_values[0])
        units.add(f"{{}} {text}" if UNIT_WORD.fullmatch(text) else numeral.unit)
        word_sets.append({word.removesuffix("s") for word in re.findall(r"\w+", text)})
    # "20 years or more" is on the scale of "16 years", but "6 months" is not.
    has_common_unit = min(word_sets, key=len) == set.intersection(*word_sets)
    differences = np.diff(numbers)
    if not has_common_unit or not ((differences > 0).all() or (differences < 0).all()):
        return None
    return np.array(numbers), units.pop() if len(units) == 1 else NO_UNIT


def _describe_labels(column: Column, codes: Floats, labels: list[str], is_decoded: bool) -> str:
    code_label_pairs = zip(codes.tolist(), labels, strict=True)
    legend = format_list(
        [f"{format_cell(code)} = {quote_cell(label)}" for code, label in code_label_pairs if label],
        20,
    )
    value_description = (
        "the numbers in its value labels" if is_decoded else "its codes, which are labelled"
    )
    return f"The feature {quote_cell(column.name)} is read as {value_description}: {legend}."

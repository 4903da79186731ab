"""Detects the field separator of delimited text, and splits lines on it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from analysis.tables.layout.grid import ALIGNED_SEPARATOR, SPACE_SEPARATOR
from analysis.tables.numerals import is_number

_WHITESPACE_RUN = re.compile(r"[ \t]{2,}")
_QUOTED_TEXT = re.compile(r'"[^"]*"')
_MAX_SAMPLED_CELLS = 40


def split_lines(lines: Iterable[str], separator: str) -> Any:
    if separator in (SPACE_SEPARATOR, ALIGNED_SEPARATOR):
        # NumPy writes its header as a comment.
        lines = (line.strip(" \t\n").removeprefix("# ") + "\n" for line in lines)
    if separator == SPACE_SEPARATOR:
        lines = (line.replace("\t", " ") for line in lines)
    elif separator == ALIGNED_SEPARATOR:
        lines, separator = (_WHITESPACE_RUN.sub("\t", line) for line in lines), "\t"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


class _SeparatorScore(NamedTuple):
    """Statistics of the rows that result from splitting the sample on one separator."""

    data_row_count: int
    """The number of rows with several cells, at least one of them numeric."""
    modal_width_count: int
    """The number of rows, including any header, with the data rows' most common width."""
    has_uniform_width: bool
    numeric_fraction: float


def _score_separator(lines: list[str], separator: str) -> _SeparatorScore:
    try:
        rows = [row for row in split_lines(lines, separator) if len(row) > 1]
    except csv.Error:
        rows = []
    truncated_rows = (row[:_MAX_SAMPLED_CELLS] for row in rows)
    numeric_fractions = [sum(map(is_number, cells)) / len(cells) for cells in truncated_rows]
    width_counts = Counter(
        len(row)
        for row, numeric_fraction in zip(rows, numeric_fractions, strict=True)
        if numeric_fraction
    )
    if not width_counts:
        return _SeparatorScore(0, len(rows), False, 0)
    ((modal_width, _),) = width_counts.most_common(1)
    modal_width_count = sum(len(row) == modal_width for row in rows)
    return _SeparatorScore(
        width_counts.total(),
        modal_width_count,
        len(width_counts) == 1,
        sum(numeric_fractions) / width_counts.total(),
    )


def detect_separator(lines: list[str]) -> str:
    """Return the separator of `lines`.

    Commas and spaces also occur inside cells, so the other separators take precedence.
    """
    scores = {
        separator: _score_separator(lines, separator)
        for separator in ("\t", ";", "|", ",", ALIGNED_SEPARATOR, SPACE_SEPARATOR)
    }
    max_data_rows = max(score.data_row_count for score in scores.values())
    delimiter = max("\t;|,", key=lambda separator: scores[separator].modal_width_count)
    # In a table without numeric cells, such as `25 to 34;no`, only spaces would isolate numbers.
    is_text_table = scores[delimiter][:2] == (0, len(lines)) and all(
        delimiter in _QUOTED_TEXT.sub("", line) for line in lines
    )
    if max_data_rows == 0 or is_text_table:
        return delimiter
    candidate_separators = [
        separator for separator, score in scores.items() if score.data_row_count > max_data_rows / 2
    ]
    preferred_separator = candidate_separators[0]
    whitespace_separator = max(
        (ALIGNED_SEPARATOR, SPACE_SEPARATOR),
        key=lambda separator: (
            scores[separator].modal_width_count * (separator in candidate_separators)
        ),
    )
    if preferred_separator in (ALIGNED_SEPARATOR, SPACE_SEPARATOR):
        return whitespace_separator
    if (
        whitespace_separator not in candidate_separators
        or not scores[whitespace_separator].has_uniform_width
    ):
        return preferred_separator
    if (
        preferred_separator == "\t" and not scores[preferred_separator].has_uniform_width
    ):  # repeated tabs align the columns
        return (
            whitespace_separator
            if scores[whitespace_separator].modal_width_count
            > scores[preferred_separator].modal_width_count
            else preferred_separator
        )
    if preferred_separator == "," and not any(re.search(r"\D,|,\D", line) for line in lines[-3:]):
        return max(
            (whitespace_separator, preferred_separator),
            key=lambda separator: (
                scores[separator].modal_width_count,
                scores[separator].numeric_fraction,
            ),
        )
    return preferred_separator

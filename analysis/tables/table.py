"""The format-independent table that every reader returns, and its size limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from analysis.errors import InputError
from analysis.tables.cells import Row, quote_cell
from analysis.types import Integers

MIN_ROWS = 4
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
"""The cell limit for formats that a library loads into memory in full."""
HEAD_ROW_COUNT = 300
NO_UNIT = "{}"


@dataclass(frozen=True, eq=False)
class Column:
    source: str
    position: int
    """The 1-based column number, which counts empty columns as a spreadsheet does."""
    names: tuple[str, ...]
    """The column's aliases, such as a survey question and its code. The first is displayed."""
    head: Row
    load_cells: Callable[[], Row]
    row_numbers: Integers
    unit: str = NO_UNIT
    value_labels: Mapping[Any, str] = field(default_factory=dict)

    @cached_property
    def cells(self) -> Row:
        return self.load_cells()

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    def build_error(self, problem: str, index: int | None = None) -> InputError:
        """Return an InputError for `problem` that names this column, and the row at `index` if
        given.
        """
        row_location = "" if index is None else f", row {self.row_numbers[index]}"
        title = quote_cell(self.name) if self.name else self.position
        return InputError(f"{self.source}{row_location}, column {title}: {problem}")


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    columns: list[Column]
    dropped: dict[str, int] = field(default_factory=dict)
    is_decimal_point_default: bool = True
    """Whether 1.234 is a decimal by default. False for sheets, and semicolon or tab separators."""


def check_table_size(source: str, row_count: int, column_count: int = 0) -> None:
    for size, limit, dimension in (
        (row_count, MAX_ROWS, "rows"),
        (column_count, MAX_COLUMNS, "columns"),
    ):
        if size > limit:
            raise InputError(
                f"{source} has more than {limit:,} {dimension}. Keep only some of them."
            )


def check_cell_count(source: str, row_count: int, column_count: int) -> None:
    check_table_size(source, row_count, column_count)
    if row_count * column_count > MAX_CELLS:
        raise InputError(f"{source} has more than {MAX_CELLS:,} cells. Keep fewer columns.")

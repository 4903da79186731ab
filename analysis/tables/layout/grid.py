"""Column-major storage for the raw rows of a text file or a sheet."""

import marshal
from collections.abc import Iterable
from itertools import islice, zip_longest

import numpy as np

from analysis.tables.cells import Cell, Row
from analysis.tables.table import HEAD_ROW_COUNT, check_table_size

SPACE_SEPARATOR = " "
ALIGNED_SEPARATOR = "  "
"""Two or more spaces, between aligned columns whose cells may contain single spaces."""


class Grid:
    """The non-blank rows of a text file or a sheet, before header detection.

    Cells stay serialised until their column is requested, because as objects they use six times the
    memory. `separator` is the field separator of a text file, or None for a sheet.
    """

    def __init__(self, source: str, rows: Iterable[tuple[int, Row]], separator: str | None) -> None:
        self.source = source
        self.separator = separator
        self.head: list[Row] = []
        self.tail: list[Row] = []
        self._blocks: list[tuple[int, list[bytes]]] = []
        row_numbers: list[int] = []
        row_widths: list[int] = []
        row_iterator = iter(rows)
        while block := list(islice(row_iterator, HEAD_ROW_COUNT)):
            block_row_numbers, block_rows = zip(*block, strict=True)
            row_numbers += block_row_numbers
            row_widths += map(len, block_rows)
            check_table_size(
                source, len(row_numbers) - HEAD_ROW_COUNT, max(row_widths[-len(block) :])
            )
            self.head = self.head or list(block_rows)
            self.tail = [*self.tail, *block_rows][-HEAD_ROW_COUNT:]
            columns = zip_longest(*block_rows, fillvalue="")
            self._blocks.append((len(block), [marshal.dumps(cells, 2) for cells in columns]))
        self.row_numbers, self.row_widths = np.array(row_numbers), np.array(row_widths)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def load_column(self, index: int) -> list[Cell]:
        cells: list[Cell] = []
        for row_count, columns in self._blocks:
            cells += marshal.loads(columns[index]) if index < len(columns) else [""] * row_count
        return cells

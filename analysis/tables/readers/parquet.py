"""Converts Parquet bytes to a `Table` with pyarrow, within the cell and byte limits."""

import pyarrow
import pyarrow.parquet

from analysis.errors import InputError
from analysis.tables.readers.arrays import build_table_from_arrays
from analysis.tables.readers.format_detection import MAX_FILE_BYTES
from analysis.tables.table import Table, check_cell_count


def read_parquet(source: str, file_bytes: bytes) -> Table:
    """Return the columns in `file_bytes`, except an unnamed pandas index."""
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file_bytes))
        metadata = file.metadata
        check_cell_count(source, metadata.num_rows, metadata.num_columns)
        row_groups = map(metadata.row_group, range(metadata.num_row_groups))
        if sum(row_group.total_byte_size for row_group in row_groups) > MAX_FILE_BYTES:
            raise InputError(f"{source} unpacks to more than 200 MB. Keep fewer columns or rows.")
        arrow_table = file.read(use_threads=False)
        columns = [
            (name, column.to_pylist())
            for name, column in zip(arrow_table.column_names, arrow_table.columns, strict=True)
            if not name.startswith("__index_level_")
        ]
    except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise InputError(
            f"{source} cannot be read as Parquet: {error} Save it again, or as CSV."
        ) from None
    return build_table_from_arrays(source, columns)

"""Dispatches a table file to the reader for its format."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.columns import Columns
from analysis.tables.extra import require_extra
from analysis.tables.extraction.pipeline import extract_columns
from analysis.tables.extraction.value_labels import apply_value_labels
from analysis.tables.layout.table_builder import build_table
from analysis.tables.readers.delimited import decode_text, read_text_grid
from analysis.tables.readers.format_detection import detect_format, read_table_bytes
from analysis.tables.table import Table

_UNSUPPORTED_FORMATS = ("JSON", "jamovi", "JASP", "xlsb")


@dataclass(frozen=True)
class TableFile:
    """A parsed file, before any column is selected."""

    table: Table
    selection: Selection
    """The requested selection, with the choices that the file determines."""
    notes: list[str]
    """Messages about inferred settings."""

    def extract_columns(self) -> Columns:
        with _append_notes_to_error(self.notes):
            columns = extract_columns(self.table, self.selection)
            columns = apply_value_labels(columns, self.table, self.selection.decimal)
        return replace(columns, notes=(*self.notes, *columns.notes))


def read_columns(path: Path, selection: Selection) -> Columns:
    """Return the columns that `selection` specifies in the file at `path`.

    Raises InputError for an invalid table. Its message includes any notes on inferred settings.
    """
    return read_table_file(path, selection).extract_columns()


def read_table_file(path: Path, selection: Selection) -> TableFile:
    notes: list[str] = []
    with _append_notes_to_error(notes):
        return TableFile(*_read_table(path.name, read_table_bytes(path), selection, notes), notes)


def list_sheet_names(path: Path, encoding: str | None = None) -> list[str]:
    """Return the names of a workbook's sheets, or of an R file's data frames if it has several.

    The list is empty for any other file, and for one that cannot be read.
    """
    with suppress(InputError):
        file_bytes = read_table_bytes(path)
        file_format = detect_format(file_bytes)
        require_extra(path.name, file_format)
        if file_format == "workbook":
            from analysis.tables.readers.workbook import list_worksheet_names

            return list_worksheet_names(path.name, file_bytes)
        if file_format == "R":
            from analysis.tables.readers.r_data import parse_data_frames

            names = list(parse_data_frames(path.name, file_bytes, encoding))
            return names if len(names) > 1 else []
    return []


@contextmanager
def _append_notes_to_error(notes: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(" ".join([str(error), *notes])) from None


def _read_table(
    source_name: str, file_bytes: bytes, selection: Selection, notes: list[str]
) -> tuple[Table, Selection]:
    """Return the table in `file_bytes`, and `selection` with the choices that the file determines.

    Readers are imported on demand, so that reading text loads none of their libraries.
    """
    file_format = detect_format(file_bytes)
    if file_format in _UNSUPPORTED_FORMATS:
        raise InputError(
            f"{source_name} is a {file_format} file, and that format is not read. "
            "Export its table as CSV."
        )
    require_extra(source_name, file_format)
    if file_format == "workbook":
        from analysis.tables.readers.workbook import read_workbook

        return read_workbook(source_name, file_bytes, selection, notes)
    if file_format == "R":
        from analysis.tables.readers.r_data import read_r_data

        return read_r_data(source_name, file_bytes, selection)
    if selection.sheet is not None:
        raise InputError(
            f"{source_name} is not a workbook, so it has no sheets. Leave out --sheet."
        )
    if file_format == "Parquet":
        from analysis.tables.readers.parquet import read_parquet

        return read_parquet(source_name, file_bytes), selection
    if file_format not in ("text", "ARFF"):
        from analysis.tables.readers.statistics_files import read_statistics_file

        return read_statistics_file(source_name, file_bytes, file_format, selection, notes)
    text = decode_text(source_name, file_bytes, selection.encoding, notes)
    if file_format == "ARFF":
        from analysis.tables.readers.arff import read_arff

        return read_arff(source_name, text), selection
    return build_table(read_text_grid(source_name, text)), selection

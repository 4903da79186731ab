"""The editor's view of a lesson's table. It is available even if the lesson is invalid."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from analysis.errors import InputError
from analysis.schema.data import DataSection
from analysis.schema.lesson import LessonConfig
from analysis.schema.section import FORMAT_VERSION
from analysis.schema.selection import Selection
from analysis.tables.cells import format_cell
from analysis.tables.columns import Columns
from analysis.tables.extraction.labels import list_labels
from analysis.tables.extraction.references import get_column_reference
from analysis.tables.files import TableFile, list_sheet_names, read_table_file
from analysis.tables.numerals import is_mostly_numeric
from analysis.tables.table import Column, Table
from why_sigmoid.editor.plot_data import build_plot
from why_sigmoid.editor.questions import build_problem, replace_option_names
from why_sigmoid.summary import format_data_summary

SAMPLE_SIZE = 5
MAX_LISTED_LABELS = 20
FILE_KEY_NAMES = "table", "sheet", "encoding"
"""The `[data]` keys that determine a table's columns. The others select among them."""
RANGE_KEY_NAMES = "range", "second_range"
MAX_CACHED_DESCRIPTIONS = 8


def describe_table(document: dict[str, Any], lesson_path: Path) -> dict[str, Any]:
    """Return the columns, sheets and plot of the table that the lesson `document` selects.

    Only its `[data]` section is read. If that is invalid, the result has a `problem`, no `plot`,
    and as much of the rest as can be read. The caller must not modify the result.
    """
    section = document.get("data")
    section = section if isinstance(section, dict) else {}
    section = {name: value for name, value in section.items() if name not in RANGE_KEY_NAMES}
    file_version = None
    with suppress(OSError, ValueError):
        file_status = _get_table_path(section, lesson_path).stat()
        file_version = file_status.st_size, file_status.st_mtime_ns
    return _describe_section(json.dumps(section, default=str), lesson_path, file_version)


@lru_cache(MAX_CACHED_DESCRIPTIONS)
def _describe_section(
    section_json: str, lesson_path: Path, _file_version: object
) -> dict[str, Any]:
    """Cached, so that an edit of any other key does not read the table again."""
    section = json.loads(section_json)
    table_path = _get_table_path(section, lesson_path)
    table_file = columns = problem = None
    selection = Selection()
    try:
        selection = _parse_section(section).to_selection()
        table_file = read_table_file(table_path, selection)
        columns = table_file.extract_columns()
    except InputError as error:
        problem = build_problem(error, lesson_path)
        table_file = table_file or _read_without_column_selection(section, table_path)
    table = table_file.table if table_file else Table("", [])
    if table_file:
        selection = replace(selection, sheet=table_file.selection.sheet)
    return {
        "name": table_path.name if "table" in section else "",
        "row_count": len(table.columns[0].row_numbers) if table.columns else 0,
        "columns": [_describe_column(table, column) for column in table.columns],
        "sheets": list_sheet_names(table_path, selection.encoding),
        "selection": {
            f"data.{name}": list(value) if isinstance(value, tuple) else value
            for name, value in asdict(columns.selection if columns else selection).items()
        },
        "plot": columns and _build_table_plot(columns),
        "summary": summarise_columns(columns) if columns else [],
        "problem": problem,
    }


def summarise_columns(columns: Columns) -> list[str]:
    """Return the lines of the command's data summary, with control labels in place of flags."""
    lines = format_data_summary(columns).splitlines()
    note_index = len(lines) - len(columns.notes)
    return [*lines[:note_index], *(replace_option_names(note)[0] for note in lines[note_index:])]


def _get_table_path(section: dict[str, Any], lesson_path: Path) -> Path:
    return lesson_path.parent / Path(str(section.get("table"))).expanduser()


def _parse_section(section: dict[str, Any]) -> DataSection:
    return LessonConfig.parse({"format": FORMAT_VERSION, "data": section}).data


def _read_without_column_selection(section: dict[str, Any], table_path: Path) -> TableFile | None:
    """Return the table as only `FILE_KEY_NAMES` select it, or `None` if that fails too."""
    with suppress(InputError):
        file_keys = {name: section[name] for name in FILE_KEY_NAMES if name in section}
        # "none" disables an SPSS case weight, which may be the cause of the error.
        selection = _parse_section(file_keys | {"count": "none"}).to_selection()
        return read_table_file(table_path, selection)
    return None


def _describe_column(table: Table, column: Column) -> dict[str, Any]:
    labels = []
    with suppress(InputError):  # The error is reported if the column is selected.
        labels = list_labels(column, MAX_LISTED_LABELS)
    return {
        "reference": get_column_reference(table, column),
        "name": column.name or f"Column {column.position}",
        "is_numeric": is_mostly_numeric(column.head),
        "sample": [format_cell(cell) for cell in column.head[:SAMPLE_SIZE]],
        "labels": labels,
    }


def _build_table_plot(columns: Columns) -> dict[str, Any]:
    features = [columns.x] if columns.second_x is None else [columns.x, columns.second_x]
    return build_plot(
        np.column_stack(features),
        columns.y.astype(int) if columns.codes is None else columns.codes,
        (columns.x_name, columns.second_name),
        columns.y_name,
        columns.classes or (columns.negative, columns.positive),
    )

"""Converts between columns and their references: a name, or a 1-based position."""

from analysis.errors import InputError
from analysis.schema.selection import Selection
from analysis.tables.cells import format_cell, format_list, normalise_cell, quote_cell
from analysis.tables.table import Column, Table


def find_column(table: Table, reference: str | int, option: str) -> Column:
    for normalise_name in (format_cell, normalise_cell) if isinstance(reference, str) else ():
        matching_columns = [
            column
            for column in table.columns
            if normalise_name(str(reference)) in map(normalise_name, column.names)
        ]
        matching_columns = [
            column
            for column in matching_columns
            if normalise_name(column.name) == normalise_name(str(reference))
        ] or matching_columns
        if len(matching_columns) > 1:
            positions = format_list([str(column.position) for column in matching_columns])
            raise InputError(
                f"{table.source} has {len(matching_columns)} columns named"
                f" {quote_cell(str(reference))}. "
                f"Give {option} a position: {positions}."
            )
        if matching_columns:
            return matching_columns[0]
    for column in table.columns:
        if str(column.position) == str(reference).strip():
            return column
    raise InputError(
        f"{table.source} has no column {quote_cell(str(reference))}. "
        f"Give {option} one of: {format_references(table, table.columns)}."
    )


def get_column_reference(table: Table, column: Column) -> str | int:
    """Return a unique name of `column` in `table`, preferably short, or else its position."""
    other_names = {
        name
        for other_column in table.columns
        if other_column is not column
        for name in other_column.names
    }
    unique_names = (name for name in column.names if name not in other_names)
    return min(unique_names, key=lambda name: len(name) > 24, default=column.position)


def format_references(table: Table, columns: list[Column]) -> str:
    references = (get_column_reference(table, column) for column in columns)
    return format_list(
        [
            quote_cell(reference) if isinstance(reference, str) else str(reference)
            for reference in references
        ],
        20,
    )


def find_count_columns(table: Table, selection: Selection) -> dict[str, Column]:
    """Return the count columns that `selection` names, keyed by option."""
    references = {"--count": selection.count, "--trials": selection.trials}
    references = {
        option: reference for option, reference in references.items() if reference != "none"
    }
    references["--failures"] = selection.failures
    return {
        option: find_column(table, reference, option)
        for option, reference in references.items()
        if reference is not None
    }

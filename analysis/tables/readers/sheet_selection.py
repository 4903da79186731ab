"""Resolves `--sheet` among a workbook's sheets or an R file's data frames."""

from analysis.errors import InputError
from analysis.tables.cells import format_list, normalise_cell, quote_cell


def find_sheet(source: str, names: list[str], reference: str | int, noun: str = "sheet") -> str:
    """Return the item of `names` that `reference` gives by name, or by position from 1."""
    if isinstance(reference, str):
        for name in sorted(names, key=lambda name: name != reference):
            if normalise_cell(name) == normalise_cell(reference):
                return name
    for position, name in enumerate(names, 1):
        if str(position) == str(reference):
            return name
    raise InputError(
        f"{source} has no {noun} {quote_cell(str(reference))}. "
        f"Give --sheet one of: {format_list([quote_cell(name) for name in names])}."
    )

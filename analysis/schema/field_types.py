"""Validated field types of the lesson schema."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from analysis.text import normalise_text

MAX_BYLINE_LENGTH = 100
FONT_FILE_PATTERN = re.compile(r"[/\\]|\.(ttf|otf|ttc|otc|woff2?)$", re.IGNORECASE)


def flatten_table(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the dotted key and the value of each leaf of the nested TOML `table`."""
    for name, entry in table.items():
        if isinstance(entry, dict):
            yield from flatten_table(entry, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", entry


def wrap_in_list(value: Any) -> Any:
    """Return a list or tuple unchanged, an array as a list, and a scalar in a list."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return value if isinstance(value, list | tuple) else [value]


def resolve_path(name: object, base_directory: Path | None = None) -> Path:
    """Return `name` as an absolute path. `base_directory` defaults to the working directory."""
    if not isinstance(name, str | os.PathLike) or "\0" in os.fspath(name):
        raise ValueError(f"expected a path, not {name!r}")
    # Unlike `Path.expanduser`, this does not raise for an unknown user name.
    return ((base_directory or Path()) / os.path.expanduser(name)).absolute()  # noqa: PTH111


def parse_font(font: object, base_directory: Path | None = None) -> str | tuple[Path, ...]:
    """Return a font family's name, or the absolute paths of font files."""
    if isinstance(font, str) and not FONT_FILE_PATTERN.search(font):
        return _check_not_blank(normalise_text(font))
    names = font if isinstance(font, list | tuple) and font else [font]
    return tuple(resolve_path(name, base_directory) for name in names)


def _check_not_blank(text: str) -> str:
    if not text:
        raise ValueError("it is blank; give some text or leave it out")
    return text


def _check_unit_placeholder(unit: str) -> str:
    if unit.count("{}") != 1:
        raise ValueError('put {} once where the number goes, as in "${}k" or "{} km"')
    return unit


def _check_range_order(limits: tuple[float, float]) -> tuple[float, float]:
    if not limits[0] < limits[1]:
        raise ValueError("give the lowest value and then a higher one; inf leaves an end open")
    return limits


def _normalise_features(columns: object) -> object:
    if not isinstance(columns, tuple):
        return columns
    if len(columns) not in (1, 2):
        raise ValueError(f"a film shows one feature or two, not {len(columns)}")
    return columns[0] if len(columns) == 1 else columns


def _check_three_classes(classes: tuple[str, ...]) -> tuple[str, ...]:
    if len(classes) not in (0, 3):
        raise ValueError(
            f"name three classes, not {len(classes)}. Two go by positive and negative, "
            "and a film cannot show four"
        )
    if len(set(classes)) < len(classes):
        raise ValueError("the three classes need different names")
    return classes


def _convert_label_to_string(label: object) -> object:
    return str(label) if isinstance(label, bool | int | float) else label


def _flatten_dotted_keys(table: object) -> object:
    """Return a nested dict `table` flattened to dotted keys, and any other value unchanged.

    TOML parses an unquoted `outlier.jump = ...` as nested tables, not as one dotted key.
    """
    return dict(flatten_table(table)) if isinstance(table, dict) else table


def _parse_colour(code: object) -> str:
    if not isinstance(code, str) or not re.fullmatch(r"#([0-9A-Fa-f]{3}){1,2}", code):
        raise ValueError(f'{code!r} is not a colour. Write one as in "#0A66B8"')
    return (code if len(code) == 7 else re.sub(r"\w", r"\g<0>\g<0>", code)).upper()


def _check_byline_length(byline: str) -> str:
    if len(byline) > MAX_BYLINE_LENGTH:
        raise ValueError(f"it can have at most {MAX_BYLINE_LENGTH} characters")
    return byline


Text = Annotated[
    str, Field(max_length=300), AfterValidator(normalise_text), AfterValidator(_check_not_blank)
]
TextTable = Annotated[dict[str, Text], BeforeValidator(_flatten_dotted_keys)]
Byline = Annotated[Text, AfterValidator(_check_byline_length)]
Unit = Annotated[str, Field(max_length=24), AfterValidator(_check_unit_placeholder)]
Names = Annotated[tuple[str, ...], BeforeValidator(wrap_in_list)]
ClassNames = Annotated[tuple[Text, ...], AfterValidator(_check_three_classes)]

Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e100, le=1e100)]
Numbers = Annotated[tuple[Number, ...], BeforeValidator(wrap_in_list)]
Limit = Annotated[float, Field(strict=True)]
Range = Annotated[tuple[Limit, Limit], AfterValidator(_check_range_order)]

ColumnReference = str | int
"""A column's name, or its 1-based position."""
Features = Annotated[
    ColumnReference | tuple[ColumnReference, ...] | None, AfterValidator(_normalise_features)
]
Label = Annotated[str, BeforeValidator(_convert_label_to_string)]
Labels = Annotated[tuple[Label, ...], BeforeValidator(wrap_in_list)]
ClassLabels = Annotated[Labels, AfterValidator(_check_three_classes)]

AbsolutePath = Annotated[Path, BeforeValidator(resolve_path)]
Colour = Annotated[str, BeforeValidator(_parse_colour)]
Font = Annotated[str | tuple[Path, ...], BeforeValidator(parse_font)]

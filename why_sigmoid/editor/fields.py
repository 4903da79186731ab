"""The description of each editable lesson key, from which the page builds its controls."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, get_args

from babel import Locale
from pydantic.fields import FieldInfo

from analysis.lessons.language_file import list_built_in_languages
from analysis.schema.field_types import Colour, wrap_in_list
from analysis.schema.metadata import Key
from why_sigmoid.editor.document.changes import EDITABLE_KEYS

UPLOAD_KEYS = {"logo": "brand.logo", "font": "brand.font"}
"""The key that each role of upload sets."""
_BOUND_NAMES = {"ge": "minimum", "gt": "minimum", "le": "maximum", "lt": "maximum"}


def describe_fields(values: Mapping[str, Any], film: Mapping[str, Any] | None) -> list[Any]:
    """Return the fields for a lesson file's `values`. `film` is `None` if the lesson is invalid.

    A key of another lesson kind is listed only if it is set and causes an error.
    """
    kind_name = film["kind"] if film else _infer_kind(values)
    defaults = film["defaults"] if film else {}
    return [
        {
            **_describe_key(name),
            "value": values.get(name),
            "default": defaults.get(name, key.field.default),
        }
        for name, key in EDITABLE_KEYS.items()
        if key.info.applies_to(kind_name)
        or (name in values and key.info.scope and key.info.scope.error)
    ]


def _infer_kind(values: Mapping[str, Any]) -> str:
    if values.get("data.classes"):
        return "classes"
    return "plane" if len(wrap_in_list(values.get("data.x"))) == 2 else "line"


@cache
def _describe_key(name: str) -> dict[str, Any]:
    key = EDITABLE_KEYS[name]
    field_type, choices = _select_type(key), _list_choices(key)
    return {
        "key": name,
        "label": key.info.label,
        "help": key.info.help,
        "type": "choice" if choices else field_type,
        "choices": [{"value": value, "label": label} for value, label in choices.items()],
        **(dict(_list_bounds(key.field)) if field_type == "number" else {}),
        "is_descriptive": key.info.is_descriptive,
    }


def _select_type(key: Key) -> str:
    if key.dotted_name in UPLOAD_KEYS.values():
        return "file"
    if key.field.annotation == Colour | None:
        return "colour"
    if key.value_type is bool:
        return "boolean"
    if key.value_count == 2:
        return "range"
    metavar = key.info.flag.metavar if key.info.flag else None
    item_type = {"COLUMN": "column", "LABEL": "label"}.get(
        metavar or "", "number" if key.value_type is float else "text"
    )
    return item_type if key.value_count == 1 else f"{item_type}s"


def _list_choices(key: Key) -> dict[Any, str]:
    if key.dotted_name == "language":
        return {
            code: str(Locale.parse(code, sep="-").display_name).capitalize()
            for code in list_built_in_languages()
        }
    # The choices of `notation` are symbols, whose case is significant.
    format_label = str if key.dotted_name == "notation" else str.capitalize
    return {choice: format_label(str(choice)) for choice in key.choices}


def _list_bounds(annotation: Any) -> Iterator[tuple[str, float]]:
    """Yield each numeric constraint in `annotation`, from the innermost to the outermost."""
    if isinstance(annotation, FieldInfo):
        yield from _list_bounds(annotation.annotation)
        for constraint in annotation.metadata:
            for attribute, name in _BOUND_NAMES.items():
                if hasattr(constraint, attribute):
                    yield name, getattr(constraint, attribute)
    for argument in get_args(annotation):
        yield from _list_bounds(argument)

"""Conversion of options to overrides, which have the structure of a lesson file."""

from typing import Any

from analysis.errors import InputError
from analysis.schema.field_types import wrap_in_list
from analysis.schema.lesson import LESSON_KEYS
from analysis.schema.metadata import Key


def build_overrides(options: dict[str, Any]) -> dict[str, Any]:
    """Return `options` with each flag's keyword moved to its key. `None` values are dropped.

    Any other name is taken to be a top-level key or section, and is left for validation. So is a
    dictionary, since `outlier` names both a flag and a section.
    """
    overrides = {
        name: dict(value) if isinstance(value, dict) else value
        for name, value in options.items()
        if value is not None
    }
    arguments = [
        (key, key.info.flag, overrides.pop(key.keyword))
        for key in LESSON_KEYS
        if key.info.flag
        and key.keyword in overrides
        and not isinstance(overrides[key.keyword], dict)
    ]
    for key, flag, argument in arguments:
        section = _get_section(overrides, key)
        if section.get(key.name) is not None:
            raise InputError(
                f"{key.keyword} and {key.dotted_name} mean the same. Give one of them."
            )
        section[key.name] = flag.convert(argument) if flag.convert else argument
        for name in flag.resets:
            section.setdefault(name, None)
    return overrides


def merge_overrides(document: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    """Return `document` updated with `overrides`. Sections are merged key by key."""
    if not isinstance(overrides.get("outlier", {}), dict):
        overrides = overrides | {"outlier": {"x": overrides["outlier"]}}
    return _merge_section(document, overrides, ())


def _merge_section(
    section: dict[str, Any], overrides: dict[str, Any], path: tuple[str, ...]
) -> dict[str, Any]:
    additive_paths = {key.path for key in LESSON_KEYS if key.info.is_additive}
    merged_section = section | overrides
    for name in section.keys() & overrides.keys():
        base_value, override_value = section[name], overrides[name]
        if (*path, name) in additive_paths:
            merged_section[name] = [*wrap_in_list(base_value), *wrap_in_list(override_value)]
        elif not path and isinstance(base_value, dict) and isinstance(override_value, dict):
            merged_section[name] = _merge_section(base_value, override_value, (name,))
    return merged_section


def _get_section(overrides: dict[str, Any], key: Key) -> dict[str, Any]:
    section = overrides.setdefault(key.section, {}) if key.section else overrides
    if not isinstance(section, dict):
        raise InputError(f"{key.section}: give a dictionary.")
    return section

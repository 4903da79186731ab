"""Validation of the changes that a request may make, and the keys that each change unsets."""

from collections.abc import Mapping
from typing import Any

from analysis.errors import InputError
from analysis.schema.field_types import FONT_FILE_PATTERN, wrap_in_list
from analysis.schema.lesson import LESSON_KEYS, is_language_file

SENTENCE_PREFIX = "sentences."
EDITABLE_KEYS = {
    key.dotted_name: key
    for key in LESSON_KEYS
    if key.dotted_name not in ("format", "based_on", "scene", "data.table", "sentences")
}

_OUTLIER_KEYS = "outlier.x", "outlier.second_x", "outlier.label", "outlier.scenario"
_FEATURE_KEYS = (
    ("words.feature", "words.unit", "words.spoken_unit", "data.range", "probes", "picked_boundary"),
    ("words.second_feature", "words.second_unit", "data.second_range"),
)
"""The keys that describe the first feature, and those that describe the second."""
_CLASS_KEYS = (
    *("data.positive", "data.negative", "data.against_rest", "data.classes"),
    *("data.cutoff", "data.trials", "data.failures"),
    *("words.positive", "words.negative", "words.classes", "words.measure"),
    *_OUTLIER_KEYS,
)
_LABEL_COLUMN_KEYS = *_CLASS_KEYS, "words.outcome", "threshold"
_SHEET_KEYS = (
    *("data.x", "data.y", "data.count"),
    *_FEATURE_KEYS[0],
    *_FEATURE_KEYS[1],
    *_LABEL_COLUMN_KEYS,
)
_CLASS_MODE_KEYS = "data.positive", "data.classes", "data.cutoff", "data.trials", "data.failures"
"""Each selects a different way to derive the classes from the label column."""


def parse_changes(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the JSON `changes` as TOML values, with `None` for each key to unset.

    Raises `InputError` for a key that is not editable, and for a value that names a file.
    """
    return {key: _parse_value(key, value) for key, value in changes.items()}


def _parse_value(key: str, value: Any) -> Any:
    if key not in EDITABLE_KEYS and not key.startswith(SENTENCE_PREFIX):
        raise InputError(f"The editor cannot change {key!r}.")
    if value is None or value == []:
        return None
    items = wrap_in_list(value)
    if not all(isinstance(item, str | int | float) and item == item for item in items):
        raise InputError(f"{key}: give text, a number or a list of those.")
    if _is_file_reference(key, value):
        raise InputError(f"{key}: the editor does not accept a file's path here.")
    if key in EDITABLE_KEYS and EDITABLE_KEYS[key].value_type is float:
        items = [float(item) if item in ("inf", "-inf") else item for item in items]
    return items if isinstance(value, list) else items[0]


def _is_file_reference(key: str, value: Any) -> bool:
    if key == "brand.font":
        return not isinstance(value, str) or bool(FONT_FILE_PATTERN.search(value))
    return key == "brand.logo" or (key == "language" and is_language_file(str(value)))


def add_dependent_changes(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `changes`, plus `None` for each key of `values` that describes a column or a class
    which `changes` replaces.
    """
    new_values = {**values, **changes}
    changed_keys = {key for key in changes if changes[key] != values.get(key)}
    stale_keys: list[str] = []
    if "data.sheet" in changed_keys:
        stale_keys += _SHEET_KEYS
    if "data.y" in changed_keys and "data.y" in values:
        stale_keys += _LABEL_COLUMN_KEYS
    if "data.x" in values:
        old_columns, new_columns = (wrap_in_list(table["data.x"]) for table in (values, new_values))
        for index, feature_keys in enumerate(_FEATURE_KEYS):
            if old_columns[index : index + 1] != new_columns[index : index + 1]:
                stale_keys += *feature_keys, *_OUTLIER_KEYS
    set_mode_keys = {key for key in _CLASS_MODE_KEYS if values.get(key, "none") != "none"}
    new_mode_keys = {key for key in _CLASS_MODE_KEYS if new_values.get(key) not in (None, "none")}
    if set_mode_keys and set_mode_keys != new_mode_keys:
        stale_keys += _CLASS_KEYS
    if changes.get("data.against_rest"):
        stale_keys += "data.negative", "words.negative"
    if "data.classes" in changed_keys:
        stale_keys.append("words.classes")
    dependent_changes = _rename_classes(values, changes) | dict.fromkeys(stale_keys)
    return {
        **{key: value for key, value in dependent_changes.items() if value != values.get(key)},
        **changes,
    }


def _rename_classes(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes that keep each class name with its label when `changes` selects other
    labels for the two classes.
    """
    old_labels = {role: values.get(f"data.{role}") for role in ("positive", "negative")}
    new_labels = {role: changes.get(f"data.{role}", label) for role, label in old_labels.items()}
    if old_labels == new_labels or old_labels["positive"] is None:
        return {}
    # Without either key, the column has two labels, so a new positive one is the old negative one.
    has_implicit_negative = not (old_labels["negative"] or values.get("data.against_rest"))
    if has_implicit_negative and new_labels["positive"] != old_labels["positive"]:
        old_labels["negative"] = new_labels["positive"]
    if new_labels["positive"] and new_labels["positive"] == old_labels["negative"]:
        new_labels["negative"] = changes.get("data.negative") or old_labels["positive"]
    names = {label: values.get(f"words.{role}") for role, label in old_labels.items() if label}
    dependent_changes: dict[str, Any] = {}
    for role, label in new_labels.items():
        dependent_changes |= {f"data.{role}": label, f"words.{role}": names.get(label)}
    if new_labels["positive"] != old_labels["positive"]:
        dependent_changes["outlier.label"] = None
    return dependent_changes

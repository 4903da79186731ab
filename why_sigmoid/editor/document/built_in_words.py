"""Translation of the text that a copy of a built-in lesson still shares with the original."""

from collections.abc import Mapping
from typing import Any

from analysis.lessons.language_file import ENGLISH, list_built_in_languages, translate_lesson
from analysis.lessons.lesson_file import read_lesson_file
from analysis.lessons.loading import list_built_in_lessons
from analysis.schema.field_types import flatten_table


def add_translation_changes(
    values: Mapping[str, Any], changes: Mapping[str, Any]
) -> dict[str, Any]:
    """Return `changes`, plus the translation of each unedited value if they change `language`.

    `values` are the lesson file's, by dotted key. Only a lesson with `based_on` is translated.
    """
    lesson_name = str(values.get("based_on"))
    new_values = {**values, **changes}
    languages = [str(table.get("language") or ENGLISH) for table in (values, new_values)]
    if (
        "language" not in changes
        or lesson_name not in list_built_in_lessons()
        or not set(languages) <= list_built_in_languages().keys()
    ):
        return dict(changes)
    document = read_lesson_file(list_built_in_lessons()[lesson_name])
    old_texts, new_texts = (
        dict(flatten_table(translate_lesson(lesson_name, document, language)))
        for language in languages
    )
    # A translation also names classes that the English lesson takes from the label column.
    has_original_classes = all(
        new_values.get(key) == old_texts.get(key)
        for key in ("data.y", "data.positive", "data.classes")
    )
    translations = {
        key: new_texts.get(key)
        for key in old_texts | new_texts
        if values.get(key) == old_texts.get(key) != new_texts.get(key)
        and (key in values or has_original_classes)
    }
    return translations | dict(changes)

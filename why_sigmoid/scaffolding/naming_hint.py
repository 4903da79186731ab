"""The notice that tells how to name the rows, features and classes that a lesson leaves unnamed."""

import itertools
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import IN_MEMORY_ORIGIN, is_table_source, list_built_in_lessons
from why_sigmoid.i18n.bidi import strip_isolates
from why_sigmoid.narration.nouns import Nouns
from why_sigmoid.options import INIT_KEYS

PROGRAM_NAME = "why-sigmoid"


def format_naming_hint(lesson: Lesson, get_nouns: Callable[[], Nouns]) -> str | None:
    """Return a one-line hint, or `None` if `lesson` is built in or uses no fallback name.

    `get_nouns` may need the fits, so it is not called for a built-in lesson.
    """
    if lesson.origin in list_built_in_lessons():
        return None
    fallbacks = _find_fallback_names(lesson, get_nouns())
    if not fallbacks:
        return None
    names = ", ".join(f"“{strip_isolates(name)}”" for name in fallbacks.values())
    prefix = f"The film says {names}. To use your own words,"
    if lesson.origin == IN_MEMORY_ORIGIN:
        items = (f'"{key}": ' + ("[...]" if key == "classes" else '"..."') for key in fallbacks)
        return f"{prefix} pass words={{{', '.join(items)}}}."
    if not is_table_source(lesson.origin):
        return f"{prefix} set {', '.join(f'words.{key}' for key in fallbacks)} in {lesson.origin}."
    command = shlex.join([*_get_program_arguments(), "init", *_list_init_arguments(lesson)])
    return f"{prefix} edit and render the file that this writes: {command}"


def _find_fallback_names(lesson: Lesson, nouns: Nouns) -> dict[str, str]:
    """Return the name in use for each unset key of `[words]`. A label that is a name in itself,
    such as "malignant", is not a fallback.
    """
    names = {"row": nouns.row, "feature": nouns.feature, "second_feature": nouns.second_feature}
    class_keys = ("classes",) if lesson.columns.classes else ("negative", "positive")
    for key, name, label in zip(class_keys, nouns.classes, nouns.cell_labels, strict=False):
        if name != label:
            names[key] = name
    words = lesson.config.words
    return {key: name for key, name in names.items() if name and not getattr(words, key)}


def _get_program_arguments() -> list[str]:
    """Return the command that starts this program, which need not be on `PATH`."""
    return [PROGRAM_NAME] if shutil.which(PROGRAM_NAME) else [sys.executable, "-m", "why_sigmoid"]


def _list_init_arguments(lesson: Lesson) -> Iterator[str]:
    """Yield the table's path, the flags that `lesson` was loaded with, and `-o` if the default
    output path exists.
    """
    table_path = Path(lesson.origin).expanduser()
    yield str(table_path.absolute() if lesson.origin.startswith("-") else table_path)
    for key in INIT_KEYS:
        value, flag_name = key.get_value(lesson.config), key.flag_names[-1]
        if value == key.field.default:
            continue
        values = map(str, value if isinstance(value, tuple) else (value,))
        if key.value_type is bool:
            yield flag_name
        elif key.value_count is None:
            yield from (argument for text in values for argument in (flag_name, text))
        else:
            yield from (flag_name, *values)
    if os.path.lexists(table_path.with_suffix(".toml")):
        paths = (table_path.with_name(f"{table_path.stem}-{n}.toml") for n in itertools.count(2))
        yield from ("-o", str(next(path for path in paths if not os.path.lexists(path))))

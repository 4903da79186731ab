"""Construction of a `Lesson` from a built-in name, a lesson file, a table or in-memory data."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.lessons.language_file import ENGLISH, translate_lesson
from analysis.lessons.lesson import Lesson
from analysis.lessons.lesson_file import parse_lesson_text, read_lesson_file
from analysis.lessons.overrides import merge_overrides
from analysis.schema.lesson import LessonConfig, is_language_file
from analysis.schema.section import FORMAT_VERSION
from analysis.schema.selection import Selection
from analysis.tables import read_array_columns, read_columns, read_frame_columns
from analysis.tables.columns import Columns
from analysis.text import format_suggestion
from assets import ASSETS_DIRECTORY

DEFAULT_LESSON = "loans"
IN_MEMORY_ORIGIN = "The lesson"
ColumnReader = Callable[[Path, Selection], Columns]


def list_built_in_lessons() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS_DIRECTORY / "lessons").glob("*.toml"))}


def is_built_in_or_copy(lesson: Lesson) -> bool:
    return (lesson.config.based_on or lesson.origin) in list_built_in_lessons()


def is_table_source(source: str | Path) -> bool:
    return source not in list_built_in_lessons() and Path(source).suffix.lower() != ".toml"


def load_lesson(
    source: str | Path = DEFAULT_LESSON, overrides: dict[str, Any] | None = None
) -> Lesson:
    """Load a built-in lesson, a lesson file or a table.

    `overrides` has the structure of a lesson file, and takes precedence over the lesson's keys.
    """
    overrides, built_in_paths = overrides or {}, list_built_in_lessons()
    built_in_path = built_in_paths.get(source) if isinstance(source, str) else None
    path = built_in_path or Path(source).expanduser()
    if not path.suffix and not path.exists():
        hint = format_suggestion(path.name, list(built_in_paths))
        raise InputError(f"{source}: there is no such file or built-in lesson. {hint}")
    document = _create_document(path.name) if is_table_source(source) else read_lesson_file(path)
    document = _resolve_language_path(document, path)
    if built_in_path:
        document = translate_lesson(path.stem, document, str(overrides.get("language", ENGLISH)))
    return _build_lesson(merge_overrides(document, overrides), str(source), path, read_columns)


def load_lesson_text(
    text: str,
    path: Path,
    column_reader: ColumnReader = read_columns,
    overrides: dict[str, Any] | None = None,
) -> Lesson:
    """Return what `load_lesson(path, overrides)` would return if `text` were saved at `path`.

    `column_reader` reads the table, and may cache it.
    """
    document = _resolve_language_path(parse_lesson_text(text, path), path)
    return _build_lesson(merge_overrides(document, overrides or {}), str(path), path, column_reader)


def create_lesson_from_values(x: Any, y: Any, overrides: dict[str, Any]) -> Lesson:
    """Return a lesson for the sequences `x` and `y`. A `name` attribute becomes the column name."""
    config = _create_in_memory_config(overrides)
    return Lesson(IN_MEMORY_ORIGIN, config, read_array_columns(x, y, config.data.to_selection()))


def create_lesson_from_frame(frame: Any, overrides: dict[str, Any]) -> Lesson:
    """Return a lesson for the DataFrame `frame`, whose columns are selected as a file's are."""
    config = _create_in_memory_config(overrides)
    return Lesson(IN_MEMORY_ORIGIN, config, read_frame_columns(frame, config.data.to_selection()))


def _resolve_language_path(document: dict[str, Any], path: Path) -> dict[str, Any]:
    """Return `document` with its language file, if any, resolved from the directory of `path`."""
    if isinstance(language := document.get("language"), str) and is_language_file(language):
        return document | {"language": str((path.parent / Path(language).expanduser()).absolute())}
    return document


def _build_lesson(
    document: dict[str, Any], origin: str, path: Path, column_reader: ColumnReader
) -> Lesson:
    config = LessonConfig.parse(document, origin)
    table_path = path.parent / Path(config.data.table).expanduser()
    return Lesson(origin, config, column_reader(table_path, config.data.to_selection()))


def _create_in_memory_config(overrides: dict[str, Any]) -> LessonConfig:
    return LessonConfig.parse(merge_overrides(_create_document(""), overrides), IN_MEMORY_ORIGIN)


def _create_document(table_name: str) -> dict[str, Any]:
    """Return the content of a lesson file that has only the required keys."""
    return {"format": FORMAT_VERSION, "data": {"table": table_name}}

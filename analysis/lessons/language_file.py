"""Lookup and parsing of language files. docs/languages.md describes the format."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.lessons.lesson_file import read_lesson_file
from analysis.lessons.migrations import migrate_language_entries
from analysis.schema.field_types import flatten_table
from analysis.schema.lesson import is_language_file
from analysis.text import format_suggestion
from assets import ASSETS_DIRECTORY

ENGLISH = "en"


def list_built_in_languages() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS_DIRECTORY / "languages").glob("*.toml"))}


def resolve_language_path(language: str) -> Path:
    """Return the path of `language`, which is a built-in language's code or a file name."""
    if is_language_file(language):
        return Path(language).expanduser()
    built_in_paths = list_built_in_languages()
    if language not in built_in_paths:
        suggestion = format_suggestion(language, list(built_in_paths))
        raise InputError(
            f"language: there is no {language!r}. {suggestion}"
            " To add one, see why-sigmoid language --help."
        )
    return built_in_paths[language]


def read_language_file(language: str) -> dict[str, Any]:
    path = resolve_language_path(language)
    return read_lesson_file(path) if is_language_file(language) else _read_built_in_language(path)


def extract_entries(document: dict[str, Any]) -> dict[str, Any]:
    """Return the values of the language file `document`, except its settings, by current key."""
    tables = {name: table for name, table in document.items() if name != "language"}
    return migrate_language_entries(dict(flatten_table(tables)))


def is_blank_entry(value: object) -> bool:
    return not value or (isinstance(value, str) and value.isspace())


def translate_lesson(lesson_name: str, document: dict[str, Any], language: str) -> dict[str, Any]:
    """Return the built-in lesson's `document`, with the translations that `language` has."""
    if language == ENGLISH:
        return document
    entries = extract_entries(read_language_file(language))
    translation = _select_entries(entries, f"lessons.{lesson_name}.")
    return document | {
        **{key: text for key, text in translation.items() if key in ("title", "credit")},
        "words": document["words"] | _select_entries(translation, "words."),
        "sentences": document.get("sentences", {}) | _select_entries(translation, "sentences."),
    }


def _select_entries(entries: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Return the non-blank `entries` whose keys start with `prefix`, with `prefix` removed."""
    return {
        key.removeprefix(prefix): text
        for key, text in entries.items()
        if key.startswith(prefix) and not is_blank_entry(text)
    }


@lru_cache
def _read_built_in_language(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))

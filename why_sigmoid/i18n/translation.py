"""Validation of a language file against the English catalogue."""

import shlex
from collections.abc import Collection, Iterator
from functools import cache

from analysis.errors import InputError
from analysis.lessons.language_file import is_blank_entry
from analysis.lessons.lesson_file import read_lesson_file
from analysis.lessons.loading import list_built_in_lessons, load_lesson
from analysis.lessons.migrations import load_mandatory_entry_keys
from analysis.schema.field_types import flatten_table
from analysis.text import format_suggestion
from why_sigmoid.i18n.catalogue import load_english_messages, load_overridable_messages
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.locales import is_known_locale
from why_sigmoid.i18n.message_format import find_placeholder_names, find_template_errors

ENGLISH_ONLY_KEYS = "phrases.plural", "phrases.plural_of_s", "phrases.plural_of_y"
PHRASE_PREFIX = "phrases."
"""Facts are built from the messages under this prefix, so those cannot refer to facts."""


@cache
def load_lesson_entries(lesson_name: str) -> dict[str, str]:
    """Return the translatable English entries of the built-in lesson `lesson_name` by dotted key,
    including the class names in its table.
    """
    lesson_keys = read_lesson_file(list_built_in_lessons()[lesson_name])
    table_nouns = _read_table_nouns(lesson_name)
    metadata = {key: lesson_keys[key] for key in ("title", "credit")}
    nouns = {
        key: text
        for key, text in (table_nouns | lesson_keys["words"]).items()
        if key != "spoken_unit"
    }
    entries = {**metadata, "words": nouns, "sentences": lesson_keys.get("sentences", {})}
    return dict(flatten_table(entries, f"lessons.{lesson_name}."))


def _read_table_nouns(lesson_name: str) -> dict[str, object]:
    columns = load_lesson(lesson_name).columns
    if columns.classes:
        return {"classes": list(columns.classes)}
    measure_entry = {} if columns.measure is None else {"measure": columns.y_name}
    return {"positive": columns.positive, "negative": columns.negative, **measure_entry}


def find_translation_errors(
    language: Language,
    english_entries: dict[str, str],
    placeholder_names: Collection[str],
    claim_names: Collection[str],
) -> Iterator[str]:
    if not is_known_locale(language.code):
        yield (
            f"language.code: {language.code!r} is not a known language. Give a code such as pl or"
            " pt-BR; if yours has none, that of one that writes numbers alike."
        )
        return
    plural_form_count = len(language.locale.plural_categories)
    for key, english_text in english_entries.items():
        text = language.entries.get(key)
        if is_blank_entry(text):
            if key in load_mandatory_entry_keys():
                yield _describe_missing_entry(key, english_text)
        elif type(text) is not type(english_text):
            yield f"{key}: give {'text in quotes' if isinstance(english_text, str) else 'a list'}."
        elif isinstance(text, str) and (key in load_english_messages() or ".sentences." in key):
            overridden_text = load_overridable_messages().get(key.partition(".sentences.")[2], "")
            allowed_names = [
                *find_placeholder_names(f"{english_text} {overridden_text}"),
                *(() if key.startswith(PHRASE_PREFIX) else placeholder_names),
            ]
            yield from (
                f"{key}: {error_message}"
                for error_message in find_template_errors(
                    text, allowed_names, plural_form_count, claim_names
                )
            )


def find_missing_entries(language: Language, english_entries: dict[str, str]) -> Iterator[str]:
    """Yield an error message for each of `english_entries` that `language` does not translate."""
    for key in _list_blank_keys(language, english_entries):
        yield _describe_missing_entry(key, english_entries[key])


def describe_fallback_entries(language: Language, english_entries: dict[str, str]) -> str | None:
    """Return a notice that lists those of `english_entries` that fall back to English.

    Returns `None` if there are none, or if `language` is invalid for lack of a mandatory entry.
    """
    blank_keys = _list_blank_keys(language, english_entries)
    if not blank_keys or not load_mandatory_entry_keys().isdisjoint(blank_keys):
        return None
    names_by_table: dict[str, list[str]] = {}
    for key in blank_keys:
        table_name, _, name = key.rpartition(".")
        names_by_table.setdefault(table_name, []).append(name)
    count_text = "1 newer entry" if len(blank_keys) == 1 else f"{len(blank_keys):,} newer entries"
    path_argument = shlex.quote(str(language.path))
    return "\n".join(
        [
            f"{language.path} lacks {count_text}, for which English is used:",
            *(f"  [{table}] {', '.join(names)}" for table, names in names_by_table.items()),
            f"To translate them, run why-sigmoid language {path_argument} -o new.toml, and fill in"
            " the blanks in new.toml.",
        ]
    )


def _list_blank_keys(language: Language, english_entries: dict[str, str]) -> list[str]:
    return [key for key in english_entries if is_blank_entry(language.entries.get(key))]


def _describe_missing_entry(key: str, english_text: str) -> str:
    return f"{key}: this is missing. In English: {english_text}"


def find_unknown_entries(language: Language) -> Iterator[str]:
    known_keys = [
        *load_english_messages(),
        *(key for name in list_built_in_lessons() for key in load_lesson_entries(name)),
    ]
    for key in language.entries.keys() - known_keys:
        hint = format_suggestion(key, known_keys)
        yield f"{key}: there is no such entry. {hint if hint.endswith('?') else 'Remove it.'}"


def raise_on_errors(language: Language, error_messages: Collection[str]) -> None:
    if error_messages:
        error_count_text = (
            f"{len(error_messages):,} {'fault' if len(error_messages) == 1 else 'faults'}"
        )
        raise InputError("\n  ".join([f"{language.path} has {error_count_text}:", *error_messages]))

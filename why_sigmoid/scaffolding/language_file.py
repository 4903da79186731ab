"""Generation and checking of a language file, with the English source above each entry."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.language_file import list_built_in_languages
from analysis.lessons.loading import DEFAULT_LESSON, list_built_in_lessons, load_lesson
from analysis.schema.lesson import is_language_file
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.locales import LocaleRules, is_known_locale
from why_sigmoid.i18n.message_format import find_placeholder_names
from why_sigmoid.i18n.translation import (
    ENGLISH_ONLY_KEYS,
    describe_fallback_entries,
    find_missing_entries,
    find_translation_errors,
    find_unknown_entries,
    load_lesson_entries,
    raise_on_errors,
)
from why_sigmoid.narration.required_entries import collect_required_entries
from why_sigmoid.narration.rules import get_chapter_kind
from why_sigmoid.narration.script import Script
from why_sigmoid.scaffolding.writing import format_toml_value, render_toml_template, write_new_files
from why_sigmoid.storage.fit_cache import FitCache


def check_language_file(source: str) -> None:
    """Raise an `InputError` that lists every invalid or untranslated entry of `source`."""
    language = Language.load(source)
    error_messages: list[str] = []
    all_entries: dict[str, str] = {}
    for name, script in _load_built_in_scripts().items():
        entries = collect_required_entries(script.findings.lesson.kind, [name])
        all_entries |= entries
        error_messages += find_translation_errors(
            language, entries, script.placeholder_names, script.claims
        )
    error_messages += sorted(find_unknown_entries(language))
    if error_messages and is_known_locale(language.code):
        error_messages += find_missing_entries(language, all_entries)
    raise_on_errors(language, dict.fromkeys(error_messages))
    if notice := describe_fallback_entries(language, all_entries):
        raise InputError(notice)


def write_language_file(source: str, output_path: Path | None) -> Path:
    """Write a language file for `source`, and return its path.

    The entries are blank for a new language code, and copied for a built-in language or a file.
    """
    if is_language_file(source) or source in list_built_in_languages():
        language = Language.load(source)
        settings, translations = language.settings, language.entries
    else:
        settings = Language.load().settings.model_copy(
            update={"code": source, "clause_starts": (), "before_vowel": {}, "terms": {}}
        )
        translations = {}
    if not is_known_locale(settings.code):
        raise InputError(f"{settings.code!r} is not a known language. Give a code such as pt-BR.")
    output_path = (output_path or Path(f"{source}.toml")).expanduser().absolute()
    if not is_language_file(output_path.name):
        raise InputError(f"{output_path}: a language file's name ends in .toml.")
    scripts = _load_built_in_scripts()
    examples = {name: script.format_examples() for name, script in scripts.items()}
    lesson_by_kind: dict[str, str] = {
        scripts[name].findings.lesson.kind: name for name in (*scripts, DEFAULT_LESSON)
    }
    text = render_toml_template(
        "language.toml.jinja",
        settings=settings,
        english_terms=Language.load().settings.terms,
        forms=LocaleRules(settings.code).plural_categories,
        facts={lesson_kind: examples[name] for lesson_kind, name in lesson_by_kind.items()},
        entries="\n".join(_format_entries(translations, examples, lesson_by_kind)),
    )
    write_new_files({output_path: text.encode()})
    return output_path


def _load_built_in_scripts() -> dict[str, Script]:
    return {
        name: Script(build_findings(load_lesson(name), FitCache()))
        for name in list_built_in_lessons()
    }


def _format_entries(
    translations: dict[str, object],
    examples: dict[str, dict[str, str]],
    lesson_by_kind: dict[str, str],
) -> Iterator[str]:
    entries = {
        key: text for key, text in load_english_messages().items() if key not in ENGLISH_ONLY_KEYS
    }
    entries |= {key: text for name in examples for key, text in load_lesson_entries(name).items()}
    keys_by_table = defaultdict(list)
    for key in entries:
        keys_by_table[_get_table_name(key)].append(key)
    for table_name, keys in keys_by_table.items():
        root_name, _, subtable_name = table_name.partition(".")
        if root_name == "lessons":
            lesson_name = subtable_name.partition(".")[0]
        else:
            lesson_name = lesson_by_kind.get(get_chapter_kind(root_name) or "", DEFAULT_LESSON)
        facts = {} if root_name == "phrases" else examples[lesson_name]
        yield f"\n[{table_name}]"
        for key in keys:
            english_text = entries[key]
            translation = translations.get(key, type(english_text)())
            yield from _format_entry(
                key.removeprefix(f"{table_name}."), english_text, translation, facts
            )


def _format_entry(
    name: str, english_text: object, translation: object, facts: dict[str, str]
) -> Iterator[str]:
    """Yield comments with the English text and an example of each fact in it, then the entry."""
    yield f"# {english_text}"
    placeholders = dict.fromkeys(find_placeholder_names(str(english_text)))
    if examples := [
        f"{{{fact_name}}} = {facts[fact_name]}" for fact_name in placeholders if fact_name in facts
    ]:
        yield "#   " + "; ".join(examples)
    toml_key = name if re.fullmatch(r"\w+", name) else format_toml_value(name)
    yield f"{toml_key} = {format_toml_value(translation)}"


def _get_table_name(key: str) -> str:
    """Return the name of the TOML table for the dotted `key`: its prefix through `.sentences` if it
    has that segment, else everything before its last dot.
    """
    lesson_prefix, separator, _ = key.partition(".sentences.")
    return lesson_prefix + separator.rstrip(".") if separator else key.rpartition(".")[0]

"""A loaded language file: its messages, and its settings for numbers, captions and speech."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from analysis.errors import InputError
from analysis.lessons.language_file import (
    ENGLISH,
    extract_entries,
    is_blank_entry,
    read_language_file,
    resolve_language_path,
)
from analysis.schema.field_types import Text
from analysis.schema.section import Section
from why_sigmoid.i18n.bidi import contains_rtl
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.i18n.locales import LocaleRules


class TermForms(Section):
    """Every spelling that a language's messages use for one term, in the singular and plural."""

    one: Annotated[tuple[Text, ...], Field(min_length=1)]
    other: tuple[Text, ...] = ()


class LanguageSettings(Section):
    """The schema of a language file's `[language]` table."""

    code: Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$")]
    reading_speed: Annotated[float, Field(ge=3, le=30)]
    clause_starts: tuple[str, ...] = ()
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    voice: str = ""
    before_vowel: dict[str, str] = Field(default_factory=dict)
    """The form that a word takes before a vowel, such as "an " for "a ", with its space."""
    terms: dict[str, TermForms] = Field(default_factory=dict)
    """The words that each key of a lesson's `[terms]` replaces."""


@dataclass(frozen=True, eq=False)
class Language:
    path: Path
    settings: LanguageSettings
    entries: dict[str, Any]
    """Every value in the file except its settings, by current dotted key."""

    @classmethod
    def load(cls, name: str = ENGLISH) -> "Language":
        """Return the language `name`, which is a built-in language's code or a file path."""
        path, tables = resolve_language_path(name), read_language_file(name)
        try:
            settings = LanguageSettings.model_validate(tables.get("language", {}))
        except ValidationError as error:
            first_error = error.errors()[0]
            key = ".".join(map(str, ("language", *first_error["loc"])))
            message = first_error["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(f"{path}: {key}: {message}.") from error
        return cls(path, settings, extract_entries(tables))

    @property
    def code(self) -> str:
        return self.settings.code

    @property
    def is_english(self) -> bool:
        return self.code.partition("-")[0] == ENGLISH

    @property
    def is_source_language(self) -> bool:
        return self.path == resolve_language_path(ENGLISH)

    @cached_property
    def messages(self) -> dict[str, str]:
        """Every message by dotted key, with English as the fallback. Validation allows the fallback
        only for entries outside `load_mandatory_entry_keys()`.
        """
        translations = {
            key: text
            for key, text in self.entries.items()
            if isinstance(text, str) and not is_blank_entry(text)
        }
        return {key: translations.get(key) or text for key, text in load_english_messages().items()}

    @cached_property
    def locale(self) -> LocaleRules:
        return LocaleRules(self.code)

    @cached_property
    def direction(self) -> str:
        """The text direction, `ltr` or `rtl`, as HTML and Typst spell it."""
        return "rtl" if contains_rtl(self.messages["phrases.plain_title"]) else "ltr"

    @property
    def voice_model_path(self) -> Path | None:
        name = self.settings.voice
        return self.path.parent / Path(name).expanduser() if name else None

    def is_clause_start(self, text: str) -> bool:
        return bool(self._clause_start_pattern.match(text))

    @cached_property
    def _clause_start_pattern(self) -> re.Pattern[str]:
        # CJK scripts (from U+2E80) have no spaces, so their words take no word boundary.
        word_patterns = (
            re.escape(word) + r"\b" * (word[-1:] < "\u2e80") for word in self.settings.clause_starts
        )
        return re.compile("|".join(word_patterns) or "(?!)")

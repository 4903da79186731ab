"""The rules of assets/script.toml as typed records. That file's header describes its keys."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from assets import ASSETS_DIRECTORY
from why_sigmoid.narration.conditions import DEFAULT_VARIANT, Condition

QuizRole = Literal["question", "answer"]
DEFAULT_KIND = "line"
NON_BEAT_KEYS = "title", "labels", "kind", "extra"
VARIANTS_KEY = "wordings"
RENAMED_BEAT_KEYS = {"poster": "is_poster", "optional": "is_optional"}
"""The `BeatRule` field for each key of the file that is spelled differently."""


@dataclass(frozen=True)
class BeatRule:
    when: Condition = True
    """The beat exists only for data that satisfies this."""
    standard: Condition = True
    short: Condition = False
    teaser: Condition = False
    moment: str | None = None
    quiz: QuizRole | None = None
    is_poster: bool = False
    needs: tuple[str, ...] = ()
    """The names of the beats of the same chapter that must run before this one."""
    is_optional: bool = False
    """If true, the beat runs only when it is shown, or when a shown beat needs it."""

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "BeatRule":
        fields = {RENAMED_BEAT_KEYS.get(key, key): value for key, value in table.items()}
        fields.pop(VARIANTS_KEY, None)
        return cls(needs=tuple(fields.pop("needs", ())), **fields)

    def get_cut_condition(self, cut_name: str) -> Condition:
        """Return the condition under which the cut named `cut_name` includes this beat."""
        condition_by_cut = {"standard": self.standard, "short": self.short, "teaser": self.teaser}
        return True if cut_name == "full" else condition_by_cut[cut_name]


@dataclass(frozen=True)
class ChapterRule:
    kind: str
    """The lesson kind that the chapter applies to."""
    is_extra: bool
    """Whether only the full cut includes the chapter."""
    beats: Mapping[str, BeatRule]
    """The beats by name, in playing order."""

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "ChapterRule":
        beat_names = (name for name in table if name not in NON_BEAT_KEYS)
        beats = {name: BeatRule.from_table(table[name]) for name in beat_names}
        return cls(table.get("kind", DEFAULT_KIND), table.get("extra", False), beats)


@dataclass(frozen=True)
class ScriptRules:
    chapters: Mapping[str, ChapterRule]
    variants: Mapping[str, tuple[str, ...]]
    """The `wordings` of each message that lists some, by the message's dotted key."""

    @classmethod
    def from_file(cls, path: Path, key_prefix: str = "") -> "ScriptRules":
        """Parse the TOML file `path`. Its messages are under `key_prefix` in a language file."""
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        chapters = {name: ChapterRule.from_table(table) for name, table in tables.items()}
        return cls(chapters, dict(_find_variants(tables, key_prefix)))

    def get_variants(self, key: str) -> tuple[str, ...]:
        """Return the variants of the message `key` in priority order.

        A variant's name is the condition that selects it.
        """
        return self.variants.get(key, (DEFAULT_VARIANT,))


def _find_variants(
    table: Mapping[str, Any], key_prefix: str
) -> Iterator[tuple[str, tuple[str, ...]]]:
    for name, value in table.items():
        if name == VARIANTS_KEY:
            yield key_prefix.removesuffix("."), tuple(value)
        elif isinstance(value, dict):
            yield from _find_variants(value, f"{key_prefix}{name}.")


@cache
def load_script_rules() -> ScriptRules:
    return ScriptRules.from_file(ASSETS_DIRECTORY / "script.toml")


def get_variants(key: str) -> tuple[str, ...]:
    return load_script_rules().get_variants(key)


def get_chapter_kind(chapter: str) -> str | None:
    """Return the lesson kind of `chapter`, or `None` if the script has no such chapter."""
    rule = load_script_rules().chapters.get(chapter)
    return rule.kind if rule else None


def list_standard_chapters(lesson_kind: str = DEFAULT_KIND) -> list[str]:
    """Return the names of the standard cut's chapters for the lesson kind `lesson_kind`,
    in order.
    """
    chapters = load_script_rules().chapters
    return [
        name for name, rule in chapters.items() if rule.kind == lesson_kind and not rule.is_extra
    ]


def get_beat_rules(lesson_kind: str = DEFAULT_KIND) -> dict[str, BeatRule]:
    """Return the rule of each beat of the lesson kind `lesson_kind`, by dotted key, in playing
    order.
    """
    return {
        f"{chapter_name}.{beat_name}": beat
        for chapter_name in _list_full_chapters(lesson_kind)
        for beat_name, beat in load_script_rules().chapters[chapter_name].beats.items()
    }


def _list_full_chapters(lesson_kind: str) -> list[str]:
    """Return the names of the full cut's chapters in playing order, in which the extra chapters
    precede the last standard one.
    """
    standard_names, chapters = list_standard_chapters(lesson_kind), load_script_rules().chapters
    extra_names = [
        name for name, rule in chapters.items() if rule.kind == lesson_kind and rule.is_extra
    ]
    return [*standard_names[:-1], *extra_names, *standard_names[-1:]]

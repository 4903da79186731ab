"""The language file entries that each lesson kind requires."""

from collections.abc import Collection

from analysis.kinds import LESSON_KINDS
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.i18n.translation import ENGLISH_ONLY_KEYS, load_lesson_entries
from why_sigmoid.narration.concepts import INTRODUCTIONS_SECTION
from why_sigmoid.narration.rules import DEFAULT_KIND, get_chapter_kind


def collect_required_entries(lesson_kind: str, lesson_names: Collection[str]) -> dict[str, str]:
    """Return the English entries that a complete translation has for the lesson kind `lesson_kind`
    and the built-in lessons `lesson_names`, by dotted key.
    """
    entries = {
        key: text
        for key, text in load_english_messages().items()
        if key not in ENGLISH_ONLY_KEYS and _is_section_used(key.partition(".")[0], lesson_kind)
    }
    return entries | {
        key: text for name in lesson_names for key, text in load_lesson_entries(name).items()
    }


def _is_section_used(section_name: str, lesson_kind: str) -> bool:
    """Return whether a lesson of the kind `lesson_kind` can show the top-level table
    `section_name`.
    """
    if section_name == "playground":
        return LESSON_KINDS[lesson_kind].has_playground
    if section_name == INTRODUCTIONS_SECTION:
        return lesson_kind == DEFAULT_KIND
    if section_name == "handout":
        return LESSON_KINDS[lesson_kind].has_exercises
    return get_chapter_kind(section_name) in (None, lesson_kind)

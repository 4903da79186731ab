"""Validation of the message overrides in a lesson's `[sentences]` table."""

from collections.abc import Iterable

from analysis.errors import InputError
from analysis.lessons.lesson import Lesson
from analysis.lessons.migrations import (
    MovedMessage,
    find_move_from,
    is_removed_key,
    load_migration_table,
    migrate_key,
)
from analysis.text import format_suggestion
from why_sigmoid.i18n.catalogue import load_overridable_messages
from why_sigmoid.i18n.message_format import find_placeholder_names, validate_template
from why_sigmoid.i18n.translation import PHRASE_PREFIX
from why_sigmoid.narration.resolver import MessageResolver
from why_sigmoid.narration.rules import get_beat_rules, get_chapter_kind, get_variants


def validate_overrides(
    override_keys: Iterable[str], resolver: MessageResolver, lesson: Lesson
) -> None:
    """Raise an `InputError` if one of the `override_keys` of `resolver.overrides` is unknown or
    malformed.

    The message starts with `lesson.origin`.
    """
    for key in override_keys:
        if is_removed_key(key):
            continue
        error_prefix, messages = f"{lesson.origin}: sentences", load_overridable_messages()
        move = find_move_from(key)
        is_released_key = move and key in (
            move.old_key,
            *load_migration_table().released_entry_keys,
        )
        message_key = move.new_key if move and is_released_key else key
        if message_key not in messages:
            hint = format_suggestion(key, list(messages))
            raise InputError(f"{error_prefix}: there is no {key!r}. {hint}")
        if get_chapter_kind(key.partition(".")[0]) not in (None, lesson.kind):
            continue  # The override is never shown, and its facts belong to another lesson kind.
        shared_names = [] if key.startswith(PHRASE_PREFIX) else resolver.placeholder_names
        validate_template(
            resolver.overrides[key],
            [*find_placeholder_names(messages[message_key]), *shared_names],
            f"{error_prefix}: {key}",
            len(resolver.language.locale.plural_categories),
        )


def describe_unused_overrides(resolver: MessageResolver, lesson_kind: str) -> list[str]:
    """Return a warning for each override that a lesson of the kind `lesson_kind` does not show."""
    reasons = {
        key: _explain_unused_override(key, resolver, lesson_kind) for key in resolver.overrides
    }
    return [
        f"Your text for {key} is not used: {reason}." for key, reason in reasons.items() if reason
    ]


def _explain_unused_override(key: str, resolver: MessageResolver, lesson_kind: str) -> str | None:
    """Return why the override `key` is not shown, or `None` if it is."""
    if is_removed_key(key):
        return "the film no longer has that label"
    move = find_move_from(key)
    chapter, beat_rules = key.partition(".")[0], get_beat_rules(lesson_kind)
    if get_chapter_kind(chapter) not in (None, lesson_kind):
        return f"this lesson has no chapter {chapter}"
    parent_key, _, last_segment = migrate_key(key).rpartition(".")
    beat_key = next((name for name in (migrate_key(key), parent_key) if name in beat_rules), None)
    if beat_key and not resolver.evaluate_condition(beat_rules[beat_key].when):
        return f"this data has no beat {beat_key}"
    if move:
        return _explain_unused_moved_override(key, move, resolver)
    if last_segment in get_variants(parent_key) and resolver.find_override_key(parent_key) != key:
        return f"this data calls for {parent_key}.{resolver.select_variant(parent_key)}"
    return None


def _explain_unused_moved_override(
    key: str, move: MovedMessage, resolver: MessageResolver
) -> str | None:
    """Return why the override `key`, which is under `move.old_key`, is not shown, or `None`."""
    if not resolver.evaluate_condition(move.when):
        return f"this data has no beat {move.old_key}"
    is_picture = key == f"{move.old_key}.picture"
    applied_key = resolver.find_override_key(migrate_key(key) if is_picture else move.new_key)
    if applied_key == key:
        return None
    if applied_key and not find_move_from(applied_key):
        return f"your text for {applied_key} replaces it"
    if key == move.old_key:
        return None
    return f"this data calls for {move.old_key}.{resolver.select_released_variant(move)}"

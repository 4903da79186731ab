"""The migration of keys from an earlier release, by the table in assets/migrations.toml."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from analysis.schema.lesson import LessonConfig
from assets import ASSETS_DIRECTORY

SHARED_LABELS_TABLE = "labels"


@dataclass(frozen=True)
class MovedMessage:
    """A beat or label that has a new key. The table's `[moved]` comment describes the fields."""

    old_key: str
    new_key: str
    variants: tuple[str, ...]
    when: str | bool

    @property
    def chapter_names(self) -> tuple[str, str]:
        """The first segments of `old_key` and `new_key`."""
        return self.old_key.partition(".")[0], self.new_key.partition(".")[0]


@dataclass(frozen=True)
class MigrationTable:
    moves: tuple[MovedMessage, ...]
    removed_keys: tuple[str, ...]
    outdated_keys: tuple[str, ...]
    released_cut_conditions: Mapping[str, Mapping[str, str | bool]]
    """The conditions of dropped beats, by cut name and released beat key."""
    released_beat_keys: tuple[str, ...]
    released_entry_keys: frozenset[str]


@cache
def load_migration_table() -> MigrationTable:
    document = tomllib.loads((ASSETS_DIRECTORY / "migrations.toml").read_text(encoding="utf-8"))
    moves = (
        MovedMessage(
            old_key,
            fields["to"],
            tuple(fields.get("wordings", ["say"])),
            fields.get("when", True),
        )
        for old_key, fields in document["moved"].items()
    )
    entry_keys = (
        f"{table_name}.{name}"
        for table_name, names in document["released"]["entries"].items()
        for name in names
    )
    return MigrationTable(
        tuple(moves),
        tuple(document["removed"]),
        tuple(document["outdated"]),
        document["cuts"],
        tuple(document["released"]["beats"]),
        frozenset(entry_keys),
    )


def has_key_prefix(key: str, prefixes: Iterable[str]) -> bool:
    """Return whether the dotted `key` equals one of `prefixes`, or is nested under one."""
    return any(f"{key}.".startswith(f"{prefix}.") for prefix in prefixes)


def is_removed_key(key: str) -> bool:
    return has_key_prefix(key, load_migration_table().removed_keys)


@cache
def find_move_from(old_key: str) -> MovedMessage | None:
    """Return the move of the message that `old_key` names or is nested under, or `None`."""
    moves = load_migration_table().moves
    return next((move for move in moves if has_key_prefix(old_key, [move.old_key])), None)


@cache
def find_moves_to(new_key: str) -> tuple[MovedMessage, ...]:
    """Return the moves to the message that `new_key` names or is nested under."""
    moves = load_migration_table().moves
    return tuple(move for move in moves if has_key_prefix(new_key, [move.new_key]))


def migrate_key(key: str) -> str:
    """Return `key` with the prefix of a moved message replaced, and any other `key` unchanged."""
    move = find_move_from(key)
    return move.new_key + key.removeprefix(move.old_key) if move else key


def migrate_chapter_names(config: LessonConfig) -> list[str]:
    """Return `config.chapters` in lower case, plus each chapter that took over a beat or label
    which `config` lists or overrides. It follows the last of the chapters that it took them from.
    """
    chapter_names = [name.lower() for name in config.chapters or ()]
    if config.scene:  # The chapters of a custom film are not the script's.
        return chapter_names
    for move in filter(None, map(find_move_from, config.beats or config.sentences)):
        source_name, target_name = move.chapter_names
        is_shown = source_name in chapter_names and move.old_key not in config.skip
        if is_shown and target_name not in (*chapter_names, SHARED_LABELS_TABLE):
            all_moves = {other.chapter_names for other in load_migration_table().moves}
            last_source_index = max(
                index
                for index, name in enumerate(chapter_names)
                if (name, target_name) in all_moves
            )
            chapter_names.insert(last_source_index + 1, target_name)
    return chapter_names


def migrate_language_entries(entries: Mapping[str, Any]) -> dict[str, Any]:
    """Return a language file's `entries` under their current keys.

    A file is from the earlier release if it has a moved key. Such a file loses its outdated and
    removed entries, and any other is unchanged. A current key takes priority over a moved one.
    """
    if not any(map(find_move_from, entries)):
        return dict(entries)
    table = load_migration_table()
    discarded_keys = table.outdated_keys + table.removed_keys
    kept_entries = {
        key: text for key, text in entries.items() if not has_key_prefix(key, discarded_keys)
    }
    migrated_entries = {_migrate_entry_key(key): text for key, text in kept_entries.items()}
    return {key: kept_entries.get(key) or text for key, text in migrated_entries.items()}


@cache
def load_mandatory_entry_keys() -> frozenset[str]:
    """Return the current keys of the entries that a complete file of the earlier release
    supplies. Any other entry falls back to English.
    """
    released_keys = load_migration_table().released_entry_keys
    return frozenset(migrate_language_entries(dict.fromkeys(released_keys)))


def _migrate_entry_key(key: str) -> str:
    """Return `migrate_key(key)`, applied to the sentence key if the entry is a lesson's."""
    lesson_prefix, separator, message_key = key.rpartition(".sentences.")
    return lesson_prefix + separator + migrate_key(message_key)

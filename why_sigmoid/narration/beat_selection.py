"""Selection of the beats that a cut shows."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

from analysis.errors import InputError
from analysis.lessons.migrations import load_migration_table, migrate_key
from analysis.text import format_suggestion
from why_sigmoid.narration.resolver import MessageResolver
from why_sigmoid.narration.rules import BeatRule

CUTS_BY_CLAIM = {"in_teaser": ["teaser"], "in_short": ["short"], "in_brief": ["teaser", "short"]}


def build_cut_claims(cut_name: str) -> dict[str, bool]:
    """Return the value of each claim in `CUTS_BY_CLAIM`: true if its list includes `cut_name`."""
    return {name: cut_name in cut_names for name, cut_names in CUTS_BY_CLAIM.items()}


def is_in_cut(key: str, rule: BeatRule, cut_name: str, resolver: MessageResolver) -> bool:
    """Return whether `cut_name` includes the beat `key`. An override adds it to the
    standard cut.
    """
    if cut_name == "standard" and resolver.find_override_key(key):
        return True
    return resolver.evaluate_condition(rule.get_cut_condition(cut_name))


def find_retained_beats(
    cut_name: str, known_keys: Collection[str], resolver: MessageResolver
) -> set[str]:
    """Return those of `known_keys` that are overridden, and that `cut_name` included only in the
    earlier release.
    """
    conditions = load_migration_table().released_cut_conditions.get(cut_name, {})
    return {
        migrate_key(key)
        for key, condition in conditions.items()
        if migrate_key(key) in known_keys
        and resolver.evaluate_condition(condition)
        and resolver.find_override_key(migrate_key(key))
    }


def expand_chapter_names(names: Iterable[str], known_keys: Collection[str]) -> list[str]:
    """Return `names` with each chapter name replaced by that chapter's keys in `known_keys`."""
    return [
        key
        for name in names
        for key in [key for key in known_keys if key.partition(".")[0] == name] or [name]
    ]


def validate_beat_keys(
    option_name: str, beat_keys: Iterable[str], known_keys: Collection[str]
) -> None:
    """Raise an `InputError` that names `option_name` if any of `beat_keys` is not in
    `known_keys` after migration.
    """
    for key in beat_keys:
        if migrate_key(key) not in known_keys:
            hint = format_suggestion(key, list(known_keys))
            raise InputError(f"{option_name}: there is no beat {key!r}. {hint}")


def validate_requested_beats(
    beat_keys: Iterable[str], available_keys: Collection[str], skipped_keys: Collection[str]
) -> None:
    """Raise an `InputError` if one of `beat_keys` is not in `available_keys`, which are the beats
    of the lesson's data, or is in `skipped_keys`.
    """
    for key in map(migrate_key, beat_keys):
        if key not in available_keys:
            chapter = key.partition(".")[0]
            sibling_keys = [other for other in available_keys if other.startswith(f"{chapter}.")]
            hint = f" In that chapter it has {', '.join(sibling_keys)}." if sibling_keys else ""
            raise InputError(f"beat: this data has no beat {key}.{hint}")
        if key in map(migrate_key, skipped_keys):
            raise InputError(f"beat: {key} is also listed in `skip`. Remove it from that list.")


def validate_beat_order(beat_keys: Sequence[str], ordered_keys: Sequence[str]) -> None:
    """Raise an `InputError` unless `beat_keys` are in the order of `ordered_keys`, or in the order
    that the earlier release required.
    """
    released_keys = [key for key in load_migration_table().released_beat_keys if key in beat_keys]
    if [key for key, _ in groupby(beat_keys)] == released_keys:
        return
    for earlier_key, later_key in pairwise(beat_keys):
        current_keys = migrate_key(earlier_key), migrate_key(later_key)
        if ordered_keys.index(current_keys[0]) > ordered_keys.index(current_keys[1]):
            is_same_chapter = len({key.partition(".")[0] for key in current_keys}) == 1
            advice = "" if is_same_chapter else " To reorder whole chapters, use `chapters`."
            raise InputError(
                f"beats: {later_key} comes before {earlier_key}, so list it first.{advice}"
            )

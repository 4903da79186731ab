"""The lesson key changes that add one beat to a film, or remove it, and affect no other beat."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from analysis.errors import InputError
from analysis.lessons.migrations import migrate_key
from why_sigmoid.editor.preview.film import PreviewFilm
from why_sigmoid.narration.beat_selection import expand_chapter_names
from why_sigmoid.video.chapters import (
    index_chapter_classes,
    list_requested_chapters,
    select_beat_keys,
)


def compute_beat_changes(film: PreviewFilm, beat_key: str, is_included: bool) -> dict[str, Any]:
    """Return the new value of each changed key, with `None` for a key to unset.

    Raises `InputError` if the lesson has no such beat, or no beat would remain.
    """
    chapter_name, all_keys = beat_key.partition(".")[0], list(film.context.script.beat_rules)
    if beat_key not in all_keys or chapter_name not in list_chapter_names(film):
        raise InputError(f"The script has no beat {beat_key!r}.")
    if is_included == (beat_key in film.beat_keys):
        return {}
    target_keys = set(film.beat_keys) ^ {beat_key}
    if not target_keys and film.is_built_in:
        raise InputError("A film needs at least one beat.")

    changes: dict[str, Any] = {}
    if film.config.beats:
        listed_keys = {*map(migrate_key, film.config.beats)} - {beat_key}
        changes["beats"] = _sort_keys(listed_keys | (target_keys & {beat_key}), all_keys)
    if film.config.chapters and is_included:
        changes["chapters"] = list_chapter_names(film, {*film.context.chapter_names, chapter_name})
    # These keys can change the cut, and the outlier scenario with the beats that depend on it.
    is_base_changed = any(
        tuple(value) != getattr(film.config, key) for key, value in changes.items()
    )
    base_film = (
        film.apply_changes(changes | {"skip": None, "include": target_keys})
        if is_base_changed
        else film
    )
    if is_included and beat_key not in base_film.context.script.sentences:
        raise InputError(f"This data has no beat {beat_key!r}.")
    target_keys.intersection_update(base_film.context.script.sentences)
    changes |= _compute_cut_changes(film, base_film, beat_key, target_keys)
    return {
        key: value or None
        for key, value in changes.items()
        if tuple(value) != getattr(film.config, key)
    }


def list_chapter_names(film: PreviewFilm, names: Collection[str] | None = None) -> list[str]:
    """Return `names`, or all of the film's chapters, in the order in which they would play.

    A chapter that the lesson does not list follows every listed one that precedes it by default.
    """
    default_names = list(index_chapter_classes(film.film_class, film.context))
    ordered_names = list_requested_chapters(film.film_class, film.context)
    for index, name in enumerate(default_names):
        if name not in ordered_names and (names is None or name in names):
            predecessors = set(default_names[:index]).intersection(ordered_names)
            ordered_names.insert(max(map(ordered_names.index, predecessors), default=-1) + 1, name)
    return ordered_names


def _compute_cut_changes(
    film: PreviewFilm, base_film: PreviewFilm, beat_key: str, target_keys: set[str]
) -> dict[str, list[str]]:
    """Return the `skip` and `include` of `film`, edited so that `base_film` has `target_keys`."""
    all_keys = list(film.context.script.beat_rules)
    cut_keys = set(select_beat_keys(base_film.film_class, base_film.context))
    skip = [key for key in film.config.skip if migrate_key(key) not in target_keys]
    include = []
    for name in film.config.include:
        keys = [*map(migrate_key, expand_chapter_names([name], all_keys))]
        is_removed = beat_key in keys and beat_key not in target_keys
        include += [key for key in keys if key in target_keys - cut_keys] if is_removed else [name]
    selected_keys = set(select_beat_keys(base_film.film_class, base_film.context, skip, include))
    return {
        "skip": skip + _sort_keys(selected_keys - target_keys, all_keys),
        "include": include + _sort_keys(target_keys - selected_keys, all_keys),
    }


def _sort_keys(keys: Iterable[str], all_keys: Sequence[str]) -> list[str]:
    return sorted(keys, key=all_keys.index)

"""A tick box adds or removes exactly one beat."""

import pytest

from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from scenes.film import Film
from why_sigmoid.context import RenderContext
from why_sigmoid.editor.preview.beat_changes import compute_beat_changes
from why_sigmoid.editor.preview.film_loader import FilmLoader
from why_sigmoid.video.chapters import select_chapters


def list_rendered_keys(source):
    chapters = select_chapters(Film, RenderContext(load_lesson(source.path)))
    return {key for chapter in chapters for key in chapter.sentences}


@pytest.mark.parametrize(
    ("overrides", "key", "changed_keys"),
    [
        ({}, "walls.clip", {"include"}),
        ({}, "outlier.jump", {"skip"}),
        ({"skip": ["outlier.jump"]}, "outlier.jump", {"skip"}),
        ({"skip": ["walls.clip"]}, "walls.clip", {"skip", "include"}),
        ({"include": ["walls.clip"]}, "walls.clip", {"include"}),
        ({"cut": "teaser"}, "odds.chance", {"include"}),
        ({"include": ["odds"]}, "odds.chance", {"include"}),
        ({"sentences": {"walls.clip": "Clip it."}}, "walls.clip", {"skip"}),
        ({"beats": ["walls.clip", "recap.close"]}, "outlier.jump", {"beats"}),
        ({"beats": ["walls.clip", "recap.close"]}, "walls.clip", {"beats"}),
        ({"chapters": ["walls"]}, "outlier.jump", {"chapters", "skip", "include"}),
        ({"chapters": ["walls", "threshold"]}, "outlier.jump", {"chapters", "skip"}),
    ],
)
def test_changes_toggle_only_the_beat(build_source, overrides, key, changed_keys):
    source = build_source(**overrides)
    previous_keys = list_rendered_keys(source)
    changes = compute_beat_changes(FilmLoader().load_film(source), key, key not in previous_keys)
    assert set(changes) == changed_keys
    new_overrides = {name: value for name, value in (overrides | changes).items() if value}
    assert list_rendered_keys(build_source(**new_overrides)) == previous_keys ^ {key}


def test_first_outlier_beat_removes_the_opening_of_a_film_without_an_outlier(build_source):
    source = build_source(chapters=["question", "walls"])
    previous_keys = list_rendered_keys(source)
    changes = compute_beat_changes(FilmLoader().load_film(source), "outlier.jump", True)
    new_keys = list_rendered_keys(build_source(**changes))
    assert new_keys - previous_keys == {"outlier.jump"}
    assert previous_keys - new_keys == {"question.hook_impossible"}


@pytest.mark.parametrize(
    ("key", "is_included", "expected_message"),
    [("walls.clip", False, "at least one beat"), ("walls.unknown", True, "no beat")],
)
def test_impossible_change_is_rejected(build_source, key, is_included, expected_message):
    film = FilmLoader().load_film(build_source(beats=["walls.clip"]))
    with pytest.raises(InputError, match=expected_message):
        compute_beat_changes(film, key, is_included)

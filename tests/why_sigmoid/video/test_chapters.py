"""The order and the numbers of the built-in film's chapters."""

import pytest

from scenes.film import Film
from scenes.likelihood import Likelihood
from scenes.recap import Recap
from tests.support.scene_capture import build_context
from why_sigmoid.video.chapters import select_chapters

FIRST_SEVEN_NAMES = "question", "walls", "threshold", "outlier", "loss", "sigmoid", "likelihood"


def list_numbered_chapters(scene_class, **overrides):
    chapters = select_chapters(scene_class, build_context(**overrides))
    return [(chapter.number, chapter.name) for chapter in chapters]


@pytest.mark.parametrize(
    ("cut", "last_names"), [("standard", ["recap"]), ("full", ["odds", "recap"])]
)
def test_cut_numbers_its_chapters_consecutively(cut, last_names):
    expected = list(enumerate([*FIRST_SEVEN_NAMES, *last_names], start=1))
    assert list_numbered_chapters(Film, cut=cut) == expected


@pytest.mark.parametrize(
    ("scene_class", "expected"), [(Likelihood, (7, "likelihood")), (Recap, (8, "recap"))]
)
def test_single_chapter_keeps_its_standard_number(scene_class, expected):
    assert list_numbered_chapters(scene_class) == [expected]
    assert list_numbered_chapters(Film, chapters=[scene_class.name]) == [expected]


def list_beat_keys(**overrides):
    chapters = select_chapters(Film, build_context(**overrides))
    return [key for chapter in chapters for key in chapter.sentences]


@pytest.mark.parametrize("cut", ["teaser", "standard"])
def test_include_adds_beats_and_chapters_in_script_order(cut):
    full_keys, cut_keys = list_beat_keys(cut="full"), list_beat_keys(cut=cut)
    expected_keys = [
        key
        for key in full_keys
        if key in (*cut_keys, "walls.clip") or (key.startswith("odds.") and key != "odds.ask")
    ]
    actual_keys = list_beat_keys(cut=cut, include=["odds", "walls.clip"], skip=["odds.ask"])
    assert actual_keys == expected_keys

"""The film's chapters, beats and captions."""

from itertools import pairwise

import pytest

from scenes.film import Film
from tests.support.scene_capture import build_context
from tests.support.scene_checks.film_captures import FILM_PARAMETERS, capture_film
from why_sigmoid.narration.rules import list_standard_chapters


def test_film_chapters_match_script():
    assert [chapter.name for chapter in Film.chapters] == list_standard_chapters()
    context = build_context(cut="full")
    scripted_chapters = {key.split(".")[0] for key in context.script.sentences}
    assert {chapter.name for chapter in Film.get_chapter_classes(context)} == scripted_chapters


@pytest.mark.parametrize("name", FILM_PARAMETERS)
def test_film_plays_every_selected_beat_within_caption_limits(name):
    capture = capture_film(name)
    is_full_cut = capture.context.lesson.config.cut == "full"
    chapter_names = [
        chapter.name
        for chapter in Film.get_chapter_classes(capture.context)
        if chapter.name != "odds" or is_full_cut
    ]
    selected_keys = capture.context.script.select_beats(
        capture.context.lesson.config.cut, capture.context.lesson.config.skip
    )
    assert list(capture.beat_ends) == [
        key for name in chapter_names for key in selected_keys if key.startswith(f"{name}.")
    ]
    cues = capture.timeline.cues
    assert all(
        previous_cue.end <= next_cue.start + 1e-6 for previous_cue, next_cue in pairwise(cues)
    )
    for cue in cues:
        lines = cue.text.split("\n")
        assert len(lines) <= 2 and max(map(len, lines)) <= 42
        assert len(cue.text) / 17 <= cue.end - cue.start <= 7 + 1e-6

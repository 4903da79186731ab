"""The beats of the script and the `play_<beat>` methods of the chapters correspond."""

import pytest

from scenes.film import CHAPTER_CLASSES
from scenes.stage.chapter import BaseChapter
from tests.support.scene_capture import build_context
from why_sigmoid.narration.rules import load_script_rules
from why_sigmoid.video.pipeline.dry_run import dry_run_film

CHAPTER_RULES = load_script_rules().chapters


def list_beat_methods(chapter_class):
    """Return the beat name of each `play_*` method of a chapter and of its sections."""
    beat_owners = []

    class RecordingChapter(chapter_class):
        def tell(self):
            beat_owners.extend([self, *self.sections])
            with self.say("A beat."):
                self.wait()

    dry_run_film(build_context(chapter_class.default_lesson), scene_class=RecordingChapter)
    return [
        name.removeprefix("play_")
        for beat_owner in beat_owners
        for name in dir(type(beat_owner))
        if name.startswith("play_") and not hasattr(BaseChapter, name)
    ]


def test_each_scripted_chapter_has_a_class():
    assert CHAPTER_CLASSES.keys() == CHAPTER_RULES.keys()


@pytest.mark.parametrize("name", CHAPTER_CLASSES)
def test_beats_and_methods_correspond_one_to_one(name):
    assert sorted(list_beat_methods(CHAPTER_CLASSES[name])) == sorted(CHAPTER_RULES[name].beats)


@pytest.mark.parametrize("name", CHAPTER_RULES)
def test_beats_need_only_earlier_beats(name):
    earlier_names = set()
    for beat_name, beat_rule in CHAPTER_RULES[name].beats.items():
        assert set(beat_rule.needs) <= earlier_names, beat_name
        earlier_names.add(beat_name)

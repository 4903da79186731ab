"""The render process's operations, run in this process and compared with the storyboard path."""

import io
import sys

import av
import numpy as np
import pytest
from PIL import Image

from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from why_sigmoid.context import RenderContext
from why_sigmoid.editor.preview.protocol import Operation, Request
from why_sigmoid.editor.preview.service import PreviewService
from why_sigmoid.video.manim_config import use_default_config
from why_sigmoid.video.pipeline.dry_run import dry_run_film

SCENE_CODE = """
from preview_test_words import SENTENCE
from scenes.stage.chapter import Chapter

class Encore(Chapter):
    def tell(self):
        with self.say(SENTENCE):
            self.wait(1)
"""


class InProcessService:
    """Replaces the scheduler, and counts the checkpoints, of which each play has one."""

    def __init__(self):
        self._service, self.checkpoint_count, self.updates = PreviewService(self), 0, []

    def run_checkpoint(self):
        self.checkpoint_count += 1

    def send_message(self, update):
        self.updates.append(update)

    def call(self, operation, source, *arguments):
        return self._service.handle_request(Request(0, operation, source, arguments))

    def render_still(self, source, key):
        return Image.open(io.BytesIO(self.call(Operation.RENDER_STILL, source, key)))

    def describe_beats(self, source):
        chapters = self.call(Operation.DESCRIBE_FILM, source)["chapters"]
        return {beat["key"]: beat for chapter in chapters for beat in chapter["beats"]}


@pytest.fixture
def service():
    with use_default_config():
        yield InProcessService()


def run_storyboard_path(source, beat_key=None):
    """Return the timeline of the saved lesson, and the last frame of `beat_key`."""
    lesson, stills = load_lesson(source.path), {}

    def collect_still(scene):
        if scene.renderer.beat.key == beat_key:
            stills[beat_key] = scene.renderer.render_still(scene)

    context = RenderContext(lesson, lesson.config.theme)
    return dry_run_film(context, collect_still, pixel_size=(1280, 720)), stills.get(beat_key)


def compute_max_difference(image, other_image):
    return np.abs(np.asarray(image, int) - np.asarray(other_image, int)).max()


def test_still_equals_storyboard_frame_after_each_edit(service, build_source):
    key, overrides = "walls.probe_below", {"chapters": ["walls"]}
    for edit, runs_chapter in (
        ({}, True),
        ({"sentences": {key: "A new sentence about each {row}."}}, False),
        ({"words": {"feature": "Salary"}, "theme": "light"}, True),
    ):
        overrides |= edit
        source, service.checkpoint_count = build_source(**overrides), 0
        still = service.render_still(source, key)
        assert compute_max_difference(still, run_storyboard_path(source, key)[1]) == 0
        assert bool(service.checkpoint_count) == runs_chapter


def test_omitted_beat_is_previewed_as_if_included(service, build_source):
    key, source = "odds.divide", build_source(cut="teaser")
    still, description = service.render_still(source, key), service.describe_beats(source)[key]
    timeline, expected_still = run_storyboard_path(build_source(cut="teaser", include=[key]), key)
    assert compute_max_difference(still, expected_still) == 0
    assert [description["text"]] == [beat.sentence for beat in timeline.beats if beat.key == key]
    assert not description["is_included"]


def test_changed_table_invalidates_the_film(service, build_source):
    source = build_source()
    facts = service.call(Operation.DESCRIBE_FILM, source)["facts"]
    table_path = source.path.with_name("loans.csv")
    table_path.write_text(table_path.read_text("utf-8").replace("60", "61"), "utf-8")
    assert service.call(Operation.DESCRIBE_FILM, source)["facts"] != facts


def test_timeline_and_clip_have_the_films_timing(service, build_source):
    overrides = {"name": "iris", "pace": 1.2}
    keys = list(service.describe_beats(build_source(**overrides)))
    for sentence in "Short.", "This sentence takes much longer to read than the first. " * 3:
        source = build_source(**overrides, beats=[keys[0], keys[2]], sentences={keys[0]: sentence})
        service.updates.clear()
        service.call(Operation.BUILD_TIMELINE, source)
        entries = {key: entry for update in service.updates for key, entry in update.beats.items()}
        expected_beats = run_storyboard_path(source)[0].beats
        assert sorted(entries) == sorted(keys) and entries[keys[1]]["start"] is None
        for beat in expected_beats:
            timing = entries[beat.key]["start"], entries[beat.key]["seconds"]
            assert timing == pytest.approx((beat.start, beat.end - beat.start))
        totals = [update.total_seconds for update in service.updates if update.total_seconds]
        assert totals == pytest.approx([expected_beats[-1].end])
    with av.open(io.BytesIO(service.call(Operation.RENDER_CLIP, source, keys[0]))) as container:
        assert container.duration / av.time_base == pytest.approx(expected_beats[0].end, abs=0.01)
        *_, last_frame = container.decode(video=0)
    expected_image = service.render_still(source, keys[0]).resize((960, 540))
    pixels = last_frame.to_ndarray(format="rgb24", src_colorspace="itu709")
    assert np.abs(pixels - np.asarray(expected_image, int)).mean() < 2


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"pace": 9}, "pace"),
        ({"data": {"x": "missing"}}, "missing"),
        ({"sentences": {"walls.clip": "{unknown_fact}"}}, "unknown_fact"),
        ({"chapters": ["wals"]}, "no chapter"),
        ({"chapters": ["recap", "likelihood", "sigmoid"]}, "must come before"),
        ({"include": ["walls.clips"]}, "include: there is no beat"),
        ({"brand": {"line": "#101010"}}, "contrast"),
        ({"brand": {"font": "No Such Family"}}, "no installed font"),
    ],
)
def test_description_rejects_invalid_lesson(service, build_source, overrides, expected_message):
    with pytest.raises(InputError, match=expected_message):
        service.describe_beats(build_source(**overrides))


def test_user_scene_is_reloaded_when_its_import_changes(service, build_source, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path.copy())
    source = build_source(scene="encore.py:Encore")
    source.path.with_name("encore.py").write_text(SCENE_CODE, "utf-8")
    for sentence in "First.", "The second.":
        source.path.with_name("preview_test_words.py").write_text(
            f"SENTENCE = {sentence!r}", "utf-8"
        )
        assert service.describe_beats(source)["encore.say-1"]["text"] == sentence
    expected_still = run_storyboard_path(source, "encore.say-1")[1]
    assert compute_max_difference(service.render_still(source, "encore.say-1"), expected_still) == 0

"""Rendering and caching of scenes from user-defined files."""

import sys
from dataclasses import replace

import pytest
from PIL import Image

from analysis.errors import InputError
from tests.support.scene_capture import build_context
from tests.support.video_files import hash_frames
from why_sigmoid.video.pipeline import worker_pool
from why_sigmoid.video.pipeline.film_files import write_film_files
from why_sigmoid.video.pipeline.storyboard import write_storyboard

LECTURE_SOURCE = """
from manim import *
from scenes.film import Film
from why_sigmoid.video.scene import NarratedFilm, NarratedScene
import {0}_first, {0}_second

class Lecture(NarratedFilm):
    chapters = [{0}_first.First, {0}_second.Second]

class Plain(Scene):
    pass

class Spam(Film):
    lesson = "spam"
"""
FIRST_CHAPTER_SOURCE = """
from manim import *
from why_sigmoid.video.scene import NarratedScene
from {0}_pace import PACE

class First(NarratedScene):
    def construct(self):
        with open("{1}/blink.txt") as file:
            blink = float(file.read())
        image = ImageMobject("{1}/logo.png").set(height=2)
        self.play(FadeIn(image, rate_func=lambda t: PACE(t) * (t != blink)))
"""
SECOND_CHAPTER_SOURCE = """
from manim import *
from why_sigmoid.video.scene import NarratedScene

class Second(NarratedScene):
    def construct(self):
        with self.say("Second."):
            self.play(Create(Circle()))
"""


@pytest.fixture
def load_lecture(tmp_path, monkeypatch):
    """Write a user-defined film's files, and return a function that builds its render context.

    Each call discards the imported chapter modules, as a new process would.
    """
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    sources = {
        "lecture": LECTURE_SOURCE,
        "my_first": FIRST_CHAPTER_SOURCE,
        "my_second": SECOND_CHAPTER_SOURCE,
    }
    for name, text in {**sources, "my_pace": "PACE = lambda t: t"}.items():
        (tmp_path / f"{name}.py").write_text(text.format("my", tmp_path.as_posix()), "utf-8")
    (tmp_path / "blink.txt").write_text("9")
    Image.new("RGB", (4, 4), "red").save(tmp_path / "logo.png")

    def load_context(name="Lecture"):
        for module in "my_first", "my_second", "my_pace":
            sys.modules.pop(module, None)
        return build_context(scene=f"{tmp_path / 'lecture.py'}:{name}")

    return load_context


EDITS = {
    "nothing": (lambda directory: None, []),
    "a chapter": (
        lambda directory: (directory / "my_second.py").write_text(
            SECOND_CHAPTER_SOURCE.replace("Circle", "Square"), "utf-8"
        ),
        ["second.say-1"],
    ),
    "a module that a chapter imports": (
        lambda directory: (directory / "my_pace.py").write_text("PACE = lambda t: t * (t != 0.8)"),
        ["first"],
    ),
    "a file that shows in one frame alone": (
        lambda directory: (directory / "blink.txt").write_text("0.8"),
        ["first"],
    ),
    "an image": (
        lambda directory: Image.new("RGB", (4, 4), "blue").save(directory / "logo.png"),
        ["first"],
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_edit_rerenders_only_affected_chapter(edit, load_lecture, tmp_path, encoded_shots):
    original_hashes = hash_frames(write_film_files(load_lecture(), tmp_path, "l"))
    apply_edit, expected = EDITS[edit]
    apply_edit(tmp_path)
    encoded_shots.clear()
    edited_hashes = hash_frames(write_film_files(load_lecture(), tmp_path, "l"))
    assert encoded_shots == expected and (edited_hashes != original_hashes) == bool(expected)
    assert edited_hashes == hash_frames(
        write_film_files(replace(load_lecture(), use_cache=False), tmp_path, "l")
    )


def test_storyboard_supports_user_defined_scene(load_lecture, tmp_path):
    assert [path.name for path in write_storyboard(load_lecture(), tmp_path)] == [
        "storyboard-2-second.png"
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Plain", "subclass NarratedScene"),
        ("Lectur", "Did you mean 'Lecture'"),
        ("Spam", "Give the command the same lesson"),
    ],
)
def test_invalid_scene_class_raises_input_error(load_lecture, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_film_files(load_lecture(name), tmp_path, "l")


def test_render_succeeds_when_cache_disk_is_full(
    load_lecture, tmp_path, monkeypatch, cache_entries
):
    original_write = type(tmp_path).write_bytes

    def write_or_fail(path, data):
        if cache_entries in path.parents:
            original_write(path, data[:5])
            raise OSError(28, "No space left on device")
        original_write(path, data)

    monkeypatch.setattr(type(tmp_path), "write_bytes", write_or_fail)
    assert len(hash_frames(write_film_files(load_lecture(), tmp_path, "l"))) > 30
    assert not list(cache_entries.iterdir())


def test_short_film_starts_no_worker(load_lecture, tmp_path, monkeypatch):
    monkeypatch.setattr(worker_pool, "ProcessPoolExecutor", None)
    assert write_film_files(load_lecture(), tmp_path, "l").exists()

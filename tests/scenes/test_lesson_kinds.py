"""Selection of chapters by `lesson.kind`."""

import re
from dataclasses import replace

import pytest

from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from why_sigmoid.context import RenderContext
from why_sigmoid.scaffolding.lesson_file import write_lesson_file
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.pipeline.scene_loading import load_film_class

# isort: split
from scenes.classes import Classes
from scenes.odds import Odds
from scenes.outlier import Outlier
from scenes.plane import Plane
from tests.support.script_oracle.cases import CORE_CHAPTERS

STANDARD_CHAPTERS = list(CORE_CHAPTERS)


def list_chapters(lesson, scene=None, **overrides):
    context = RenderContext(load_lesson(lesson, overrides))
    return [
        (chapter.number, chapter.name)
        for chapter in select_chapters(scene or load_film_class(context), context)
    ]


def test_full_cut_inserts_odds_before_recap():
    standard_chapters = list(enumerate(STANDARD_CHAPTERS, 1))
    assert list_chapters("loans") == standard_chapters
    assert list_chapters("loans", cut="full") == [
        *standard_chapters[:7],
        (8, "odds"),
        (9, "recap"),
    ]
    assert list_chapters("loans", chapters=["odds"]) == [(8, "odds")]


@pytest.mark.parametrize("cut", ["teaser", "short", "standard", "full"])
def test_non_binary_lesson_has_one_chapter(cut):
    assert list_chapters("tumour-plane", cut=cut) == [(1, "plane")]
    assert list_chapters("iris", cut=cut) == [(1, "classes")]


@pytest.mark.parametrize("scene", [Odds, Plane, Classes])
def test_chapter_accepts_its_default_lesson(scene):
    assert [name for _, name in list_chapters(scene.default_lesson, scene)] == [scene.name]


@pytest.mark.parametrize(
    ("lesson", "scene", "message"),
    [
        ("loans", Plane, "Plane needs a lesson with two features"),
        ("tumour-plane", Classes, "Classes needs a lesson with three classes"),
        ("iris", Odds, "iris has three classes"),
        ("tumour-plane", Outlier, "tumour-plane has two features"),
    ],
)
def test_chapter_rejects_wrong_lesson_kind(lesson, scene, message):
    with pytest.raises(InputError, match=message):
        list_chapters(lesson, scene)


@pytest.mark.parametrize("name", ["tumour-plane", "iris"])
def test_uncommenting_lesson_file_examples_preserves_sentences(name, tmp_path):
    path = write_lesson_file(
        load_lesson(name), name, tmp_path / "mine.toml", include_sentences=True
    )
    text = path.read_text("utf-8")
    path.write_text(re.sub(r'(?m)^# (?!font)(?=([\w.]+|"[^"]+") = )', "", text), "utf-8")
    original_script, edited_script = (
        RenderContext(load_lesson(source)).script for source in (name, path)
    )
    # Each uncommented sentence is now an override.
    assert original_script.sentences == {
        key: replace(sentence, override_key=None)
        for key, sentence in edited_script.sentences.items()
    }
    assert edited_script.describe_unused_overrides() == []

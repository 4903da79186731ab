"""The options with which a clip reproduces a part of the whole film."""

import pytest

from analysis.lessons.loading import create_lesson_from_values
from analysis.lessons.overrides import build_overrides
from scenes.film import Film
from why_sigmoid.context import RenderContext
from why_sigmoid.editor.export.dispatch import build_clip_options
from why_sigmoid.editor.export.request import ExportRequest
from why_sigmoid.video.chapters import select_chapters

X, Y = [*range(1, 21), 150], [0] * 10 + [1] * 11


@pytest.mark.parametrize("keys", [{}, {"cut": "short"}, {"chapters": ["question", "walls"]}])
def test_chapter_clip_has_the_beats_and_scenario_of_the_film(keys):
    lesson = create_lesson_from_values(X, Y, keys)
    options = build_clip_options(lesson, ExportRequest(kind="clip", chapter="walls"))
    film_context = RenderContext(lesson)
    clip_context = RenderContext(create_lesson_from_values(X, Y, keys | build_overrides(options)))
    (clip_chapter,) = select_chapters(Film, clip_context)
    film_chapters = {chapter.name: chapter for chapter in select_chapters(Film, film_context)}
    assert list(clip_chapter.sentences) == list(film_chapters["walls"].sentences)
    assert clip_context.findings.scenario.kind == film_context.findings.scenario.kind

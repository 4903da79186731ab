"""Typesetting of user text on the stage."""

import pytest

from analysis.errors import InputError
from analysis.lessons.loading import create_lesson_from_values
from scenes.film import Film
from scenes.stage.binary.axes import FeatureAxis
from scenes.stage.core.text import SMALL_FONT, measure_text_width, wrap_text
from tests.support.scene_capture import build_context, capture_scene
from tests.support.scene_checks.drawn_text import MARKUP
from why_sigmoid.style import typesetting


def test_markup_is_rendered_literally():
    curve_count = sum(len(typesetting.typeset_text(character).curves) for character in MARKUP)
    assert len(typesetting.typeset_text(MARKUP).curves) == curve_count
    lesson = create_lesson_from_values([1, 2, 3, 4], [0, 0, 1, 1], {"words": {"feature": MARKUP}})
    paths = (
        capture_scene(build_context(lesson), scene=Film.chapters[0])
        .beat_ends["question.plot"]
        .visible_paths
    )
    assert MARKUP in [path.text for path in paths if path.part_class is FeatureAxis]


@pytest.mark.parametrize(
    "expected_lines",
    [
        ["predict", "“passed the exam”"],
        ["the boundary is at", "12 hours"],
        ["24 at 3,670 to 25,710,", "nest = 0"],
        ["z = 9.87 − 0.188x", "= 0"],
    ],
)
def test_wrapping_keeps_quotations_units_and_operands_together(expected_lines):
    text = " ".join(expected_lines)
    max_width = measure_text_width(text[:-1], SMALL_FONT)
    assert wrap_text(text, SMALL_FONT, max_width, 3) == expected_lines


def test_missing_glyph_error_suggests_font(monkeypatch):
    original_compiler = typesetting._get_compiler
    monkeypatch.setattr(
        typesetting, "_get_compiler", lambda *args: original_compiler(*args[:-1], False)
    )
    with pytest.raises(InputError, match=r"U\+0995.*Noto Sans Bengali"):
        build_context(words={"feature": "ক"}).prepare([])

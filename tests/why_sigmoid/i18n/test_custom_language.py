import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.loading import create_lesson_from_values, load_lesson
from tests.support.sweeps import build_sweep_parameters
from tests.why_sigmoid.i18n.pseudo_locales import pseudo_localise, write_pseudo_language
from why_sigmoid import jobs
from why_sigmoid.context import PIPER, RenderContext
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.locales import LocaleRules
from why_sigmoid.i18n.number_format import (
    format_exact,
    format_percent,
    format_probability,
    format_scientific,
)
from why_sigmoid.narration.captions import build_timed_captions
from why_sigmoid.narration.script import Script
from why_sigmoid.scaffolding.language_file import check_language_file, write_language_file
from why_sigmoid.scaffolding.lesson_file import write_lesson_file
from why_sigmoid.style import typesetting
from why_sigmoid.style.typefaces import Typeface, use_typeface
from why_sigmoid.style.typesetting import typeset_text
from why_sigmoid.video.pipeline.cache_keys import CacheKeys

LABELS = [0, 0, 1, 0, 1, 1]


def build_lesson_script(language, lesson="loans", **lesson_overrides):
    return Script(build_findings(load_lesson(lesson, {"language": language, **lesson_overrides})))


def build_table_script(language, x=(1, 2, 3, 4, 5, 6), **lesson_overrides):
    return Script(
        build_findings(
            create_lesson_from_values(x, LABELS, {"language": language, **lesson_overrides})
        )
    )


@pytest.mark.parametrize(
    ("language_code", "number_text", "expected"),
    [
        ("en", format_exact(-1234567.5), "−1,234,567.5"),
        ("de", format_exact(-1234567.5), "−1.234.567,5"),
        ("fr", format_exact(1500), "1\u202f500"),
        ("hi", format_exact(1234567), "12,34,567"),
        ("es", format_percent(0.696, 1), "69,6\u00a0%"),
        ("tr", format_percent(0.5), "%50"),
        ("de", format_probability(1e-9), "< 0,1\u00a0%"),
        ("de", format_scientific(1.25e-12, 3), "1,25×10⁻¹²"),
    ],
)
def test_localise_numbers_uses_locale_symbols(language_code, number_text, expected):
    assert LocaleRules(language_code).localise_numbers(number_text) == expected


def test_decimal_comma_applies_to_equations_and_lists_but_not_years_or_names(tmp_path):
    russian_language_file = write_pseudo_language(tmp_path, "ru")
    script = build_lesson_script(russian_language_file)
    line = script.findings.fits.without_outlier.linear
    english_equation = build_lesson_script("en").formatter.format_equation(line)
    assert script.formatter.format_equation(line) == tuple(
        part.replace(".", ",") for part in english_equation
    )
    assert script.language.locale.join_list_items(["0,5", "1,5"]) == "0,5; 1,5"
    assert (
        build_table_script(russian_language_file, range(2001, 2007)).formatter.format_exact(2003)
        == "2003"
    )
    assert (
        build_table_script(russian_language_file, words={"feature": "PM2.5"}).format_template(
            "{feature}"
        )
        == "PM2.5"
    )


def test_three_forms_use_plural_rules_and_two_forms_compare_with_one(tmp_path):
    script = build_lesson_script(write_pseudo_language(tmp_path, "ru"))
    texts = [script.format_template("{n} {n|год|года|лет}", n=n) for n in (1, 2, 5, 11, 21, 22)]
    assert texts == ["1 год", "2 года", "5 лет", "11 лет", "21 год", "22 года"]
    assert [script.format_template("{n|a|b}", n=n) for n in (0, 1, 21, True, False)] == [*"babab"]
    with pytest.raises(InputError, match="3 forms"):
        build_lesson_script("en").format_template("{count|a|b|c}")


def test_plural_is_required_unless_locale_has_one_form(tmp_path):
    with pytest.raises(InputError, match="give rows"):
        build_table_script(write_pseudo_language(tmp_path, "ru"), words={"row": "женщина"})
    assert (
        build_table_script(write_pseudo_language(tmp_path, "zh"), words={"row": "学生"}).nouns.rows
        == "学生"
    )


def test_generated_class_names_are_translated(tmp_path):
    russian_language_file = write_pseudo_language(tmp_path, "ru", {"phrases.at_most": "до {first}"})
    lesson = create_lesson_from_values(
        range(6), range(6), {"language": russian_language_file, "data": {"cutoff": 2.5}}
    )
    assert Script(build_findings(lesson)).nouns.classes[0] == "до 2,5"


def test_render_lists_all_translation_errors_before_writing_output(tmp_path):
    overrides = {
        "walls.title": None,
        "lessons.loans.words.rows": "",
        "walls.rise.say": "{cuont}",
        "walls.guess.say": "{count|a|b|c|d}",
        "walls.settle.say": "{flat|a|b|c}",
    }
    with pytest.raises(InputError) as error_info:
        jobs.render_video(
            "loans",
            output=tmp_path / "out",
            language=write_pseudo_language(tmp_path, "ru", overrides),
        )
    assert {line.split(":")[0].strip() for line in str(error_info.value).split("\n")[1:]} == {
        *overrides
    }
    assert not list(tmp_path.glob("out/film*"))


def test_language_template_contains_exactly_the_required_entries(tmp_path):
    blank_path = write_language_file("ru", tmp_path / "blank.toml")
    text = blank_path.read_text(encoding="utf-8")
    assert "# Who will default on a loan?\n" in text
    assert "{count} = 8" in text
    with pytest.raises(InputError, match=r"walls\.title: this is missing"):
        check_language_file(str(blank_path))
    complete_path = write_pseudo_language(tmp_path, "ru")
    copy_path = write_language_file(complete_path, tmp_path / "copy.toml")
    check_language_file(str(copy_path))
    assert Language.load(str(copy_path)).entries == Language.load(complete_path).entries
    with pytest.raises(InputError, match="already exists"):
        write_language_file("ru", copy_path)


def test_built_in_lesson_is_translated_except_user_overrides(tmp_path):
    russian_language_file = write_pseudo_language(tmp_path, "ru")
    script = build_lesson_script(russian_language_file, title="Mine")
    assert (script.nouns.title, script.nouns.classes[1]) == (
        "Mine",
        pseudo_localise("defaulted", "ru"),
    )
    lesson = load_lesson("loans", {"language": russian_language_file})
    copy_path = write_lesson_file(lesson, "loans", tmp_path / "lesson.toml")
    assert tomllib.loads(copy_path.read_text(encoding="utf-8"))["language"] == "ru.toml"
    assert (
        RenderContext(load_lesson(copy_path)).script.sentences
        == RenderContext(lesson).script.sentences
    )


def test_film_cache_key_depends_on_messages_and_reading_speed(tmp_path):
    def compute_key(overrides=None, **settings):
        language = write_pseudo_language(tmp_path, "ru", overrides, **settings)
        return CacheKeys(
            RenderContext(load_lesson("loans", {"language": language}))
        ).compute_film_key()

    assert (
        len(
            {
                compute_key(),
                compute_key(),
                compute_key({"walls.title": "Стены"}),
                compute_key(reading_speed=9),
            }
        )
        == 3
    )


def test_film_cache_key_imports_neither_babel_nor_uniseg(tmp_path):
    program = f"""
import sys
import why_sigmoid.jobs
import why_sigmoid.style.typesetting
from analysis.lessons.loading import load_lesson
from why_sigmoid.context import RenderContext
from why_sigmoid.video.pipeline.cache_keys import CacheKeys
lesson = load_lesson("loans", {{"language": {write_pseudo_language(tmp_path, "ru")!r}}})
CacheKeys(RenderContext(lesson)).compute_film_key()
sys.exit(bool({{"babel", "uniseg"}} & sys.modules.keys()))
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[3])


def test_non_english_voice_requires_valid_model(tmp_path):
    def build_voice(**settings):
        language = write_pseudo_language(tmp_path, "ru", **settings)
        return RenderContext(load_lesson("loans", {"language": language}), voice_source=PIPER).voice

    with pytest.raises(InputError, match="only English"):
        build_voice()
    pytest.importorskip("piper")
    with pytest.raises(InputError, match=r"there is no .*own\.onnx"):
        build_voice(voice="own.onnx")
    for name in "own.onnx", "own.onnx.json":
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="not a Piper model"):
        build_voice(voice="own.onnx").get_speech("walls.rise", "0,5")


def find_glyph_x(character, text):
    """Return the x coordinate of `character` in the typeset `text`, located by matching its
    outline.
    """
    glyph, outline = typeset_text(character).curves, typeset_text(text).curves
    windows = (
        outline[start_index : start_index + len(glyph)]
        for start_index in range(len(outline) - len(glyph) + 1)
    )
    return next(
        window[0, 0, 0]
        for window in windows
        if np.allclose(window - window[0, 0], glyph - glyph[0, 0], atol=1e-3)
    )


def sort_by_visual_order(characters, text):
    return "".join(sorted(characters, key=lambda character: find_glyph_x(character, text)))


@pytest.mark.parametrize("name", ["תלמידים", "طلاب"])
def test_rtl_noun_does_not_reorder_adjacent_numbers(name):
    script = build_table_script("en", words={"rows": name})
    assert (
        sort_by_visual_order("274", script.format_template("Of 2 {rows} 7 and {rows} 4")) == "274"
    )


def test_rtl_sentence_keeps_visual_order_after_line_break(tmp_path):
    script = build_lesson_script(write_pseudo_language(tmp_path, "he"))
    text = script.format_template(
        "מילה " * 9 + "בין {a} לבין {b}!", a=format_exact(-27), b=format_percent(0.4)
    )
    ((caption, _),) = build_timed_captions(text, 0, script.language)
    assert sort_by_visual_order("−274%!", caption.split("\n")[1]) == "!4%−27"
    assert script.language.direction == "rtl"


def test_chinese_uses_simplified_glyph_variants():
    def typeset_outline(language):
        with use_typeface(Typeface("Fira Sans", language=language)):
            return typeset_text("直骨").curves

    with use_typeface(Typeface("Noto Sans CJK SC")):
        simplified_curves = typeset_text("直骨").curves
    assert np.array_equal(typeset_outline("zh"), simplified_curves)
    assert not np.array_equal(typeset_outline("ja"), simplified_curves)


def test_chinese_without_cjk_font_raises_error(tmp_path, monkeypatch):
    monkeypatch.setattr(
        typesetting,
        "_get_compiler",
        lambda *args, original_get_compiler=typesetting._get_compiler: original_get_compiler(
            args[0], False
        ),
    )
    context = RenderContext(
        load_lesson("loans", {"language": write_pseudo_language(tmp_path, "zh")})
    )
    with pytest.raises(InputError, match="Install Noto Sans CJK"):
        context.prepare([])


@pytest.mark.parametrize(
    ("sentence", "unbroken_text"),
    [
        ("The old line put every one of them at 45 km from the kitchen, and more.", "45 km"),
        (
            "This line would always give the answer “not at all late” to every one.",
            "“not at all late”",
        ),
        (
            "When the far applicant with the enormous income has joined the table,"
            " the line swings round.",
            "the line swings round.",
        ),
        ("这条直线穿过了上面的那一堵墙，所以它的高度不能当作概率。", "所以它的高度不能当作概率。"),
    ],
)
def test_line_breaks_do_not_split_quantities_quotations_or_clauses(sentence, unbroken_text):
    lines = [
        line
        for text, _ in build_timed_captions(sentence, 0, Language.load())
        for line in text.split("\n")
    ]
    assert len(lines) > 1
    assert any(unbroken_text in line for line in lines)


def test_caption_duration_uses_language_reading_speed(tmp_path):
    language = Language.load(write_pseudo_language(tmp_path, "zh", reading_speed=5))
    assert build_timed_captions("直" * 20, 0, language) == [("直" * 20, pytest.approx(4))]


@pytest.mark.parametrize(
    "lesson", build_sweep_parameters(["deliveries", "tumour-plane", "iris"], ["iris"])
)
def test_translated_film_shows_no_english_or_decimal_point(tmp_path, lesson):
    from scenes.stage.core.text import TextShape
    from why_sigmoid.video.pipeline.dry_run import dry_run_film

    def collect_texts(scene):
        for mobject in scene.get_mobject_family_members():
            if isinstance(mobject, TextShape):
                texts.update(line.text for line in mobject.lines() if not line.is_formula)

    texts = set()
    lesson_overrides = {"language": write_pseudo_language(tmp_path, "ru"), "cut": "full"}
    timeline = dry_run_film(RenderContext(load_lesson(lesson, lesson_overrides)), collect_texts)
    assert len(texts) > 20
    texts |= {beat.sentence + beat.picture for beat in timeline.beats}
    # "ln" is a mathematical symbol, which no language translates.
    assert [text for text in texts if re.search(r"(?!\bln\b)[A-Za-z]{2}|\d\.\d", text)] == []
    assert timeline.language == "ru"

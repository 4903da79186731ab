"""The handout, the page, `numbers.json` and the text summary under each outlier scenario."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from analysis.report import summarise_findings
from tests.support import pdfs
from tests.support.browser import (
    drag_pointer,
    evaluate_all,
    evaluate_one,
    get_centre,
    get_text,
    write_blank_pack,
)
from tests.support.datasets import build_lesson
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.handout.document import compile_answers, write_handout
from why_sigmoid.exports.handout.figures import build_figures
from why_sigmoid.exports.handout.text import HandoutText
from why_sigmoid.exports.numbers import round_report
from why_sigmoid.exports.page.playground import build_playground
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.summary import format_fit_summary

RNG = np.random.default_rng(0)
RATINGS = np.tile(np.arange(1.0, 8), 20)
RATING_LABELS = RNG.random(len(RATINGS)) < expit(RATINGS - 4.6)
AGES = RNG.uniform(20, 60, 300)
AGE_LABELS = RNG.random(len(AGES)) < expit((AGES - 40) / 3)
TAIL = RNG.uniform(200, 400, 20)


@pytest.fixture(scope="module")
def contexts():
    lessons = {
        "none": build_lesson(RATINGS, RATING_LABELS, data={"table": "", "range": [1, 7]}),
        "observed": build_lesson([*AGES, *TAIL], [*AGE_LABELS, *[True] * len(TAIL)]),
        "hypothetical": build_lesson(AGES, AGE_LABELS, outlier={"scenario": "hypothetical"}),
        "typo": build_lesson(AGES, AGE_LABELS, outlier={"scenario": "typo"}),
        "given": build_lesson(AGES, AGE_LABELS, outlier={"x": [500]}),
    }
    return {kind: RenderContext(lesson) for kind, lesson in lessons.items()}


def test_handout_without_outlier_has_no_outlier_section_or_exercise(contexts, tmp_path):
    film = RenderedFilm(contexts["none"], None, Timeline("Ratings"), None)
    write_handout(film, tmp_path / "handout.pdf")
    (tmp_path / "answers.pdf").write_bytes(compile_answers(film.context))
    summary_text, exercises_text = pdfs.read_page_texts(tmp_path / "handout.pdf")
    (answers_text,) = pdfs.read_page_texts(tmp_path / "answers.pdf")
    assert "leave no room" in summary_text
    assert "Weigh the mistakes" in exercises_text and "best threshold" in answers_text
    for phrase in "newcomer", "outlier", "efit", "Compare the pulls", "on the curve never":
        assert phrase not in summary_text + exercises_text + answers_text


@pytest.mark.parametrize(
    ("kind", "expected_phrase"),
    [("observed", "we saved"), ("hypothetical", "Suppose"), ("typo", "mistyped")],
)
def test_handout_states_the_origin_of_the_outlier(contexts, kind, expected_phrase):
    text = HandoutText(contexts[kind].script)
    for name in "outlier", "pulls":
        paragraph = " ".join(text.format_paragraph(name))
        assert expected_phrase in paragraph and "correct" not in paragraph


def test_handout_frames_a_group(contexts):
    script = contexts["hypothetical"].script
    figure = build_figures(script, HandoutText(script))["outlier"]
    assert "supposed" in dict(figure.legend)["frame"]
    assert all(style_name != "outlier" for style_name, *_ in figure.markers)


def test_observed_rows_are_published_only_as_bins_and_a_range(contexts):
    context = contexts["observed"]
    report = round_report(summarise_findings(context.findings), context.findings)
    for key in "with_outlier", "with_flipped_outlier":
        assert report[key]["x"] == pytest.approx([TAIL.min(), TAIL.max()], abs=0.051)
        assert report[key]["row_count"] == len(TAIL)
    playground = build_playground(context.script)
    bin_width = min(plot["bin_width"] for view in playground["views"] for plot in view["dot_plots"])
    x_offsets, row_counts = np.transpose(playground["group_columns"])
    assert x_offsets / bin_width == pytest.approx(np.rint(x_offsets / bin_width))
    assert x_offsets.repeat(row_counts.astype(int)) == pytest.approx(
        np.sort(TAIL) - TAIL.min(), abs=bin_width / 2
    )


def test_page_without_outlier_has_a_draggable_threshold(contexts, open_in_chromium, tmp_path):
    page = open_in_chromium(write_blank_pack(contexts["none"].lesson, tmp_path))
    evaluate_one(page, "#chart-panel", "it.scrollIntoView({block: 'center'})")
    assert "outlier" not in get_text(page, "#play .lead") + get_text(page, "#play .note")
    assert evaluate_all(page, ".outlier, .baseline, [name=label]", "it.tagName") == []
    y0_pixel, y1_pixel = (get_centre(page, f"#play .wall.wall-{label}")[1] for label in (0, 1))
    drag_pointer(page, get_centre(page, "#handle"), (300, y0_pixel + 0.3 * (y1_pixel - y0_pixel)))
    assert get_text(page, "text.threshold") == "0.3"
    design_matrix, labels = sm.add_constant(RATINGS), RATING_LABELS * 1.0
    for model, fit, level in (
        ("line", sm.OLS(labels, design_matrix).fit(), 0.3),
        ("sigmoid", sm.Logit(labels, design_matrix).fit(disp=0), logit(0.3)),
    ):
        boundary = float(get_text(page, f"#{model}-readout .boundary"))
        assert boundary == pytest.approx((level - fit.params[0]) / fit.params[1], abs=0.051)
        correct_count = ((fit.predict() > 0.3) == RATING_LABELS).sum()
        assert get_text(page, f"#{model}-readout .score") == f"{correct_count} of 140 right"


def test_page_draws_every_row_of_a_group(open_in_chromium, tmp_path):
    lesson = build_lesson(AGES[:30], AGE_LABELS[:30], outlier={"x": [90] * 8 + [95] * 7})
    page = open_in_chromium(write_blank_pack(lesson, tmp_path))
    assert "".join(evaluate_all(page, ".outlier", "it.getAttribute('d')")).count("Z") == 15


def test_summary_names_the_scenario(contexts):
    for kind, context in contexts.items():
        summary = format_fit_summary(context.findings)
        assert f"Outlier scenario: {kind}. " in summary
        assert ("With the outlier" in summary) == (kind != "none")

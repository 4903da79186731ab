"""The PDFs' structure trees and conformance claims, read back with Poppler."""

import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from analysis.lessons.loading import load_lesson
from tests.support import pdfs
from tests.support.datasets import build_lesson
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.handout.document import compile_answers, write_handout
from why_sigmoid.exports.handout.figures import build_figures
from why_sigmoid.exports.handout.text import HandoutText
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.timeline import Timeline

RELEASED_LANGUAGE_FILE = str(Path(__file__).parents[2] / "data/released/language.toml")
RNG = np.random.default_rng(3)
X = RNG.uniform(20, 90, 60)
Y = X + RNG.normal(0, 15, len(X)) > 55


def write_loans_handout(path, **overrides):
    context = RenderContext(load_lesson("loans", overrides))
    write_handout(RenderedFilm(context, None, Timeline("Title"), None), path)
    return context


def declares_pdf_ua(path):
    return b"<pdfuaid:part>1</pdfuaid:part>" in pdfs.run_poppler("pdfinfo", "-meta", path)


def list_tags(path):
    # Poppler prints a non-ASCII heading title as raw UTF-16.
    structure_text = pdfs.run_poppler("pdfinfo", "-struct", path).decode("ascii", "replace")
    return re.findall(r"(?m)^ *(\w+)", structure_text)


def parse_series(sentences, name):
    """Return the x values and the y values in the sentence that describes the series `name`."""
    (sentence,) = (text for text in sentences if text.startswith(f"{name}: "))
    points = re.findall(r"(-?[\d.]+)(%?) at (-?\d+(?:\.\d+)?)", sentence.replace("−", "-"))
    assert len(points) >= 3
    return np.array([(float(x), float(y) / (100 if percent else 1)) for y, percent, x in points]).T


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "zh", RELEASED_LANGUAGE_FILE])
def test_handout_and_answers_are_tagged_pdf_ua(language, tmp_path):
    handout_path, answers_path = tmp_path / "handout.pdf", tmp_path / "answers.pdf"
    answers_path.write_bytes(compile_answers(write_loans_handout(handout_path, language=language)))
    for path, figure_count in (handout_path, 4), (answers_path, 0):
        assert declares_pdf_ua(path)
        tags = list_tags(path)
        assert (tags.count("Figure"), tags.count("TH")) == (figure_count, 3)
        assert "Formula" in tags


def test_pack_slides_are_pdf_ua_with_one_figure_per_beat(pack):
    path = pack / "slides.pdf"
    assert declares_pdf_ua(path)
    assert list_tags(path).count("Figure") == len(pdfs.read_page_texts(path)) - 1


def test_missing_glyph_drops_the_conformance_claim_with_a_notice(tmp_path, capsys):
    write_loans_handout(tmp_path / "handout.pdf", credit="Survey \U0010fffd")
    assert not declares_pdf_ua(tmp_path / "handout.pdf")
    assert "The handout PDF is not PDF/UA-1" in capsys.readouterr().err


def test_chart_alt_text_matches_independent_fits():
    script = RenderContext(build_lesson(X, Y, outlier={"x": [500], "label": 1})).script
    figures = build_figures(script, HandoutText(script))
    for figure_name, series_name, fit_x, fit_y in (
        ("walls", "line", X, Y),
        ("outlier", "line", X, Y),
        ("outlier", "refitted", np.append(X, 500), np.append(Y, True)),
    ):
        x, y = parse_series(figures[figure_name].alt_sentences, series_name)
        assert y == pytest.approx(np.polyval(np.polyfit(fit_x, fit_y, 1), x), abs=0.0051)

    sentences = figures["sigmoid"].alt_sentences
    logit_fit = sm.Logit(Y, sm.add_constant(X)).fit(disp=0)
    x, y = parse_series(sentences, "sigmoid")
    assert y == pytest.approx(logit_fit.predict(sm.add_constant(x)), abs=0.0051)
    crossing = re.search(r"crosses 0\.5 at (\d+\.\d+)", " ".join(sentences))[1]
    assert float(crossing) == pytest.approx(-logit_fit.params[0] / logit_fit.params[1], abs=0.051)
    for label, sentence in zip((1, 0), sentences[1:3], strict=True):
        class_x = X[label == Y]
        mean = re.search(rf"y = {label}: {len(class_x)} of 60, with a mean of (.+)\.", sentence)[1]
        assert float(mean) == pytest.approx(class_x.mean(), abs=0.051)

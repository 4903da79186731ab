"""A pack holds the table's values no more precisely than the film shows them."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from analysis.binary import sweep
from analysis.lessons.loading import load_lesson
from analysis.report import build_report
from tests.support.datasets import build_lesson
from tests.support.scene_capture import build_context
from why_sigmoid.exports.disclosure import describe_published_data
from why_sigmoid.exports.handout.document import write_handout
from why_sigmoid.exports.handout.text import HandoutText
from why_sigmoid.exports.numbers import round_report, write_numbers
from why_sigmoid.exports.page.document import write_page
from why_sigmoid.exports.page.playground import build_playground
from why_sigmoid.exports.page.playground_rounding import round_playground
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.video.codec.h264 import VideoFormat
from why_sigmoid.video.pipeline.dry_run import dry_run_film
from why_sigmoid.video.renderers.pdf_pages import snap_subpaths

RNG = np.random.default_rng(0)
X = RNG.uniform(20, 90, 30)
Y = X + RNG.normal(0, 15, len(X)) > 55
PIXEL = 1 / 135
"""In Manim's units, at 1080p."""


def collect_floats(text):
    floats = []
    json.loads(text, parse_float=lambda number_text: floats.append(float(number_text)))
    return np.array(floats)


def test_no_row_and_no_mean_is_exact_in_the_page_or_the_numbers(tmp_path):
    x, y = np.append(X, [700.123456, 720.654321, 741.987654]), np.append(Y, [True] * 3)
    context = build_context(
        build_lesson(
            [*x, *X + 0.5, *X + 1, *X + 2, *X + 3], [*y, *Y, *Y, *Y, *Y], chapters=["question"]
        )
    )
    assert len(context.findings.outlier) == 3
    film = RenderedFilm(context, Path("film.mp4"), dry_run_film(context), VideoFormat(854, 480, 60))
    write_page(film, tmp_path / "index.html")
    write_numbers(film, tmp_path / "numbers.json")
    page = (tmp_path / "index.html").read_text("utf-8")
    json_start_index = page.index('{"baseline"')
    chart = page[
        json_start_index : json_start_index
        + json.JSONDecoder().raw_decode(page[json_start_index:])[1]
    ]
    assert "700.1" in chart and "700.12" not in chart and "741.98" not in chart
    assert HandoutText(context.script).facts["far_x"] == "742"
    private_values = [*x, x[-2] - x[-3], X.mean() + 1.3]
    for text in chart, (tmp_path / "numbers.json").read_text("utf-8"):
        assert np.abs(collect_floats(text)[:, None] - private_values).min() > 1e-7
    for view in json.loads(chart)["views"]:
        for dot_plot in view["dot_plots"]:
            positions = np.array(
                [column[0] for class_columns in dot_plot["columns"] for column in class_columns]
            )
            # The rows span 70 units of a chart that is under 1,920 pixels wide.
            assert positions / 0.05 == pytest.approx(np.round(positions / 0.05))


@pytest.mark.parametrize("offset", [0, 2000, 1.7e9])
def test_rounded_fits_stay_within_a_pixel_of_statsmodels(offset, monkeypatch):
    monkeypatch.setattr(sweep, "MAX_STEP_COUNT", sweep.MIN_STEP_COUNT)
    context = build_context(build_lesson(X + offset, Y))
    design_matrix = sm.add_constant(X)
    expected = sm.OLS(Y * 1.0, design_matrix).fit().predict()
    expected_logit = design_matrix @ sm.Logit(Y, design_matrix).fit(disp=0).params
    chart = round_playground(build_playground(context.script), context.findings)
    for name, expected_values in ("line", expected), ("sigmoid", expected_logit):
        fit = chart["baseline"][name]
        actual = fit["value_at_centre"] + fit["slope"] * (X + offset - fit["centre"])
        assert actual == pytest.approx(expected_values, abs=2e-3)
    line = round_report(build_report(context.lesson), context.findings)["line"]
    assert line["intercept"] + line["slope"] * (X + offset) == pytest.approx(expected, abs=2e-3)


def test_a_subpixel_change_of_a_row_leaves_the_handout_unchanged(tmp_path):
    def write_pdf(x):
        context = build_context(build_lesson(x, Y, outlier={"x": [500]}, chapters=["question"]))
        write_handout(
            RenderedFilm(context, None, Timeline("Title"), None), tmp_path / "handout.pdf"
        )
        return (tmp_path / "handout.pdf").read_bytes()

    # Opposite changes within one class leave the fits almost unchanged.
    x_offsets = np.zeros(len(X))
    x_offsets[np.flatnonzero(Y)[np.argsort(X[Y])[3:5]]] = 1e-4, -1e-4
    assert write_pdf(X + x_offsets) == write_pdf(X)


def test_vector_subpaths_are_snapped_to_whole_pixels():
    def create_segments(*endpoint_pairs):
        return (
            np.array(
                [
                    np.linspace(start_point, end_point, 4)
                    for start_point, end_point in endpoint_pairs
                ]
            )
            * PIXEL
        )

    curves = create_segments([(10.3, 0.1), (10.3, 20.3)], [(30.8, 5.2), (34.9, 5.2)])
    expected = create_segments([(10, 0), (10, 20)], [(31, 5), (35, 5)])
    assert snap_subpaths(curves) == pytest.approx(expected)


def test_the_disclosure_names_each_published_column(tmp_path):
    path = tmp_path / "marks.csv"
    rows = (
        f"{x},{index % 7},{y},{'abc'[index % 3]}"
        for index, (x, y) in enumerate(zip(X, Y, strict=True))
    )
    path.write_text("\n".join(["Midterm,Hours,Result,Grade", *rows]), "utf-8")
    data_keys_by_column_names = {
        "“Midterm” and “Result”": {"x": "Midterm", "y": "Result"},
        "“Midterm”, “Hours” and “Result”": {"x": ["Midterm", "Hours"], "y": "Result"},
        "“Midterm” and “Grade”": {"x": "Midterm", "y": "Grade", "classes": ["a", "b", "c"]},
    }
    for column_names, data_keys in data_keys_by_column_names.items():
        context = build_context(load_lesson(path, {"data": data_keys}))
        assert f"publishes {column_names} for up to 30 rows" in describe_published_data(context)
        assert round_report(build_report(context.lesson), context.findings)["rows_used"] == 30

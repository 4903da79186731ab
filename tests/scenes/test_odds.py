"""The Odds chapter's readouts and sentences, against statsmodels fits."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.datasets import load_breast_cancer

from analysis.lessons.loading import load_lesson
from scenes.stage.binary.rulers import CurveCursor
from scenes.stage.core.shapes import Shape
from tests.support.scene_capture import (
    PIXELS_PER_UNIT,
    build_context,
    build_lesson_from_columns,
    capture_scene,
    get_sentences,
)
from tests.support.scene_checks.chart_reader import fit_tick_label_scale
from tests.support.scene_checks.drawn_text import parse_numbers


def test_rulers_and_steps_match_statsmodels():
    source = load_breast_cancer()
    intercept, slope = (
        sm.Logit(1 - source.target, sm.add_constant(source.data[:, 0])).fit(disp=0).params
    )
    capture = capture_scene(build_context(load_lesson("tumour-radius", {"chapters": ["odds"]})))
    assert 60 <= capture.duration <= 90

    def read_rulers(name):
        readouts = [
            path
            for path in capture.beat_ends[f"odds.{name}"].visible_paths
            if path.is_bold and path.align == 0
        ]
        return [value for path in readouts for value in parse_numbers(path.text)]

    def compute_cursor_logit(name):
        cursor_ring = capture.beat_ends[f"odds.{name}"].select_shapes(CurveCursor)[-1]
        return intercept + slope * fit_tick_label_scale(capture.beat_ends[f"odds.{name}"], 0)(
            cursor_ring.centre[0]
        )

    for name in "logarithm", "stretch":
        cursor_logit = compute_cursor_logit(name)
        assert read_rulers(name) == approx(
            [100 / (1 + math.exp(-cursor_logit)), math.exp(cursor_logit), cursor_logit], abs=0.006
        )
    assert read_rulers("multiply") == approx(
        [math.exp(compute_cursor_logit("multiply"))], rel=0.005
    )
    assert capture.beat_ends["odds.add"].texts.count(f"+{slope:.2f}") == 3
    assert capture.beat_ends["odds.multiply"].texts.count(f"×{math.exp(slope):.2f}") == 3
    assert f"−{-intercept:.2f} + {slope:.3f}x" in capture.beat_ends["odds.straight"].texts

    def measure_nonlinearity(name):
        curve = capture.beat_ends[f"odds.{name}"].select_shapes(Shape)[0]
        x, y = curve.curves.reshape(-1, 2).T / PIXELS_PER_UNIT
        return np.abs(np.polyval(np.polyfit(x, y, 1), x) - y).max()

    assert measure_nonlinearity("straight") < 1e-3 < 0.5 < measure_nonlinearity("logarithm")


@pytest.mark.parametrize("seed", range(8))
def test_quoted_step_and_odds_ratio_match_statsmodels(seed):
    rng = np.random.default_rng(seed)
    standardised_x = rng.normal(size=200)
    y = (-1) ** seed * 0.4 * (seed + 1) * standardised_x + rng.logistic(size=200) > 0
    x = (standardised_x + 5) * 10.0 ** (seed - 3)
    slope = sm.Logit(y, sm.add_constant(standardised_x)).fit(disp=0).params[1] / 10.0 ** (seed - 3)
    sentences = get_sentences(
        build_lesson_from_columns({"x": x, "y": y * 1}, {"x": "x", "y": "y"}), "odds"
    )
    x_step, logit_change = parse_numbers(sentences["add"])
    assert ("adds" in sentences["add"]) == (slope > 0)
    assert logit_change == approx(abs(slope) * x_step, rel=0.006)
    assert parse_numbers(sentences["multiply"]) == approx([math.exp(slope * x_step)], rel=0.006)


def test_regularised_fit_omits_odds_ratio_and_zero_slope_omits_steps():
    sentences = get_sentences(load_lesson("loans"), "odds")
    assert parse_numbers(sentences["multiply"]) == [] and "cannot tell" in sentences["capped"]
    zero_slope_lesson = build_lesson_from_columns(
        {"x": [1, 1, 2, 2], "y": [0, 1, 0, 1]}, {"x": "x", "y": "y"}, chapters=["odds"]
    )
    capture = capture_scene(build_context(zero_slope_lesson))
    assert "never change" in capture.get_sentence("odds.straight")
    assert not {"odds.add", "odds.multiply", "odds.capped"} & capture.beat_ends.keys()

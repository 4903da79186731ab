"""The Likelihood chapter's bars, products and costs, for small and large tables.

`LikelihoodChecker` compares every frame with the drawn sigmoid. These tests assert that the parts
are drawn, and that the chapter's argument holds for them.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

from scenes.sections import cross_entropy
from scenes.stage.binary import likelihood
from scenes.stage.binary.likelihood import TermRow, TotalReadout
from scenes.stage.binary.springs import ResidualSprings
from tests.support.datasets import build_lesson
from tests.support.scene_capture import build_context, capture_beats, capture_scene
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import assert_text_shows, assert_text_shows_exponential
from tests.support.scene_checks.film_captures import capture_film
from tests.support.scene_checks.layout_checks import find_layout_violations
from tests.support.scene_checks.likelihood_checks import compute_row_losses, read_bars
from tests.support.scene_checks.numeric_checks import check_numbers
from tests.support.scene_checks.reference_fits import INCOME, get_table_arrays
from tests.support.sweeps import build_sweep_parameters

TABLE_NAMES = "8 separable", "8 overlapping", "10000 separable", "10000 overlapping"
TABLE_PARAMETERS = build_sweep_parameters(TABLE_NAMES, ["8 separable", "10000 overlapping"])


@cache
def capture_table(name):
    """Return a capture that includes the Likelihood chapter, for one of `TABLE_NAMES`."""
    if name == "8 separable":
        return capture_film("loans")
    if name == "8 overlapping":
        x, y = INCOME, [0, 0, 1, 0, 1, 0, 1, 1]
    else:
        rng = np.random.default_rng(0)
        x = rng.uniform(20, 80, 10_000).round(1)
        y = x > 45 + 6 * rng.logistic(size=len(x)) * name.endswith("overlapping")
    lesson = build_lesson(x, y)
    keys = [key for key in build_context(lesson).script.sentences if key.startswith("likelihood.")]
    lesson = build_lesson(x, y, beats=keys[: keys.index("likelihood.why_not")])
    return capture_scene(build_context(lesson), samples_per_animation=2)


def read_total(chart):
    return chart.select_paths(TotalReadout)[-1].text


def compute_drawn_loss(capture, chart):
    x, y = get_table_arrays(capture)
    return compute_row_losses(chart.sigmoid.z(x), y).sum()


@pytest.mark.parametrize("name", TABLE_PARAMETERS[1:])
def test_every_frame_matches_oracle_and_has_valid_layout(name):
    capture = capture_table(name)
    assert check_numbers(capture) == len(capture.snapshots)
    assert find_layout_violations(capture) == []


@pytest.mark.parametrize("name", TABLE_PARAMETERS)
def test_each_factor_is_the_length_of_a_bar(name):
    capture = capture_table(name)
    chart = read_beat_end(capture, "likelihood.ones")
    assert len(read_bars(chart, 1)) and not len(read_bars(chart, 0))
    chart = read_beat_end(capture, "likelihood.multiply")
    bars = np.concatenate([read_bars(chart, label) for label in (0, 1)])
    lengths = np.diff(bars[bars[:, 0].argsort(), 1:]).ravel()
    assert len(bars) == (8 if name.startswith("8") else 6)
    assert ("likelihood.all_rows" in capture.beat_ends) == name.startswith("10000")
    factors = [path for path in chart.select_paths(TermRow) if path.text != "×"]
    factors.sort(key=lambda path: path.anchor[0])
    assert_text_shows(" ".join(path.text for path in factors), *lengths)
    assert_text_shows(read_total(chart), lengths.prod())


@pytest.mark.parametrize("name", TABLE_PARAMETERS)
def test_likelihood_stays_visible_and_peaks_where_the_slide_ends(name):
    capture, losses = capture_table(name), []
    for chart in read_charts(capture, "likelihood.slide"):
        losses.append(compute_drawn_loss(capture, chart))
        assert_text_shows_exponential(read_total(chart), -losses[-1])
    assert len(set(np.round(losses, 4))) >= 4 and losses[-1] == approx(min(losses), rel=1e-4)


@pytest.mark.parametrize("name", TABLE_PARAMETERS)
def test_steeper_curve_is_likelier_only_for_separable_classes(name):
    capture, is_separable = capture_table(name), name.endswith("separable")
    assert ("likelihood.capped" in capture.beat_ends) == is_separable
    assert ("likelihood.steepen" in capture.beat_ends) != is_separable
    *moving_charts, final_chart = read_charts(capture, "likelihood.capped", "likelihood.steepen")
    assert all(map(read_total, moving_charts))
    losses = np.array([compute_drawn_loss(capture, chart) for chart in moving_charts])
    excess_losses = losses - compute_drawn_loss(capture, final_chart)
    signed_excess = -excess_losses if is_separable else excess_losses
    assert signed_excess.min() > -1e-3 and signed_excess.max() > 0.1


@pytest.mark.parametrize("name", TABLE_PARAMETERS[1::2])
def test_springs_settle_at_the_maximum_likelihood_of_statsmodels(name):
    capture = capture_table(name)
    x, y = get_table_arrays(capture)
    log_likelihood = sm.Logit(y, sm.add_constant(x)).fit(disp=False).llf
    assert_text_shows_exponential(
        read_total(read_beat_end(capture, "likelihood.slide")), log_likelihood
    )
    for key in "likelihood.logs", "likelihood.springs":
        assert_text_shows(read_total(read_beat_end(capture, key)), -log_likelihood)
    if len(x) == 8:
        springs = read_beat_end(capture, "likelihood.springs").read_springs(ResidualSprings)
        spring_x, labels, predictions = np.array(springs).T
        assert (labels - predictions) @ np.vander(spring_x, 2) == approx([0, 0], abs=1e-4)


def test_loan_likelihood_rises_from_0_20_to_0_62():
    for key, boundary, total in ("multiply", 65.8, "0.20"), ("capped", 52.5, "0.62"):
        chart = read_beat_end(capture_film("loans"), f"likelihood.{key}")
        assert chart.sigmoid.find_crossing(0.5) == approx(boundary, abs=0.05)
        assert read_total(chart) == total


@pytest.mark.parametrize("name", TABLE_PARAMETERS)
def test_cost_of_each_label_is_minus_ln_of_its_bar(name):
    capture = capture_table(name)
    for key, label, expected_text in (
        ("likelihood.cost_one", 1, "p = 0.10 −ln 0.10 = 2.30"),
        ("likelihood.cost_zero", 0, "p = 0.90 −ln(1 − 0.90) = 2.30"),
    ):
        chart = read_beat_end(capture, key)
        ((_, lower_y, upper_y),) = read_bars(chart, label)
        assert upper_y - lower_y == approx(0.1, abs=1e-6)
        assert chart.find_note_text("−ln") == expected_text
    formula_paths = sorted(
        (
            path
            for path in capture.beat_ends["likelihood.formula"].visible_paths
            if "ln" in path.text
        ),
        key=lambda path: path.box[0],
    )
    assert [(path.text, path.colour) for path in formula_paths] == [
        ("-y ln p", chart.colours.classes[1]),
        ("- thick (1 - y) ln(1 - p)", chart.colours.classes[0]),
    ]


@pytest.mark.parametrize(
    ("module", "attribute_name", "replacement"),
    [
        (likelihood, "compute_row_losses", lambda model, rows: -np.log(model.evaluate(rows.x))),
        (
            cross_entropy,
            "compute_total_cross_entropy",
            lambda model, rows: ((model.evaluate(rows.x) - rows.y) ** 2).sum(),
        ),
        (
            cross_entropy,
            "LikelihoodBars",
            lambda chart, model, rows: likelihood.LikelihoodBars(
                chart, replace(model.get_value(), z=replace(model.get_value().z, slope=-0.1)), rows
            ),
        ),
    ],
    ids=["factors", "product", "bars"],
)
def test_likelihood_checks_detect_injected_faults(monkeypatch, module, attribute_name, replacement):
    assert check_numbers(capture_beats("likelihood.multiply"))
    monkeypatch.setattr(module, attribute_name, replacement)
    with pytest.raises(AssertionError):
        check_numbers(capture_beats("likelihood.multiply"))

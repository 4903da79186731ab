import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import log_expit

from analysis.binary import sweep
from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import load_lesson
from tests.support.datasets import DATASET_GENERATORS, build_lesson, generate_random_lesson
from why_sigmoid.exports.page.playground import build_playground
from why_sigmoid.exports.page.playground_rounding import round_playground
from why_sigmoid.narration.script import Script


def build_playground_data(lesson):
    findings = BinaryFindings(lesson)
    return build_playground(Script(findings))


def evaluate_fit(fit, x):
    return fit["value_at_centre"] + fit["slope"] * (np.asarray(x) - fit["centre"])


def test_fits_and_scores_match_statsmodels_at_every_position(lesson):
    playground_data = build_playground_data(load_lesson(lesson.path))
    assert len(playground_data["positions"]) > 50
    for position in playground_data["positions"]:
        for label, fits in enumerate(position["fits"]):
            x, y = np.array([*lesson.x, position["x"]]), np.array([*lesson.y, label])
            line = sm.OLS(y, sm.add_constant(x)).fit().predict()
            log_odds = sm.add_constant(x) @ sm.Logit(y, sm.add_constant(x)).fit(disp=0).params
            assert evaluate_fit(fits["line"], x) == pytest.approx(line)
            assert evaluate_fit(fits["sigmoid"], x) == pytest.approx(log_odds, abs=1e-5)
            is_misclassified = (line > 0.5 + 1e-9) != y
            assert fits["line"]["score"] == f"{sum(~is_misclassified)} of 9 right"
            assert fits["sigmoid"]["score"] == f"{sum((log_odds > 1e-7) == y)} of 9 right"
            assert fits["outlier_error_range"] == (0, is_misclassified[-1])
            for class_label, (range_start, range_end) in enumerate(fits["error_ranges"]):
                assert np.flatnonzero(is_misclassified[:8][y[:8] == class_label]).tolist() == list(
                    range(range_start, range_end)
                )


def parse_log_likelihood(text):
    mantissa, _, exponent = text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")).partition(
        "×10"
    )
    return np.log(float(mantissa.removeprefix("> "))) + int(exponent or 0) * np.log(10)


RNG = np.random.default_rng(1)
NOISY_X = RNG.uniform(0, 100, 3000)
MANUAL_FIT_TABLES = {
    "histogram": (NOISY_X, NOISY_X + RNG.normal(0, 20, 3000) < 50),
    "boundary_out_of_range": (NOISY_X[:300], RNG.uniform(size=300) < 0.05 + NOISY_X[:300] / 800),
    "flat": ([1, 2, 3, 4, 5, 6], [0, 1, 0, 0, 1, 0]),
    "separable": ([1, 2, 3, 4, 6, 7, 8, 9], [0, 0, 0, 0, 1, 1, 1, 1]),
    "quasi_separable": ([1, 2, 3, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1, 1]),
}


@pytest.mark.parametrize("table_name", MANUAL_FIT_TABLES)
def test_manual_fit_scores_are_exact_and_beat_only_a_capped_fit(table_name, monkeypatch):
    monkeypatch.setattr(sweep, "MAX_STEP_COUNT", sweep.MIN_STEP_COUNT)
    x, y = (np.array(values, float) for values in MANUAL_FIT_TABLES[table_name])
    findings = BinaryFindings(build_lesson(x, y.astype(int), outlier={"x": [500]}))
    playground_data = build_playground(Script(findings))
    manual_fit = playground_data["manual_fit"]
    scores = round_playground(playground_data, findings)["manual_fit"]["scores"]
    is_capped = "separable" in table_name
    if is_capped:
        fit_logits = evaluate_fit(playground_data["baseline"]["sigmoid"], x)
        fit_log_likelihood = log_expit((2 * y - 1) * fit_logits).sum()
    else:
        fit_log_likelihood = sm.Logit(y, sm.add_constant(x)).fit(disp=0).llf
    fit_text = manual_fit["fitted_likelihood"]
    assert parse_log_likelihood(fit_text) == pytest.approx(fit_log_likelihood, abs=0.05)
    verdicts = set()
    for (pivot, _), row in zip(manual_fit["pivots"], scores, strict=True):
        for (slope, _), (text, verdict) in zip(manual_fit["slopes"], row, strict=True):
            expected = log_expit(
                (2 * y - 1) * (manual_fit["pivot_logit"] + slope * (x - pivot))
            ).sum()
            assert abs(parse_log_likelihood(text) - expected) < 0.05
            if expected > fit_log_likelihood + 1e-6:
                assert verdict == "higher"
            else:
                assert verdict == ("tied" if text == fit_text else "lower")
            verdicts.add(verdict)
    assert verdicts == ({"lower", "tied", "higher"} if is_capped else {"lower", "tied"})
    pivot_index, slope_index = manual_fit["initial_index"]
    assert scores[pivot_index][slope_index][1] == "lower"


def test_outlier_group_is_translated_together():
    findings = BinaryFindings(
        build_lesson([1, 2, 3, 4], [0, 1, 0, 1], outlier={"x": [20, 25], "label": 1})
    )
    moved_outlier_groups = [fits.outliers[0] for fits in sweep.iter_refits(findings, 10.0)]
    assert build_playground(Script(findings))["group_columns"] == [
        (0, 1),
        (pytest.approx(5, abs=0.1), 1),
    ]
    assert [(group.label, group.x.tolist()) for group in moved_outlier_groups] == [
        (0, [10, 15]),
        (1, [10, 15]),
    ]


def test_large_dataset_has_few_positions_and_only_a_histogram():
    rng = np.random.default_rng(0)
    x = rng.normal(50, 10, 100_000)
    y = (x + rng.normal(0, 10, len(x)) > 50).astype(int)
    playground_data = build_playground_data(build_lesson(x, y, outlier={"x": [500]}))
    assert 4 <= len(playground_data["positions"]) <= 12
    assert len(json.dumps(playground_data)) < 30_000
    for label, columns in enumerate(playground_data["views"][0]["dot_plots"][0]["columns"]):
        half_width = playground_data["views"][0]["dot_plots"][0]["bin_width"] / 2
        expected_counts = [
            np.sum(abs(x[y == label] - bin_x) <= half_width) for bin_x, _, _ in columns
        ]
        assert [count for _, count, _ in columns] == pytest.approx(expected_counts, abs=1)


@pytest.mark.parametrize(("outlier", "valid_range"), [([90, 98], [0, 100]), ([1], None)])
def test_outlier_positions_stay_in_valid_range(outlier, valid_range):
    lesson_overrides = {"outlier": {"x": outlier}, "data": {"table": "", "range": valid_range}}
    positions = sweep.compute_positions(
        BinaryFindings(build_lesson([31, 32, 33, 34], [0, 1, 0, 1], **lesson_overrides))
    )
    assert len(positions) > 50
    assert 0 <= min(positions) < max(positions) <= 100 - (outlier[-1] - outlier[0])


@pytest.mark.parametrize("seed", range(len(DATASET_GENERATORS)))
def test_positions_start_at_film_outlier_and_stay_in_view(seed, monkeypatch):
    monkeypatch.setattr(sweep, "MAX_STEP_COUNT", sweep.MIN_STEP_COUNT)
    lesson = generate_random_lesson(seed)
    playground_data = json.loads(json.dumps(build_playground_data(lesson), allow_nan=False))
    if BinaryFindings(lesson).scenario.kind == "none":
        initial_index = playground_data["initial"]["position_index"]
        assert playground_data["threshold_steps"][initial_index]["value"] == 0.5
        assert playground_data["positions"] == playground_data["group_columns"] == []
        return
    positions, view = (
        [position["x"] for position in playground_data["positions"]],
        playground_data["views"][0],
    )
    assert (
        positions[playground_data["initial"]["position_index"]]
        == BinaryFindings(lesson).outlier.x[0]
    )
    assert view["x_min"] < min(positions) < max(positions) < view["x_max"]
    assert len({position["text"] for position in playground_data["positions"]}) == len(positions)
    assert all(view_data["tick_sets"] for view_data in playground_data["views"])

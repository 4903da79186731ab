"""The two-feature chapter's boundaries, scores and sentences, against statsmodels fits."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.datasets import load_breast_cancer

from scenes.stage.two_features.marks import ScatterMarks
from scenes.stage.two_features.surfaces import BoundaryContour
from tests.support.scene_capture import (
    build_context,
    build_lesson_from_columns,
    capture_scene,
    get_sentences,
)
from tests.support.scene_checks.chart_reader import fit_tick_label_scale
from tests.support.scene_checks.drawn_text import parse_numbers
from tests.support.scene_checks.film_captures import capture_film

OUTLIER_POINTS = np.array([[58, 11], [59, 13], [60, 12], [61, 11], [62, 13]])


def build_two_feature_lesson(points, y, **overrides):
    columns = {"a": points[:, 0], "b": points[:, 1], "y": np.asarray(y, int)}
    return build_lesson_from_columns(columns, {"x": ["a", "b"], "y": "y"}, **overrides)


def fit_reference_models(points, y):
    """Return the least-squares and the logistic fit, each as a function from points to
    predictions.
    """
    design_matrix = sm.add_constant(points)
    fit_results = sm.OLS(y, design_matrix).fit(), sm.Logit(y, design_matrix).fit(disp=0)
    return [
        lambda query_points, fit_result=fit_result: fit_result.predict(
            np.insert(query_points, 0, 1, axis=1)
        )
        for fit_result in fit_results
    ]


def count_correct(model, points, y):
    return int(((model(points) > 0.5) == y).sum())


def test_boundaries_and_scores_match_statsmodels():
    source = load_breast_cancer()
    points, y = source.data[:, :2], 1 - source.target
    linear_model, logistic_model = fit_reference_models(points, y)
    refitted_linear, refitted_logistic = fit_reference_models(
        np.vstack([points, OUTLIER_POINTS]), np.append(y, [1] * 5)
    )
    capture = capture_film("plane")
    assert 60 <= capture.duration <= 90
    models_by_beat = {
        "boundary": [linear_model],
        "turn": [refitted_linear],
        "own_boundary": [logistic_model],
        "verdict": [refitted_linear, refitted_logistic],
    }
    for name, models in models_by_beat.items():
        snapshot = capture.beat_ends[f"plane.{name}"]
        score_texts = [text for text in snapshot.texts if text.endswith(" of 569")]
        assert sorted(score_texts) == [
            f"{count_correct(model, points, y)} of 569" for model in models
        ]
        solid_lines = [
            path.curves[0]
            for path in snapshot.select_shapes(BoundaryContour)
            if len(path.curves) == 1
        ]
        drawn_boundaries = [
            np.column_stack(
                [
                    fit_tick_label_scale(snapshot, axis_index)(endpoints[:, axis_index])
                    for axis_index in (0, 1)
                ]
            )
            for endpoints in solid_lines
        ]
        assert len(drawn_boundaries) == len(models)
        for model in models:
            assert any(model(endpoints) == approx(0.5, abs=1e-3) for endpoints in drawn_boundaries)
    assert f"{linear_model(OUTLIER_POINTS).mean():.2f}" in capture.beat_ends["plane.pull"].texts
    assert f"{refitted_linear(OUTLIER_POINTS).mean():.2f}" in capture.beat_ends["plane.turn"].texts


@pytest.mark.parametrize("seed", range(6))
def test_sentences_match_statsmodels(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(20, 3, (150, 2))
    y = (points - 20) @ [0.8, rng.normal(0, 0.4)] + rng.logistic(size=150) > 0
    outlier_points, label = np.array([[90.0, 15]]), seed % 2
    (linear_model, _), refitted_models = (
        fit_reference_models(points, y),
        fit_reference_models(np.vstack([points, outlier_points]), np.append(y, label)),
    )
    sentences = get_sentences(
        build_two_feature_lesson(points, y, outlier={"x": [90], "second_x": [15], "label": label}),
        "plane",
    )
    assert parse_numbers(sentences["pierce"])[-1] == np.sum(
        np.abs(linear_model(points) - 0.5) > 0.5
    )
    assert parse_numbers(sentences["pull"]) == approx(
        [linear_model(outlier_points)[0], label], abs=0.0051
    )
    assert ("agrees" in sentences["pull"]) == bool(label)
    correct_count_drop = count_correct(linear_model, points, y) - count_correct(
        refitted_models[0], points, y
    )
    assert parse_numbers(sentences["damage"]) == [abs(correct_count_drop)] * bool(
        correct_count_drop
    )
    assert ("fewer" in sentences["damage"]) == (correct_count_drop > 0)
    assert set(parse_numbers(sentences["verdict"])) == {
        count_correct(model, points, y) for model in refitted_models
    }
    assert ("stays" in sentences["again"]) == bool(label)


def test_large_table_is_sampled_for_drawing_and_scored_in_full():
    rng = np.random.default_rng(0)
    points = rng.normal(50, 5, (5000, 2))
    y = points[:, 0] + rng.normal(0, 4, 5000) > 52
    capture = capture_scene(
        build_context(
            build_two_feature_lesson(points, y, beats=["plane.sample", "plane.boundary"])
        ),
        aspect="9:16",
    )
    assert parse_numbers(capture.get_sentence("plane.sample")) == [1000, 5000]
    curves = np.concatenate(
        [path.curves for path in capture.beat_ends["plane.sample"].select_shapes(ScatterMarks)]
    )
    assert 1 + (~np.isclose(curves[1:, 0], curves[:-1, 3]).all(axis=1)).sum() == 1000
    assert (
        f"{count_correct(fit_reference_models(points, y)[0], points, y):,} of 5,000"
        in capture.beat_ends["plane.boundary"].texts
    )


def test_degenerate_tables_get_matching_sentences():
    x = np.arange(1.0, 13)
    separable_sentences = get_sentences(
        build_two_feature_lesson(np.column_stack([x, x % 5]), x > 6), "plane"
    )
    assert "cap the steepness" in separable_sentences["capped"]
    collinear_sentences = get_sentences(
        build_two_feature_lesson(np.column_stack([x, 2 * x + 1]), x % 3 == 0), "plane"
    )
    assert "nearly the same" in collinear_sentences["twins"] and "twins" not in separable_sentences
    xor_points = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 2)
    xor_capture = capture_scene(
        build_context(build_two_feature_lesson(xor_points, xor_points[:, 0] != xor_points[:, 1]))
    )
    assert (
        "no boundary" in xor_capture.get_sentence("plane.boundary")
        and "plane.pierce" not in xor_capture.beat_ends
    )

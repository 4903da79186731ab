from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.datasets import load_breast_cancer

from analysis.kinds import TWO_FEATURE_KIND
from analysis.lessons.loading import create_lesson_from_frame, load_lesson
from analysis.report import build_report
from analysis.two_features.findings import TwoFeatureFindings
from analysis.two_features.models import LinearModel2D
from tests.support.sweeps import build_sweep_parameters

SEEDS = range(24)


def build_two_feature_findings(points, y, data_keys=None, **lesson_overrides):
    frame = {"a": points[:, 0], "b": points[:, 1], "y": np.asarray(y, dtype=int)}
    data_keys = {"x": ["a", "b"], "y": "y", "missing": ["none"], **(data_keys or {})}
    return TwoFeatureFindings(
        create_lesson_from_frame(frame, {"data": data_keys, **lesson_overrides})
    )


def generate_points(seed):
    """Return points of shape (n, 2) and boolean labels drawn from a logistic model.

    If `seed % 4` is 1, the features are nearly collinear. If it is 2, the first point is an
    outlier.
    """
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.integers(60, 300), 2))
    if seed % 4 == 1:
        points[:, 1] = points[:, 0] + 0.02 * points[:, 1]
    slopes = rng.normal(size=2)
    y = points @ slopes + rng.logistic(size=len(points)) > 0
    if seed % 4 == 2:
        points[0] = 40, 0
        y[0] = slopes[0] > 0
    return points * [3, 40] + [20, 300], y


def evaluate_claims(findings):
    return dict(TWO_FEATURE_KIND.build_claims(findings))


def compute_angle_degrees(first_model, second_model, points):
    first_model, second_model = (
        fit.params[1:] * points.std(axis=0) for fit in (first_model, second_model)
    )
    cosine = first_model @ second_model / np.linalg.norm(first_model) / np.linalg.norm(second_model)
    return np.degrees(np.arccos(min(cosine, 1)))


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("seed", SEEDS)
def test_fits_and_claims_match_statsmodels(seed):
    scenario = ("hypothetical", "typo", "auto", "typo")[seed % 4]
    findings = build_two_feature_findings(*generate_points(seed), outlier={"scenario": scenario})
    design_matrix, linear_fits, logistic_fits = sm.add_constant(findings.dataset.points), [], []
    for fits in findings.fits.without_outlier, findings.fits.with_outlier:
        x, y = sm.add_constant(fits.dataset.points), fits.dataset.y.astype(float)
        linear_fits.append(sm.OLS(y, x).fit())
        logistic_fits.append(sm.Logit(y, x).fit(disp=0, maxiter=200))
        for model, fit in (
            (fits.linear, linear_fits[-1]),
            (fits.logistic.decision_function, logistic_fits[-1]),
        ):
            assert [model.intercept, *model.slopes] == approx(fit.params, rel=1e-5)
        assert fits.linear_confusion.correct_count == np.sum(
            (linear_fits[-1].predict(x) > 0.5) == y
        )
        assert fits.logistic_confusion.predicted_positive_count == np.sum(
            logistic_fits[-1].predict(x) > 0.5
        )
    correct_count_before, correct_count_after = (
        np.sum((fit.predict(design_matrix) > 0.5) == findings.dataset.y) for fit in linear_fits[:2]
    )
    claims, rotation_degrees = (
        evaluate_claims(findings),
        compute_angle_degrees(*linear_fits[:2], findings.dataset.points),
    )
    assert (findings.influence.lost_row_count, claims["loses_rows"]) == (
        correct_count_before - correct_count_after,
        correct_count_before > correct_count_after,
    )
    assert (claims["boundary_turns"], claims["boundary_hardly_turns"]) == (
        rotation_degrees >= 8,
        rotation_degrees < 8,
    )
    assert findings.influence.logistic_rotation == approx(
        compute_angle_degrees(*logistic_fits[:2], findings.dataset.points), abs=1e-3
    )
    assert findings.row_count_below_0 == np.sum(linear_fits[0].predict(design_matrix) < 0)
    assert findings.row_count_above_1 == np.sum(linear_fits[0].predict(design_matrix) > 1)
    assert claims["features_nearly_same"] == (seed % 4 == 1)
    assert not claims["separable"]


@pytest.mark.parametrize(
    ("scenario", "scale_factors"), [("auto", [1e6, 1e-1]), ("typo", [2.54, 1e-7])]
)
@pytest.mark.parametrize("seed", build_sweep_parameters(SEEDS[:12], SEEDS[:3]))
def test_findings_are_invariant_to_either_unit(seed, scenario, scale_factors):
    """A hypothetical group has round coordinates, which only a power of ten preserves."""
    points, y = generate_points(seed)
    y = y if seed % 3 else points[:, 0] > 20
    original_findings, converted_findings = (
        build_two_feature_findings(rows, y, outlier={"scenario": scenario})
        for rows in (points, points * scale_factors)
    )
    assert evaluate_claims(converted_findings) == evaluate_claims(original_findings)
    assert converted_findings.outlier.points == approx(
        original_findings.outlier.points * scale_factors
    )
    assert (
        converted_findings.influence.linear_confusion
        == original_findings.influence.linear_confusion
    )
    assert (
        converted_findings.influence.logistic_confusion
        == original_findings.influence.logistic_confusion
    )


def is_exactly_separable(points, y):
    """Return whether `points`, of shape (n, 2), are completely or quasi-completely separable by the
    labels `y`.

    It suffices to test the lines through each pair of distinct points.
    """
    for first_point, second_point in combinations({*map(tuple, points.tolist())}, 2):
        margins = [
            (
                (second_point[0] - first_point[0]) * (x2 - first_point[1])
                - (second_point[1] - first_point[1]) * (x1 - first_point[0])
            )
            * (1 if is_positive else -1)
            for (x1, x2), is_positive in zip(points.tolist(), y, strict=True)
        ]
        if any(margins) and (min(margins) >= 0 or max(margins) <= 0):
            return True
    return False


def test_separation_on_a_lattice_matches_exact_arithmetic():
    rng, separability_results = np.random.default_rng(0), set()
    for _ in range(40):
        points = np.vstack([[[0, 0], [3, 0], [0, 3]], rng.integers(0, 4, (4, 2))])
        y = np.append([False, True], rng.random(5) < 0.5)
        fits = build_two_feature_findings(
            points / 10, y, {"range": [0, 1], "second_range": [0, 1]}
        ).fits.all_rows
        assert fits.logistic.is_separable == is_exactly_separable(points, y)
        separability_results.add((fits.logistic.is_separable, fits.is_strictly_separable))
    assert separability_results == {(False, False), (True, False), (True, True)}


def test_separable_classes_get_penalised_fit():
    points, _ = generate_points(0)
    y = points @ [1, 0.05] > 35
    findings = build_two_feature_findings(points, y)
    x = (points - points.mean(axis=0)) / points.std(axis=0)
    residuals = y - findings.fits.all_rows.logistic.evaluate(points)
    slopes = findings.fits.all_rows.logistic.decision_function.slopes * points.std(axis=0)
    assert [residuals.sum(), *(100 * residuals @ x)] == approx([0, *slopes], abs=1e-5)
    assert evaluate_claims(findings)["separable"] and evaluate_claims(findings)["has_gap"]


def test_collinear_features_give_single_feature_fit():
    points, y = generate_points(0)
    x = sm.add_constant(points[:, 0])
    collinear_points = np.column_stack([points[:, 0], points[:, 0] * 1.8 + 32])
    fits = build_two_feature_findings(collinear_points, y).fits.all_rows
    assert fits.linear.evaluate(collinear_points) == approx(sm.OLS(y * 1.0, x).fit().predict(x))
    assert fits.logistic.evaluate(collinear_points) == approx(
        sm.Logit(y * 1.0, x).fit(disp=0).predict(x)
    )


def test_boundary_claims_are_false_for_zero_slopes():
    claims = evaluate_claims(
        build_two_feature_findings(np.array([[1, 1], [1, 2], [2, 1], [2, 2]]) / 10, [0, 1, 1, 0])
    )
    assert claims["flat"]
    assert not any(claims[name] for name in claims if name.startswith("boundary"))


def test_scenario_is_held_back_rows_or_valid_typo_or_none():
    points, _ = generate_points(0)
    y = points @ [1, 0.075] + np.random.default_rng(0).logistic(size=len(points)) > 42.5
    held_back = build_two_feature_findings(np.vstack([points, [[150, 300]]]), [*y, True])
    assert (held_back.scenario.kind, held_back.outlier.points.tolist()) == (
        "observed",
        [[150, 300]],
    )
    assert held_back.dataset.points.tolist() == sorted(points.tolist())
    assert held_back.fits.with_outlier.linear.slopes == approx(
        held_back.fits.all_rows.linear.slopes
    )

    typo_scenario = build_two_feature_findings(
        points, y, {"range": [0, 50]}, outlier={"scenario": "typo"}
    ).scenario
    assert (typo_scenario.kind, typo_scenario.feature_index) == ("typo", 1)
    assert typo_scenario.outlier.points[0] == approx(typo_scenario.original_point * [1, 10])
    assert (
        y[points.tolist().index(typo_scenario.original_point.tolist())]
        == typo_scenario.outlier.y[0]
    )

    bounded_findings = build_two_feature_findings(
        points,
        y,
        {
            "range": np.sort(points[:, 0])[[0, -1]].tolist(),
            "second_range": np.sort(points[:, 1])[[0, -1]].tolist(),
        },
    )
    assert not evaluate_claims(bounded_findings)["has_far_rows"]
    assert build_report(bounded_findings.lesson)["with_outlier"] is None


def test_hypothetical_group_rotates_only_linear_boundary():
    points, _ = generate_points(0)
    y = points @ [1, 0.075] + np.random.default_rng(0).logistic(size=len(points)) > 42.5
    findings = build_two_feature_findings(points, y)
    assert build_report(findings.lesson)["with_outlier"]["scenario"] == "hypothetical"
    assert evaluate_claims(findings)["hypothetical"] and len(findings.outlier) <= len(y) / 5
    all_points, all_y = np.vstack([points, findings.outlier.points]), [*y, *findings.outlier.y]
    linear_rotation, logistic_rotation = (
        compute_angle_degrees(
            model_class(np.array(y, float), sm.add_constant(points)).fit(disp=0),
            model_class(np.array(all_y, float), sm.add_constant(all_points)).fit(disp=0),
            points,
        )
        for model_class in (sm.OLS, sm.Logit)
    )
    assert linear_rotation >= max(8, 3 * logistic_rotation)


def test_misclassified_outlier_moves_logistic_boundary():
    points, _ = generate_points(0)
    y = points[:, 0] + np.random.default_rng(0).logistic(size=len(points)) > 20
    for label in 0, 1:
        claims = evaluate_claims(
            build_two_feature_findings(
                points, y, outlier={"x": 200, "second_x": 900, "label": label}
            )
        )
        assert (claims["far_rows_right"], claims["sigmoid_stays"]) == (label, label)
        assert claims["sigmoid_moves"] != label


def test_contour_and_band_are_clipped_to_box():
    model = LinearModel2D(np.zeros(2), 0.0, np.array([1.0, 1.0]))
    box = np.zeros(2), np.array([4.0, 2.0])
    assert model.find_contour(1, *box).tolist() == [[1, 0], [0, 1]]
    assert model.find_band_polygon(-9, 1, *box).round(6).tolist() == [[0, 0], [1, 0], [0, 1]]
    assert len(model.find_band_polygon(1, 9, *box)) == 5
    assert len(model.find_contour(7, *box)) == 0


def test_tumour_plane_lesson_has_expected_data_and_scores():
    findings, reference = TwoFeatureFindings(load_lesson("tumour-plane")), load_breast_cancer()
    assert sorted(findings.dataset.points.tolist()) == sorted(reference.data[:, :2].tolist())
    assert (
        findings.fits.without_outlier.linear_confusion.correct_count,
        findings.influence.linear_confusion.correct_count,
    ) == (503, 474)
    assert (
        findings.fits.without_outlier.logistic_confusion.correct_count,
        findings.influence.logistic_confusion.correct_count,
    ) == (507, 507)
    claims = evaluate_claims(findings)
    assert claims["boundary_turns"] and claims["sigmoid_stays"] and claims["far_rows_right"]
    expected = sm.OLS(1.0 - reference.target, sm.add_constant(reference.data[:, :2])).fit()
    report = build_report(findings.lesson)
    assert report["line"]["slopes"] == approx(expected.params[1:])
    assert report["with_outlier"]["line"]["correct"] == 474 + 5

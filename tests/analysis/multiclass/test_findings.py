from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.datasets import load_iris

from analysis.kinds import MULTICLASS_KIND
from analysis.lessons.loading import create_lesson_from_frame, load_lesson
from analysis.multiclass.findings import MulticlassFindings
from analysis.report import build_report

SEEDS = range(30)


def build_multiclass_findings(x, labels):
    data_keys = {"x": "x", "y": "y", "classes": [0, 1, 2], "missing": ["none"]}
    return MulticlassFindings(create_lesson_from_frame({"x": x, "y": labels}, {"data": data_keys}))


def generate_rows(seed):
    """Return (x, labels) for classes 0 to 2, with 2 to 29 rows each.

    x is an integer array, so ties occur and rational arithmetic resolves them exactly.
    """
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1, 2], rng.integers(2, 30, 3))
    class_means = rng.permutation([0, rng.integers(0, 15), 15])
    return (class_means[labels] + rng.normal(0, rng.uniform(1, 9), len(labels))).astype(int), labels


def compute_exact_predictions(x, y):
    x, y = x.tolist(), y.tolist()
    mean_x, mean_y = Fraction(sum(x), len(x)), Fraction(sum(y), len(x))
    slope = sum((x_value - mean_x) * y_value for x_value, y_value in zip(x, y, strict=True)) / sum(
        (x_value - mean_x) ** 2 for x_value in x
    )
    return [mean_y + slope * (x_value - mean_x) for x_value in x]


def count_correct_by_class(predictions, labels):
    return tuple(
        int(np.sum((np.array(predictions) == label) & (labels == label))) for label in range(3)
    )


def evaluate_claims(findings):
    return dict(MULTICLASS_KIND.build_claims(findings))


@pytest.mark.parametrize("seed", SEEDS)
def test_scores_and_claims_match_exact_arithmetic(seed):
    x, labels = generate_rows(seed)
    findings = build_multiclass_findings(x, labels)
    coded_counts = []
    for class_order in permutations(range(3)):
        model_outputs = compute_exact_predictions(x, np.array(class_order)[labels])
        predictions = [
            class_order.index((2 * model_output > 1) + (2 * model_output > 3))
            for model_output in model_outputs
        ]
        assert findings.fits.compute_score(
            findings.fits.fit_ordinal(class_order)
        ).correct_by_class == count_correct_by_class(predictions, labels)
        coded_counts.append(sum(count_correct_by_class(predictions, labels)))
    model_outputs = zip(
        *(compute_exact_predictions(x, labels == label) for label in range(3)), strict=True
    )
    predictions = [row.index(max(row)) for row in model_outputs]
    assert findings.fits.one_vs_rest_score.correct_by_class == count_correct_by_class(
        predictions, labels
    )
    claims = evaluate_claims(findings)
    softmax_count = np.sum(findings.fits.softmax.evaluate(x).argmax(axis=0) == labels)
    assert claims["ties_best_coding"] == (softmax_count == max(coded_counts))
    assert claims["trails_best_coding"] == (softmax_count < max(coded_counts))
    assert claims["class_lost"] == (0 in count_correct_by_class(predictions, labels))
    assert claims["class_lost"] + claims["class_partly_lost"] + claims["no_class_lost"] == 1
    assert not (claims["class_never_on_top"] and findings.weakest_class in predictions)
    for model in findings.fits.one_vs_rest, findings.fits.softmax:
        for start_x, end_x, predicted_class in model.find_regions(-50, 50):
            assert set(model.evaluate(np.linspace(start_x, end_x, 9)[1:-1]).argmax(axis=0)) == {
                predicted_class
            }


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_softmax_fit_has_zero_penalised_gradient(seed):
    x, labels = generate_rows(seed)
    softmax_model = build_multiclass_findings(x, labels).fits.softmax
    residuals = np.eye(3)[labels].T - softmax_model.evaluate(x)
    assert residuals.sum(axis=1) == approx(0, abs=1e-6)
    slopes = [line.slope * x.std() for line in softmax_model.lines]
    assert 100 * residuals @ (x - x.mean()) / x.std() == approx(slopes, abs=1e-4)


def test_softmax_fit_matches_unpenalised_fit_when_classes_overlap():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 600)
    x = labels + rng.normal(size=600)
    expected = sm.MNLogit(labels, sm.add_constant(x)).fit(disp=0).predict()
    assert (
        approx(expected, abs=1e-3)
        == build_multiclass_findings(x, labels).fits.softmax.evaluate(x).T
    )


def test_claims_are_unit_invariant_and_take_both_values():
    claims_by_case = []
    zero_slope = np.array([1, 2, 1, 2, 1, 2]), [0, 0, 1, 1, 2, 2]
    large_middle = np.repeat([0, 5, 10], [3, 10, 3]), np.repeat([0, 1, 2], [3, 10, 3])
    long_tail = np.append(np.arange(59.0), 5000), np.arange(60) // 20
    for x, labels in [*map(generate_rows, SEEDS), zero_slope, large_middle, long_tail]:
        original_findings = build_multiclass_findings(x, labels)
        claims_by_case.append(evaluate_claims(original_findings))
        for converted_findings in (
            build_multiclass_findings(x * 1e-6, labels),
            build_multiclass_findings(x * 1.8 + 32, labels),
        ):
            assert evaluate_claims(converted_findings) == claims_by_case[-1]
            assert (
                converted_findings.fits.one_vs_rest_score,
                converted_findings.fits.softmax_score,
            ) == (
                original_findings.fits.one_vs_rest_score,
                original_findings.fits.softmax_score,
            )
    assert [
        name for name in claims_by_case[0] if len({claims[name] for claims in claims_by_case}) < 2
    ] == []


def test_iris_lesson_has_expected_data_and_scores():
    lesson, source = load_lesson("iris"), load_iris()
    expected = sorted(zip(source.data[:, 2], source.target, strict=True))
    assert list(zip(lesson.columns.x, lesson.columns.codes, strict=True)) == expected
    report, claims = build_report(lesson), evaluate_claims(MulticlassFindings(lesson))
    assert sorted(coding["correct"] for coding in report["codings"]) == [50, 72, 143]
    assert (report["lines"]["found"], report["softmax"]["found"]) == ([50, 0, 50], [50, 46, 47])
    assert claims["class_never_on_top"] and claims["class_is_middle"] and claims["softmax_recovers"]

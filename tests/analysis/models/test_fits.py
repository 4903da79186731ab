from dataclasses import astuple
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

from analysis.binary.findings import BinaryFindings
from analysis.binary.line import CONVERGENCE_STEP_COUNT, MAX_DESCENT_STEP_COUNT
from analysis.models.linear_fit import LEARNING_RATE
from analysis.models.losses import (
    compute_cross_entropy,
    compute_squared_error,
    compute_total_cross_entropy,
    compute_total_squared_error,
)
from analysis.models.metrics import (
    compute_confusion_matrix,
    count_above_1,
    count_below_0,
    predict_positive,
)
from tests.support.datasets import (
    DATASET_GENERATORS,
    build_lesson,
    format_seed_id,
    generate_overlapping,
    generate_separable,
)
from tests.support.oracle import (
    SEEDS,
    compute_min_absolute_error,
    count_base_rows,
    find_gap_midpoint,
    get_findings,
    get_reference_fits,
    sum_over_rows,
    to_arrays,
    to_fraction,
)

parametrize_all_seeds = pytest.mark.parametrize("seed", SEEDS, ids=format_seed_id)
parametrize_generators = pytest.mark.parametrize(
    "seed", range(2 * len(DATASET_GENERATORS)), ids=format_seed_id
)


def pair_fits_with_references(findings):
    fits = (
        findings.fits.without_outlier,
        findings.fits.with_outlier,
        findings.fits.with_flipped_outlier,
    )
    return zip(fits, get_reference_fits(findings), strict=True)


def assert_x_close(actual, expected, dataset):
    if expected is None:
        assert actual is None
    else:
        assert abs(actual - expected) < 1e-5 * (dataset.span + abs(expected - dataset.mean))


@parametrize_all_seeds
def test_least_squares_matches_exact_arithmetic(seed):
    findings = get_findings(seed)
    for fits, reference_fits in pair_fits_with_references(findings):
        line, expected, rows = fits.linear, reference_fits.linear, reference_fits.rows
        assert line.slope == approx(float(expected.slope), rel=1e-5, abs=0)
        assert compute_total_squared_error(line, fits.dataset) == approx(
            float(expected.compute_squared_error(rows))
        )
        assert count_below_0(line, fits.dataset) == sum_over_rows(
            rows, lambda x, _, model=expected: model.evaluate(x) < 0
        )
        assert count_above_1(line, fits.dataset) == sum_over_rows(
            rows, lambda x, _, model=expected: model.evaluate(x) > 1
        )
        for threshold in 0.5, (1 + seed % 19) / 20:
            exact_threshold = to_fraction(threshold)
            assert_x_close(
                line.find_crossing(threshold),
                expected.find_crossing(exact_threshold),
                findings.dataset,
            )
            confusion_matrix = compute_confusion_matrix(line, fits.dataset, threshold)
            assert astuple(confusion_matrix) == expected.compute_confusion_matrix(
                rows, exact_threshold
            )
            assert (
                predict_positive(line, fits.dataset.x, fits.dataset, threshold).sum()
                == confusion_matrix.predicted_positive_count
            )


@parametrize_all_seeds
def test_logistic_fit_matches_root_finding(seed):
    findings = get_findings(seed)
    for fits, reference_fits in pair_fits_with_references(findings):
        model, expected = fits.logistic, reference_fits.logistic
        assert model.is_separable == (find_gap_midpoint(reference_fits.rows) is not None)
        assert model.z.slope == approx(float(expected.slope), rel=1e-5, abs=0)
        assert_x_close(model.boundary, expected.boundary, findings.dataset)
        assert astuple(fits.logistic_confusion) == expected.compute_confusion_matrix(
            reference_fits.rows
        )
        assert compute_total_cross_entropy(model, fits.dataset) == approx(
            expected.compute_cross_entropy(reference_fits.rows)
        )


@pytest.mark.parametrize("seed", range(10))
def test_both_fits_match_statsmodels(seed):
    x, y = generate_overlapping(np.random.default_rng(seed))
    x, y = np.append(x, [x.min() - 1, x.min() - 1, x.max()]), np.append(y, [0, 1, 0])
    fits, design_matrix = (
        BinaryFindings(build_lesson(x, y)).fits.without_outlier,
        sm.add_constant(x),
    )
    line, logistic_fit = sm.OLS(y, design_matrix).fit(), sm.Logit(y, design_matrix).fit(disp=False)
    assert [fits.linear.intercept, fits.linear.slope] == approx(line.params)
    assert compute_total_squared_error(fits.linear, fits.dataset) == approx(line.ssr)
    assert [fits.logistic.z.intercept, fits.logistic.z.slope] == approx(logistic_fit.params)
    assert compute_total_cross_entropy(fits.logistic, fits.dataset) == approx(-logistic_fit.llf)
    predicted_positive_count = compute_confusion_matrix(
        fits.logistic, fits.dataset, 0.3
    ).predicted_positive_count
    assert predicted_positive_count == (logistic_fit.predict() > 0.3).sum()


@parametrize_generators
def test_descent_path_matches_row_wise_gradient_descent(seed):
    findings = get_findings(seed)
    x_origin, x, y = to_arrays(count_base_rows(findings))
    standardised_x = (x - x.mean()) / x.std()
    intercept, slope = findings.line.descent_path[0].value_at_centre, 0.0
    for line in findings.line.descent_path[: CONVERGENCE_STEP_COUNT + 1]:
        assert (
            np.abs(line.evaluate(x + float(x_origin)) - (intercept + slope * standardised_x)).max()
            < 1e-6
        )
        residuals = intercept + slope * standardised_x - y
        intercept -= LEARNING_RATE * np.mean(2 * residuals)
        slope -= LEARNING_RATE * np.mean(2 * residuals * standardised_x)
    for step_count in CONVERGENCE_STEP_COUNT, MAX_DESCENT_STEP_COUNT:
        assert astuple(findings.line.interpolate_descent(step_count)) == approx(
            astuple(findings.fits.without_outlier.linear), rel=1e-6, abs=0
        )


@parametrize_all_seeds
def test_least_absolute_fit_attains_minimum_error(seed):
    findings = get_findings(seed)
    dataset = findings.fits.with_outlier.dataset
    total_absolute_error = np.abs(
        findings.influence.least_absolute_model.evaluate(dataset.x) - dataset.y
    ).sum()
    assert total_absolute_error == approx(
        compute_min_absolute_error(get_reference_fits(findings)[1].rows), rel=1e-6, abs=1e-6
    )


def test_losses_have_expected_values_at_example_predictions():
    predictions = np.array([0.999, 0.9, 0.5, 0.001])
    assert compute_squared_error(predictions) == approx([1e-6, 0.01, 0.25, 0.998001])
    assert np.exp(-compute_cross_entropy(predictions)) == approx(predictions)


@pytest.mark.parametrize("span_multiple", [3, 1e3, 9e5])
@pytest.mark.parametrize("outlier_count", [1, 30])
@pytest.mark.parametrize("generate_dataset", [generate_separable, generate_overlapping])
def test_logistic_fit_ignores_correctly_classified_outliers(
    generate_dataset, outlier_count, span_multiple
):
    x, y = generate_dataset(np.random.default_rng(1))
    outlier_x = [float(x.max() + span_multiple * np.ptp(x))] * outlier_count
    findings = BinaryFindings(build_lesson(x, y, outlier={"x": outlier_x, "label": 1}))
    model_without_outlier, model_with_outlier = (
        findings.fits.without_outlier.logistic,
        findings.fits.with_outlier.logistic,
    )
    assert model_with_outlier.boundary == approx(model_without_outlier.boundary, rel=1e-5)
    assert model_with_outlier.z.slope == approx(model_without_outlier.z.slope, rel=1e-4)


def test_boundary_row_is_class_0_for_either_slope_sign():
    for y in [0, 0, 1, 1], [1, 1, 0, 0]:
        fits = BinaryFindings(build_lesson([0.1, 0.2, 0.2, 0.3], y)).fits.without_outlier
        assert astuple(fits.linear_confusion) == astuple(fits.logistic_confusion) == (1, 0, 1, 2)


def test_penalty_scale_falls_back_to_span_when_iqr_is_zero():
    findings = BinaryFindings(build_lesson([3] * 9 + [8], [0] * 9 + [1]))
    expected = get_reference_fits(findings)[0].logistic
    assert expected.boundary == Fraction(11, 2) == findings.fits.without_outlier.logistic.boundary
    assert findings.fits.without_outlier.logistic.z.slope == approx(float(expected.slope))


def test_quasi_separable_fit_predicts_positive_fraction_at_shared_x():
    fits = BinaryFindings(build_lesson([2] * 3 + [7] * 16, [0] * 7 + [1] * 12)).fits.all_rows
    assert fits.logistic.evaluate(7.0) == approx(12 / 16)
    assert fits.logistic_confusion.correct_count == 15

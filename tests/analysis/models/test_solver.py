import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression

from analysis.binary.findings import BinaryFindings
from analysis.models import solver
from analysis.models.solver import ConvergenceError, fit_coefficients
from tests.support.datasets import (
    build_lesson,
    generate_barely_overlapping,
    generate_overlapping,
    generate_separable,
)
from tests.support.oracle import get_reference_fits

FEATURES, LABELS = np.array([[-2.0], [-1], [0], [1], [3]]), np.array([0, 1, 0, 1, 1])


class MemoryStore(dict):
    load = dict.get
    save = dict.__setitem__


def test_stored_coefficients_are_reused_without_fitting(monkeypatch):
    coefficient_store = MemoryStore()
    expected = fit_coefficients(FEATURES, LABELS, coefficient_store)
    monkeypatch.delattr("sklearn.linear_model.LogisticRegression")
    actual = fit_coefficients(FEATURES, LABELS, coefficient_store)
    assert all(map(np.array_equal, actual, expected))


def test_store_key_depends_on_every_input_and_parameter():
    coefficient_store = MemoryStore()
    fit_coefficients(FEATURES, LABELS, coefficient_store)
    fit_coefficients(2 * FEATURES, LABELS, coefficient_store)
    fit_coefficients(FEATURES, 1 - LABELS, coefficient_store)
    fit_coefficients(FEATURES, LABELS, coefficient_store, inverse_l2_strength=1.0)
    fit_coefficients(FEATURES, LABELS, coefficient_store, fit_intercept=False)
    assert len(coefficient_store) == 5


def test_unconverged_fit_raises_and_is_not_stored(monkeypatch):
    monkeypatch.setattr(solver, "MAX_ITERATIONS", 1)
    monkeypatch.setattr(solver, "MAX_RESTARTS", 1)
    coefficient_store = MemoryStore()
    with pytest.raises(ConvergenceError, match="5 rows did not converge"):
        fit_coefficients(FEATURES, LABELS, coefficient_store)
    assert not coefficient_store


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("span_multiple", [1e3, 9e5])
@pytest.mark.parametrize("outlier_count", [1, 30])
@pytest.mark.parametrize(
    "generate_dataset", [generate_separable, generate_overlapping, generate_barely_overlapping]
)
def test_fit_with_saturated_outliers_matches_reference_without_them(
    generate_dataset, outlier_count, span_multiple
):
    x, y = generate_dataset(np.random.default_rng(1))
    outlier_x = [float(x.max() + span_multiple * np.ptp(x))] * outlier_count
    findings = BinaryFindings(build_lesson(x, y, outlier={"x": outlier_x, "label": 1}))
    actual, expected = findings.fits.with_outlier.logistic, get_reference_fits(findings)[0].logistic
    assert actual.z.slope == approx(float(expected.slope), rel=1e-7, abs=0)
    assert actual.boundary == approx(float(expected.boundary), rel=1e-7)


def test_fit_converges_on_nearly_collinear_features():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(100, 2))
    labels = features.sum(axis=1) + rng.logistic(size=100) > 0
    mixing_matrix = np.array([[1, 1], [0, 1e-9]])
    expected_intercepts, expected_slopes = fit_coefficients(features, labels, MemoryStore())
    intercepts, slopes = fit_coefficients(features @ mixing_matrix, labels, MemoryStore())
    assert intercepts == approx(expected_intercepts, rel=1e-5)
    assert slopes @ mixing_matrix.T == approx(expected_slopes, rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_softmax_fit_converges_with_near_zero_loss(seed):
    labels = np.repeat([0, 1, 2], 3000)
    x = labels - 1 + np.random.default_rng(seed).normal(0, 0.01, len(labels))
    intercepts, slopes = fit_coefficients(
        x[:, None], labels, MemoryStore(), inverse_l2_strength=100.0
    )
    assert np.array_equal((intercepts + x[:, None] * slopes.T).argmax(axis=1), labels)
    assert (intercepts.sum(), slopes.sum()) == approx((0, 0), abs=1e-6)


@pytest.mark.parametrize("outlier_x", [-400.0, 50.0, 1e4])
@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("seed", range(3))
def test_closed_form_refit_matches_linear_regression(seed, label, outlier_x):
    findings = BinaryFindings(build_lesson(*generate_overlapping(np.random.default_rng(seed))))
    fits = findings.fits.refit_with_outlier_at(outlier_x, label)
    expected = LinearRegression().fit(fits.dataset.x[:, None], fits.dataset.y)
    actual = fits.linear.intercept, fits.linear.slope
    assert actual == approx((expected.intercept_, expected.coef_[0]), rel=1e-9)

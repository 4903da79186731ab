import pytest
from pytest import approx
from scipy.special import expit

from analysis.binary.confident_error import compute_cross_entropy_pull, compute_squared_error_pull
from tests.support.datasets import format_seed_id
from tests.support.loss_comparison_oracle import (
    COMPLEX_STEP,
    compute_cross_entropy,
    compute_squared_error,
)
from tests.support.oracle import PROPERTY_SEEDS, get_findings


@pytest.mark.parametrize("seed", PROPERTY_SEEDS, ids=format_seed_id)
def test_row_moves_from_boundary_to_confident_error_in_inlier_range(seed):
    findings = get_findings(seed)
    error, (low, high) = findings.confident_error, findings.dataset.inlier_range
    start_p, end_p = (expit(error.model.z.evaluate(x)) for x in (error.start_x, error.x))
    assert start_p == approx(0.5, abs=1e-5)
    assert abs(error.label - end_p) == approx(0.993, abs=1e-5)
    assert low <= min(error.start_x, error.x) <= max(error.start_x, error.x) <= high
    assert error.is_fitted == (error.model == findings.fits.without_outlier.logistic)


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("logit", [-9, -5.5, -0.7, 0, 2, 5.5])
def test_pulls_equal_numerical_gradients_of_losses(label, logit):
    cross_entropy_gradient, squared_error_gradient = (
        abs(compute_loss(logit + COMPLEX_STEP * 1j, label).imag) / COMPLEX_STEP
        for compute_loss in (compute_cross_entropy, compute_squared_error)
    )
    assert compute_cross_entropy_pull(label, expit(logit)) == approx(cross_entropy_gradient)
    assert compute_squared_error_pull(label, expit(logit)) == approx(squared_error_gradient / 2)

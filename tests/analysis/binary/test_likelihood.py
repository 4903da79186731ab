"""Properties of the likelihood findings, against row-wise calculations with SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, log_expit

from analysis.binary.findings import BinaryFindings
from analysis.binary.likelihood import compute_row_losses, shift_to_probability
from analysis.lessons.loading import load_lesson
from tests.support.datasets import build_lesson, format_seed_id
from tests.support.oracle import PROPERTY_SEEDS, count_base_rows, find_gap_midpoint, get_findings

for_each_seed = pytest.mark.parametrize("seed", PROPERTY_SEEDS, ids=format_seed_id)
LOGIT_OFFSETS = np.linspace(-40, 40, 161)


def compute_log_likelihood(model, dataset, logit_offset=0.0):
    return log_expit((2 * dataset.y - 1) * (model.z.evaluate(dataset.x) + logit_offset)).sum()


def assert_shift_is_optimal(findings):
    dataset, model = findings.dataset, findings.likelihood.best_shifted_model
    assert model.z.slope == findings.fits.without_outlier.logistic.z.slope
    # The log-likelihood is concave in the offset, so a local maximum is the global one.
    for logit_offset in -0.02, 0.02:
        assert compute_log_likelihood(model, dataset, logit_offset) < compute_log_likelihood(
            model, dataset
        )


@for_each_seed
def test_losses_are_negative_log_likelihood(seed):
    findings = get_findings(seed)
    dataset, model = findings.dataset, findings.likelihood.trial_model
    expected = -compute_log_likelihood(model, dataset)
    assert findings.likelihood.compute_loss(model) == approx(expected)
    assert compute_row_losses(model, dataset).sum() == approx(expected)


@for_each_seed
def test_trial_model_is_less_likely_than_fitted_and_best_shifted_models(seed):
    findings = get_findings(seed)
    likelihood = findings.likelihood
    trial_value, fitted_value, best_value = (
        compute_log_likelihood(model, findings.dataset)
        for model in (
            likelihood.trial_model,
            likelihood.fitted_model,
            likelihood.best_shifted_model,
        )
    )
    assert trial_value < fitted_value <= best_value + 1e-9


@for_each_seed
def test_best_shifted_model_maximises_likelihood_at_fitted_slope(seed):
    assert_shift_is_optimal(get_findings(seed))


@pytest.mark.parametrize("positive_count", [1, 5, 5000])
def test_best_shifted_model_is_optimal_on_large_separable_table(positive_count):
    x = np.random.default_rng(0).exponential(1, 10_000).round(5)
    assert_shift_is_optimal(BinaryFindings(build_lesson(x, x <= np.sort(x)[positive_count - 1])))


@for_each_seed
def test_scaled_slope_raises_likelihood_only_for_separable_classes(seed):
    findings = get_findings(seed)
    likelihood, dataset = findings.likelihood, findings.dataset
    best_value = compute_log_likelihood(likelihood.best_shifted_model, dataset)
    flatter_value, same_value, *steeper_values = (
        compute_log_likelihood(likelihood.scale_slope(factor), dataset)
        for factor in (0.4, 1, 2.5, 4)
    )
    assert same_value == best_value
    if find_gap_midpoint(count_base_rows(findings)) is not None:
        assert flatter_value < best_value < steeper_values[0] <= steeper_values[1]
    elif likelihood.fitted_model.z.slope:
        assert max(flatter_value, *steeper_values) < best_value


@for_each_seed
def test_sample_has_up_to_eight_visible_real_rows_of_both_classes(seed):
    findings = get_findings(seed)
    dataset, sample = findings.dataset, findings.likelihood.sample
    low, high = dataset.inlier_range
    assert len(sample) == len(dataset) if len(dataset) <= 8 else len(sample) <= 6
    assert low <= sample.x_min <= sample.x_max <= high
    for label in 0, 1:
        assert set(sample.get_sorted_x(label)) <= set(dataset.get_sorted_x(label))
        example_x = findings.likelihood.find_example_x(label)
        assert example_x in sample.get_sorted_x(label)
        model = shift_to_probability(findings.likelihood.fitted_model, example_x, 0.1)
        assert expit(model.z.evaluate(example_x)) == approx(0.1)


def test_loans_likelihood_is_product_of_row_probabilities():
    findings = BinaryFindings(load_lesson("loans"))
    model, columns = findings.likelihood.best_shifted_model, findings.lesson.columns
    p = expit(model.z.evaluate(columns.x))
    expected = np.where(columns.y, p, 1 - p).prod()
    assert np.exp(-findings.likelihood.compute_loss(model)) == approx(expected)
    assert expected == approx(0.62, abs=0.005)

import numpy as np
import pytest
from scipy.special import expit

from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import load_lesson
from tests.support.datasets import build_lesson


def count_steps_to_target_accuracy(x, y, use_squared_error):
    """Return the number of full-batch gradient descent steps until accuracy exceeds 85%, at most
    2000.

    The initial slope on standardised `x` has magnitude 6 and the wrong sign. The loss is
    cross-entropy unless `use_squared_error`.
    """
    design_matrix = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()])
    coefficients = np.array([0, -6 * np.sign(design_matrix[:, 1] @ y)])
    for step_index in range(2001):
        p = expit(design_matrix @ coefficients)
        if np.mean((p > 0.5) == y) > 0.85:
            return step_index
        coefficients -= (
            ((p - y) * (2 * p * (1 - p) if use_squared_error else 1)) @ design_matrix / len(x)
        )
    return 2000


@pytest.mark.parametrize(
    ("name", "expected_steps"), [("loans", [10, 727]), ("tumour-radius", [15, 489])]
)
def test_step_counts_match_row_wise_gradient_descent(name, expected_steps):
    findings = BinaryFindings(load_lesson(name))
    x, y = findings.lesson.columns.x, findings.lesson.columns.y.astype(float)
    assert [
        count_steps_to_target_accuracy(x, y, use_squared_error)
        for use_squared_error in (False, True)
    ] == expected_steps
    assert [
        findings.comparison.losses.cross_entropy_run.step_count,
        findings.comparison.losses.squared_error_run.step_count,
    ] == expected_steps


def test_binning_preserves_step_counts_on_long_tailed_data():
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 1, 6000)
    findings = BinaryFindings(build_lesson(x, np.log(x) + 0.1 * rng.logistic(size=len(x)) > 0))
    expected = [
        count_steps_to_target_accuracy(findings.dataset.x, findings.dataset.y, use_squared_error)
        for use_squared_error in (False, True)
    ]
    assert [
        findings.comparison.losses.cross_entropy_run.step_count,
        findings.comparison.losses.squared_error_run.step_count,
    ] == pytest.approx(expected, abs=1)

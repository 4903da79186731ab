"""Reference data and fits that the chapter tests share."""

import numpy as np
import statsmodels.api as sm
from scipy.special import expit

from tests.support.oracle import get_reference_fits
from tests.support.scene_checks.expected_state import rows_to_arrays

INCOME, DEFAULTED = np.array([25, 32, 45, 60, 75, 85, 95, 110]), np.array([1, 1, 1, 0, 0, 0, 0, 0])
"""The rows of the `loans` lesson."""


def fit_ols(x, y):
    return np.polynomial.Polynomial(sm.OLS(y, sm.add_constant(x)).fit().params)


def get_table_arrays(capture):
    return rows_to_arrays(get_reference_fits(capture.context.findings)[0].rows)


def compute_log_loss(logit, label):
    return np.log(1 + np.exp((1 - 2 * label) * logit))


def compute_l2_loss(logit, label):
    """Return half the squared error of the sigmoid of `logit`."""
    return (label - 1 / (1 + np.exp(-logit))) ** 2 / 2


def compute_pull(loss_function, logit, label):
    """Return the negative derivative of `loss_function` in `logit`, by the complex-step method."""
    return -loss_function(logit + 1e-20j, label).imag / 1e-20


def run_gradient_descent(x, y, initial_slope, is_squared_error):
    """Run gradient descent on standardised `x` until the accuracy on `y` exceeds 85%.

    Return the (intercept, slope) iterates, of shape (steps + 1, 2), starting from (0,
    `initial_slope`). The loss is cross-entropy unless `is_squared_error`.
    """
    standardised_x, coefficients = (x - x.mean()) / x.std(), [np.array([0, float(initial_slope)])]
    while (
        np.mean(((p := expit(coefficients[-1] @ [standardised_x**0, standardised_x])) > 0.5) == y)
        <= 0.85
    ):
        residuals = (y - p) * (2 * p * (1 - p) if is_squared_error else 1)
        coefficients.append(
            coefficients[-1] + [residuals.mean(), (residuals * standardised_x).mean()]
        )
    return np.array(coefficients)

"""Verifies a `LossComparison` by induction: its initial model, each step and its stopping rule."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tests.support.oracle import sum_over_rows

COMPLEX_STEP = 1e-20
"""The step of complex-step differentiation, which is exact and needs no gradient formula."""


class VerifiedComparison(NamedTuple):
    has_accuracy_goal: bool
    cross_entropy_steps: int
    has_cross_entropy_converged: bool
    squared_error_steps: int
    has_squared_error_converged: bool


def compute_cross_entropy(logits, y):
    return np.log(1 + np.exp((1 - 2 * y) * logits))


def compute_squared_error(logits, y):
    return (y - 1 / (1 + np.exp(-logits))) ** 2


def verify_loss_comparison(comparison, rows, optimal_model, initial_slope=6):
    row_count, positive_count = rows.total(), sum_over_rows(rows, lambda x, y: y)
    x_mean = sum_over_rows(rows, lambda x, y: x) / row_count
    x, y, row_weights = np.array(
        [(x - x_mean, y, multiplicity / row_count) for (x, y), multiplicity in rows.items()], float
    ).T
    x_std = np.sqrt(row_weights @ x**2)
    standardised_x, slope_sign = x / x_std, 1 if optimal_model.slope > 0 else -1
    target_count = Fraction(85 * row_count, 100)
    has_accuracy_goal = (
        max(positive_count, row_count - positive_count)
        < target_count
        < optimal_model.count_correct(rows)
    )

    def verify_run(training_run, compute_loss):
        trajectory = np.array(
            [
                (model.z.evaluate(float(x_mean)), model.z.slope * x_std)
                for model in training_run.models
            ]
        )
        assert np.allclose(trajectory[0], [0, -initial_slope * slope_sign], atol=1e-5)
        # For a large dataset, only evenly spaced steps are verified.
        step_indices = np.arange(
            0, len(trajectory) - 1, 1 + len(trajectory) * len(standardised_x) // 20_000
        )
        logits = np.clip(
            trajectory[step_indices, :1] + trajectory[step_indices, 1:] * standardised_x, -300, 300
        )
        gradient = row_weights * compute_loss(logits + COMPLEX_STEP * 1j, y).imag / COMPLEX_STEP
        coefficient_updates = trajectory[step_indices + 1] - trajectory[step_indices]
        assert np.allclose(
            coefficient_updates,
            -gradient @ np.array([standardised_x**0, standardised_x]).T,
            rtol=1e-3,
            atol=1e-6,
        )
        if has_accuracy_goal:
            correct_counts = (
                (trajectory[:, :1] + trajectory[:, 1:] * standardised_x > 1e-9) == y
            ) @ (row_weights * row_count)
            has_converged = correct_counts.round() > float(target_count)
        else:
            optimal_p = expit(
                float(optimal_model.evaluate(x_mean)) + float(optimal_model.slope) * x
            )
            intercept, slope = trajectory[[*step_indices, *range(len(trajectory))[-2:]]].T[
                :, :, None
            ]
            deviations = np.abs(expit(intercept + slope * standardised_x) - optimal_p) @ row_weights
            has_converged = (slope[:, 0] * slope_sign > 0) & (
                4 * deviations <= np.abs(optimal_p - positive_count / row_count) @ row_weights
            )
        assert not has_converged[:-1].any()
        assert has_converged[-1] or len(trajectory) - 1 == 2000
        return len(trajectory) - 1, bool(has_converged[-1])

    cross_entropy_result, squared_error_result = (
        verify_run(comparison.cross_entropy_run, compute_cross_entropy),
        verify_run(comparison.squared_error_run, compute_squared_error),
    )
    return VerifiedComparison(has_accuracy_goal, *cross_entropy_result, *squared_error_result)

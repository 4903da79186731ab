"""Logistic and softmax coefficients from scikit-learn, verified and cached.

Importing scikit-learn takes over a second, so it is imported only on a store miss.
"""

import hashlib
import warnings
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from analysis.errors import InputError
from analysis.models.coefficient_store import CoefficientStore
from analysis.types import Booleans, Floats, Integers

SOLVER_TOLERANCE = 1e-14
"""Near machine precision, so that a boundary exactly on a row is recognised as a tie."""
MAX_ITERATIONS = 200
MAX_RESTARTS = 3
TARGET_RELATIVE_GRADIENT = 1e-10
"""A gradient component's target, relative to the sum of its terms' magnitudes."""
MAX_RELATIVE_GRADIENT = 1e-5
"""The limit after the last restart, since rounding of a near-zero loss stalls the line search."""
SATURATED_RESIDUAL = 1e-60
"""A row with a smaller residual contributes nothing to the gradient."""


class ConvergenceError(InputError):
    """The solver did not reach the optimum, so there are no coefficients to use."""


def fit_coefficients(
    features: Floats,
    labels: Floats | Booleans | Integers,
    store: CoefficientStore,
    *,
    inverse_l2_strength: float = np.inf,
    fit_intercept: bool = True,
) -> tuple[Floats, Floats]:
    """Return the intercepts and slopes that minimise the penalised cross-entropy.

    `features` has shape (row_count, feature_count), and `labels` are class indices from 0. The
    results have shapes (score_count,) and (score_count, feature_count), with one score for two
    classes and otherwise one per class. `inverse_l2_strength` is scikit-learn's `C`.

    Raises `ConvergenceError` if the gradient does not vanish.
    """
    features = np.ascontiguousarray(features, dtype=float)
    class_indices = np.asarray(labels, dtype=np.int64)
    solver_parameters = _get_solver_identity(), features.shape, inverse_l2_strength, fit_intercept
    hasher = hashlib.sha256(repr(solver_parameters).encode())
    hasher.update(features.tobytes())
    hasher.update(class_indices.astype(np.uint8).tobytes())
    key = hasher.hexdigest()
    coefficients = store.load(key)
    if coefficients is None:
        coefficients = _solve(features, class_indices, inverse_l2_strength, fit_intercept).ravel()
        store.save(key, coefficients)
    coefficients = coefficients.reshape(-1, 1 + features.shape[1])
    return coefficients[:, 0], coefficients[:, 1:]


@cache
def _get_solver_identity() -> tuple[str, str]:
    """Return the scikit-learn version and a digest of this module, on which every fit depends."""
    return version("scikit-learn"), hashlib.sha256(Path(__file__).read_bytes()).hexdigest()


def _solve(
    features: Floats, labels: Integers, inverse_l2_strength: float, fit_intercept: bool
) -> Floats:
    """Return verified coefficients of shape (score_count, 1 + feature_count), intercepts first.

    `newton-cholesky` gives up when saturated rows have zero curvature, or when distant rows make
    the Hessian ill-conditioned. It is then restarted from where it stopped, without the saturated
    rows and with preconditioned features. Convergence is always checked on all rows.
    """
    basis = np.eye(features.shape[1])
    coefficients = _run_estimator(features, labels, inverse_l2_strength, fit_intercept)
    for restart_count in range(MAX_RESTARTS + 1):
        design_matrix = np.column_stack([np.full(len(features), float(fit_intercept)), features])
        residuals = _compute_residuals(design_matrix, labels, coefficients)
        intercepts, slopes = coefficients[:, 0], coefficients[:, 1:]
        gradient = np.insert(slopes / inverse_l2_strength, 0, 0, axis=1) - residuals @ design_matrix
        is_last_attempt = restart_count == MAX_RESTARTS
        tolerance = MAX_RELATIVE_GRADIENT if is_last_attempt else TARGET_RELATIVE_GRADIENT
        if (np.abs(gradient) <= tolerance * np.abs(residuals) @ np.abs(design_matrix)).all():
            return np.column_stack([intercepts, slopes @ basis.T])
        if is_last_attempt or not np.isfinite(coefficients).all():
            break
        weights = np.abs(residuals).max(axis=0)
        rotation, scales = _compute_principal_axes(features, weights)
        if np.isfinite(inverse_l2_strength):
            # Only a uniform scale preserves the form of the L2 penalty.
            scales = np.full_like(scales, scales[0])
            inverse_l2_strength *= float(scales[0]) ** 2
        features, basis = features @ rotation / scales, basis @ rotation / scales
        is_active = weights > SATURATED_RESIDUAL
        # The estimator needs a row of every class.
        is_active[np.unique(labels, return_index=True)[1]] = True
        coefficients = _run_estimator(
            features[is_active],
            labels[is_active],
            inverse_l2_strength,
            fit_intercept,
            np.column_stack([intercepts, slopes @ rotation * scales]),
        )
    raise ConvergenceError(
        f"Logistic regression on {len(labels):,} rows did not converge in {MAX_RESTARTS} restarts"
        f" of {MAX_ITERATIONS} iterations. Check the table and the outlier for extreme values."
    )


def _compute_principal_axes(features: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the weighted principal axes as columns, and the positive RMS of `features` on each."""
    weighted_features = features * np.sqrt(weights / weights.sum())[:, None]
    _, singular_values, principal_axes = np.linalg.svd(weighted_features, full_matrices=False)
    return principal_axes.T, np.where(singular_values > 0, singular_values, 1.0)


def _run_estimator(
    features: Floats,
    labels: Integers,
    inverse_l2_strength: float,
    fit_intercept: bool,
    initial_coefficients: Floats | None = None,
) -> Floats:
    """Return the coefficients at which `LogisticRegression` stops, whether or not it converged."""
    from sklearn import config_context
    from sklearn.linear_model import LogisticRegression

    estimator = LogisticRegression(
        C=inverse_l2_strength,
        solver="newton-cholesky",
        tol=SOLVER_TOLERANCE,
        max_iter=MAX_ITERATIONS,
        fit_intercept=fit_intercept,
        warm_start=initial_coefficients is not None,
    )
    if initial_coefficients is not None:
        estimator.intercept_ = initial_coefficients[:, 0]
        estimator.coef_ = initial_coefficients[:, 1:]
    # The caller checks convergence. Skipping validation matters for hundreds of small fits.
    with (
        warnings.catch_warnings(action="ignore"),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        estimator.fit(features, labels)
    return np.column_stack([estimator.intercept_, estimator.coef_])


def _compute_residuals(design_matrix: Floats, labels: Integers, coefficients: Floats) -> Floats:
    """Return one-hot `labels` minus probabilities, with shape (score_count, row_count)."""
    scores = coefficients @ design_matrix.T
    if len(coefficients) == 1:
        scores = np.vstack([np.zeros(len(design_matrix)), scores])
    exponentials = np.exp(scores - scores.max(axis=0))
    is_true_class = labels == np.arange(len(scores))[:, None]
    # Summing the other classes gives 1 - p without cancellation as p approaches 1.
    other_probabilities = np.where(is_true_class, 0, exponentials) / exponentials.sum(axis=0)
    residuals = is_true_class * other_probabilities.sum(axis=0) - other_probabilities
    return np.asarray(residuals[-len(coefficients) :])

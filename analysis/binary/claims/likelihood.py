"""Predicates of the likelihood, and of the comparisons between the two losses."""

from analysis.binary.claims import logistic
from analysis.binary.findings import BinaryFindings


def has_sampled_factors(findings: BinaryFindings) -> bool:
    return len(findings.likelihood.sample) < len(findings.dataset)


def has_confident_fit(findings: BinaryFindings) -> bool:
    """Return whether the fit is nearly certain somewhere in the inlier range."""
    return findings.confident_error.is_fitted


def converges_from_flat_start(findings: BinaryFindings) -> bool:
    """Return whether gradient descent from a flat model converges under both losses."""
    if not logistic.has_loss_comparison(findings):
        return False
    runs = findings.comparison.flat_start_losses
    return runs.cross_entropy_run.has_converged and runs.squared_error_run.has_converged


def ties_from_flat_start(findings: BinaryFindings) -> bool:
    if not converges_from_flat_start(findings):
        return False
    runs = findings.comparison.flat_start_losses
    return runs.cross_entropy_run.step_count == runs.squared_error_run.step_count

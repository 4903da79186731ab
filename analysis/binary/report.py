"""The report's fields for a lesson with one feature and two classes."""

import math
from dataclasses import asdict
from typing import Any

from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.models.baseline import summarise_baseline
from analysis.models.losses import compute_total_cross_entropy, compute_total_squared_error
from analysis.models.metrics import count_above_1, count_below_0
from analysis.models.outlier_policy import ScenarioKind
from analysis.models.regression import LogisticModel

MAX_EXPONENT = 700
"""`math.exp` overflows a little above this."""


def build_binary_report(findings: BinaryFindings) -> dict[str, Any]:
    fits, kind = findings.fits, findings.scenario.kind
    return {
        **summarise_baseline(findings.lesson.columns),
        **_summarise_fits(fits.all_rows),
        "with_outlier": _summarise_outlier_fits(fits.with_outlier, kind),
        "with_flipped_outlier": _summarise_outlier_fits(fits.with_flipped_outlier, kind),
    }


def _summarise_outlier_fits(fits: FittedModels, kind: ScenarioKind) -> dict[str, Any] | None:
    if kind == "none":
        return None
    (outlier,) = fits.outliers
    return {
        "scenario": kind,
        "x": outlier.x.tolist(),
        "label": outlier.label,
        **_summarise_fits(fits),
    }


def _summarise_fits(fits: FittedModels) -> dict[str, Any]:
    linear_model, logistic_model = fits.linear, fits.logistic
    return {
        "line": {
            "intercept": linear_model.intercept,
            "slope": linear_model.slope,
            "boundary": linear_model.boundary,
            "correct": fits.linear_confusion.correct_count,
            "below_0": count_below_0(linear_model, fits.dataset),
            "above_1": count_above_1(linear_model, fits.dataset),
            "squared_error": compute_total_squared_error(linear_model, fits.dataset),
            "confusion": asdict(fits.linear_confusion),
        },
        "logistic": {
            "intercept": logistic_model.z.intercept,
            "slope": logistic_model.z.slope,
            "boundary": logistic_model.boundary,
            "correct": fits.logistic_confusion.correct_count,
            "separable": logistic_model.is_separable,
            "odds_ratio": _compute_odds_ratio(logistic_model),
            "cross_entropy": compute_total_cross_entropy(logistic_model, fits.dataset),
            "confusion": asdict(fits.logistic_confusion),
        },
    }


def _compute_odds_ratio(model: LogisticModel) -> float | None:
    """Return the odds ratio per unit of x, or `None` if the slope is penalised or overflows."""
    if model.is_separable or abs(model.z.slope) >= MAX_EXPONENT:
        return None
    return math.exp(model.z.slope)

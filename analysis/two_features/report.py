"""The report's fields for a lesson with two features."""

from dataclasses import asdict
from typing import Any

from analysis.models.baseline import summarise_baseline
from analysis.models.metrics import ConfusionMatrix
from analysis.models.outlier_policy import ScenarioKind
from analysis.two_features.findings import TwoFeatureFindings
from analysis.two_features.fits import FittedModels2D
from analysis.two_features.models import LinearModel2D


def build_two_feature_report(findings: TwoFeatureFindings) -> dict[str, Any]:
    fits, scenario = findings.fits, findings.scenario
    return {
        **summarise_baseline(findings.lesson.columns),
        **_summarise_fits(fits.all_rows),
        "with_outlier": scenario and _summarise_outlier_fits(fits.with_outlier, scenario.kind),
    }


def _summarise_outlier_fits(fits: FittedModels2D, kind: ScenarioKind) -> dict[str, Any]:
    x, second_x = fits.outlier.points.T.tolist()
    return {
        "scenario": kind,
        "x": x,
        "second_x": second_x,
        "label": int(fits.outlier.y[0]),
        **_summarise_fits(fits),
    }


def _summarise_fits(fits: FittedModels2D) -> dict[str, Any]:
    return {
        "line": _summarise_model(fits.linear, fits.linear_confusion),
        "logistic": {
            **_summarise_model(fits.logistic.z, fits.logistic_confusion),
            "separable": fits.logistic.is_separable,
        },
    }


def _summarise_model(model: LinearModel2D, confusion_matrix: ConfusionMatrix) -> dict[str, Any]:
    return {
        "intercept": model.intercept,
        "slopes": model.slopes.tolist(),
        "correct": confusion_matrix.correct_count,
        "confusion": asdict(confusion_matrix),
    }

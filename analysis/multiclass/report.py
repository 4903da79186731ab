"""The report's fields for a lesson with three classes."""

from typing import Any

from analysis.multiclass.findings import MulticlassFindings
from analysis.multiclass.fits import ClassScore
from analysis.multiclass.models import MulticlassLinearModel


def build_multiclass_report(findings: MulticlassFindings) -> dict[str, Any]:
    fits = findings.fits
    return {
        "classes": list(findings.lesson.columns.classes),
        "counts": list(findings.class_sizes),
        "codings": [
            {"codes": list(model.codes), **_summarise_score(score)}
            for model, score in fits.ordinal_scores.items()
        ],
        "lines": _summarise_model(fits.one_vs_rest, fits.one_vs_rest_score),
        "softmax": _summarise_model(fits.softmax, fits.softmax_score),
    }


def _summarise_model(model: MulticlassLinearModel, score: ClassScore) -> dict[str, Any]:
    return {
        "intercepts": [line.intercept for line in model.lines],
        "slopes": [line.slope for line in model.lines],
        **_summarise_score(score),
    }


def _summarise_score(score: ClassScore) -> dict[str, Any]:
    return {"correct": score.correct_count, "found": list(score.correct_by_class)}

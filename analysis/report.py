"""The findings as JSON-serialisable data, for `numbers --json` and the Python interface."""

from typing import Any

from analysis.kinds import AnyFindings, build_findings, get_lesson_kind
from analysis.lessons.lesson import Lesson
from analysis.models.coefficient_store import NO_STORE, CoefficientStore


def build_report(lesson: Lesson, store: CoefficientStore = NO_STORE) -> dict[str, Any]:
    return summarise_findings(build_findings(lesson, store))


def summarise_findings(findings: AnyFindings) -> dict[str, Any]:
    """Return the report of `findings`. Its top-level fits include any held-back rows."""
    kind, columns = get_lesson_kind(findings.lesson), findings.lesson.columns
    return {
        "kind": kind.name,
        "x": columns.x_name if kind.feature_count == 1 else [columns.x_name, columns.second_name],
        "y": columns.y_name,
        "rows_used": len(columns.x),
        "rows_dropped": sum(columns.dropped.values()),
        **kind.build_report(findings),
    }

"""The editor's explanation of a lesson: what its data shows, and its outlier scenario."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from analysis.binary.findings import BinaryFindings
from analysis.kinds import AnyFindings
from analysis.models.interval import Interval
from analysis.models.metrics import count_out_of_bounds
from analysis.multiclass.findings import MulticlassFindings
from analysis.two_features.findings import TwoFeatureFindings
from analysis.types import Floats
from why_sigmoid.editor.plot_data import build_plot
from why_sigmoid.editor.table_overview import summarise_columns
from why_sigmoid.narration.script import Script
from why_sigmoid.summary import TwoClassFindings, explain_scenario, get_scenario_kind

SCENARIO_LABELS = {
    "auto": "Automatic",
    "given": "The lesson’s own outlier",
    "observed": "The table’s own far rows",
    "hypothetical": "Suppose more rows, past the edge",
    "typo": "Suppose a typing error",
    "none": "No outlier",
}
AUTOMATIC_CHOICE_REASONS = {
    "observed": "They move the line’s boundary much more than the sigmoid’s.",
    "hypothetical": "None of the table’s own rows clearly moves the line’s boundary alone.",
    "typo": "Neither the table’s own rows nor plausible new ones clearly move the line alone.",
}
"""Why `auto` selects each kind: `select_scenario` found no effect for the kinds that it prefers."""
MULTICLASS_REASONS = {
    "two_classes_lost": "With a line to each class, two of the classes are never found.",
    "class_lost": "With a line to each class, no row of “{name}” is found.",
    "class_partly_lost": "With a line to each class, many rows of “{name}” are missed.",
    "no_class_lost": "With a line to each class, no class is lost in this table.",
}
"""The result of the one-vs-rest fit, by the claim that selects it."""


def describe_story(findings: AnyFindings, script: Script) -> dict[str, Any]:
    """Return the summary, scenario, scenario options and plot of `findings`, JSON-serialisable."""
    ranges = (
        findings.valid_ranges
        if isinstance(findings, TwoFeatureFindings)
        else (findings.valid_range, None)
    )
    story = {
        "summary": [*summarise_columns(findings.lesson.columns), *_summarise_fits(findings)],
        "plot": _build_story_plot(findings, script),
        "limits": _list_limits(ranges[0]),
        "second_limits": _list_limits(ranges[1]),
    }
    if isinstance(findings, MulticlassFindings):
        reason = _explain_multiclass_story(findings, script)
        return story | {"scenario": None, "reason": reason, "options": [], "outlier": None}
    kind = get_scenario_kind(findings)
    return story | {
        "scenario": kind,
        "reason": " ".join(_explain_two_class_story(findings)),
        "options": _list_scenario_options(findings),
        "outlier": None if kind == "none" else _describe_outlier(findings),
    }


def _summarise_fits(findings: AnyFindings) -> Iterator[str]:
    """Yield sentences on the fits to the whole table, including any held-back rows."""
    row_count = len(findings.lesson.columns.x)
    if isinstance(findings, MulticlassFindings):
        yield (
            f"A line to each class gets {findings.fits.one_vs_rest_score.correct_count:,} of"
            f" {row_count:,} rows right, and softmax gets"
            f" {findings.fits.softmax_score.correct_count:,}."
        )
        return
    models, positive_count = findings.fits.all_rows, int(findings.lesson.columns.y.sum())
    yield (
        f"The {findings.lesson.kind} gets {models.linear_confusion.correct_count:,} of"
        f" {row_count:,} rows right, and the sigmoid {models.logistic_confusion.correct_count:,}."
        f" Always guessing one class gets {max(positive_count, row_count - positive_count):,}."
    )
    if isinstance(findings, BinaryFindings):
        fits = findings.fits.all_rows
        if invalid_count := count_out_of_bounds(fits.linear, fits.dataset):
            yield f"For {_format_rows(invalid_count)}, the line’s “probability” is outside 0 to 1."
        else:
            yield "The line stays between 0 and 1 on every row of the table."


def _explain_two_class_story(findings: TwoClassFindings) -> Iterator[str]:
    kind = get_scenario_kind(findings)
    yield explain_scenario(findings)
    if kind == "none":
        yield "So the film has no outlier story."
        return
    outlier_config = findings.lesson.config.outlier
    is_unrestricted = outlier_config.requested_kind == "auto" and outlier_config.label is None
    if is_unrestricted and kind in AUTOMATIC_CHOICE_REASONS:
        yield AUTOMATIC_CHOICE_REASONS[kind]
    original_count, refitted_count = _count_correct_rows(findings)
    verb = "still gets" if refitted_count == original_count else "gets"
    yield (
        f"The {findings.lesson.kind} gets {original_count:,} of {len(findings.dataset):,} rows"
        f" right. With {_format_rows(len(findings.outlier))} added, it {verb} {refitted_count:,}"
        " of them."
    )


def _count_correct_rows(findings: TwoClassFindings) -> tuple[int, int]:
    """Return how many rows of `findings.dataset` the linear fit classifies correctly, when it is
    fitted without and with the outlier.
    """
    original_count = findings.fits.without_outlier.linear_confusion.correct_count
    if isinstance(findings, BinaryFindings):
        return original_count, original_count - findings.influence.lost_row_count
    return original_count, findings.influence.linear_confusion.correct_count


def _explain_multiclass_story(findings: MulticlassFindings, script: Script) -> str:
    results = (text for name, text in MULTICLASS_REASONS.items() if script.claims[name])
    result = next(results, "").format(name=script.nouns.classes[findings.weakest_class])
    return (
        f"A film of three classes has no outlier: it compares lines with softmax. {result}".strip()
    )


def _list_scenario_options(findings: TwoClassFindings) -> list[dict[str, Any]]:
    config = findings.lesson.config.outlier
    return [
        {
            "value": kind,
            "label": SCENARIO_LABELS["given" if kind == "auto" and config.x else kind],
            "is_selected": kind == config.requested_kind,
        }
        for kind in ("auto", *findings.available_scenarios, "none")
    ]


def _describe_outlier(findings: TwoClassFindings) -> dict[str, Any]:
    """Return the outlier's label, and the coordinates of each of its rows."""
    points: Floats
    if isinstance(findings, BinaryFindings):
        points, label = findings.outlier.x[:, np.newaxis], findings.outlier.label
    else:
        points, label = findings.outlier.points, int(findings.outlier.y[0])
    x, *other_features = points.T.tolist()
    second_x = other_features[0] if other_features else []
    return {"x": x, "second_x": second_x, "label": label}


def _build_story_plot(findings: AnyFindings, script: Script) -> dict[str, Any]:
    nouns, dataset = script.nouns, findings.dataset
    features = (
        findings.dataset.points
        if isinstance(findings, TwoFeatureFindings)
        else findings.dataset.x[:, np.newaxis]
    )
    lines = []
    if isinstance(findings, BinaryFindings):
        lines.append(findings.fits.without_outlier.linear)
        if findings.scenario.kind != "none":
            lines.append(findings.fits.with_outlier.linear)
    feature_names = nouns.feature, nouns.second_feature
    return build_plot(
        features, dataset.y.astype(int), feature_names, nouns.outcome, nouns.classes, *lines
    )


def _list_limits(interval: Interval | None) -> list[float | None]:
    """Return the ends of `interval`, with `None` for an infinite or missing one."""
    return [float(end) if np.isfinite(end) else None for end in interval or (-np.inf, np.inf)]


def _format_rows(row_count: int) -> str:
    return "1 row" if row_count == 1 else f"{row_count:,} rows"

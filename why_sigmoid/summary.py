"""Plain-text summaries of a lesson's data and fits."""

from collections.abc import Iterator, Mapping
from functools import singledispatch
from typing import Any

from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.kinds import BINARY_KIND, AnyFindings
from analysis.models.metrics import count_out_of_bounds
from analysis.models.outlier_policy import ScenarioKind
from analysis.multiclass.findings import MulticlassFindings
from analysis.report import summarise_findings
from analysis.tables.columns import Columns
from analysis.text import normalise_text
from analysis.two_features.findings import TwoFeatureFindings
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.number_format import MINUS, format_significant
from why_sigmoid.narration.script import Script

TwoClassFindings = BinaryFindings | TwoFeatureFindings

SEPARABLE_NOTE = " (the classes separate, so its steepness is capped)"
SCENARIO_REASONS = {
    "given": "The lesson names its own outlier.",
    "observed": "The table’s own far rows are held back, and then brought in.",
    "hypothetical": "The film supposes more rows, past the edge of the table.",
    "typo": "The film supposes that one value is typed ten times too large.",
    "none": "The lesson’s settings leave the outlier out.",
}
NO_OUTLIER_REASONS = {
    "has_no_room": "The feature’s limits leave no room for a far value.",
    "line_resists": "Plausible far values would hardly move the line’s boundary.",
    "both_models_move": "Plausible far values would move both models’ boundaries.",
    "needs_no_outlier": "No plausible outlier clearly moves the linear fit alone.",
}
"""A more specific reason for the scenario `none`, by the claim that selects it."""


def format_data_summary(columns: Columns) -> str:
    if columns.codes is None:
        positive_count, negative_count = int(columns.y.sum()), int((~columns.y).sum())
        classes_text = (
            f"Class 1: {columns.positive} ({positive_count:,})."
            f" Class 0: {columns.negative} ({negative_count:,})"
        )
    else:
        class_sizes = (
            (name, (columns.codes == class_code).sum())
            for class_code, name in enumerate(columns.classes)
        )
        classes_text = "Classes: " + ", ".join(
            f"{name} ({class_size:,})" for name, class_size in class_sizes
        )
    features_text = f"Feature: {columns.x_name}"
    if columns.second_x is not None:
        features_text = f"Features: {columns.x_name} and {columns.second_name}"
    dropped_text = ", ".join(
        f"{row_count:,} {reason}" for reason, row_count in columns.dropped.items()
    )
    lines = [
        f"{features_text}. Label: {columns.y_name}.",
        f"{classes_text}.",
        f"Rows used: {len(columns.y):,}. Dropped: {dropped_text or 'none'}.",
        *columns.notes,
    ]
    return "\n".join(map(normalise_text, lines))


def get_scenario_kind(findings: TwoClassFindings) -> ScenarioKind:
    return findings.scenario.kind if findings.scenario else "none"


def explain_scenario(findings: TwoClassFindings) -> str:
    """Return one sentence on where the outlier comes from, or on why there is none."""
    kind = get_scenario_kind(findings)
    claims: Mapping[str, bool] = (
        BINARY_KIND.build_claims(findings)
        if isinstance(findings, BinaryFindings)
        else {"needs_no_outlier": findings.lesson.config.outlier.requested_kind == "auto"}
    )
    reasons = (
        reason for name, reason in NO_OUTLIER_REASONS.items() if kind == "none" and claims.get(name)
    )
    return next(reasons, SCENARIO_REASONS[kind])


def format_fit_summary(findings: AnyFindings) -> str:
    return "\n".join(_format_fits(findings))


@singledispatch
def _format_fits(findings: object) -> Iterator[str]:
    raise NotImplementedError(f"No summary is registered for {type(findings).__name__}.")


@_format_fits.register
def _format_binary_fits(findings: BinaryFindings) -> Iterator[str]:
    script = Script(findings, Language.load())
    formatter, class_names, fits = script.formatter, script.nouns.classes, findings.fits

    def format_boundary(x: float | None) -> str:
        return "boundary none" if x is None else f"boundary {formatter.format_computed(x)}"

    def format_models(models: FittedModels) -> Iterator[str]:
        row_count = len(models.dataset)
        linear_score = _format_score(models.linear_confusion.correct_count, row_count)
        logistic_score = _format_score(models.logistic_confusion.correct_count, row_count)
        note = SEPARABLE_NOTE * models.logistic.is_separable
        yield f"  Line      ŷ = {' '.join(formatter.format_equation(models.linear))}".rstrip()
        yield (
            f"            {format_boundary(models.linear.boundary)}, {linear_score},"
            f" {count_out_of_bounds(models.linear, models.dataset):,} outside 0 to 1"
        )
        yield f"  Logistic  {format_boundary(models.logistic.boundary)}, {logistic_score}{note}"

    def describe_outlier(models: FittedModels) -> str:
        (outlier_group,) = models.outliers
        x_labels = [
            formatter.format_exact(x) for x in sorted({outlier_group.x[0], outlier_group.x[-1]})
        ]
        count_prefix = f"{len(outlier_group):,} at " * (len(outlier_group) > 1)
        return f"{count_prefix}{' to '.join(x_labels)}, {class_names[outlier_group.label]}"

    dataset = fits.all_rows.base_dataset
    majority_label = int(dataset.count_rows(1) > dataset.count_rows(0))
    baseline_score = _format_score(dataset.count_rows(majority_label), len(dataset))
    yield f"Always “{class_names[majority_label]}”: {baseline_score}"
    yield "The table alone"
    yield from format_models(fits.all_rows)
    yield _format_scenario(findings)
    if not script.claims["has_outlier"]:
        return
    if len(findings.dataset) < len(dataset):
        yield "Without its own outlier, as the film starts"
        yield from format_models(fits.without_outlier)
    yield f"With the outlier ({describe_outlier(fits.with_outlier)})"
    yield from format_models(fits.with_outlier)
    yield f"With its label flipped ({describe_outlier(fits.with_flipped_outlier)})"
    yield from format_models(fits.with_flipped_outlier)


@_format_fits.register
def _format_two_feature_fits(findings: TwoFeatureFindings) -> Iterator[str]:
    report = summarise_findings(findings)

    def format_term(slope: float, feature_name: str) -> str:
        sign = MINUS if slope < 0 else "+"
        return f" {sign} {format_significant(abs(slope), 4)} × {normalise_text(feature_name)}"

    def format_models(models: dict[str, Any]) -> Iterator[str]:
        for prefix, model in ("Plane     ŷ", models["line"]), ("Logistic  z", models["logistic"]):
            terms_text = "".join(map(format_term, model["slopes"], report["x"]))
            score_text = _format_score(model["correct"], sum(model["confusion"].values()))
            yield f"  {prefix} = {format_significant(model['intercept'], 4)}{terms_text}"
            yield f"            {score_text}{SEPARABLE_NOTE * model.get('separable', False)}"

    baseline = report["baseline"]
    majority_name = normalise_text(report["positive" if baseline["label"] else "negative"])
    yield f"Always “{majority_name}”: {_format_score(baseline['correct'], report['rows_used'])}"
    yield "The table alone"
    yield from format_models(report)
    yield _format_scenario(findings)
    if outlier_report := report["with_outlier"]:
        yield "With the outliers" if len(outlier_report["x"]) > 1 else "With the outlier"
        yield from format_models(outlier_report)


@_format_fits.register
def _format_multiclass_fits(findings: MulticlassFindings) -> Iterator[str]:
    report = summarise_findings(findings)

    def format_scores(model: dict[str, Any]) -> str:
        class_results = zip(report["classes"], model["found"], report["counts"], strict=True)
        class_scores = ", ".join(
            f"{normalise_text(name)} {correct_count:,} of {row_count:,}"
            for name, correct_count, row_count in class_results
        )
        return f"{_format_score(model['correct'], report['rows_used'])}: {class_scores}"

    for coding in report["codings"]:
        yield f"One line, coded {', '.join(map(str, coding['codes']))}  {format_scores(coding)}"
    yield f"A line to each class     {format_scores(report['lines'])}"
    yield f"Softmax                  {format_scores(report['softmax'])}"


def _format_scenario(findings: TwoClassFindings) -> str:
    return f"Outlier scenario: {get_scenario_kind(findings)}. {explain_scenario(findings)}"


def _format_score(correct_count: int, row_count: int) -> str:
    return f"{correct_count:,} of {row_count:,} right"

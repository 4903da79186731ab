"""Predicates of the lesson's rows, labels and configuration."""

from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import is_built_in_or_copy

MAX_SPARSE_ROW_COUNT = 60
MIN_IMBALANCE = 0.65
"""The majority fraction from which the constant baseline has a deceptively high accuracy."""


def is_dense(findings: BinaryFindings) -> bool:
    return len(findings.dataset) > MAX_SPARSE_ROW_COUNT


def is_imbalanced(findings: BinaryFindings) -> bool:
    majority_count = findings.dataset.count_rows(findings.line.majority_label)
    return majority_count / len(findings.dataset) >= MIN_IMBALANCE


def has_cutoff(findings: BinaryFindings) -> bool:
    return findings.lesson.columns.measure is not None


def has_configured_range(findings: BinaryFindings) -> bool:
    return findings.lesson.config.data.range is not None


def has_manual_boundary(findings: BinaryFindings) -> bool:
    return findings.line.manual_model is not None


def has_rows_outside_inlier_range(findings: BinaryFindings) -> bool:
    dataset = findings.dataset
    return dataset.inlier_range != (dataset.x_min, dataset.x_max)


def has_unnamed_binary_labels(findings: BinaryFindings) -> bool:
    """Return whether the labels are 1 and 0, and the lesson names neither class."""
    words = findings.lesson.config.words
    return (words.positive, words.negative) == (None, None) and _get_labels(findings) == ["1", "0"]


def has_unnamed_labels_and_outcome(findings: BinaryFindings) -> bool:
    lesson = findings.lesson
    outcome_name = lesson.config.words.outcome or lesson.columns.y_name
    return has_unnamed_binary_labels(findings) and outcome_name == "y"


def has_unnamed_integer_labels(findings: BinaryFindings) -> bool:
    """Return whether the labels are integers other than 1 and 0, and neither class is named."""
    labels, words = _get_labels(findings), findings.lesson.config.words
    are_integers = all(label.lstrip("+-−").isdigit() for label in labels)
    return are_integers and labels != ["1", "0"] and not (words.positive or words.negative)


def _get_labels(findings: BinaryFindings) -> list[str]:
    columns = findings.lesson.columns
    return [label.removesuffix(".0") for label in (columns.positive, columns.negative)]


def is_user_lesson(findings: BinaryFindings) -> bool:
    return not is_built_in_or_copy(findings.lesson)

"""Confusion matrices and out-of-bounds counts, by binary search in the sorted label groups."""

from dataclasses import dataclass

from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.regression import DEFAULT_THRESHOLD, BinaryModel, LinearModel
from analysis.types import Booleans, Floats


@dataclass(frozen=True)
class ConfusionMatrix:
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def correct_count(self) -> int:
        return self.true_positives + self.true_negatives

    @property
    def error_count(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def predicted_positive_count(self) -> int:
        return self.true_positives + self.false_positives


def compute_confusion_matrix(
    model: BinaryModel, dataset: Dataset, threshold: float = DEFAULT_THRESHOLD
) -> ConfusionMatrix:
    """Return the confusion matrix of `model` on `dataset`. Rows at `threshold` are class 0."""
    predicted_positives = [0, 0]
    for group in dataset.groups:
        predicted_positives[group.label] += _count_above(model, threshold, group, dataset.tolerance)
    false_positives, true_positives = predicted_positives
    return ConfusionMatrix(
        true_positives,
        false_positives,
        dataset.count_rows(1) - true_positives,
        dataset.count_rows(0) - false_positives,
    )


def predict_positive(
    model: BinaryModel, x: Floats, dataset: Dataset, threshold: float = DEFAULT_THRESHOLD
) -> Booleans:
    """Return `model.predict(x)` with ties resolved as in the confusion matrix of `dataset`."""
    return model.predict(x, threshold, dataset.tolerance)


def predicts_single_class(model: BinaryModel, dataset: Dataset) -> bool:
    return compute_confusion_matrix(model, dataset).predicted_positive_count in (0, len(dataset))


def count_above_1(line: LinearModel, dataset: Dataset) -> int:
    return sum(_count_above(line, 1.0, group, dataset.tolerance) for group in dataset.groups)


def count_below_0(line: LinearModel, dataset: Dataset) -> int:
    return count_above_1(line.swap_labels(), dataset)


def count_out_of_bounds(line: LinearModel, dataset: Dataset) -> int:
    return count_below_0(line, dataset) + count_above_1(line, dataset)


def _count_above(model: BinaryModel, threshold: float, group: LabelGroup, tolerance: float) -> int:
    boundary = model.find_crossing(threshold)
    if boundary is None:
        return len(group) * int(model.predict(group.x[:1], threshold)[0])
    if model.linear_predictor.slope > 0:
        return len(group) - int(group.x.searchsorted(boundary + tolerance, "right"))
    return int(group.x.searchsorted(boundary - tolerance, "left"))

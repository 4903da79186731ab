"""Squared error and cross-entropy, for one prediction, a label group or a dataset."""

import numpy as np

from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.regression import FloatOrArray, LinearModel, LogisticModel

EXAMPLE_PREDICTIONS = (0.999, 0.9, 0.5, 0.001)
"""Predictions for a positive row at which the film compares the two losses."""


def compute_squared_error(prediction: FloatOrArray) -> FloatOrArray:
    """Return the squared error of `prediction` for a row whose label is 1."""
    return (1 - prediction) ** 2


def compute_cross_entropy(prediction: FloatOrArray) -> FloatOrArray:
    """Return the cross-entropy of `prediction`, in nats, for a row whose label is 1."""
    loss: FloatOrArray = -np.log(prediction)
    return loss


def compute_group_squared_error(model: LinearModel, group: LabelGroup) -> float:
    return (
        len(group) * (model.evaluate(group.mean) - group.label) ** 2
        + model.slope**2 * group.sum_of_squares
    )


def compute_total_squared_error(model: LinearModel, dataset: Dataset) -> float:
    return sum(compute_group_squared_error(model, group) for group in dataset.groups)


def compute_group_cross_entropy(model: LogisticModel, group: LabelGroup) -> float:
    logits = model.z.evaluate(group.x)
    negative_margin = -logits if group.label else logits
    return float(np.sum(np.maximum(negative_margin, 0) + np.log1p(np.exp(-np.abs(logits)))))


def compute_total_cross_entropy(model: LogisticModel, dataset: Dataset) -> float:
    return sum(compute_group_cross_entropy(model, group) for group in dataset.groups)

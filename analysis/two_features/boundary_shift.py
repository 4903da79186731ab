"""Rotation and translation of a two-feature decision boundary, on standardised axes."""

import numpy as np

from analysis.two_features.dataset import Dataset2D
from analysis.two_features.models import BinaryModel2D

MIN_VISIBLE_ROTATION = 8.0
"""The smallest boundary rotation that counts as visible, in degrees on standardised axes."""


def compute_rotation(
    original_model: BinaryModel2D, refitted_model: BinaryModel2D, dataset: Dataset2D
) -> float | None:
    """Return the angle between the boundaries' normals in degrees, or `None` for a flat model.

    Above 90, the classes have exchanged sides.
    """
    original_normal, refitted_normal = (
        complex(*model.decision_function.slopes * dataset.std)
        for model in (original_model, refitted_model)
    )
    return (
        abs(float(np.angle(refitted_normal / original_normal, deg=True)))
        if original_normal and refitted_normal
        else None
    )


def compute_translation(
    original_model: BinaryModel2D, refitted_model: BinaryModel2D, dataset: Dataset2D
) -> float | None:
    """Return the change in the boundary's distance from the centre of `dataset`.

    The unit is one standard deviation. The result is `None` if either model is flat.
    """
    if compute_rotation(original_model, refitted_model, dataset) is None:
        return None
    original_distance, refitted_distance = (
        float(
            decision_function.evaluate(dataset.centre)
            / np.linalg.norm(decision_function.slopes * dataset.std)
        )
        for decision_function in (
            original_model.decision_function,
            refitted_model.decision_function,
        )
    )
    return abs(refitted_distance - original_distance)

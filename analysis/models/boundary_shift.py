"""Unit-free measures of how far the decision boundary of a one-feature model moves."""

from typing import Literal

from analysis.models.dataset import Dataset
from analysis.models.regression import BinaryModel

MAX_NEGLIGIBLE_SHIFT = 0.01
MIN_VISIBLE_SHIFT = 0.08

ShiftKind = Literal["stable", "shifted", "undefined"]


def compute_relative_shift(
    original_model: BinaryModel, refitted_model: BinaryModel, dataset: Dataset
) -> float | None:
    """Return the signed shift of the boundary, or `None` if either model has no boundary.

    The unit is the inlier span of `dataset` or, if larger, a boundary's distance from the middle
    of the inlier range, because a distant boundary is printed with fewer decimals.
    """
    if original_model.boundary is None or refitted_model.boundary is None:
        return None
    inlier_min, inlier_max = dataset.inlier_range
    distances = (
        abs(x - (inlier_min + inlier_max) / 2)
        for x in (original_model.boundary, refitted_model.boundary)
    )
    return (refitted_model.boundary - original_model.boundary) / max(
        inlier_max - inlier_min, *distances
    )


def classify_shift(
    original_model: BinaryModel, refitted_model: BinaryModel, dataset: Dataset
) -> ShiftKind:
    """Return `shifted` if the absolute relative shift from `original_model` to `refitted_model` is
    at least `MAX_NEGLIGIBLE_SHIFT`, and otherwise `stable`.

    Return `undefined` if either has no boundary, or a negligible shift reverses the slope's sign.
    """
    relative_shift = compute_relative_shift(original_model, refitted_model, dataset)
    if relative_shift is not None and abs(relative_shift) >= MAX_NEGLIGIBLE_SHIFT:
        return "shifted"
    return (
        "undefined"
        if relative_shift is None or have_opposite_slopes(original_model, refitted_model)
        else "stable"
    )


def have_opposite_slopes(first_model: BinaryModel, second_model: BinaryModel) -> bool:
    slopes = first_model.linear_predictor.slope, second_model.linear_predictor.slope
    return min(slopes) < 0 < max(slopes)


def compute_clamped_shift(
    original_model: BinaryModel, refitted_model: BinaryModel, dataset: Dataset
) -> float:
    """Return the absolute shift of the boundary, clamped to the inlier range of `dataset`, in
    inlier spans. It is 0 if `original_model` or `refitted_model` has no boundary.
    """
    if original_model.boundary is None or refitted_model.boundary is None:
        return 0.0
    inlier_min, inlier_max = dataset.inlier_range
    original_x, refitted_x = (
        min(max(x, inlier_min), inlier_max)
        for x in (original_model.boundary, refitted_model.boundary)
    )
    return abs(refitted_x - original_x) / (inlier_max - inlier_min)


def is_shift_visible(
    original_model: BinaryModel, refitted_model: BinaryModel, dataset: Dataset
) -> bool:
    return compute_clamped_shift(original_model, refitted_model, dataset) >= MIN_VISIBLE_SHIFT

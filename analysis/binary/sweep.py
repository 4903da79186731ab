"""Refits of both models with the outlier at a grid of x values, under either label."""

import math
from collections.abc import Iterator

from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.models.dataset import LabelGroup
from analysis.rounding import compute_round_step, round_to_step

MAX_STEP_COUNT, MIN_STEP_COUNT = 200, 10
ROW_BUDGET = 600_000
"""The limit on row count times step count, since each logistic fit iterates over every row."""
OVERSHOOT_FRACTION = 0.2
"""The grid's extent past the outlier, as a fraction of its distance from the data's far end."""


def compute_positions(findings: BinaryFindings) -> list[float]:
    """Return sorted, rounded x values across the data and past the outlier, in the valid range.

    The outlier's own x is always included.
    """
    outlier_x, (sweep_min, sweep_max) = float(findings.outlier.x[0]), findings.dataset.inlier_range
    overshoot_x = outlier_x + OVERSHOOT_FRACTION * (
        outlier_x - sweep_min
        if outlier_x > sweep_max
        else outlier_x - sweep_max
        if outlier_x < sweep_min
        else 0
    )
    min_x, max_x = findings.valid_range
    max_x -= float(findings.outlier.x[-1]) - outlier_x
    sweep_min, sweep_max = (
        max(min(sweep_min, overshoot_x), min_x),
        min(max(sweep_max, overshoot_x), max_x),
    )
    if sweep_max <= sweep_min:
        return [outlier_x]
    step_count = min(max(ROW_BUDGET // len(findings.dataset), MIN_STEP_COUNT), MAX_STEP_COUNT)
    # Rounding shrinks a step by a factor of at most 2.5, which keeps the grid within `step_count`.
    step = compute_round_step(2.5 * (sweep_max - sweep_min) / step_count)
    grid = (
        round_to_step(index * step, step)
        for index in range(math.ceil(sweep_min / step), math.floor(sweep_max / step) + 1)
    )
    return sorted({outlier_x, *(x for x in grid if abs(x - outlier_x) > step / 2)})


def iter_refits(findings: BinaryFindings, outlier_x: float) -> Iterator[FittedModels]:
    """Yield the fits with the outlier at `outlier_x`, labelled 0 and then 1.

    A group of outliers is translated so that its smallest x is `outlier_x`.
    """
    x = findings.outlier.x
    for label in 0, 1:
        if (outlier_x, label) == (x[0], findings.outlier.label):
            yield findings.fits.with_outlier
        else:
            yield findings.fits.without_outlier.refit_with(
                LabelGroup.from_values(label, outlier_x + (x - x[0]))
            )

"""Default x values at which the film evaluates the line."""

import numpy as np

from analysis.models.dataset import Dataset
from analysis.models.feature_values import FeatureValues
from analysis.models.regression import LinearModel
from analysis.rounding import compute_round_step, count_decimals, round_to_step
from analysis.types import Floats

IN_BOUNDS_TARGET = 0.7
OUT_OF_BOUNDS_TARGETS = (-0.15, 1.15)
MIN_OVERSHOOT = 0.005
"""The distance outside [0, 1] from which a row's prediction rounds to an impossible percentage."""
MIN_HYPOTHETICAL_OVERSHOOT = 0.02


def list_row_values(dataset: Dataset) -> Floats:
    """Return the distinct x values in the inlier range, rounded to the film's precision."""
    x, (inlier_min, inlier_max) = dataset.x, dataset.inlier_range
    decimal_places = max(count_decimals(dataset.inlier_span), 0)
    return np.unique(x[(x >= inlier_min) & (x <= inlier_max)].round(decimal_places))


def select_probes(
    dataset: Dataset, line: LinearModel, x_range: tuple[float, float]
) -> tuple[float, ...]:
    """Return up to three x values in `x_range`: where `line` is in (0, 1), < 0 and > 1.

    Each is a value that the feature can take. The last two are rows' values where possible.
    """
    inlier_min, inlier_max = dataset.inlier_range
    inlier_span = inlier_max - inlier_min
    rounding_step = compute_round_step(inlier_span / 15)
    snap = FeatureValues.from_dataset(dataset).snap
    if not line.slope:
        return (snap(round_to_step((inlier_min + inlier_max) / 2, rounding_step)),)

    def solve_for_x(y: float) -> float:
        return line.centre + (y - line.value_at_centre) / line.slope

    def compute_overshoot(x: float, target_y: float) -> float:
        return line.evaluate(x) - 1 if target_y > 1 else -line.evaluate(x)

    def list_row_candidates(target_y: float) -> list[float]:
        """Return the rows' values beyond the bound, by distance from `target_y`."""
        x = list_row_values(dataset)
        outputs = line.evaluate(x)
        x = x[outputs > 1 + MIN_OVERSHOOT if target_y > 1 else outputs < -MIN_OVERSHOOT]
        return list(x[np.argsort(np.abs(x - solve_for_x(target_y)), kind="stable")].tolist())

    def list_hypothetical_candidates(target_y: float) -> list[float]:
        target_x, bound_x = solve_for_x(target_y), solve_for_x(round(target_y))
        edge_x = inlier_max if target_x > line.centre else inlier_min
        coarse_step = max(rounding_step, compute_round_step(abs(target_x - bound_x) / 3))
        candidates = [round_to_step(target_x, coarse_step), round_to_step(edge_x, rounding_step)]
        if abs(edge_x - line.centre) < abs(target_x - line.centre):
            candidates.reverse()
        inward_step = rounding_step if target_x < line.centre else -rounding_step
        candidates.append(round_to_step(x_range[inward_step < 0] + inward_step / 2, rounding_step))
        return [
            x
            for x in map(snap, candidates)
            if compute_overshoot(x, target_y) > MIN_HYPOTHETICAL_OVERSHOOT
        ]

    in_bounds_x = snap(
        round_to_step(
            min(
                max(solve_for_x(IN_BOUNDS_TARGET), inlier_min + inlier_span / 10),
                inlier_max - inlier_span / 10,
            ),
            rounding_step,
        )
    )
    centre_x = min(max(snap(round_to_step(line.centre, rounding_step)), x_range[0]), x_range[1])
    probes = [in_bounds_x if 0 < line.evaluate(in_bounds_x) < 1 else centre_x]
    for y in OUT_OF_BOUNDS_TARGETS:
        candidates = list_row_candidates(y) + list_hypothetical_candidates(y)
        probes += next(([x] for x in candidates if x_range[0] <= x <= x_range[1]), [])
    return tuple(probes)

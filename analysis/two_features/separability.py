"""Linear separability of two classes of points, decided by a linear programme."""

import numpy as np

from analysis.two_features.models import TIE_TOLERANCE
from analysis.types import Booleans, Floats

MIN_HULL_POINTS = 100
"""For fewer points, computing their convex hull saves no time."""


def is_linearly_separable(points: Floats, y: Booleans, *, strictly: bool) -> bool:
    """Return whether a hyperplane separates the classes `y` of the whitened `points`.

    Unless `strictly` is set, some of the points may lie on the hyperplane.
    """
    from scipy.optimize import linprog

    positive_points, negative_points = (
        np.insert(_get_hull_points(points[mask]), 0, 1, axis=1) for mask in (y, ~y)
    )
    signed_rows = np.vstack([positive_points, -negative_points])
    row_count, coefficient_count = signed_rows.shape
    # The variables are the hyperplane's coefficients, then the minimum margin.
    if strictly:
        objective = np.append(np.zeros(coefficient_count), 1)
    else:
        objective = np.append(signed_rows.sum(axis=0), 0)
    solver_result = linprog(
        -objective,
        A_ub=np.column_stack([-signed_rows, np.ones(row_count)]),
        b_ub=np.zeros(row_count),
        bounds=[(-1, 1)] * coefficient_count + [(0, 1)],
        options={"primal_feasibility_tolerance": 1e-10},
    )
    return bool(solver_result.success and -solver_result.fun > 10 * TIE_TOLERANCE)


def _get_hull_points(points: Floats) -> Floats:
    """Return a subset of `points` that has the same convex hull."""
    from scipy.spatial import ConvexHull

    if points.shape[1] == 1:
        return np.array([points.min(axis=0), points.max(axis=0)])
    if len(points) < MIN_HULL_POINTS or not np.ptp(points, axis=0).any():
        return points[:MIN_HULL_POINTS]
    return np.asarray(points[ConvexHull(points, qhull_options="QJ").vertices])

"""The data of the editor's scatter plot, aggregated so that its size is bounded."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.models.regression import LinearModel
from analysis.types import Floats, Integers

MAX_POINT_COUNT = 600
MAX_GRID_SIZE = 512
GRID_REDUCTION_FACTOR = 0.8


def build_plot(
    features: Floats,
    labels: Integers,
    feature_names: Sequence[str],
    outcome_name: str,
    class_names: Sequence[str],
    line: LinearModel | None = None,
    line_with_outlier: LinearModel | None = None,
) -> dict[str, Any]:
    """Return the JSON-serialisable plot of `features`, with shape (rows, 1 or 2), and the class
    indices `labels`. Each point is `[x, second_x or None, class index, row count]`.
    """
    has_second_feature = features.shape[1] == 2
    rows, row_counts = _aggregate_rows(np.column_stack([features, labels]))
    return {
        "x_name": feature_names[0],
        "second_name": feature_names[1] if has_second_feature else None,
        "y_name": outcome_name,
        "class_names": list(class_names),
        "points": [
            [row[0], row[1] if has_second_feature else None, round(row[-1]), int(row_count)]
            for row, row_count in zip(rows.tolist(), row_counts, strict=True)
        ],
        "line": _describe_line(line),
        "line_with_outlier": _describe_line(line_with_outlier),
    }


def _aggregate_rows(rows: Floats) -> tuple[Floats, Floats]:
    """Return at most `MAX_POINT_COUNT` rows, and the number of `rows` that each represents.

    The last column is the class index. Equal rows are merged. If there are more than
    `MAX_POINT_COUNT` rows, those of one class in one grid cell are replaced by their mean.
    """
    if len(rows) <= MAX_POINT_COUNT:
        distinct_rows, counts = np.unique(rows, axis=0, return_counts=True)
        return distinct_rows, counts.astype(float)
    columns = np.ascontiguousarray(rows.T)
    origin, spans = columns.min(axis=1, keepdims=True), np.ptp(columns, axis=1, keepdims=True)
    offsets, grid_size = columns - origin, MAX_GRID_SIZE
    weights: Floats = np.ones(len(rows))
    while len(weights) > MAX_POINT_COUNT:
        coordinates = (offsets / np.where(spans, spans, 1) * (grid_size - 1)).round().astype(int)
        coordinates[-1] = offsets[-1].round()
        cell_indices = np.ravel_multi_index(tuple(coordinates[::-1]), (grid_size,) * len(columns))
        cell_weights = np.bincount(cell_indices, weights)
        is_occupied = cell_weights > 0
        sums = np.array([np.bincount(cell_indices, weights * row)[is_occupied] for row in offsets])
        weights = cell_weights[is_occupied].astype(float)
        offsets, grid_size = sums / weights, int(GRID_REDUCTION_FACTOR * grid_size)
    return (offsets + origin).T, weights


def _describe_line(line: LinearModel | None) -> dict[str, float] | None:
    return {"intercept": float(line.intercept), "slope": float(line.slope)} if line else None

"""A note that names one row when a moving threshold makes it a false positive or negative."""

import numpy as np

from analysis.models.metrics import predict_positive
from analysis.types import Booleans, Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.marks import RING_GAP
from scenes.stage.core.annotations import Note, build_value_row
from scenes.stage.core.bezier_paths import EMPTY_PATH, Point, build_circle
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.core.transform import DataTransform


class ErrorNote(Note):
    """Shows `name` and a ring at the row (`x`, `label`), while the line misclassifies that row."""

    def __init__(self, stage: BinaryChart, x: float, label: int, name: str) -> None:
        mark_index = np.abs(stage.rows.dot_plot.classes[label].x - x).argmin()

        def is_misclassified() -> bool:
            threshold = stage.threshold.get_value()
            return bool(_compute_error_mask(stage, np.array([x]), label, threshold)[0])

        def get_position(transform: DataTransform) -> Point:
            centres, _ = stage.rows.compute_mark_geometry(transform, label)
            return centres[mark_index, 0], centres[mark_index, 1]

        def build_ring(transform: DataTransform, is_visible: bool) -> Floats:
            radius = stage.rows.compute_mark_geometry(transform, label)[1][mark_index, 0] + RING_GAP
            return build_circle(get_position(transform), radius) if is_visible else EMPTY_PATH

        # Extend the text into the row's new region, away from the boundary that has just passed.
        x_sign = 1 if (stage.model().slope > 0) != label else -1
        super().__init__(
            stage,
            get_position,
            build_value_row(lambda: name if is_misclassified() else "", font_size=MEDIUM_FONT),
            colour=stage.colours.danger,
            direction=(x_sign, 1 - 2 * label),
        )
        self.add_shape(
            build_ring,
            is_misclassified,
            colour=stage.colours.ink,
            stroke_width=3.5,
            role="mark",
            z_offset=0.3,
        )


def build_new_error_notes(
    stage: BinaryChart, target_threshold: float, names: tuple[str, str]
) -> list[ErrorNote]:
    """Return a note for the median row in view that becomes misclassified as `stage.threshold`
    moves to `target_threshold`, or an empty list if no row does. `names` is indexed by label.
    """
    threshold, view = stage.threshold.get_value(), stage.transform.view
    label = int(target_threshold > threshold)
    x = stage.findings.dataset.get_sorted_x(label)
    x = x[(x >= view.x_min) & (x <= view.x_max)]
    was_misclassified = _compute_error_mask(stage, x, label, threshold)
    x = x[_compute_error_mask(stage, x, label, target_threshold) & ~was_misclassified]
    return [ErrorNote(stage, float(x[len(x) // 2]), label, names[label])] if len(x) else []


def _compute_error_mask(stage: BinaryChart, x: Floats, label: int, threshold: float) -> Booleans:
    predictions = predict_positive(stage.model(), x, stage.findings.dataset, threshold)
    return np.asarray(predictions != label)

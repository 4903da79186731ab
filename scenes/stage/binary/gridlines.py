"""Horizontal gridlines at integer logits, which move as the plane is squashed into [0, 1]."""

import numpy as np
from manim import ValueTracker

from analysis.models.regression import sigmoid
from analysis.types import Floats
from scenes.stage.binary.models import squash_logit
from scenes.stage.core.axes import GUTTER_GAP
from scenes.stage.core.bezier_paths import segments_to_path
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, TextLine, TextShape
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_fixed, format_percent
from why_sigmoid.style.frame import PX

MAX_GRIDLINE_LOGIT = 12
LABEL_FONT, MIN_LABEL_SPACING = 36 * PX, 42 * PX
RIGHT_GUTTER_WIDTH = 124 * PX


class LogitGridlines(ShapeGroup):
    """A labelled gridline at each integer logit. `probability_labels` is a separate mobject with
    their sigmoids.
    """

    def __init__(self, chart: Chart, squash_progress: ValueTracker) -> None:
        super().__init__(chart)
        colour = chart.colours.threshold
        self.lines = self.add_shape(
            _build_gridlines,
            squash_progress,
            colour=colour,
            stroke_width=1.6,
            role="backdrop",
            opacity=0.5,
        )
        self.add(TextShape(chart, _build_logit_labels, squash_progress, colour=colour))

        def build_probability_labels(transform: DataTransform) -> list[TextLine]:
            y_by_probability = {
                sigmoid(float(z)): y
                for z, y in _select_labelled_gridlines(transform, 1.0).items()
                if abs(z) <= 2
            }
            y_by_probability |= {
                probability_limit: transform.map_y(probability_limit)
                for probability_limit in (0.0, 1.0)
            }
            x = transform.box.right + RIGHT_GUTTER_WIDTH
            return [
                TextLine(format_percent(p), (x, y - CAP_HEIGHT * LABEL_FONT / 2), LABEL_FONT, 1)
                for p, y in y_by_probability.items()
            ]

        self.probability_labels = TextShape(
            chart, build_probability_labels, colour=chart.colours.sigmoid
        )


def _compute_gridline_positions(
    transform: DataTransform, squash_progress: float
) -> dict[int, float]:
    logits = np.arange(-MAX_GRIDLINE_LOGIT, MAX_GRIDLINE_LOGIT + 1)
    positions = zip(
        logits.tolist(),
        transform.map_y(squash_logit(logits.astype(float), squash_progress)).tolist(),
        strict=True,
    )
    return {
        logit: y
        for logit, y in positions
        if transform.box.bottom + 10 * PX < y < transform.box.top - 10 * PX
    }


def _select_labelled_gridlines(
    transform: DataTransform, squash_progress: float
) -> dict[int, float]:
    """Return the chart y, by logit, of the visible gridlines to label: logit 0, and each one more
    than `MIN_LABEL_SPACING` from its neighbour towards 0.
    """
    y_by_logit = _compute_gridline_positions(transform, squash_progress)
    return {
        logit: y
        for logit, y in y_by_logit.items()
        if not logit or abs(y - y_by_logit[logit - (1 if logit > 0 else -1)]) > MIN_LABEL_SPACING
    }


def _build_gridlines(transform: DataTransform, squash_progress: float) -> Floats:
    segments = [
        [(transform.box.left, y), (transform.box.right, y)]
        for y in _compute_gridline_positions(transform, squash_progress).values()
    ]
    return segments_to_path(np.reshape(segments, (-1, 2, 2)))


def _build_logit_labels(transform: DataTransform, squash_progress: float) -> list[TextLine]:
    x = transform.box.left - GUTTER_GAP
    y_by_logit = _select_labelled_gridlines(transform, squash_progress)
    return [
        TextLine(
            f"z = {format_fixed(logit, 0)}" if logit == 0 else format_fixed(logit, 0),
            (x, y - CAP_HEIGHT * LABEL_FONT / 2),
            LABEL_FONT,
            1,
        )
        for logit, y in y_by_logit.items()
    ]

"""A break in the x axis, which separates the chart from the marks that lie beyond its limits."""

import math
from collections.abc import Callable

import numpy as np

from analysis.types import Floats
from scenes.stage.core.bezier_paths import build_polyline, concatenate_paths
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX

MAX_OVERFLOW_WIDTH, MAX_OVERFLOW_FRACTION = 130 * PX, 0.1
GAP_WIDTH, ZIGZAG_AMPLITUDE, ZIGZAG_STEP = 12 * PX, 4 * PX, 16 * PX
BREAK_WIDTH = GAP_WIDTH + 2 * ZIGZAG_AMPLITUDE
BreakPositions = tuple[float, float]
"""The chart x of the left and the right break. It is infinite on a side that has none."""
NO_BREAKS: BreakPositions = -math.inf, math.inf


def compute_overflow_width(transform: DataTransform) -> float:
    """Return the distance from a break to the nearer edge of `transform.box`."""
    return min(MAX_OVERFLOW_WIDTH, MAX_OVERFLOW_FRACTION * transform.box.width)


def compute_break_positions(transform: DataTransform, x_min: float, x_max: float) -> BreakPositions:
    """Return a break on each side where the interval [`x_min`, `x_max`] exceeds the view."""
    (view, box), width = transform, compute_overflow_width(transform)
    return (
        box.left + width if x_min < view.x_min else -math.inf,
        box.right - width if x_max > view.x_max else math.inf,
    )


class AxisBreak(ShapeGroup):
    """A zigzag gap through the whole chart, at each finite position of `get_positions()`."""

    def __init__(self, chart: Chart, get_positions: Callable[[], BreakPositions]) -> None:
        super().__init__(chart)

        def build_zigzags(
            transform: DataTransform, positions: BreakPositions, offsets: tuple[float, ...]
        ) -> Floats:
            box = transform.box
            y = np.linspace(box.bottom, box.top, max(2, round(box.height / ZIGZAG_STEP)))
            x = ZIGZAG_AMPLITUDE * (-1.0) ** np.arange(len(y))
            return concatenate_paths(
                *(
                    build_polyline(*np.column_stack([position + offset + x, y]))
                    for position in filter(math.isfinite, positions)
                    for offset in offsets
                )
            )

        for offsets, colour, stroke_width, z_offset in (
            ((0,), chart.colours.background, GAP_WIDTH / PX, 1.0),
            ((-GAP_WIDTH / 2, GAP_WIDTH / 2), chart.colours.muted, 2, 1.1),
        ):
            self.add_shape(
                build_zigzags,
                get_positions,
                offsets,
                colour=colour,
                stroke_width=stroke_width,
                z_offset=z_offset,
            )

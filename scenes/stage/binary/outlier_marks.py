"""The marks of an outlier or a group of outliers."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from analysis.binary.findings import BinaryFindings
from analysis.types import Floats
from scenes.stage.binary.axis_break import (
    BREAK_WIDTH,
    AxisBreak,
    BreakPositions,
    compute_break_positions,
    compute_overflow_width,
)
from scenes.stage.binary.marks import (
    CLASS_MARKERS,
    MARK_RADIUS,
    MIN_BAR_WIDTH,
    WALL_CLEARANCE,
    RowMarks,
    compute_stack_height,
)
from scenes.stage.core.bezier_paths import EMPTY_PATH, SQUARE, Point, replicate_path
from scenes.stage.core.chart import Chart
from scenes.stage.core.outlier_style import (
    HOLLOW_FILL_OPACITY,
    HOLLOW_STROKE_WIDTH,
    MAX_ENLARGED_MARKS,
)
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.group_stacks import GroupStacks, stack_bars, stack_markers
from why_sigmoid.style.frame import PX

MAX_STACK_WIDTH_FRACTION = 0.09
MIN_PREFERRED_PITCH = 13
"""In pixels. A group uses at least this pitch if it fits, so that a hollow mark is legible."""


class OutlierMarker(ShapeGroup):
    """A mark at `x` plus each of the sorted `offsets`. Those out of view are beyond an axis
    break.
    """

    def __init__(
        self,
        chart: Chart[BinaryFindings],
        x: Source[float],
        label: Source[float],
        offsets: Floats,
        scale: Source[float] = 1.0,
        row_marks: RowMarks | None = None,
        is_hollow: bool = False,
    ) -> None:
        """A group of over `MAX_ENLARGED_MARKS` rows takes its mark size from `row_marks`."""
        super().__init__(chart)
        self._get_x, self._get_label = make_getter(x), make_getter(label)
        self._offsets = offsets
        self._row_marks = row_marks if len(offsets) > MAX_ENLARGED_MARKS else None
        build_marks = lru_cache(maxsize=1)(self._build_marks)

        def get_colour() -> str:
            return chart.colours.classes[round(self._get_label())]

        fill_style = 0.0, HOLLOW_FILL_OPACITY if is_hollow else 1.0
        for stroke_width, opacity in [fill_style, *[(HOLLOW_STROKE_WIDTH, 1.0)] * is_hollow]:
            self.add_shape(
                build_marks,
                x,
                label,
                scale,
                colour=get_colour,
                stroke_width=stroke_width,
                opacity=opacity,
                role="mark",
                z_offset=0.2,
            )
        self.add(AxisBreak(chart, lambda: self.get_break_positions(chart.transform)))

    def get_break_positions(self, transform: DataTransform) -> BreakPositions:
        return compute_break_positions(transform, *(self._get_x() + self._offsets[[0, -1]]))

    def get_position(self, transform: DataTransform) -> Point:
        (x,) = self._map_x(transform, np.array([self._get_x()])).tolist()
        return x, transform.map_y(self._get_label())

    @property
    def inward_direction(self) -> Callable[[], Point]:
        return lambda: (0, 1 - 2 * round(self._get_label()))

    def _map_x(self, transform: DataTransform, x: Floats) -> Floats:
        """Return the chart x of each `x`. Past a break, it is the centre of the space there."""
        left, right = self.get_break_positions(transform)
        chart_x, inset = transform.map_x(x), compute_overflow_width(transform) / 2 + BREAK_WIDTH / 4
        return np.select(
            [chart_x < left, chart_x > right], [left - inset, right + inset], default=chart_x
        )

    def _build_marks(
        self, transform: DataTransform, x: float, label: float, scale: float
    ) -> Floats:
        if not scale:
            return EMPTY_PATH
        mark_x = self._map_x(transform, x + self._offsets)
        if self._row_marks is None:
            max_height = max(0.0, compute_stack_height(transform) - MARK_RADIUS)
            stacks = _stack_enlarged_marks(mark_x / PX, max_height / PX)
        else:
            stacks = self._stack_group(transform, mark_x, self._row_marks)
        centres = stacks.centres * PX * (1, 2 * label - 1) + (0, transform.map_y(label))
        unit_path = CLASS_MARKERS[round(label)] if stacks.has_markers else SQUARE
        return replicate_path(unit_path, centres, stacks.half_sizes * PX * scale)

    def _stack_group(
        self, transform: DataTransform, mark_x: Floats, row_marks: RowMarks
    ) -> GroupStacks:
        clearance = 0 if row_marks.has_large_marks else WALL_CLEARANCE / PX
        max_height = max(1.0, compute_stack_height(transform) / PX - clearance - 8)
        max_width = MAX_STACK_WIDTH_FRACTION * transform.box.width / PX
        if np.isfinite(self.get_break_positions(transform)).any():
            max_width = (compute_overflow_width(transform) - BREAK_WIDTH) / PX
        dot_plot, stacks = row_marks.dot_plot, None
        if dot_plot.pitch:
            max_pitch = max(dot_plot.pitch, MIN_PREFERRED_PITCH)
            stacks = stack_markers(mark_x / PX, max_pitch, max_width, max_height)
        if stacks is None:
            column_width = dot_plot.bin_width * transform.box.width / transform.view.x_span
            row_height = dot_plot.row_height * row_marks.compute_height_scale(transform)
            bar_width = max(column_width, MIN_BAR_WIDTH) / PX
            stacks = stack_bars(mark_x / PX, bar_width, row_height, max_width, max_height)
        centres = stacks.centres + np.array([0, clearance])
        return stacks._replace(centres=centres)


def _stack_enlarged_marks(x: Floats, max_height: float) -> GroupStacks:
    """Return a marker at each sorted `x`, raised above its neighbour if they would overlap.
    Lengths are in pixels.
    """
    radius, heights = MARK_RADIUS / PX, np.zeros(len(x))
    pitch = min(2.3 * radius, max_height / max(1, len(x) - 1))
    for index in range(1, len(x)):
        if x[index] - x[index - 1] < 2.2 * radius:
            heights[index] = heights[index - 1] + pitch
    return GroupStacks(np.column_stack([x, heights]), np.full((len(x), 2), 1.1 * radius), True)

"""The x axis of a chart, and the dimensions that all axes share."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from analysis.rounding import round_to_step
from analysis.types import Floats
from scenes.stage.core.bezier_paths import segments_to_path
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import SMALL_FONT, TextLine, TextShape, fit_text, measure_text_width
from scenes.stage.core.trackers import Source
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.ticks import iter_ticks
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

TICK_FONT = 30 * PX
CLASS_DIGIT_FONT = 42 * PX
GUTTER_GAP = 22 * PX
OPACITY_LEVELS = 3


class XAxis(ShapeGroup):
    """A horizontal axis with a title, and ticks at round values that follow the chart's limits."""

    def __init__(
        self,
        chart: Chart,
        title: str,
        format_value: Callable[[float], str],
        is_possible: Callable[[float], bool] = lambda _: True,
        adjust_transform: Callable[[DataTransform], DataTransform] = lambda transform: transform,
        format_overflow: Callable[[DataTransform], tuple[str, str]] = lambda _: ("", ""),
        tick_range: Source[tuple[float, float]] = (-math.inf, math.inf),
    ) -> None:
        """`format_overflow` returns the labels for the data beyond the left and right limits.

        A tick whose label exceeds `tick_range`, in chart x, is omitted.
        """
        super().__init__(chart)
        colours = chart.colours
        safe_area = chart.frame.safe_area
        format_value = lru_cache(maxsize=256)(format_value)

        @lru_cache(maxsize=2)
        def select_ticks(transform: DataTransform) -> list[tuple[TextLine, int]]:
            axis_limits, box = adjust_transform(transform)

            def compute_tick_spacing(tick_step: float) -> float:
                edge_ticks = (
                    round_to_step(x_limit, tick_step) + tick_offset
                    for x_limit in axis_limits[:2]
                    for tick_offset in (0, tick_step)
                )
                longest_label = max(
                    (format_value(round_to_step(x_limit, tick_step)) for x_limit in edge_ticks),
                    key=len,
                )
                return max(150 * PX, measure_text_width(longest_label, TICK_FONT) + 60 * PX)

            # Labels of a right-hand panel must not overlap those of the left-hand panel.
            left = safe_area.left if box.left <= chart.full_box.left + PX else box.left - 38 * PX
            right = min(safe_area.right, box.right + 38 * PX)
            candidate_ticks = [
                (
                    TextLine(
                        format_value(x),
                        (adjust_transform(transform).map_x(x), box.bottom - 38 * PX),
                        TICK_FONT,
                    ),
                    opacity,
                )
                for x, opacity in iter_ticks(axis_limits, box.width, compute_tick_spacing)
                if is_possible(x)
            ]
            return [
                (label, round(opacity * OPACITY_LEVELS))
                for label, opacity in candidate_ticks
                if left < label.position[0] - label.width / 2
                and label.position[0] + label.width / 2 < right
            ]

        def build_tick_labels(
            transform: DataTransform, opacity_level: int, x_range: tuple[float, float]
        ) -> Iterator[TextLine]:
            return (
                label
                for label, tick_level in select_ticks(transform)
                if tick_level == opacity_level
                and x_range[0] + label.width / 2 < label.position[0] < x_range[1] - label.width / 2
            )

        def build_tick_marks(transform: DataTransform, x_range: tuple[float, float]) -> Floats:
            axis_y = transform.box.bottom
            tick_positions = (
                label.position[0] for label in build_tick_labels(transform, OPACITY_LEVELS, x_range)
            )
            return segments_to_path(
                np.reshape([(x, axis_y, x, axis_y - 9 * PX) for x in tick_positions], (-1, 2, 2))
            )

        def build_title_lines(transform: DataTransform) -> Iterator[TextLine]:
            left, right = format_overflow(transform)
            y = transform.box.bottom - 76 * PX
            title_right = transform.box.right - measure_text_width(right, SMALL_FONT) * 1.3
            title_text, font_size = fit_text(
                title,
                SMALL_FONT,
                title_right - transform.box.left - measure_text_width(left, SMALL_FONT) * 1.3,
            )
            yield TextLine(left, (transform.box.left, y), SMALL_FONT, 0)
            yield TextLine(title_text, (title_right, y), font_size, 1)
            yield TextLine(right, (transform.box.right, y), SMALL_FONT, 1)

        for opacity_level in range(1, OPACITY_LEVELS + 1):
            colour = mix_colours(colours.background, colours.muted, opacity_level / OPACITY_LEVELS)
            self.add(TextShape(chart, build_tick_labels, opacity_level, tick_range, colour=colour))
        self.add_shape(
            build_tick_marks, tick_range, colour=colours.muted, stroke_width=2, role="guide"
        )
        self.add(TextShape(chart, build_title_lines, colour=colours.muted))

"""The feature axis and the class axis of a binary chart."""

from collections.abc import Callable, Iterator
from functools import partial

from manim import ValueTracker

from analysis.binary.findings import BinaryFindings
from scenes.stage.binary.axis_break import BreakPositions
from scenes.stage.core.axes import CLASS_DIGIT_FONT, GUTTER_GAP, XAxis
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import (
    CAP_HEIGHT,
    SMALL_FONT,
    TextLine,
    TextShape,
    layout_paragraph,
    measure_text_width,
    wrap_text,
)
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.dot_plot import count_rows_outside
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

MIN_GUTTER_WIDTH, MAX_GUTTER_WIDTH = 84 * PX, 215 * PX
MAX_NAME_LINES = 3


class FeatureAxis(XAxis):
    """The x axis of the feature, with a count of the rows beyond each limit."""

    def __init__(
        self, chart: Chart[BinaryFindings], get_break_positions: Callable[[], BreakPositions]
    ) -> None:
        script, findings = chart.script, chart.script.findings

        def format_overflow(transform: DataTransform) -> tuple[str, str]:
            below_range_label, above_range_label = (
                script.format_text("labels.more", value=count) if count else ""
                for count in count_rows_outside(findings.dataset, *transform.view[:2])
            )
            return (
                below_range_label and f"← {below_range_label}",
                above_range_label and f"{above_range_label} →",
            )

        title, format_value = script.nouns.feature, script.formatter.format_exact
        super().__init__(
            chart,
            title,
            format_value,
            findings.valid_range.contains,
            format_overflow=format_overflow,
            tick_range=get_break_positions,
        )


def compute_gutter_width(class_names: tuple[str, ...]) -> float:
    lines = (
        line
        for name in class_names
        for line in wrap_text(name, SMALL_FONT, MAX_GUTTER_WIDTH, MAX_NAME_LINES)
    )
    max_line_width = max(measure_text_width(line, SMALL_FONT) for line in lines)
    return min(max(max_line_width, MIN_GUTTER_WIDTH), MAX_GUTTER_WIDTH) + GUTTER_GAP + PX


class ClassAxis(ShapeGroup):
    """The labels 0 and 1 at the walls, each with its class name. At a `label_swap` of 1 the names
    are exchanged.
    """

    def __init__(self, chart: Chart, label_swap: ValueTracker, has_class_names: bool) -> None:
        super().__init__(chart)
        self._has_class_names = has_class_names

        def get_colour(wall_index: int) -> str:
            swap_progress = label_swap.get_value()
            class_colour = chart.colours.classes[wall_index ^ round(swap_progress)]
            return mix_colours(
                chart.colours.background, class_colour, min(1, 3 * abs(2 * swap_progress - 1))
            )

        for wall_index in 0, 1:
            self.add(
                TextShape(
                    chart,
                    self._build_label_lines,
                    wall_index,
                    lambda: round(label_swap.get_value()),
                    colour=partial(get_colour, wall_index),
                )
            )

    def _build_label_lines(
        self, transform: DataTransform, wall_index: int, is_swapped: int
    ) -> Iterator[TextLine]:
        outward_sign, x = 2 * wall_index - 1, transform.box.left - GUTTER_GAP
        y = transform.map_y(0.5) + outward_sign * max(
            transform.map_y(1.0) - transform.map_y(0.5), 19 * PX
        )
        yield TextLine(
            str(wall_index),
            (x, y - CAP_HEIGHT * CLASS_DIGIT_FONT / 2),
            CLASS_DIGIT_FONT,
            1,
            is_bold=True,
        )
        if not self._has_class_names:
            return
        name = self.chart.script.nouns.classes[wall_index ^ is_swapped]
        max_width = self.chart.gutter_width - GUTTER_GAP
        lines = layout_paragraph(name, (x, 0), SMALL_FONT, max_width, MAX_NAME_LINES, 1)
        # The name is outside its digit if the chart has space, and otherwise inside it.
        middle_y, box = transform.map_y(0.5), transform.box
        low, high = (middle_y, box.top) if wall_index else (box.bottom, middle_y)
        for is_above in bool(wall_index), not wall_index:
            y_offset = y + 30 * PX - lines[-1].position[1] if is_above else y - 50 * PX
            bottom_y = lines[-1].position[1] + y_offset
            top_y = lines[0].position[1] + y_offset + CAP_HEIGHT * SMALL_FONT
            if max(low, box.bottom) < bottom_y and top_y < min(high, box.top):
                for line in lines:
                    yield line._replace(position=(x, line.position[1] + y_offset))
                return

"""The two feature axes of a scatter chart."""

from collections.abc import Iterator

from analysis.types import Floats
from scenes.stage.core.axes import GUTTER_GAP, TICK_FONT, XAxis
from scenes.stage.core.bezier_paths import build_polyline, concatenate_paths
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, SMALL_FONT, TextLine, TextShape, fit_text
from scenes.stage.core.transform import DataTransform
from scenes.stage.two_features.chart import ScatterChart, compute_y_ticks
from why_sigmoid.style.frame import PX


class ScatterAxes(ShapeGroup):
    def __init__(self, chart: ScatterChart) -> None:
        super().__init__(chart)
        script, valid_ranges, colour = (
            chart.script,
            chart.findings.valid_ranges,
            chart.colours.muted,
        )

        def compute_tick_values(transform: DataTransform) -> list[float]:
            y_ticks = compute_y_ticks(transform.view, transform.box.height)
            return [y for y, _ in y_ticks if valid_ranges[1][0] <= y <= valid_ranges[1][1]]

        def build_labels(transform: DataTransform) -> Iterator[TextLine]:
            for y in compute_tick_values(transform):
                position = (
                    transform.box.left - GUTTER_GAP,
                    transform.map_y(y) - CAP_HEIGHT * TICK_FONT / 2,
                )
                yield TextLine(script.formatters[1].format_exact(y), position, TICK_FONT, 1)
            title, font_size = fit_text(
                script.nouns.second_feature, SMALL_FONT, transform.box.height
            )
            yield TextLine(
                title,
                (transform.box.left - chart.gutter_width + font_size, transform.box.top),
                font_size,
                1,
                direction=1j,
            )

        def build_axis_lines(transform: DataTransform) -> Floats:
            left, bottom, right, top = transform.box
            tick_marks = (
                build_polyline((left - 9 * PX, transform.map_y(y)), (left, transform.map_y(y)))
                for y in compute_tick_values(transform)
            )
            return concatenate_paths(
                build_polyline((left, top), (left, bottom), (right, bottom)), *tick_marks
            )

        def is_valid_x(x: float) -> bool:
            return bool(valid_ranges[0][0] <= x <= valid_ranges[0][1])

        self.add(XAxis(chart, script.nouns.feature, script.formatter.format_exact, is_valid_x))
        self.add(TextShape(chart, build_labels, colour=colour))
        self.add_shape(build_axis_lines, colour=colour, stroke_width=2, role="guide")

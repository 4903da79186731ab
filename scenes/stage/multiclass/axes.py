"""The y-axis ticks of a multiclass chart."""

from collections.abc import Iterator

from analysis.types import Floats
from scenes.stage.core.axes import CLASS_DIGIT_FONT, GUTTER_GAP
from scenes.stage.core.bezier_paths import build_polyline
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, TextLine, TextShape
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_exact


class YAxisTick(ShapeGroup):
    """A y-axis label at `value`, with a horizontal gridline if `has_gridline`."""

    def __init__(self, chart: Chart, tick_value: int, has_gridline: bool = False) -> None:
        super().__init__(chart)

        def build_label(transform: DataTransform) -> Iterator[TextLine]:
            position = (
                transform.box.left - GUTTER_GAP,
                transform.map_y(float(tick_value)) - CAP_HEIGHT * CLASS_DIGIT_FONT / 2,
            )
            yield TextLine(
                chart.script.format_value(format_exact(tick_value)),
                position,
                CLASS_DIGIT_FONT,
                1,
                is_bold=True,
            )

        def build_gridline(transform: DataTransform) -> Floats:
            return build_polyline(*(transform.map_point(x, tick_value) for x in transform.view[:2]))

        self.add(TextShape(chart, build_label, colour=chart.colours.muted))
        if has_gridline:
            self.add_shape(
                build_gridline, colour=chart.colours.wall, stroke_width=2, role="guide", opacity=0.6
            )

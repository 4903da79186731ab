"""The pull of one row on a sigmoid, under cross-entropy and under squared error."""

from collections.abc import Callable

from analysis.models.regression import LogisticModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.bezier_paths import build_arrow, build_polygon
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_fixed
from why_sigmoid.style.frame import PX

ARROW_OFFSET = 52 * PX
HEAD_LENGTH, HEAD_HALF_WIDTH = 24 * PX, 14 * PX
VALUE_FONT = 58 * PX
PULL_DECIMALS = 3


class PullArrow(ShapeGroup):
    """An arrow beside the row (`x`, `label`), from the curve, of length `compute_pull(label, p)`.

    It stands `offset` Manim units from the row, on the side `x_sign`. `note` is a separate mobject
    with its value, at `font_size`.
    """

    def __init__(
        self,
        chart: BinaryChart,
        model: Source[LogisticModel],
        x: Source[float],
        label: int,
        compute_pull: Callable[[int, float], float],
        *,
        colour: str,
        x_sign: int,
        offset: float = ARROW_OFFSET,
        font_size: float = VALUE_FONT,
        name: str = "",
        remark: str = "",
    ) -> None:
        super().__init__(chart)
        get_model, get_x, y_sign = make_getter(model), make_getter(x), 2 * label - 1

        def get_probability() -> float:
            return float(get_model().evaluate(get_x()))

        def get_arrow_x(transform: DataTransform) -> float:
            return transform.map_x(get_x()) + x_sign * offset

        def compute_end_y(transform: DataTransform, p: float) -> tuple[float, float]:
            return transform.map_y(p), transform.map_y(p + y_sign * compute_pull(label, p))

        def build_shaft(transform: DataTransform, p: float, _: float) -> Floats:
            centre, (tail_y, tip_y) = get_arrow_x(transform), compute_end_y(transform, p)
            neck_y = tail_y + y_sign * max(0.0, abs(tip_y - tail_y) - HEAD_LENGTH)
            return build_arrow((centre, tail_y), (centre, neck_y), 0)

        def build_head(transform: DataTransform, p: float, _: float) -> Floats:
            centre, (tail_y, tip_y) = get_arrow_x(transform), compute_end_y(transform, p)
            neck_y = tail_y + y_sign * max(0.0, abs(tip_y - tail_y) - HEAD_LENGTH)
            left, right = centre - HEAD_HALF_WIDTH, centre + HEAD_HALF_WIDTH
            return build_polygon((left, neck_y), (right, neck_y), (centre, tip_y))

        self.add_shape(build_shaft, get_probability, x, colour=colour, stroke_width=8, z_offset=1)
        self.add_shape(build_head, get_probability, x, colour=colour, z_offset=1)
        self.note = Note(
            chart,
            lambda transform: (get_arrow_x(transform), transform.map_y(0.5 + 0.2 * y_sign)),
            NoteRow(name),
            build_value_row(
                lambda: format_fixed(compute_pull(label, get_probability()), PULL_DECIMALS),
                font_size=font_size,
            ),
            NoteRow(remark, chart.colours.muted),
            colour=colour,
            direction=(x_sign, 0),
            has_leader=False,
        )

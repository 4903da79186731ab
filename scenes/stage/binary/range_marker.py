"""A marked interval of the feature axis."""

from analysis.models.interval import Interval
from analysis.types import Floats
from scenes.stage.binary.boundaries import build_vertical_line
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.annotations import Note, NoteRow
from scenes.stage.core.bezier_paths import Point, build_arrow, build_arrowhead, concatenate_paths
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.transform import DataTransform


class RangeMarker(ShapeGroup):
    """A vertical line at each end of `x_range`, joined by a double arrow at the data height `y`."""

    def __init__(self, stage: BinaryChart, x_range: Interval, y: float, name: str) -> None:
        super().__init__(stage)
        colour, format_x = stage.colours.ink, stage.script.formatter.format_cell

        def build_path(transform: DataTransform) -> Floats:
            start, end = (transform.map_clamped(x, y) for x in x_range)
            return concatenate_paths(
                *(build_vertical_line(transform, x) for x in x_range),
                build_arrow(start, end),
                build_arrowhead(end, start),
            )

        def get_midpoint(transform: DataTransform) -> Point:
            return transform.map_clamped(sum(x_range) / 2, y)

        range_text = stage.script.format_phrase(
            "range", first=format_x(x_range.low), second=format_x(x_range.high)
        )
        text = stage.script.format_text("labels.named_value", label=name, value=range_text)
        self.add_shape(build_path, colour=colour, stroke_width=3, role="guide")
        self.add(
            Note(
                stage,
                get_midpoint,
                NoteRow(text),
                colour=colour,
                direction=(0, 1 if y < 0.5 else -1),
            )
        )

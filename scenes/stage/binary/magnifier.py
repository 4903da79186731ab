"""An inset that magnifies the gap between the outlier and the sigmoid."""

import numpy as np

from analysis.models.regression import LogisticModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.marks import CLASS_MARKERS, MARK_RADIUS
from scenes.stage.binary.springs import COIL_COUNT
from scenes.stage.core.annotations import Note, NoteRow
from scenes.stage.core.bezier_paths import (
    Point,
    build_circle,
    build_polyline,
    build_rectangle,
    build_springs,
    dash_path,
)
from scenes.stage.core.curves import CURVE_STROKE_WIDTH, build_curve_path
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.style.frame import PX, BoundingBox

INSET_WIDTH, INSET_HEIGHT = 380 * PX, 270 * PX
INSET_LOGIT_SPAN = 3.0
LENS_RADIUS = 30 * PX


class SpringMagnifier(ShapeGroup):
    """Shows the outlier's wall, mark and spring, with a gap of `max_gap` filling most of it."""

    def __init__(self, stage: BinaryChart, model: LogisticModel, max_gap: float, name: str) -> None:
        super().__init__(stage)
        colours, label = stage.colours, stage.findings.outlier.label
        half_span = INSET_LOGIT_SPAN / 2 / (abs(model.z.slope) or 1)
        y_min, y_max = sorted(label + (1 - 2 * label) * max_gap * end for end in (-0.25, 1.3))

        def get_box(transform: DataTransform) -> BoundingBox:
            width = min(INSET_WIDTH, 0.36 * transform.box.width)
            height = min(INSET_HEIGHT, 0.34 * transform.box.height)
            x, y = stage.get_empty_corner(transform)
            return BoundingBox(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

        def get_inset(transform: DataTransform, x: float) -> DataTransform:
            view = AxisLimits(x - half_span, x + half_span, y_min, y_max)
            return DataTransform(view, get_box(transform))

        def build_wall(transform: DataTransform) -> Floats:
            inset = get_inset(transform, 0)
            y = inset.map_y(float(label))
            return build_polyline((inset.box.left, y), (inset.box.right, y))

        def build_spring(transform: DataTransform, x: float) -> Floats:
            inset, row_x = get_inset(transform, x), np.array([x])
            end_y = np.clip(inset.map_y(model.evaluate(row_x)), inset.box.bottom, inset.box.top)
            start_y = np.array([inset.map_y(float(label))])
            return build_springs(inset.map_x(row_x), start_y, end_y, 18 * PX, COIL_COUNT)

        def build_mark(transform: DataTransform) -> Floats:
            centre = get_inset(transform, 0).map_point(0, label)
            return CLASS_MARKERS[label] * 1.3 * MARK_RADIUS + centre

        def build_leader(transform: DataTransform, _: float) -> Floats:
            box, (x, y) = get_box(transform), stage.newcomer.get_position(transform)
            corner = min(max(x, box.left), box.right), min(max(y, box.bottom), box.top)
            return dash_path(build_polyline(corner, (x, y + (2 * label - 1) * LENS_RADIUS)))

        def build_lens(transform: DataTransform, _: float) -> Floats:
            return build_circle(stage.newcomer.get_position(transform), LENS_RADIUS)

        def build_frame(transform: DataTransform) -> Floats:
            return build_rectangle(*get_box(transform))

        def get_side(transform: DataTransform) -> Point:
            box = get_box(transform)
            return (box.right if x_sign > 0 else box.left), box.centre[1]

        x, muted = stage.outlier_x, colours.muted
        x_sign = 1 if stage.findings.outlier.mean > stage.findings.dataset.mean else -1
        self.get_side_anchor, self.x_sign = get_side, x_sign
        self.add_shape(build_frame, colour=muted, stroke_width=2)
        self.add_shape(build_lens, x, colour=muted, stroke_width=2)
        self.add_shape(build_leader, x, colour=muted, stroke_width=2, role="guide")
        self.add_shape(build_wall, colour=colours.wall, stroke_width=3, z_offset=-0.5)
        self.add_shape(build_spring, x, colour=colours.ink, stroke_width=4)
        self.add_shape(
            lambda transform, row_x: build_curve_path(get_inset(transform, row_x), model),
            x,
            colour=colours.sigmoid,
            stroke_width=CURVE_STROKE_WIDTH,
            z_offset=0.1,
        )
        self.add_shape(build_mark, colour=colours.classes[label], role="mark")
        self.add(
            Note(
                stage,
                lambda transform: (get_box(transform).centre[0], get_box(transform).top),
                NoteRow(name),
                colour=muted,
                has_leader=False,
                gap=4 * PX,
            )
        )

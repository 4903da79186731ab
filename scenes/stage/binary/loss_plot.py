"""A plot of loss against prediction for a row with label 1, on a chart whose walls are vertical."""

from collections.abc import Callable

import numpy as np
from manim import ValueTracker

from analysis.models.losses import compute_cross_entropy, compute_squared_error
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.annotations import (
    Note,
    NoteRow,
    build_label_row,
    build_leader_line,
    build_value_row,
)
from scenes.stage.core.axes import CLASS_DIGIT_FONT, GUTTER_GAP, XAxis
from scenes.stage.core.bezier_paths import (
    DIAMOND,
    Point,
    build_circle,
    build_polyline,
    build_rectangle,
    build_segments,
    clip_segments,
    dash_path,
    segments_to_path,
)
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, SMALL_FONT, TextLine, TextShape
from scenes.stage.core.transform import DataTransform
from scenes.stage.core.walls import ROTATED_LIMITS
from why_sigmoid.i18n.locales import NumberText
from why_sigmoid.i18n.number_format import format_exact, format_loss
from why_sigmoid.style.frame import PX

LossFunction = Callable[[Floats], Floats]
READOUT_X = 0.72
PREDICTION_DECIMALS = 3
Y_MIN_FRACTION = -0.03
"""The lower y limit as a fraction of the upper one, which keeps a loss of 0 above the axis."""


class LossPlot:
    """Builds the axes, curves and probes as separate mobjects, which a chapter adds
    individually.
    """

    def __init__(self, chart: BinaryChart) -> None:
        self._chart, colours = chart, chart.colours
        self.max_loss = ValueTracker(1.9)
        self.axes = XAxis(
            chart,
            chart.script.format_text("labels.prediction"),
            format_exact,
            adjust_transform=lambda transform: DataTransform(ROTATED_LIMITS, transform.box),
        )
        self.axes.add_shape(
            self._build_x_axis_line, colour=colours.muted, stroke_width=2, role="guide"
        )
        self.axes.add(
            TextShape(chart, self._build_y_axis_labels, self.max_loss, colour=colours.muted)
        )
        self.squared_error_curve = self._build_curve(
            compute_squared_error,
            np.linspace(1, ROTATED_LIMITS.x_min, 41),
            colours.muted,
            is_dashed=True,
        )
        self.overshoot_curve = self._build_curve(
            compute_squared_error,
            np.linspace(1, ROTATED_LIMITS.x_max, 21),
            colours.danger,
            is_dashed=True,
        )
        self.cross_entropy_curve = self._build_curve(
            compute_cross_entropy, np.exp(-9 * np.linspace(0, 1, 81) ** 2), colours.ink
        )

    def map_point(self, transform: DataTransform, prediction: float, loss_value: float) -> Point:
        return self._get_loss_transform(transform).map_clamped(prediction, loss_value)

    def build_note(
        self,
        text: str,
        colour: str,
        prediction: float,
        loss_value: float,
        direction: Point,
        has_background: bool = True,
        max_width: float | None = None,
    ) -> Note:
        def get_anchor(transform: DataTransform) -> Point:
            return self.map_point(transform, prediction, loss_value)

        return Note(
            self._chart,
            get_anchor,
            build_label_row(text),
            colour=colour,
            direction=direction,
            has_background=has_background,
            max_width=max_width or 0.22 * self._chart.transform.box.width,
        )

    def build_wall_labels(self) -> ShapeGroup:
        """Return each wall's digit and a mark for a row with label 1, which follow the walls as
        they rotate.
        """
        stage, shape_group = self._chart, ShapeGroup(self._chart)
        median_x = float(np.median(stage.findings.dataset.get_sorted_x(1)))

        def build_wall_label(
            transform: DataTransform, wall_index: int, rotation_progress: float
        ) -> list[TextLine]:
            centre, direction, wall_length = stage.walls.get_placement(transform, wall_index)
            position = centre + direction * complex(
                CLASS_DIGIT_FONT - wall_length / 2, (2 * wall_index - 1) * 66 * PX
            )
            position -= 0.5j * CAP_HEIGHT * CLASS_DIGIT_FONT
            return [
                TextLine(
                    str(wall_index), (position.real, position.imag), CLASS_DIGIT_FONT, is_bold=True
                )
            ]

        def build_row_mark(transform: DataTransform, rotation_progress: float, _: float) -> Floats:
            centre, direction, wall_length = stage.walls.get_placement(transform, 1)
            start_position = (
                transform.map_clamped(median_x, 1.0)[0] - transform.box.centre[0]
            ) / transform.box.width
            end_position = (
                transform.box.centre[1] - self.map_point(transform, 1, 0)[1]
            ) / transform.box.height
            position = centre + direction * wall_length * (
                start_position + rotation_progress * (end_position - start_position)
            )
            return DIAMOND * 15 * PX + (position.real, position.imag)

        for wall_index, colour in enumerate(stage.colours.classes):
            shape_group.add(
                TextShape(
                    stage,
                    build_wall_label,
                    wall_index,
                    stage.walls.rotation_progress,
                    colour=colour,
                )
            )
        shape_group.add_shape(
            build_row_mark, stage.walls.rotation_progress, self.max_loss, colour=colour, role="mark"
        )
        return shape_group

    def build_probes(self, get_prediction: Callable[[], float]) -> ShapeGroup:
        """Return a probe on each loss curve at `get_prediction()`, with notes placed clear of both
        curves.
        """
        chart, shape_group = self._chart, ShapeGroup(self._chart)
        for loss_function, colour, label_key, height_fraction in (
            (compute_cross_entropy, chart.colours.ink, "cross_entropy", 0.85),
            (compute_squared_error, chart.colours.muted, "squared_error", 0.55),
        ):
            text = chart.script.format_text(f"labels.{label_key}")
            shape_group.add(
                self._build_probe(loss_function, get_prediction, colour, text, height_fraction)
            )
        return shape_group

    def build_invalid_regions(self, text: str, colour: str) -> ShapeGroup:
        """Return shaded regions, labelled `text`, over the predictions outside [0, 1]."""

        def build_region(transform: DataTransform, wall_x: float, edge_x: float) -> Floats:
            loss_transform = self._get_loss_transform(transform)
            return build_rectangle(
                loss_transform.map_x(wall_x),
                transform.box.bottom,
                loss_transform.map_x(edge_x),
                transform.box.top,
            )

        region_width = 0.26 * self._chart.transform.box.width
        regions = ShapeGroup(self._chart)
        for interval in (0.0, ROTATED_LIMITS.x_min), (1.0, ROTATED_LIMITS.x_max):
            regions.add_shape(build_region, *interval, colour=colour, role="backdrop", opacity=0.08)
        regions.add(
            self.build_note(
                text,
                colour,
                (1 + ROTATED_LIMITS.x_max) / 2,
                self.max_loss.get_value() / 2,
                (0, 0),
                has_background=False,
                max_width=region_width,
            )
        )
        return regions

    def _build_probe(
        self,
        loss_function: LossFunction,
        get_prediction: Callable[[], float],
        colour: str,
        name: str,
        height_fraction: float,
    ) -> ShapeGroup:
        def compute_loss(prediction: float) -> float:
            return float(loss_function(np.array(prediction)))

        def get_printed_prediction() -> float:
            return round(get_prediction(), PREDICTION_DECIMALS)

        def get_position(transform: DataTransform) -> Point:
            return self.map_point(transform, get_prediction(), compute_loss(get_prediction()))

        def format_prediction() -> str:
            return self._chart.script.format_text(
                "labels.at", value=NumberText(f"p = {format_exact(get_printed_prediction())}")
            )

        probe = ShapeGroup(self._chart)
        probe.add_shape(
            lambda transform, *_: build_circle(get_position(transform), 11 * PX),
            get_prediction,
            self.max_loss,
            colour=colour,
            role="mark",
        )

        def get_note_anchor(transform: DataTransform) -> Point:
            return self.map_point(transform, READOUT_X, height_fraction * self.max_loss.get_value())

        rows = (
            NoteRow(name),
            build_value_row(lambda: format_loss(compute_loss(get_printed_prediction()))),
            NoteRow(format_prediction, self._chart.colours.ink),
        )
        note = Note(
            self._chart, get_note_anchor, *rows, colour=colour, direction=(0, 0), has_leader=False
        )
        note.add_shape(
            lambda transform, layout, *_: build_leader_line(
                layout._replace(anchor=get_position(transform))
            ),
            lambda: note.layout,
            get_prediction,
            self.max_loss,
            colour=colour,
            stroke_width=1.5,
            role="guide",
        )
        probe.add(note)
        return probe

    def _get_loss_transform(self, transform: DataTransform) -> DataTransform:
        max_loss = self.max_loss.get_value()
        return DataTransform(
            ROTATED_LIMITS._replace(y_min=Y_MIN_FRACTION * max_loss, y_max=max_loss), transform.box
        )

    def _build_curve(
        self, loss_function: LossFunction, predictions: Floats, colour: str, is_dashed: bool = False
    ) -> ShapeGroup:
        def build_path(transform: DataTransform, _: float) -> Floats:
            loss_transform = self._get_loss_transform(transform)
            points = np.column_stack(
                [
                    loss_transform.map_x(predictions),
                    loss_transform.map_y(loss_function(predictions)),
                ]
            )
            path = segments_to_path(
                clip_segments(build_segments(points), transform.box.bottom, transform.box.top)
            )
            return dash_path(path) if is_dashed else path

        curve = ShapeGroup(self._chart)
        curve.add_shape(build_path, self.max_loss, colour=colour, stroke_width=6)
        return curve

    def _build_x_axis_line(self, transform: DataTransform) -> Floats:
        return build_polyline(
            (transform.box.left, transform.box.bottom), (transform.box.right, transform.box.bottom)
        )

    def _build_y_axis_labels(self, transform: DataTransform, max_loss: float) -> list[TextLine]:
        loss_transform, x = self._get_loss_transform(transform), transform.box.left - GUTTER_GAP
        position = transform.box.left - 54 * PX, transform.box.centre[1]
        title = TextLine(
            self._chart.script.format_text("labels.cost"), position, SMALL_FONT, direction=1j
        )
        tick_values = (
            tick
            for tick in range(int(max_loss) + 1)
            if loss_transform.map_y(float(tick)) < transform.box.top - SMALL_FONT
        )
        return [
            title,
            *(
                TextLine(
                    str(tick),
                    (x, loss_transform.map_y(float(tick)) - CAP_HEIGHT * SMALL_FONT / 2),
                    SMALL_FONT,
                    1,
                )
                for tick in tick_values
            ),
        ]

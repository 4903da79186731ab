"""The threshold line, the decision boundary, and their labels."""

import numpy as np
from manim import ValueTracker

from analysis.binary.findings import BinaryFindings
from analysis.models.regression import (
    DEFAULT_THRESHOLD,
    PREDICTION_TOLERANCE,
    BinaryModel,
)
from analysis.types import Floats
from scenes.stage.core.annotations import (
    ANCHOR_GAP,
    Note,
    NoteRow,
    build_value_row,
)
from scenes.stage.core.bezier_paths import (
    EMPTY_PATH,
    Point,
    build_arrow,
    build_circle,
    build_polyline,
    dash_path,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import LARGE_FONT, MEDIUM_FONT, SMALL_FONT
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_exact, format_fixed
from why_sigmoid.style.frame import PX

UPPER_NOTE_Y = 0.76
ARROW_INSET = 0.12


def build_vertical_line(transform: DataTransform, x: float | None) -> Floats:
    """Return a line from wall to wall at `x`, or an empty path if `x` is `None` or out of view."""
    if x is None or not transform.view.contains_x(x):
        return EMPTY_PATH
    return build_polyline(transform.map_point(x, 0.0), transform.map_point(x, 1.0))


class ThresholdLine(ShapeGroup):
    """A dashed line at `threshold`, with each dash in the colour of the class predicted there."""

    def __init__(
        self, chart: Chart[BinaryFindings], model: Source[BinaryModel], threshold: ValueTracker
    ) -> None:
        super().__init__(chart)

        def build_class_dashes(
            transform: DataTransform,
            label: int,
            current_model: BinaryModel,
            threshold_value: float,
        ) -> Floats:
            x_min, x_max = transform.view[:2]
            dashes = dash_path(
                build_polyline(
                    transform.map_point(x_min, threshold_value),
                    transform.map_point(x_max, threshold_value),
                )
            )
            x = (
                x_min
                + (dashes[:, 0, 0] - transform.box.left)
                / transform.box.width
                * transform.view.x_span
            )
            return np.asarray(
                dashes[
                    (current_model.evaluate(x) > threshold_value + PREDICTION_TOLERANCE) == label
                ]
            )

        for label, colour in enumerate(chart.colours.classes):
            self.add_shape(
                build_class_dashes,
                label,
                model,
                threshold,
                colour=colour,
                stroke_width=3.5,
                role="guide",
            )


class BoundaryMarker(ShapeGroup):
    """A vertical line where `model` crosses `threshold`, with a note that shows its x value."""

    chart: Chart[BinaryFindings]

    def __init__(
        self,
        chart: Chart[BinaryFindings],
        model: Source[BinaryModel],
        colour: str,
        name: str,
        threshold: Source[float] = DEFAULT_THRESHOLD,
        value_text: str = "",
        gap: float = ANCHOR_GAP,
        name_size: float = SMALL_FONT,
    ) -> None:
        super().__init__(chart)
        claims = chart.script.claims
        self.note_y = (
            UPPER_NOTE_Y if claims["outlier_is_high"] != claims["rises"] else 1 - UPPER_NOTE_Y
        )
        """The note's height in data coordinates. It defaults to the outlier's side, which is free
        in every view.
        """
        self._get_model, self._get_threshold = make_getter(model), make_getter(threshold)
        self.font_size = ValueTracker(LARGE_FONT)
        """The font size of the value, which a chapter reduces when the boundary is not in focus."""
        self.add_shape(
            build_vertical_line, self.get_boundary_x, colour=colour, stroke_width=3.5, z_offset=-0.2
        )
        self.add_shape(
            _build_crossing_dot,
            self.get_boundary_x,
            self._get_threshold,
            colour=chart.colours.ink,
            z_offset=0.5,
        )
        self.note = Note(
            chart,
            lambda transform: self.compute_anchor_point(transform, self.note_y),
            NoteRow(name, size=name_size),
            build_value_row(value_text or self._format_value, font_size=self.font_size),
            colour=colour,
            direction=self._get_note_direction,
            gap=gap,
        )
        self.add(self.note)

    def get_boundary_x(self) -> float | None:
        return self._get_model().find_crossing(self._get_threshold())

    def compute_anchor_point(self, transform: DataTransform, y: float) -> Point:
        x = self.get_boundary_x()
        return transform.map_clamped(transform.view.x_max if x is None else x, y)

    def _get_note_direction(self) -> Point:
        is_increasing = self._get_model().linear_predictor.slope > 0
        return -1 if is_increasing == (self.note_y > 0.5) else 1, 0

    def _format_value(self) -> str:
        x, script, axis_limits = self.get_boundary_x(), self.chart.script, self.chart.transform.view
        if x is None:
            return script.format_text("labels.no_boundary")
        if not (
            axis_limits.contains_x(x)
            or script.findings.valid_range.contains(x)
            or script.claims["boundary_in_data"]
        ):
            return script.format_text("labels.out_of_reach")
        value_text = script.formatter.format_computed(x)
        return (
            f"← {value_text}"
            if x < axis_limits.x_min
            else f"{value_text} →"
            if x > axis_limits.x_max
            else value_text
        )


class PreviousBoundaryMarker(ShapeGroup):
    """A dashed line at the position of `boundary` at construction, with an arrow to its current
    position.
    """

    def __init__(self, boundary: BoundaryMarker, colour: str) -> None:
        super().__init__(chart := boundary.chart)
        previous_x = boundary.get_boundary_x()
        arrow_y = ARROW_INSET if boundary.note_y > DEFAULT_THRESHOLD else 1 - ARROW_INSET
        if previous_x is None or not chart.script.findings.valid_range.contains(previous_x):
            return

        def build_shift_arrow(transform: DataTransform, current_x: float | None) -> Floats:
            if current_x is None or not transform.view.contains_x(previous_x):
                return EMPTY_PATH
            return build_arrow(
                transform.map_point(previous_x, arrow_y), transform.map_clamped(current_x, arrow_y)
            )

        self.add_shape(
            lambda transform: dash_path(build_vertical_line(transform, previous_x)),
            colour=colour,
            stroke_width=3,
            role="guide",
        )
        self.add_shape(build_shift_arrow, boundary.get_boundary_x, colour=colour, stroke_width=3.5)
        self.add(
            Note(
                chart,
                lambda transform: transform.map_clamped(previous_x, arrow_y),
                NoteRow(
                    chart.script.format_text(
                        "labels.was", value=chart.script.formatter.format_computed(previous_x)
                    )
                ),
                colour=colour,
                direction=lambda: (
                    1 if (boundary.get_boundary_x() or previous_x) <= previous_x else -1,
                    0,
                ),
            )
        )


def build_threshold_note(
    chart: Chart[BinaryFindings],
    threshold: ValueTracker,
    target_threshold: float = DEFAULT_THRESHOLD,
) -> Note:
    """Return a note with the value of `threshold`, to the precision of `target_threshold`.

    It is anchored at the end of the threshold line where the fitted line is lower.
    """
    decimal_places = (
        1
        if target_threshold == DEFAULT_THRESHOLD
        else min(4, max(2, len(format_exact(target_threshold).partition(".")[2])))
    )
    is_right = not chart.script.claims["rises"]

    def get_anchor(transform: DataTransform) -> Point:
        x = transform.box.right if is_right else transform.box.left
        return x, transform.map_y(threshold.get_value())

    return Note(
        chart,
        get_anchor,
        NoteRow(chart.script.format_text("labels.threshold")),
        build_value_row(
            lambda: format_fixed(threshold.get_value(), decimal_places), font_size=MEDIUM_FONT
        ),
        colour=chart.colours.threshold,
        direction=(0, 0.8),
        has_leader=False,
    )


def _build_crossing_dot(transform: DataTransform, x: float | None, threshold: float) -> Floats:
    return (
        build_circle(transform.map_point(x, threshold), 8 * PX)
        if x is not None and transform.view.contains_x(x)
        else EMPTY_PATH
    )

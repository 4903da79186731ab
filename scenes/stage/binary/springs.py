"""Residuals, drawn as springs from each row's label to the model's prediction."""

import numpy as np
from manim import ValueTracker

from analysis.models.regression import LogisticModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.bezier_paths import (
    Point,
    build_arrow,
    build_arrowhead,
    build_circle,
    build_polyline,
    build_rectangle,
    build_springs,
    concatenate_paths,
)
from scenes.stage.core.curves import CurveModel
from scenes.stage.core.outlier_style import MAX_ENLARGED_MARKS
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import LARGE_FONT
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_amount, format_loss
from why_sigmoid.style.frame import PX
from why_sigmoid.views import far_view

MAX_SPRINGS = 26
COIL_COUNT = 6
MIN_SPRING_SPACING = 20 * PX


def select_spring_positions(stage: BinaryChart, label: int) -> Floats:
    """Return the sorted data x of the springs of class `label`, at least `MIN_SPRING_SPACING` apart
    on screen. Candidates are the plotted x values, or evenly spaced quantiles if the table is
    dense.
    """
    dataset, stack = stage.findings.dataset, stage.rows.dot_plot.classes[label]
    spring_count = min(
        dataset.count_rows(label),
        max(2, round(MAX_SPRINGS * dataset.count_rows(label) / len(dataset))),
    )
    x = dataset.get_sorted_x(label) if stage.script.claims["dense"] else stack.plotted_x
    if stage.script.claims["dense"]:
        x = x[((np.arange(spring_count) + 0.5) * len(x) / spring_count).astype(int)]
    return _thin_out_positions(stage.transform, x)


def _thin_out_positions(transform: DataTransform, x: Floats) -> Floats:
    """Return a sorted subset of the data `x` that is `MIN_SPRING_SPACING` apart on screen."""
    min_spacing = MIN_SPRING_SPACING * transform.view.x_span / transform.box.width
    selected_x: list[float] = []
    for candidate_x in np.unique(x).tolist():
        if not selected_x or candidate_x - selected_x[-1] >= min_spacing:
            selected_x.append(candidate_x)
    return np.array(selected_x)


class ResidualSprings(ShapeGroup):
    """A spring from the label of each selected row to the prediction of `model`."""

    def __init__(self, stage: BinaryChart, model: Source[CurveModel]) -> None:
        super().__init__(stage)
        for label, colour in enumerate(stage.colours.classes):
            x = select_spring_positions(stage, label)

            def build_path(
                transform: DataTransform, model: CurveModel, x: Floats = x, label: int = label
            ) -> Floats:
                return build_residual_springs(transform, x, label, model, 8 * PX)

            self.add_shape(
                build_path, model, colour=colour, stroke_width=2.5, opacity=0.85, z_offset=-1
            )


class OutlierSpring(ShapeGroup):
    """The outlier's residual spring. `note` is a separate mobject that shows its magnitude.

    A group has it at its mean. A stacked group also has thin springs at a sample of its rows.
    """

    def __init__(
        self, stage: BinaryChart, model: Source[CurveModel], colour: Source[str], name: str
    ) -> None:
        super().__init__(stage)
        get_model, outlier = make_getter(model), stage.findings.outlier

        def get_x() -> Floats:
            return np.array([stage.outlier_x.get_value()])

        def format_residual() -> str:
            predictions = get_model().evaluate(outlier.x + (get_x() - outlier.mean))
            mean_residual = float(np.abs(outlier.label - predictions).mean())
            return (
                format_loss(max(mean_residual, 1e-9))
                if isinstance(get_model(), LogisticModel)
                else format_amount(mean_residual)
            )

        def get_midpoint(transform: DataTransform) -> Point:
            chart_x, chart_y = transform.map_clamped(
                get_x()[0], (outlier.label + get_model().evaluate(get_x())[0]) / 2
            )
            return chart_x + 14 * PX * x_sign, chart_y

        def build_path(transform: DataTransform, model: CurveModel, _: float) -> Floats:
            return build_residual_springs(transform, get_x(), outlier.label, model, 20 * PX)

        def build_row_springs(transform: DataTransform, model: CurveModel, mean_x: float) -> Floats:
            x = mean_x + row_offsets
            left, right = stage.newcomer.get_break_positions(transform)
            chart_x = transform.map_x(x)
            is_clear = np.abs(chart_x - transform.map_x(mean_x)) > 1.5 * MIN_SPRING_SPACING
            x = x[is_clear & (left < chart_x) & (chart_x < right)]
            return build_residual_springs(transform, x, outlier.label, model, 8 * PX)

        x_sign = -1 if outlier.mean > stage.findings.dataset.mean else 1
        self.add_shape(build_path, model, stage.outlier_x, colour=colour, stroke_width=4)
        if len(outlier) > MAX_ENLARGED_MARKS:
            far_transform = stage.transform._replace(view=far_view(stage.findings))
            row_offsets = _thin_out_positions(far_transform, outlier.x) - outlier.mean
            self.add_shape(
                build_row_springs,
                model,
                stage.outlier_x,
                colour=colour,
                stroke_width=2,
                opacity=0.7,
            )
        self.get_midpoint_anchor, self.font_size = get_midpoint, ValueTracker(LARGE_FONT)
        self.note = Note(
            stage,
            get_midpoint,
            NoteRow(name),
            build_value_row(format_residual, font_size=self.font_size),
            colour=colour,
            direction=(x_sign, 0),
        )


class ErrorSquare(ShapeGroup):
    """A square with the outlier's spring as one side. Its width is scaled by `width_fraction`."""

    def __init__(self, stage: BinaryChart, width_fraction: ValueTracker) -> None:
        super().__init__(stage)
        outlier, colour = stage.findings.outlier, stage.colours.muted
        x_sign = -1 if outlier.mean > stage.findings.dataset.mean else 1

        def build_square(transform: DataTransform, line: CurveModel, fraction: float) -> Floats:
            x, label_y = transform.map_point(outlier.mean, outlier.label)
            prediction_y = transform.map_y(float(line.evaluate(np.array([outlier.mean]))[0]))
            far_x = x + x_sign * fraction * abs(prediction_y - label_y)
            far_x = min(max(far_x, transform.box.left), transform.box.right)
            return build_rectangle(x, label_y, far_x, prediction_y)

        sources = stage.model, width_fraction
        self.add_shape(
            build_square, *sources, colour=colour, role="backdrop", opacity=0.2, z_offset=3.6
        )
        self.add_shape(build_square, *sources, colour=colour, stroke_width=2.5, role="guide")


class LeverArm(ShapeGroup):
    """A double arrow from the mean of x, about which the line pivots, to the outlier."""

    def __init__(self, stage: BinaryChart, name: str) -> None:
        super().__init__(stage)
        findings, colour = stage.findings, stage.colours.ink
        line, outlier_x = findings.fits.without_outlier.linear, findings.outlier.mean
        is_prediction_low = line.evaluate(outlier_x) < 0.5

        def get_arm_y(transform: DataTransform) -> float:
            return (
                transform.box.bottom + 16 * PX if is_prediction_low else transform.box.top - 16 * PX
            )

        def build_arm(transform: DataTransform) -> Floats:
            endpoints = (
                (transform.map_x(line.centre), get_arm_y(transform)),
                (transform.map_x(outlier_x), get_arm_y(transform)),
            )
            return concatenate_paths(build_arrow(*endpoints), build_arrowhead(*endpoints[::-1]))

        def get_pivot_y() -> float:
            return stage.model().evaluate(line.centre)

        def build_drop_line(transform: DataTransform, pivot_y: float) -> Floats:
            pivot = transform.map_point(line.centre, pivot_y)
            return build_polyline(pivot, (pivot[0], get_arm_y(transform)))

        self.add_shape(build_arm, colour=colour, stroke_width=3.5)
        self.add_shape(
            build_drop_line, get_pivot_y, colour=colour, stroke_width=1.5, role="guide", opacity=0.6
        )
        self.add_shape(
            lambda transform, y: build_circle(transform.map_point(line.centre, y), 9 * PX),
            get_pivot_y,
            colour=colour,
            z_offset=3,
        )
        self.add(
            Note(
                stage,
                lambda transform: (
                    transform.map_x(line.centre + 0.4 * (outlier_x - line.centre)),
                    get_arm_y(transform),
                ),
                NoteRow(name),
                build_value_row(stage.script.format_template("{lever}"), font_size=52 * PX),
                colour=colour,
                direction=(0, 1 if is_prediction_low else -1),
            )
        )


def build_residual_springs(
    transform: DataTransform, x: Floats, label: int, model: CurveModel, spring_width: float
) -> Floats:
    x = x[(x >= transform.view.x_min) & (x <= transform.view.x_max)]
    end_y = np.clip(transform.map_y(model.evaluate(x)), transform.box.bottom, transform.box.top)
    return build_springs(
        transform.map_x(x),
        np.full(len(x), transform.map_y(float(label))),
        end_y,
        spring_width,
        COIL_COUNT,
    )

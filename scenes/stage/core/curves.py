"""Model curves, drawn in their own colour within [0, 1] and in the warning colour outside it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, NamedTuple, Protocol

import numpy as np
from manim import ValueTracker
from typing_extensions import TypeVar

from analysis.models.regression import LinearModel
from analysis.types import Floats
from scenes.stage.core.annotations import Note, build_label_row
from scenes.stage.core.bezier_paths import (
    Point,
    build_arrowhead,
    build_segments,
    clip_segments,
    clip_values,
    concatenate_paths,
    dash_path,
    segments_to_path,
    stack_points,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

CURVE_STROKE_WIDTH = 6
UNIFORM_SAMPLES = np.linspace(0, 1, 41)
LOGIT_SAMPLES = np.sinh(np.linspace(-3, 3, 61))
"""The logits at which a sigmoid is sampled, densest near its inflection point."""


class CurveModel(Protocol):
    """A hashable function of x.

    Two optional attributes refine its sampling: `breakpoints`, the x values where its slope is
    discontinuous, and `z`, the logit of a sigmoid.
    """

    def evaluate(self, x: Floats) -> Floats: ...

    def __hash__(self) -> int: ...


ModelT = TypeVar("ModelT", bound=CurveModel, default=CurveModel, covariant=True)


class CurveExtent(NamedTuple):
    """A model, and the fractions of its curve's visible vertical extent below y = 0 and above y = 1
    that are drawn.
    """

    model: CurveModel
    fraction_below: float
    fraction_above: float


@lru_cache(maxsize=8)
def sample_curve(transform: DataTransform, model: CurveModel) -> Floats:
    """Return line segments of `model` across the x limits, in chart coordinates and not clipped
    vertically.
    """
    x_min, x_max = transform.view[:2]
    x = np.array([x_min, x_max])
    if not isinstance(model, LinearModel):
        sample_x = [x_min + UNIFORM_SAMPLES * (x_max - x_min), getattr(model, "breakpoints", ())]
        if (linear_predictor := getattr(model, "z", None)) and linear_predictor.slope:
            sample_x.append(
                linear_predictor.centre
                + (LOGIT_SAMPLES - linear_predictor.value_at_centre) / linear_predictor.slope
            )
        x = np.unique(clip_values(np.concatenate(sample_x), x_min, x_max))
    return build_segments(stack_points(transform.map_x(x), transform.map_y(model.evaluate(x))))


def build_curve_path(transform: DataTransform, model: CurveModel) -> Floats:
    """Return the path of `model`, clipped to the chart's box."""
    return segments_to_path(
        clip_segments(sample_curve(transform, model), transform.box.bottom, transform.box.top)
    )


@lru_cache(maxsize=8)
def compute_overflow_segments(
    transform: DataTransform, extent: CurveExtent, wall_index: int
) -> Floats:
    """Return the segments of `extent` below y = 0 if `wall_index` is 0, or above y = 1 if it is 1,
    in chart coordinates with shape (count, 2, 2). The count is 0 if none is drawn.
    """
    segments, wall_y = sample_curve(transform, extent.model), transform.map_y(float(wall_index))
    if wall_index:
        overflow_depth = (
            min(segments[..., 1].max(), transform.box.top) - wall_y
        ) * extent.fraction_above
    else:
        overflow_depth = (
            wall_y - max(segments[..., 1].min(), transform.box.bottom)
        ) * extent.fraction_below
    if overflow_depth < 1e-4:
        return segments[:0]
    return clip_segments(
        segments, *sorted((wall_y, wall_y + (2 * wall_index - 1) * overflow_depth))
    )


class ModelCurve(ShapeGroup, Generic[ModelT]):
    """The curve of `model`, with separate shapes for its parts inside and outside [0, 1]."""

    def __init__(
        self,
        chart: Chart,
        model: Source[ModelT],
        colour: Source[str],
        stroke_width: float = CURVE_STROKE_WIDTH,
    ) -> None:
        super().__init__(chart)
        self.model: Callable[[], ModelT] = make_getter(model)
        self.fraction_below, self.fraction_above = ValueTracker(1), ValueTracker(1)
        """The fraction of the curve that is drawn beyond each wall."""
        self.add_shape(_build_inner_path, model, colour=colour, stroke_width=stroke_width)
        self.warning_alpha = ValueTracker(1)
        """Blends the parts beyond the walls from `colour` (0) to the warning colour (1)."""
        get_colour = make_getter(colour)

        def get_overflow_colour() -> str:
            return mix_colours(get_colour(), chart.colours.danger, self.warning_alpha.get_value())

        self.add_shape(
            _build_overflow_path,
            self.get_extent,
            colour=get_overflow_colour,
            stroke_width=stroke_width,
        )

    def get_extent(self) -> CurveExtent:
        return CurveExtent(
            self.model(), self.fraction_below.get_value(), self.fraction_above.get_value()
        )

    def clip_to_walls(self) -> None:
        self.fraction_below.set_value(0)
        self.fraction_above.set_value(0)


class DashedCurve(ShapeGroup):
    """A dashed curve for a previous or hypothetical model."""

    def __init__(
        self, chart: Chart, model: Source[CurveModel], colour: str, opacity: float = 0.6
    ) -> None:
        super().__init__(chart)
        self.add_shape(
            _build_dashed_path,
            model,
            colour=colour,
            stroke_width=3,
            role="guide",
            opacity=opacity,
            z_offset=1,
        )


class ContinuationArrow(ShapeGroup):
    """An arrowhead where a line leaves the chart: at its lower end for `wall` 0, or its upper end
    for 1.
    """

    def __init__(
        self, chart: Chart, model: Source[LinearModel], wall_index: int, text: str = ""
    ) -> None:
        super().__init__(chart)
        get_model = make_getter(model)

        def get_endpoints(transform: DataTransform) -> tuple[Point, Point]:
            (curve,) = build_curve_path(transform, get_model())
            tail, tip = sorted(
                curve[::3].tolist(), key=lambda endpoint: endpoint[1], reverse=not wall_index
            )
            return (tail[0], tail[1]), (tip[0], tip[1])

        def get_colour() -> str:
            is_inside = (
                chart.transform.map_y(0.0)
                <= get_endpoints(chart.transform)[1][1]
                <= chart.transform.map_y(1.0)
            )
            return chart.colours.line if is_inside else chart.colours.danger

        self.add_shape(
            lambda transform, _: build_arrowhead(*get_endpoints(transform), 26 * PX),
            model,
            colour=get_colour,
            stroke_width=CURVE_STROKE_WIDTH,
        )
        self.add(
            Note(
                chart,
                lambda transform: get_endpoints(transform)[1],
                build_label_row(text),
                colour=get_colour,
                direction=(0, 0),
                has_leader=False,
            )
        )


def _build_inner_path(transform: DataTransform, model: CurveModel) -> Floats:
    return segments_to_path(
        clip_segments(
            sample_curve(transform, model), transform.map_y(0.0) - 1e-6, transform.map_y(1.0) + 1e-6
        )
    )


def _build_overflow_path(transform: DataTransform, extent: CurveExtent) -> Floats:
    return concatenate_paths(
        *(
            segments_to_path(compute_overflow_segments(transform, extent, wall_index))
            for wall_index in (0, 1)
        )
    )


def _build_dashed_path(transform: DataTransform, model: CurveModel) -> Floats:
    return dash_path(build_curve_path(transform, model))

"""Rulers for probability, odds and log-odds beside a chart, and the cursor that they read."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from manim import ValueTracker

from analysis.models.regression import LinearModel, sigmoid
from analysis.types import Floats
from scenes.stage.binary.models import squash_logit
from scenes.stage.core.bezier_paths import (
    Point,
    build_circle,
    build_polyline,
    build_rectangle,
    concatenate_paths,
    dash_path,
    segments_to_path,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, SMALL_FONT, TextLine, TextShape, fit_text
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import (
    MINUS,
    format_amount,
    format_exact,
    format_percent,
    format_probability,
    format_ratio,
)
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

RULER_SPACING, RULER_MARGIN = 182 * PX, 36 * PX
RULERS_WIDTH = RULER_MARGIN + 3 * RULER_SPACING
READOUT_FONT = 52 * PX
TITLE_HEIGHT, MIN_LABEL_SPACING, LABEL_INDENT = 62 * PX, 42 * PX, 20 * PX
PROBABILITY_TICKS = 0.5, 0.75, 0.25, 0.9, 0.1, 0.99, 0.01, 0.999, 0.001
ODDS_TICKS = 1, 10, 0.1, 100, 0.01, 1000, 0.001, 3, 0.3, 30, 0.03, 2, 0.5


class RulerScale(NamedTuple):
    """A ruler's formatter and tick labels, both in terms of log-odds."""

    format_value: Callable[[float], str]
    tick_labels: dict[float, str]
    """Labels by log-odds, in descending order of priority."""


def build_ruler_scales(infinity_label: str) -> tuple[RulerScale, RulerScale, RulerScale]:
    """Return the scales for probability, odds and log-odds."""
    probability_labels = {math.log(p / (1 - p)): format_percent(p, 1) for p in PROBABILITY_TICKS}
    odds_labels = {math.log(value): format_exact(value) for value in ODDS_TICKS}
    logit_labels = {float(z): format_exact(z) for z in sorted(range(-12, 13), key=abs)}
    return (
        RulerScale(
            lambda z: format_probability(sigmoid(z)),
            {math.inf: format_percent(1), -math.inf: format_percent(0), **probability_labels},
        ),
        RulerScale(
            lambda z: format_ratio(math.exp(z), 2 if z < -2 else 3),
            {math.inf: infinity_label, -math.inf: format_exact(0)} | odds_labels,
        ),
        RulerScale(
            format_amount,
            {math.inf: infinity_label, -math.inf: MINUS + infinity_label} | logit_labels,
        ),
    )


class CurveCursor(ShapeGroup):
    """A movable point on the curve of the log-odds `z`, at the current `squash`."""

    def __init__(
        self, chart: Chart, linear_predictor: LinearModel, x: float, squash_progress: ValueTracker
    ) -> None:
        super().__init__(chart)
        self.z, self.x, self.squash = linear_predictor, ValueTracker(x), squash_progress
        colours, get_position = chart.colours, lambda: self.get_position(chart.transform)

        def build_guide_line(
            transform: DataTransform, position: Point, is_horizontal: bool
        ) -> Floats:
            end_point = (
                (transform.box.right + RULER_MARGIN, position[1])
                if is_horizontal
                else (position[0], transform.box.bottom)
            )
            return dash_path(build_polyline(position, end_point), 5 * PX, 7 * PX)

        for is_horizontal in False, True:
            self.add_shape(
                build_guide_line,
                get_position,
                is_horizontal,
                colour=colours.muted,
                stroke_width=2,
                role="guide",
            )
        self.add_shape(
            _build_ring, get_position, colour=colours.background, role="mark", z_offset=0.6
        )
        self.add_shape(
            _build_ring,
            get_position,
            colour=colours.ink,
            stroke_width=4.5,
            role="mark",
            z_offset=0.7,
        )

    def get_logit(self) -> float:
        return float(self.z.evaluate(self.x.get_value()))

    def compute_height(self, logit: float) -> float:
        return _squash_scalar(logit, self.squash.get_value())

    def get_curve_point(self, transform: DataTransform, x: float) -> Point:
        return transform.map_point(x, self.compute_height(self.z.evaluate(x)))

    def get_position(self, transform: DataTransform) -> Point:
        return transform.map_clamped(self.x.get_value(), self.compute_height(self.get_logit()))


class Ruler(ShapeGroup):
    """A vertical scale to the right of the chart, with a readout at the height of `cursor`."""

    def __init__(
        self, cursor: CurveCursor, index: int, title: str, ruler_scale: RulerScale, colour: str
    ) -> None:
        super().__init__(chart := cursor.chart)
        self._cursor, self._index, self._ruler_scale = cursor, index, ruler_scale
        self.readout_opacity = ValueTracker(1)
        """At 0 the readout is hidden, to focus attention on another ruler."""
        self._compute_ticks_cached = lru_cache(maxsize=1)(self._compute_ticks)
        sources = cursor.squash, cursor.get_logit

        def has_readout() -> bool:
            return bool(self.readout_opacity.get_value())

        def get_readout_colour() -> str:
            return mix_colours(chart.colours.background, colour, self.readout_opacity.get_value())

        def build_title(transform: DataTransform) -> Iterator[TextLine]:
            text, font_size = fit_text(title, SMALL_FONT, RULER_SPACING - 10 * PX, True)
            y = (
                min(transform.box.top - TITLE_HEIGHT, self._map_logit(transform, math.inf))
                + 38 * PX
            )
            yield TextLine(
                text, (self._get_ruler_x(transform) - 8 * PX, y), font_size, 0, is_bold=True
            )

        def build_dot(transform: DataTransform, _: float, logit: float) -> Floats:
            return build_circle(
                (self._get_ruler_x(transform), self._get_readout_y(transform, logit)), 9 * PX
            )

        self.add_shape(
            self._build_ruler_path, cursor.squash, colour=colour, stroke_width=2.5, role="guide"
        )
        self.add_shape(build_dot, *sources, colour=colour, role="mark")
        self.add(
            TextShape(
                chart, lambda transform, _: build_title(transform), cursor.squash, colour=colour
            )
        )
        self.add(
            TextShape(
                chart, self._build_tick_labels, *sources, has_readout, colour=chart.colours.muted
            )
        )
        self.add(
            TextShape(chart, self._build_readout, *sources, has_readout, colour=get_readout_colour)
        )

    def _get_ruler_x(self, transform: DataTransform) -> float:
        return transform.box.right + RULER_MARGIN + self._index * RULER_SPACING

    def _map_logit(self, transform: DataTransform, logit: float) -> float:
        return transform.map_y(self._cursor.compute_height(logit))

    def _get_readout_y(self, transform: DataTransform, logit: float) -> float:
        return min(
            max(self._map_logit(transform, logit), transform.box.bottom),
            transform.box.top - TITLE_HEIGHT,
        )

    def _compute_ticks(
        self, transform: DataTransform, squash_progress: float
    ) -> tuple[list[float], dict[float, TextLine]]:
        """Return the chart y of each visible tick, and the tick labels keyed by chart y. A label
        within `MIN_LABEL_SPACING` of one with higher priority is omitted.
        """
        y_values = transform.map_y(
            squash_logit(np.array(list(self._ruler_scale.tick_labels)), squash_progress)
        ).tolist()
        tick_positions = list[float]()
        labels = dict[float, TextLine]()
        x = self._get_ruler_x(transform) + LABEL_INDENT
        for y, text in zip(y_values, self._ruler_scale.tick_labels.values(), strict=True):
            if transform.box.bottom < y < transform.box.top - TITLE_HEIGHT:
                tick_positions.append(y)
                if (
                    min((abs(y - label_y) for label_y in labels), default=math.inf)
                    > MIN_LABEL_SPACING
                ):
                    position = x, y - CAP_HEIGHT * SMALL_FONT / 2
                    labels[y] = TextLine(
                        self.chart.script.format_value(text), position, SMALL_FONT, 0
                    )
        return tick_positions, labels

    def _build_ruler_path(self, transform: DataTransform, squash_progress: float) -> Floats:
        x = self._get_ruler_x(transform)
        y_limits = (self._get_readout_y(transform, z) for z in (-math.inf, math.inf))
        tick_segments = (
            ((x - 7 * PX, y), (x + 7 * PX, y))
            for y in self._compute_ticks_cached(transform, squash_progress)[0]
        )
        return segments_to_path(np.array([[(x, y) for y in y_limits], *tick_segments]))

    def _build_tick_labels(
        self, transform: DataTransform, squash_progress: float, logit: float, has_readout: bool
    ) -> list[TextLine]:
        readout_y = self._get_readout_y(transform, logit) if has_readout else math.inf
        labels = self._compute_ticks_cached(transform, squash_progress)[1]
        return [label for y, label in labels.items() if abs(y - readout_y) > MIN_LABEL_SPACING]

    def _build_readout(
        self, transform: DataTransform, _: float, logit: float, has_readout: bool
    ) -> Iterator[TextLine]:
        readout = self.chart.script.format_value(self._ruler_scale.format_value(logit))
        text, font_size = fit_text(readout, READOUT_FONT, RULER_SPACING - 1.7 * LABEL_INDENT, True)
        position = (
            self._get_ruler_x(transform) + LABEL_INDENT,
            self._get_readout_y(transform, logit) - CAP_HEIGHT * font_size / 2,
        )
        yield TextLine(text * has_readout, position, font_size, 0, is_bold=True)


class ProbabilityBar(ShapeGroup):
    """A bar from wall to wall at `cursor`, which the curve divides into p and 1 − p."""

    def __init__(self, cursor: CurveCursor) -> None:
        super().__init__(chart := cursor.chart)

        def build_class_bar(transform: DataTransform, position: Point, label: int) -> Floats:
            return build_rectangle(
                position[0] - 15 * PX,
                position[1],
                position[0] + 15 * PX,
                transform.map_y(1.0 - label),
            )

        for label, colour in enumerate(chart.colours.classes):
            self.add_shape(
                build_class_bar,
                lambda: cursor.get_position(chart.transform),
                label,
                colour=colour,
                z_offset=-0.5,
            )


class StepDiagram(ShapeGroup):
    """A staircase of equal x steps along the curve. `visible_step_count` tracks how many
    are drawn.
    """

    def __init__(
        self, cursor: CurveCursor, x_values: Sequence[float], colour: Callable[[], str]
    ) -> None:
        super().__init__(chart := cursor.chart)
        self._cursor = cursor
        self._steps = list(pairwise(x_values))
        self.visible_step_count = ValueTracker(0)

        def build_step_paths(
            transform: DataTransform, _: float, step_count: float, is_vertical: int
        ) -> Floats:
            paths = []
            for index in range(len(self._steps)):
                start_point, end_point = np.array(
                    self.get_step_vertices(transform, index)[is_vertical : is_vertical + 2]
                )
                if fraction := min(1, max(0, 2 * (step_count - index) - is_vertical)):
                    paths.append(
                        build_polyline(
                            start_point, start_point + fraction * (end_point - start_point)
                        )
                    )
            return concatenate_paths(*paths)

        sources = cursor.squash, self.visible_step_count
        self.add_shape(
            build_step_paths,
            *sources,
            0,
            colour=chart.colours.muted,
            stroke_width=3.5,
            z_offset=-0.3,
        )
        self.add_shape(build_step_paths, *sources, 1, colour=colour, stroke_width=8, z_offset=-0.2)

    def get_step_vertices(self, transform: DataTransform, index: int) -> tuple[Point, Point, Point]:
        start_point, end_point = (
            self._cursor.get_curve_point(transform, x) for x in self._steps[index]
        )
        return start_point, (end_point[0], start_point[1]), end_point

    def make_midpoint_anchor(
        self, index: int, is_vertical: bool
    ) -> Callable[[DataTransform], Point]:
        def get_anchor(transform: DataTransform) -> Point:
            start_point, end_point = self.get_step_vertices(transform, index)[
                is_vertical : is_vertical + 2
            ]
            return (start_point[0] + end_point[0]) / 2, (start_point[1] + end_point[1]) / 2

        return get_anchor


@lru_cache(maxsize=64)
def _squash_scalar(logit: float, squash_progress: float) -> float:
    return float(squash_logit(np.array(logit), squash_progress))


def _build_ring(_: DataTransform, position: Point) -> Floats:
    return build_circle(position, 12 * PX)

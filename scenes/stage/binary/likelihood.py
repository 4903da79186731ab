"""Likelihood bars, and the band above the chart in which their product or sum is written."""

from collections.abc import Callable, Sequence

import numpy as np
from manim import ValueTracker

from analysis.binary.likelihood import compute_row_losses
from analysis.models.dataset import Dataset
from analysis.models.regression import LogisticModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.marks import CLASS_MARKERS, MARK_RADIUS
from scenes.stage.core.bezier_paths import SQUARE, replicate_path, stack_points
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import TextLine, TextShape, fit_text, measure_text_width
from scenes.stage.core.trackers import ObjectTracker, Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import MIN_FONT_SIZE, PX

MIN_BAR_PITCH, MAX_BAR_WIDTH = 8 * PX, 40 * PX
BAR_OPACITY = 0.7
TOTAL_FONT, TERM_FONT = 58 * PX, 38 * PX
TOTAL_BASELINE, TERM_BASELINE = 50 * PX, 122 * PX
"""Distances below the top of the chart."""
TERM_PITCH = 3.2
"""The least distance between the centres of two terms, in font sizes."""


class LikelihoodBars(ShapeGroup):
    """For each row, a bar whose length is the probability that `model` gives to its label.

    If a class is dense, its rows share bars on a grid of `MIN_BAR_PITCH`.
    """

    def __init__(
        self, chart: BinaryChart, model: ObjectTracker[LogisticModel], dataset: Dataset
    ) -> None:
        super().__init__(chart)
        self.growth = ValueTracker(0), ValueTracker(0)
        """For each class, the fraction of its bars that is drawn."""
        view, x_scale = (
            chart.transform.view,
            chart.transform.box.width / chart.transform.view.x_span,
        )
        class_x = []
        for label in 0, 1:
            x = np.sort(dataset.x[dataset.y == label])
            x = x[(x >= view.x_min) & (x <= view.x_max)]
            columns = (x - view.x_min) * x_scale // MIN_BAR_PITCH
            shares_bars = len(np.unique(columns)) < len(np.unique(x))
            column_x = view.x_min + (columns + 0.5) * MIN_BAR_PITCH / x_scale
            class_x.append(np.unique(column_x if shares_bars else x))
        gaps = np.concatenate([[np.inf], *map(np.diff, class_x)]) * x_scale
        half_width = min(MAX_BAR_WIDTH, 0.8 * max(gaps.min(), MIN_BAR_PITCH)) / 2

        def build_bars(
            transform: DataTransform, label: int, current_model: LogisticModel, growth: float
        ) -> Floats:
            x, base_y = class_x[label], transform.map_y(1.0 - label)
            half_lengths = growth * (transform.map_y(current_model.evaluate(x)) - base_y) / 2
            centres = stack_points(transform.map_x(x), base_y + half_lengths)
            radii = stack_points(np.full(len(x), half_width), np.abs(half_lengths))
            return replicate_path(SQUARE, centres, radii)[: 4 * len(x) * (growth > 0)]

        for label, colour in enumerate(chart.colours.classes):
            self.add_shape(
                build_bars,
                label,
                model,
                self.growth[label],
                colour=colour,
                role="mark",
                opacity=BAR_OPACITY,
                z_offset=-2.6,
            )


class SampleMarks(ShapeGroup):
    """A full-size mark on its wall for each row of `sample`."""

    def __init__(self, chart: BinaryChart, sample: Dataset) -> None:
        super().__init__(chart)

        def build_marks(transform: DataTransform, label: int) -> Floats:
            x = transform.map_x(sample.x[sample.y == label])
            centres = stack_points(x, np.full(len(x), transform.map_y(float(label))))
            return replicate_path(CLASS_MARKERS[label], centres, MARK_RADIUS)

        for label, colour in enumerate(chart.colours.classes):
            self.add_shape(build_marks, label, colour=colour, role="mark")


class TermRow(ShapeGroup):
    """One term per row of `sample`, as near its bar as fits, with `operator` between the terms.

    `format_term` takes the row's cross-entropy.
    """

    def __init__(
        self,
        chart: BinaryChart,
        model: ObjectTracker[LogisticModel],
        sample: Dataset,
        format_term: Callable[[float], str],
        operator: str,
    ) -> None:
        super().__init__(chart)
        order = np.argsort(sample.x, kind="stable")
        labels = sample.y[order]

        def compute_layout(transform: DataTransform) -> tuple[Floats, float, float]:
            box = transform.box
            size = max(MIN_FONT_SIZE, min(TERM_FONT, box.width / (TERM_PITCH * len(order))))
            pitch = min(TERM_PITCH * size, box.width / len(order))
            limits = box.left + pitch / 2, box.right - pitch / 2
            x = spread_positions(transform.map_x(sample.x[order]), pitch, *limits)
            return x, box.top - TERM_BASELINE, size

        def build_terms(
            transform: DataTransform, label: int, current_model: LogisticModel
        ) -> list[TextLine]:
            x, y, size = compute_layout(transform)
            losses = compute_row_losses(current_model, sample)[order]
            terms = zip(x[labels == label].tolist(), losses[labels == label].tolist(), strict=True)
            return [TextLine(format_term(loss), (centre, y), size) for centre, loss in terms]

        def build_operators(transform: DataTransform) -> list[TextLine]:
            x, y, size = compute_layout(transform)
            return [TextLine(operator, (mid, y), size) for mid in ((x[1:] + x[:-1]) / 2).tolist()]

        for label, colour in enumerate(chart.colours.classes):
            self.add(TextShape(chart, build_terms, label, model, colour=colour))
        self.add(TextShape(chart, build_operators, colour=chart.colours.muted))


class TotalReadout(TextShape):
    """`name ≈ value` at the top of the chart. The name stays still as the value changes."""

    def __init__(self, chart: BinaryChart, name: str, value: Source[str]) -> None:
        initial_width = measure_text_width(make_getter(value)(), 1, True)

        def build_lines(transform: DataTransform, value_text: str) -> list[TextLine]:
            text, size = fit_text(f"{name} ≈", TOTAL_FONT, 0.55 * transform.box.width, True)
            name_width = measure_text_width(text, size, True)
            x = transform.box.centre[0] + (name_width - initial_width * size) / 2
            y = transform.box.top - TOTAL_BASELINE
            value_x = x + measure_text_width(" ", size)
            return [
                TextLine(text, (x, y), size, 1, is_bold=True),
                TextLine(value_text, (value_x, y), size, 0, is_bold=True),
            ]

        super().__init__(chart, build_lines, value, colour=chart.colours.ink)


class FormulaBanner(ShapeGroup):
    """A centred line of `terms` above the ceiling, each a (text, is_formula, colour) triple.

    `term_shapes` are separate mobjects, so that a chapter can add them one at a time.
    """

    def __init__(
        self, chart: BinaryChart, terms: Sequence[tuple[str, bool, str]], baseline: float
    ) -> None:
        super().__init__(chart)

        def build_term(transform: DataTransform, index: int) -> list[TextLine]:
            lines = [TextLine(text, (0, 0), 1, 0, is_formula=flag) for text, flag, _ in terms]
            offsets = np.cumsum([0, *(line.width + 0.3 for line in lines)])
            size = min(TOTAL_FONT, transform.box.width / offsets[-1])
            x = transform.box.centre[0] + size * float(offsets[index] - (offsets[-1] - 0.3) / 2)
            return [lines[index]._replace(position=(x, transform.box.top - baseline), size=size)]

        self.term_shapes = [
            TextShape(chart, build_term, index, colour=colour)
            for index, (_, _, colour) in enumerate(terms)
        ]


def spread_positions(x: Floats, pitch: float, low: float, high: float) -> Floats:
    """Return positions in [`low`, `high`] near the sorted `x`, and at least `pitch` apart."""
    offsets = pitch * np.arange(len(x))
    pushed_right = np.maximum.accumulate(x - offsets)
    pushed_left = np.minimum.accumulate((x - offsets)[::-1])[::-1]
    return np.asarray(np.clip((pushed_right + pushed_left) / 2, low, high - offsets[-1]) + offsets)

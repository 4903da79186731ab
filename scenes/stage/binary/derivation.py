"""The parts that show a score line becoming odds, and then a probability."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from manim import ValueTracker

from analysis.binary.derivation import EXAMPLE_ODDS, STEP_FACTOR, DerivationExample
from analysis.models.regression import LinearModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.annotations import Note, NoteRow, build_label_row
from scenes.stage.core.axes import GUTTER_GAP
from scenes.stage.core.bezier_paths import (
    build_arrow,
    build_circle,
    build_polyline,
    build_rectangle,
    concatenate_paths,
)
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, MEDIUM_FONT, TextLine, TextShape
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_fixed, format_ratio
from why_sigmoid.style.frame import PX

TICK_FONT = 34 * PX
BLOCK_HALF_WIDTH, BLOCK_GAP = 22 * PX, 3 * PX
ARROW_SCORES = math.log(EXAMPLE_ODDS), -0.7, -1.25, -1.8
STEP_ODDS = EXAMPLE_ODDS / STEP_FACTOR**2, EXAMPLE_ODDS / STEP_FACTOR, EXAMPLE_ODDS
MAX_EXPONENT = 30.0


@dataclass(frozen=True)
class PartialSigmoid:
    """`z`, then `exp(z)` as `exponent_alpha` reaches 1, then the sigmoid as `divisor_alpha`
    does.
    """

    z: LinearModel
    exponent_alpha: float
    divisor_alpha: float

    def evaluate(self, x: Floats) -> Floats:
        score = self.z.evaluate(x)
        odds = np.exp(np.minimum(score, MAX_EXPONENT))
        return score + self.exponent_alpha * (odds / (1 + self.divisor_alpha * odds) - score)


class IntegerGridlines(ShapeGroup):
    """A labelled gridline at each integer height in view. The walls stand for 0 and 1."""

    def __init__(self, chart: BinaryChart) -> None:
        super().__init__(chart)

        def list_heights(transform: DataTransform) -> range:
            return range(
                math.ceil(transform.view.y_min + 0.2), math.ceil(transform.view.y_max - 0.2)
            )

        def build_lines(transform: DataTransform) -> Floats:
            left, _, right, _ = transform.box
            heights = (
                transform.map_y(float(y)) for y in list_heights(transform) if y not in (0, 1)
            )
            return concatenate_paths(*(build_polyline((left, y), (right, y)) for y in heights))

        def build_labels(transform: DataTransform) -> list[TextLine]:
            x, offset = transform.box.left - GUTTER_GAP, CAP_HEIGHT * TICK_FONT / 2
            return [
                TextLine(format_fixed(y, 0), (x, transform.map_y(float(y)) - offset), TICK_FONT, 1)
                for y in list_heights(transform)
            ]

        colour = chart.colours.muted
        self.add_shape(build_lines, colour=colour, stroke_width=1.6, role="backdrop", opacity=0.25)
        self.add(TextShape(chart, build_labels, colour=colour))


class ExponentArrows(ShapeGroup):
    """Arrows from the score line to `exp(z)`, which grow with `exponent_alpha`."""

    def __init__(self, chart: BinaryChart, z: LinearModel, exponent_alpha: ValueTracker) -> None:
        super().__init__(chart)

        def build_arrows(transform: DataTransform, alpha: float) -> Floats:
            arrows = []
            for score in ARROW_SCORES:
                x = z.centre + (score - z.value_at_centre) / z.slope
                tail = transform.map_point(x, score)
                tip_y = transform.map_y(score + alpha * (math.exp(score) - score)) - 14 * PX
                if transform.view.contains_x(x) and tip_y > tail[1] + 16 * PX:
                    arrows.append(build_arrow(tail, (tail[0], tip_y), 13 * PX))
            return concatenate_paths(*arrows)

        self.add_shape(
            build_arrows, exponent_alpha, colour=chart.colours.ink, stroke_width=2.5, z_offset=-0.5
        )


class OddsSteps(ShapeGroup):
    """Equal steps in x along `exp(z)`, each labelled with the factor that it applies to the
    odds.
    """

    def __init__(self, chart: BinaryChart, example: DerivationExample) -> None:
        super().__init__(chart)
        points = sorted((example.find_x_at_odds(odds), float(odds)) for odds in STEP_ODDS)
        colour, x_sign = chart.colours.ink, -math.copysign(1, example.score.slope)

        def build_steps(transform: DataTransform) -> Floats:
            paths: list[Floats] = []
            for start, end in pairwise(points):
                (tread_x, tread_y), (riser_x, _) = sorted((start, end), key=lambda p: -p[1])
                tread = (transform.map_point(x, tread_y) for x in (tread_x, riser_x))
                riser = (transform.map_point(riser_x, y) for _, y in (start, end))
                paths += build_polyline(*tread), build_arrow(next(riser), next(riser))
            return concatenate_paths(*paths)

        def build_dots(transform: DataTransform) -> Floats:
            centres = (transform.map_point(*point) for point in points)
            return concatenate_paths(*(build_circle(centre, 8 * PX) for centre in centres))

        def build_factor_note(start: tuple[float, float], end: tuple[float, float]) -> Note:
            factor = chart.script.format_value(format_ratio(end[1] / start[1]))
            riser_x, _ = min(start, end, key=lambda point: point[1])
            return Note(
                chart,
                lambda transform: transform.map_point(riser_x, (start[1] + end[1]) / 2),
                build_label_row(f"×{factor}"),
                colour=colour,
                direction=(x_sign, 0),
                gap=10 * PX,
            )

        def build_width_note(start: tuple[float, float], end: tuple[float, float]) -> Note:
            return Note(
                chart,
                lambda transform: transform.map_point((start[0] + end[0]) / 2, EXAMPLE_ODDS),
                NoteRow("Delta x", size=MEDIUM_FONT, is_formula=True),
                colour=colour,
                direction=(0.5 * x_sign, 1),
                gap=10 * PX,
            )

        self.add_shape(build_steps, colour=colour, stroke_width=3)
        self.add_shape(build_dots, colour=colour, role="mark")
        self.add(*map(build_factor_note, points, points[1:]))
        self.add(build_width_note(*sorted(points, key=lambda point: point[1])[-2:]))


class ChanceBlocks(ShapeGroup):
    """A stack of `EXAMPLE_ODDS` blocks of class 1 and one of class 0, scaled with the curve."""

    def __init__(self, chart: BinaryChart, x: float, divisor_alpha: ValueTracker) -> None:
        super().__init__(chart)
        self.visible_count = ValueTracker(0)

        def build_blocks(
            transform: DataTransform, indices: range, alpha: float, visible_count: float
        ) -> Floats:
            centre, height = transform.map_x(x), 1 / (1 + alpha * EXAMPLE_ODDS)
            blocks = []
            for index in indices:
                bottom = transform.map_y(index * height)
                top = transform.map_y(min(index + 1, visible_count) * height)
                gap = min(BLOCK_GAP, (top - bottom) / 8)
                if top > bottom:
                    left, right = centre - BLOCK_HALF_WIDTH, centre + BLOCK_HALF_WIDTH
                    blocks.append(build_rectangle(left, bottom + gap, right, top - gap))
            return concatenate_paths(*blocks)

        block_indices = range(EXAMPLE_ODDS, EXAMPLE_ODDS + 1), range(EXAMPLE_ODDS)
        for indices, colour in zip(block_indices, chart.colours.classes, strict=True):
            self.add_shape(
                build_blocks,
                indices,
                divisor_alpha,
                self.visible_count,
                colour=colour,
                role="mark",
                z_offset=-2.5,
            )

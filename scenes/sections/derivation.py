"""The section that derives the sigmoid: from a score to odds, and from odds to a probability."""

import numpy as np
from manim import Animation, ValueTracker, linear

from analysis.binary.derivation import EXAMPLE_ODDS
from analysis.models.regression import LogisticModel
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.derivation import (
    ChanceBlocks,
    ExponentArrows,
    IntegerGridlines,
    OddsSteps,
    PartialSigmoid,
)
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.bezier_paths import Point, build_circle
from scenes.stage.core.curves import DashedCurve, ModelCurve
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.core.trackers import ObjectTracker
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.i18n.number_format import format_percent
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours
from why_sigmoid.views import compute_near_view

MIN_SCORE, MAX_ODDS = -2.4, 5.6
MIN_FORMULA_FONT, MAX_FORMULA_FONT = 34 * PX, 62 * PX
NAME_WIDTH_EMS = 8.6
CEILING_CLEARANCE = 50 * PX
SCORE_FORMULA = "z = {0}_0 + {0}_1 x"
"""Format it with the lesson's `notation`, which is also the symbol's name in Typst."""
PROBABILITY_FORMULA = "p = display(e^z / (1 + e^z))"
TIDIED_FORMULA = "= display(e^z / (1 + e^z) = 1 / (1 + e^(-z)))"
SIGMOID_FORMULA = "sigma(z) = display(1 / (1 + e^(-z)))"


class DerivationSection(SigmoidSection):
    def __init__(self, chapter: Chapter, model: ObjectTracker[LogisticModel], curve: ModelCurve):
        super().__init__(chapter, model, curve)
        stage, self.example = self.stage, self.findings.derivation
        self.exponent_alpha, self.divisor_alpha = ValueTracker(0), ValueTracker(0)
        self.final_view = compute_near_view(self.findings).expand_to_x(*self.example.saturation_x)
        self.formula_row_count = ValueTracker(1)
        self.empty_side = -1 if self.example.score.slope > 0 else 1
        """The x direction in which the score falls, and the curve leaves the chart empty."""
        self.font_size = min(MAX_FORMULA_FONT, 0.05 * stage.full_box.width)
        self.partial_curve = ModelCurve(stage, self.get_partial_model, self.get_curve_colour)
        self.partial_curve.warning_alpha.set_value(0)
        self.gridlines, self.formula_note = IntegerGridlines(stage), self.build_formula_note()
        self.example_mark = OutlierMarker(stage, self.example.x, self.example.label, np.zeros(1))
        self.example_dot = Shape(
            stage,
            lambda transform, _: build_circle(self.get_example_point(transform), 11 * PX),
            self.get_partial_model,
            colour=self.colours.ink,
            role="mark",
            z_offset=1,
        )
        self.blocks = ChanceBlocks(stage, self.example.x, self.divisor_alpha)
        self.chances_text = self.format_label(
            "chances", first=EXAMPLE_ODDS, second=EXAMPLE_ODDS + 1
        )
        self.lasting_parts = self.partial_curve, self.gridlines, self.formula_note, self.example_dot

    def play_keep_line(self) -> None:
        stage, score = self.stage, self.example.score
        tall_view = self.final_view._replace(y_min=MIN_SCORE, y_max=MAX_ODDS)
        self.add(self.example_mark)
        self.play(
            *fade_out(stage.rows, stage.classes),
            animate_tracker(stage.line.warning_alpha, 0),
            animate_tracker(stage.view, tall_view),
            animate_tracker(stage.fit, score),
            *fade_in(self.gridlines, start_fraction=0.7),
            run_time=2.6,
        )
        stage.walls.crossing_curve = self.partial_curve
        self.remove(stage.line).add(self.partial_curve)
        stage.line.warning_alpha.set_value(1)
        self.score_note = Note(
            stage,
            lambda transform: transform.map_point(self.example.x, score.value_at_centre),
            build_value_row(self.script.format_template("z = {derived_score}"), font_size=44 * PX),
            colour=self.colours.line,
            direction=(-1.5 * self.empty_side, 0.3),
        )
        self.score_note.add_shape(
            lambda transform: build_circle(self.score_note.anchor(transform), 9 * PX),
            colour=self.colours.line,
            role="mark",
        )
        self.play(*fade_in(self.formula_note, self.example_dot, self.score_note), run_time=0.6)

    def play_floor(self) -> None:
        stage = self.stage
        self.score_line = DashedCurve(stage, self.example.score, self.colours.line, opacity=0.8)
        self.arrows = ExponentArrows(stage, self.example.score, self.exponent_alpha)
        self.add(self.score_line, self.arrows)
        self.wait(0.8)
        self.play(self.animate_formula_rows(2), run_time=0.6)
        self.play(animate_tracker(self.exponent_alpha, 1), run_time=3)

    def play_odds(self) -> None:
        ratio = self.format_label("odds_ratio", first=EXAMPLE_ODDS)
        odds_note = self.build_example_note(
            NoteRow(self.format_label("odds")),
            build_value_row(ratio, font_size=1.2 * MEDIUM_FONT),
            colour=self.colours.threshold,
            x_sign=self.empty_side,
        )
        self.play(*fade_in(odds_note), run_time=0.6)

    def play_slope(self) -> None:
        stage = self.stage
        steps = OddsSteps(stage, self.example)
        rule_note = Note(
            stage,
            lambda transform: (self.get_formula_x(transform), transform.map_y(2.5)),
            NoteRow(self.format_label("step"), size=0.7 * self.font_size),
            NoteRow(
                f"times e^({self.notation}_1 Delta x)",
                size=self.font_size,
                is_formula=True,
                prefix=self.format_label("odds"),
            ),
            colour=self.colours.ink,
            direction=(0, 0),
            has_leader=False,
        )
        self.play(
            *self.fade_out_except(*self.lasting_parts, self.score_line, self.example_mark),
            *fade_in(steps, start_fraction=0.3),
            run_time=1.6,
        )
        self.play(*fade_in(rule_note), run_time=0.6)

    def play_chances(self) -> None:
        self.play(
            *self.fade_out_except(*self.lasting_parts),
            animate_tracker(self.partial_curve.warning_alpha, 1),
            run_time=1.4,
        )
        self.add(self.blocks)
        self.play(animate_tracker(self.blocks.visible_count, EXAMPLE_ODDS + 1, linear), run_time=2)
        chances_note = self.build_example_note(
            build_value_row(self.chances_text, font_size=1.2 * MEDIUM_FONT),
            colour=self.colours.ink,
            x_sign=self.empty_side,
        )
        self.play(*fade_in(chances_note), run_time=0.5)

    def play_ceiling(self) -> None:
        stage = self.stage
        odds_curve = DashedCurve(stage, self.get_partial_model(), self.colours.threshold)
        self.add(odds_curve)
        self.play(
            self.animate_formula_rows(3),
            *self.fade_out_except(*self.lasting_parts, self.blocks, odds_curve),
            animate_tracker(self.partial_curve.warning_alpha, 1),
            run_time=0.6,
        )
        self.play(animate_tracker(self.divisor_alpha, 1, ease_divisor), run_time=2.8)
        chance_note = self.build_example_note(
            build_value_row(format_percent(EXAMPLE_ODDS / (EXAMPLE_ODDS + 1))),
            NoteRow(self.chances_text * (self.blocks in stage.visible_parts), self.colours.ink),
            colour=self.colours.sigmoid,
            x_sign=-self.empty_side,
        )
        self.play(
            *fade_out(self.gridlines),
            animate_tracker(stage.view, self.compute_view_under_formula()),
            *fade_in(stage.classes, chance_note, start_fraction=0.7),
            run_time=1.4,
        )
        self.odds_curve = odds_curve

    def play_bend_middle(self) -> None:
        stage = self.stage
        self.reset_walls()
        self.remove(self.partial_curve).add(self.curve)
        name = self.format_shared_label(
            "named_value", label=self.format_shared_label("sigmoid"), value=""
        ).strip()
        font_size = self.compute_name_font_size()
        name_note = Note(
            stage,
            lambda transform: (self.get_formula_x(transform), transform.map_y(0.97)),
            NoteRow("p = sigma(z)", size=font_size, is_formula=True, prefix=name),
            NoteRow(TIDIED_FORMULA, size=0.9 * font_size, is_formula=True),
            colour=self.colours.sigmoid,
            direction=(0, -1),
            has_leader=False,
        )
        self.play(
            *fade_out(self.formula_note, self.odds_curve),
            animate_tracker(stage.view, self.final_view),
            *fade_in(name_note, start_fraction=0.6),
            run_time=1.6,
        )

    def compute_view_under_formula(self) -> AxisLimits:
        """Return `final_view` with `y_max` raised until the ceiling is below `formula_note`."""
        view, box = self.final_view, self.stage.transform.box
        ceiling_height = self.formula_note.layout.box.bottom - CEILING_CLEARANCE - box.bottom
        y_max = view.y_min + (1 - view.y_min) * box.height / ceiling_height
        return view._replace(y_max=max(view.y_max, y_max))

    def compute_name_font_size(self) -> float:
        """Return the size at which the final formula fits between the chart's edge and z = 0."""
        transform = self.stage.transform
        edge_x = transform.box.right if self.empty_side > 0 else transform.box.left
        free_width = abs(transform.map_x(self.example.find_x_at_odds(1)) - edge_x)
        return min(self.font_size, max(MIN_FORMULA_FONT, free_width / NAME_WIDTH_EMS))

    def get_partial_model(self) -> PartialSigmoid:
        alphas = self.exponent_alpha.get_value(), self.divisor_alpha.get_value()
        return PartialSigmoid(self.example.score, *alphas)

    def get_curve_colour(self) -> str:
        colours = self.colours
        odds_colour = mix_colours(colours.line, colours.threshold, self.exponent_alpha.get_value())
        return mix_colours(odds_colour, colours.sigmoid, self.divisor_alpha.get_value())

    def get_example_point(self, transform: DataTransform) -> Point:
        (y,) = self.get_partial_model().evaluate(np.array([self.example.x]))
        return transform.map_point(self.example.x, float(y))

    def get_formula_x(self, transform: DataTransform) -> float:
        return transform.box.centre[0] + 0.3 * self.empty_side * transform.box.width

    def build_formula_note(self) -> Note:
        """Return the three steps of the derivation, of which `formula_row_count` are visible."""

        def build_row(index: int, formula: str, colour: str, prefix: str = "") -> NoteRow:
            def get_opacity() -> float:
                return min(1.0, max(0.0, float(self.formula_row_count.get_value()) - index))

            return NoteRow(
                lambda: formula if get_opacity() else "",
                lambda: mix_colours(self.colours.background, colour, get_opacity()),
                self.font_size,
                is_formula=True,
                prefix=prefix,
            )

        return Note(
            self.stage,
            lambda transform: (self.get_formula_x(transform), transform.box.top),
            build_row(0, SCORE_FORMULA.format(self.notation), self.colours.line),
            build_row(1, "= e^z", self.colours.threshold, self.format_label("odds")),
            build_row(2, PROBABILITY_FORMULA, self.colours.sigmoid),
            colour=self.colours.ink,
            direction=(0, -1),
            has_leader=False,
        )

    def animate_formula_rows(self, row_count: int) -> Animation:
        return animate_tracker(self.formula_row_count, row_count)

    def build_example_note(self, *rows: NoteRow, colour: str, x_sign: int) -> Note:
        y_direction = 0.3 if x_sign == self.empty_side else -1.0
        return Note(
            self.stage,
            self.get_example_point,
            *rows,
            colour=colour,
            direction=(x_sign, y_direction),
            gap=36 * PX,
        )


def ease_divisor(alpha: float) -> float:
    """Return the `divisor_alpha` at which the example row descends with a smoothstep."""
    progress = ease_and_hold(alpha)
    return progress / (1 + EXAMPLE_ODDS * (1 - progress))

"""The Odds chapter: on a log-odds scale, the sigmoid is a straight line."""

from manim import Animation, Create, ValueTracker, linear, rate_functions

from analysis.binary.odds import LOG_ODDS_LIMIT, OddsFindings
from scenes.stage.binary.gridlines import LogitGridlines
from scenes.stage.binary.models import UNSQUASHED_SLOPE, SquashedLine
from scenes.stage.binary.rulers import (
    RULERS_WIDTH,
    CurveCursor,
    ProbabilityBar,
    Ruler,
    StepDiagram,
    build_ruler_scales,
)
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow, build_label_row, build_value_row
from scenes.stage.core.axes import XAxis
from scenes.stage.core.bezier_paths import Point
from scenes.stage.core.chart import Chart
from scenes.stage.core.curves import CURVE_STROKE_WIDTH, DashedCurve, build_curve_path
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

BANNER_HEIGHT = 125 * PX
MIN_LOGIT_RANGE = 2.5
"""The smallest range of log-odds in view, so that a shallow slope does not look steep."""


class Odds(Chapter):
    name = "odds"
    number = 8
    default_lesson = "tumour-radius"

    def set_the_stage(self) -> None:
        stage, colours = self.stage, self.colours
        self.odds_findings = OddsFindings(self.findings)
        self.z, self.squash = self.odds_findings.model.z, stage.walls.squash
        self.slope_sign = 1 if self.z.slope >= 0 else -1
        self.line_colour_alpha, self.odds_colour_alpha = ValueTracker(0), ValueTracker(0)
        self.curve = Shape(
            stage,
            build_curve_path,
            self.get_squashed_model,
            colour=self.get_curve_colour,
            stroke_width=CURVE_STROKE_WIDTH,
        )
        self.cursor = CurveCursor(stage, self.z, self.odds_findings.example_x, self.squash)
        titles = map(self.format_label, ("probability", "odds", "log_odds"))
        ruler_colours = colours.sigmoid, colours.threshold, colours.line
        self.rulers = [
            Ruler(self.cursor, index, *ruler_arguments)
            for index, ruler_arguments in enumerate(
                zip(
                    titles,
                    build_ruler_scales(self.format_label("endless")),
                    ruler_colours,
                    strict=True,
                )
            )
        ]
        stage.line.clip_to_walls()
        self.add(*stage.scenery)

    def play_ask(self) -> None:
        self.play(Create(self.curve, rate_func=ease_and_hold), run_time=2.4)

    def play_chance(self) -> None:
        stage, box = self.stage, self.stage.full_box
        box = box._replace(right=box.right - RULERS_WIDTH)
        is_narrow = box.width < self.frame.content_area.width / 2
        self.formula_chart: Chart = stage
        """The chart that holds formulas: `stage`, or a strip above it if the rulers leave it too
        narrow.
        """
        if is_narrow:
            self.formula_chart = Chart(
                self.script, self.colours, self.frame, stage.transform.view, 0
            )
            self.formula_chart.box.set_value(
                self.formula_chart.full_box._replace(bottom=box.top - BANNER_HEIGHT)
            )
            box = box._replace(left=self.frame.content_area.left, top=box.top - BANNER_HEIGHT)
        fade_outs = fade_out(stage.classes) if is_narrow else []
        self.play(animate_tracker(stage.box, box), *fade_outs, run_time=1.4)
        self.play(*fade_in(self.cursor), *fade_in(self.rulers[0], start_fraction=0.5), run_time=1.4)

    def play_divide(self) -> None:
        self.probability_bar = ProbabilityBar(self.cursor)
        self.probability_notes = [self.build_probability_note(0), self.build_probability_note(1)]
        self.play(
            *fade_in(self.probability_bar),
            *fade_in(*self.probability_notes, start_fraction=0.4),
            run_time=1.4,
        )
        self.probability_notes.append(
            self.build_corner_note(
                build_value_row(self.format_label("division"), font_size=MEDIUM_FONT),
                NoteRow(
                    "= e^z",
                    self.colours.threshold,
                    MEDIUM_FONT,
                    is_formula=True,
                    prefix=self.format_label("odds"),
                ),
            )
        )
        self.play(
            *fade_in(self.probability_notes[-1]),
            *fade_in(self.rulers[1], start_fraction=0.5),
            run_time=1.8,
        )
        self.wait(2.8)

    def play_range(self) -> None:
        self.play(
            *fade_out(*self.probability_notes), self.animate_cursor(LOG_ODDS_LIMIT), run_time=2
        )
        self.play(self.animate_cursor(-LOG_ODDS_LIMIT), run_time=3)

    def play_logarithm(self) -> None:
        self.gridlines = LogitGridlines(self.stage, self.squash).lines
        self.play(
            *fade_out(self.probability_bar), *fade_in(self.rulers[2], self.gridlines), run_time=1.4
        )
        self.play(self.animate_cursor(LOG_ODDS_LIMIT), run_time=3)
        self.play(animate_tracker(self.cursor.x, self.odds_findings.example_x), run_time=1.2)

    def play_stretch(self) -> None:
        stage, script, logit = self.stage, self.script, self.cursor.get_logit()
        self.axis = XAxis(
            stage,
            script.nouns.feature,
            script.formatter.format_exact,
            self.findings.valid_range.contains,
        )
        self.remove(stage.axis).add(self.axis)
        removed_parts = (
            part for part in (stage.rows, stage.classes) if part in stage.visible_parts
        )
        self.play(*fade_out(*removed_parts), run_time=0.8)
        axis_limits = stage.transform.view
        y_offset = UNSQUASHED_SLOPE * (logit - min(max(logit, -LOG_ODDS_LIMIT), LOG_ODDS_LIMIT))
        self.play(
            animate_tracker(self.squash, 0, rate_functions.ease_in_sine),
            animate_tracker(
                stage.view,
                axis_limits._replace(
                    y_min=axis_limits.y_min + y_offset, y_max=axis_limits.y_max + y_offset
                ),
            ),
            run_time=3.6,
        )
        self.wait(0.9)

    def play_straight(self) -> None:
        equation = " ".join(self.script.formatter.format_equation(self.z, threshold=0)).rstrip()
        equation_note = self.build_corner_note(
            build_label_row(self.format_label("equation"), self.colours.line),
            build_value_row(equation, self.colours.line, MEDIUM_FONT),
        )
        self.play(animate_tracker(self.line_colour_alpha, 1), *fade_in(equation_note), run_time=1.6)
        self.wait(4.4)

    def play_add(self) -> None:
        stage, x_values, colours = self.stage, self.odds_findings.step_positions, self.colours
        self.step_diagram = step_diagram = StepDiagram(
            self.cursor,
            x_values,
            lambda: mix_colours(
                colours.line, colours.threshold, self.odds_colour_alpha.get_value()
            ),
        )
        self.play(
            animate_tracker(stage.view, self.compute_step_view()),
            animate_tracker(self.cursor.x, x_values[0]),
            *self.animate_ruler_focus(2),
            run_time=1.8,
        )
        step_note = Note(
            stage,
            step_diagram.make_midpoint_anchor(0, is_vertical=False),
            build_label_row(self.format_label("step")),
            colour=colours.muted,
            direction=(0, -0.7 * self.slope_sign),
        )
        self.add(step_diagram)
        self.increment_notes = self.build_increment_notes("change", colours.line)
        for step_count, increment_note in enumerate(self.increment_notes, 1):
            fade_ins = (
                *fade_in(*[step_note] * (step_count == 1)),
                *fade_in(increment_note, start_fraction=0.5),
            )
            self.play(
                animate_tracker(step_diagram.visible_step_count, step_count),
                *fade_ins,
                run_time=1.1,
            )

    def play_multiply(self) -> None:
        self.play(
            *fade_out(*self.increment_notes),
            animate_tracker(self.odds_colour_alpha, 1),
            *self.animate_ruler_focus(1),
        )
        factor_notes = self.build_increment_notes("factor", self.colours.threshold)
        for x, factor_note in zip(self.odds_findings.step_positions[1:], factor_notes, strict=True):
            self.play(
                animate_tracker(self.cursor.x, x),
                *fade_in(factor_note, start_fraction=0.4),
                run_time=1.2,
            )
            self.wait(0.6)

    def play_capped(self) -> None:
        linear_predictor, gain = self.z, ValueTracker(1)

        def get_scaled_logit_model() -> SquashedLine:
            return SquashedLine(linear_predictor.scale(gain.get_value()), 0)

        self.add(
            dashed_line := DashedCurve(
                self.stage, get_scaled_logit_model, self.colours.line, opacity=1
            )
        )
        note = self.build_corner_note(
            build_label_row(self.format_label("steeper"), self.colours.line)
        )
        self.play(
            *self.fade_out_notes(),
            animate_tracker(gain, 4, linear),
            *fade_in(note, start_fraction=0.4),
            run_time=3.5,
        )
        self.play(*fade_out(dashed_line), run_time=0.6)

    def play_back(self) -> None:
        stage = self.stage
        default_view = AxisLimits(*stage.transform.view[:2])
        self.play(
            *self.fade_out_notes(),
            animate_tracker(stage.view, default_view),
            *self.animate_ruler_focus(0),
        )
        self.play(
            animate_tracker(self.squash, 1, rate_functions.ease_out_sine),
            animate_tracker(self.line_colour_alpha, 0),
            run_time=3.2,
        )
        for x in reversed(self.odds_findings.step_positions[:-1] if self.has_beat("add") else ()):
            self.play(animate_tracker(self.cursor.x, x), run_time=0.7)

    def fade_out_notes(self) -> list[Animation]:
        return fade_out(*(mobject for mobject in self.mobjects if isinstance(mobject, Note)))

    def get_squashed_model(self) -> SquashedLine:
        return SquashedLine(self.z, self.squash.get_value())

    def get_curve_colour(self) -> str:
        return mix_colours(
            self.colours.sigmoid, self.colours.line, self.line_colour_alpha.get_value()
        )

    def animate_ruler_focus(self, index: int) -> list[Animation]:
        return [
            animate_tracker(ruler.readout_opacity, ruler is self.rulers[index])
            for ruler in self.rulers
        ]

    def animate_cursor(self, log_odds: float) -> Animation:
        return animate_tracker(self.cursor.x, self.odds_findings.find_x(log_odds))

    def build_probability_note(self, label: int) -> Note:
        """Return a note beside the segment of the probability bar that belongs to class `label`."""

        def get_midpoint(transform: DataTransform) -> Point:
            x, y = self.cursor.get_position(transform)
            return x, (y + transform.map_y(1.0 - label)) / 2

        return Note(
            self.stage,
            get_midpoint,
            build_label_row(self.format_label("for" if label else "against")),
            colour=self.colours.classes[label],
            direction=(1.1 * self.slope_sign * (2 * label - 1), 0),
            max_width=self.stage.transform.box.width / 3,
        )

    def build_corner_note(self, *rows: NoteRow) -> Note:
        """Return a note with `rows` on `formula_chart`: at the upper left if the slope of `z` is
        non-negative, and at the upper right otherwise.
        """

        def get_anchor(transform: DataTransform) -> Point:
            x = transform.box.centre[0] - 0.3 * self.slope_sign * transform.box.width
            return x, transform.box.bottom + (
                0.88 - 0.3 * self.squash.get_value()
            ) * transform.box.height

        max_width = self.formula_chart.transform.box.width
        return Note(
            self.formula_chart,
            get_anchor,
            *rows,
            colour=self.colours.ink,
            direction=(0, 0),
            has_leader=False,
            max_width=max_width,
        )

    def build_increment_notes(self, label_key: str, colour: str) -> list[Note]:
        """Return a note beside each vertical step.

        For separable data they are not emphasised, because the step size depends only on the
        regularisation.
        """
        text = self.format_label(label_key)
        row = (
            NoteRow(text)
            if self.script.claims["separable"]
            else build_value_row(text, font_size=MEDIUM_FONT)
        )
        return [
            Note(
                self.stage,
                self.step_diagram.make_midpoint_anchor(index, True),
                row._replace(is_bold=row.is_bold and not index),
                colour=colour,
                direction=(0.9, 0),
            )
            for index in range(len(self.odds_findings.step_positions) - 1)
        ]

    def compute_step_view(self) -> AxisLimits:
        first_x, *_, last_x = self.odds_findings.step_positions
        centre_y = 0.5 + UNSQUASHED_SLOPE * self.z.evaluate((first_x + last_x) / 2)
        half_height = UNSQUASHED_SLOPE * max(
            MIN_LOGIT_RANGE / 2, 0.9 * abs(self.z.slope) * (last_x - first_x)
        )
        x_margin = 0.45 * (last_x - first_x)
        return AxisLimits(
            first_x - 0.5 * x_margin,
            last_x + x_margin,
            centre_y - half_height,
            centre_y + half_height,
        )

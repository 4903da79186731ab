"""The section that replays the derivation as one squashing of the plane of scores."""

from manim import FadeIn, ValueTracker, rate_functions

from scenes.sections.derivation import SCORE_FORMULA, SIGMOID_FORMULA
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.gridlines import RIGHT_GUTTER_WIDTH, LogitGridlines
from scenes.stage.binary.models import SquashedLine
from scenes.stage.core.annotations import NoteRow
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.text import MEDIUM_FONT
from why_sigmoid.style.themes import mix_colours

MAX_FONT_FRACTION = 0.05
"""The formula's maximum font size, as a fraction of the chart's width."""


class SquashSection(SigmoidSection):
    def play_score(self) -> None:
        self.colour_alpha = ValueTracker(1)
        stage, z, squash = self.stage, self.model.get_value().z, self.stage.walls.squash
        self.squashed_curve = ModelCurve(
            stage, lambda: SquashedLine(z, squash.get_value()), self.get_curve_colour
        )
        self.squashed_curve.warning_alpha.set_value(0)
        self.gridlines = LogitGridlines(stage, squash)
        self.logit_note = self.build_curve_note(
            NoteRow(SCORE_FORMULA.format(self.notation), size=MEDIUM_FONT, is_formula=True),
            NoteRow(self.format_label("input")),
            colour=self.colours.line,
        )
        self.remove(self.curve).add(self.squashed_curve)
        fade_outs = *self.fade_out_except(self.squashed_curve), *fade_out(stage.classes)
        self.play(*fade_outs, *fade_in(self.gridlines, start_fraction=0.4), run_time=0.9)
        self.play(
            animate_tracker(squash, 0),
            animate_tracker(self.colour_alpha, 0),
            *fade_in(self.logit_note, start_fraction=0.5),
            run_time=2.2,
        )

    def play_formula(self) -> None:
        # It must still fit beside the curve after `play_probe` narrows the chart.
        font_size = min(1.2 * MEDIUM_FONT, MAX_FONT_FRACTION * self.stage.full_box.width)
        formula = self.build_curve_note(NoteRow(SIGMOID_FORMULA, size=font_size, is_formula=True))
        self.play(
            animate_tracker(self.stage.walls.squash, 1, rate_functions.ease_out_sine),
            animate_tracker(self.colour_alpha, 1),
            *fade_out(self.logit_note),
            run_time=4,
        )
        self.play(FadeIn(formula), run_time=0.5)

    def play_probe(self) -> None:
        box = self.stage.full_box
        resize_animation = animate_tracker(
            self.stage.box, box._replace(right=box.right - RIGHT_GUTTER_WIDTH)
        )
        self.play(resize_animation)
        self.play(FadeIn(self.gridlines.probability_labels), run_time=0.5)
        self.remove(self.squashed_curve).add(self.curve)

    def get_curve_colour(self) -> str:
        return mix_colours(self.colours.line, self.colours.sigmoid, self.colour_alpha.get_value())

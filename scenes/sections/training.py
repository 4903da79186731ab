"""The section that fits the sigmoid, and compares it with the binned positive rates and with the
line.
"""

from manim import Create, FadeIn, ValueTracker, linear

from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.binned_rates import BinnedRates
from scenes.stage.binary.boundaries import (
    UPPER_NOTE_Y,
    BoundaryMarker,
    ThresholdLine,
)
from scenes.stage.binary.regions import TintedRegions
from scenes.stage.binary.springs import ResidualSprings
from scenes.stage.core.annotations import NoteRow
from scenes.stage.core.easing import (
    animate_tracker,
    ease_and_hold,
    ease_damped_spring,
    inverse_lerp,
)
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.readouts import EQUATION_FONT, Probe, Score
from why_sigmoid.views import compute_near_view, compute_probe_view


class TrainingSection(SigmoidSection):
    def play_train(self) -> None:
        stage, logistic_model = self.stage, self.findings.fits.without_outlier.logistic
        springs = ResidualSprings(stage, self.model)
        self.play(
            self.heading.animate_title(self.format_label("train")),
            *self.fade_out_except(self.curve),
            *fade_in(*self.find_hidden_parts(self.curve, stage.classes)),
            *fade_in(stage.rows, springs, start_fraction=0.4),
            animate_tracker(stage.walls.squash, 1),
            animate_tracker(stage.view, compute_near_view(self.findings)),
            animate_tracker(
                stage.box, stage.full_box, lambda alpha: ease_and_hold(inverse_lerp(alpha, 0.25, 1))
            ),
        )
        rule_note = self.build_curve_note(
            NoteRow(self.format_shared_label("rule")), colour=self.colours.ink
        )
        self.play(*fade_in(rule_note), run_time=0.8)
        self.play(animate_tracker(self.model, logistic_model, ease_damped_spring), run_time=3.6)
        equation_note = self.build_curve_note(
            NoteRow(f"p = σ({self.format_score_equation()})", size=MEDIUM_FONT),
            NoteRow(self.format_shared_label("capped") * self.script.claims["separable"]),
        )
        self.play(*fade_out(springs, rule_note), *fade_in(equation_note, start_fraction=0.4))

    def play_probes_again(self) -> None:
        stage = self.stage
        colours = self.colours
        x = ValueTracker(self.findings.line.comparison_probe)
        view = compute_probe_view(self.findings, x.get_value())
        line_y, curve_y = (
            float(model.evaluate(x.get_value()))
            for model in (self.findings.fits.without_outlier.linear, self.model.get_value())
        )
        line_label, curve_label = map(self.format_shared_label, ("line", "sigmoid"))
        self.play(
            *self.animate_line_fade_in(),
            animate_tracker(stage.view, view),
            *fade_in(
                Probe(stage, stage.model, x, colours.line, line_label, line_y > curve_y),
                start_fraction=0.5,
            ),
            run_time=1.4,
        )
        # A capped fit's prediction depends on the cap, so it is not read.
        if not self.script.claims["separable"]:
            self.play(
                FadeIn(
                    Probe(stage, self.model, x, colours.sigmoid, curve_label, curve_y >= line_y)
                ),
                run_time=0.5,
            )

    def play_slices(self) -> None:
        stage, bins = self.stage, self.findings.comparison.bins
        self.binned_rates = binned_rates = BinnedRates(stage, bins, self.format_label("slice"))
        self.add(binned_rates)
        self.play(
            *self.fade_out_except(binned_rates),
            animate_tracker(stage.view, compute_near_view(self.findings)),
            *fade_in(binned_rates.band, start_fraction=0.4),
            run_time=0.8,
        )
        self.reset_walls()
        last_index = len(bins) - 1
        self.play(
            animate_tracker(binned_rates.active_bin_index, last_index, linear),
            animate_tracker(binned_rates.visible_bin_count, last_index + 1, linear),
            run_time=3,
        )
        example_index = [
            data_bin is self.findings.comparison.example_bin for data_bin in bins
        ].index(True)
        self.play(animate_tracker(binned_rates.active_bin_index, example_index), run_time=0.8)
        self.play(FadeIn(binned_rates.note), run_time=0.5)

    def play_shares(self) -> None:
        self.play(*self.animate_line_fade_in(self.binned_rates), run_time=1.2)
        self.play(Create(self.curve, lag_ratio=0, rate_func=ease_and_hold), run_time=1.8)

    def play_own_boundary(self) -> None:
        stage, colour = self.stage, self.colours.sigmoid
        self.play(
            *self.fade_out_except(self.curve),
            *stage.animate_wall_repair(),
            animate_tracker(stage.view, compute_near_view(self.findings)),
            *fade_in(ThresholdLine(stage, self.model, stage.threshold), start_fraction=0.4),
        )
        equation = "" if self.script.claims["flat"] else f"z = {self.format_score_equation()} = 0"
        x, view = self.findings.fits.without_outlier.logistic.boundary, stage.view.get_value()
        is_shown = x is not None and view.contains_x(x) and self.findings.valid_range.contains(x)
        solution = self.script.format_template("x = {sigmoid_boundary}") if is_shown else ""
        boundary = BoundaryMarker(
            stage, self.model, colour, equation, value_text=solution, name_size=EQUATION_FONT
        )
        boundary.note_y = UPPER_NOTE_Y
        regions = TintedRegions(stage, self.model)
        self.wait(1.2)
        self.play(*fade_in(boundary, regions, *regions.name_notes), run_time=0.6)

    def format_score_equation(self) -> str:
        z = self.findings.fits.without_outlier.logistic.z
        return " ".join(self.script.formatter.format_equation(z, threshold=0)).rstrip()

    def play_compare(self) -> None:
        stage, colours = self.stage, self.colours
        scores = (
            Score(stage, self.model, colours.sigmoid, self.format_shared_label("sigmoid")),
            Score(
                stage,
                stage.model,
                colours.line,
                self.format_shared_label("line"),
                is_upper=self.script.claims["rises"],
            ),
        )
        self.play(*self.animate_line_fade_in(), *fade_in(*scores, start_fraction=0.4), run_time=1.4)

"""The Recap chapter: both models side by side, a threshold from costs, a verdict, and the quiz."""

from manim import ValueTracker

from scenes.sections.costs import CostsSection
from scenes.sections.panels import PanelsSection
from scenes.sections.quiz import QuizSection
from scenes.stage.binary.binned_rates import BinnedRates
from scenes.stage.binary.models import BlendedModel
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, build_label_row, build_value_row
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.fades import fade_in
from scenes.stage.core.text import LARGE_FONT
from scenes.stage.readouts import Probe, make_corner_anchor
from why_sigmoid.style.themes import mix_colours
from why_sigmoid.views import compute_near_view, compute_probe_view


class Recap(Chapter):
    name = "recap"

    def set_the_stage(self) -> None:
        stage, logistic_model = self.stage, self.findings.fits.without_outlier.logistic
        self.curve = ModelCurve(stage, logistic_model, self.colours.sigmoid)
        self.panels, self.quiz = PanelsSection(self), QuizSection(self, self.curve)
        self.sections = [self.panels, CostsSection(self, self.curve, self.panels), self.quiz]
        self.add(*stage.scenery, stage.line, self.panels.logistic_chart_curve)

    def play_table(self) -> None:
        stage = self.stage
        findings = self.findings
        colours = self.colours
        claims = self.script.claims
        view = compute_near_view(findings)
        if not (claims["shares_follow_neither"] or claims["separable"] or claims["flat"]):
            view = compute_probe_view(findings, findings.comparison.max_difference_x)
        stage.pull.set_value(0)
        stage.fit.set_value(findings.fits.without_outlier.linear)
        self.play(
            self.heading.animate_title(self.format_label("verdict")),
            *self.panels.animate_merge(self.curve),
            animate_tracker(stage.view, view),
            *fade_in(*self.find_hidden_parts(stage.line, self.curve), start_fraction=0.3),
            *stage.animate_wall_repair(False),
            run_time=1.6,
        )
        if claims["shares_follow_neither"]:
            binned_rates = BinnedRates(stage, findings.comparison.bins, "")
            self.add(binned_rates)
            self.play(
                animate_tracker(binned_rates.visible_bin_count, len(findings.comparison.bins))
            )
        elif claims["separable"]:
            # A capped fit's predictions depend on the cap, so it gets no probe.
            cap_note = Note(
                stage,
                make_corner_anchor(stage),
                build_label_row(self.format_shared_label("capped")),
                colour=colours.sigmoid,
                direction=(0, 0),
                has_leader=False,
            )
            self.play(*fade_in(cap_note))
        elif not claims["flat"]:
            x = ValueTracker(findings.comparison.max_difference_x)
            probes = (
                Probe(
                    stage,
                    findings.fits.without_outlier.linear,
                    x,
                    colours.line,
                    self.format_shared_label("line"),
                ),
                Probe(
                    stage,
                    findings.fits.without_outlier.logistic,
                    x,
                    colours.sigmoid,
                    self.format_shared_label("sigmoid"),
                ),
            )
            self.play(*fade_in(*probes))

    def play_close(self) -> None:
        stage = self.stage
        base_fits = self.findings.fits.without_outlier
        sigmoid_alpha = ValueTracker(0)
        self.play(
            self.heading.animate_title(""),
            *self.quiz.animate_table_setup(base_fits.linear),
            run_time=1.4,
        )
        curve = ModelCurve(
            stage,
            lambda: BlendedModel(
                base_fits.linear,
                base_fits.logistic,
                sigmoid_alpha.get_value(),
                sigmoid_alpha.get_value(),
            ),
            lambda: mix_colours(self.colours.line, self.colours.sigmoid, sigmoid_alpha.get_value()),
        )
        stage.walls.crossing_curve = curve
        self.remove(stage.line).add(curve)
        closing_note = Note(
            stage,
            make_corner_anchor(stage),
            build_value_row(self.format_label("finale"), font_size=0.8 * LARGE_FONT),
            colour=self.colours.sigmoid,
            direction=(0, 0),
            has_leader=False,
        )
        self.play(
            animate_tracker(sigmoid_alpha, 1),
            *fade_in(closing_note, start_fraction=0.5),
            run_time=3,
        )
        self.wait(1)

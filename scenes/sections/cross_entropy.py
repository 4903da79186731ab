"""The section that maximises the likelihood, and rewrites it as the cross-entropy loss."""

import math

from manim import Animation, Mobject, rate_functions

from analysis.binary.likelihood import shift_logit, shift_to_probability
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.losses import compute_total_cross_entropy
from analysis.models.regression import LogisticModel
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.likelihood import (
    TERM_BASELINE,
    TOTAL_BASELINE,
    FormulaBanner,
    LikelihoodBars,
    SampleMarks,
    TermRow,
    TotalReadout,
)
from scenes.stage.binary.springs import ResidualSprings
from scenes.stage.core.annotations import Note, NoteRow, build_label_row, build_value_row
from scenes.stage.core.easing import animate_tracker, ease_damped_spring
from scenes.stage.core.fades import fade_in, fade_out, fade_to
from scenes.stage.core.text import MEDIUM_FONT
from why_sigmoid.i18n.locales import NumberText
from why_sigmoid.i18n.number_format import format_amount, format_fixed, format_likelihood
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_near_view

BANNER_Y_MIN, BANNER_HEIGHT = -0.2, 150 * PX
OVERSHOOT_FRACTION = 0.5
STEEPER_FACTOR, FLATTER_FACTOR, SEPARABLE_FACTOR = 2.5, 0.4, 4.0
LIKELY, UNLIKELY = 0.8, 0.1
"""The probabilities of an example row's label between which its cost is shown."""
COST_FORMULAS = "-ln(1 - p)", "-ln p"
SWITCHED_FORMULAS = "- thick (1 - y) ln(1 - p)", "-y ln p"
GRADIENT_FORMULA = r"= -dif L \/ dif z = y - p"
SWEEP = rate_functions.ease_in_out_sine


class CrossEntropySection(SigmoidSection):
    def play_ask(self) -> None:
        stage, self.likelihood = self.stage, self.findings.likelihood
        # The band above the rows holds two lines of text.
        free_fraction = 1 - BANNER_HEIGHT / stage.full_box.height
        y_max = BANNER_Y_MIN + (1 - 2 * BANNER_Y_MIN) / free_fraction
        view = compute_near_view(self.findings)._replace(y_min=BANNER_Y_MIN, y_max=y_max)
        self.wait(1)
        self.play(
            animate_tracker(stage.view, view),
            animate_tracker(self.model, self.likelihood.trial_model),
            run_time=2,
        )

    def play_ones(self) -> None:
        stage, self.rows = self.stage, self.likelihood.sample
        self.bars = LikelihoodBars(stage, self.model, self.rows)
        if self.script.claims["shows_sample"]:
            self.play(*fade_out(stage.rows), *fade_in(SampleMarks(stage, self.rows)), run_time=0.8)
        self.add(self.bars)
        self.grow_bars(1, "p")

    def play_zeros(self) -> None:
        self.grow_bars(0, "1 − p")

    def play_multiply(self) -> None:
        self.factors = TermRow(self.stage, self.model, self.rows, format_factor_term, "×")
        self.total = self.build_likelihood_readout(self.rows)
        self.play(*self.fade_out_notes(), *fade_in(self.factors, start_fraction=0.3), run_time=1.6)
        self.play(*fade_in(self.total), run_time=0.6)

    def play_all_rows(self) -> None:
        stage, self.rows = self.stage, self.findings.dataset
        self.bars = LikelihoodBars(stage, self.model, self.rows)
        self.total = self.build_likelihood_readout(self.rows)
        self.play(*self.fade_out_except(self.curve), *fade_in(stage.rows), run_time=0.5)
        self.add(self.bars)
        growth = (animate_tracker(tracker, 1) for tracker in self.bars.growth)
        self.play(*growth, *fade_in(self.total, start_fraction=0.7), run_time=1.6)

    def play_slide(self) -> None:
        start, best = self.likelihood.trial_model, self.likelihood.best_shifted_model
        remaining_shift = best.z.value_at_centre - start.z.value_at_centre
        self.wait(0.6)
        overshoot = shift_logit(best, OVERSHOOT_FRACTION * remaining_shift)
        self.play(animate_tracker(self.model, overshoot, SWEEP), run_time=3.4)
        self.play(animate_tracker(self.model, best, SWEEP), run_time=1.4)

    def play_steepen(self) -> None:
        for factor, run_time in (STEEPER_FACTOR, 1.3), (FLATTER_FACTOR, 1.8), (1, 1.3):
            model = self.likelihood.scale_slope(factor)
            self.play(animate_tracker(self.model, model, SWEEP), run_time=run_time)

    def play_capped(self) -> None:
        steeper_model = self.likelihood.scale_slope(SEPARABLE_FACTOR)
        note = self.build_curve_note(NoteRow(self.format_shared_label("capped")), probability=0.5)
        self.play(animate_tracker(self.model, steeper_model), run_time=3)
        self.play(
            animate_tracker(self.model, self.likelihood.fitted_model),
            *fade_in(note, start_fraction=0.7),
            run_time=1.5,
        )

    def play_logs(self) -> None:
        self.wait(1.2)
        name = f"{self.format_label('loss')} = −ln({self.format_label('likelihood')})"
        self.total = TotalReadout(self.stage, name, self.format_total_loss)
        parts: list[Mobject] = [self.total]
        if not self.script.claims["shows_sample"]:
            parts.append(TermRow(self.stage, self.model, self.rows, format_loss_term, "+"))
        else:
            parts += self.build_banner(("-ln(a times b) = -ln a - ln b", self.colours.muted), row=1)
        self.play(
            *self.fade_out_except(self.curve, self.bars), *fade_in(*parts, start_fraction=0.4)
        )

    def play_cost_one(self) -> None:
        ink, (zero_colour, one_colour) = self.colours.ink, self.colours.classes
        self.cost_terms = self.build_banner(
            ("y = 1:", one_colour),
            (COST_FORMULAS[1], one_colour),
            ("quad", ink),
            ("y = 0:", zero_colour),
            (COST_FORMULAS[0], zero_colour),
        )
        self.shrink_bar(1, *self.cost_terms[:2])

    def play_cost_zero(self) -> None:
        self.shrink_bar(0, *self.cost_terms[3:])

    def play_formula(self) -> None:
        zero_colour, one_colour = self.colours.classes
        self.loss_formula = self.build_banner(
            (self.format_shared_label("cross_entropy"), None),
            ("L =", self.colours.ink),
            (SWITCHED_FORMULAS[1], one_colour),
            (SWITCHED_FORMULAS[0], zero_colour),
        )
        self.play(
            *self.fade_out_except(self.curve),
            animate_tracker(self.model, self.likelihood.trial_model),
            *fade_in(self.bars, start_fraction=0.3),
            *fade_in(*self.loss_formula[2:], start_fraction=0.3),
            run_time=2,
        )
        self.play(*fade_in(*self.loss_formula[:2]), run_time=0.6)

    def play_pull(self) -> None:
        self.springs = ResidualSprings(self.stage, self.model)
        self.rule = self.build_banner(
            (self.format_shared_label("pull"), None), (GRADIENT_FORMULA, self.colours.ink), row=1
        )
        self.wait(1.6)
        # Only a small table has a spring in the gap that each of its bars leaves.
        is_large = self.script.claims["shows_sample"]
        dimming = fade_out(self.bars) if is_large else fade_to(0.35, self.bars)
        self.play(*fade_in(self.springs), *dimming, run_time=1.2)
        self.play(*fade_in(*self.rule), run_time=0.6)

    def play_springs(self) -> None:
        name = self.format_shared_label("cross_entropy")
        total = TotalReadout(self.stage, name, self.format_total_loss)
        self.play(
            *self.fade_out_except(self.curve, self.springs, *self.rule),
            *fade_in(total, start_fraction=0.5),
            run_time=0.8,
        )
        self.play(
            animate_tracker(self.model, self.likelihood.fitted_model, ease_damped_spring),
            run_time=3,
        )

    def grow_bars(self, label: int, name: str) -> None:
        """Grow the bars of class `label`, and write `name` beside one."""
        x = self.rows.get_sorted_x(label)
        p = self.model.get_value().evaluate(x)
        index = int(abs(abs(p - label) - 0.25).argmin())
        note = Note(
            self.stage,
            lambda transform: transform.map_point(x[index], (p[index] + 1 - label) / 2),
            build_value_row(name, font_size=MEDIUM_FONT),
            colour=self.colours.classes[label],
            direction=(1, 0),
            gap=30 * PX,
        )
        self.wait(1.4 if label else 0.3)
        growth = animate_tracker(self.bars.growth[label], 1)
        self.play(growth, *fade_in(note, start_fraction=0.7), run_time=2)

    def shrink_bar(self, label: int, *formula_terms: Mobject) -> None:
        """Show one row of class `label` alone, and its cost as the curve turns against it."""
        stage, x = self.stage, self.likelihood.find_example_x(label)
        row = Dataset((LabelGroup.from_values(label, (x,)),))
        bar = LikelihoodBars(stage, self.model, row)
        bar.growth[label].set_value(1)
        if not stage.rows.has_large_marks:
            bar.add(SampleMarks(stage, row))

        def get_model(label_probability: float) -> LogisticModel:
            p = label_probability if label else 1 - label_probability
            return shift_to_probability(self.likelihood.fitted_model, x, p)

        def get_printed_p() -> float:
            return min(0.99, max(0.01, round(float(self.model.get_value().evaluate(x)), 2)))

        def format_cost() -> str:
            p = get_printed_p()
            argument = f" {format_fixed(p, 2)}" if label else f"(1 − {format_fixed(p, 2)})"
            return NumberText(
                f"−ln{argument} = {format_fixed(-math.log(p if label else 1 - p), 2)}"
            )

        x_sign = (1 if self.script.claims["rises"] else -1) * (1 - 2 * label)
        note = Note(
            stage,
            lambda transform: transform.map_point(x, 0.5 + 0.2 * (2 * label - 1)),
            build_label_row(lambda: NumberText(f"p = {format_fixed(get_printed_p(), 2)}")),
            build_value_row(format_cost, font_size=MEDIUM_FONT),
            colour=self.colours.classes[label],
            direction=(x_sign, 0),
            has_leader=False,
            gap=36 * PX,
        )
        self.play(
            *self.fade_out_except(self.curve, *self.cost_terms),
            animate_tracker(self.model, get_model(LIKELY)),
            *fade_in(bar, *formula_terms, start_fraction=0.3),
            *fade_in(note, start_fraction=0.7),
            run_time=1.4,
        )
        self.wait(0.4)
        self.play(animate_tracker(self.model, get_model(UNLIKELY)), run_time=2.4)

    def build_likelihood_readout(self, rows: Dataset) -> TotalReadout:
        def format_total() -> str:
            return format_likelihood(-compute_total_cross_entropy(self.model.get_value(), rows))

        return TotalReadout(self.stage, self.format_label("likelihood"), format_total)

    def format_total_loss(self) -> str:
        return format_amount(self.likelihood.compute_loss(self.model.get_value()))

    def build_banner(self, *terms: tuple[str, str | None], row: int = 0) -> list[Mobject]:
        """Return a shape per (formula, colour) of `terms`. Without a colour, a term is text."""
        triples = [(text, bool(colour), colour or self.colours.ink) for text, colour in terms]
        baseline = TERM_BASELINE if row else TOTAL_BASELINE
        return list(FormulaBanner(self.stage, triples, baseline).term_shapes)

    def fade_out_notes(self) -> list[Animation]:
        return fade_out(*(part for part in self.stage.visible_parts if isinstance(part, Note)))


def format_factor_term(loss: float) -> str:
    return format_fixed(math.exp(-loss), 2 if loss < -math.log(0.01) else 3)


def format_loss_term(loss: float) -> str:
    return format_fixed(loss, 2)

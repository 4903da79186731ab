"""The section that derives a threshold from the costs of the two types of error."""

import math

from manim import ValueTracker

from analysis.models.regression import DEFAULT_THRESHOLD
from scenes.sections.panels import PanelsSection
from scenes.sections.quiz import QUESTION_PAUSE_SECONDS
from scenes.sections.section import Section
from scenes.stage.binary.boundaries import ThresholdLine, build_threshold_note
from scenes.stage.binary.costs import ExpectedCostRectangles
from scenes.stage.binary.likelihood import FormulaBanner
from scenes.stage.binary.regions import TintedRegions
from scenes.stage.binary.view_margins import reserve_top_margin, reserve_x_margin
from scenes.stage.chapter import Chapter
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.easing import ACTIVE_FRACTION, animate_tracker
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.text import TextShape
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.i18n.number_format import format_exact, format_ratio, parse_number
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_near_view

BANNER_HEIGHT, BANNER_BASELINE = 114 * PX, 56 * PX
X_MARGIN = 430 * PX
"""The horizontal space that a rectangle and its note need beside the boundary."""
READING_PAUSE_SECONDS = 1.5
MAX_VIEW_EXPANSION = 0.3
"""How far beyond the near view a boundary is still included, as a fraction of its x span."""


class CostsSection(Section):
    def __init__(self, chapter: Chapter, curve: ModelCurve, panels: PanelsSection) -> None:
        super().__init__(chapter)
        self.curve, self.panels = curve, panels
        self.model = self.findings.fits.without_outlier.logistic

    def play_costs(self) -> None:
        stage, line = self.stage, self.findings.line
        regions = TintedRegions(stage, self.model, stage.threshold)
        self.cost_ratio = ValueTracker(1)
        self.rectangles = ExpectedCostRectangles(
            stage,
            self.model,
            stage.threshold,
            self.cost_ratio,
            (self.format_miss_cost, self.format_label("false_alarm_cost")),
        )
        self.play(
            self.heading.animate_title(self.format_label("costs")),
            *self.panels.animate_merge(),
            animate_tracker(stage.view, self.compute_view()),
            *fade_in(self.curve, start_fraction=0.25),
            *fade_in(
                regions,
                ThresholdLine(stage, self.model, stage.threshold),
                build_threshold_note(stage, stage.threshold, line.cost_threshold),
                start_fraction=0.65,
            ),
            run_time=1.4,
        )
        self.legend = FormulaBanner(
            stage, [(self.format_label("expected_cost"), False, self.colours.ink)], BANNER_BASELINE
        ).term_shapes
        notes = *self.rectangles.notes, *regions.name_notes
        self.play(*fade_in(self.rectangles, *notes, *self.legend), run_time=1.3)
        self.play(animate_tracker(self.cost_ratio, line.cost_ratio), run_time=1.5)

    def play_threshold(self) -> None:
        stage, threshold = self.stage, self.findings.line.cost_threshold
        *inequality, solution, substitution, result = self.formula = self.build_formula(threshold)
        self.play(*fade_out(*self.legend), *fade_in(*inequality, start_fraction=0.2), run_time=1.6)
        self.play(*fade_in(solution), run_time=0.9)
        self.wait(READING_PAUSE_SECONDS)
        self.play(
            animate_tracker(stage.threshold, threshold),
            *fade_in(substitution),
            *fade_in(result, start_fraction=ACTIVE_FRACTION),
            run_time=2.4,
        )
        self.wait(READING_PAUSE_SECONDS)

    def play_ask_costs(self) -> None:
        self.play(
            self.heading.animate_title(self.format_label("think")),
            *fade_out(*self.formula[-2:]),
            run_time=1,
        )
        self.wait(QUESTION_PAUSE_SECONDS)

    def play_swap_costs(self) -> None:
        line = self.findings.line
        threshold = 1 - line.cost_threshold
        previous_terms, formula = self.formula[:-2], self.build_formula(threshold)
        *symbolic_terms, substitution, result = formula
        self.play(
            *fade_out(*previous_terms),
            animate_tracker(self.cost_ratio, 1 / line.cost_ratio),
            run_time=1.4,
        )
        self.play(
            animate_tracker(self.stage.threshold, threshold),
            *fade_in(*symbolic_terms, substitution),
            *fade_in(result, start_fraction=ACTIVE_FRACTION),
            run_time=2.4,
        )
        self.wait(READING_PAUSE_SECONDS)

    def format_miss_cost(self) -> str:
        ratio_text = self.script.format_value(format_ratio(self.cost_ratio.get_value()))
        return f"{self.format_label('miss_cost')} = {ratio_text}"

    def build_formula(self, threshold: float) -> list[TextShape]:
        """Return the terms of the threshold's derivation. The last two are 1 / (1 + k) with the k
        that `threshold` implies, and its value, which starts with ≈ if k is rounded.
        """
        colours, format_value = self.colours, self.script.format_value
        cost_ratio = (1 - threshold) / threshold
        ratio_text = format_ratio(cost_ratio)
        relation = "=" if math.isclose(parse_number(ratio_text), cost_ratio) else "approx"
        terms = (
            ("k times p", colours.classes[0]),
            (">", colours.ink),
            ("1 - p", colours.classes[1]),
            ("==> p > display(1 / (1 + k))", colours.ink),
            (f'= display(1 / (1 + "{format_value(ratio_text)}"))', colours.threshold),
            (f'{relation} "{format_value(format_exact(threshold))}"', colours.threshold),
        )
        return FormulaBanner(
            self.stage, [(formula, True, colour) for formula, colour in terms], BANNER_BASELINE
        ).term_shapes

    def compute_view(self) -> AxisLimits:
        """Return the near view, with space for the banner and for the rectangles at every
        threshold that is shown, as far as the valid range allows.
        """
        near_view = view = compute_near_view(self.findings)
        box = self.stage.full_box
        max_distance = MAX_VIEW_EXPANSION * near_view.x_span
        thresholds = [DEFAULT_THRESHOLD, self.findings.line.cost_threshold]
        if self.chapter.is_beat_shown("swap_costs"):
            thresholds.append(1 - thresholds[-1])
        for threshold in thresholds:
            x = self.model.find_crossing(threshold)
            if (
                x is not None
                and near_view.x_min - max_distance < x < near_view.x_max + max_distance
            ):
                view = reserve_x_margin(view, x, min(0.5, X_MARGIN / box.width))
        low, high = self.findings.valid_range
        view = view._replace(
            x_min=max(view.x_min, min(near_view.x_min, low)),
            x_max=min(view.x_max, max(near_view.x_max, high)),
        )
        return reserve_top_margin(view, BANNER_HEIGHT / box.height)

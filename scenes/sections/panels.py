"""The section of the Recap chapter that shows each failure beside its fix, on two charts."""

import numpy as np
from manim import Animation, Mobject

from analysis.binary.confident_error import compute_cross_entropy_pull, compute_squared_error_pull
from analysis.models.regression import LinearModel
from analysis.types import Floats
from scenes.sections.section import Section
from scenes.stage.binary.boundaries import build_vertical_line
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.marks import MisclassifiedMarks
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.binary.pulls import ARROW_OFFSET, VALUE_FONT, PullArrow
from scenes.stage.binary.regions import TintedRegions
from scenes.stage.binary.springs import build_residual_springs
from scenes.stage.binary.view_margins import reserve_x_margin
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import ANCHOR_GAP, Note, NoteRow
from scenes.stage.core.curves import DashedCurve, ModelCurve
from scenes.stage.core.easing import animate_tracker, ease_damped_spring
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.linked import LinkedMobject
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import (
    SMALL_FONT,
    TextLine,
    TextShape,
    layout_paragraph,
    measure_text_width,
)
from scenes.stage.core.trackers import ObjectTracker
from scenes.stage.core.transform import DataTransform
from scenes.stage.readouts import Score
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_near_view, far_view

PANEL_TITLE_HEIGHT = 64 * PX
PULL_NOTE_WIDTH = 300 * PX
"""The horizontal space that a `PullArrow` and its note need beside their row."""
MIN_FULL_SIZE_WIDTH = 270 * PX
"""With less space than this, the arrow's offset and its value are scaled down."""


class PanelsSection(Section):
    """The first panel is `stage`, and the second is `logistic_chart`."""

    def __init__(self, chapter: Chapter) -> None:
        super().__init__(chapter)
        self.logistic_chart = logistic_chart = BinaryChart(
            self.script, self.colours, chapter.frame, has_class_names=chapter.frame.is_portrait
        )
        self.model = ObjectTracker(self.findings.fits.without_outlier.logistic)
        logistic_chart.walls.crossing_curve = self.logistic_chart_curve = ModelCurve(
            logistic_chart, self.model, self.colours.sigmoid
        )
        self.panel_titles: list[Mobject] = []
        self.line_annotations: list[Mobject] = []

    def play_range(self) -> None:
        stage, logistic_chart = self.stage, self.logistic_chart
        linear_box, logistic_box = stage.split_box(PANEL_TITLE_HEIGHT)
        line = (
            self.findings.fits.without_outlier.linear
            if self.script.claims["pierces"]
            else self.findings.line.out_of_bounds_model
        )
        self.play(
            animate_tracker(stage.box, linear_box),
            animate_tracker(logistic_chart.box, logistic_box),
            animate_tracker(stage.fit, line),
            *fade_in(logistic_chart.walls),
            *fade_in(logistic_chart.rows, start_fraction=0.5),
            run_time=2,
        )
        if line != self.findings.fits.without_outlier.linear:
            self.line_annotations = self.build_line_annotations(line)
        self.play(
            *fade_in(*self.line_annotations),
            *self.animate_panel_titles(
                self.format_label("line_range"), self.format_label("sigmoid_range")
            ),
            *fade_in(logistic_chart.axis, logistic_chart.classes),
            run_time=0.8,
        )

    def build_line_annotations(self, steeper_line: LinearModel) -> list[Mobject]:
        """Return the fitted line, dashed, and notes that distinguish it from `steeper_line`."""
        stage, colour = self.stage, self.colours.line
        fitted_line = self.findings.fits.without_outlier.linear
        low, high = self.findings.dataset.inlier_range
        x_sign = 1 if steeper_line.slope > 0 else -1

        def build_note(line: LinearModel, key: str, span_fraction: float, y_sign: int) -> Note:
            x = (low + high) / 2 + x_sign * span_fraction * (high - low)
            return Note(
                stage,
                lambda transform: transform.map_clamped(x, line.evaluate(x)),
                NoteRow(self.format_label(key)),
                colour=colour,
                direction=(-x_sign * y_sign, y_sign),
            )

        return [
            DashedCurve(stage, fitted_line, colour),
            build_note(steeper_line, "steeper_line", 0.15, 1),
            build_note(fitted_line, "fitted_line", 0.35, -1),
        ]

    def play_outlier(self) -> None:
        stage = self.stage
        logistic_chart = self.logistic_chart
        colours = self.colours
        outlier_fits = self.findings.fits.with_outlier
        scores = [
            Score(chart, model, colour)
            for chart, model, colour in (
                (stage, stage.model, colours.line),
                (logistic_chart, self.model, colours.sigmoid),
            )
        ]
        boundaries = [
            Shape(
                stage,
                build_vertical_line,
                lambda: stage.model().boundary,
                colour=colours.line,
                stroke_width=3.5,
            ),
            Shape(
                logistic_chart,
                build_vertical_line,
                lambda: self.model.get_value().boundary,
                colour=colours.sigmoid,
                stroke_width=3.5,
            ),
        ]
        regions = TintedRegions(stage, stage.model), TintedRegions(logistic_chart, self.model)
        logistic_chart.visible_parts.append(logistic_chart.newcomer)
        self.play(
            *self.animate_panel_titles(
                self.format_label("line_outlier"), self.format_label("sigmoid_outlier")
            ),
            *(
                animate_tracker(chart.view, far_view(self.findings))
                for chart in (stage, logistic_chart)
            ),
            animate_tracker(stage.fit, self.findings.fits.without_outlier.linear),
            *fade_out(*self.line_annotations),
            *fade_in(
                stage.newcomer, logistic_chart.newcomer, *boundaries, *regions, start_fraction=0.5
            ),
            run_time=1.4,
        )
        self.add(DashedCurve(stage, stage.model(), colours.line))
        self.play(
            animate_tracker(stage.pull, 1, ease_damped_spring),
            animate_tracker(self.model, outlier_fits.logistic, ease_damped_spring),
            run_time=1.8,
        )
        error_marks = (
            MisclassifiedMarks(stage.rows, stage.model),
            MisclassifiedMarks(logistic_chart.rows, self.model),
        )
        self.play(*fade_in(*scores, *error_marks), run_time=0.6)

    def play_loss(self) -> None:
        stage, logistic_chart, colours = self.stage, self.logistic_chart, self.colours
        error = self.findings.confident_error
        margin_fraction = min(0.5, PULL_NOTE_WIDTH / stage.transform.box.width)
        view = reserve_x_margin(compute_near_view(self.findings), error.x, margin_fraction)
        charts = stage, logistic_chart
        self.play(
            *self.fade_out_panels_except(
                *logistic_chart.scenery, self.logistic_chart_curve, *self.panel_titles
            ),
            *self.animate_panel_titles(
                self.format_label("squared"),
                self.format_label("entropy"),
                colours=(colours.muted, colours.ink),
            ),
            *(animate_tracker(chart.view, view) for chart in charts),
            animate_tracker(self.model, error.model),
            *stage.animate_wall_repair(),
            *fade_in(ModelCurve(stage, self.model, colours.sigmoid), start_fraction=0.2),
            run_time=1.4,
        )
        logistic_chart.visible_parts.clear()
        marks = (
            OutlierMarker(chart, error.x, error.label, np.zeros(1), scale=1.3) for chart in charts
        )

        def build_spring(transform: DataTransform) -> Floats:
            x = np.array([error.x])
            return build_residual_springs(transform, x, error.label, error.model, 12 * PX)

        springs = (
            Shape(chart, build_spring, colour=colours.muted, stroke_width=2.5) for chart in charts
        )
        curve_note = Note(
            stage,
            lambda transform: transform.map_clamped(error.start_x, 0.5),
            NoteRow(self.format_label("supposed_curve")),
            colour=colours.sigmoid,
            direction=(1 if error.start_x > error.x else -1, -1),
        )
        curve_notes = [] if error.is_fitted else [curve_note]
        self.play(*fade_in(*marks, *springs, *curve_notes), run_time=0.6)
        whole_gap = self.script.format_text("likelihood.labels.whole_gap")
        remark_width = measure_text_width(whole_gap, SMALL_FONT) + ARROW_OFFSET + ANCHOR_GAP
        free_width = margin_fraction * stage.transform.box.width
        has_remark, scale = remark_width < free_width, min(1, free_width / MIN_FULL_SIZE_WIDTH)
        for chart, compute_pull, colour, remark in (
            (stage, compute_squared_error_pull, colours.muted, ""),
            (logistic_chart, compute_cross_entropy_pull, colours.ink, whole_gap * has_remark),
        ):
            arrow = PullArrow(
                chart,
                error.model,
                error.x,
                error.label,
                compute_pull,
                colour=colour,
                x_sign=1 if error.x > error.start_x else -1,
                offset=scale * ARROW_OFFSET,
                font_size=scale * VALUE_FONT,
                name=self.format_shared_label("pull"),
                remark=remark,
            )
            self.play(*fade_in(arrow, arrow.note), run_time=0.7)

    def animate_merge(self, *kept_parts: Mobject) -> list[Animation]:
        """Return animations that leave `stage` at full size, with its scenery and `kept_parts`."""
        return [
            *self.fade_out_panels_except(*kept_parts),
            animate_tracker(self.stage.box, self.stage.full_box),
        ]

    def fade_out_panels_except(self, *kept_parts: Mobject) -> list[Animation]:
        kept_parts = *kept_parts, self.heading, *self.stage.scenery
        return fade_out(
            *(
                mobject
                for mobject in self.chapter.mobjects
                if isinstance(mobject, LinkedMobject) and mobject not in kept_parts
            )
        )

    def animate_panel_titles(
        self, *titles: str, colours: tuple[str, str] | None = None
    ) -> list[Animation]:
        """Return animations that replace the title above each of the two charts with `titles`.

        `colours` defaults to those of the line and the sigmoid.
        """
        previous_titles = self.panel_titles
        colours = colours or (self.colours.line, self.colours.sigmoid)
        self.panel_titles = [
            build_panel_title(chart, title, colour)
            for chart, title, colour in zip(
                (self.stage, self.logistic_chart), titles, colours, strict=True
            )
        ]
        return [*fade_out(*previous_titles), *fade_in(*self.panel_titles, start_fraction=0.45)]


def build_panel_title(chart: BinaryChart, title: str, colour: str) -> TextShape:
    def build_lines(transform: DataTransform, text: str) -> list[TextLine]:
        return layout_paragraph(
            text,
            (transform.box.left, transform.box.top + 18 * PX),
            40 * PX,
            transform.box.width,
            1,
            0,
            is_bold=True,
        )

    return TextShape(chart, build_lines, title, colour=colour)

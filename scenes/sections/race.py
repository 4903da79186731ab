"""The section that trains one sigmoid under squared error and another under cross-entropy."""

import numpy as np
from manim import Animation, Mobject, ValueTracker, linear, rate_functions

from analysis.binary.confident_error import compute_cross_entropy_pull, compute_squared_error_pull
from analysis.binary.loss_comparison import LossComparison, find_worst_row
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.binary.pulls import PullArrow
from scenes.stage.binary.race import COUNTER_HEIGHT, DescentDisplay
from scenes.stage.binary.view_margins import reserve_top_margin, reserve_x_margin
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.fades import fade_in, fade_out
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.style.frame import PX, BoundingBox
from why_sigmoid.views import compute_near_view

PULL_NOTE_WIDTH = 450 * PX
"""The horizontal space that a `PullArrow` and its note need beside their row."""


class RaceSection(SigmoidSection):
    """Squared error runs on `stage`, and cross-entropy on `entropy_chart`."""

    def play_race_start(self) -> None:
        stage = self.stage
        self.play(
            self.heading.animate_title(self.format_label("race")),
            *self.fade_out_except(self.curve),
            *fade_in(*self.find_hidden_parts(*stage.scenery, self.curve), start_fraction=0.7),
            animate_tracker(stage.walls.rotation_progress, 0),
            animate_tracker(self.model, self.findings.fits.without_outlier.logistic),
            animate_tracker(stage.view, compute_near_view(self.findings)),
            run_time=2,
        )

    def play_race(self) -> None:
        frame, losses = self.chapter.frame, self.findings.comparison.losses
        self.entropy_chart = chart = BinaryChart(
            self.script, self.colours, frame, has_class_names=frame.is_portrait
        )
        box = self.stage.split_box(0)[1]
        chart.box.set_value(box)
        chart.view.set_value(self.compute_view(box))
        chart.line.clip_to_walls()
        self.play(animate_tracker(self.model, losses.cross_entropy_run.models[0]), run_time=2)
        self.create_displays(losses, "wrong_start")
        self.play(*self.animate_split(), run_time=1.8)

    def play_race_lead(self) -> None:
        step_count = self.findings.comparison.losses.cross_entropy_run.step_count
        self.play(animate_tracker(self.step_count, step_count, linear), run_time=3.2)

    def play_race_why(self) -> None:
        stage, display = self.stage, self.squared_display
        model = display.get_model()
        x, label = find_worst_row(self.findings.dataset, model)
        box = stage.full_box
        view = reserve_x_margin(self.compute_view(box), x, min(0.5, PULL_NOTE_WIDTH / box.width))
        self.play(
            *fade_out(*self.get_entropy_parts()),
            animate_tracker(stage.box, box),
            animate_tracker(stage.view, view),
            run_time=1.6,
        )
        inward_sign = 1 if x < self.findings.dataset.mean else -1
        arrows = [
            PullArrow(
                stage,
                model,
                x,
                label,
                compute_pull,
                colour=colour,
                x_sign=side * inward_sign,
                name=self.format_shared_label(name_key),
                remark=self.format_label(remark_key),
            )
            for compute_pull, colour, side, name_key, remark_key in (
                (compute_cross_entropy_pull, self.colours.ink, 1, "cross_entropy", "whole_gap"),
                (compute_squared_error_pull, self.colours.muted, -1, "squared_error", "scaled_gap"),
            )
        ]
        mark = OutlierMarker(stage, x, label, np.zeros(1), scale=1.3)
        self.play(*fade_in(mark, *arrows, *(arrow.note for arrow in arrows)), run_time=1.2)
        self.wait(1.5)

    def play_race_end(self) -> None:
        step_count = self.findings.comparison.losses.squared_error_run.step_count
        self.play(*self.animate_split(), run_time=1.4)
        self.play(
            animate_tracker(
                self.step_count,
                max(step_count, self.step_count.get_value()),
                rate_functions.ease_out_sine,
            ),
            run_time=3.5,
        )

    def play_race_flat(self) -> None:
        losses = self.findings.comparison.flat_start_losses
        previous_parts = self.entropy_display.curve, self.entropy_display.counter
        self.create_displays(losses, "flat_start")
        self.play(
            *fade_out(*(part for part in previous_parts if part in self.chapter.mobjects)),
            *self.animate_split(),
            run_time=2,
        )
        step_count = max(losses.cross_entropy_run.step_count, losses.squared_error_run.step_count)
        self.play(animate_tracker(self.step_count, step_count, linear), run_time=3.5)

    def create_displays(self, losses: LossComparison, start_key: str) -> None:
        """Create a display at step 0 for each run of `losses`, with the label `start_key`."""
        self.step_count = ValueTracker(0)
        self.squared_display, self.entropy_display = (
            DescentDisplay(
                chart,
                run,
                self.step_count,
                self.format_label,
                is_squared_error=run is losses.squared_error_run,
                start_text=self.format_label(start_key),
            )
            for chart, run in (
                (self.stage, losses.squared_error_run),
                (self.entropy_chart, losses.cross_entropy_run),
            )
        )

    def get_entropy_parts(self) -> list[Mobject]:
        display = self.entropy_display
        return [*self.entropy_chart.scenery, display.curve, display.counter]

    def animate_split(self) -> list[Animation]:
        """Return animations that leave both charts on screen, each with only its display."""
        stage, display = self.stage, self.squared_display
        box, visible_mobjects = stage.split_box(0)[0], self.chapter.mobjects
        later_parts = display.counter, *self.get_entropy_parts()
        return [
            *self.fade_out_except(display.curve, display.counter),
            animate_tracker(stage.box, box),
            animate_tracker(stage.view, self.compute_view(box)),
            *fade_in(*self.find_hidden_parts(display.curve), start_fraction=0.1),
            *fade_in(
                *(part for part in later_parts if part not in visible_mobjects), start_fraction=0.6
            ),
        ]

    def compute_view(self, box: BoundingBox) -> AxisLimits:
        """Return the near view, with `COUNTER_HEIGHT` free at the top of `box`."""
        return reserve_top_margin(compute_near_view(self.findings), COUNTER_HEIGHT / box.height)

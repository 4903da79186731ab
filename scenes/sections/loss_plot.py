"""The section that plots squared error and cross-entropy against the prediction."""

import math

from manim import Create, ValueTracker

from analysis.models.losses import EXAMPLE_PREDICTIONS, compute_cross_entropy, compute_squared_error
from analysis.models.regression import LogisticModel
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.loss_plot import LossPlot
from scenes.stage.chapter import Chapter
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.trackers import ObjectTracker
from why_sigmoid.views import compute_near_view

ZOOMED_OUT_MAX_LOSS = 7.6


class LossPlotSection(SigmoidSection):
    def __init__(self, chapter: Chapter, model: ObjectTracker[LogisticModel], curve: ModelCurve):
        super().__init__(chapter, model, curve)
        self.probe_log_loss = ValueTracker(-math.log(EXAMPLE_PREDICTIONS[2]))
        """The negative logarithm of the probe's prediction. Animating it slows the probe as the
        prediction nears 0.
        """
        self.loss_plot = LossPlot(self.stage)
        self.probes = self.loss_plot.build_probes(
            lambda: math.exp(-self.probe_log_loss.get_value())
        )

    def play_turn(self) -> None:
        stage, self.wall_labels = self.stage, self.loss_plot.build_wall_labels()
        self.true_label_note = self.loss_plot.build_note(
            self.format_label("truth"), self.colours.classes[1], 1, 0, (-1.1, 2)
        )
        self.play(
            self.heading.animate_title(self.format_label("plot")),
            *fade_out(*(part for part in stage.visible_parts if part is not stage.walls)),
            animate_tracker(stage.view, compute_near_view(self.findings)),
            *fade_in(self.wall_labels, start_fraction=0.3),
        )
        self.model.set_value(self.findings.fits.without_outlier.logistic)
        self.play(
            animate_tracker(stage.walls.rotation_progress, 1),
            *fade_in(self.loss_plot.axes, self.true_label_note, start_fraction=0.7),
            run_time=2.4,
        )

    def play_too_right(self) -> None:
        loss_plot, colours = self.loss_plot, self.colours
        self.squared_error_note = loss_plot.build_note(
            self.format_label("squared"), colours.muted, 0.3, compute_squared_error(0.3), (-1, -1)
        )
        self.overshoot_note = loss_plot.build_note(
            self.format_label("too_right"), colours.danger, 1.5, compute_squared_error(1.5), (-1, 1)
        )
        self.play(
            Create(loss_plot.squared_error_curve, rate_func=ease_and_hold),
            *fade_out(self.true_label_note),
            *fade_in(self.squared_error_note, start_fraction=0.5),
            run_time=1.6,
        )
        self.play(
            Create(loss_plot.overshoot_curve, rate_func=ease_and_hold),
            *fade_in(self.overshoot_note, start_fraction=0.5),
            run_time=1.6,
        )

    def play_entropy(self) -> None:
        loss_plot = self.loss_plot
        self.cross_entropy_note = loss_plot.build_note(
            self.format_label("entropy"),
            self.colours.ink,
            0.35,
            compute_cross_entropy(0.35),
            (1, 1),
        )
        self.play(
            Create(loss_plot.cross_entropy_curve, rate_func=ease_and_hold),
            *fade_in(self.cross_entropy_note, start_fraction=0.5),
            run_time=2,
        )

    def play_good_answers(self) -> None:
        first_prediction, *later_predictions, _ = EXAMPLE_PREDICTIONS
        self.probe_log_loss.set_value(-math.log(first_prediction))
        self.show_probes()
        for prediction in later_predictions:
            self.wait(0.7)
            self.play(animate_tracker(self.probe_log_loss, -math.log(prediction)), run_time=1.4)

    def play_bad_answer(self) -> None:
        if self.probes not in self.stage.visible_parts:
            self.show_probes()
        self.play(
            animate_tracker(self.probe_log_loss, -math.log(EXAMPLE_PREDICTIONS[-1])),
            animate_tracker(self.loss_plot.max_loss, ZOOMED_OUT_MAX_LOSS),
            run_time=3,
        )

    def play_needs(self) -> None:
        warning_colour = self.colours.danger
        invalid_regions = self.loss_plot.build_invalid_regions(
            self.format_label("undefined"), warning_colour
        )
        self.play(
            *fade_out(self.overshoot_note),
            *fade_in(invalid_regions, start_fraction=0.3),
            run_time=1.6,
        )

    def play_turn_back(self) -> None:
        stage = self.stage
        self.play(
            *self.fade_out_except(self.wall_labels),
            animate_tracker(stage.walls.rotation_progress, 0),
            run_time=1.8,
        )
        self.play(
            *fade_out(self.wall_labels),
            *fade_in(stage.axis, stage.classes, stage.rows, self.curve),
        )

    def show_probes(self) -> None:
        curve_notes = self.squared_error_note, self.cross_entropy_note
        self.play(*fade_out(*curve_notes), *fade_in(self.probes, start_fraction=0.5), run_time=0.7)

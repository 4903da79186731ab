"""The Loss chapter: the outlier's residual, leverage and squared error."""

from manim import Create, FadeIn, ValueTracker, rate_functions

from scenes.stage.binary.springs import ErrorSquare, LeverArm, OutlierSpring, ResidualSprings
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.bezier_paths import build_circle
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.text import MEDIUM_FONT
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_residual_view, far_view

PULL_NOTE_HEIGHT = 165 * PX


class Loss(Chapter):
    name = "loss"

    def set_the_stage(self) -> None:
        stage = self.stage
        stage.view.set_value(far_view(self.findings))
        stage.pull.set_value(1)
        self.add(*stage.scenery, stage.line, stage.newcomer)
        self.outlier_spring = OutlierSpring(
            stage, stage.model, self.colours.ink, self.format_label("pull")
        )
        self.springs = ResidualSprings(stage, stage.model)
        self.lever = LeverArm(stage, self.format_label("lever"))
        outlier = self.findings.outlier
        self.old_prediction = stage.fit.get_value().evaluate(outlier.mean)
        self.x_sign = -1 if outlier.mean > self.findings.dataset.mean else 1
        self.outward_sign = 2 * outlier.label - 1
        self.is_past_wall = (self.old_prediction - outlier.label) * self.outward_sign > 0
        self.pull_note = self.outlier_spring.note
        if self.is_past_wall:
            # The line sweeps the spring's whole length, but never passes its end.
            self.outlier_spring.font_size.set_value(1.2 * MEDIUM_FONT)
            self.pull_note.anchor = lambda transform: transform.map_clamped(
                outlier.mean, stage.model().evaluate(outlier.mean)
            )
            self.pull_note.get_anchor_direction = lambda: (self.x_sign, self.outward_sign)

    def compute_view(self) -> AxisLimits:
        """Return axis limits that show the outlier's spring, with space for `pull_note` and for
        the square on that spring.
        """
        view, box = compute_residual_view(self.findings), self.stage.transform.box
        if self.is_past_wall:
            margin = (view.y_max - view.y_min) * PULL_NOTE_HEIGHT / box.height
            view = view.expand_to_y(self.old_prediction + self.outward_sign * margin)
        outlier = self.findings.outlier
        edge_x = view.x_max if self.x_sign > 0 else view.x_min
        max_side = abs(edge_x - outlier.mean) / view.x_span * box.width
        min_y_span = abs(self.old_prediction - outlier.label) * box.height / max_side
        padding = max(0.0, min_y_span - (view.y_max - view.y_min)) / 2
        return view._replace(y_min=view.y_min - padding, y_max=view.y_max + padding)

    def play_old_line(self) -> None:
        stage, outlier_x = self.stage, self.findings.outlier.mean
        prediction = self.old_prediction
        warning_colour = self.colours.danger
        self.prediction_note = Note(
            stage,
            lambda transform: transform.map_point(outlier_x, prediction),
            NoteRow(self.format_label("says")),
            build_value_row(self.script.format_template("{outlier_prediction}")),
            colour=self.colours.line if 0 <= prediction <= 1 else warning_colour,
            direction=(2 * self.x_sign, 0),
        )
        self.prediction_note.add_shape(
            lambda transform: build_circle(transform.map_point(outlier_x, prediction), 10 * PX),
            colour=self.colours.ink,
            z_offset=1,
        )
        self.play(
            animate_tracker(stage.pull, 0),
            animate_tracker(stage.view, self.compute_view()),
            run_time=2.8,
        )
        self.play(FadeIn(self.prediction_note), run_time=0.5)

    def play_spring(self) -> None:
        self.play(
            *fade_out(self.prediction_note),
            Create(self.outlier_spring, rate_func=ease_and_hold),
            *fade_in(self.springs),
            *fade_in(self.pull_note, start_fraction=0.5),
            run_time=1.6,
        )

    def play_lever(self) -> None:
        self.play(FadeIn(self.lever), run_time=0.5)

    def play_square(self) -> None:
        stage, width_fraction = self.stage, ValueTracker(0)
        self.error_square = ErrorSquare(stage, width_fraction)
        self.error_note = Note(
            stage,
            self.outlier_spring.get_midpoint_anchor,
            NoteRow(self.format_label("newcomer_error")),
            build_value_row(self.script.format_template("{outlier_error}")),
            NoteRow(
                self.format_shared_label(
                    "named_value",
                    label=self.format_label("others_error"),
                    value=self.script.format_template("{error}"),
                ),
            ),
            colour=self.colours.muted,
            direction=(self.x_sign, 0),
        )
        self.play(
            *fade_in(self.error_square),
            animate_tracker(width_fraction, 1),
            *fade_out(self.pull_note),
            *fade_in(self.error_note, start_fraction=0.65),
            run_time=2.4,
        )

    def play_shrink(self) -> None:
        stage = self.stage
        self.add(DashedCurve(stage, self.findings.fits.without_outlier.linear, self.colours.line))
        if self.pull_note not in stage.visible_parts:
            self.play(
                *fade_out(self.error_note),
                *fade_in(self.pull_note, start_fraction=0.2),
                run_time=0.4,
            )
        self.play(animate_tracker(stage.pull, 1, rate_functions.ease_in_out_sine), run_time=3.6)

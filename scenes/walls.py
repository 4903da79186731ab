"""The Walls chapter: fits the least-squares line, and shows that its predictions leave [0, 1]."""

from manim import (
    Create,
    FadeIn,
    Mobject,
    UpdateFromAlphaFunc,
    ValueTracker,
    linear,
    rush_from,
    rush_into,
    squish_rate_func,
    there_and_back_with_pause,
)

from analysis.binary.line import CONVERGENCE_STEP_COUNT, MAX_DESCENT_STEP_COUNT
from analysis.models.losses import compute_total_squared_error
from analysis.models.metrics import count_out_of_bounds
from analysis.models.regression import DEFAULT_THRESHOLD
from analysis.types import Floats
from scenes.stage.binary.marks import OutOfBoundsMarks
from scenes.stage.binary.models import ClippedLine
from scenes.stage.binary.springs import ResidualSprings
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow, build_label_row, build_value_row
from scenes.stage.core.bezier_paths import build_circle
from scenes.stage.core.curves import ContinuationArrow, DashedCurve, ModelCurve
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.core.transform import DataTransform
from scenes.stage.core.walls import BrickDebris
from scenes.stage.readouts import (
    Probe,
    build_count_note,
    build_equation_label,
    make_corner_anchor,
    make_overhead_anchor,
)
from why_sigmoid.i18n.number_format import format_amount
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_near_view, compute_probe_view


class Walls(Chapter):
    name = "walls"

    def set_the_stage(self) -> None:
        stage = self.stage
        stage.walls.build_progress.set_value(0)
        stage.line.warning_alpha.set_value(0)
        stage.fit.set_value(self.findings.line.descent_path[0])
        self.add(*stage.scenery)
        self.step_count, self.probe_x = ValueTracker(0), ValueTracker(self.findings.dataset.mean)
        self.probe = Probe(stage, stage.model, self.probe_x, self.colours.line)

    def play_guess(self) -> None:
        self.springs = ResidualSprings(self.stage, self.stage.model)
        self.play(FadeIn(self.stage.line), run_time=0.5)
        self.play(Create(self.springs, lag_ratio=0, rate_func=ease_and_hold), run_time=1.4)

    def play_descend(self) -> None:
        findings, self.loss_note = self.findings, self.build_loss_note()
        self.rule_note = self.build_rule_note()
        self.play(*fade_in(self.rule_note, self.loss_note), run_time=0.5)

        def update_fit(_: Mobject, alpha: float) -> None:
            self.stage.fit.set_value(
                findings.fits.without_outlier.linear
                if alpha == 1
                else findings.line.interpolate_descent(CONVERGENCE_STEP_COUNT * alpha)
            )

        self.play(
            UpdateFromAlphaFunc(self.stage.fit, update_fit),
            self.step_count.animate.set_value(CONVERGENCE_STEP_COUNT),
            # The first few steps do nearly all the work.
            rate_func=lambda alpha: 0.14 * alpha + 0.86 * alpha**8,
            run_time=3.4,
        )

    def play_settle(self) -> None:
        self.wait(1.4)
        self.play(
            *fade_out(self.springs, self.rule_note, self.loss_note),
            *fade_in(build_equation_label(self.stage), start_fraction=0.3),
        )

    def play_rise(self) -> None:
        line = self.stage.line
        self.play(*self.stage.animate_wall_repair(), run_time=0.8)
        line.warning_alpha.set_value(1)
        self.play(animate_tracker(self.stage.walls.build_progress, 1, linear), run_time=2.2)

    def play_pierce_top(self) -> None:
        self.pierce_wall(1, self.stage.line.fraction_above)

    def play_pierce_bottom(self) -> None:
        self.pierce_wall(0, self.stage.line.fraction_below)

    def pierce_wall(self, wall: int, overflow_fraction: ValueTracker) -> None:
        stage, line = self.stage, self.findings.fits.without_outlier.linear
        if (crossing_x := self.find_nearby_crossing(wall)) is None:
            arrow = ContinuationArrow(stage, stage.model, wall)
            self.play(FadeIn(arrow, rate_func=there_and_back_with_pause, remover=True), run_time=3)
            overflow_fraction.set_value(1)
            return
        x, debris_progress = ValueTracker(line.centre), ValueTracker(0)

        def build_dot(transform: DataTransform, x: float) -> Floats:
            return build_circle(transform.map_point(x, line.evaluate(x)), 11 * PX)

        moving_dot = Shape(stage, build_dot, x, colour=self.colours.ink, z_offset=3)
        self.add(moving_dot)
        self.play(animate_tracker(x, crossing_x, rush_into), run_time=1.3)
        x_sign = 1 if crossing_x > line.centre else -1
        debris = BrickDebris(stage, crossing_x, wall, x_sign, debris_progress)
        self.remove(moving_dot).add(debris)
        self.play(
            animate_tracker(overflow_fraction, 1, squish_rate_func(rush_from, 0, 0.7)),
            animate_tracker(debris_progress, 1, squish_rate_func(linear, 0, 0.9)),
            run_time=1.1,
        )
        self.remove(debris)

    def play_crossings(self) -> None:
        notes = (
            self.build_crossing_note(wall, crossing_x)
            for wall in (0, 1)
            if (crossing_x := self.find_nearby_crossing(wall)) is not None
        )
        self.play(*fade_in(*notes), run_time=0.5)

    def find_nearby_crossing(self, wall: int) -> float | None:
        """Return the x at which the fitted line crosses `wall`, if that is in `nearby_range`."""
        x = self.findings.fits.without_outlier.linear.find_crossing(wall)
        return x if self.findings.line.nearby_range.contains(x) else None

    def build_crossing_note(self, wall: int, x: float) -> Note:
        note = Note(
            self.stage,
            lambda transform: transform.map_point(x, wall),
            build_label_row(self.format_label("above_1" if wall else "below_0")),
            colour=self.colours.danger,
            direction=(1 if x > self.findings.dataset.mean else -1, 1 - 2 * wall),
        )
        note.add_shape(
            lambda transform: build_circle(transform.map_point(x, wall), 8 * PX),
            colour=self.colours.ink,
            z_offset=3,
        )
        return note

    def play_impossible(self) -> None:
        stage = self.stage
        marks = OutOfBoundsMarks(stage.rows, stage.model())
        note = build_count_note(
            stage,
            marks,
            build_value_row(self.format_out_of_bounds_count()),
            build_label_row(self.format_shared_label("impossible")),
        )
        self.play(
            *self.fade_out_except(stage.line),
            *fade_in(marks, start_fraction=0.2),
            *fade_in(note, start_fraction=0.6),
            run_time=1.4,
        )

    def format_out_of_bounds_count(self) -> str:
        dataset = self.findings.dataset
        return self.format_shared_label(
            "out_of", part=count_out_of_bounds(self.stage.model(), dataset), whole=len(dataset)
        )

    def play_probe_inside(self) -> None:
        self.move_probe("inside")

    def play_probe_below(self) -> None:
        self.move_probe("below")

    def play_probe_above(self) -> None:
        self.move_probe("above")

    def move_probe(self, region: str) -> None:
        stage = self.stage
        if self.probe not in stage.visible_parts:
            self.play(
                *self.fade_out_except(self.stage.line),
                *fade_in(self.probe, start_fraction=0.5),
                run_time=0.8,
            )
        for x in self.findings.line.probes[region]:
            view = compute_probe_view(self.findings, x)
            self.play(
                animate_tracker(self.probe_x, x), animate_tracker(stage.view, view), run_time=1.5
            )

    def play_all_inside(self) -> None:
        self.show_only_parts(
            self.build_corner_note(
                build_value_row(self.format_out_of_bounds_count()),
                NoteRow(self.format_shared_label("outside")),
                colour=self.colours.line,
            )
        )

    def play_train_more(self) -> None:
        self.show_only_parts(self.build_loss_note())
        self.play(animate_tracker(self.step_count, MAX_DESCENT_STEP_COUNT), run_time=2.5)

    def play_clip(self) -> None:
        stage, clip_alpha = self.stage, ValueTracker(0)
        clipped_curve = ModelCurve(
            stage, lambda: ClippedLine(stage.model(), clip_alpha.get_value()), self.colours.line
        )
        self.show_only_parts(DashedCurve(stage, stage.model, self.colours.danger))
        stage.line.clip_to_walls()
        stage.walls.crossing_curve = clipped_curve
        self.add(clipped_curve)
        self.play(animate_tracker(clip_alpha, 1), run_time=1.6)

    def play_steeper(self) -> None:
        stage = self.stage
        self.show_only_parts(DashedCurve(stage, stage.model(), self.colours.line))
        self.play(animate_tracker(stage.fit, self.findings.line.out_of_bounds_model), run_time=2.5)

    def play_endless(self) -> None:
        stage = self.stage
        arrows = (
            ContinuationArrow(stage, stage.model, wall, self.format_label(label_key))
            for wall, label_key in enumerate(("no_floor", "no_ceiling"))
        )
        self.show_only_parts(*arrows)

    def show_only_parts(self, *parts: Mobject) -> None:
        stage = self.stage
        stage.walls.crossing_curve = stage.line
        view_animation = animate_tracker(stage.view, compute_near_view(self.findings))
        self.play(
            *self.fade_out_except(self.stage.line),
            *fade_in(*parts, start_fraction=0.4),
            *stage.animate_wall_repair(False),
            view_animation,
            run_time=1.2,
        )

    def build_corner_note(self, *rows: NoteRow, colour: str, is_upper: bool | None = None) -> Note:
        return Note(
            self.stage,
            make_corner_anchor(self.stage, is_upper),
            *rows,
            colour=colour,
            direction=(0, 0),
            has_leader=False,
        )

    def build_rule_note(self) -> Note:
        return Note(
            self.stage,
            make_overhead_anchor(is_right=not self.script.claims["rises"]),
            NoteRow(self.format_shared_label("rule"), size=MEDIUM_FONT),
            colour=self.colours.ink,
            direction=(0, 0),
            has_leader=False,
            max_width=0.6 * self.stage.full_box.width,
        )

    def build_loss_note(self) -> Note:
        """Return a note with the total squared error and the step count, in a corner that the line
        never crosses during descent.
        """
        return self.build_corner_note(
            NoteRow(self.format_shared_label("squared_error")),
            build_value_row(
                lambda: format_amount(
                    compute_total_squared_error(self.stage.model(), self.findings.dataset)
                )
            ),
            NoteRow(lambda: self.format_label("step", value=int(self.step_count.get_value()))),
            colour=self.colours.muted,
            is_upper=self.findings.line.descent_path[0].value_at_centre < DEFAULT_THRESHOLD,
        )

"""The Outlier chapter: one distant, correctly classified row shifts the least-squares boundary."""

from manim import FadeIn, Mobject, rate_functions

from analysis.models.dataset import Dataset
from analysis.models.interval import Interval
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.regression import DEFAULT_THRESHOLD
from scenes.stage.binary.boundaries import (
    ARROW_INSET,
    PreviousBoundaryMarker,
    build_threshold_note,
)
from scenes.stage.binary.marks import MisclassifiedMarks
from scenes.stage.binary.range_marker import RangeMarker
from scenes.stage.binary.regions import NAME_FONT, ChangedStrip, TintedRegions
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow, build_label_row, build_value_row
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.easing import ACTIVE_FRACTION, animate_tracker, ease_damped_spring
from scenes.stage.core.fades import fade_in
from scenes.stage.core.text import LARGE_FONT, MEDIUM_FONT
from scenes.stage.readouts import build_count_note, build_outlier_note
from why_sigmoid.views import compute_close_up_view, far_view

DRAG_RATE_FUNC = rate_functions.ease_in_out_sine


class Outlier(Chapter):
    name = "outlier"

    def set_the_stage(self) -> None:
        stage = self.stage
        self.regions = TintedRegions(stage, stage.model, stage.threshold)
        self.strip = ChangedStrip(stage, stage.model(), stage.model, stage.threshold)
        self.count_note: Note | None = None
        self.error_marks = MisclassifiedMarks(stage.rows, stage.model, stage.threshold)
        self.outlier_note = build_outlier_note(stage)
        self.add(*stage.scenery, stage.line, stage.level, stage.boundary)
        self.add(self.regions, *self.regions.name_notes)

    def play_stretch(self) -> None:
        stage, original_x = self.stage, self.findings.scenario.original_x
        if original_x is not None:
            stage.outlier_x.set_value(original_x)
            self.play(
                *stage.animate_outlier_entry(),
                *fade_in(self.outlier_note, start_fraction=0.75),
                run_time=1.4,
            )
        self.play(animate_tracker(stage.view, far_view(self.findings)), run_time=2.4)

    def play_arrive(self) -> None:
        stage = self.stage
        if stage.newcomer in stage.visible_parts:
            self.play(animate_tracker(stage.outlier_x, self.findings.outlier.mean), run_time=2)
        else:
            self.play(
                *stage.animate_outlier_entry(),
                *fade_in(self.outlier_note, start_fraction=0.75),
                run_time=1.6,
            )

    def play_refit(self) -> None:
        stage, colour = self.stage, self.colours.line
        self.previous_boundary = PreviousBoundaryMarker(stage.boundary, self.colours.muted)
        self.previous_line = DashedCurve(stage, self.findings.fits.without_outlier.linear, colour)
        self.play(*fade_in(self.error_marks), run_time=0.8)
        self.add(self.previous_line, self.strip)
        # The boundary moves fastest as the line flattens, so the swing ends slowly.
        self.play(
            animate_tracker(
                stage.pull, 1, lambda alpha: ease_damped_spring(ACTIVE_FRACTION * alpha)
            ),
            run_time=3,
        )

    def play_jump(self) -> None:
        self.play(FadeIn(self.previous_boundary), run_time=0.5)

    def play_closer(self) -> None:
        self.play(
            animate_tracker(self.stage.view, compute_close_up_view(self.findings)), run_time=2
        )

    def play_meaning(self) -> None:
        stage = self.stage
        predicted_label = int(
            stage.model().evaluate(self.findings.dataset.mean) > DEFAULT_THRESHOLD
        )
        name_size = self.regions.name_sizes[predicted_label]
        self.play(animate_tracker(name_size, 1.25 * MEDIUM_FONT), run_time=0.8)

    def play_damage(self) -> None:
        # Only the sentences about lost rows include the outlier in their count.
        has_lost_rows = self.script.claims["loses_rows"]
        self.show_error_count(self.stage.get_dataset() if has_lost_rows else self.findings.dataset)

    def play_resists(self) -> None:
        self.show_error_count(self.findings.dataset)

    def show_error_count(self, dataset: Dataset) -> None:
        """Show how many rows of `dataset` the line misclassifies, and how many it did before."""
        if self.count_note is not None:
            return
        stage = self.stage
        previous_count = self.findings.fits.without_outlier.linear_confusion.error_count
        count = compute_confusion_matrix(stage.model(), dataset).error_count
        self.count_note = build_count_note(
            stage,
            self.error_marks,
            NoteRow(self.format_label("mistakes")),
            build_value_row(self.script.format_value(count)),
            NoteRow(self.format_shared_label("was", value=previous_count), self.colours.muted),
        )
        self.play(
            *self.fade_out_except(*self.persistent_parts),
            *(animate_tracker(size, NAME_FONT) for size in self.regions.name_sizes),
            animate_tracker(stage.boundary.font_size, MEDIUM_FONT),
            *fade_in(self.count_note, start_fraction=0.4),
            run_time=1.4,
        )

    def play_rewind(self) -> None:
        stage = self.stage
        self.play(
            *self.fade_out_except(*self.persistent_parts, self.outlier_note),
            *fade_in(*self.find_hidden_parts(self.outlier_note), start_fraction=0.6),
            animate_tracker(stage.boundary.font_size, LARGE_FONT),
            animate_tracker(stage.view, far_view(self.findings)),
            animate_tracker(stage.outlier_x, self.findings.influence.nearest_edge),
            run_time=2,
        )

    def play_quiet(self) -> None:
        assert self.findings.influence.last_stable_x is not None
        self.move_outlier(self.findings.influence.last_stable_x, 3)

    def play_drag(self) -> None:
        self.move_outlier(self.findings.outlier.mean, 5.5)

    def move_outlier(self, x: float, run_time: float) -> None:
        """Move the outlier to `x` over `run_time` seconds, refitting the line on every frame."""
        self.play(animate_tracker(self.stage.outlier_x, x, DRAG_RATE_FUNC), run_time=run_time)

    def play_rescue(self) -> None:
        stage, tuning = self.stage, self.findings.influence.tuned_threshold
        assert tuning is not None
        self.play(
            self.heading.animate_title(self.format_label("rescue")),
            *self.fade_out_except(*self.persistent_parts),
            *fade_in(
                build_threshold_note(stage, stage.threshold, tuning.threshold), start_fraction=0.5
            ),
            animate_tracker(stage.view, compute_close_up_view(self.findings)),
            run_time=1.6,
        )
        self.play(animate_tracker(stage.threshold, tuning.threshold), run_time=2.6)

    def play_relapse(self) -> None:
        stage, fits = self.stage, self.findings.fits.with_second_outlier
        group = fits.outliers[-1]
        marker = stage.build_outlier_marker(group, group.mean, group.label)
        note = Note(
            stage,
            marker.get_position,
            build_label_row(self.format_label("second")),
            colour=self.colours.classes[group.label],
            direction=marker.inward_direction,
        )
        view = far_view(self.findings).expand_to_x(*group.x[[0, -1]].tolist())
        self.play(
            animate_tracker(stage.view, view),
            *fade_in(marker, note, start_fraction=0.5),
            run_time=2,
        )
        stage.freeze_line()
        self.play(animate_tracker(stage.fit, fits.linear, ease_damped_spring), run_time=2)

    def play_safe(self) -> None:
        stage, dataset, limits = self.stage, self.findings.dataset, self.findings.valid_range
        if self.script.claims["has_stress_test"]:
            self.run_stress_test()
        elif self.script.claims["has_no_room"]:
            view = stage.view.get_value().expand_to_x(*limits)
            self.play(animate_tracker(stage.view, view), run_time=1.4)
            self.mark_range(limits, "limits")
        else:
            self.mark_range(Interval(dataset.x_min, dataset.x_max), "data_range")

    def run_stress_test(self) -> None:
        """Add the strongest hypothetical group, refit the line, and mark the previous boundary."""
        stage = self.stage
        self.play(animate_tracker(stage.view, far_view(self.findings)), run_time=2.4)
        self.play_arrive()
        previous_boundary = PreviousBoundaryMarker(stage.boundary, self.colours.muted)
        self.add(DashedCurve(stage, stage.model(), self.colours.line), self.strip)
        self.play(animate_tracker(stage.pull, 1), run_time=2)
        self.play(FadeIn(previous_boundary), run_time=0.5)

    def mark_range(self, x_range: Interval, label_name: str) -> None:
        """Mark `x_range`, along the wall that is farther from the boundary's note."""
        stage = self.stage
        y = ARROW_INSET if stage.boundary.note_y > DEFAULT_THRESHOLD else 1 - ARROW_INSET
        self.play(FadeIn(RangeMarker(stage, x_range, y, self.format_label(label_name))))

    @property
    def persistent_parts(self) -> list[Mobject]:
        stage = self.stage
        model_parts = stage.line, stage.level, stage.boundary, stage.newcomer, self.error_marks
        return [*model_parts, self.regions, *self.regions.name_notes, self.strip]

"""The Threshold chapter: a threshold turns predictions into classes, and trades false positives for
false negatives.
"""

from manim import Animation, Create, Mobject, rate_functions

from analysis.models.metrics import compute_confusion_matrix
from analysis.models.regression import DEFAULT_THRESHOLD
from scenes.stage.binary.boundaries import (
    UPPER_NOTE_Y,
    BoundaryMarker,
    build_threshold_note,
    build_vertical_line,
)
from scenes.stage.binary.error_notes import build_new_error_notes
from scenes.stage.binary.marks import MisclassifiedMarks
from scenes.stage.binary.regions import TintedRegions
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, build_label_row
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out, fade_to
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.readouts import Score


class Threshold(Chapter):
    name = "threshold"

    def set_the_stage(self) -> None:
        stage = self.stage
        self.add(*stage.scenery, stage.line)
        is_lowered = self.findings.line.alternative_threshold < DEFAULT_THRESHOLD
        stage.boundary.note_y = UPPER_NOTE_Y if is_lowered else 1 - UPPER_NOTE_Y
        self.threshold_note = build_threshold_note(
            stage, stage.threshold, self.findings.line.alternative_threshold
        )
        regions = TintedRegions(stage, stage.model, stage.threshold)
        self.region_parts = regions, *regions.name_notes
        # A flat line's boundary note says "none", in the corner that the score needs.
        self.boundary_parts = [] if self.script.claims["flat"] else [stage.boundary]
        self.score = Score(
            stage,
            stage.model,
            self.colours.line,
            self.format_shared_label("line"),
            threshold=stage.threshold,
        )
        self.error_marks = MisclassifiedMarks(stage.rows, stage.model, stage.threshold)

    def play_rule(self) -> None:
        self.play(
            Create(self.stage.level, lag_ratio=0, rate_func=ease_and_hold),
            *fade_in(self.threshold_note, start_fraction=0.5),
            run_time=1.4,
        )
        self.play(*fade_in(*self.region_parts), run_time=1.2)

    def play_boundary(self) -> None:
        self.play(
            *fade_out(self.threshold_note),
            *fade_in(self.stage.boundary, start_fraction=0.2),
            run_time=1.6,
        )

    def play_score(self) -> None:
        self.play(
            *self.fade_out_except(
                self.stage.line, self.stage.level, *self.boundary_parts, *self.region_parts
            ),
            animate_tracker(self.stage.boundary.font_size, MEDIUM_FONT),
            *fade_in(self.score, self.error_marks, start_fraction=0.4),
            run_time=1.4,
        )

    def play_baseline(self) -> None:
        stage, baseline_model = self.stage, self.findings.line.baseline_model
        score = Score(
            stage,
            baseline_model,
            self.colours.ink,
            self.format_shared_label("always"),
            is_upper=self.script.claims["rises"],
        )
        error_marks = MisclassifiedMarks(stage.rows, baseline_model)
        self.play(
            *self.fade_out_except(stage.line, self.score),
            *fade_to(0.3, stage.line),
            animate_tracker(self.score.font_size, MEDIUM_FONT),
            *fade_in(score, error_marks, TintedRegions(stage, baseline_model), start_fraction=0.4),
            run_time=1.4,
        )

    def play_by_eye(self) -> None:
        stage = self.stage
        manual_model = self.findings.line.manual_model
        colour = self.colours.threshold
        assert manual_model is not None
        manual_boundary = BoundaryMarker(
            stage,
            manual_model,
            colour,
            self.format_label("picked"),
            value_text=self.format_label("picked_at"),
        )
        manual_boundary.font_size.set_value(MEDIUM_FONT)
        regions = TintedRegions(stage, manual_model)
        score = Score(stage, manual_model, colour, is_upper=self.script.claims["rises"])
        self.play(
            *self.fade_out_except(stage.line, self.score),
            *fade_in(
                manual_boundary,
                regions,
                *regions.name_notes,
                score,
                MisclassifiedMarks(stage.rows, manual_model),
                start_fraction=0.4,
            ),
            run_time=1.6,
        )

    def play_swap(self) -> None:
        stage = self.stage
        self.play(*self.animate_reset(self.score), run_time=0.6)
        self.play(animate_tracker(stage.label_swap, 1), run_time=2.5)

    def play_swap_back(self) -> None:
        self.play(animate_tracker(self.stage.label_swap, 0), run_time=1.8)

    def play_slide(self) -> None:
        self.play(*self.animate_reset(self.threshold_note, self.error_marks), run_time=0.8)
        claims = self.script.claims
        has_new_error = claims["slide_adds_false_alarms"] or claims["slide_adds_misses"]
        self.move_threshold(self.findings.line.alternative_threshold, 3.5 if has_new_error else 2.4)

    def play_slide_back(self) -> None:
        self.move_threshold(self.findings.line.return_threshold, 2.7)

    def move_threshold(self, threshold: float, run_time: float) -> None:
        """Move to `threshold` over `run_time` seconds, and name a row as it becomes an error."""
        names = self.format_label("false_alarm"), self.format_label("miss")
        self.add(*build_new_error_notes(self.stage, threshold, names))
        self.play(self.animate_threshold(threshold), run_time=run_time)

    def animate_threshold(self, threshold: float) -> Animation:
        return animate_tracker(self.stage.threshold, threshold, rate_functions.ease_in_out_sine)

    def play_costs(self) -> None:
        """Move the threshold while the counts of false positives and false negatives update."""
        stage, line = self.stage, self.findings.line
        error_count_notes = (
            self.build_error_count_note(0, "false_alarms"),
            self.build_error_count_note(1, "misses"),
        )
        fade_outs = self.fade_out_except(
            stage.line, stage.level, self.threshold_note, self.error_marks, *self.region_parts
        )
        # The boundary loses its value, so that only the threshold and the two counts remain.
        boundary_line = Shape(
            stage,
            build_vertical_line,
            stage.boundary.get_boundary_x,
            colour=self.colours.line,
            stroke_width=3.5,
        )
        self.play(
            *fade_outs,
            *fade_in(boundary_line),
            *fade_in(*error_count_notes, start_fraction=0.3),
            run_time=1,
        )
        threshold = line.select_error_threshold(stage.threshold.get_value())
        self.play(self.animate_threshold(threshold), run_time=3.2)

    def build_error_count_note(self, label: int, label_key: str) -> Note:
        """Return a note with the number of misclassified rows of class `label`, on their side of
        the boundary.
        """
        stage, outward_sign = self.stage, 2 * label - 1

        def format_count() -> str:
            matrix = compute_confusion_matrix(
                stage.model(), self.findings.dataset, stage.threshold.get_value()
            )
            return self.format_label(
                label_key, value=matrix.false_negatives if label else matrix.false_positives
            )

        return Note(
            stage,
            lambda transform: stage.boundary.compute_anchor_point(
                transform, label + 0.08 * outward_sign
            ),
            build_label_row(format_count),
            colour=self.colours.danger,
            direction=(
                -outward_sign if self.script.claims["rises"] else outward_sign,
                outward_sign,
            ),
            has_leader=False,
        )

    def animate_reset(self, *parts: Mobject) -> list[Animation]:
        """Return animations that leave only the line, its threshold, boundary and regions, and
        `parts` on the chart.
        """
        kept_parts = (
            self.stage.line,
            self.stage.level,
            *self.boundary_parts,
            *self.region_parts,
            *parts,
        )
        hidden_parts = self.find_hidden_parts(*kept_parts)
        return [
            *self.fade_out_except(*kept_parts),
            *fade_in(*hidden_parts, start_fraction=0.4),
            *fade_to(1, self.stage.line),
        ]

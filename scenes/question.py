"""The Question chapter: a cold open, the title card, and the data table's transition to a chart."""

import math

from manim import DOWN, RIGHT, FadeIn, ValueTracker, linear

from analysis.models.regression import DEFAULT_THRESHOLD, LinearModel
from scenes.stage.binary.data_table import DataTable
from scenes.stage.binary.marks import MisclassifiedMarks
from scenes.stage.binary.regions import ChangedStrip, TintedRegions
from scenes.stage.chapter import Chapter
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.easing import animate_tracker, ease_damped_spring
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.heading import RUNNING_HEADER, TITLE_CARD
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.readouts import Probe, Score, build_outlier_note
from why_sigmoid.views import compute_near_view, compute_probe_view, far_view


class Question(Chapter):
    name = "question"

    def set_the_stage(self) -> None:
        self.remove(self.heading)
        self.heading.prominence.set_value(TITLE_CARD)
        if self.has_beat("hook") or self.has_beat("hook_impossible"):
            self.add(*self.stage.scenery, self.stage.line)
        else:
            self.add(self.stage.walls)
            self.stage.line.clip_to_walls()

    def play_hook(self) -> None:
        stage = self.stage
        stage.boundary.font_size.set_value(MEDIUM_FONT)
        self.score = Score(stage, stage.model, self.colours.ink, is_overhead=True)
        regions = TintedRegions(stage, stage.model)
        self.play(
            *fade_in(stage.boundary, regions, *regions.name_notes),
            *fade_in(self.score, start_fraction=0.3),
        )

    def play_hook_newcomer(self) -> None:
        self.play(animate_tracker(self.stage.view, far_view(self.findings)), run_time=1.2)
        self.play(
            *self.stage.animate_outlier_entry(),
            *fade_in(build_outlier_note(self.stage), start_fraction=0.75),
            run_time=1.4,
        )

    def play_hook_falls(self) -> None:
        stage = self.stage
        error_marks = MisclassifiedMarks(stage.rows, stage.model)
        self.add(ChangedStrip(stage, stage.model(), stage.model))
        self.play(
            animate_tracker(stage.pull, 1, ease_damped_spring), *fade_in(error_marks), run_time=2.4
        )

    def play_hook_impossible(self) -> None:
        stage, target_x = self.stage, self.findings.line.comparison_probe
        x = ValueTracker(self.findings.dataset.mean)
        probe = Probe(stage, stage.model, x, self.colours.line)
        view = compute_probe_view(self.findings, target_x)
        self.play(
            *fade_in(probe),
            animate_tracker(x, target_x),
            animate_tracker(stage.view, view),
            run_time=3,
        )

    def play_opening(self) -> None:
        stage = self.stage
        fade_outs = fade_out(*(part for part in stage.visible_parts if part is not stage.walls))
        near_view = compute_near_view(self.findings)
        level_view = stage.view.get_value()._replace(y_min=near_view.y_min, y_max=near_view.y_max)
        self.play(
            *fade_outs,
            *stage.animate_wall_repair(),
            animate_tracker(stage.view, level_view),
            *fade_in(self.heading, start_fraction=0.3),
        )
        stage.view.set_value(near_view)

    def play_story(self) -> None:
        data_table = self.data_table = DataTable(self.stage)
        outcome_parts = (
            [data_table.measure_column]
            if self.has_beat("cutoff")
            else [data_table.outcome_column, data_table.marks]
        )
        self.play(
            animate_tracker(self.heading.prominence, RUNNING_HEADER),
            *fade_out(self.stage.walls),
            *fade_in(data_table.feature_column, start_fraction=0.4),
            *fade_in(*outcome_parts, start_fraction=0.6),
            run_time=1.2,
        )
        self.stage.walls.build_progress.set_value(0)

    def play_hold_back(self) -> None:
        self.play(
            FadeIn(self.data_table.build_footnote(self.format_label("saved"), 1), shift=0.2 * DOWN),
            run_time=0.5,
        )

    def play_cutoff(self) -> None:
        data_table = self.data_table
        self.wait(1)
        self.play(
            *fade_out(data_table.measure_column),
            *fade_in(data_table.outcome_column, data_table.marks, start_fraction=0.4),
            run_time=1.6,
        )

    def play_code(self) -> None:
        if self.script.claims["labels_are_digits"]:
            self.wait(1.2)  # The outcome column already shows the labels.
            return
        self.play(
            FadeIn(self.data_table.label_column, shift=0.4 * RIGHT, lag_ratio=0.8), run_time=1.2
        )

    def play_plot(self) -> None:
        stage, data_table = self.stage, self.data_table
        text_parts = (part for part in stage.visible_parts if part is not data_table.marks)
        # Without a dot plot the moving marks shrink away, so the rows must appear as they land.
        landing_rows = () if stage.rows.dot_plot.pitch else (stage.rows,)
        self.play(
            *fade_out(*text_parts),
            *fade_in(stage.classes, stage.walls, start_fraction=0.2),
            *fade_in(stage.axis, start_fraction=0.5),
            *fade_in(*landing_rows, start_fraction=0.5),
            animate_tracker(data_table.transition_progress, 1, linear),
            run_time=3,
        )
        self.remove(data_table.marks).add(stage.rows)

    def play_ask(self) -> None:
        low, high = self.findings.dataset.inlier_range
        slope_sign, progress = 1 if self.script.claims["rises"] else -1, ValueTracker(0)

        def get_candidate_line() -> LinearModel:
            alpha = progress.get_value()
            rise = 0.9 * alpha - 0.7 * math.sin(math.tau * alpha) * (1 - alpha)
            return LinearModel(
                (low + high) / 2, DEFAULT_THRESHOLD, slope_sign * rise / (high - low)
            )

        dashed_line = DashedCurve(self.stage, get_candidate_line, self.colours.line, opacity=1)
        self.play(*fade_in(dashed_line), animate_tracker(progress, 1, linear), run_time=2.6)

"""The two-feature chapter: the decision boundary is a line in the feature plane, and outliers
rotate it.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from manim import Animation, Create, FadeIn, Mobject, Wait, linear

from analysis.models.regression import DEFAULT_THRESHOLD
from analysis.two_features import models
from analysis.two_features.findings import TwoFeatureFindings
from scenes.stage.chapter import BaseChapter
from scenes.stage.core.annotations import Note, NoteRow, build_label_row, build_value_row
from scenes.stage.core.bezier_paths import Point
from scenes.stage.core.easing import animate_tracker, ease_damped_spring
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.text import LARGE_FONT, MEDIUM_FONT
from scenes.stage.core.trackers import ObjectTracker
from scenes.stage.core.transform import DataTransform
from scenes.stage.two_features.axes import ScatterAxes
from scenes.stage.two_features.chart import ScatterChart, get_view_corners
from scenes.stage.two_features.marks import OutlierMarker2D, ScatterMarks
from scenes.stage.two_features.models import SurfaceModel
from scenes.stage.two_features.surfaces import (
    SURFACE_OVERHANG,
    BoundaryContour,
    PredictionSurface,
    ReferencePlanes,
)
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.i18n.number_format import format_amount, format_probability
from why_sigmoid.style.themes import mix_colours

build_transparent_note = partial(Note, has_background=False)
"""A note without a background, which would hide the shading of the surface."""


class Plane(BaseChapter[TwoFeatureFindings]):
    name = "plane"
    default_lesson = "tumour-plane"
    stage: ScatterChart

    def create_stage(self) -> ScatterChart:
        return ScatterChart(self.script, self.colours, self.frame)

    def set_the_stage(self) -> None:
        stage, colours, line = self.stage, self.colours, self.findings.fits.without_outlier.linear
        self.linear_surface = SurfaceModel(line.decision_function)
        constant_plane = models.LinearModel2D(
            line.centre, line.value_at_centre - DEFAULT_THRESHOLD, np.zeros(2)
        )
        self.surface = ObjectTracker(SurfaceModel(constant_plane))
        self.axes, self.rows = ScatterAxes(stage), ScatterMarks(stage)
        self.reference_planes = ReferencePlanes(stage, self.rows.positive_height)
        self.surface_shape = PredictionSurface(
            stage,
            self.surface,
            lambda: mix_colours(
                colours.line, colours.sigmoid, self.surface.get_value().sigmoid_alpha
            ),
        )
        self.rows.reveal_progress.set_value(0)
        self.add(self.axes, self.rows)

    def play_plot(self) -> None:
        self.play(animate_tracker(self.rows.reveal_progress, 1, linear), run_time=1.6)
        self.wait(0.6)
        self.class_notes = [self.build_class_note(label) for label in (0, 1)]
        self.play(*fade_in(*self.class_notes))

    def play_sample(self) -> None:
        self.wait(1)

    def play_hold_back(self) -> None:
        self.play(
            FadeIn(self.build_side_note(NoteRow(self.format_label("saved")), self.colours.muted)),
            run_time=0.5,
        )

    def play_twins(self) -> None:
        self.wait(1)

    def play_lift(self) -> None:
        self.play(*self.fade_out_except(), *fade_in(self.reference_planes), run_time=0.7)
        self.play(animate_tracker(self.stage.tilt, 1), run_time=2.2)
        self.play(animate_tracker(self.rows.positive_height, 1), run_time=1.6)

    def play_fit(self) -> None:
        self.play(*fade_in(self.surface_shape, self.surface_shape.border), run_time=1.2)
        self.play(
            animate_tracker(self.surface, self.linear_surface, ease_damped_spring), run_time=2.8
        )

    def play_pierce(self) -> None:
        claims = self.script.claims
        overflow_flags = enumerate((claims["rows_below_0"], claims["rows_above_1"]))
        notes = [
            self.build_overflow_note(wall_index)
            for wall_index, has_rows in overflow_flags
            if has_rows
        ]
        self.play(*fade_in(*notes), Wait())

    def play_boundary(self) -> None:
        self.boundary = BoundaryContour(self.stage, self.surface, self.colours.line)
        self.score = self.build_score_note(self.surface, self.boundary, "least_squares", 0.12)
        self.switch_to_top_view(self.boundary, self.score, self.stage.near_view)

    def play_arrive(self) -> None:
        stage, scenario = self.stage, self.findings.scenario
        assert scenario is not None
        self.outlier_marker = marker = OutlierMarker2D(stage)
        rows = [build_label_row(self.format_label("far"))]
        if scenario.original_point is not None and scenario.feature_index is not None:
            format_value = self.script.formatters[scenario.feature_index].format_cell
            original_text, mistyped_text = (
                format_value(point[scenario.feature_index])
                for point in (scenario.original_point, *scenario.outlier.points)
            )
            rows.append(
                NoteRow(self.format_label("typo", first=original_text, second=mistyped_text))
            )
            marker.travel_progress.set_value(0)
            self.play(FadeIn(marker, scale=3), run_time=0.5)
        self.outlier_note = build_transparent_note(
            stage, marker.get_position, *rows, colour=marker.class_colour, direction=(0, 1.5)
        )
        self.play(
            animate_tracker(stage.view, stage.far_view),
            animate_tracker(marker.travel_progress, 1),
            run_time=2,
        )
        self.play(*fade_in(*[marker] * (marker not in stage.visible_parts), self.outlier_note))

    def play_pull(self) -> None:
        self.prediction_note = self.build_outlier_prediction_note(
            "says", format_amount, self.colours.line
        )
        self.play(FadeIn(self.prediction_note), run_time=0.5)

    def play_turn(self) -> None:
        self.previous_boundary = BoundaryContour(
            self.stage, self.linear_surface, self.colours.line, is_dashed=True
        )
        self.refitted_surface = SurfaceModel(
            self.findings.fits.with_outlier.linear.decision_function
        )
        self.add(self.previous_boundary)
        self.play(animate_tracker(self.stage.view, self.stage.refit_view), run_time=1.6)
        self.play(
            animate_tracker(self.surface, self.refitted_surface, ease_damped_spring), run_time=3
        )
        self.wait(1)

    def play_damage(self) -> None:
        stage, findings = self.stage, self.findings
        was_correct, is_correct = (
            fits.linear.predict(findings.plotted_rows.points) == findings.plotted_rows.y
            for fits in (findings.fits.without_outlier, findings.fits.with_outlier)
        )
        self.play(*fade_out(self.prediction_note), run_time=0.5)
        if (new_error_mask := was_correct & ~is_correct).any():
            x, y = max(findings.plotted_rows.points[new_error_mask].tolist())
            warning_colour, row = self.colours.danger, build_label_row(self.format_label("spoilt"))
            note = build_transparent_note(
                stage,
                lambda transform: transform.map_clamped(x, y),
                row,
                colour=warning_colour,
                direction=(1, 0),
            )
            self.play(
                *fade_in(
                    self.rows.build_subset(new_error_mask, warning_colour, is_ring=True), note
                ),
                run_time=1.6,
            )

    def play_bend(self) -> None:
        stage, base_fits = self.stage, self.findings.fits.without_outlier
        self.play(
            *self.fade_out_except(self.surface_shape),
            animate_tracker(self.surface, self.linear_surface),
            animate_tracker(stage.view, stage.near_view),
            animate_tracker(stage.tilt, 1),
            *fade_in(self.reference_planes, start_fraction=0.15),
            *fade_in(self.surface_shape.border, start_fraction=0.7),
            run_time=2,
        )
        self.wait(0.6)
        self.logistic_surface = SurfaceModel.from_logistic_fit(base_fits, base_fits.linear)
        self.play(animate_tracker(self.surface, self.logistic_surface), run_time=2.8)

    def play_own_boundary(self) -> None:
        self.boundary = BoundaryContour(self.stage, self.surface, self.colours.sigmoid)
        self.score = self.build_score_note(self.surface, self.boundary, "logistic", 0.88)
        self.switch_to_top_view(
            self.boundary,
            self.score,
            self.stage.refit_view if self.has_beat("again") else self.stage.near_view,
        )
        self.linear_tracker = ObjectTracker(self.linear_surface)
        self.linear_boundary = BoundaryContour(self.stage, self.linear_tracker, self.colours.line)

    def play_capped(self) -> None:
        self.play(
            FadeIn(
                self.build_side_note(NoteRow(self.format_label("capped")), self.colours.sigmoid)
            ),
            run_time=0.5,
        )

    def play_again(self) -> None:
        stage, findings = self.stage, self.findings
        self.prediction_note = self.build_outlier_prediction_note(
            "bent_says", format_probability, self.colours.sigmoid
        )
        self.play(*fade_in(self.linear_boundary), run_time=0.8)
        self.play(
            *fade_in(self.outlier_marker, self.outlier_note),
            *fade_in(self.prediction_note, start_fraction=0.5),
            run_time=1.2,
        )
        self.wait(1)
        self.add(
            self.previous_boundary,
            BoundaryContour(stage, self.logistic_surface, self.colours.sigmoid, is_dashed=True),
        )
        self.play(
            animate_tracker(self.linear_tracker, self.refitted_surface, ease_damped_spring),
            animate_tracker(
                self.surface,
                SurfaceModel.from_logistic_fit(
                    findings.fits.with_outlier, findings.fits.without_outlier.linear
                ),
                ease_damped_spring,
            ),
            run_time=2.8,
        )

    def play_verdict(self) -> None:
        stage = self.stage
        if self.has_beat("again"):
            self.play(*fade_out(self.prediction_note), run_time=0.5)
        score_note = self.build_score_note(
            self.linear_tracker, self.linear_boundary, "least_squares", 0.12
        )
        self.play(
            *fade_in(
                score_note,
                *[self.linear_boundary] * (self.linear_boundary not in stage.visible_parts),
            )
        )
        self.wait(3)

    def fade_out_except(self, *kept_parts: Mobject) -> list[Animation]:
        kept_family = {
            *self.rows.get_family(),
            *(member for part in kept_parts for member in part.get_family()),
        }
        return fade_out(*(part for part in self.stage.visible_parts if part not in kept_family))

    def switch_to_top_view(
        self, boundary: BoundaryContour, score_note: Note, axis_limits: AxisLimits
    ) -> None:
        stage = self.stage
        self.play(
            *self.fade_out_except(self.surface_shape, self.reference_planes),
            Create(boundary, rate_func=linear),
            run_time=1.2,
        )
        self.play(
            animate_tracker(stage.tilt, 0), animate_tracker(stage.view, axis_limits), run_time=2
        )
        self.play(*fade_out(self.reference_planes), *fade_in(self.axes, score_note))

    def build_score_note(
        self,
        surface: ObjectTracker[SurfaceModel],
        boundary: BoundaryContour,
        label_key: str,
        anchor_fraction: float,
    ) -> Note:
        """Return a note with the number of table rows that `surface` classifies correctly, and the
        count without the outlier if that differs. It is anchored at `anchor_fraction` of the length
        of `boundary` from its lower end.
        """
        dataset = self.findings.dataset
        base_fits = self.findings.fits.without_outlier
        colours = self.colours
        is_logistic = label_key == "logistic"
        initial_correct_count = (
            base_fits.logistic_confusion if is_logistic else base_fits.linear_confusion
        ).correct_count

        @lru_cache(maxsize=2)
        def count_correct(model: SurfaceModel) -> int:
            return dataset.compute_confusion_matrix(
                models.LogisticModel2D(model.margin)
            ).correct_count

        def format_footer() -> str:
            has_changed = count_correct(surface.get_value()) != initial_correct_count
            return (
                self.format_label("was", value=initial_correct_count)
                if has_changed
                else self.format_shared_label("correct")
            )

        return build_transparent_note(
            self.stage,
            lambda transform: boundary.compute_anchor_point(transform, anchor_fraction),
            NoteRow(self.format_label(label_key)),
            build_value_row(
                lambda: self.format_shared_label(
                    "out_of", part=count_correct(surface.get_value()), whole=len(dataset)
                ),
                font_size=0.85 * LARGE_FONT,
            ),
            NoteRow(format_footer),
            colour=colours.sigmoid if is_logistic else colours.line,
            direction=(1.3, 0),
            has_leader=False,
        )

    def build_outlier_prediction_note(
        self, label_key: str, format_value: Callable[[float], str], colour: str
    ) -> Note:
        def get_prediction() -> float:
            surface = self.surface.get_value()
            return float(
                surface.compute_height(surface.margin.evaluate(self.findings.outlier.centre))
            )

        return build_transparent_note(
            self.stage,
            self.outlier_marker.get_position,
            NoteRow(self.format_label(label_key)),
            build_value_row(lambda: self.script.format_value(format_value(get_prediction()))),
            colour=lambda: colour if 0 <= round(get_prediction(), 2) <= 1 else self.colours.danger,
            direction=(-1.6, 0),
            has_leader=False,
        )

    def build_class_note(self, label: int) -> Note:
        x, y = self.rows.compute_class_median(label)
        return build_transparent_note(
            self.stage,
            lambda transform: transform.map_clamped(x, y),
            build_label_row(self.script.nouns.classes[label]),
            colour=self.colours.classes[label],
            direction=(2 * label - 1, 0),
            has_leader=False,
        )

    def build_overflow_note(self, wall_index: int) -> Note:
        """Return a note on the part of the surface that is below `wall_index` 0, or above
        `wall_index` 1.
        """
        stage = self.stage
        line = self.findings.fits.without_outlier.linear
        outward_sign = 2 * wall_index - 1
        interval = sorted((wall_index, wall_index + SURFACE_OVERHANG * outward_sign))
        vertices = line.find_band_polygon(
            interval[0], interval[1], *get_view_corners(stage.near_view)
        )
        vertices = vertices if len(vertices) else line.centre[None]

        def get_anchor(transform: DataTransform) -> Point:
            projected_vertices = stage.project_points(
                transform, 1, vertices, line.evaluate(vertices)
            )
            x, y = projected_vertices[
                np.argsort(outward_sign * projected_vertices[:, 1])[-2:]
            ].mean(axis=0)
            return x, y

        text = self.format_label("over" if wall_index else "under")
        return build_transparent_note(
            stage,
            get_anchor,
            build_value_row(text, font_size=MEDIUM_FONT),
            colour=self.colours.danger,
            direction=(0, outward_sign),
            has_leader=False,
        )

    def build_side_note(self, row: NoteRow, colour: str) -> Note:
        return build_transparent_note(
            self.stage,
            lambda transform: (transform.box.right, transform.box.centre[1]),
            row,
            colour=colour,
            direction=(-1, 0),
            has_leader=False,
        )

"""The section that shows where squared error stops pulling, and what cross-entropy's pull costs."""

from collections.abc import Callable

import numpy as np
from manim import ValueTracker, rate_functions

from analysis.binary.confident_error import compute_cross_entropy_pull, compute_squared_error_pull
from analysis.binary.fits import FittedModels
from analysis.models.regression import LogisticModel
from analysis.types import Floats
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.binary.pulls import ARROW_OFFSET, PullArrow
from scenes.stage.binary.springs import build_residual_springs
from scenes.stage.core.annotations import Note, NoteRow
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.fades import fade_in
from scenes.stage.core.shapes import Shape
from scenes.stage.core.transform import DataTransform
from scenes.stage.readouts import build_outlier_note
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_near_view, far_view

NOTE_DISTANCES = 0.21, 0.68
"""The distances of the two pulls' notes from the row's wall, as fractions of the walls' spacing."""
NOTES_WIDTH = 440 * PX
FIRST_MOVE_FRACTION = 0.2
"""The fraction of its path that the row covers before the pulls are shown."""

SHOULDER_RESIDUAL = 0.2
"""The distance from the outlier's wall of the point at which the original fit is labelled."""


class SquaredErrorSection(SigmoidSection):
    def play_why_not(self) -> None:
        stage, error = self.stage, self.findings.confident_error
        self.row_x = ValueTracker(error.start_x)
        self.direction = 1 if error.x > error.start_x else -1
        limits = compute_near_view(self.findings)
        origin = limits.x_min if self.direction > 0 else limits.x_max
        free_fraction = max(0.5, 1 - NOTES_WIDTH / stage.full_box.width)
        limits = limits.expand_to_x(origin + (error.x - origin) / free_fraction)

        def build_spring(transform: DataTransform, x: float, model: LogisticModel) -> Floats:
            return build_residual_springs(transform, np.array([x]), error.label, model, 16 * PX)

        spring = Shape(
            stage, build_spring, self.row_x, self.model, colour=self.colours.ink, stroke_width=3.5
        )
        self.play(
            self.heading.animate_title(self.format_label("why_not")),
            *self.fade_out_except(self.curve),
            animate_tracker(stage.view, limits),
            animate_tracker(self.model, error.model),
            run_time=1.6,
        )
        mark = OutlierMarker(stage, self.row_x, error.label, np.zeros(1), scale=1.5)
        self.play(*fade_in(mark, spring), run_time=0.6)
        self.wait(0.6)
        misclassified_x = error.start_x + FIRST_MOVE_FRACTION * (error.x - error.start_x)
        self.play(animate_tracker(self.row_x, misclassified_x), run_time=1.4)

    def play_fade(self) -> None:
        arrows = (
            self.build_arrow(compute_cross_entropy_pull, 1, "entropy_pull", "whole_gap"),
            self.build_arrow(compute_squared_error_pull, 2, "squared_pull", "scaled_gap"),
        )
        self.play(*fade_in(*arrows, *(arrow.note for arrow in arrows)), run_time=0.6)
        self.wait(1.6)
        end_x = self.findings.confident_error.x
        self.play(animate_tracker(self.row_x, end_x, rate_functions.ease_in_out_sine), run_time=5)

    def play_price(self) -> None:
        stage, fits = self.stage, self.findings.fits
        self.play(
            self.heading.animate_title(self.format_label("price")),
            *self.fade_out_except(self.curve),
            animate_tracker(stage.view, far_view(self.findings)),
            animate_tracker(self.model, fits.with_outlier.logistic),
            *fade_in(stage.newcomer, build_outlier_note(stage), start_fraction=0.7),
            run_time=1.8,
        )
        original_model = fits.with_outlier.logistic
        boundary = original_model.boundary
        x = self.findings.dataset.mean if boundary is None else boundary
        # The dashed curve's flat tail is hidden by the wall, so its note is on the steep part.
        shoulder_x = original_model.find_crossing(
            abs(self.findings.outlier.label - SHOULDER_RESIDUAL)
        )
        low, high = sorted((self.findings.dataset.mean, self.findings.outlier.mean))
        original_x = x if shoulder_x is None else min(max(shoulder_x, low), high)
        original_note = Note(
            stage,
            lambda transform: transform.map_clamped(
                original_x, float(original_model.evaluate(original_x))
            ),
            NoteRow(self.format_label("before_flip")),
            colour=self.colours.sigmoid,
            direction=(1 if self.findings.outlier.mean > original_x else -1, 0),
        )
        self.add(DashedCurve(stage, original_model, self.colours.sigmoid, opacity=1))
        self.relabel_outlier(fits.with_flipped_outlier)
        name_x = (x + 3 * self.findings.outlier.mean) / 4
        name_note = Note(
            stage,
            lambda transform: transform.map_clamped(
                name_x, self.model.get_value().evaluate(name_x)
            ),
            NoteRow(self.format_label("after_flip")),
            colour=self.colours.sigmoid,
            direction=(0, -1),
        )
        self.play(*fade_in(original_note, name_note), run_time=0.6)
        self.wait(1)

    def play_limit(self) -> None:
        stage = self.stage
        self.play(
            *self.fade_out_except(self.curve, stage.newcomer),
            *fade_in(build_outlier_note(stage), start_fraction=0.5),
            run_time=0.6,
        )
        self.relabel_outlier(self.findings.fits.with_outlier)

    def build_arrow(
        self, compute_pull: Callable[[int, float], float], rank: int, name_key: str, remark_key: str
    ) -> PullArrow:
        """Return the first or second (`rank`) arrow ahead of the moving row.

        The notes are ahead of both arrows, where the curve does not sweep them.
        """
        label = self.findings.confident_error.label
        arrow = PullArrow(
            self.stage,
            self.model,
            self.row_x,
            label,
            compute_pull,
            colour=self.colours.ink if rank == 1 else self.colours.muted,
            x_sign=self.direction,
            offset=rank * ARROW_OFFSET,
            name=self.format_label(name_key),
            remark=self.format_label(remark_key),
        )
        arrow.note.anchor = lambda transform: (
            transform.map_x(self.row_x.get_value()) + self.direction * rank * ARROW_OFFSET,
            transform.map_y(abs(label - NOTE_DISTANCES[rank - 1])),
        )
        return arrow

    def relabel_outlier(self, fits: FittedModels) -> None:
        label_animation = animate_tracker(self.stage.outlier_label, fits.outliers[0].label)
        self.play(label_animation, animate_tracker(self.model, fits.logistic), run_time=2.4)

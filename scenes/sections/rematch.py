"""The section that refits both the linear and the logistic model with the outlier."""

import math

from manim import Create, linear

from analysis.models.regression import DEFAULT_THRESHOLD
from scenes.sections.sigmoid_section import SigmoidSection
from scenes.stage.binary.boundaries import BoundaryMarker
from scenes.stage.binary.magnifier import SpringMagnifier
from scenes.stage.binary.springs import OutlierSpring
from scenes.stage.core.annotations import Note
from scenes.stage.core.curves import DashedCurve
from scenes.stage.core.easing import animate_tracker, ease_and_hold, ease_damped_spring
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.core.text import MEDIUM_FONT
from why_sigmoid.style.frame import PX
from why_sigmoid.views import compute_close_up_view, compute_residual_view, far_view

BOUNDARY_NOTE_GAP, WALL_NOTE_GAP = 115 * PX, 36 * PX
START_RESIDUAL, DECAY_LOGITS = 0.15, 4.0


class RematchSection(SigmoidSection):
    def play_rematch(self) -> None:
        stage = self.stage
        self.play(
            self.heading.animate_title(self.format_label("rematch")),
            *self.animate_line_fade_in(),
            animate_tracker(stage.view, compute_residual_view(self.findings)),
            run_time=2,
        )
        self.outlier_spring = OutlierSpring(
            stage, stage.model, self.colours.line, self.format_label("line_pull")
        )
        self.play(*stage.animate_outlier_entry(), run_time=0.8)
        self.play(
            Create(self.outlier_spring, rate_func=ease_and_hold),
            *fade_in(self.outlier_spring.note, start_fraction=0.5),
        )

    def play_slack(self) -> None:
        stage, colour, model = self.stage, self.colours.sigmoid, self.model.get_value()
        spring = OutlierSpring(stage, model, colour, self.format_label("curve_pull"))
        if not self.script.claims["sigmoid_is_slack"]:
            self.play(*fade_in(spring, spring.note), run_time=1.4)
            return
        outlier = self.findings.outlier
        start_x = self.findings.influence.find_x_at_residual(model, START_RESIDUAL)
        start_residual = abs(outlier.label - model.evaluate(start_x))
        magnifier = SpringMagnifier(stage, model, start_residual, self.format_label("magnified"))
        spring.note.anchor = magnifier.get_side_anchor
        spring.note.get_anchor_direction = lambda: (magnifier.x_sign, 0)
        spring.font_size.set_value(MEDIUM_FONT)
        self.play(
            *fade_out(self.outlier_spring.note),
            animate_tracker(stage.outlier_x, start_x),
            *fade_in(magnifier, spring.note, start_fraction=0.7),
            run_time=1.6,
        )
        # The residual decays within a few logits, so that part of the distance is taken slowly.
        decay_distance = min(
            DECAY_LOGITS / abs(model.z.slope or 1), abs(outlier.mean - start_x) / 2
        )
        slack_x = start_x + math.copysign(decay_distance, outlier.mean - start_x)
        self.play(animate_tracker(stage.outlier_x, slack_x, linear), run_time=2.4)
        self.play(
            animate_tracker(stage.outlier_x, outlier.mean),
            animate_tracker(self.outlier_spring.font_size, MEDIUM_FONT),
            *fade_in(self.outlier_spring.note, start_fraction=0.7),
            run_time=1.8,
        )

    def play_verdict(self) -> None:
        stage, colours, outlier_fits = self.stage, self.colours, self.findings.fits.with_outlier
        boundary, line_boundary = (
            BoundaryMarker(
                stage, model, colour, self.format_shared_label(label_key), gap=BOUNDARY_NOTE_GAP
            )
            for model, colour, label_key in (
                (self.model, colours.sigmoid, "sigmoid"),
                (stage.model, colours.line, "line"),
            )
        )
        outward_sign = 1 if boundary.note_y > DEFAULT_THRESHOLD else -1
        for marker, y_offset in (boundary, 0.06), (line_boundary, 0.35):
            marker.font_size.set_value(MEDIUM_FONT)
            marker.note_y = DEFAULT_THRESHOLD + outward_sign * y_offset
        if self.is_behind_sigmoid(line_boundary.note):
            # Beyond the outlier's wall, neither the sigmoid nor its boundary crosses the note.
            label = self.findings.outlier.label
            line_boundary.note_y, line_boundary.note.gap = label, WALL_NOTE_GAP
            line_boundary.note.get_anchor_direction = lambda: (0, 2 * label - 1)
        self.play(
            *self.fade_out_except(self.curve, stage.line, stage.newcomer),
            animate_tracker(stage.view, far_view(self.findings)),
            *fade_in(boundary, line_boundary, start_fraction=0.5),
            run_time=1.4,
        )
        self.add(DashedCurve(stage, stage.model(), colours.line))
        self.play(
            animate_tracker(stage.pull, 1, ease_damped_spring),
            animate_tracker(self.model, outlier_fits.logistic, ease_damped_spring),
            run_time=2.4,
        )

    def is_behind_sigmoid(self, note: Note) -> bool:
        """Return whether the direction of `note` leads from the line's refitted boundary across
        the sigmoid's.
        """
        fits = self.findings.fits.with_outlier
        if fits.linear.boundary is None or fits.logistic.boundary is None:
            return False
        return note.get_anchor_direction()[0] * (fits.logistic.boundary - fits.linear.boundary) > 0

    def play_closer(self) -> None:
        self.play(
            animate_tracker(self.stage.view, compute_close_up_view(self.findings)), run_time=2
        )

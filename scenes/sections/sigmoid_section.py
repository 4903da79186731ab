"""A section that draws the sigmoid, whose model and curve it shares with the other sections."""

import math

from manim import Animation, Mobject

from analysis.models.regression import LogisticModel
from scenes.sections.section import Section
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.fades import fade_in
from scenes.stage.core.shapes import Z_INDEX_BY_ROLE
from scenes.stage.core.trackers import ObjectTracker


class SigmoidSection(Section):
    def __init__(self, chapter: Chapter, model: ObjectTracker[LogisticModel], curve: ModelCurve):
        super().__init__(chapter)
        self.model, self.curve = model, curve

    @property
    def notation(self) -> str:
        return self.findings.lesson.config.notation

    def reset_walls(self) -> None:
        self.stage.walls.crossing_curve = line = self.stage.line
        line.clip_to_walls()
        self.stage.fit.set_value(self.findings.fits.without_outlier.linear)

    def animate_line_fade_in(self, *kept_parts: Mobject) -> list[Animation]:
        line = self.stage.line
        return [
            *self.fade_out_except(self.curve, line, *kept_parts),
            *fade_in(*self.find_hidden_parts(line)),
            *self.stage.animate_wall_repair(False),
        ]

    def build_curve_note(
        self, *rows: NoteRow, colour: str | None = None, probability: float = 0.72
    ) -> Note:
        """Return a note with `rows` on the empty side of the curve, where the curve equals
        `probability`.
        """
        z = self.model.get_value().z
        x = z.find_crossing(math.log(probability / (1 - probability)))
        x = z.centre if x is None else x
        y_sign = 1 if probability > 0.5 else -1
        return Note(
            self.stage,
            lambda transform: transform.map_clamped(x, self.model.get_value().evaluate(x)),
            *rows,
            colour=colour or self.colours.sigmoid,
            direction=(-1.1 * y_sign if z.slope > 0 else 1.1 * y_sign, 0),
            has_leader=False,
            max_width=0.9 * self.stage.transform.box.width,
        )


def build_sigmoid_curve(stage: BinaryChart, model: ObjectTracker[LogisticModel]) -> ModelCurve:
    """Return the curve of `model`, drawn above the line where the two cross."""
    curve = ModelCurve(stage, model, stage.colours.sigmoid)
    return curve.set_z_index(Z_INDEX_BY_ROLE["curve"] + 0.1)

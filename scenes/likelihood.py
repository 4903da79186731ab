"""The Likelihood chapter: derives cross-entropy, and compares it with squared error."""

from scenes.sections.cross_entropy import CrossEntropySection
from scenes.sections.loss_plot import LossPlotSection
from scenes.sections.race import RaceSection
from scenes.sections.sigmoid_section import build_sigmoid_curve
from scenes.sections.squared_error import SquaredErrorSection
from scenes.stage.chapter import Chapter
from scenes.stage.core.trackers import ObjectTracker


class Likelihood(Chapter):
    name = "likelihood"

    def set_the_stage(self) -> None:
        stage = self.stage
        model = ObjectTracker(self.findings.likelihood.fitted_model)
        curve = build_sigmoid_curve(stage, model)
        stage.line.clip_to_walls()
        section_classes = CrossEntropySection, SquaredErrorSection, LossPlotSection, RaceSection
        self.sections = [section_class(self, model, curve) for section_class in section_classes]
        self.add(*stage.scenery, curve)

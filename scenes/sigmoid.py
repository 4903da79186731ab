"""The Sigmoid chapter: derives the curve, fits it, and refits both models with the outlier."""

from analysis.models.regression import LogisticModel
from scenes.sections.derivation import DerivationSection
from scenes.sections.rematch import RematchSection
from scenes.sections.sigmoid_section import build_sigmoid_curve
from scenes.sections.squash import SquashSection
from scenes.sections.training import TrainingSection
from scenes.stage.chapter import Chapter
from scenes.stage.core.trackers import ObjectTracker


class Sigmoid(Chapter):
    name = "sigmoid"

    def set_the_stage(self) -> None:
        stage = self.stage
        model = ObjectTracker(LogisticModel(self.findings.derivation.score))
        curve = build_sigmoid_curve(stage, model)
        section_classes = DerivationSection, SquashSection, TrainingSection, RematchSection
        self.sections = [section_class(self, model, curve) for section_class in section_classes]
        self.add(*stage.scenery, stage.line)

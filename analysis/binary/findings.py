"""The dataset, outlier scenario, fits and derived statistics of a one-feature, two-class lesson."""

from functools import cached_property

from analysis.binary.comparison import ModelComparison
from analysis.binary.confident_error import ConfidentError, find_confident_error
from analysis.binary.derivation import DerivationExample, choose_derivation_example
from analysis.binary.fits import BinaryFits, FittedModels
from analysis.binary.influence import OutlierInfluence
from analysis.binary.likelihood import LikelihoodFindings
from analysis.binary.line import LineFindings
from analysis.binary.outlier_search import build_scenario, list_available_scenarios
from analysis.lessons.feature_descriptions import describe_features
from analysis.lessons.lesson import Lesson
from analysis.models.coefficient_store import NO_STORE, CoefficientStore
from analysis.models.dataset import Dataset
from analysis.models.interval import infer_plausible_range, infer_valid_range

OUTLIER_CHAPTERS = frozenset({"outlier", "loss"})
OUTLIER_BEAT_PATTERN = r"(outlier|loss)\b(?!\.safe)"
"""Matches the keys of the beats that exist only with an outlier."""


class BinaryFindings:
    def __init__(self, lesson: Lesson, store: CoefficientStore = NO_STORE) -> None:
        self.lesson = lesson
        all_rows, config = Dataset.from_arrays(lesson.columns.x, lesson.columns.y), lesson.config
        description = describe_features(lesson)[0]
        self.valid_range = infer_valid_range(
            config.data.range, lesson.columns.x, (*config.outlier.x, *config.probes), description
        )
        """The values that the feature can take. The film generates none outside it."""
        self._plausible_range = infer_plausible_range(
            self.valid_range, lesson.columns.x, description
        )
        chapters = config.chapters or ()
        self.omits_outlier_chapters = len(chapters) > 1 and OUTLIER_CHAPTERS.isdisjoint(chapters)
        """Whether the lesson lists several chapters, none of which introduces the outlier."""
        self.requested_kind = config.outlier.requested_kind
        if self.requested_kind == "auto" and self.omits_outlier_chapters and not config.outlier.x:
            self.requested_kind = "none"
        self.scenario = build_scenario(
            all_rows,
            self.valid_range,
            self._plausible_range,
            self.requested_kind,
            given_x=config.outlier.x,
            label=config.outlier.requested_label,
            store=store,
            prefers_outlier=lesson.names_beat(OUTLIER_BEAT_PATTERN),
        )
        self.dataset = self.scenario.dataset
        """The lesson's rows, without any that are held back as `outlier`."""
        self.feature_datasets = [self.dataset]
        self.outlier = self.scenario.outlier
        self.fits = BinaryFits(FittedModels(all_rows, store=store), self.scenario)
        self.line = LineFindings(lesson, self.fits.without_outlier, self.valid_range)
        self.influence = OutlierInfluence(self.scenario, self.fits)
        self.comparison = ModelComparison(self.fits.without_outlier)
        self.likelihood = LikelihoodFindings(self.fits)

    @cached_property
    def available_scenarios(self) -> list[str]:
        """The values of `outlier.scenario`, besides `auto` and `none`, that this data allows."""
        fits, label = self.fits.all_rows, self.lesson.config.outlier.search_label
        return list_available_scenarios(
            fits.base_dataset, self.valid_range, self._plausible_range, label, fits.store
        )

    @cached_property
    def derivation(self) -> DerivationExample:
        return choose_derivation_example(self.fits.without_outlier)

    @cached_property
    def confident_error(self) -> ConfidentError:
        return find_confident_error(self.fits.without_outlier)

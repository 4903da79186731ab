"""The dataset, outlier scenario, fits and derived statistics of a two-feature lesson."""

from functools import cached_property

import numpy as np

from analysis.lessons.feature_descriptions import describe_features
from analysis.lessons.lesson import Lesson
from analysis.models.coefficient_store import NO_STORE, CoefficientStore
from analysis.models.dataset import MAX_PLOTTED_ROWS, Dataset
from analysis.models.interval import infer_plausible_range, infer_valid_range
from analysis.two_features.dataset import EMPTY_DATASET, Dataset2D
from analysis.two_features.fits import FittedModels2D, TwoFeatureFits
from analysis.two_features.influence import OutlierInfluence2D
from analysis.two_features.models import TIE_TOLERANCE
from analysis.two_features.outliers import build_scenario, list_available_scenarios

OUTLIER_BEAT_PATTERN = r"plane\.(arrive|pull|turn|damage|again)\b"
"""Matches the keys of the beats that exist only with an outlier."""


class TwoFeatureFindings:
    def __init__(self, lesson: Lesson, store: CoefficientStore = NO_STORE) -> None:
        self.lesson = lesson
        columns, data_config, outlier_config = (
            lesson.columns,
            lesson.config.data,
            lesson.config.outlier,
        )
        assert columns.second_x is not None, "lesson must have two features"
        descriptions = describe_features(lesson)
        self.valid_ranges = (
            infer_valid_range(data_config.range, columns.x, outlier_config.x, descriptions[0]),
            infer_valid_range(
                data_config.second_range, columns.second_x, outlier_config.second_x, descriptions[1]
            ),
        )
        self._plausible_ranges = list(
            map(
                infer_plausible_range,
                self.valid_ranges,
                (columns.x, columns.second_x),
                descriptions,
            )
        )
        all_rows = Dataset2D(np.column_stack([columns.x, columns.second_x]), columns.y)
        fits = FittedModels2D(all_rows, store=store)
        given_points = np.column_stack([outlier_config.x, outlier_config.second_x])
        self.scenario = build_scenario(
            fits,
            self.valid_ranges,
            self._plausible_ranges,
            outlier_config.requested_kind,
            given_points,
            outlier_config.requested_label,
            lesson.names_beat(OUTLIER_BEAT_PATTERN),
        )
        """`None` if the lesson has no outlier."""
        self.dataset = self.scenario.dataset if self.scenario else all_rows
        """The lesson's rows, without any that are held back as `outlier`."""
        self.outlier = self.scenario.outlier if self.scenario else EMPTY_DATASET
        self.fits = TwoFeatureFits(fits, self.dataset, self.outlier)
        self.influence = OutlierInfluence2D(self.fits)

    @cached_property
    def available_scenarios(self) -> list[str]:
        """The values of `outlier.scenario`, besides `auto` and `none`, that this data allows."""
        label = self.lesson.config.outlier.search_label
        return list_available_scenarios(
            self.fits.all_rows, self.valid_ranges, self._plausible_ranges, label
        )

    @cached_property
    def feature_datasets(self) -> list[Dataset]:
        """The projection of `dataset` onto each feature."""
        return [Dataset.from_arrays(x, self.dataset.y) for x in self.dataset.points.T]

    @cached_property
    def plotted_rows(self) -> Dataset2D:
        """`dataset`, or a stratified sample of `MAX_PLOTTED_ROWS` that includes both classes."""
        dataset, rng = self.dataset, np.random.default_rng(0)
        if len(dataset) <= MAX_PLOTTED_ROWS:
            return dataset
        positive_count = round(MAX_PLOTTED_ROWS * float(dataset.y.mean()))
        positive_count = min(max(1, positive_count), MAX_PLOTTED_ROWS - 1)
        strata = (~dataset.y, MAX_PLOTTED_ROWS - positive_count), (dataset.y, positive_count)
        indices = np.concatenate(
            [
                rng.choice(np.flatnonzero(mask), sample_size, replace=False)
                for mask, sample_size in strata
            ]
        )
        return Dataset2D(dataset.points[indices], dataset.y[indices])

    @cached_property
    def correlation(self) -> float:
        return float(self.dataset.standardise(self.dataset.points).prod(axis=1).mean())

    @cached_property
    def row_count_below_0(self) -> int:
        outputs = self.fits.without_outlier.linear.evaluate(self.dataset.points)
        return int(np.sum(outputs < -TIE_TOLERANCE))

    @cached_property
    def row_count_above_1(self) -> int:
        outputs = self.fits.without_outlier.linear.evaluate(self.dataset.points)
        return int(np.sum(outputs > 1 + TIE_TOLERANCE))

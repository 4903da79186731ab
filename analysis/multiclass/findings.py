"""The dataset, fits and per-class recall statistics of a three-class lesson."""

from functools import cached_property

import numpy as np

from analysis.lessons.lesson import Lesson
from analysis.models.coefficient_store import NO_STORE, CoefficientStore
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.interval import infer_valid_range
from analysis.multiclass.fits import MulticlassFits
from analysis.multiclass.models import CLASS_INDICES


class MulticlassFindings:
    def __init__(self, lesson: Lesson, store: CoefficientStore = NO_STORE) -> None:
        self.lesson = lesson
        assert lesson.columns.codes is not None, "lesson must have three classes"
        self.x, self.labels = lesson.columns.x, lesson.columns.codes
        self.dataset = Dataset(
            tuple(
                LabelGroup.from_values(label, self.x[self.labels == label])
                for label in CLASS_INDICES
            )
        )
        self.feature_datasets = [self.dataset]
        self.class_sizes = tuple(map(len, self.dataset.groups))
        self.valid_range = infer_valid_range(lesson.config.data.range, lesson.columns.x)
        self.fits = MulticlassFits(self.x, self.labels, store)

    @cached_property
    def classes_by_mean(self) -> list[int]:
        """The class indices in ascending order of mean x."""
        dataset = self.dataset
        means = [(group.x - dataset.x_min).mean() / dataset.span for group in dataset.groups]
        return [int(label) for label in np.argsort(np.round(means, 9), kind="stable")]

    @property
    def middle_class(self) -> int:
        return self.classes_by_mean[1]

    def compute_recall_gain(self, label: int) -> float:
        """Return the recall of softmax on class `label`, minus that of one-vs-rest."""
        softmax_correct_count = self.fits.softmax_score.correct_by_class[label]
        one_vs_rest_correct_count = self.fits.one_vs_rest_score.correct_by_class[label]
        return (softmax_correct_count - one_vs_rest_correct_count) / self.class_sizes[label]

    @cached_property
    def weakest_class(self) -> int:
        """The index of the class with the largest recall gain, among those with zero one-vs-rest
        recall if there are any. A tie prefers `middle_class`.
        """
        correct_by_class = self.fits.one_vs_rest_score.correct_by_class
        return max(
            CLASS_INDICES,
            key=lambda label: (
                not correct_by_class[label],
                self.compute_recall_gain(label),
                label == self.middle_class,
            ),
        )

"""The ordinal, one-vs-rest and softmax fits of a three-class lesson, and their scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.models.coefficient_store import CoefficientStore
from analysis.models.dataset import Dataset
from analysis.models.linear_fit import fit_least_squares
from analysis.models.logistic_fit import INVERSE_L2_STRENGTH
from analysis.models.regression import LinearModel
from analysis.models.solver import fit_coefficients
from analysis.multiclass.models import (
    CLASS_INDICES,
    MulticlassLinearModel,
    OrdinalModel,
    SoftmaxModel,
)
from analysis.types import Floats, Integers

ORDINAL_CODINGS = ((0, 1, 2), (1, 0, 2), (0, 2, 1))
"""Class codes that put each class in the middle once. The other permutations mirror these."""


@dataclass(frozen=True)
class ClassScore:
    correct_by_class: tuple[int, ...]

    @property
    def correct_count(self) -> int:
        return sum(self.correct_by_class)


class MulticlassFits:
    """Each model, fitted on first use to the feature `x` and the class indices `labels`."""

    def __init__(self, x: Floats, labels: Integers, store: CoefficientStore) -> None:
        self._x, self._labels, self._store = x, labels, store

    @cached_property
    def one_vs_rest(self) -> MulticlassLinearModel:
        """The least-squares line of each class's indicator."""
        datasets = (Dataset.from_arrays(self._x, self._labels == label) for label in CLASS_INDICES)
        return MulticlassLinearModel(tuple(map(fit_least_squares, datasets)))

    def fit_ordinal(self, class_codes: tuple[int, ...]) -> OrdinalModel:
        """Return the least-squares fit to `class_codes`, which is their weighted sum of
        `one_vs_rest`.
        """
        lines = self.one_vs_rest.lines
        centre, coded_lines = lines[0].centre, [*zip(class_codes, lines, strict=True)]
        value_at_centre = sum(code * line.evaluate(centre) for code, line in coded_lines)
        slope = sum(code * line.slope for code, line in coded_lines)
        return OrdinalModel(class_codes, LinearModel(centre, value_at_centre, slope))

    @cached_property
    def softmax(self) -> SoftmaxModel:
        """The softmax fit, always penalised because one separable class makes its slope diverge.

        Softmax fixes only the differences between scores. Here they sum to 0 at every x.
        """
        centre, std = self.one_vs_rest.lines[0].centre, float(self._x.std())
        intercepts, slopes = fit_coefficients(
            (self._x[:, None] - centre) / std,
            self._labels,
            self._store,
            inverse_l2_strength=INVERSE_L2_STRENGTH,
        )
        coefficients = zip(intercepts.tolist(), slopes[:, 0].tolist(), strict=True)
        return SoftmaxModel(
            tuple(LinearModel(centre, intercept, slope / std) for intercept, slope in coefficients)
        )

    def fit_all(self) -> list[SoftmaxModel]:
        """Return every softmax fit that a film uses, so that a pickled copy includes them."""
        return [self.softmax]

    def compute_score(self, model: OrdinalModel | MulticlassLinearModel) -> ClassScore:
        correct_labels = self._labels[model.predict(self._x) == self._labels]
        return ClassScore(tuple(np.bincount(correct_labels, minlength=len(CLASS_INDICES)).tolist()))

    @cached_property
    def ordinal_scores(self) -> dict[OrdinalModel, ClassScore]:
        """The model and score for each of `ORDINAL_CODINGS`, the lesson's own order first."""
        models = map(self.fit_ordinal, ORDINAL_CODINGS)
        return {model: self.compute_score(model) for model in models}

    @cached_property
    def one_vs_rest_score(self) -> ClassScore:
        return self.compute_score(self.one_vs_rest)

    @cached_property
    def softmax_score(self) -> ClassScore:
        return self.compute_score(self.softmax)

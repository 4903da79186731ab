"""The inputs and answers of the handout's exercises."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.binary.findings import BinaryFindings
from analysis.binary.odds import OddsFindings
from analysis.claims import ClaimTable
from analysis.models.losses import EXAMPLE_PREDICTIONS
from analysis.models.metrics import ConfusionMatrix, compute_confusion_matrix
from analysis.models.regression import sigmoid

SCORE_DECIMAL_PLACES = 2
MISS_COST = 4
"""The cost of a false negative, in false positives."""
COST_THRESHOLD = 1 / (1 + MISS_COST)
COST_LOG_ODDS = -math.log(MISS_COST)
"""The log-odds of `COST_THRESHOLD`."""


@dataclass(frozen=True)
class ModelOutputs:
    """The linear `prediction`, and the logistic `score` (log-odds) and `probability`, at `x`."""

    x: float
    prediction: float
    score: float
    probability: float


@dataclass(frozen=True)
class ScoredRow:
    label: int
    score: float
    """The log-odds, rounded as printed, since the student's calculation starts from it."""

    @property
    def true_label_probability(self) -> float:
        return float(sigmoid(self._margin))

    @property
    def squared_error(self) -> float:
        return float(sigmoid(-self._margin)) ** 2

    @property
    def cross_entropy(self) -> float:
        return float(np.logaddexp(0, -self._margin))

    @property
    def _margin(self) -> float:
        return self.score if self.label else -self.score


class Exercises:
    def __init__(self, findings: BinaryFindings) -> None:
        self.findings, self._dataset = findings, findings.dataset
        fits = findings.fits.without_outlier
        self._linear, self._logistic = fits.linear, fits.logistic
        self.odds = OddsFindings(findings)

    @cached_property
    def probe(self) -> ModelOutputs:
        """Both models' outputs at the first probe other than `comparison_probe`, if there is one.

        Probes where the line is above 1 are preferred, then those where it is below 0.
        """
        findings = self.findings
        probes = [
            x for region in ("above", "below", "inside") for x in findings.line.probes[region]
        ]
        return self._evaluate_models(min(probes, key=lambda x: x == findings.line.comparison_probe))

    @property
    def boundary(self) -> float | None:
        """The x at which the line equals `alternative_threshold`, or `None` if its slope is 0."""
        return self._linear.find_crossing(self.findings.line.alternative_threshold)

    @cached_property
    def confusion_matrix(self) -> ConfusionMatrix:
        return compute_confusion_matrix(
            self._linear, self._dataset, self.findings.line.alternative_threshold
        )

    @property
    def accuracy(self) -> float:
        return self.confusion_matrix.correct_count / len(self._dataset)

    @property
    def recall(self) -> float:
        return self.confusion_matrix.true_positives / self._dataset.count_rows(1)

    @cached_property
    def outlier_outputs(self) -> ModelOutputs:
        """The outputs at the outlier, or at the member of its group farthest from the mean."""
        extreme_x_values = self.findings.outlier.x[[0, -1]].tolist()
        farthest_x = max(extreme_x_values, key=lambda x: abs(x - self._dataset.mean))
        return self._evaluate_models(self.findings.scenario.round_value(farthest_x))

    @property
    def linear_residual(self) -> float:
        return abs(self.findings.outlier.label - self.outlier_outputs.prediction)

    @property
    def logistic_residual(self) -> float:
        return abs(self.findings.outlier.label - self.outlier_outputs.probability)

    @cached_property
    def worst_row(self) -> ScoredRow:
        """The row whose true label has the lowest probability under the logistic model."""
        logits, labels = self._logistic.z.evaluate(self._dataset.x), self._dataset.y
        row_index = np.argmin(np.where(labels, logits, -logits))
        return ScoredRow(
            int(labels[row_index]), round(float(logits[row_index]), SCORE_DECIMAL_PLACES)
        )

    @property
    def confident_error_gradients(self) -> tuple[float, float]:
        """The absolute gradients by z of half the squared error and of the cross-entropy, where the
        true label's probability is the lowest of `EXAMPLE_PREDICTIONS`.
        """
        probability = min(EXAMPLE_PREDICTIONS)
        residual = 1 - probability
        return residual * probability * (1 - probability), residual

    @property
    def logistic_boundaries(self) -> tuple[float | None, float | None]:
        """The logistic model's decision boundaries at the thresholds 0.5 and `COST_THRESHOLD`.

        Both are `None` if its slope is 0.
        """
        return self._logistic.z.find_crossing(0), self._logistic.z.find_crossing(COST_LOG_ODDS)

    def _evaluate_models(self, x: float) -> ModelOutputs:
        return ModelOutputs(
            x,
            self._linear.evaluate(x),
            self._logistic.z.evaluate(x),
            float(self._logistic.evaluate(x)),
        )


def is_probe_below_0(exercises: Exercises) -> bool:
    return exercises.probe.x in exercises.findings.line.probes["below"]


def is_probe_above_1(exercises: Exercises) -> bool:
    return exercises.probe.x in exercises.findings.line.probes["above"]


def has_boundary_in_valid_range(exercises: Exercises) -> bool:
    return exercises.findings.valid_range.contains(exercises.boundary)


def predicts_both_classes(exercises: Exercises) -> bool:
    return 0 < exercises.confusion_matrix.predicted_positive_count < len(exercises.findings.dataset)


def beats_baseline(exercises: Exercises) -> bool:
    return exercises.confusion_matrix.correct_count > _count_majority_rows(exercises.findings)


def ties_baseline(exercises: Exercises) -> bool:
    return exercises.confusion_matrix.correct_count == _count_majority_rows(exercises.findings)


def has_logistic_boundaries_in_data(exercises: Exercises) -> bool:
    x = exercises.findings.dataset.x
    return all(
        boundary is not None and x.min() <= boundary <= x.max()
        for boundary in exercises.logistic_boundaries
    )


def _count_majority_rows(findings: BinaryFindings) -> int:
    return findings.dataset.count_rows(findings.line.majority_label)


EXERCISE_CLAIMS: ClaimTable[Exercises] = {
    "reads_below_0": is_probe_below_0,
    "reads_above_1": is_probe_above_1,
    "crossing_is_possible": has_boundary_in_valid_range,
    "crossing_splits_rows": predicts_both_classes,
    "rule_beats_baseline": beats_baseline,
    "rule_ties_baseline": ties_baseline,
    "curve_boundaries_in_data": has_logistic_boundaries_in_data,
}

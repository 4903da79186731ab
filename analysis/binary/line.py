"""Findings about the least-squares line without the outlier: its descent, probes and thresholds."""

import math
from functools import cached_property

from analysis.binary.fits import FittedModels
from analysis.binary.probes import list_row_values, select_probes
from analysis.lessons.lesson import Lesson
from analysis.models.interval import Interval
from analysis.models.linear_fit import compute_descent_path
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.regression import DEFAULT_THRESHOLD, LinearModel

CONVERGENCE_STEP_COUNT = 100
MAX_DESCENT_STEP_COUNT = 1000
NEARBY_MARGIN = 0.5
"""The width of `nearby_range` beyond each end of the inlier range, as a fraction of the inlier
span.
"""
CANDIDATE_THRESHOLDS = 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.4, 0.6, 0.05, 0.95
COST_THRESHOLDS = 0.2, 0.25, 0.1, 0.05, 0.8
"""The values of 1 / (1 + k) for k = 4, 3, 9, 19 and 1/4, in order of preference."""
COST_BOUNDARY_MARGINS = 0.1, 0.0
"""A boundary's minimum distances from the ends of the inlier range, as fractions of its span."""


class LineFindings:
    def __init__(self, lesson: Lesson, fits: FittedModels, valid_range: Interval) -> None:
        self._lesson, self._fits, self._valid_range = lesson, fits, valid_range
        self._dataset = fits.base_dataset

    @cached_property
    def nearby_range(self) -> Interval:
        """The valid x values within `NEARBY_MARGIN` of the inlier range."""
        inlier_min, inlier_max = self._dataset.inlier_range
        margin = NEARBY_MARGIN * (inlier_max - inlier_min)
        return Interval(
            max(inlier_min - margin, self._valid_range.low),
            min(inlier_max + margin, self._valid_range.high),
        )

    @cached_property
    def key_x_values(self) -> list[float]:
        """The x values in `nearby_range` of both models' decision boundaries, the line's crossings
        of 0 and 1, and `probes`.
        """
        line, logistic_model = self._fits.linear, self._fits.logistic
        x_values = [
            line.boundary,
            line.find_crossing(0),
            line.find_crossing(1),
            logistic_model.boundary,
        ]
        x_values += [x for probes in self.probes.values() for x in probes]
        return [x for x in x_values if x is not None and self.nearby_range.contains(x)]

    @cached_property
    def majority_label(self) -> int:
        """The more frequent label, or 0 if the classes are equal in size."""
        return int(self._dataset.count_rows(1) > self._dataset.count_rows(0))

    @cached_property
    def baseline_model(self) -> LinearModel:
        return LinearModel(self._dataset.mean, float(self.majority_label), 0.0)

    @cached_property
    def descent_path(self) -> list[LinearModel]:
        return compute_descent_path(self._dataset, MAX_DESCENT_STEP_COUNT)

    def interpolate_descent(self, step: float) -> LinearModel:
        """Return the line of `descent_path` at `step`, interpolated between integer steps."""
        index = min(int(step), MAX_DESCENT_STEP_COUNT - 1)
        return self.descent_path[index].interpolate(self.descent_path[index + 1], step - index)

    @cached_property
    def probes(self) -> dict[str, list[float]]:
        """Example x values, keyed by the line's output: `inside` [0, 1], `below` or `above`."""
        line = self._fits.linear
        probes: dict[str, list[float]] = {"inside": [], "below": [], "above": []}
        x_values = self._lesson.config.probes or select_probes(
            self._dataset, line, self.nearby_range
        )
        for x in dict.fromkeys(x_values):
            output = round(line.evaluate(x), 5)
            probes["below" if output < 0 else "above" if output > 1 else "inside"].append(x)
        return probes

    @cached_property
    def comparison_probe(self) -> float:
        """The probe at which to compare the models, preferring an output outside [0, 1], and among
        those a row's value.
        """
        outside_probes = [*reversed(self.probes["below"]), *reversed(self.probes["above"])]
        return max(outside_probes or self.probes["inside"][-1:], key=self.is_row_value)

    def is_row_value(self, x: float) -> bool:
        """Return whether a row has the value `x`, exactly or at the film's precision."""
        return x in self._dataset.x or x in list_row_values(self._dataset)

    @cached_property
    def out_of_bounds_model(self) -> LinearModel:
        """The fit if it crosses 0 and 1 in `nearby_range`, or else a steeper line that does."""
        line, (inlier_min, inlier_max) = self._fits.linear, self._dataset.inlier_range
        if all(self.nearby_range.contains(line.find_crossing(y)) for y in (0, 1)):
            return line
        slope = 1.5 * max(1 / (inlier_max - inlier_min), abs(line.slope))
        return LinearModel(
            (inlier_min + inlier_max) / 2, DEFAULT_THRESHOLD, math.copysign(slope, line.slope)
        )

    @cached_property
    def alternative_threshold(self) -> float:
        """The lesson's `threshold` if it is set and is not 0.5, or else a rounded default.

        The default is one that the line attains in the inlier range, or 0.3 if no candidate
        qualifies.
        """
        configured_threshold = self._lesson.config.threshold
        if configured_threshold is not None and configured_threshold != DEFAULT_THRESHOLD:
            return configured_threshold
        min_output, max_output = self._output_range
        fallback_thresholds = (
            round(min_output + (max_output - min_output) / 4, decimal_count)
            for decimal_count in (2, 3, 4)
        )
        for threshold in (*CANDIDATE_THRESHOLDS, *fallback_thresholds):
            is_attained = min_output + 1e-6 < threshold < max_output - 1e-6
            if is_attained and threshold != DEFAULT_THRESHOLD and 0 < threshold < 1:
                return threshold
        return CANDIDATE_THRESHOLDS[0]

    @cached_property
    def cost_threshold(self) -> float:
        """The lesson's `threshold` if it is set and is not 0.5, or else the first of
        `COST_THRESHOLDS` that the sigmoid crosses in the inlier range, preferably off its ends.
        """
        if self._lesson.config.threshold not in (None, DEFAULT_THRESHOLD):
            return self.alternative_threshold
        low, high = self._dataset.inlier_range
        for margin in (fraction * (high - low) for fraction in COST_BOUNDARY_MARGINS):
            for threshold in COST_THRESHOLDS:
                boundary = self._fits.logistic.find_crossing(threshold)
                if Interval(low + margin, high - margin).contains(boundary):
                    return threshold
        return COST_THRESHOLDS[0]

    @property
    def cost_ratio(self) -> float:
        """The cost of a false negative, in false positives, that `cost_threshold` implies."""
        return (1 - self.cost_threshold) / self.cost_threshold

    def select_error_threshold(self, start: float) -> float:
        """Return the threshold to move to from `start`, while the line's errors are counted.

        It is the other of `alternative_threshold` and `return_threshold` or, if the line makes no
        error there, the first of `CANDIDATE_THRESHOLDS` at which it makes one.
        """
        has_returned = start != self.alternative_threshold
        preferred = self.alternative_threshold if has_returned else self.return_threshold
        for threshold in (preferred, *CANDIDATE_THRESHOLDS):
            matrix = compute_confusion_matrix(self._fits.linear, self._dataset, threshold)
            if threshold != start and matrix.correct_count < len(self._dataset):
                return threshold
        return preferred

    @cached_property
    def return_threshold(self) -> float:
        """A threshold on the other side of 0.5 from `alternative_threshold`, or else 0.5.

        It is the first, from the mirrored one, that adds an error of the other type.
        """
        is_raised = self.alternative_threshold < DEFAULT_THRESHOLD
        low, high = self._output_range
        candidates = (
            round(1 - self.alternative_threshold, 12),
            *sorted(CANDIDATE_THRESHOLDS, key=lambda threshold: abs(threshold - DEFAULT_THRESHOLD)),
        )
        for threshold in candidates:
            is_opposite = (threshold > DEFAULT_THRESHOLD) == is_raised and low < threshold < high
            if is_opposite and self.count_added_errors(DEFAULT_THRESHOLD, threshold):
                return threshold
        return DEFAULT_THRESHOLD

    def count_added_errors(self, start: float, end: float) -> int:
        """Return how many rows become wrong as the line's threshold moves from `start` to `end`.

        They are false negatives if it rises, and false positives if it falls.
        """
        before, after = (
            compute_confusion_matrix(self._fits.linear, self._dataset, threshold)
            for threshold in (start, end)
        )
        if end > start:
            return after.false_negatives - before.false_negatives
        return after.false_positives - before.false_positives

    @cached_property
    def manual_model(self) -> LinearModel | None:
        """A line whose decision boundary is the lesson's `picked_boundary`, or `None` if that is
        unset.

        Its slope is the fitted slope or, if that is 0, the reciprocal of the dataset's span.
        """
        boundary = self._lesson.config.picked_boundary
        if boundary is None:
            return None
        slope = self._fits.linear.slope or 1 / self._dataset.span
        return LinearModel(boundary, DEFAULT_THRESHOLD, slope)

    @property
    def _output_range(self) -> Interval:
        """The line's minimum and maximum over the inlier range."""
        return Interval(*sorted(self._fits.linear.evaluate(x) for x in self._dataset.inlier_range))

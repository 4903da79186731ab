"""Independently computed reference values for a lesson's claims and facts."""

import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import binomtest

from tests.support.loss_comparison_oracle import verify_loss_comparison
from tests.support.oracle import (
    HALF,
    count_group_rows,
    fit_exact_line,
    get_reference_fits,
    sum_over_rows,
    to_fraction,
)
from tests.support.script_oracle.cases import build_findings_and_script


def infer_limits(lesson):
    """Return the limits of a feature whose name and unit do not denote a percentage."""
    x = lesson.columns.x.tolist()
    values = [*x, *lesson.config.outlier.x, *lesson.config.probes]
    low, high = min(x), max(x)
    is_rating = (
        set(x) <= set(range(-10, 11))
        and high - low <= 10
        and len(x) >= 4 * (high - low + 1)
        and ((low == 1 and high in (5, 7, 10)) or 50 * x.count(high) >= len(x))
    )
    if is_rating and (min(values), max(values)) == (low, high):
        return low, high
    if min(values) < 0:
        return -math.inf, math.inf
    return 0, 1 if max(values) <= 1 else math.inf


class CalibrationErrors(NamedTuple):
    rmse: list[float]
    miss_counts: list[int]


class ScriptOracle:
    """Reference values for `findings`. Its chosen inputs (outliers, probes, thresholds) are reused,
    and everything else is recomputed.
    """

    def __init__(self, findings):
        self.findings = findings
        self.without_outlier, self.with_outlier, self.with_flipped_outlier = get_reference_fits(
            findings
        )
        self.rows, self.outliers = self.without_outlier.rows, count_group_rows(findings.outlier)
        self.line, self.new_line = self.without_outlier.linear, self.with_outlier.linear
        self.min_x, self.max_x = min(self.rows)[0], max(self.rows)[0]
        self.inlier_range = [to_fraction(x) for x in findings.dataset.inlier_range]
        self.span = self.inlier_range[1] - self.inlier_range[0]
        self.positive_count = sum_over_rows(self.rows, lambda x, y: y)
        self.majority_count = max(self.positive_count, self.rows.total() - self.positive_count)
        self.correct_count = self.line.count_correct(self.rows)
        self.lost_count = self.correct_count - self.new_line.count_correct(self.rows)
        self.second_outlier_rows = self.with_outlier.rows + count_group_rows(
            findings.fits.with_second_outlier.outliers[-1]
        )
        self.second_outlier_line = fit_exact_line(self.second_outlier_rows)
        self.far_outlier_rows = self.rows + count_group_rows(
            findings.fits.with_far_outlier.outliers[0]
        )
        self.far_outlier_line = fit_exact_line(self.far_outlier_rows)
        self.tuned_threshold = (
            to_fraction(findings.influence.tuned_threshold.threshold)
            if findings.influence.tuned_threshold
            else None
        )
        self.probes = [
            to_fraction(x)
            for probe_x_values in findings.line.probes.values()
            for x in probe_x_values
        ]
        self.row_count = self.rows.total()
        self.majority_label = int(2 * self.positive_count > self.row_count)
        self.logistic, self.new_logistic = self.without_outlier.logistic, self.with_outlier.logistic
        self.mean_x = sum_over_rows(self.rows, lambda x, y: x) / self.row_count
        self.outlier_x = sum_over_rows(self.outliers, lambda x, y: x) / self.outliers.total()
        valid_range = findings.lesson.config.data.range or infer_limits(findings.lesson)
        self.valid_range = [to_fraction(x) if math.isfinite(x) else x for x in valid_range]

    def is_in_valid_range(self, x):
        return x is not None and self.valid_range[0] <= x <= self.valid_range[1]

    def is_near_data(self, x):
        return self.is_in_valid_range(x) and abs(x - sum(self.inlier_range) / 2) <= self.span

    def predict_label_set(self, model):
        """Return the set of labels that `model` predicts for the rows."""
        predict_label = model.build_classifier()
        return {int(predict_label(x)) for x in (self.min_x, self.max_x)}

    def predict_probability(self, x, logistic_model=None):
        return float(expit(float((logistic_model or self.logistic).evaluate(x))))

    def compute_outlier_residual(self, predict_value):
        return (
            sum_over_rows(self.outliers, lambda x, y: abs(y - predict_value(x)))
            / self.outliers.total()
        )

    @cached_property
    def max_inlier_residual(self):
        rows_by_class = [[row for row in self.rows if row[1] == label] for label in (0, 1)]
        return max(
            abs(y - self.line.evaluate(x))
            for rows in rows_by_class
            for x, y in (min(rows), max(rows))
        )

    @cached_property
    def threshold_interval(self):
        """The interval of thresholds at which `new_line` classifies every row as `line` does at
        0.5.
        """
        predict_label = self.line.build_classifier()
        negative_x, positive_x = (
            [x for x, _ in self.rows if predict_label(x) == label] for label in (0, 1)
        )
        predictions = (
            [self.new_line.evaluate(x) for x in (min(x_values), max(x_values))]
            for x_values in (negative_x, positive_x)
        )
        return max(*next(predictions), 0), min(*next(predictions), 1)

    @cached_property
    def model_differences(self):
        """The absolute difference between the two models' predictions, by x, within
        `inlier_range`.
        """
        x, _, linear_predictions, logistic_predictions = self.predictions
        min_inlier_x, max_inlier_x = self.inlier_range
        x_difference_pairs = zip(x, np.abs(linear_predictions - logistic_predictions), strict=True)
        return {
            x_value: difference
            for x_value, difference in x_difference_pairs
            if min_inlier_x <= x_value <= max_inlier_x
        }

    @cached_property
    def predictions(self):
        """Four parallel sequences over the distinct rows: x, the label, the line's prediction and
        the logistic probability.
        """
        x, y = zip(*self.rows, strict=True)
        x_offsets = np.array([float(x_value - self.min_x) for x_value in x])
        linear_predictions, logits = (
            float(model.evaluate(self.min_x)) + float(model.slope) * x_offsets
            for model in (self.line, self.logistic)
        )
        return x, y, linear_predictions, expit(logits)

    @cached_property
    def bins(self):
        """For each bin: the row count, the positive count, and the predictions of the line and of
        the logistic model at its mean x.
        """
        bins = []
        for feature_bin in self.findings.comparison.bins:
            low, high = to_fraction(feature_bin.x.min()), to_fraction(feature_bin.x.max())
            rows = [(x, y, count) for (x, y), count in self.rows.items() if low <= x <= high]
            row_count = sum(count for _, _, count in rows)
            mean_x = sum(x * count for x, _, count in rows) / row_count
            bins.append(
                (
                    row_count,
                    int(sum(y * count for _, y, count in rows)),
                    float(self.line.evaluate(mean_x)),
                    expit(float(self.logistic.evaluate(mean_x))),
                )
            )
        return bins

    @cached_property
    def calibration_errors(self):
        """For the line and for the logistic model: the RMS error against the bins' positive rates,
        and the number of bins whose Wilson interval it misses by more than 0.03.
        """
        errors, miss_counts = ([], []), [0, 0]
        for row_count, positive_count, *predictions in self.bins:
            low, high = binomtest(positive_count, row_count).proportion_ci(method="wilson")
            for index, prediction in enumerate(predictions):
                errors[index].append(prediction - positive_count / row_count)
                miss_counts[index] += not low - 0.03 <= prediction <= high + 0.03
        rmse = [math.hypot(*values) / math.sqrt(len(values) or 1) for values in errors]
        return CalibrationErrors(rmse, miss_counts)

    @cached_property
    def race(self):
        """The verified gradient descent comparison, or `None` for a flat line, whose slope cannot
        be reversed.
        """
        return (
            verify_loss_comparison(self.findings.comparison.losses, self.rows, self.logistic)
            if self.line.slope
            else None
        )

    @cached_property
    def flat_start_race(self):
        """The verified comparison from a slope of 0. Requires that `race` is not `None`."""
        comparison = self.findings.comparison.flat_start_losses
        return verify_loss_comparison(comparison, self.rows, self.logistic, initial_slope=0)

    def is_in_data(self, x):
        return x is not None and self.min_x <= x <= self.max_x

    def count_changed_predictions(self, line, threshold=HALF):
        original_classifier, refitted_classifier = (
            self.line.build_classifier(),
            line.build_classifier(threshold),
        )
        return sum_over_rows(
            self.rows, lambda x, y: original_classifier(x) != refitted_classifier(x)
        )

    def compute_relative_shift(self, original_model, refitted_model):
        if None in (original_model.boundary, refitted_model.boundary):
            return None
        boundaries = original_model.boundary, refitted_model.boundary
        reference_distance = max(
            self.span, *(abs(x - sum(self.inlier_range) / 2) for x in boundaries)
        )
        return abs(boundaries[1] - boundaries[0]) / reference_distance

    def is_boundary_shifted(self, original_model, refitted_model, min_fraction=0.01):
        return (self.compute_relative_shift(original_model, refitted_model) or 0) >= min_fraction

    def is_boundary_stable(self, original_model, refitted_model):
        return original_model.slope * refitted_model.slope > 0 and not self.is_boundary_shifted(
            original_model, refitted_model
        )


@cache
def build_oracle(case):
    return ScriptOracle(build_findings_and_script(case)[0])

"""The expected models at the end of each beat, from the oracle. The findings supply only
parameters, never fitted results.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np

from tests.support.oracle import (
    HALF,
    ExactLinearModel,
    count_group_rows,
    fit_exact_line,
    get_reference_fits,
    to_arrays,
    to_fraction,
)

BEATS_BEFORE_REFIT = (
    "question.hook_newcomer",
    "outlier.arrive",
    *(f"loss.{name}" for name in ("old_line", "spring", "lever", "square")),
    "sigmoid.rematch",
    "sigmoid.slack",
)
BEATS_AFTER_REFIT = (
    "question.hook_falls",
    "loss.shrink",
    "sigmoid.verdict",
    "sigmoid.closer",
    "likelihood.limit",
    *(f"recap.{name}" for name in ("outlier", "ask_farther", "ask_absolute", "absolute")),
)


class ExpectedState:
    def __init__(self, context, key):
        findings, (chapter, beat_name) = context.findings, key.split(".")
        self.key, self.findings = key, findings
        self.without_outlier, self.with_outlier, with_flipped_outlier = get_reference_fits(findings)
        self.table_rows, self.threshold = self.without_outlier.rows, HALF
        includes_outlier = key in BEATS_AFTER_REFIT or (
            context.script.claims["has_stress_test"]
            if key == "outlier.safe"
            else chapter == "outlier" and beat_name != "stretch"
        )
        models = (
            with_flipped_outlier
            if key == "likelihood.price"
            else self.with_outlier
            if includes_outlier
            else self.without_outlier
        )
        self.rows, self.line, self.logistic = models.rows, models.linear, models.logistic
        if key in BEATS_BEFORE_REFIT:
            self.rows, self.line = self.with_outlier.rows, self.without_outlier.linear
            self.logistic = self.without_outlier.logistic
        if beat_name in ("rescue", "relapse"):
            self.threshold = to_fraction(findings.influence.tuned_threshold.threshold)
        if key in ("recap.threshold", "recap.ask_costs"):
            self.threshold = to_fraction(findings.line.cost_threshold)
        if key == "threshold.slide":
            self.threshold = to_fraction(findings.line.alternative_threshold)
        if key == "recap.swap_costs":
            self.threshold = 1 - to_fraction(findings.line.cost_threshold)
        if key == "threshold.slide_back":
            self.threshold = to_fraction(findings.line.return_threshold)
        if key == "threshold.costs":
            has_returned = "threshold.slide_back" in context.script.sentences
            line = findings.line
            start = line.return_threshold if has_returned else line.alternative_threshold
            self.threshold = to_fraction(line.select_error_threshold(start))
        outlier_rows_by_beat = {
            "rewind": lambda: self.translate_outliers(findings.influence.nearest_edge),
            "quiet": lambda: self.translate_outliers(findings.influence.last_stable_x),
            "relapse": lambda: sum(
                map(count_group_rows, findings.fits.with_second_outlier.outliers), Counter()
            ),
            "farther": lambda: self.translate_outliers(
                findings.fits.with_far_outlier.outliers[0].mean
            ),
        }
        if beat_name in outlier_rows_by_beat:
            self.rows = self.table_rows + outlier_rows_by_beat[beat_name]()
            self.line = fit_exact_line(self.rows)
        if key == "walls.guess":
            self.line = ExactLinearModel(
                to_fraction(findings.line.descent_path[0].value_at_centre), 0
            )
        if beat_name in ("ask_accuracy", "accuracy"):
            self.line = self.baseline
        if self._is_tilted(context.script):
            tilted_line = findings.line.out_of_bounds_model
            self.line = ExactLinearModel(
                Fraction(tilted_line.evaluate(0.0)), Fraction(tilted_line.slope)
            )

    def _is_tilted(self, script):
        """Return whether this beat shows the steeper line that replaces a fit that does not cross
        both walls.
        """
        if self.key in ("walls.steeper", "walls.endless"):
            return "walls.steeper" in script.sentences
        return self.key == "recap.range" and not script.claims["pierces"]

    @property
    def baseline(self):
        positive_count = sum(
            multiplicity for (_, label), multiplicity in self.table_rows.items() if label
        )
        return ExactLinearModel(Fraction(2 * positive_count > self.table_rows.total()), 0)

    @property
    def manual_model(self):
        slope = self.without_outlier.linear.slope
        return ExactLinearModel(
            HALF - slope * to_fraction(self.findings.lesson.config.picked_boundary), slope
        )

    def translate_outliers(self, x):
        """Return a `Counter` of the outliers' (x, label) pairs, translated to have mean `x`."""
        outlier_x = self.findings.outlier.x
        return Counter(
            (to_fraction(x + x_value - outlier_x.mean()), self.findings.outlier.label)
            for x_value in outlier_x
        )


get_expected_state = cache(ExpectedState)


def rows_to_arrays(rows):
    x_origin, x, y = to_arrays(rows)
    return x + float(x_origin), y


def evaluate_line(line, x):
    return float(line.intercept) + float(line.slope) * np.asarray(x)

"""Checks every number in the notes of a chart. A new kind of note needs a handler here."""

import re

import numpy as np
from pytest import approx
from scipy.special import expit

from scenes.stage.binary.axis_break import AxisBreak
from scenes.stage.binary.boundaries import BoundaryMarker, PreviousBoundaryMarker, ThresholdLine
from scenes.stage.binary.costs import ExpectedCostRectangles
from scenes.stage.binary.derivation import OddsSteps
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.readouts import Probe, Score
from tests.support.scene_checks.beat_checker import BeatChecker
from tests.support.scene_checks.drawn_text import (
    assert_text_shows,
    join_text,
    parse_number_ranges,
    parse_numbers,
)
from tests.support.scene_checks.expected_state import evaluate_line, rows_to_arrays
from tests.support.scene_checks.likelihood_checks import read_bars
from tests.support.scene_checks.reference_fits import (
    compute_l2_loss,
    compute_log_loss,
    compute_pull,
)

SYMBOLIC_TEXTS = {
    "z = b_0 + b_1 x",
    "times e^(b_1 Delta x)",
    "p = display(e^z / (1 + e^z))",
    "= display(e^z / (1 + e^z) = 1 / (1 + e^(-z)))",
    "sigma(z) = display(1 / (1 + e^(-z)))",
    "1 − p",
    "gap × p(1\N{NO-BREAK SPACE}−\N{NO-BREAK SPACE}p)",
    "1 times (1 - p)",
    "a false alarm costs 1",
}
"""Lines whose digits are constants of a formula, and do not depend on the data."""
EXAMPLE_ODDS = 4


class NoteChecker(BeatChecker):
    def run_checks(self):
        for all_lines in self.chart.notes:
            note = [line for line in all_lines if line.text not in SYMBOLIC_TEXTS]
            self.note_text = join_text(all_lines)
            if (
                parse_number_ranges(text := join_text(note))
                and (expected_values := self.compute_expected_values(note)) is not None
            ):
                assert_text_shows(text, *expected_values)

    def compute_expected_values(self, note):
        """Return the numbers that `note` must show, or `None` if its curve is out of view. An
        unknown note fails.
        """
        if self.script.format_text("recap.labels.miss_cost") in self.note_text:
            return [self.measure_cost_ratio()]
        handlers = {
            BoundaryMarker: self.compute_boundary_values,
            PreviousBoundaryMarker: lambda _: [self.expected.without_outlier.linear.boundary],
            Score: self.compute_score_values,
            Probe: self.compute_probe_values,
            OddsSteps: lambda _: [2.0 ** np.sign(self.expected.findings.derivation.score.slope)],
        }
        for part_class, handler in handlers.items():
            if note[0].find_ancestor(part_class):
                return handler(note)
        return (
            self.compute_derivation_values(join_text(note))
            or self.compute_cost_values(note)
            or self.compute_pull_values()
            or self.compute_labelled_values(join_text(note))
        )

    def measure_cost_ratio(self):
        """Return the width of prediction 0's cost rectangle divided by that of prediction 1's."""
        paths = self.chart.select_paths(ExpectedCostRectangles, role="curve")
        widths = {path.colour: path.box[2] - path.box[0] for path in paths}
        return widths[self.colours.classes[0]] / widths[self.colours.classes[1]]

    def compute_derivation_values(self, text):
        """Return the score, odds or probability of the example row, or `None` for another note."""
        chances = [EXAMPLE_ODDS, EXAMPLE_ODDS + 1]
        percentage = 100 * expit(np.log(EXAMPLE_ODDS))
        values_by_pattern = {
            r"z = [\d.]+": [np.log(EXAMPLE_ODDS)],
            r"odds \d+ to \d+": [EXAMPLE_ODDS, 1],
            r"\d+ in \d+": chances,
            r"\d+%": [percentage],
            r"\d+% \d+ in \d+": [percentage, *chances],
        }
        for pattern, values in values_by_pattern.items():
            if self.key.startswith("sigmoid.") and re.fullmatch(pattern, text):
                return values
        return None

    def compute_cost_values(self, note):
        """Return the numbers of one row's cross-entropy, or `None` for another note. The cost is
        that of the printed p, so that the equation holds as printed.
        """
        if "−ln" not in note[-1].text:
            return None
        label = self.colours.classes.index(note[0].colour)
        ((x, _, _),) = read_bars(self.chart, label)
        p, (printed_p,) = self.chart.sigmoid.evaluate(x), parse_numbers(note[0].text)
        if label:
            return [p, printed_p, -np.log(printed_p)]
        return [p, 1, -printed_p, -np.log(1 - printed_p)]

    def compute_pull_values(self):
        """Return the pull of the marked row under the note's loss, or `None` for another note."""
        for key, loss_function in ("whole_gap", compute_log_loss), ("scaled_gap", compute_l2_loss):
            if self.script.format_text(f"likelihood.labels.{key}") in self.note_text:
                x, _, label, _ = self.chart.read_marks(OutlierMarker)[0]
                return [abs(compute_pull(loss_function, self.chart.sigmoid.z(x), label))]
        return None

    def compute_boundary_values(self, note):
        if note[0].colour == self.colours.threshold:
            return [self.expected.manual_model.boundary]
        if note[0].text.startswith("z = "):
            fit = self.expected.without_outlier.logistic
            has_solution = self.script.claims["sigmoid_boundary_in_data"]
            return [fit.intercept, fit.slope, 0, *[fit.boundary] * has_solution]
        model = self.find_curve_by_colour(note[0].colour)
        if self.key.startswith("threshold.swap"):
            return [self.expected.without_outlier.linear.boundary]
        has_formula = model and (model.line is not None or model.z is not None)
        return [model.find_crossing(self.threshold)] if has_formula else None

    def compute_score_values(self, note):
        expected, colour, shown_numbers = (
            self.expected,
            note[0].colour,
            parse_number_ranges(join_text(note)),
        )
        if colour == self.colours.threshold or note[0].text in self.script.format_text(
            "labels.always"
        ):
            reference_model = (
                expected.manual_model if colour == self.colours.threshold else expected.baseline
            )
            return [reference_model.count_correct(expected.table_rows), expected.table_rows.total()]
        if (self.is_beat_end and self.key != "recap.absolute") or self.key.startswith(
            "threshold.swap"
        ):
            is_logistic = colour == self.colours.sigmoid
            reference_model, threshold = (
                (expected.logistic, None) if is_logistic else (expected.line, expected.threshold)
            )
            return [
                reference_model.count_correct(expected.rows, threshold),
                expected.rows.total(),
            ]
        if not (model := self.find_curve_by_colour(colour)):
            return None
        # During an animation, only the displayed total tells whether the outlier is counted.
        x, y = (
            rows_to_arrays(expected.with_outlier.rows)
            if shown_numbers[1][0] > len(self.x)
            else (self.x, self.y)
        )
        if self.key == "outlier.rewind" and len(
            outlier_marks := self.chart.read_marks(OutlierMarker)
        ):
            x, y = np.append(self.x, outlier_marks[:, 0]), np.append(self.y, outlier_marks[:, 2])
        return [np.sum((model.evaluate(x) > self.threshold + 1e-9) == y), len(x)]

    def compute_probe_values(self, note):
        (probe_ring,) = (
            path
            for path in self.chart.select_paths(Probe, role="mark")
            if path.find_ancestor(Probe) == note[0].find_ancestor(Probe)
        )
        if not (model := self.find_curve_by_colour(probe_ring.colour)) or not self.is_model_static(
            model
        ):
            return None
        x, probe_y = self.chart.map_point(probe_ring.centre)
        if (
            not self.is_beat_end
            and not model.x[0] + self.x_tolerance < x < model.x[-1] - self.x_tolerance
        ):
            return None
        prediction = model.evaluate(x)
        assert (
            probe_y == approx(prediction, abs=1e-5)
            or abs(prediction - 0.5) > abs(probe_y - 0.5) > 0.8
        )
        assert (probe_ring.colour == self.colours.danger) == (abs(prediction - 0.5) > 0.5 + 1e-9)
        return [100 * prediction, x]

    def is_model_static(self, model):
        """Return `False` during the animations of Recap beats other than "recap.table", where the
        probes keep their values while the curves move, and `True` otherwise.
        """
        return self.is_beat_end or not self.key.startswith("recap") or self.key == "recap.table"

    def compute_labelled_values(self, text):
        expected, chart, line, x, y = self.expected, self.chart, self.chart.line, self.x, self.y
        base_line, outlier_rows = (
            expected.without_outlier.linear,
            expected.with_outlier.rows - expected.table_rows,
        )
        outlier_x, label = rows_to_arrays(outlier_rows)
        minority_count = len(x) - expected.baseline.count_correct(expected.table_rows)
        shown_numbers = [shown_value for shown_value, _, _ in parse_number_ranges(text)]

        if self.key == "sigmoid.slack":
            outlier_x = outlier_x + self.read_outlier_x() - outlier_x.mean()

        def compute_residual(model):
            return model and [np.abs(label - model.evaluate(outlier_x)).mean()]

        def count_out_of_bounds():
            return [
                sum(not 0 <= base_line.evaluate(x) <= 1 for x, _ in expected.table_rows.elements()),
                len(x),
            ]

        handlers_by_label = {
            "loss.labels.newcomer_error": lambda: [
                base_line.compute_squared_error(outlier_rows),
                len(x),
                base_line.compute_squared_error(expected.table_rows),
            ],
            "labels.squared_error": lambda: (
                line and [((line.evaluate(x) - y) ** 2).sum(), shown_numbers[1]]
            ),
            "labels.outside": count_out_of_bounds,
            "labels.impossible": count_out_of_bounds,
            "labels.threshold": lambda: (
                [self.threshold] if chart.select_paths(ThresholdLine) else None
            ),
            "walls.labels.above_1": lambda: [1, base_line.find_crossing(1)],
            "walls.labels.below_0": lambda: [0, base_line.find_crossing(0)],
            "loss.labels.says": lambda: [evaluate_line(base_line, outlier_x).mean()],
            "loss.labels.lever": lambda: [abs(outlier_x.mean() - x.mean())],
            "sigmoid.labels.line_pull": lambda: compute_residual(line),
            "sigmoid.labels.curve_pull": lambda: [
                np.abs(
                    label - expit(evaluate_line(expected.without_outlier.logistic, outlier_x))
                ).mean()
            ],
            "labels.pull": lambda: compute_residual(line),
            "loss.labels.pull": lambda: compute_residual(line),
            "sigmoid.labels.slice": lambda: None,
            "recap.labels.accuracy": lambda: [100 - 100 * minority_count / len(x)],
            "recap.labels.caught": lambda: [0, minority_count],
        }
        for key, handler in handlers_by_label.items():
            if self.script.format_text(key) in text:
                return handler()
        if text.startswith(self.script.format_text("outlier.labels.mistakes")):
            return self.count_errors_after_refit()
        for label, name in enumerate(("false_alarms", "misses")):
            if text == self.script.format_text(
                f"threshold.labels.{name}", value=int(shown_numbers[0])
            ):
                return [
                    np.sum((y == label) & ((line.evaluate(x) > self.threshold + 1e-9) != label))
                ]
        if "σ(" in text:
            return [
                expected.without_outlier.logistic.intercept,
                expected.without_outlier.logistic.slope,
            ]
        if self.key == "sigmoid.train" and not self.is_beat_end:
            return None
        return self.compute_outlier_values(text, shown_numbers)

    def count_errors_after_refit(self):
        """Return the line's error counts after and before the refit. The first includes the
        outliers only if the line misclassifies more of the table's rows than before.
        """
        expected = self.expected

        def count_errors(fits, rows):
            return rows.total() - fits.linear.count_correct(rows)

        previous_count = count_errors(expected.without_outlier, expected.table_rows)
        count = count_errors(expected.with_outlier, expected.table_rows)
        if count > previous_count:
            count = count_errors(expected.with_outlier, expected.with_outlier.rows)
        return [count, previous_count]

    def read_outlier_x(self):
        return self.chart.read_marks(OutlierMarker)[:, 0].mean()

    def compute_outlier_values(self, text, shown_numbers):
        """Return the numbers of an outlier's note: its x, the range of its group, or its
        destination.
        """
        findings, outlier_marks = self.expected.findings, self.chart.read_marks(OutlierMarker)
        class_names = self.script.nouns.classes
        assert any(name in text for name in class_names) or "→" in text or ":" in text, (
            f"unknown: {text}"
        )
        outlier_groups = (
            findings.outlier,
            findings.fits.with_second_outlier.outliers[1],
            *findings.fits.with_far_outlier.outliers,
        )
        candidate_values = [
            *(x for group in outlier_groups for x in (*group.x, group.mean)),
            len(findings.outlier),
        ]
        is_in_view = len(outlier_marks) and not self.chart.select_paths(AxisBreak)
        if is_in_view and len(shown_numbers) == 1 and len(outlier_marks) <= len(findings.outlier):
            return [outlier_marks[:, 0].mean()] if ":" not in text else None
        if is_in_view and len(shown_numbers) == len(outlier_marks) == 2 and "→" not in text:
            return outlier_marks[:, 0]
        if len(shown_numbers) <= 2 and "→" not in text and not self.is_beat_end:
            return None
        return [
            min(candidate_values, key=lambda candidate_value: abs(candidate_value - shown_value))
            for shown_value in shown_numbers
        ]

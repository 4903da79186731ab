"""The expected claims and facts about the dataset and its least-squares line."""

import itertools
from fractions import Fraction
from itertools import pairwise

from tests.support.datasets import BINARY_LESSON_NAMES
from tests.support.oracle import HALF, ExactLinearModel, to_fraction


def _is_row_value(oracle, x):
    """Return whether a row equals `x`, exactly or to the decimals that resolve `span / 300`."""
    decimals = next(n for n in itertools.count() if oracle.span * 10**n >= 300)
    low, high = oracle.inlier_range
    return any(
        row_x == x or (low <= row_x <= high and round(row_x, decimals) == x)
        for row_x, _ in oracle.rows
    )


def compute_line_claims(oracle):
    line, lesson, row_count = oracle.line, oracle.findings.lesson, oracle.rows.total()
    end_predictions = [line.evaluate(x) for x in (oracle.min_x, oracle.max_x)]
    crosses_0, crosses_1 = (oracle.is_near_data(line.find_crossing(y_level)) for y_level in (0, 1))
    probe_predictions = [round(line.evaluate(x), 5) for x in oracle.probes]
    return {
        "dense": row_count > 60,
        "has_cutoff": lesson.config.data.cutoff is not None,
        "imbalanced": 20 * oracle.majority_count >= 13 * row_count,
        "has_range": lesson.config.data.range is not None,
        "rows_off_chart": oracle.span < oracle.max_x - oracle.min_x,
        "classes_are_digits": lesson.columns.positive == "1" and lesson.columns.y_name == "y",
        "labels_are_digits": lesson.columns.positive == "1",
        "classes_are_codes": lesson.columns.positive == "2",
        "pierces_top": crosses_1,
        "pierces_bottom": crosses_0,
        "pierces": crosses_1 or crosses_0,
        "pierces_both": crosses_1 and crosses_0,
        "exit_top_possible": oracle.is_in_valid_range(line.find_crossing(1)),
        "exit_bottom_possible": oracle.is_in_valid_range(line.find_crossing(0)),
        "boundary_possible": oracle.is_in_valid_range(line.boundary),
        "line_is_baseline": oracle.predict_label_set(line) == {oracle.majority_label},
        "probes_outside": min(probe_predictions) < 0 or max(probe_predictions) > 1,
        "probes_row_outside": any(
            not 0 <= prediction <= 1 and _is_row_value(oracle, x)
            for x, prediction in zip(oracle.probes, probe_predictions, strict=True)
        ),
        "has_picked_boundary": lesson.config.picked_boundary is not None,
        "flat": line.slope == 0,
        "rises": line.slope > 0,
        "rows_above_1": max(end_predictions) > 1,
        "rows_below_0": min(end_predictions) < 0,
        "rows_outside": max(end_predictions) > 1 or min(end_predictions) < 0,
        "reaches_1_in_data": max(end_predictions) >= 1,
        "reaches_0_in_data": min(end_predictions) <= 0,
        "probes_inside": any(0 <= prediction <= 1 for prediction in probe_predictions),
        "probes_below_0": min(probe_predictions) < 0,
        "probes_above_1": max(probe_predictions) > 1,
        "boundary_in_data": oracle.is_in_data(line.boundary),
        "perfect": oracle.correct_count == row_count,
        "beats_baseline": oracle.correct_count > oracle.majority_count,
        "clearly_beats_baseline": 20 * (oracle.correct_count - oracle.majority_count)
        >= 3 * (row_count - oracle.majority_count),
        "own_table": lesson.origin not in BINARY_LESSON_NAMES,
        "ties_baseline": oracle.correct_count == oracle.majority_count,
    }


def compute_threshold_claims(oracle):
    first_errors, second_errors = (
        find_new_error_labels(oracle, *map(to_fraction, thresholds))
        for thresholds in pairwise(
            (0.5, oracle.findings.line.alternative_threshold, oracle.findings.line.return_threshold)
        )
    )
    if not oracle.line.slope:
        second_errors = set()
    return {
        "slide_adds_false_alarms": 0 in first_errors,
        "slide_adds_misses": 1 in first_errors,
        "return_adds_false_alarms": 0 in second_errors,
        "return_adds_misses": 1 in second_errors,
        "shows_both_errors": first_errors | second_errors == {0, 1},
    }


def find_new_error_labels(oracle, start_threshold, end_threshold):
    """Return the labels of the rows that the line classifies correctly at `start_threshold` and
    incorrectly at `end_threshold`.
    """
    predict_before, predict_after = map(
        oracle.line.build_classifier, (start_threshold, end_threshold)
    )
    return {y for x, y in oracle.rows if predict_before(x) == y != predict_after(x)}


def compute_line_facts(oracle):
    findings, line, rows, lesson_file = (
        oracle.findings,
        oracle.line,
        oracle.rows,
        oracle.findings.lesson.config,
    )
    other_threshold, picked_boundary = (
        to_fraction(findings.line.alternative_threshold),
        lesson_file.picked_boundary,
    )
    picked_rule = picked_boundary and ExactLinearModel(
        HALF - line.slope * to_fraction(picked_boundary), line.slope
    )
    facts = {
        "cutoff": lesson_file.data.cutoff,
        "count": oracle.row_count,
        "majority_count": oracle.majority_count,
        "minority_count": oracle.row_count - oracle.majority_count,
        "majority_share": Fraction(100 * oracle.majority_count, oracle.row_count),
        "exit_top": line.find_crossing(1),
        "exit_bottom": line.find_crossing(0),
        "inside_count": len(findings.line.probes["inside"]),
        "telling_place": to_fraction(findings.line.comparison_probe),
        "telling_reading": 100 * line.evaluate(to_fraction(findings.line.comparison_probe)),
        "outside": sum(line.compute_confusion_matrix(rows, 1)[:2])
        + sum(ExactLinearModel(-line.intercept, -line.slope).compute_confusion_matrix(rows, 0)[:2]),
        "error": line.compute_squared_error(rows),
        "threshold": HALF,
        "boundary": line.boundary,
        "correct": oracle.correct_count,
        "wrong": oracle.row_count - oracle.correct_count,
        "misses": line.compute_confusion_matrix(rows)[2],
        "other_threshold": other_threshold,
        "cost_threshold": to_fraction(findings.line.cost_threshold),
        "cost_ratio": 1 / to_fraction(findings.line.cost_threshold) - 1,
        "other_boundary": line.find_crossing(other_threshold),
        "other_correct": line.count_correct(rows, other_threshold),
        "picked_boundary": picked_boundary,
        "picked_correct": picked_rule and picked_rule.count_correct(rows),
    }
    for side, probe_x_values in findings.line.probes.items():
        fact_values = [
            value for x in map(to_fraction, probe_x_values) for value in (100 * line.evaluate(x), x)
        ]
        facts[f"{side}_readings"] = fact_values
        facts[f"{side}_reading"], facts[f"{side}_place"] = fact_values[-2:-1], fact_values[-1:]
    return facts

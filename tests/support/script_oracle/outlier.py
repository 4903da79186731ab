"""The expected claims and facts about the outlier and its influence on the line."""

from dataclasses import astuple
from fractions import Fraction

from tests.support.oracle import (
    HALF,
    ExactLinearModel,
    compute_min_absolute_error,
    sum_over_rows,
    to_fraction,
)


def compute_outlier_claims(oracle):
    line, new_line, rows, outlier_rows = oracle.line, oracle.new_line, oracle.rows, oracle.outliers
    outlier_spec, original_x = (
        oracle.findings.lesson.config.outlier,
        oracle.findings.scenario.original_x,
    )
    is_held_back = oracle.row_count < len(oracle.findings.lesson.columns.x)
    is_generated = not (outlier_spec.x or is_held_back)
    is_hypothetical = is_generated and original_x is None
    is_group = is_held_back or is_hypothetical
    min_outlier_x, max_outlier_x = min(outlier_rows)[0], max(outlier_rows)[0]
    has_both_boundaries = None not in (line.boundary, new_line.boundary)
    boundaries = [line.boundary, new_line.boundary] if has_both_boundaries else [0, 0]
    old_boundary_x, new_boundary_x = (
        min(max(x, oracle.inlier_range[0]), oracle.inlier_range[1]) for x in boundaries
    )
    is_stable = has_both_boundaries and not oracle.is_boundary_shifted(line, new_line)
    min_lost_count = Fraction(oracle.row_count, 50 if is_stable else 200)
    is_influential = (
        oracle.lost_count >= min_lost_count
        or abs(new_boundary_x - old_boundary_x) >= oracle.span * 8 / 100
    )
    is_predicted_correctly = line.count_correct(outlier_rows) == outlier_rows.total()
    max_prediction_change = max(
        abs(new_line.evaluate(x) - line.evaluate(x)) for x in oracle.inlier_range
    )
    total_squared_error = line.compute_squared_error(rows)
    full_range = min(min_outlier_x, oracle.min_x), max(max_outlier_x, oracle.max_x)
    full_span = max(max_outlier_x, oracle.inlier_range[1]) - min(
        min_outlier_x, oracle.inlier_range[0]
    )
    _, false_positives, false_negatives, _ = new_line.compute_confusion_matrix(
        oracle.with_outlier.rows
    )
    residual_excess = oracle.compute_outlier_residual(line.evaluate) - oracle.max_inlier_residual
    was_perfect = oracle.correct_count == rows.total()
    is_tunable = oracle.lost_count > 0 and oracle.tuned_threshold is not None
    minority_count = min(
        sum_over_rows(oracle.with_outlier.rows, lambda x, y, label=label: y == label)
        for label in (0, 1)
    )
    return {
        "outlier_is_invented": is_generated,
        "outlier_hypothetical": is_hypothetical,
        "outlier_held_back": is_held_back,
        "outlier_mistyped": original_x is not None,
        "typo_is_whole": original_x is not None and to_fraction(original_x).denominator == 1,
        "outlier_matters": is_influential,
        "outlier_pulls_most": residual_excess > 0.01,
        "new_boundary_possible": oracle.is_in_valid_range(new_line.boundary),
        "now_calls_all_alike": (
            len(oracle.predict_label_set(line)),
            len(oracle.predict_label_set(new_line)),
        )
        == (2, 1),
        "falls_apart": 5 * oracle.lost_count >= oracle.row_count,
        "farther_is_possible": not is_group
        and all(oracle.is_in_valid_range(x) for x, _ in oracle.far_outlier_rows),
        "far_is_flatter": abs(oracle.far_outlier_line.slope) < abs(new_line.slope),
        "far_calls_all_alike": len(oracle.predict_label_set(oracle.far_outlier_line)) == 1,
        "outliers_differ": min_outlier_x != max_outlier_x,
        "outlier_is_far": max(oracle.outlier_x - oracle.max_x, oracle.min_x - oracle.outlier_x)
        >= oracle.span / 4
        if is_group
        else max(min_outlier_x - oracle.max_x, oracle.min_x - max_outlier_x) >= oracle.span / 2,
        "outlier_is_high": oracle.outlier_x > oracle.mean_x
        if is_held_back
        else min_outlier_x > oracle.max_x,
        "outlier_expected": is_predicted_correctly,
        "outlier_unexpected": line.count_correct(outlier_rows) == 0,
        "outlier_too_right": all(
            (line.evaluate(x) - y) * (2 * y - 1) > 0.005 for x, y in outlier_rows
        ),
        "outlier_costs_most": residual_excess > 0.01
        and line.compute_squared_error(outlier_rows) > total_squared_error,
        "line_changes": max_prediction_change > 1e-6,
        "line_swings": max_prediction_change > 0.1,
        "others_fit_worse": new_line.compute_squared_error(rows) - total_squared_error
        > max(total_squared_error / 100, 0.01),
        "boundary_stays": oracle.is_boundary_stable(line, new_line),
        "boundary_moves": oracle.is_boundary_shifted(line, new_line),
        "boundary_jumps": oracle.is_boundary_shifted(line, new_line, 0.08),
        "moves_left": boundaries[1] < boundaries[0],
        "boundary_remains_outside": has_both_boundaries
        and (min(boundaries) > oracle.max_x or max(boundaries) < oracle.min_x),
        "boundary_flies_off": has_both_boundaries
        and oracle.is_in_data(line.boundary)
        and abs(new_line.boundary - sum(full_range) / 2) > full_range[1] - full_range[0],
        "line_reverses": line.slope * new_line.slope < 0,
        "pulled_flat": new_line.slope == 0,
        "squeezed": full_span > 8 * oracle.span
        or full_span > max(2 * oracle.span, 10 * abs(boundaries[1] - boundaries[0])),
        "loses_rows": oracle.lost_count > 0,
        "gains_rows": oracle.lost_count < 0,
        "loses_only_ones": was_perfect and oracle.lost_count > 0 and not false_positives,
        "loses_only_zeros": was_perfect and oracle.lost_count > 0 and not false_negatives,
        "harm_despite_label": is_predicted_correctly and oracle.lost_count > 0 and is_influential,
        "resists_outliers": is_generated
        and outlier_spec.label is None
        and line.slope != 0
        and not is_influential,
        "starts_quietly": oracle.findings.influence.last_stable_x is not None
        and oracle.count_changed_predictions(new_line) > 0,
        "rescuable": is_tunable,
        "rescue_is_exact": oracle.tuned_threshold is not None
        and not oracle.count_changed_predictions(new_line, oracle.tuned_threshold),
        "rescue_has_room": oracle.tuned_threshold is not None
        and oracle.threshold_interval[1] - oracle.threshold_interval[0] > 0.005,
        "relapses": is_tunable
        and all(oracle.is_in_valid_range(x) for x, _ in oracle.second_outlier_rows)
        and oracle.second_outlier_line.count_correct(rows, oracle.tuned_threshold)
        < new_line.count_correct(rows, oracle.tuned_threshold),
        "far_line_is_flat": oracle.far_outlier_line.slope == 0,
        "absolute_line_is_flat": compute_min_absolute_error(oracle.with_outlier.rows)
        > minority_count - 1e-7,
    }


def compute_no_outlier_claims(oracle):
    """Return `has_outlier` and the claims of why it is false, for a lesson that forces nothing."""
    has_outlier = oracle.findings.scenario.kind != "none"
    is_unneeded = not has_outlier and oracle.findings.lesson.config.outlier.label is None
    line_shift, sigmoid_shift = (
        oracle.compute_relative_shift(*models)
        for models in ((oracle.line, oracle.new_line), (oracle.logistic, oracle.new_logistic))
    )
    has_evidence = (
        is_unneeded
        and oracle.is_in_data(oracle.line.boundary)
        and not oracle.is_in_data(oracle.outlier_x)
        and None not in (line_shift, sigmoid_shift)
    )
    far_values = oracle.inlier_range[0] - oracle.span / 4, oracle.inlier_range[1] + oracle.span / 4
    has_room = any(map(oracle.is_in_valid_range, far_values))
    return {
        "has_outlier": has_outlier,
        "needs_no_outlier": is_unneeded,
        "has_no_room": is_unneeded and not has_room,
        "has_stress_test": has_evidence and has_room,
        "line_resists": has_evidence and line_shift < 0.1,
        "both_models_move": has_evidence and 0.1 <= line_shift <= 3 * sigmoid_shift,
    }


def compute_outlier_facts(oracle):
    findings, line, new_line, outlier_rows = (
        oracle.findings,
        oracle.line,
        oracle.new_line,
        oracle.outliers,
    )
    all_rows, outlier_count, tuned_threshold = (
        oracle.with_outlier.rows,
        outlier_rows.total(),
        oracle.tuned_threshold,
    )
    centre_x, intercept, slope = map(Fraction, astuple(findings.influence.least_absolute_model))
    absolute_line = ExactLinearModel(intercept - slope * centre_x, slope)
    # The coefficients are floats, so a row within rounding error of the boundary is a tie: class 0.
    tie_tolerance = Fraction(1, 10**7) * oracle.span * abs(slope)
    threshold_interval = oracle.threshold_interval if tuned_threshold else None
    return {
        "outlier": _get_x_extremes(outlier_rows),
        "outlier_tag": [outlier_count] * (min(outlier_count, 3) > len(outlier_rows))
        + _get_x_extremes(outlier_rows),
        "newcomers": [outlier_count] * (outlier_count > 1),
        "outlier_count": outlier_count,
        "original": None if findings.scenario.original_x is None else oracle.outlier_x / 10,
        "outlier_prediction": line.evaluate(oracle.outlier_x),
        "outlier_reading": 100 * line.evaluate(oracle.outlier_x),
        "outlier_error": line.compute_squared_error(outlier_rows),
        "outlier_pull": oracle.compute_outlier_residual(line.evaluate),
        # Rounding up or down equals adding half of the last digit, then rounding to nearest.
        "other_pull": oracle.max_inlier_residual + Fraction(1, 200),
        "lever": Fraction(f"{float(abs(oracle.outlier_x - oracle.mean_x)):.3g}"),
        "new_count": oracle.row_count + outlier_count,
        "new_boundary": new_line.boundary,
        "new_correct": new_line.count_correct(all_rows),
        "new_wrong": oracle.row_count + outlier_count - new_line.count_correct(all_rows),
        "new_misses": new_line.compute_confusion_matrix(all_rows)[2],
        "lost": abs(oracle.lost_count),
        "switched": oracle.count_changed_predictions(new_line),
        "quiet_place": findings.influence.last_stable_x,
        "rescue_threshold": tuned_threshold,
        "rescue_low": threshold_interval and threshold_interval[0] + Fraction(1, 2000),
        "rescue_high": threshold_interval and threshold_interval[1] - Fraction(1, 2000),
        "second_outlier": _get_x_extremes(oracle.second_outlier_rows - all_rows),
        "second_count": oracle.row_count + 2 * outlier_count,
        "second_correct": tuned_threshold
        and oracle.second_outlier_line.count_correct(oracle.second_outlier_rows, tuned_threshold),
        "far_outlier": _get_x_extremes(oracle.far_outlier_rows - oracle.rows),
        "far_boundary": oracle.far_outlier_line.boundary,
        "far_correct": oracle.far_outlier_line.count_correct(oracle.far_outlier_rows),
        "absolute_level": 0
        if slope
        else int(2 * sum_over_rows(all_rows, lambda x, y: y) > all_rows.total()),
        "absolute_boundary": absolute_line.boundary,
        "absolute_correct": absolute_line.count_correct(all_rows, HALF + tie_tolerance),
    }


def _get_x_extremes(rows):
    return sorted({min(rows)[0], max(rows)[0]})

"""The expected claims and facts about the logistic model and its loss."""

import math

from tests.support.oracle import find_gap_midpoint, to_fraction


def compute_sigmoid_claims(oracle):
    original_logistic, refitted_logistic, flipped_logistic = (
        reference_fits.logistic
        for reference_fits in (
            oracle.without_outlier,
            oracle.with_outlier,
            oracle.with_flipped_outlier,
        )
    )
    line, new_line = oracle.line, oracle.new_line
    gap_midpoint, correct_outlier_count = (
        find_gap_midpoint(oracle.rows),
        original_logistic.count_correct(oracle.outliers),
    )
    return {
        "separable": gap_midpoint is not None,
        "has_gap": gap_midpoint is not None and all(x != gap_midpoint for x, _ in oracle.rows),
        "sigmoid_boundary_in_data": oracle.is_in_data(original_logistic.boundary),
        "sigmoid_is_baseline": oracle.predict_label_set(original_logistic)
        == {oracle.majority_label},
        "sigmoid_is_slack": oracle.is_boundary_stable(original_logistic, refitted_logistic)
        and oracle.compute_outlier_residual(oracle.predict_probability) < 0.01
        and original_logistic.slope
        * (oracle.outlier_x - oracle.mean_x)
        * (2 * oracle.findings.outlier.label - 1)
        > 0,
        "sigmoid_moves_less": oracle.is_boundary_shifted(original_logistic, refitted_logistic)
        and oracle.is_boundary_shifted(line, new_line)
        and line.slope * new_line.slope > 0
        and 3 * abs(refitted_logistic.boundary - original_logistic.boundary)
        < abs(new_line.boundary - line.boundary),
        "models_agree": max(oracle.model_differences.values()) <= 0.075,
        "sigmoid_wins": original_logistic.count_correct(oracle.rows) > oracle.correct_count,
        "sigmoid_ties": original_logistic.count_correct(oracle.rows) == oracle.correct_count,
        "sigmoid_stays": oracle.is_boundary_stable(original_logistic, refitted_logistic),
        "sigmoid_moves": oracle.is_boundary_shifted(original_logistic, refitted_logistic),
        "flip_moves_sigmoid": oracle.is_boundary_shifted(original_logistic, flipped_logistic),
        "flip_spares_sigmoid": oracle.is_boundary_stable(original_logistic, flipped_logistic),
        "flip_reverses_both": oracle.line.slope * oracle.with_flipped_outlier.linear.slope < 0
        and oracle.without_outlier.logistic.slope * oracle.with_flipped_outlier.logistic.slope < 0,
        "flip_moves_line": oracle.is_boundary_shifted(
            oracle.line, oracle.with_flipped_outlier.linear
        ),
        "only_right_side_is_safe": (
            oracle.is_boundary_stable(original_logistic, refitted_logistic)
            and oracle.is_boundary_shifted(original_logistic, flipped_logistic)
            if correct_outlier_count == oracle.outliers.total()
            else not correct_outlier_count
            and oracle.is_boundary_shifted(original_logistic, refitted_logistic)
            and oracle.is_boundary_stable(original_logistic, flipped_logistic)
        ),
    }


def compute_likelihood_claims(oracle):
    low_logit, high_logit = sorted(map(oracle.logistic.evaluate, oracle.inlier_range))
    return {
        "shows_sample": oracle.row_count > 8,
        # The boundary is in view, and so is an x at which one label has a probability of 0.007.
        "curve_is_sure": low_logit <= 0 <= high_logit
        and max(-low_logit, high_logit) >= math.log(993 / 7),
    }


def compute_calibration_claims(oracle):
    rates = [positive_count / row_count for row_count, positive_count, _, _ in oracle.bins]
    rmse, miss_counts = oracle.calibration_errors
    fits_neither = min(miss_counts) >= max(2, len(rates) / 4)
    fits_line, fits_logistic = (
        not fits_neither
        and rmse[1 - index] - rmse[index] >= max(0.02, min(0.05, 0.2 * rmse[1 - index]))
        for index in (0, 1)
    )
    rising_rates = rates[::-1] if oracle.line.slope < 0 else rates
    return {
        "has_slices": bool(rates),
        "shares_follow_neither": fits_neither,
        "shares_follow_sigmoid": fits_logistic,
        "shares_follow_line": fits_line,
        "shares_form_an_s": fits_logistic
        and max(rising_rates[:2]) < 0.15
        and min(rising_rates[-2:]) > 0.85,
    }


def compute_race_claims(oracle):
    loss_comparison = oracle.race
    has_race = (
        loss_comparison is not None
        and loss_comparison.has_cross_entropy_converged
        and loss_comparison.cross_entropy_steps > 0
        and (loss_comparison.has_accuracy_goal or find_gap_midpoint(oracle.rows) is None)
    )
    flat_start_finishes = (
        has_race
        and oracle.flat_start_race.has_cross_entropy_converged
        and oracle.flat_start_race.has_squared_error_converged
    )
    return {
        "flat_start_finishes": flat_start_finishes,
        "flat_start_ties": flat_start_finishes
        and oracle.flat_start_race.cross_entropy_steps
        == oracle.flat_start_race.squared_error_steps,
        "has_race": has_race,
        "race_is_to_a_score": has_race and loss_comparison.has_accuracy_goal,
        "entropy_wins_race": has_race
        and loss_comparison.squared_error_steps >= 3 * loss_comparison.cross_entropy_steps,
        "squared_error_finishes": has_race and loss_comparison.has_squared_error_converged,
    }


def compute_sigmoid_facts(oracle):
    logistic_model, flipped_fits, max_difference_x = (
        oracle.logistic,
        oracle.with_flipped_outlier,
        to_fraction(oracle.findings.comparison.max_difference_x),
    )
    probability = oracle.predict_probability(to_fraction(oracle.findings.line.comparison_probe))
    facts = {
        "sure": 0.999,
        "nearly_sure": 0.9,
        "unsure": 0.5,
        "mistaken": 0.001,
        "mistaken_squared_error": 0.999**2,
        "mistaken_cross_entropy": math.log(1000),
        "sigmoid_boundary": logistic_model.boundary,
        "sigmoid_correct": logistic_model.count_correct(oracle.rows),
        "new_sigmoid_boundary": oracle.new_logistic.boundary,
        "new_sigmoid_correct": oracle.new_logistic.count_correct(oracle.with_outlier.rows),
        "flipped_boundary": flipped_fits.linear.boundary,
        "flipped_correct": flipped_fits.linear.count_correct(flipped_fits.rows),
        "flipped_sigmoid_boundary": flipped_fits.logistic.boundary,
        "flipped_sigmoid_correct": flipped_fits.logistic.count_correct(flipped_fits.rows),
        # A value beyond these bounds is printed as "under" or "over" the bound.
        "outlier_cross_entropy": max(logistic_model.compute_cross_entropy(oracle.outliers), 0.001),
        "sigmoid_pull": max(oracle.compute_outlier_residual(oracle.predict_probability), 0.001),
        "telling_sigmoid_reading": 100 * min(max(probability, 0.001), 0.999),
        "gap_place": max_difference_x
        if oracle.model_differences[max_difference_x]
        > max(oracle.model_differences.values()) - 1e-6
        else None,
        "outlier_sigmoid_reading": 100 * oracle.predict_probability(oracle.outlier_x),
        "race_goal": 85,
        "derived_score": math.log(4),
        "derived_odds": 4,
        "derived_total": 5,
        "derived_factor": 0.5 if oracle.line.slope < 0 else 2,
    }
    if loss_comparison := oracle.race:
        facts |= {
            "entropy_steps": loss_comparison.cross_entropy_steps,
            "squared_steps": loss_comparison.squared_error_steps,
            "flat_entropy_steps": oracle.flat_start_race.cross_entropy_steps,
            "flat_squared_steps": oracle.flat_start_race.squared_error_steps,
        }
    return facts

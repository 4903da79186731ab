"""The expected claims and facts of the core chapters, merged from the `line`, `outlier` and
`sigmoid` modules.
"""

from tests.support.oracle import fit_logistic_by_root_finding
from tests.support.script_oracle.line import (
    compute_line_claims,
    compute_line_facts,
    compute_threshold_claims,
)
from tests.support.script_oracle.outlier import (
    compute_no_outlier_claims,
    compute_outlier_claims,
    compute_outlier_facts,
)
from tests.support.script_oracle.sigmoid import (
    compute_calibration_claims,
    compute_likelihood_claims,
    compute_race_claims,
    compute_sigmoid_claims,
    compute_sigmoid_facts,
)

SIGMOID_SHIFT_CLAIMS = (
    *("sigmoid_stays", "sigmoid_moves", "sigmoid_moves_less", "sigmoid_is_slack"),
    *("flip_moves_sigmoid", "flip_spares_sigmoid", "flip_moves_line", "flip_reverses_both"),
    "only_right_side_is_safe",
)


def compute_expected_claims(oracle):
    topic_functions = (
        compute_line_claims,
        compute_threshold_claims,
        compute_no_outlier_claims,
        compute_outlier_claims,
        compute_likelihood_claims,
        compute_sigmoid_claims,
        compute_calibration_claims,
        compute_race_claims,
    )
    claims = {
        name: value
        for compute_claims in topic_functions
        for name, value in compute_claims(oracle).items()
    }

    def are_all_true(*claim_names):
        return all(claims[name] for name in claim_names)

    row_sets = oracle.rows, oracle.with_outlier.rows
    derived_claims = {
        "opens_on_outlier": are_all_true(
            "clearly_beats_baseline", "harm_despite_label", "boundary_jumps"
        ),
        "far_spares_sigmoid": claims["sigmoid_is_slack"]
        and oracle.is_boundary_stable(
            oracle.logistic, fit_logistic_by_root_finding(oracle.far_outlier_rows, oracle.rows)
        ),
        "asks_farther": are_all_true("outlier_matters", "outlier_is_far", "farther_is_possible"),
        "sigmoid_fixes": are_all_true("outlier_matters", "loses_rows", "sigmoid_stays")
        and not claims["sigmoid_is_baseline"]
        and oracle.logistic.count_correct(oracle.rows) >= oracle.correct_count
        and all(
            oracle.new_logistic.count_correct(rows) > oracle.new_line.count_correct(rows)
            for rows in row_sets
        ),
    }
    if claims["has_outlier"]:
        return claims | derived_claims
    outlier_claim_names = [*compute_outlier_claims(oracle), *derived_claims, *SIGMOID_SHIFT_CLAIMS]
    return claims | dict.fromkeys(outlier_claim_names, False)


def compute_expected_facts(oracle):
    """Return the list of numbers that each fact should contain, by name."""
    topic_functions = compute_line_facts, compute_outlier_facts, compute_sigmoid_facts
    facts = {
        name: value
        for compute_facts in topic_functions
        for name, value in compute_facts(oracle).items()
    }
    return {
        name: value if isinstance(value, list) else [] if value is None else [value]
        for name, value in facts.items()
    }

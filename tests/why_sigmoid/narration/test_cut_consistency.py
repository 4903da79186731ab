"""Each cut's statements are true of the data, and consistent with each other.

The tolerances here are what a viewer would accept, and are independent of the claims' thresholds.
"""

import re

import pytest

from tests.support.oracle import HALF, find_gap_midpoint, to_fraction
from tests.support.script_oracle.cases import (
    CASES,
    format_case_id,
    parametrize_case_list,
)
from tests.why_sigmoid.narration.selected_variants import CUTS, build_selection

HARM_QUERIES = (
    "question.hook_falls",
    "outlier.damage: loses_only_ones",
    "outlier.damage: loses_only_zeros",
    "outlier.damage: loses_rows",
    "loss.title: harm_despite_label",
    "recap.title: sigmoid_stays, -not sigmoid_fixes",
)
SAME_SCORE_QUERIES = "outlier.damage: say", "outlier.damage: perfect"
NO_HARM_QUERIES = *SAME_SCORE_QUERIES, "outlier.damage: gains_rows", "outlier.resists: -loses_rows"
LINE_STABLE_QUERIES = (
    "outlier.jump: boundary_stays",
    "sigmoid.verdict: boundary_stays",
    "recap.outlier: boundary_stays",
    "recap.labels.line_outlier: boundary_stays",
)
LINE_SHIFT_QUERIES = (
    "question.hook_falls",
    "outlier.title: boundary_moves, -not outlier_matters",
    "outlier.jump: boundary_jumps",
    "outlier.jump: boundary_flies_off",
    "outlier.jump: say",
    "outlier.drag: say, -not boundary_moves or not outlier_matters",
    "sigmoid.verdict: boundary_moves",
    "sigmoid.closer",
    "recap.outlier: boundary_moves",
)
SMALL_RESIDUAL_QUERIES = (
    "likelihood.race_start: sigmoid_is_slack",
    "sigmoid.slack: sigmoid_is_slack",
)
SIGMOID_STABLE_QUERIES = (
    *SMALL_RESIDUAL_QUERIES,
    "sigmoid.verdict: sigmoid_stays",
    "sigmoid.closer",
    "recap.outlier: sigmoid_stays",
    "recap.title: sigmoid_stays, -not sigmoid_fixes",
)
SIGMOID_SHIFT_QUERIES = "sigmoid.verdict: sigmoid_moves", "recap.outlier: sigmoid_moves"
PREREQUISITES = {
    "walls.descend": ["walls.guess"],
    "walls.impossible": ["walls.rise"],
    "walls.pierce_top": ["walls.rise"],
    "walls.pierce_bottom": ["walls.rise"],
    "walls.probe_above: probes_below_0": ["walls.probe_below"],
    "walls.probe_above: probes_inside": ["walls.probe_inside"],
    "walls.steeper: -rows_outside or probes_outside": ["walls.all_inside"],
    "threshold.boundary": ["threshold.rule"],
    "threshold.swap_back": ["threshold.swap"],
    "threshold.slide_back": ["threshold.slide"],
    "threshold.costs": ["threshold.slide"],
    "outlier.stretch: outlier_held_back": ["question.hold_back"],
    "outlier.jump": ["threshold.boundary", "outlier.arrive", "outlier.refit"],
    "outlier.quiet": ["outlier.rewind"],
    "outlier.drag": ["outlier.rewind"],
    "outlier.rescue": ["outlier.damage"],
    "outlier.relapse": ["outlier.rescue"],
    "loss.title: harm_despite_label": ["outlier.damage"],
    "loss.spring": ["walls.guess", "loss.old_line"],
    "loss.lever": ["loss.spring"],
    "loss.shrink": ["loss.spring"],
    "loss.square": ["loss.spring"],
    "sigmoid.floor": ["walls.rise", "sigmoid.keep_line"],
    "sigmoid.odds": ["sigmoid.floor"],
    "sigmoid.slope": ["sigmoid.odds"],
    "sigmoid.ceiling": ["sigmoid.chances"],
    "sigmoid.score": ["sigmoid.floor", "sigmoid.ceiling"],
    "sigmoid.train": ["walls.descend", "sigmoid.bend_middle"],
    "sigmoid.shares": ["sigmoid.slices"],
    "sigmoid.own_boundary: -flat": ["threshold.slide"],
    "sigmoid.compare": ["threshold.score", "sigmoid.own_boundary"],
    "sigmoid.compare: sigmoid_is_baseline": ["threshold.baseline: line_is_baseline"],
    "sigmoid.slack": ["sigmoid.rematch", "loss.spring"],
    "sigmoid.verdict": ["sigmoid.slack"],
    "likelihood.all_rows": ["likelihood.ones: shows_sample", "likelihood.multiply"],
    "likelihood.logs": ["likelihood.multiply"],
    "likelihood.formula": ["likelihood.cost_one", "likelihood.cost_zero"],
    "likelihood.springs": ["sigmoid.train", "likelihood.pull"],
    "likelihood.fade": ["likelihood.why_not"],
    "likelihood.price": ["sigmoid.verdict", "likelihood.fade"],
    "likelihood.limit": ["likelihood.price"],
    "likelihood.too_right: outlier_too_right": ["loss.old_line: outlier_too_right"],
    "likelihood.bad_answer": ["likelihood.entropy"],
    "likelihood.race_flat": ["likelihood.race_end"],
    "likelihood.race_start: sigmoid_is_slack": ["sigmoid.slack: sigmoid_is_slack"],
    "likelihood.race_end": ["likelihood.race", "likelihood.race_lead", "likelihood.race_why"],
    "recap.title: sigmoid_stays, -not sigmoid_fixes": ["outlier.damage", "sigmoid.verdict"],
    "recap.outlier": ["sigmoid.verdict"],
    "recap.loss": ["likelihood.fade"],
    "recap.costs": ["threshold.costs"],
    "recap.threshold": ["recap.costs"],
    "recap.farther: far_spares_sigmoid": ["sigmoid.slack: sigmoid_is_slack"],
    "recap.close": ["sigmoid.floor", "sigmoid.ceiling", "likelihood.slide"],
    "recap.table: shares_follow_neither": ["sigmoid.shares: shares_follow_neither"],
    "recap.farther": ["recap.ask_farther"],
    "recap.absolute": ["recap.ask_absolute"],
    "recap.accuracy": ["recap.ask_accuracy"],
}
"""For each query, the earlier messages that its text refers to with "so", "too", "either", "still"
or "that".
"""
CAP_DEPENDENT_FACTS = "sigmoid_pull", "telling_sigmoid_reading", "gap_place"
CONTRADICTORY_PATTERNS = [
    (r"barely move", r"dragg?(s|ed)\b"),
    (r"no harm|same as before|happens to help", r"do harm|gets worse|falls apart|what fixed it"),
    (r"not accuracy", r"what fixed it"),
    (r"disarmed|tames", r"sigmoid’s boundary moves|moved both|sigmoid can move"),
    (r"neither model has|both models miss", r"fair approximation"),
    (r"steeper is always better", r"likelihood only falls|close to the best fit"),
]
"""Pairs of English regular expressions that must not both match in one cut."""


def check_harm_statements(selection):
    oracle = selection.oracle
    assert not (
        selection.match_queries(*HARM_QUERIES) and selection.match_queries(*NO_HARM_QUERIES)
    )
    if selection.match_queries(*HARM_QUERIES):
        assert oracle.lost_count > 0
    if selection.match_queries(*NO_HARM_QUERIES):
        assert oracle.lost_count <= 0
    if selection.match_queries(*SAME_SCORE_QUERIES):
        assert oracle.lost_count == 0
    if selection.match_queries("question.hook_falls: falls_apart"):
        assert oracle.lost_count > oracle.row_count / 10
    if selection.match_queries("outlier.resists: loses_rows"):
        assert oracle.lost_count < oracle.row_count / 20
    if selection.match_queries("question.hook_newcomer", "loss.title: harm_despite_label"):
        assert oracle.line.count_correct(oracle.outliers) == oracle.outliers.total()


def check_improvement_statement(selection):
    oracle = selection.oracle
    if selection.match_queries("recap.title: sigmoid_stays, -not sigmoid_fixes"):
        assert oracle.new_logistic.count_correct(
            oracle.with_outlier.rows
        ) > oracle.new_line.count_correct(oracle.with_outlier.rows)
        assert oracle.logistic.count_correct(oracle.rows) >= oracle.correct_count
        assert oracle.predict_label_set(oracle.new_logistic) == {0, 1}


def check_boundary_shift_statements(selection):
    oracle = selection.oracle
    for stable_queries, shift_queries, original_model, refitted_model in (
        (LINE_STABLE_QUERIES, LINE_SHIFT_QUERIES, oracle.line, oracle.new_line),
        (SIGMOID_STABLE_QUERIES, SIGMOID_SHIFT_QUERIES, oracle.logistic, oracle.new_logistic),
    ):
        assert not (
            selection.match_queries(*stable_queries) and selection.match_queries(*shift_queries)
        )
        if selection.match_queries(*stable_queries):
            original_boundary, refitted_boundary = (
                min(max(model.boundary, oracle.min_x), oracle.max_x)
                for model in (original_model, refitted_model)
            )
            assert abs(refitted_boundary - original_boundary) < (oracle.max_x - oracle.min_x) / 40
            assert original_model.slope * refitted_model.slope > 0
        if selection.match_queries(*shift_queries):
            format_position = selection.script.formatter.format_computed
            assert format_position(float(original_model.boundary)) != format_position(
                float(refitted_model.boundary)
            )


def check_small_residual_statements(selection):
    oracle = selection.oracle
    if selection.match_queries(*SMALL_RESIDUAL_QUERIES):
        positions = [oracle.inlier_range[0] + oracle.span * step / 20 for step in range(21)]
        assert (
            max(
                abs(
                    oracle.predict_probability(x, oracle.new_logistic)
                    - oracle.predict_probability(x)
                )
                for x in positions
            )
            < 0.05
        )
        residual = oracle.compute_outlier_residual(oracle.predict_probability)
        farther_residual = oracle.compute_outlier_residual(
            lambda x: oracle.predict_probability(2 * x - oracle.mean_x)
        )
        assert farther_residual <= residual < 0.02


def check_constant_classifier_statements(selection):
    oracle = selection.oracle
    if len(oracle.predict_label_set(oracle.line)) == 1:
        assert selection.match_queries("threshold.baseline: line_is_baseline")
        assert not selection.match_queries(
            "recap.labels.line_outlier: boundary_stays, -line_is_baseline"
        )
        if oracle.lost_count == 0:
            assert not selection.match_queries("outlier.resists: -line_is_baseline")
    if len(oracle.predict_label_set(oracle.logistic)) == 1:
        assert selection.match_queries("sigmoid.compare: sigmoid_is_baseline")
        assert not selection.match_queries(
            "recap.outlier: boundary_moves, sigmoid_stays, -sigmoid_is_baseline"
        )
    if selection.match_queries("threshold.baseline: clearly_beats_baseline"):
        assert oracle.correct_count > oracle.majority_count


def check_model_comparison_statements(selection):
    oracle = selection.oracle
    if selection.match_queries("recap.table: models_agree", "recap.table: flat"):
        assert max(oracle.model_differences.values()) < 0.1
        assert not selection.match_queries("sigmoid.shares: shares_follow_neither")
    if selection.match_queries("recap.table: models_agree, -rows_outside"):
        assert all(0 <= oracle.line.evaluate(x) <= 1 for x in (oracle.min_x, oracle.max_x))
    if selection.match_queries("recap.table: say"):
        assert max(oracle.model_differences.values()) > 0.02
    if selection.match_queries(
        "sigmoid.shares: shares_form_an_s", "sigmoid.shares: shares_follow_sigmoid"
    ):
        assert oracle.calibration_errors.rmse[1] < oracle.calibration_errors.rmse[0]
    if selection.match_queries("sigmoid.shares: shares_follow_line"):
        assert oracle.calibration_errors.rmse[0] < oracle.calibration_errors.rmse[1]
    if selection.match_queries("sigmoid.shares: say"):
        assert abs(oracle.calibration_errors.rmse[0] - oracle.calibration_errors.rmse[1]) < 0.06
    if selection.match_queries("sigmoid.shares: shares_follow_neither"):
        assert min(oracle.calibration_errors.miss_counts) >= 2


def check_convergence_statements(selection):
    race = selection.oracle.race
    if selection.match_queries("likelihood.race_lead"):
        assert race.has_cross_entropy_converged
    if selection.match_queries("likelihood.race_end: entropy_wins_race"):
        assert race.squared_error_steps > 2 * race.cross_entropy_steps
    if selection.match_queries("likelihood.race_end: say"):
        assert (
            race.has_squared_error_converged
            and race.squared_error_steps < 5 * race.cross_entropy_steps
        )


def check_flat_start_statements(selection):
    if selection.match_queries("likelihood.race_flat: -not flat_start_finishes"):
        race = selection.oracle.flat_start_race
        assert race.has_cross_entropy_converged and race.has_squared_error_converged
        is_tie = race.cross_entropy_steps == race.squared_error_steps
        assert is_tie == bool(selection.match_queries("likelihood.race_flat: flat_start_ties"))


def check_largest_cost_statement(selection):
    oracle = selection.oracle
    if selection.match_queries("loss.square: outlier_costs_most"):
        (outlier_cost, outlier_margin), (inlier_cost, inlier_margin) = (
            (
                max((y - oracle.line.evaluate(x)) ** 2 for x, y in rows),
                max((2 * y - 1) * (oracle.line.evaluate(x) - HALF) for x, y in rows),
            )
            for rows in (oracle.outliers, oracle.rows)
        )
        assert outlier_cost > inlier_cost and outlier_margin > inlier_margin


def check_far_outlier_statements(selection):
    oracle = selection.oracle
    for key in "likelihood.price", "likelihood.limit", "recap.outlier":
        if re.search(r"\bfar,? (?!less)", selection.texts.get(key, ""), re.IGNORECASE):
            assert not any(oracle.is_in_data(x) for x, _ in oracle.outliers), key
    if "correct" in selection.texts.get("recap.outlier", ""):
        assert oracle.findings.scenario.original_x is None


def check_wrong_label_statements(selection):
    oracle, flipped_model = selection.oracle, selection.oracle.with_flipped_outlier.logistic
    if selection.match_queries("likelihood.price: sigmoid_stays"):
        assert oracle.logistic.count_correct(oracle.outliers) == oracle.outliers.total()
        assert flipped_model.boundary != oracle.logistic.boundary
    if selection.match_queries("likelihood.price: flip_reverses_both"):
        assert flipped_model.slope * oracle.logistic.slope < 0


def check_changed_strip_statement(selection):
    oracle = selection.oracle
    if selection.match_queries("outlier.jump: boundary_jumps", "outlier.jump: say"):
        low, high = sorted((oracle.line.boundary, oracle.new_line.boundary))
        predict_before, predict_after = (
            line.build_classifier() for line in (oracle.line, oracle.new_line)
        )
        for x in (low + high) / 2, oracle.min_x, oracle.max_x:
            assert x in (low, high) or (predict_before(x) != predict_after(x)) == (low < x < high)


def check_same_ranking_statement(selection):
    if selection.match_queries("outlier.rescue"):
        assert selection.oracle.line.slope * selection.oracle.new_line.slope > 0


def check_capped_fit_statements(selection):
    oracle = selection.oracle
    is_separable = find_gap_midpoint(oracle.rows) is not None
    assert is_separable == bool(selection.match_queries("likelihood.capped"))
    if is_separable:
        assert not selection.match_queries(
            "likelihood.steepen", "likelihood.race_lead: -race_is_to_a_score"
        )
        for fact in CAP_DEPENDENT_FACTS:
            assert not any(selection.uses_fact(key, fact) for key in selection.beats), fact


def check_steeper_line(selection):
    oracle, steeper_line = (
        selection.oracle,
        selection.oracle.findings.line.out_of_bounds_model,
    )
    if selection.match_queries("walls.steeper"):
        assert abs(steeper_line.slope) > abs(oracle.line.slope)
        assert all(
            oracle.is_in_data(to_fraction(steeper_line.find_crossing(level))) for level in (0, 1)
        )


def check_positions_in_valid_range(selection):
    oracle, findings = selection.oracle, selection.oracle.findings
    generated_positions = [
        *oracle.probes,
        *(x for x, _ in oracle.outliers),
        *map(to_fraction, findings.line.key_x_values),
    ]
    generated_positions += (
        [x for x, _ in oracle.second_outlier_rows]
        if selection.match_queries("outlier.relapse")
        else []
    )
    generated_positions += (
        [x for x, _ in oracle.far_outlier_rows]
        if selection.match_queries("recap.ask_farther")
        else []
    )
    generated_positions += (
        [to_fraction(findings.influence.last_stable_x)]
        if selection.match_queries("outlier.quiet")
        else []
    )
    confident_error = findings.confident_error
    generated_positions += map(
        to_fraction, (findings.derivation.x, confident_error.start_x, confident_error.x)
    )
    assert all(map(oracle.is_in_valid_range, generated_positions))
    position_by_fact = {
        "exit_top": oracle.line.find_crossing(1),
        "exit_bottom": oracle.line.find_crossing(0),
        "boundary": oracle.line.boundary,
        "new_boundary": oracle.new_line.boundary,
        "sigmoid_boundary": oracle.logistic.boundary,
        "far_boundary": oracle.far_outlier_line.boundary,
    }
    for fact, x in position_by_fact.items():
        if not oracle.is_in_valid_range(x) and any(
            selection.uses_fact(key, fact) for key in selection.beats
        ):
            is_explained = {
                "boundary": selection.match_queries("threshold.boundary: not boundary_possible"),
                "new_boundary": selection.match_queries(
                    "outlier.meaning: not new_boundary_possible"
                ),
            }
            assert is_explained.get(fact), fact


def check_prerequisites(selection):
    def find_beat_index(query):
        key = query.partition(":")[0]
        chapter = key.partition(".")[0]
        return next(
            i
            for i, beat_key in enumerate(selection.beats)
            if beat_key == key or (key == f"{chapter}.title" and beat_key.startswith(chapter))
        )

    for query in selection.match_queries(*PREREQUISITES):
        prerequisites = PREREQUISITES[query]
        assert selection.match_queries(*prerequisites) == prerequisites, query
        assert max(map(find_beat_index, prerequisites)) < find_beat_index(query), query
    assert selection.match_queries(
        "recap.farther", "recap.absolute", "recap.accuracy", "recap.swap_costs"
    )
    assert selection.beats[-1] == "recap.close"
    if selection.match_queries("threshold.costs"):
        assert selection.match_queries("recap.threshold")


def check_no_contradictory_phrases(selection):
    text = " ".join(selection.texts.values())
    for pattern_pair in CONTRADICTORY_PATTERNS:
        assert not all(re.search(phrase, text) for phrase in pattern_pair), pattern_pair


CHECKS = [check for name, check in globals().items() if name.startswith("check_")]


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("check", CHECKS)
@parametrize_case_list
def test_check_passes_for_all_cases(check, cut, cases):
    cases_by_error = {}
    for case in cases:
        try:
            check(build_selection(case, cut))
        except AssertionError as error:
            cases_by_error.setdefault(str(error).splitlines()[0][:120], []).append(
                format_case_id(case)
            )
    assert not cases_by_error, "\n".join(
        f"{error}: {case_ids[:6]}" for error, case_ids in cases_by_error.items()
    )


@pytest.mark.thorough
def test_every_query_matches_some_case():
    selections = [build_selection(case, cut) for case in CASES for cut in CUTS]
    queries = (
        *HARM_QUERIES,
        *NO_HARM_QUERIES,
        *LINE_STABLE_QUERIES,
        *LINE_SHIFT_QUERIES,
        *SIGMOID_STABLE_QUERIES,
        *SIGMOID_SHIFT_QUERIES,
    )
    for query in *queries, *PREREQUISITES:
        assert any(selection.match_queries(query) for selection in selections), query
    for phrase in (phrase for pattern_pair in CONTRADICTORY_PATTERNS for phrase in pattern_pair):
        assert any(
            re.search(phrase, text) for selection in selections for text in selection.texts.values()
        ), phrase

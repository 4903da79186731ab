import numpy as np
import pytest
from pytest import approx

from analysis.binary.findings import BinaryFindings
from analysis.report import build_report
from tests.support.datasets import OUTLIER_STYLES, build_lesson, format_seed_id
from tests.support.oracle import (
    REALISTIC_SEEDS,
    SEEDS,
    count_all_rows,
    count_base_rows,
    count_group_rows,
    count_rows,
    fit_exact_line,
    get_findings,
    get_reference_fits,
    to_fraction,
)
from tests.support.script_oracle.oracle import infer_limits

AUTOMATIC_OUTLIER_SEEDS = [
    *SEEDS[:: len(OUTLIER_STYLES)],
    *(seed for seed in REALISTIC_SEEDS if seed % 4),
]
INCOME_ROWS = [25, 32, 45, 60, 75, 85, 95, 110], [1, 1, 1, 0, 0, 0, 0, 0]


def count_lost_rows(base_rows, x, label):
    refitted_line = fit_exact_line(base_rows + count_rows([x], label))
    return fit_exact_line(base_rows).count_correct(base_rows) - refitted_line.count_correct(
        base_rows
    )


def build_range_keys(lower_bound, upper_bound):
    return {"table": "", "range": [lower_bound, upper_bound]}


@pytest.mark.parametrize("seed", AUTOMATIC_OUTLIER_SEEDS, ids=format_seed_id)
def test_automatic_scenario_is_consistent_with_data(seed):
    findings = get_findings(seed)
    scenario, lesson_file, x = findings.scenario, findings.lesson.config, findings.lesson.columns.x
    base_rows, outlier_rows = count_base_rows(findings), count_group_rows(findings.outlier)
    min_valid_x, max_valid_x = lesson_file.data.range or infer_limits(findings.lesson)
    assert min_valid_x <= min(findings.outlier.x) and max(findings.outlier.x) <= max_valid_x
    assert lesson_file.outlier.label in (None, findings.outlier.label)
    assert count_rows(findings.dataset.x, findings.dataset.y) == base_rows
    if scenario.kind == "none":
        return
    original_fits, refitted_fits, _ = get_reference_fits(findings)
    line_shift, sigmoid_shift = (
        abs(getattr(refitted_fits, name).boundary - getattr(original_fits, name).boundary)
        for name in ("linear", "logistic")
    )
    span = findings.dataset.inlier_span
    assert line_shift >= span / 10 * (1 - 1e-8) and sigmoid_shift < line_shift / 3
    assert original_fits.linear.build_classifier()(findings.outlier.mean) == findings.outlier.label
    if scenario.kind == "observed":
        assert outlier_rows.total() <= max(1, len(x) / 10)
        assert {label for _, label in base_rows} == {0, 1}
        return
    if scenario.kind == "typo":
        ((outlier_x, label),) = outlier_rows
        assert len(x) < 40 and (to_fraction(scenario.original_x), label) in base_rows
        assert outlier_x == 10 * to_fraction(scenario.original_x) != 0
    else:
        assert scenario.kind == "hypothetical" and outlier_rows.total() <= max(1, len(x) / 5)
        assert refitted_fits.linear.count_correct(base_rows) < original_fits.linear.count_correct(
            base_rows
        )
        distances = [max(value - x.max(), x.min() - value) for value in findings.outlier.x]
        assert min(distances) > 0 and len(outlier_rows) <= 5
        assert 0.249 <= sum(distances) / len(distances) / span <= 0.751


@pytest.mark.parametrize("seed", AUTOMATIC_OUTLIER_SEEDS, ids=format_seed_id)
def test_typo_loses_rows_if_any_far_correct_candidate_does(seed):
    findings = get_findings(seed)
    base_rows, (min_valid_x, max_valid_x), (min_inlier_x, max_inlier_x) = (
        count_base_rows(findings),
        findings.valid_range,
        findings.dataset.inlier_range,
    )
    line, outlier = fit_exact_line(base_rows), findings.outlier
    if (
        findings.scenario.kind != "typo"
        or len(base_rows) > 40
        or findings.lesson.config.outlier.label is not None
    ):
        return
    if count_lost_rows(base_rows, outlier.mean, outlier.label) <= 0:
        for x, label in base_rows:
            is_far = (
                max(10 * x - findings.dataset.x_max, findings.dataset.x_min - 10 * x)
                > max_inlier_x - min_inlier_x
            )
            if (
                is_far
                and min_inlier_x <= x <= max_inlier_x
                and min_valid_x <= 10 * x <= max_valid_x
                and line.build_classifier()(10 * x) == label
            ):
                assert count_lost_rows(base_rows, float(10 * x), label) <= 0


def test_held_back_outliers_are_included_in_report():
    findings = BinaryFindings(build_lesson([*INCOME_ROWS[0], 500], [*INCOME_ROWS[1], 0]))
    assert (findings.scenario.kind, list(findings.outlier.x), len(findings.dataset)) == (
        "observed",
        [500],
        8,
    )
    expected = fit_exact_line(count_all_rows(findings))
    assert build_report(findings.lesson)["line"]["boundary"] == approx(float(expected.boundary))


def test_typo_maximises_lost_rows():
    findings, base_rows = BinaryFindings(build_lesson(*INCOME_ROWS)), count_rows(*INCOME_ROWS)
    lost_row_counts = [count_lost_rows(base_rows, 10 * x, 0) for x in INCOME_ROWS[0][3:]]
    assert findings.scenario.kind == "typo"
    assert (
        count_lost_rows(base_rows, findings.outlier.mean, findings.outlier.label)
        == max(lost_row_counts)
        > 0
    )


@pytest.mark.parametrize(
    ("x", "lesson_overrides", "expected_range"),
    [
        ([1, 2, 3, 4], {}, (0, np.inf)),
        ([-1, 2, 3, 4], {}, (-np.inf, np.inf)),
        ([1, 2, 3, 4], {"probes": [-2]}, (-np.inf, np.inf)),
        ([1, 2, 3, 4], {"outlier": {"x": [-20]}}, (-np.inf, np.inf)),
        ([1, 2, 3, 4], {"data": build_range_keys(-5, 5)}, (-5, 5)),
    ],
)
def test_valid_range_is_configured_or_inferred_from_signs(x, lesson_overrides, expected_range):
    assert (
        BinaryFindings(build_lesson(x, [0, 0, 1, 1], **lesson_overrides)).valid_range
        == expected_range
    )


def test_far_outlier_is_ten_times_the_typo():
    findings = BinaryFindings(
        build_lesson([2001, 2002, 2003, 2004], [0, 0, 1, 1], outlier={"scenario": "typo"})
    )
    assert findings.fits.with_far_outlier.outliers[0].mean == 100 * findings.scenario.original_x


@pytest.mark.parametrize("outlier_x", [0, 2.5, 3, 40, -40])
def test_far_outlier_is_farther_from_mean_than_outlier(outlier_x):
    findings = BinaryFindings(build_lesson([1, 2, 3, 4], [0, 0, 1, 1], outlier={"x": [outlier_x]}))
    assert abs(findings.fits.with_far_outlier.outliers[0].mean - 2.5) > abs(outlier_x - 2.5)

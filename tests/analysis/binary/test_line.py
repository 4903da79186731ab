import numpy as np
import pytest
from pytest import approx

from analysis.binary.claims.line import clearly_beats_baseline
from analysis.binary.findings import BinaryFindings
from tests.support.datasets import build_lesson, format_seed_id
from tests.support.oracle import (
    HALF,
    PROPERTY_SEEDS,
    count_base_rows,
    fit_exact_line,
    get_findings,
    to_fraction,
)


@pytest.mark.parametrize("seed", PROPERTY_SEEDS, ids=format_seed_id)
def test_return_threshold_is_default_or_adds_errors_on_opposite_side(seed):
    findings = get_findings(seed)
    rows = count_base_rows(findings)
    line, threshold = fit_exact_line(rows), to_fraction(findings.line.return_threshold)
    is_raised = findings.line.alternative_threshold < 0.5

    def adds_errors(candidate):
        error_index = 2 if is_raised else 1
        error_counts = [
            line.compute_confusion_matrix(rows, level)[error_index] for level in (HALF, candidate)
        ]
        return error_counts[1] > error_counts[0]

    low, high = sorted(line.evaluate(to_fraction(x)) for x in findings.dataset.inlier_range)
    if threshold == HALF:
        tenths = (HALF * step / 5 for step in range(1, 10))
        assert not any(adds_errors(candidate) for candidate in tenths if low < candidate < high)
    else:
        assert max(low, 0) <= threshold <= min(high, 1)
        assert adds_errors(threshold)


@pytest.mark.parametrize("threshold", [0.05, 0.2, 0.3, 0.9])
def test_cost_ratio_equalises_expected_costs_at_threshold(threshold):
    findings = BinaryFindings(build_lesson([1, 2, 3, 4], [0, 0, 1, 1], threshold=threshold))
    assert findings.line.cost_ratio * threshold == approx(1 - threshold)


@pytest.mark.parametrize(
    ("majority_count", "correct_count", "expected"),
    [(58, 66, True), (67, 77, True), (96, 100, True), (58, 61, False), (67, 70, False)],
)
def test_gain_over_baseline_is_judged_on_one_scale(majority_count, correct_count, expected):
    row_counts = majority_count, 100 - correct_count, correct_count - majority_count
    x, y = np.repeat([0, 0, 1], row_counts), np.repeat([0, 1, 1], row_counts)
    findings = BinaryFindings(build_lesson(x, y, data={"table": "", "range": [0, 1]}))
    assert findings.fits.all_rows.linear_confusion.correct_count == correct_count
    assert clearly_beats_baseline(findings) == expected

import math

import pytest
from pytest import approx

from analysis.binary.findings import BinaryFindings
from tests.support.datasets import build_lesson, format_seed_id
from tests.support.oracle import PROPERTY_SEEDS, count_base_rows, get_findings, to_fraction

parametrize_seed = pytest.mark.parametrize("seed", PROPERTY_SEEDS, ids=format_seed_id)


@parametrize_seed
def test_example_is_visible_real_row_with_odds_of_4(seed):
    findings = get_findings(seed)
    example, (low, high) = findings.derivation, findings.dataset.inlier_range
    assert (to_fraction(example.x), example.label) in count_base_rows(findings)
    assert low <= example.x <= high
    assert math.exp(example.score.evaluate(example.x)) == approx(4)
    assert math.exp(example.score.evaluate(example.find_x_at_odds(2))) == approx(2, rel=1e-5)


@parametrize_seed
def test_score_follows_trend_and_leaves_both_bounds_in_inlier_range(seed):
    findings = get_findings(seed)
    score = findings.derivation.score
    assert score.slope * findings.fits.without_outlier.linear.slope >= 0
    min_score, max_score = sorted(map(score.evaluate, findings.dataset.inlier_range))
    assert min_score < 0 < 1 < max_score


@pytest.mark.parametrize("direction", [1, -1])
def test_sigmoid_saturates_at_both_ends_despite_isolated_far_row(direction):
    x = [direction * x_value for x_value in (*range(10), 19)]
    findings = BinaryFindings(build_lesson(x, [0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1]))
    assert findings.derivation.x == direction * 9
    min_score, max_score = sorted(map(findings.derivation.score.evaluate, (x[0], x[-1])))
    assert min_score < -3 and max_score > 3

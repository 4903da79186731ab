"""The default cost ratio, and the threshold at which the line's errors are counted."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import load_lesson
from tests.support.datasets import build_lesson


@pytest.mark.parametrize(
    ("min_logit", "max_logit", "cost_ratio"), [(-4, 4, 4), (-5, -1.75, 9), (0, 4, 0.25)]
)
def test_default_cost_ratio_places_boundary_among_rows(min_logit, max_logit, cost_ratio):
    x = np.linspace(min_logit, max_logit, 5000).round(4)
    y = np.random.default_rng(0).random(len(x)) < expit(x)
    assert BinaryFindings(build_lesson(x, y)).line.cost_ratio == approx(cost_ratio)


def test_error_threshold_misclassifies_a_row_of_a_separable_table():
    findings = BinaryFindings(load_lesson("spam"))
    line, x, y = findings.line, findings.dataset.x, findings.dataset.y
    predictions = np.polyval(np.polyfit(x, y, 1), x)
    for start in line.alternative_threshold, line.return_threshold:
        threshold = line.select_error_threshold(start)
        assert threshold != start and ((predictions > threshold) != y).any()

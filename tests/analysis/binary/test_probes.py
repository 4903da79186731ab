"""The x values that the film quotes are values that the feature can take."""

import numpy as np
import pytest

from analysis.binary.claims import BINARY_CLAIMS
from analysis.binary.findings import BinaryFindings
from analysis.binary.odds import OddsFindings
from tests.support.datasets import build_lesson

POSITIVE_COUNTS = 0, 0, 1, 4, 7, 10, 10


def build_findings(levels, positive_counts=POSITIVE_COUNTS):
    """Return the findings for 10 rows at each of `levels`."""
    y = [index < count for count in positive_counts for index in range(10)]
    return BinaryFindings(build_lesson(np.repeat(levels, 10), y))


@pytest.mark.parametrize(
    "levels",
    [range(1, 8), range(5, 75, 10), [0.5, 1, 1.5, 2, 2.5, 3, 3.5], [1, 2, 4, 7, 11, 16, 22]],
)
def test_probes_are_levels(levels):
    probes = build_findings(list(levels)).line.probes
    assert probes["inside"] and (probes["below"] or probes["above"])
    assert {x for x_values in probes.values() for x in x_values} <= set(levels)


@pytest.mark.parametrize("levels", [range(1, 8), range(5, 75, 10)])
def test_odds_steps_are_levels(levels):
    positions = OddsFindings(build_findings(list(levels))).step_positions
    assert len(positions) > 1 and set(positions) <= set(levels)


def test_impossible_probability_is_probed_at_a_row():
    findings = build_findings(range(1, 8))
    slope, intercept = np.polyfit(findings.dataset.x, findings.dataset.y, 1)
    assert intercept + slope < 0 < intercept + 2 * slope
    assert findings.line.comparison_probe == 1 and BINARY_CLAIMS["probes_row_outside"](findings)


def test_probe_beyond_the_data_is_not_a_row():
    findings = build_findings(range(21, 28), (1, 2, 4, 5, 6, 8, 9))
    assert BINARY_CLAIMS["probes_outside"](findings)
    assert not BINARY_CLAIMS["probes_row_outside"](findings)

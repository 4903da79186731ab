import numpy as np
import pytest

from analysis.binary.findings import BinaryFindings
from tests.support.datasets import build_lesson
from why_sigmoid.narration.script import Script


@pytest.mark.thorough
def test_script_handles_million_nearly_separable_rows():
    x = np.random.default_rng(0).normal(50, 12, 1_000_000).round(4)
    y = x > 55
    y[np.argsort(np.abs(x - 55))[:6]] ^= True
    findings = BinaryFindings(build_lesson(x, y))
    assert abs(findings.fits.all_rows.logistic.boundary - 55) < 0.001
    assert "1,000,000" in Script(findings).sentences["question.story"].text

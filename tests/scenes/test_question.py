"""The Question chapter's histograms, against reference values."""

import numpy as np
from pytest import approx

from scenes.question import Question
from scenes.stage.binary.marks import RowMarks
from tests.support.datasets import build_lesson
from tests.support.scene_capture import build_context, capture_scene
from tests.support.scene_checks.chart_reader import read_beat_end


def test_large_table_histograms_share_one_scale():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 30, 3000)
    y = rng.random(3000) < 0.1 + x / 60
    chart = read_beat_end(
        capture_scene(build_context(build_lesson(x, y)), scene=Question), "question.plot"
    )
    bin_counts, bar_heights = [], []
    for label, path in enumerate(chart.select_paths(RowMarks)):
        corners = path.curves[:, 0].reshape(-1, 4, 2)
        assert chart.map_x(corners[..., 0].mean(axis=1)) == approx(np.arange(30), abs=1e-6)
        bin_counts += np.bincount(x[y == label]).tolist()
        bar_heights += np.ptp(corners[..., 1], axis=1).tolist()
    assert bar_heights == approx(np.array(bin_counts) * max(bar_heights) / max(bin_counts))

"""The Threshold chapter's regions and errors, against reference values."""

import numpy as np
import pytest
from pytest import approx

from scenes.stage.binary.boundaries import ThresholdLine
from scenes.stage.binary.error_notes import ErrorNote
from scenes.stage.binary.marks import RowMarks
from scenes.stage.binary.regions import TintedRegions
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import join_text
from tests.support.scene_checks.film_captures import capture_film
from tests.support.scene_checks.reference_fits import fit_ols, get_table_arrays


@pytest.mark.parametrize("key", ["threshold.boundary", "question.hook", "sigmoid.own_boundary"])
def test_each_side_of_the_boundary_is_tinted_and_named(key):
    chart = read_beat_end(capture_film("loans"), key)
    tints = chart.select_paths(TintedRegions)
    for tint, class_name in zip(tints, ("repaid", "defaulted"), strict=True):
        assert np.abs(chart.map_x(tint.box[::2]) - chart.read_boundaries()).min() < 1e-6
        (name,) = (note[0] for note in chart.notes if f"predict “{class_name}”" in join_text(note))
        assert name.colour == tint.colour and tint.box[0] < name.centre[0] < tint.box[2]


@pytest.mark.parametrize("lesson", ["loans", "tumour-radius"])
def test_one_row_becomes_a_false_alarm_and_another_a_miss(lesson):
    capture, final_names = capture_film(lesson), set()
    x, y = get_table_arrays(capture)
    line = fit_ols(x, y)
    for chart in read_charts(capture, "threshold.slide", "threshold.slide_back"):
        threshold = chart.map_y(chart.select_paths(ThresholdLine)[0].box[1])
        marks = chart.read_marks(RowMarks)
        for paths in chart.group_paths(ErrorNote):
            (ring,) = (path for path in paths if path.role == "mark")
            index = np.abs(marks[:, :2] - chart.map_point(ring.centre)).sum(axis=1).argmin()
            assert marks[index, :2] == approx(chart.map_point(ring.centre), abs=1e-6)
            row_x, label = x[np.lexsort((x, y))][index], int(marks[index, 2])
            assert label != (line(row_x) > threshold)
            if chart.snapshot.is_beat_end:
                assert join_text(paths) == ("false alarm", "miss")[label]
                final_names.add(join_text(paths))
    assert final_names == {"false alarm", "miss"}


def test_threshold_change_trades_false_negatives_for_false_positives():
    count_notes = [
        [text for text in map(join_text, chart.notes) if "false alarm" in text or "miss" in text]
        for chart in read_charts(capture_film("loans"), "threshold.costs")
    ]
    count_notes = [texts for texts in count_notes if len(texts) == 2]
    assert count_notes[0] == ["0 false alarms", "1 miss"]
    assert count_notes[-1] == ["1 false alarm", "0 misses"]

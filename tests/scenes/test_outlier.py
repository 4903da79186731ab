"""The Outlier chapter's refits and boundaries, against reference values."""

import numpy as np
from pytest import approx

from scenes.stage.binary.outlier_marks import OutlierMarker
from tests.support.scene_capture import capture_beats
from tests.support.scene_checks.chart_reader import read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import assert_text_shows, join_text
from tests.support.scene_checks.film_captures import capture_film
from tests.support.scene_checks.reference_fits import DEFAULTED, INCOME, fit_ols


def test_loan_boundary_shift_matches_statsmodels():
    capture = capture_film("loans")
    base_line, refitted_line = fit_ols(INCOME, DEFAULTED), fit_ols([*INCOME, 500], [*DEFAULTED, 0])
    for key, line, expected_texts in (
        ("question.hook", base_line, ["$57.3k", "8 of 8"]),
        ("question.hook_newcomer", base_line, ["$57.3k", "9 of 9", "$500k"]),
        ("question.hook_falls", refitted_line, ["−$6.6k", "6 of 9"]),
        ("outlier.stretch", base_line, ["$57.3k"]),
        ("outlier.jump", refitted_line, ["−$6.6k", "was $57.3k"]),
        ("outlier.damage", refitted_line, ["−$6.6k", "now approved 3 was 0"]),
    ):
        chart = read_beat_end(capture, key)
        assert chart.read_boundaries() == approx((line - 0.5).roots())
        note_texts = " | ".join(map(join_text, chart.notes))
        assert [text for text in expected_texts if text not in note_texts] == [], note_texts
    assert read_beat_end(capture, "outlier.jump").read_marks(OutlierMarker) == approx(
        np.array([[500, 0, 0, 0]])
    )


def test_outlier_drag_refits_on_every_frame():
    outlier_positions, keys = set(), ("outlier.quiet", "outlier.drag")
    for chart in read_charts(capture_beats(*keys, samples_per_animation=12), *keys):
        ((outlier_x, _, label, _),) = chart.read_marks(OutlierMarker)
        line = fit_ols([*INCOME, outlier_x], [*DEFAULTED, label])
        assert chart.line.y == approx(line(chart.line.x), abs=1e-6)
        assert_text_shows(chart.find_note_text("boundary"), *(line - 0.5).roots())
        outlier_positions.add(round(outlier_x))
    assert len(outlier_positions) > 20

"""Custom shapes and notes, built only from the names that `scenes.stage` exports."""

import numpy as np
from pytest import approx

from scenes.stage import LessonChart, Note, NoteRow, Shape, build_circle, build_polyline
from tests.support.scene_capture import capture_snapshot
from tests.support.scene_checks.chart_reader import ChartReader
from tests.support.scene_checks.reference_fits import DEFAULTED, INCOME, fit_ols
from why_sigmoid.style.themes import THEMES
from why_sigmoid.video.manim_config import use_default_config


def test_custom_shapes_and_note_follow_refitted_line():
    with use_default_config(pixel_size=(640, 360)):
        chart = LessonChart("loans")

        def get_anchor(transform):
            return transform.map_point(60, chart.model().evaluate(60))

        def build_ring(transform, _):
            return build_circle(get_anchor(transform), 0.1)

        def build_stem(transform, _):
            return build_polyline(transform.map_point(60, 0), get_anchor(transform))

        ring, stem = (
            Shape(chart, build_path, chart.model, colour="#FFFFFF", stroke_width=3)
            for build_path in (build_ring, build_stem)
        )
        row = NoteRow(lambda: f"{chart.model().evaluate(60):.0%}")
        mobjects = [chart, ring, stem, Note(chart, get_anchor, row, colour="#FFFFFF")]
        snapshots = [capture_snapshot(mobjects)]
        chart.outlier_x.set_value(500)
        for mobject in mobjects:
            mobject.update()
        snapshots.append(capture_snapshot(mobjects))

    lines = fit_ols(INCOME, DEFAULTED), fit_ols([*INCOME, 500], [*DEFAULTED, 0])
    for snapshot, line, expected_text in zip(snapshots, lines, ("46%", "41%"), strict=True):
        chart_reader = ChartReader(snapshot, THEMES["dark"])
        ring_path, stem_path = snapshot.select_shapes(Shape)
        assert chart_reader.find_note_text("%") == expected_text
        assert chart_reader.map_point(ring_path.centre) == approx((60, line(60)))
        assert np.column_stack(chart_reader.map_point(stem_path.endpoints)) == approx(
            np.array([(60, 0), (60, line(60))]), abs=1e-6
        )

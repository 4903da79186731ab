"""Copies of a `LessonChart`, and its colours on Manim's background."""

import numpy as np
import pytest
from manim import LEFT, RIGHT, WHITE, Camera, Dot, VGroup, config

from analysis.errors import InputError
from scenes.stage import LessonChart
from why_sigmoid.style.themes import THEMES
from why_sigmoid.video.manim_config import use_default_config
from why_sigmoid.video.mobjects import compute_fingerprint


@pytest.fixture(autouse=True)
def default_config():
    with use_default_config(pixel_size=(640, 360)):
        yield


def fingerprint_chart(chart):
    return compute_fingerprint(chart.update().family_members_with_points())


@pytest.mark.parametrize("copy_chart", [LessonChart.copy, lambda chart: VGroup(chart).copy()[0]])
def test_copy_has_same_state_and_own_trackers(copy_chart):
    chart = LessonChart("loans").scale(0.45).to_edge(LEFT)
    chart.outlier_x.set_value(200)
    chart.remove(chart.walls).add(chart.level, Dot()).line.set_opacity(0.5)
    initial_fingerprint = fingerprint_chart(chart)
    chart_copy = copy_chart(chart)
    assert fingerprint_chart(chart_copy) == initial_fingerprint

    chart_copy.outlier_x.set_value(500)
    moved_fingerprint = fingerprint_chart(chart_copy)
    assert fingerprint_chart(chart) == initial_fingerprint != moved_fingerprint
    chart.outlier_x.set_value(500)
    assert fingerprint_chart(chart) == moved_fingerprint
    chart.shift(RIGHT).threshold.set_value(0.3)
    assert fingerprint_chart(chart_copy) == moved_fingerprint


def test_animation_endpoints_share_trackers():
    chart = LessonChart("loans")
    animation = chart.animate.shift(RIGHT).build()
    animation.begin()
    assert (
        animation.starting_mobject.outlier_x is animation.target_copy.outlier_x is chart.outlier_x
    )


def test_theme_suits_configured_background():
    with pytest.raises(InputError, match=r"config\.background_color"):
        LessonChart("loans", theme="light")
    config.background_color = WHITE
    assert LessonChart("loans").colours.ink == THEMES["light"].ink


def test_transparent_render_has_no_opaque_background():
    config.transparent = True
    camera = Camera()
    camera.capture_mobjects([LessonChart("loans")])
    assert not np.all(camera.pixel_array == (0, 0, 0, 255), axis=2).any()

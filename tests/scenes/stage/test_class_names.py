"""The placement of class names, on the class axis and in the decision regions."""

import pytest

from scenes.stage import LessonChart
from scenes.stage.binary.regions import TintedRegions
from why_sigmoid.video.manim_config import use_default_config


@pytest.fixture
def chart():
    with use_default_config(pixel_size=(640, 360)):
        yield LessonChart("loans")


@pytest.mark.parametrize(("y_min", "is_below_wall"), [(-0.5, True), (-0.05, False)])
def test_class_name_is_inside_the_walls_only_without_space_outside(chart, y_min, is_below_wall):
    chart.view.set_value(chart.view.get_value()._replace(y_min=y_min))
    lines = chart.classes._build_label_lines(chart.transform, 0, 0)
    (name,) = (line for line in lines if line.text == "repaid")
    assert (name.position[1] < chart.transform.map_y(0.0)) == is_below_wall


@pytest.mark.parametrize(("y", "is_visible"), [(0.9, True), (1.2, False), (-0.2, False)])
def test_region_name_is_hidden_beyond_a_wall(chart, y, is_visible):
    note = TintedRegions(chart, chart.model).name_notes[0]
    note.offset.set_value(1j * (chart.transform.map_y(y) - note.compute_preferred_centre()[1]))
    assert any(note.update().layout.lines) == is_visible

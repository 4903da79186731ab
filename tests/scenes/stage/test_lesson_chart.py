"""`LessonChart` in a plain Manim scene, and custom animations in a chapter."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

from tests.support.scene_capture import PIXELS_PER_UNIT, build_context, capture_scene
from why_sigmoid.video.manim_config import use_default_config

# isort: split
from manim import LEFT, RIGHT, UP, CairoRenderer, Circumscribe, Dot, FadeIn, FadeOut, Scene

from analysis.errors import InputError
from scenes.outlier import Outlier
from scenes.stage import LessonChart
from scenes.stage.binary.boundaries import BoundaryMarker
from scenes.stage.binary.marks import RowMarks
from scenes.stage.binary.outlier_marks import OutlierMarker
from scenes.stage.chapter import Chapter
from scenes.stage.core.curves import ModelCurve
from tests.support.scene_capture import capture_snapshot
from tests.support.scene_checks.chart_reader import ChartReader, read_beat_end, read_charts
from tests.support.scene_checks.drawn_text import assert_text_shows
from tests.support.scene_checks.reference_fits import DEFAULTED, INCOME
from why_sigmoid.style.themes import THEMES
from why_sigmoid.video.pipeline.dry_run import dry_run_film
from why_sigmoid.video.scene import beat

FRAME_RATE = 5


class PlainSceneExample(Scene):
    def construct(self):
        chart = LessonChart("loans").scale(0.7).to_edge(LEFT)  # rows, walls, line and boundary
        self.play(FadeIn(chart))
        self.play(chart.outlier_x.animate.set_value(500), run_time=3)  # refits on every frame
        self.add(Dot(chart.c2p(45, 0.5)))
        self.play(FadeOut(chart.line))
        self.wait(2)


class ExtendedChapterExample(Outlier):
    def tell(self):
        super().tell()
        with self.say("So the boundary ends at {new_boundary}."):  # captioned, spoken and cached
            self.play(Circumscribe(self.stage.boundary, run_time=4))
            self.wait(3)


def render_with_cairo(scene_class):
    """Render `scene_class` with Manim's `CairoRenderer`, and return (scene, charts, frames).

    Per frame, `charts` has a `ChartReader` (an empty list if nothing is visible) and `frames` has a
    640×360 pixel array.
    """

    class RecordingRenderer(CairoRenderer):
        def add_frame(self, frame, num_frames=1):
            snapshot = capture_snapshot(scene.mobjects)
            chart = snapshot.visible_paths and ChartReader(snapshot, THEMES["dark"])
            charts.extend([chart] * num_frames)
            frames.extend([frame] * num_frames)

        def scene_finished(self, scene):
            self.file_writer.abort_encode_jobs()

    charts, frames = [], []
    with use_default_config(pixel_size=(640, 360), frame_rate=FRAME_RATE, use_cache=False):
        scene = scene_class(RecordingRenderer())
        scene.render()
    return scene, charts, frames


def render_plain_scene(play_animations):
    def construct(scene):
        scene.add(chart := LessonChart("loans"))
        scene.wait(1 / FRAME_RATE)
        play_animations(scene, chart)
        scene.wait(1 / FRAME_RATE)

    return render_with_cairo(type("Plain", (Scene,), {"construct": construct}))[1]


def assert_line_is_refitted(chart):
    """Assert that the line, if drawn, and the boundary note of `chart` match the least-squares fit
    that includes any drawn outlier.

    Return the outlier's x, or the last `INCOME` value if there is no outlier.
    """
    outlier_marks = chart.read_marks(OutlierMarker)
    x, y = [*INCOME, *outlier_marks[:, 0]], [*DEFAULTED, *outlier_marks[:, 2]]
    intercept, slope = sm.OLS(y, sm.add_constant(x)).fit().params
    if chart.line:
        assert chart.line.y == approx(intercept + slope * chart.line.x, abs=1e-6)
    assert_text_shows(chart.find_note_text("boundary"), (0.5 - intercept) / slope)
    assert np.sort(chart.read_marks(RowMarks)[:, 0]) == approx(INCOME, abs=4)
    return x[-1]


def measure_chart_width(chart):
    return np.ptp(np.concatenate([wall.endpoints[:, 0] for wall in chart.walls]))


def test_lesson_chart_refits_in_plain_scene():
    scene, charts, frames = render_with_cairo(PlainSceneExample)
    assert len(charts) == FRAME_RATE * (1 + 3 + 1 + 2)
    assert (
        frames[0][..., :3].max() == 0 < frames[2][..., :3].max() < frames[FRAME_RATE][..., :3].max()
    )
    outlier_positions = [assert_line_is_refitted(chart) for chart in charts[FRAME_RATE + 1 :]]
    assert len(set(np.round(outlier_positions))) > 12 and outlier_positions[-1] == approx(500)
    chart_before_fade, last_chart = charts[4 * FRAME_RATE], charts[-1]
    assert chart_before_fade.line and not last_chart.line and last_chart.find_note_text("−$6.6k")
    assert min(path.box[0] for path in charts[FRAME_RATE].paths) == approx(
        0.5 * PIXELS_PER_UNIT, abs=2
    )
    (dot,) = (mobject for mobject in scene.mobjects if isinstance(mobject, Dot))
    assert last_chart.map_point(dot.get_center()[:2] * PIXELS_PER_UNIT + (960, 540)) == approx(
        (45, 0.5)
    )

    def count_yellow_pixels(frame):
        return np.sum(np.abs(frame[..., :3] - np.array([0xF6, 0xE4, 0x5E])).max(axis=2) < 60)

    assert count_yellow_pixels(frames[4 * FRAME_RATE]) > count_yellow_pixels(frames[-1]) + 100 > 150


def test_say_appends_custom_beat_to_chapter():
    capture = capture_scene(build_context(), scene=ExtendedChapterExample)
    *scripted_beats, custom_beat = capture.timeline.beats
    assert [scripted_beat.key for scripted_beat in scripted_beats] == [
        key for key in capture.context.script.sentences if "outlier." in key
    ]
    assert custom_beat.sentence == custom_beat.cues[0].text == "So the boundary ends at −$6.6k."
    assert custom_beat.end - custom_beat.start == approx(4 + 3 + 1.2, abs=0.1)
    assert capture.animated_frame_counts[custom_beat.key] == 4 * 60
    assert (
        read_beat_end(capture, custom_beat.key).read_boundaries()
        == read_beat_end(capture, scripted_beats[-1].key).read_boundaries()
    )


def test_lesson_chart_refits_while_scaled_and_shifted():
    def play_animations(scene, chart):
        outlier_animation = chart.outlier_x.animate.set_value(500)
        scene.play(outlier_animation, chart.animate.scale(0.5).shift(2 * RIGHT), run_time=2)

    first_chart, *charts = render_plain_scene(play_animations)
    assert len({round(assert_line_is_refitted(chart)) for chart in charts[1:]}) > 8
    chart_widths = [measure_chart_width(chart) for chart in charts]
    assert chart_widths == sorted(chart_widths, reverse=True) and len(set(chart_widths)) > 8
    assert chart_widths[-1] == approx(measure_chart_width(first_chart) / 2)
    assert charts[-1].walls[0].centre[0] > first_chart.walls[0].centre[0] + 1.5 * PIXELS_PER_UNIT


@pytest.mark.parametrize("slice_step", [1, -1])
def test_lesson_chart_refits_while_fading(slice_step):
    def play_animations(scene, chart):
        scene.play(
            *[chart.outlier_x.animate.set_value(300), FadeOut(chart)][::slice_step], run_time=2
        )
        scene.wait(1 / FRAME_RATE)
        scene.play(
            *[chart.outlier_x.animate.set_value(500), FadeIn(chart)][::slice_step], run_time=2
        )

    first_chart, *charts = render_plain_scene(play_animations)
    assert not charts[2 * FRAME_RATE]
    visible_charts = [chart for chart in charts[2:] if chart and chart.paths[0].opacity > 0.1]
    outlier_positions = [assert_line_is_refitted(chart) for chart in visible_charts]
    assert len(set(np.round(outlier_positions))) > 8 and outlier_positions[-1] == approx(500)
    assert {path.opacity for path in charts[-1].paths} == {
        path.opacity for path in first_chart.paths
    }


@pytest.mark.parametrize(
    ("part_name", "part_class"),
    [("line", ModelCurve), ("rows", RowMarks), ("boundary", BoundaryMarker)],
)
def test_fading_one_part_keeps_other_parts_updating(part_name, part_class):
    def play_animations(scene, chart):
        scene.play(FadeOut(getattr(chart, part_name)))
        scene.play(chart.outlier_x.animate.set_value(500))
        scene.wait(1 / FRAME_RATE)
        scene.play(FadeIn(getattr(chart, part_name)))

    first_chart, *charts = render_plain_scene(play_animations)
    chart_without_part = charts[2 * FRAME_RATE]
    assert first_chart.select_paths(part_class) and not chart_without_part.select_paths(part_class)
    expected_curves = [
        path.curves for path in charts[-1].paths if not path.find_ancestor(part_class)
    ]
    assert all(
        np.allclose(actual.curves, expected)
        for actual, expected in zip(chart_without_part.paths, expected_curves, strict=True)
    )
    assert assert_line_is_refitted(charts[-1]) == approx(500)


def build_chapter_class(*step_functions):
    def tell(chapter):
        chapter.add(chapter.stage.line, chapter.stage.boundary)
        for run_step in step_functions:
            with chapter.say("And so."):
                chapter.play(*run_step(chapter.stage))

    return type("CustomChapter", (Chapter,), {"tell": tell})


def test_chapter_stage_moves_and_fades_as_group():
    scene = build_chapter_class(
        lambda stage: [stage.animate.shift(0 * UP)],
        lambda stage: [stage.animate.scale(0.5).shift(UP)],
        lambda stage: [FadeOut(stage)],
        lambda stage: [FadeIn(stage)],
        lambda stage: [stage.pull.animate.set_value(0.2), FadeOut(stage.rows)],
    )
    capture = capture_scene(build_context(), samples_per_animation=2, scene=scene)
    beat_keys = list(capture.beat_ends)
    first_chart, scaled_chart, restored_chart, last_chart = (
        read_beat_end(capture, beat_keys[index]) for index in (0, 1, 3, 4)
    )
    assert (
        measure_chart_width(scaled_chart)
        == measure_chart_width(restored_chart)
        == approx(measure_chart_width(first_chart) / 2)
    )
    assert capture.beat_ends[beat_keys[2]].visible_paths == []
    assert [path.opacity for path in restored_chart.paths] == [
        path.opacity for path in first_chart.paths
    ]
    animated_charts = read_charts(capture, *beat_keys[:4])
    assert len(animated_charts) > 8 and all(map(assert_line_is_refitted, animated_charts))
    assert (
        not last_chart.select_paths(RowMarks)
        and last_chart.read_boundaries()[0] < first_chart.read_boundaries()[0] - 1
    )
    assert last_chart.line.evaluate(last_chart.read_boundaries()[0]) == approx(0.5)


def test_unknown_beat_key_raises_with_suggestion():
    scene_class = type("Misspelt", (Outlier,), {"tell": beat("jumb")(id)})
    with pytest.raises(InputError, match=r"Did you mean 'outlier\.jump'"):
        dry_run_film(build_context(), scene_class=scene_class)
    with pytest.raises(InputError, match=r"Did you mean 'walls\.clip'"):
        dry_run_film(build_context(skip=["walls.clop"]))

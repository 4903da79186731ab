"""Manim code in a chapter produces the same frames as in a plain `Scene`."""

import numpy as np
import pytest
from manim import (
    BLUE,
    DOWN,
    LEFT,
    RED,
    RIGHT,
    UP,
    Axes,
    CairoRenderer,
    Circle,
    Circumscribe,
    Create,
    Dot,
    FadeIn,
    FadeOut,
    ImageMobject,
    LaggedStart,
    Line,
    PointCloudDot,
    Rotate,
    Scene,
    Square,
    Succession,
    Text,
    TracedPath,
    Transform,
    Triangle,
    ValueTracker,
    Write,
    always_redraw,
    there_and_back,
)

from tests.support.scene_capture import build_context
from tests.support.video_files import convert_to_rgb, decode_frames
from tests.why_sigmoid.video.renderers.test_canvas import PIXEL_TOLERANCE
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.manim_config import use_default_config, use_lesson_frame
from why_sigmoid.video.pipeline.render_pipeline import encode_film
from why_sigmoid.video.pipeline.worker_pool import WorkerPool
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.scene import NarratedScene

SIZE, FRAME_RATE = (320, 180), 8
"""Eighths of a second are exact in binary, so Manim's own rounding adds no frame."""


def play_mixed_durations(scene):
    square = Square(color=RED, stroke_width=30)
    scene.play(Create(square, run_time=4), FadeIn(Dot(UP), run_time=0.5))
    scene.wait(3)
    scene.play(square.animate(rate_func=there_and_back).shift([9, 0, 0]), run_time=1.5)
    scene.play(Circumscribe(square, run_time=2))
    scene.play(Transform(square, Circle(fill_opacity=1).set_color([RED, BLUE])))


def play_animation_groups(scene):
    dots = [Dot(x * RIGHT, radius=0.4) for x in range(3)]
    scene.play(LaggedStart(*map(FadeIn, dots), lag_ratio=0.5))
    scene.play(Succession(dots[0].animate.shift(UP), FadeOut(dots[1]), Rotate(Square(), 1)))


def play_layer_changes(scene):
    front_square, circle = Square(color=BLUE, fill_opacity=1), Circle(fill_opacity=0.8).shift(LEFT)
    scene.add_foreground_mobject(front_square)
    scene.add(circle, Triangle(fill_opacity=1).scale(2).set_z_index(-1))
    scene.play(circle.animate.shift(RIGHT))
    scene.remove_foreground_mobject(front_square)
    scene.bring_to_back(front_square)
    scene.wait(0.5)


def play_tracker_updaters(scene):
    tracker, axes = ValueTracker(1), Axes((0, 4), (0, 4))
    dot = Dot(radius=0.3).add_updater(
        lambda mobject: mobject.move_to(axes.c2p(tracker.get_value(), 2)), call_updater=True
    )
    scene.add(axes, dot, always_redraw(lambda: Line(axes.c2p(0, 0), dot.get_center())))
    scene.play(tracker.animate.set_value(3), run_time=2)
    scene.wait()


def play_time_based_updaters(scene):
    dot = Dot(3 * LEFT).add_updater(lambda mobject, dt: mobject.shift(dt * RIGHT))
    scene.add(dot, TracedPath(dot.get_center, stroke_width=20))
    scene.wait(1.5)
    scene.play(FadeIn(Square()))
    scene.wait_until(lambda: dot.get_x() > 0.3)
    scene.pause(0.5)


def play_bitmaps_and_text(scene):
    image = ImageMobject(np.random.default_rng(0).integers(0, 256, (4, 6, 4), np.uint8))
    scene.add(Square(fill_opacity=1))
    scene.play(FadeIn(image.set(height=3)), Write(Text("Ordinary").to_edge(DOWN), run_time=1))
    scene.play(image.animate.shift(LEFT), Rotate(PointCloudDot(2 * UP), 1))
    scene.play(Create(Circle()))
    scene.play(FadeOut(image))


def play_frame_counting_updater(scene):
    square = Square(fill_opacity=1).add_updater(lambda mobject: mobject.shift(0.2 * RIGHT))
    scene.add(square.shift(5 * LEFT))
    scene.play(FadeIn(Dot(2 * UP)), run_time=2)


def render_stock_frames(construct):
    class CapturingRenderer(CairoRenderer):
        def add_frame(self, frame, num_frames=1):
            captured_frames.extend([frame] * num_frames)

        def scene_finished(self, scene):
            self.file_writer.abort_encode_jobs()

    captured_frames = []
    with (
        use_default_config(pixel_size=SIZE, frame_rate=FRAME_RATE, use_cache=False),
        use_lesson_frame(build_context()),
    ):
        type("Plain", (Scene,), {"construct": construct})(CapturingRenderer()).render()
    return np.array(captured_frames, np.int16)


def create_chapter_class(construct):
    return type("Own", (NarratedScene,), {"construct": construct})


@pytest.mark.parametrize(
    "construct",
    [
        play_mixed_durations,
        play_animation_groups,
        play_layer_changes,
        play_tracker_updaters,
        play_time_based_updaters,
        play_bitmaps_and_text,
    ],
)
def test_chapter_frames_match_stock_manim(construct):
    class CapturingRenderer(ChapterRenderer):
        def select_frames(self, frame_count):
            return range(frame_count)

        def capture_frame(self, scene, repeat_count):
            self.draw_frame(scene)
            captured_frames.extend([self.get_frame()] * repeat_count)

    captured_frames, context = [], build_context(captions="none")
    with use_default_config(pixel_size=SIZE, frame_rate=FRAME_RATE), use_lesson_frame(context):
        CapturingRenderer(
            *select_chapters(create_chapter_class(construct), context), context
        ).run_chapter()
    expected_frames = render_stock_frames(construct)
    assert len(captured_frames) == len(expected_frames) >= 12
    assert np.abs(expected_frames - captured_frames).max() <= PIXEL_TOLERANCE


def render_and_decode(construct, path):
    with use_default_config(pixel_size=SIZE, frame_rate=FRAME_RATE), WorkerPool() as pool:
        encode_film(
            create_chapter_class(construct), build_context(captions="none"), pool
        ).write_file(path)
    return np.array([convert_to_rgb(frame) for frame in decode_frames(path)])


def test_frame_counting_updater_is_continuous_across_beats_and_cached(
    tmp_path, encoded_shots, capsys
):
    def construct(scene):
        play_frame_counting_updater(scene)
        for _ in range(2):
            with scene.say("On."):
                scene.play(FadeIn(Dot(2 * UP)), run_time=1)

    video_frames = render_and_decode(construct, tmp_path / "first.mp4")
    assert "builds on the last" in capsys.readouterr().err
    left_edges = (video_frames[:, SIZE[1] // 2, :, 0] > 128).argmax(axis=1)
    assert np.diff(left_edges).min() >= 0 and np.diff(left_edges).max() <= 15
    assert left_edges[-1] - left_edges[0] >= 31 * 0.2 * SIZE[1] / 8
    encoded_shots.clear()
    assert (
        np.array_equal(render_and_decode(construct, tmp_path / "second.mp4"), video_frames)
        and not encoded_shots
    )


def test_unseeded_random_values_are_consistent_across_shots(tmp_path):
    def construct(scene):
        scene.add(Square(fill_opacity=1).shift(np.random.default_rng().uniform(-5, 5) * RIGHT))
        for _ in range(30):
            with scene.say("Still."):
                scene.wait(0.25, frozen_frame=False)

    video_frames = render_and_decode(construct, tmp_path / "film.mp4")
    assert np.ptp((video_frames[:, SIZE[1] // 2, :, 0] > 128).argmax(axis=1)) == 0

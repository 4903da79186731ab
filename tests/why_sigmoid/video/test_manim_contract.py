"""Contract tests for the Manim internals that the project uses. Check them after an upgrade."""

import inspect
import math

import cairo
import numpy as np
import pytest
from manim import (
    Animation,
    AnimationGroup,
    CairoRenderer,
    Camera,
    FadeIn,
    FadeOut,
    ImageMobject,
    Mobject,
    Scene,
    Square,
    ValueTracker,
    VGroup,
    VMobject,
    Wait,
    config,
    linear,
)
from manim._config.utils import config_file_paths
from manim.constants import QUALITIES
from manim.scene.scene_file_writer import SceneFileWriter
from manim.utils.exceptions import EndSceneEarlyException

from why_sigmoid.video.manim_config import use_default_config


@pytest.fixture(autouse=True)
def default_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with use_default_config("l"):
        yield


def test_scene_delegates_play_and_finish_to_renderer():
    calls = []

    class SpyRenderer(CairoRenderer):
        def play(self, scene, *args, **kwargs):
            calls.append((type(args[0]), kwargs))
            self.time = 5

        def scene_finished(self, scene):
            calls.append(scene.time)

    class SingleWaitScene(Scene):
        def construct(self):
            self.play(Wait(), run_time=2)

    SingleWaitScene(SpyRenderer()).render()
    assert calls == [(Wait, {"run_time": 2}), 5]


def test_play_can_be_stepped_with_update_to_time():
    calls, scene = [], Scene()

    class LoggingAnimation(Animation):
        def interpolate(self, alpha):
            calls.append(alpha)

    mobject = Mobject().add_updater(lambda _: calls.append("updater"))
    scene.compile_animation_data(
        LoggingAnimation(mobject, suspend_mobject_updating=False), run_time=2
    )
    (animation,) = scene.animations
    animation._setup_scene(scene)
    animation.begin()
    scene.update_to_time(0.5)
    animation.finish()
    animation.clean_up_from_scene(scene)
    assert calls == [0, "updater", 0.25, "updater", 1]
    assert scene.duration == 2 and not scene.is_current_animation_frozen_frame()


def test_wait_is_frozen_frame_with_time_independent_updaters():
    scene = Scene().add(Mobject().add_updater(lambda _: None))
    scene.compile_animation_data(Wait())
    assert scene.is_current_animation_frozen_frame()


def test_update_skipping_status_applies_animation_range():
    assert (config.from_animation_number, config.upto_animation_number) == (0, math.inf)
    config.from_animation_number, config.upto_animation_number = 1, 1
    renderer = Scene().renderer
    renderer.update_skipping_status()
    assert renderer.skip_animations
    renderer.num_plays = 2
    with pytest.raises(EndSceneEarlyException):
        renderer.update_skipping_status()


def test_camera_paints_external_path_into_rgba_array():
    camera, square = Camera(), Square(fill_opacity=1, color="#FF8000")
    cairo_context = camera.get_cairo_context(camera.pixel_array)
    assert isinstance(cairo_context, cairo.Context)
    assert cairo_context.user_to_device(0, 0) == (427, 240)
    cairo_context.rectangle(-1, -1, 2, 2)
    camera.apply_fill(cairo_context, square)
    camera.apply_stroke(cairo_context, square)
    assert camera.pixel_array[240, 427].tolist() == [255, 128, 0, 255]
    assert (
        cairo_context.get_line_width()
        == square.stroke_width * camera.cairo_line_width_multiple
        == 0.04
    )


def test_background_change_replaces_background_but_not_pixel_array():
    camera = Camera()
    background, pixels = camera.background, camera.pixel_array
    camera.background_color = camera.background_color.invert()
    camera.reset()
    assert camera.background is not background and camera.pixel_array is pixels


def test_vmobject_stores_cubic_curves_and_rgba_rows():
    square = Square()
    assert square.points.shape == (16, 3)
    assert np.shape([square.fill_rgbas, square.stroke_rgbas, square.background_stroke_rgbas]) == (
        3,
        1,
        4,
    )
    assert (square.background_image, square.background_stroke_width) == (None, 0)


def test_file_writer_plans_paths_and_sections_without_writing(tmp_path):
    config.save_sections = True
    scene = Scene()
    writer = scene.renderer.file_writer
    assert (writer.video_encoder.width, writer.video_encoder.frame_rate) == (854, 15)
    assert writer.movie_file_path.name == "Scene.mp4" and not writer.output_spec.is_gif
    scene.next_section("dropped")
    scene.next_section("kept")
    writer.sections[-1].partial_movie_files.append(None)
    scene.next_section("last")
    assert [section.name for section in writer.sections] == ["kept", "last"]
    assert writer.sections[0].video.endswith("kept.mp4")
    assert writer.output_plan.section_index.parent == writer.sections_output_dir
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("add_partial_movie_file", ["hash_animation"]),
        ("begin_animation", ["allow_write", "animation_index", "file_path"]),
        ("write_frame", ["pixels", "repeat"]),
        ("end_animation", ["allow_write"]),
        ("add_sound", ["sound_file", "time", "gain", "kwargs"]),
        ("print_file_ready_message", ["file_path"]),
    ],
)
def test_file_writer_method_signatures_are_unchanged(method, parameters):
    assert list(inspect.signature(getattr(SceneFileWriter, method)).parameters)[1:] == parameters


def test_default_config_path_and_quality_presets_are_unchanged():
    assert config_file_paths()[0].name == "default.cfg"
    height_by_flag = {
        preset["flag"]: preset["pixel_height"] for preset in QUALITIES.values() if preset["flag"]
    }
    assert height_by_flag == {"l": 480, "m": 720, "h": 1080, "p": 1440, "k": 2160}


# The remaining tests cover the internals that scenes/stage uses or overrides.


def test_compile_animations_builds_animations_and_applies_keywords():
    scene, tracker = Scene(), ValueTracker(0)
    animations = scene.compile_animations(tracker.animate.set_value(1), Wait(), run_time=3)
    assert isinstance(animations, list) and animations[0].mobject is tracker
    assert [animation.run_time for animation in animations] == [3, 3]
    assert scene.get_run_time([*animations, Wait(5)]) == 5
    assert scene.compile_animations(*animations) == animations


def test_stock_renderer_advances_every_frame_through_update_to_time():
    update_times, tracker = [], ValueTracker(0)

    class RecordingScene(Scene):
        def update_to_time(self, t):
            assert [animation.mobject for animation in self.animations] == [tracker]
            update_times.append(t)

    config.dry_run = True
    RecordingScene().play(tracker.animate.set_value(1), run_time=0.2)
    assert update_times == pytest.approx([0, 1 / 15, 2 / 15])


def test_update_to_time_runs_animations_in_order_and_then_updaters():
    calls, scene = [], Scene()

    class LoggingAnimation(Animation):
        def interpolate(self, alpha):
            calls.append((self.name, alpha))

    scene.add(Mobject().add_updater(lambda _: calls.append("mobject updater")))
    scene.add_updater(lambda dt: calls.append("scene updater"))
    scene.compile_animation_data(
        LoggingAnimation(Mobject(), name="first", run_time=2),
        LoggingAnimation(Mobject(), name="second", run_time=4),
    )
    scene.begin_animations()
    calls.clear()
    scene.update_to_time(1)
    assert calls == [("first", 0.5), ("second", 0.25), "mobject updater", "scene updater"]
    assert len(scene.updaters) == 1


def test_update_mobjects_calls_update_on_every_family_member():
    updated_mobjects = []

    class LoggingMobject(VMobject):
        def update(self, dt=0, recursive=True):
            updated_mobjects.append((self.updating_suspended, self.updaters))
            return self

    member = LoggingMobject().add_updater(updater := lambda _: None)
    scene = Scene().add(VGroup(member))
    scene.update_mobjects(0)
    member.suspend_updating()
    scene.update_mobjects(0)
    assert updated_mobjects == [(False, [updater]), (True, [updater])]


def test_introducer_and_remover_go_through_scene_add_and_remove():
    calls, square = [], Square()

    class RecordingScene(Scene):
        def add(self, *mobjects):
            calls.append(("add", *mobjects))
            return super().add(*mobjects)

        def remove(self, *mobjects):
            calls.append(("remove", *mobjects))
            return super().remove(*mobjects)

    scene, remover = RecordingScene(), Animation(square, remover=True)
    Animation(square, introducer=True)._setup_scene(scene)
    remover.clean_up_from_scene(scene)
    assert calls == [("add", square), ("remove", square)] and remover.remover is True


def test_animation_group_exposes_its_introducers_and_removers():
    fade_in, fade_out = AnimationGroup(FadeIn(Square()), FadeOut(Square())).animations
    assert (fade_in.is_introducer(), fade_in.is_remover()) == (True, False)
    assert (fade_out.is_introducer(), fade_out.is_remover()) == (False, True)


def test_begin_creates_starting_mobject_before_first_interpolation():
    calls = []

    class LoggingAnimation(Animation):
        def create_starting_mobject(self):
            calls.append("create")
            return Mobject()

        def interpolate(self, alpha):
            calls.append(alpha)

    LoggingAnimation(Square()).begin()
    assert calls == ["create", 0]


def test_animate_calls_interpolate_with_start_and_target_copies():
    calls = []

    class LoggingTracker(ValueTracker):
        def interpolate(self, start, target, alpha, path_func=None):
            calls.append((start.get_value(), target.get_value(), alpha))
            return self

    animation = LoggingTracker(2).animate.set_value(6).build().set_rate_func(linear)
    animation.begin()
    animation.interpolate(0.25)
    assert calls == [(2, 6, 0), (2, 6, 0.25)]


def test_tracker_animation_can_be_previewed_and_then_replayed():
    tracker = ValueTracker(2)
    animation = tracker.animate.set_value(6).build().set_rate_func(linear)
    animation.begin()
    animation.finish()
    assert tracker.get_value() == 6
    tracker.set_value(2)
    animation.begin()
    animation.interpolate(0.5)
    assert tracker.get_value() == 4


def test_copy_shares_attributes_that_are_in_the_deepcopy_memo():
    class SharingMobject(VMobject):
        def __deepcopy__(self, memo):
            memo[id(self.tracker)] = self.tracker
            return super().__deepcopy__(memo)

    original_mobject = SharingMobject()
    original_mobject.tracker = ValueTracker()
    copied_mobject = original_mobject.copy()
    assert (
        copied_mobject.tracker is original_mobject.tracker
        and copied_mobject.points is not original_mobject.points
    )


def test_family_follows_direct_assignment_of_submobjects():
    group, square = VGroup(Square()), Square()
    group.get_family()
    group.submobjects = [square]
    assert group.get_family() == [group, square]


def test_camera_reads_assigned_points_and_edited_rgbas():
    camera, mobject = Camera(), VMobject(stroke_width=0)
    mobject.points = Square().points
    mobject.fill_rgbas[:] = 0, 1, 0, 1
    camera.capture_mobjects([mobject])
    assert camera.pixel_array[240, 427].tolist() == [0, 255, 0, 255]


def test_image_points_are_corners_in_reading_order():
    image = ImageMobject(np.zeros((2, 2, 4), np.uint8))
    assert np.sign(image.points[:, :2]).tolist() == [[-1, 1], [1, 1], [-1, -1], [1, -1]]

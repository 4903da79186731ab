"""Incremental drawing matches Manim's camera, whichever frames were visited before."""

from functools import cache

import numpy as np
import pytest
from manim import Camera

from tests.support.scene_capture import build_context
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.manim_config import use_default_config, use_lesson_frame
from why_sigmoid.video.pipeline.dry_run import dry_run_film
from why_sigmoid.video.pipeline.scene_loading import load_film_class
from why_sigmoid.video.renderers.captions import build_caption_mobjects
from why_sigmoid.video.renderers.planning import PlanningRenderer

PIXEL_TOLERANCE = 255 // 15
"""Cairo samples an edge 15 times per pixel row, and clipping can change one of the samples."""


def get_shot_hash(scene):
    return scene.renderer.beat.key, scene.renderer.shot.sampled_frames_hash


def collect_dry_run_hashes(context, samples_per_play):
    shot_hashes = []
    dry_run_film(
        context, lambda scene: shot_hashes.append(get_shot_hash(scene)), id, samples_per_play
    )
    return shot_hashes


def collect_planned_hashes(context):
    with use_default_config(pixel_size=(854, 480)), use_lesson_frame(context):
        chapter_shots = (
            PlanningRenderer(chapter, context).run_chapter()
            for chapter in select_chapters(load_film_class(context), context)
        )
        return [
            (shot.beat.key, shot.sampled_frames_hash) for shots in chapter_shots for shot in shots
        ]


def compare_with_stock_camera(context):
    """Dry-run the film of `context`, and return (differences, shot hashes).

    Each difference is the maximum channel difference between the canvas and Manim's `Camera` in one
    frame, sampled at each beat's end and three times per animation.
    """
    differences, shot_hashes = [], []
    # The camera is created on first use, because it reads the dry run's configuration.
    get_stock_camera = cache(Camera)

    def compare_frame(scene):
        scene.renderer.draw_frame(scene)
        stock_camera = get_stock_camera()
        stock_camera.reset()
        colours = (scene.colours.ink, scene.camera.background_color.to_hex())
        stock_camera.capture_mobjects(scene.mobjects)
        stock_camera.capture_mobjects(
            build_caption_mobjects(scene.renderer.get_caption(), scene.frame, *colours)
        )
        pixel_arrays = stock_camera.pixel_array, scene.camera.pixel_array
        differences.append((np.maximum(*pixel_arrays) - np.minimum(*pixel_arrays)).max())

    def on_beat_end(scene):
        compare_frame(scene)
        shot_hashes.append(get_shot_hash(scene))

    dry_run_film(context, on_beat_end, compare_frame, samples_per_play=3)
    return differences, shot_hashes


@pytest.mark.parametrize(
    ("lesson", "overrides", "min_frame_count"),
    [
        pytest.param("loans", {}, 300, marks=pytest.mark.thorough),
        ("tumour-radius", {"chapters": ["sigmoid"]}, 50),
    ],
)
def test_film_matches_stock_camera_and_planned_shot_hashes(lesson, overrides, min_frame_count):
    """A mismatch with the planned hashes would make the pipeline re-render the whole chapter
    sequentially.
    """
    context = build_context(lesson, **overrides)
    differences, shot_hashes = compare_with_stock_camera(context)
    assert len(differences) > min_frame_count and max(differences) <= PIXEL_TOLERANCE
    assert collect_planned_hashes(context) == shot_hashes


@pytest.mark.parametrize(
    ("lesson", "overrides"), [("loans", {"chapters": ["odds"]}), ("tumour-plane", {}), ("iris", {})]
)
def test_optional_chapter_shot_hash_is_independent_of_visited_frames(lesson, overrides):
    context = build_context(lesson, **overrides)
    assert (
        collect_planned_hashes(context) == collect_dry_run_hashes(context, samples_per_play=3) != []
    )

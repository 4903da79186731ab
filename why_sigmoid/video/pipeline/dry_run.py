"""Runs a film without encoding it, for storyboards, stills and tests."""

from manim import config

from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.manim_config import use_default_config, use_lesson_frame
from why_sigmoid.video.pipeline.scene_loading import load_film_class
from why_sigmoid.video.protocols import FilmScene
from why_sigmoid.video.renderers.dry_run import DryRunRenderer, SceneCallback
from why_sigmoid.video.shots import Shot, build_timeline


def dry_run_film(
    context: RenderContext,
    on_beat_end: SceneCallback = id,
    on_sample: SceneCallback = id,
    samples_per_play: int = 0,
    *,
    scene_class: type[FilmScene] | None = None,
    pixel_size: tuple[int, int] = (854, 480),
    frame_rate: float = 60,
) -> Timeline:
    """Run every selected chapter without encoding, and return the film's timeline.

    Calls `on_beat_end` as each beat ends, and `on_sample` at `samples_per_play` evenly spaced
    frames of each animated play. Both receive the chapter's scene, whose `renderer` is a
    `DryRunRenderer`. `pixel_size` is the width and height in pixels.
    """
    with (
        use_default_config(pixel_size=pixel_size, frame_rate=frame_rate),
        use_lesson_frame(context),
    ):
        chapters = select_chapters(scene_class or load_film_class(context), context)
        context.fonts  # noqa: B018
        shots: list[Shot] = []
        for chapter in chapters:
            callbacks = on_beat_end, on_sample
            renderer = DryRunRenderer(chapter, context, shots, *callbacks, samples_per_play)
            shots += renderer.run_chapter()
        return build_timeline(shots, chapters, context, config.frame_rate)

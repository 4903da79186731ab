"""Picklable jobs that run one pass through a chapter, in any process."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

from manim import config

from why_sigmoid.context import RenderContext
from why_sigmoid.tuning import release_memory
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.codec.h264 import Packets, VideoFormat
from why_sigmoid.video.manim_config import restore_config
from why_sigmoid.video.pipeline.scene_loading import SceneReference
from why_sigmoid.video.protocols import FilmScene, SelectedChapter
from why_sigmoid.video.renderers.encoding import EncodingRenderer, HashingRenderer
from why_sigmoid.video.renderers.planning import PlanningRenderer
from why_sigmoid.video.shot_queue import ShotQueue
from why_sigmoid.video.shots import Shot


@dataclass(frozen=True)
class ChapterJob:
    """The state that a worker process needs to run one chapter."""

    film_class: type[FilmScene] | SceneReference
    context: RenderContext
    manim_settings: dict[str, Any]
    chapter_name: str

    def preload_resources(self) -> None:
        """Load the scene classes, the script and the fonts."""
        with self._open_chapter():
            self.context.fonts  # noqa: B018

    def plan_shots(self) -> list[Shot]:
        with self._open_chapter() as chapter:
            shots = PlanningRenderer(chapter, self.context).run_chapter()
        release_memory()
        return shots

    def hash_shots(self, queue: ShotQueue) -> list[Shot]:
        if not queue.has_unclaimed_shots():
            return []
        with self._open_chapter() as chapter:
            return HashingRenderer(chapter, self.context, queue).run_chapter()

    def encode_shots(
        self,
        video_format: VideoFormat,
        hashes_all_frames: bool,
        cached_motions: Mapping[int, Packets],
        queue: ShotQueue,
    ) -> list[tuple[Shot, Packets]]:
        if not queue.has_unclaimed_shots():
            return []
        with self._open_chapter() as chapter:
            renderer = EncodingRenderer(
                chapter, self.context, queue, video_format, hashes_all_frames, cached_motions
            )
            encoded_shots = list(zip(renderer.run_chapter(), renderer.shot_packets, strict=True))
        # The renderer's frame buffers and encoders are large, and form reference cycles.
        del renderer
        release_memory()
        return encoded_shots

    @contextmanager
    def _open_chapter(self) -> Iterator[SelectedChapter]:
        # Manim rewrites a `Text`'s SVG file on each use, so each job needs its own `text_dir`.
        with restore_config(), TemporaryDirectory(prefix="why-sigmoid-") as text_directory:
            config._d.update(self.manim_settings)
            film_class = (
                self.film_class.load_class(self.context.sources)
                if isinstance(self.film_class, SceneReference)
                else self.film_class
            )
            config._d.update(self.manim_settings, text_dir=text_directory)
            yield next(
                chapter
                for chapter in select_chapters(film_class, self.context)
                if chapter.name == self.chapter_name
            )

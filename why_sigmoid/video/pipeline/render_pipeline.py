"""The render pipeline: plans each chapter's shots, encodes the uncached ones, and joins them."""

import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from manim import config
from rich.console import Console
from rich.progress import Progress

from analysis.errors import InputError
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.progress import Stage, observe_progress, poll_progress, report_progress
from why_sigmoid.storage.cache import Cache
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.codec.dissolves import encode_dissolve
from why_sigmoid.video.codec.h264 import Packets, VideoFormat, can_splice
from why_sigmoid.video.codec.holds import concatenate_shots
from why_sigmoid.video.codec.mp4 import write_mp4
from why_sigmoid.video.codec.slices import is_keyframe
from why_sigmoid.video.manim_config import use_lesson_frame
from why_sigmoid.video.pipeline.cache_keys import CacheKeys
from why_sigmoid.video.pipeline.chapter_job import ChapterJob
from why_sigmoid.video.pipeline.scene_loading import SceneReference
from why_sigmoid.video.pipeline.shot_store import ShotStore
from why_sigmoid.video.pipeline.worker_pool import (
    EARLY_START_MIN_RESOLUTION,
    WorkerPool,
    compute_max_workers,
)
from why_sigmoid.video.protocols import FilmScene
from why_sigmoid.video.shot_queue import ShotQueue, schedule_passes
from why_sigmoid.video.shots import Shot, build_timeline, count_dissolve_frames

T = TypeVar("T")
ShotJob = Callable[[ShotQueue], list[T]]
MIN_FRAMES_PER_WORKER = 350
"""Approximately the number of frames that can be rendered while a worker starts."""


@dataclass(frozen=True)
class EncodedFilm:
    video_format: VideoFormat
    shots: list[Shot]
    packets: Packets
    timeline: Timeline

    def write_file(self, path: Path) -> None:
        frames = ((packet, is_keyframe(packet)) for packet in self.packets)
        write_mp4(path, self.video_format, frames, len(self.packets), self.timeline)


def encode_film(
    film_class: type[FilmScene], context: RenderContext, pool: WorkerPool
) -> EncodedFilm:
    """Render and encode `film_class` with Manim's current configuration, `pool` and the cache."""
    with use_lesson_frame(context):
        pipeline = RenderPipeline(film_class, context, pool)
        pipeline.prepare_workers()
        pipeline.plan_shots()
        pipeline.load_cached_shots()
        with _show_progress_bar():
            pipeline.encode_missing_shots()
            return pipeline.assemble_film()


@contextmanager
def _show_progress_bar() -> Iterator[None]:
    """Show the progress of `Stage.RENDERING` on stderr, from its first report."""
    with Progress(console=Console(stderr=True), disable=config.progress_bar == "none") as progress:
        task_id = progress.add_task("Rendering", total=1, visible=False)

        def update_bar(stage: Stage, fraction: float) -> None:
            if stage is Stage.RENDERING:
                progress.update(task_id, completed=fraction, visible=True)

        with observe_progress(update_bar):
            yield


class RenderPipeline:
    """The stages of one render. `encode_film` calls the public methods in order."""

    def __init__(
        self, film_class: type[FilmScene], context: RenderContext, pool: WorkerPool
    ) -> None:
        self._film_class, self._context, self._pool = film_class, context, pool
        frame_rate = Fraction(config.frame_rate).limit_denominator(1001)
        self._video_format = VideoFormat(config.pixel_width, config.pixel_height, frame_rate)
        self._chapters = select_chapters(film_class, context)
        self._shots_by_chapter: dict[str, list[Shot]] = {}
        self._cached_motions = defaultdict[str, dict[int, Packets]](dict)
        """The reusable packets of each uncached shot, by chapter name and shot index."""

        self._cache = Cache(is_enabled=not config.disable_caching)
        self._keys = cache_keys = CacheKeys(context, self._video_format, config.seed)
        # Hashing a scene's code adds its files to the snapshot that the workers are sent.
        cache_keys.compute_chapter_key(film_class)
        scene_classes = {chapter.name: chapter.scene_class for chapter in self._chapters}
        chapter_keys = {
            name: cache_keys.compute_chapter_key(scene_class)
            for name, scene_class in scene_classes.items()
        }
        self._store = ShotStore(self._cache, chapter_keys)
        self._custom_chapter_names = {
            name
            for name, scene_class in scene_classes.items()
            if not cache_keys.are_built_in(scene_class)
        }
        """Names of the user-defined chapters, whose inputs the cache keys may not cover."""

        context.prepare(chapter.sentences for chapter in self._chapters)
        self._film_reference = SceneReference.from_class(film_class, context.sources)
        pixel_count = config.pixel_width * config.pixel_height
        self._max_workers = compute_max_workers(pixel_count) if self._film_reference else 0

    def prepare_workers(self) -> None:
        """Send the context to the workers.

        Start them now if the shorter side is at least `EARLY_START_MIN_RESOLUTION`, no chapter is
        custom, and the cache has no entry for `base_key`.
        """
        if not self._max_workers:
            return
        short_side = min(self._video_format.width, self._video_format.height)
        is_large = short_side >= EARLY_START_MIN_RESOLUTION and not self._custom_chapter_names
        if is_large and self._cache.fetch(self._keys.base_key) is None:
            self._pool.start_workers(self._max_workers)
        job = self._create_chapter_job(self._chapters[0].name)
        self._pool.send_shared_state(self._context, job.preload_resources)

    def plan_shots(self) -> None:
        """List each chapter's shots, from the cache or by running the chapter without drawing."""
        shots_by_chapter, plan_keys = {}, {}
        for chapter in self._chapters:
            plan_keys[chapter.name] = self._keys.compute_plan_key(
                chapter.scene_class, chapter.name, dict(chapter.sentences)
            )
            is_built_in = self._keys.are_built_in(self._film_class, chapter.scene_class)
            if is_built_in and (cached_plan := self._cache.fetch(plan_keys[chapter.name])):
                shots_by_chapter[chapter.name] = pickle.loads(cached_plan[0])

        unplanned_names = [name for name in plan_keys if name not in shots_by_chapter]
        if len(unplanned_names) > 2:
            self._pool.start_workers(min(self._max_workers, len(unplanned_names)))
        jobs = [self._create_chapter_job(name).plan_shots for name in unplanned_names]
        report_progress(Stage.PLANNING, len(shots_by_chapter) / len(plan_keys))
        for index, shots in self._pool.run_jobs(jobs):
            shots_by_chapter[unplanned_names[index]] = shots
            report_progress(Stage.PLANNING, len(shots_by_chapter) / len(plan_keys))
            self._cache.store(plan_keys[unplanned_names[index]], [pickle.dumps(shots)])

        for name in plan_keys:
            # `_encode_sequentially` caches the shots that replaced a plan.
            cached_replacement = self._cache.fetch(
                self._store.compute_sequence_key(shots_by_chapter[name])
            )
            shots = (
                pickle.loads(cached_replacement[0])
                if cached_replacement
                else shots_by_chapter[name]
            )
            self._shots_by_chapter[name] = shots
        if not any(self._shots_by_chapter.values()):
            raise InputError(
                f"{self._film_class.__name__} has nothing to film: it never plays or waits."
            )

    def load_cached_shots(self) -> None:
        """Load the packets of each cached shot into the shot store.

        A shot of a user-defined chapter is loaded only if its recomputed `all_frames_hash` matches.
        """
        unverified_shots = []
        for shot in self._list_shots():
            if shot.chapter_name not in self._custom_chapter_names:
                self._store.load_shot(shot)
                if not self._store.has_shot(shot) and (packets := self._store.fetch_motion(shot)):
                    self._cached_motions[shot.chapter_name][shot.index] = packets
            elif self._store.has_cache_marker(shot):
                unverified_shots.append(shot)
        hashing_passes = self._schedule_passes(unverified_shots)
        for shot in self._run_passes(hashing_passes, self._create_hashing_job):
            self._get_planned_shot(shot).all_frames_hash = shot.all_frames_hash
            self._store.load_shot(shot)

    def encode_missing_shots(self) -> None:
        missing_shots = [shot for shot in self._list_shots() if not self._store.has_shot(shot)]
        if not can_splice(self._video_format):
            print(
                "This build of x264 writes an unknown slice header layout. Encoding every frame"
                " in full, which is slower.",
                file=sys.stderr,
            )
        render_passes = self._schedule_passes(missing_shots)
        total_cost = sum(shot.render_cost for shot in missing_shots)

        def compute_fraction() -> float:
            # Several passes share a shot.
            costs = {
                (chapter_name, shot.index): shot.render_cost
                for chapter_name, queue in render_passes
                for shot in queue.list_complete_shots()
            }
            return sum(costs.values()) / total_cost

        with poll_progress(Stage.RENDERING, compute_fraction) if total_cost else nullcontext():
            for shot, packets in self._run_passes(render_passes, self._create_encoding_job):
                planned_shot = self._get_planned_shot(shot)
                planned_shot.all_frames_hash = shot.all_frames_hash
                shot.moving_path_length = planned_shot.moving_path_length
                self._store.save_shot(shot, packets)
        for chapter in self._chapters:
            if not all(map(self._store.has_shot, self._shots_by_chapter[chapter.name])):
                self._encode_sequentially(chapter.name)

    def assemble_film(self) -> EncodedFilm:
        """Encode the missing dissolves, and concatenate them with the shots."""
        report_progress(Stage.ASSEMBLING)
        shots, store, frame_rate = self._list_shots(), self._store, config.frame_rate
        ordered_keys, dissolve_jobs = [store.compute_shot_key(shots[0])], {}
        for previous_shot, shot in pairwise(shots):
            if frame_count := count_dissolve_frames(previous_shot, shot, frame_rate):
                key = store.compute_dissolve_key(previous_shot, shot)
                ordered_keys.append(key)
                if not store.load_packets(key):
                    dissolve_jobs[key] = self._create_dissolve_job(previous_shot, shot, frame_count)
            ordered_keys.append(store.compute_shot_key(shot))
        for index, packets in self._pool.run_jobs(list(dissolve_jobs.values())):
            store.save_packets(list(dissolve_jobs)[index], packets)
        self._cache.store(self._keys.base_key, [])
        self._cache.evict()
        timeline = build_timeline(shots, self._chapters, self._context, frame_rate)
        packets = concatenate_shots(list(map(store.get_packets, ordered_keys)), self._video_format)
        return EncodedFilm(self._video_format, shots, packets, timeline)

    def _encode_sequentially(self, chapter_name: str) -> None:
        """Encode the whole chapter in one pass, because its shots differed from the plan.

        That happens if an updater counts frames or a random generator has no seed. Such shots are
        consistent only within one run.
        """
        planned_shots = self._shots_by_chapter[chapter_name]
        print(
            f"Each frame of {chapter_name} builds on the last. Drawing it in order.",
            file=sys.stderr,
        )
        self._cached_motions.pop(chapter_name, None)
        ((_, queue),) = schedule_passes(planned_shots, 1, self._pool.temporary_path)
        shots = []
        for shot, packets in self._create_encoding_job(chapter_name)(queue):
            self._store.save_shot(shot, packets)
            shots.append(shot)
        self._shots_by_chapter[chapter_name] = shots
        self._cache.store(self._store.compute_sequence_key(planned_shots), [pickle.dumps(shots)])

    def _schedule_passes(self, shots: list[Shot]) -> list[tuple[str, ShotQueue]]:
        """Start as many workers as the total cost of `shots` justifies, and return the passes."""
        total_cost = sum(
            shot.render_cost
            for shot in shots
            if shot.index not in self._cached_motions[shot.chapter_name]
        )
        self._pool.start_workers(min(self._max_workers, total_cost // MIN_FRAMES_PER_WORKER))
        return list(schedule_passes(shots, len(self._pool) + 1, self._pool.temporary_path))

    def _run_passes(
        self, render_passes: list[tuple[str, ShotQueue]], create_job: Callable[[str], ShotJob[T]]
    ) -> Iterator[T]:
        """Yield one result per shot, from the jobs that `create_job(chapter_name)` returns."""
        jobs = [partial(create_job(chapter_name), queue) for chapter_name, queue in render_passes]
        for _, results in self._pool.run_jobs(jobs):
            yield from results

    def _create_chapter_job(self, chapter_name: str) -> ChapterJob:
        film_class = self._film_reference or self._film_class
        return ChapterJob(film_class, self._context, dict(config._d), chapter_name)

    def _create_hashing_job(self, chapter_name: str) -> ShotJob[Shot]:
        return self._create_chapter_job(chapter_name).hash_shots

    def _create_encoding_job(self, chapter_name: str) -> ShotJob[tuple[Shot, Packets]]:
        job = self._create_chapter_job(chapter_name)
        hashes_all_frames = chapter_name in self._custom_chapter_names
        cached_motions = self._cached_motions[chapter_name]
        return partial(job.encode_shots, self._video_format, hashes_all_frames, cached_motions)

    def _create_dissolve_job(
        self, previous_shot: Shot, next_shot: Shot, frame_count: int
    ) -> Callable[[], Packets]:
        store, has_caption_band = self._store, self._context.has_caption_band
        outgoing_keyframe = store.get_packets(store.compute_shot_key(previous_shot))[-1]
        incoming_keyframe = store.get_packets(store.compute_shot_key(next_shot))[0]
        keyframes = outgoing_keyframe, incoming_keyframe
        return partial(
            encode_dissolve, *keyframes, self._video_format, has_caption_band, frame_count
        )

    def _get_planned_shot(self, rendered_shot: Shot) -> Shot:
        """Return the planned `Shot` with the chapter and index of `rendered_shot`.

        Only the planned instance has `moving_path_length` and `moving_y_range` set.
        """
        planned_shots = self._shots_by_chapter[rendered_shot.chapter_name]
        return next(shot for shot in planned_shots if shot.index == rendered_shot.index)

    def _list_shots(self) -> list[Shot]:
        return [shot for shots in self._shots_by_chapter.values() for shot in shots]

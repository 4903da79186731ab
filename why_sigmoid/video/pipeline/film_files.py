"""Writes the MP4, SRT and VTT files of a film. Manim is imported only on a cache miss."""

from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import InputError
from analysis.text import format_suggestion
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.subtitles import build_subtitle_files
from why_sigmoid.storage.cache import Cache
from why_sigmoid.storage.files import write_files_atomically
from why_sigmoid.style.frame import compute_resolution
from why_sigmoid.video.manim_import import import_manim
from why_sigmoid.video.pipeline.cache_keys import CacheKeys
from why_sigmoid.video.pipeline.worker_pool import (
    EARLY_START_MIN_RESOLUTION,
    WorkerPool,
    compute_max_workers,
)

if TYPE_CHECKING:
    from why_sigmoid.video.pipeline.render_pipeline import EncodedFilm

QUALITY_RESOLUTIONS = {"l": 480, "m": 720, "h": 1080, "p": 1440, "k": 2160}
FILM_SUFFIXES = ".mp4", ".srt", ".vtt"


def write_film_files(context: RenderContext, directory: Path, quality: str = "h") -> Path:
    """Write the film's files to `directory`, from the cache if possible. Return the MP4's path."""
    video_path = directory.absolute() / f"{context.file_stem}.mp4"
    paths = [video_path.with_suffix(suffix) for suffix in FILM_SUFFIXES]
    # A user-defined scene may read any input, so only the default film is cached as whole files.
    cache = Cache(is_enabled=context.use_cache and context.lesson.config.scene is None)
    cache_keys = CacheKeys(context, quality)
    film_key = cache_keys.compute_film_key()
    if cached_contents := cache.fetch(film_key):
        write_files_atomically(dict(zip(paths, cached_contents, strict=True)))
    else:
        with WorkerPool() as pool:
            is_large = QUALITY_RESOLUTIONS.get(quality, 0) >= EARLY_START_MIN_RESOLUTION
            if is_large and cache.fetch(cache_keys.base_key) is None:
                start_workers_early(pool, context, quality)
            render_film(context, video_path, quality, pool)
        cache.store(cache_keys.base_key, [])
        cache.store(film_key, [path.read_bytes() for path in paths])
    return video_path


def start_workers_early(pool: WorkerPool, context: RenderContext, quality: str) -> None:
    """Start the workers of `pool`, so that they import Manim in parallel with this process.

    Does nothing if the lesson sets `scene`, or `quality` is not in `QUALITY_RESOLUTIONS`.
    """
    if context.lesson.config.scene is None and quality in QUALITY_RESOLUTIONS:
        width, height = compute_resolution(
            QUALITY_RESOLUTIONS[quality], context.lesson.config.aspect
        )
        pool.start_workers(compute_max_workers(width * height))


def render_film(
    context: RenderContext, video_path: Path, quality: str, pool: WorkerPool
) -> "EncodedFilm":
    """Write the MP4 to `video_path` with its SRT and VTT files, and return the `EncodedFilm`.

    Raises `InputError` if `quality` is not in `QUALITY_RESOLUTIONS`.
    """
    if quality not in QUALITY_RESOLUTIONS:
        hint = format_suggestion(quality, list(QUALITY_RESOLUTIONS))
        raise InputError(f"quality: there is no {quality!r}. {hint}")
    import_manim()
    from why_sigmoid.video.manim_config import use_default_config
    from why_sigmoid.video.pipeline.render_pipeline import encode_film
    from why_sigmoid.video.pipeline.scene_loading import load_film_class

    with use_default_config(
        quality, use_cache=context.use_cache, aspect_ratio=context.lesson.config.aspect
    ):
        encoded_film = encode_film(load_film_class(context), context, pool)
    write_files_atomically(build_subtitle_files(encoded_film.timeline.cues, video_path))
    encoded_film.write_file(video_path)
    return encoded_film

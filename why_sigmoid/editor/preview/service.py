"""The operations of the render process."""

import gc
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from analysis.errors import InputError
from analysis.lessons.lesson_file import parse_lesson_text
from why_sigmoid.context import DEFAULT_SCENE
from why_sigmoid.editor.preview.beat_changes import compute_beat_changes
from why_sigmoid.editor.preview.film import PreviewFilm
from why_sigmoid.editor.preview.film_description import describe_film, iter_chapter_scripts
from why_sigmoid.editor.preview.film_loader import FilmLoader
from why_sigmoid.editor.preview.film_renderer import FILM_FRAME_RATE, FilmRenderer
from why_sigmoid.editor.preview.protocol import Operation, Request, TimelineUpdate
from why_sigmoid.editor.preview.scheduler import Scheduler
from why_sigmoid.editor.table_overview import describe_table
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.video.chapters import filter_chapter_keys
from why_sigmoid.video.shots import Shot, compute_start_frames


def preload_resources() -> None:
    """Import the modules that the first request would otherwise wait for."""
    for module_name in DEFAULT_SCENE[0], "sklearn.linear_model":
        import_module(module_name)
    gc.freeze()


class PreviewService:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._loader = scheduler, FilmLoader()
        self._renderer = FilmRenderer(scheduler.run_checkpoint)

    def handle_request(self, request: Request) -> object:
        source = request.source
        if request.operation is Operation.DESCRIBE_TABLE:
            return describe_table(parse_lesson_text(source.text, source.path), source.path)
        handlers: dict[Operation, Callable[..., object]] = {
            Operation.DESCRIBE_FILM: self._describe_film,
            Operation.COMPUTE_BEAT_CHANGES: compute_beat_changes,
            Operation.RENDER_STILL: self._render_still,
            Operation.RENDER_CLIP: self._render_clip,
            Operation.BUILD_TIMELINE: lambda film: self._build_timeline(film, request.request_id),
        }
        return handlers[request.operation](self._loader.load_film(source), *request.arguments)

    def _describe_film(self, film: PreviewFilm) -> dict[str, Any]:
        built_in_classes = import_module(DEFAULT_SCENE[0]).CHAPTER_CLASSES.values()
        played_beats = {
            chapter.name: [
                shot.beat for shot in self._renderer.list_shots(film, chapter) if shot.beat
            ]
            for chapter in film.chapters
            if chapter.scene_class not in built_in_classes
        }
        return describe_film(film, played_beats)

    def _render_still(self, film: PreviewFilm, beat_key: str) -> bytes:
        return self._renderer.render_still(_include_beat(film, beat_key), beat_key)

    def _render_clip(self, film: PreviewFilm, beat_key: str) -> bytes:
        return self._renderer.render_clip(_include_beat(film, beat_key), beat_key)

    def _build_timeline(self, film: PreviewFilm, request_id: int) -> None:
        """Send the timings and thumbnails of the included beats, and then of the other beats."""

        def send_beat(beat_film: PreviewFilm, shot: Shot, start_seconds: float | None) -> None:
            assert shot.beat
            thumbnail = self._renderer.get_picture(beat_film, shot.beat.key).thumbnail
            thumbnail_id, seconds = compute_digest(thumbnail), shot.frame_count / FILM_FRAME_RATE
            entry = {"start": start_seconds, "seconds": seconds, "thumbnail": thumbnail_id}
            update = TimelineUpdate(request_id, {shot.beat.key: entry}, {thumbnail_id: thumbnail})
            self._scheduler.send_message(update)
            self._scheduler.run_checkpoint()

        shots: list[Shot] = []
        for chapter in film.chapters:
            first_index = len(shots)
            shots += self._renderer.list_shots(film, chapter)
            start_frames = compute_start_frames(shots, FILM_FRAME_RATE)
            for shot, start_frame in list(zip(shots, start_frames, strict=True))[first_index:]:
                if shot.beat:
                    send_beat(film, shot, start_frame / FILM_FRAME_RATE)
        if shots:
            total_seconds = (start_frames[-1] + shots[-1].frame_count) / FILM_FRAME_RATE
            self._scheduler.send_message(TimelineUpdate(request_id, {}, {}, total_seconds))
        for name, script in iter_chapter_scripts(film):
            for key in filter_chapter_keys(script.sentences, name):
                if key not in film.beat_keys:
                    # The lesson's chapter order may not allow the beat.
                    with suppress(InputError):
                        beat_film = _include_beat(film, key)
                        send_beat(beat_film, self._renderer.get_shot(beat_film, key), None)


def _include_beat(film: PreviewFilm, beat_key: str) -> PreviewFilm:
    """Return `film` as it would be with `beat_key` included."""
    if beat_key in film.beat_keys or not film.context.script.defines_beat(beat_key):
        return film
    return film.apply_changes(compute_beat_changes(film, beat_key, True))

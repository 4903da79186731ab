"""One pass through the film, without encoding, for the exports that use each beat's final frame."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.tuning import release_memory
from why_sigmoid.video.pipeline.dry_run import dry_run_film

StillCallback = Callable[[Beat, Any], None]
"""Called with each beat and the scene at that beat's final frame."""
StillExport = Callable[[RenderedFilm, Path], AbstractContextManager[StillCallback]]


def write_still_exports(film: RenderedFilm, exports: Mapping[Path, StillExport]) -> None:
    beats = iter(film.timeline.beats)
    first_beat_keys = {film.get_beats(chapter)[0].key for chapter in film.timeline.chapters}
    with ExitStack() as exit_stack:
        callbacks = [
            exit_stack.enter_context(export(film, path)) for path, export in exports.items()
        ]

        def on_beat_end(scene: Any) -> None:
            beat = next(beats)
            # The previous chapter's scene and frame buffers form reference cycles.
            if beat.key in first_beat_keys:
                release_memory()
            for callback in callbacks:
                callback(beat, scene)

        frame_rate = float(film.video_format.frame_rate)
        dry_run_film(film.context, on_beat_end, pixel_size=film.resolution, frame_rate=frame_rate)
        release_memory()

"""One PNG poster per chapter: the final frame of its poster beat, without the caption."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from why_sigmoid.exports.rendered_film import RenderedFilm, format_chapter_stem
from why_sigmoid.exports.stills import StillCallback
from why_sigmoid.narration.timeline import Beat, ChapterSpan


@contextmanager
def open_poster_writer(film: RenderedFilm, directory: Path) -> Iterator[StillCallback]:
    directory.mkdir()
    paths = {
        _find_poster_beat(film, chapter).key: directory / f"{format_chapter_stem(chapter)}.png"
        for chapter in film.timeline.chapters
    }

    def save_poster(beat: Beat, scene: Any) -> None:
        if beat.key in paths:
            scene.renderer.render_still(scene, "").save(paths[beat.key], compress_level=3)

    yield save_poster


def _find_poster_beat(film: RenderedFilm, chapter: ChapterSpan) -> Beat:
    """Return the beat that the script marks as the poster, or else the last of `chapter`."""
    beats = film.get_beats(chapter)
    return next((beat for beat in beats if beat.is_poster), beats[-1])

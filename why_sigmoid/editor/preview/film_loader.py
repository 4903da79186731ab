"""Loading of a `LessonSource`, with the table and the film cached until a file changes."""

import sys
from collections.abc import Iterator
from pathlib import Path

from analysis.lessons.language_file import resolve_language_path
from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import load_lesson_text
from analysis.schema.selection import Selection
from analysis.tables import read_columns
from analysis.tables.columns import Columns
from why_sigmoid.context import RenderContext
from why_sigmoid.editor.preview.film import PreviewFilm
from why_sigmoid.editor.preview.lru_cache import LruCache
from why_sigmoid.editor.preview.protocol import LessonSource
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.video.pipeline.cache_keys import is_user_source
from why_sigmoid.video.pipeline.scene_loading import load_film_class
from why_sigmoid.video.protocols import FilmScene


class FilmLoader:
    def __init__(self) -> None:
        self._columns, self._films = LruCache[Columns](2), LruCache[PreviewFilm](3)
        self._scene_modules: dict[str, Path] = {}
        """The file of each module that a user-defined scene has imported, by module name."""

    def load_film(self, source: LessonSource) -> PreviewFilm:
        lesson = load_lesson_text(source.text, source.path, column_reader=self._read_columns)
        film = self._films.get((source.text, self._compute_file_digest(lesson, source.path)))
        if film:
            return film
        context = RenderContext(lesson, lesson.config.theme)
        film_class = self._load_film_class(context)
        file_digest = self._compute_file_digest(lesson, source.path)
        film = PreviewFilm(context, film_class, file_digest)
        return self._films.put((source.text, file_digest), film)

    def _load_film_class(self, context: RenderContext) -> type[FilmScene]:
        """Load the lesson's film class. A user's scene file and its imports are executed again."""
        if not context.lesson.config.scene:
            return load_film_class(context)
        for name in self._scene_modules:
            sys.modules.pop(name, None)
        previous_names = set(sys.modules)
        try:
            return load_film_class(context)
        finally:
            sys.path[:] = dict.fromkeys(sys.path)
            files = {
                name: getattr(sys.modules[name], "__file__", None)
                for name in sys.modules.keys() - previous_names
            }
            self._scene_modules = {
                name: Path(file) for name, file in files.items() if file and is_user_source(file)
            }

    def _read_columns(self, path: Path, selection: Selection) -> Columns:
        return self._columns.get_or_compute(
            (_get_file_version(path), repr(selection)), lambda: read_columns(path, selection)
        )

    def _compute_file_digest(self, lesson: Lesson, lesson_path: Path) -> str:
        scene_files = sorted(self._scene_modules.values()) if lesson.config.scene else []
        paths = [*_iter_named_files(lesson, lesson_path), *scene_files]
        return compute_digest(lesson_path, *map(_get_file_version, paths))


def _iter_named_files(lesson: Lesson, lesson_path: Path) -> Iterator[Path]:
    config = lesson.config
    yield lesson_path.parent / Path(config.data.table).expanduser()
    yield resolve_language_path(config.language)
    if config.brand.logo:
        yield config.brand.logo
    if isinstance(config.brand.font, tuple):
        yield from config.brand.font


def _get_file_version(path: Path) -> tuple[object, ...]:
    """Return a value that changes when `path` is written, replaced, created or deleted."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return (path,)
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

"""A validated lesson with its selected chapters."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from analysis.errors import InputError
from analysis.lessons.migrations import migrate_key
from analysis.schema.lesson import LessonConfig
from why_sigmoid.context import RenderContext
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.protocols import FilmScene, SelectedChapter

UNDRAWN_KEYS = {"skip", "include", "beats", "sentences", "title", "credit"}
"""Lesson keys whose effect on a chapter's picture, if any, is hashed separately."""


class PreviewFilm:
    """Raises `InputError` for a lesson that `render` would reject before it runs a scene.

    `file_digest` identifies the versions of the files that the lesson names.
    """

    def __init__(
        self, context: RenderContext, film_class: type[FilmScene], file_digest: str
    ) -> None:
        self.context, self.film_class, self._file_digest = context, film_class, file_digest
        self.config = context.lesson.config
        self.is_built_in = self.config.scene is None
        self.chapters = select_chapters(film_class, context)
        self.beat_keys = [key for chapter in self.chapters for key in chapter.sentences]
        """The keys of the included scripted beats, in playing order."""
        context.prepare(chapter.sentences for chapter in self.chapters)

    def apply_changes(self, changes: Mapping[str, Any]) -> "PreviewFilm":
        """Return the film with `changes` to its list-valued keys, in which `None` unsets a key."""
        values = {
            key: LessonConfig.model_fields[key].default if value is None else tuple(value)
            for key, value in changes.items()
        }
        return PreviewFilm(
            self.context.replace_selection(values), self.film_class, self._file_digest
        )

    def get_chapter(self, beat_key: str) -> SelectedChapter:
        for chapter in self.chapters:
            if chapter.name == beat_key.partition(".")[0]:
                return chapter
        raise InputError(f"The film has no beat {beat_key!r}.")

    def compute_picture_key(self, chapter: SelectedChapter) -> str:
        """Return a digest of every input of the frames of `chapter`, except the captions."""
        if not self.is_built_in:
            # A user-defined scene can read any key, and an updater can advance during a hold.
            return compute_digest(self._base_key, chapter.name, self.config)
        _, drawn_title = self.context.script.collect_drawn_messages(chapter.name)
        skipped_keys = sorted(chapter.skipped_beat_keys)
        return compute_digest(self._base_key, chapter.name, skipped_keys, drawn_title)

    @cached_property
    def _base_key(self) -> str:
        drawn_overrides = {
            key: text
            for key, text in self.config.sentences.items()
            if not self.context.script.defines_beat(".".join(migrate_key(key).split(".")[:2]))
        }
        return compute_digest(
            self._file_digest,
            self.config.model_dump(exclude=UNDRAWN_KEYS),
            drawn_overrides,
            # Listing or overriding a beat can change the outlier scenario.
            getattr(self.context.findings, "scenario", None),
        )

"""The open lesson, and the operations on it. Each change is validated before it is saved."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.lessons.lesson_file import parse_lesson_text
from analysis.schema.field_types import FONT_FILE_PATTERN, wrap_in_list
from analysis.schema.lesson import LessonConfig
from why_sigmoid.editor.document.built_in_words import add_translation_changes
from why_sigmoid.editor.document.changes import add_dependent_changes, parse_changes
from why_sigmoid.editor.document.lesson_document import LessonDocument
from why_sigmoid.editor.document.snapshot import Snapshot
from why_sigmoid.editor.fields import UPLOAD_KEYS, describe_fields
from why_sigmoid.editor.preview.client import LessonSource, PreviewClient
from why_sigmoid.editor.questions import build_problem


class EditorSession:
    """The state that all tabs share.

    `lesson_path` is the file given on the command line. Only the `scene` that it has at startup
    may be loaded.
    """

    def __init__(
        self, directory: Path, preview: PreviewClient, lesson_path: Path | None = None
    ) -> None:
        self.directory = directory
        self.preview = preview
        self.document = LessonDocument(lesson_path) if lesson_path else None
        self._trusted_scene = (
            (lesson_path, Snapshot.read(lesson_path).values.get("scene")) if lesson_path else None
        )
        self._write_lock = asyncio.Lock()
        self._last_film: tuple[str, dict[str, Any]] | None = None
        """The revision and the description of the last valid lesson."""

    async def open_lesson(self, path: Path) -> None:
        async with self._write_lock:
            if not self.document or self.document.path != path:
                self.document = LessonDocument(path)

    def get_document(self) -> LessonDocument:
        if not self.document:
            raise InputError("No lesson is open.")
        return self.document

    def read_revision(self) -> str | None:
        return self.document.read_snapshot().revision if self.document else None

    def require_source(self, revision: str | None) -> LessonSource:
        """Return the lesson to draw or export, provided that `revision` is current."""
        return self._create_source(self.get_document().require_revision(revision))

    def build_problem(self, error: InputError | str) -> dict[str, Any]:
        return build_problem(error, self.document.path if self.document else self.directory / "_")

    async def describe_state(self) -> dict[str, Any]:
        document = self.document
        state: dict[str, Any] = {
            "revision": None,
            "file_name": document.path.name if document else None,
            "directory": str(document.path.parent if document else self.directory),
            "can_undo": False,
            "can_redo": False,
            "fields": [],
            "problem": None,
            "film": None,
        }
        if not document:
            return state
        snapshot = document.read_snapshot()
        state |= {
            "revision": snapshot.revision,
            "can_undo": bool(document.undo_stack),
            "can_redo": bool(document.redo_stack),
        }
        try:
            state["film"] = await self._describe_film(snapshot)
        except (InputError, ChildProcessError, RuntimeError) as error:
            # The render process reports an exception in a user's scene as RuntimeError.
            state["problem"] = build_problem(str(error), document.path)
        return state | {"fields": describe_fields(snapshot.values, state["film"])}

    async def describe_table(self, pending_changes: Mapping[str, Any]) -> dict[str, Any]:
        """Describe the table as it would be read with `pending_changes`, which are not saved."""
        snapshot = self.get_document().read_snapshot()
        self._check_usable(snapshot)
        changes = add_dependent_changes(snapshot.values, parse_changes(pending_changes))
        source = self._create_source(snapshot.apply_changes(changes))
        return await self.preview.describe_table(source)

    async def change_values(
        self, revision: str | None, changes: Mapping[str, Any], edit_id: str | None
    ) -> None:
        async with self._write_lock:
            base = self.get_document().require_revision(revision)
            changes = add_dependent_changes(base.values, parse_changes(changes))
            await self._save_changes(base, add_translation_changes(base.values, changes), edit_id)

    async def set_beat_included(self, revision: str | None, key: str, is_included: bool) -> None:
        async with self._write_lock:
            base = self.get_document().require_revision(revision)
            source = self._create_source(base)
            changes = await self.preview.compute_beat_changes(source, key, is_included)
            await self._save_changes(base, parse_changes(changes))

    async def set_brand_file(self, revision: str | None, role: str, file_name: str) -> None:
        """Set the logo or font to `file_name`, which is in the lesson file's directory.

        A font is added to the lesson's font files if it is of the same family.
        """
        async with self._write_lock:
            base, key = self.get_document().require_revision(revision), UPLOAD_KEYS[role]
            old_names = [
                name
                for name in wrap_in_list(base.values.get(key, []))
                if FONT_FILE_PATTERN.search(str(name)) and name != file_name
            ]
            if role == "font" and old_names:
                with suppress(InputError):
                    await self._save_changes(
                        base, {key: [*old_names, file_name]}, must_be_valid=True
                    )
                    return
            await self._save_changes(base, {key: file_name})

    async def undo(self, revision: str | None) -> None:
        async with self._write_lock:
            document = self.get_document()
            document.undo(document.require_revision(revision))

    async def redo(self, revision: str | None) -> None:
        async with self._write_lock:
            document = self.get_document()
            document.redo(document.require_revision(revision))

    async def _save_changes(
        self,
        base: Snapshot,
        changes: Mapping[str, Any],
        edit_id: str | None = None,
        must_be_valid: bool = False,
    ) -> None:
        """Validate and save `changes`.

        If `base` is invalid too, they need only pass the schema, unless `must_be_valid`: a table
        can need several answers before it is a lesson.
        """
        self._check_usable(base)
        candidate = base.apply_changes(changes)
        try:
            await self._describe_film(candidate)
        except InputError:
            if must_be_valid or await self._is_valid(base):
                raise
            LessonConfig.parse(parse_lesson_text(candidate.text, base.path), str(base.path))
        self.get_document().save(base, candidate.content, edit_id)

    async def _is_valid(self, snapshot: Snapshot) -> bool:
        try:
            await self._describe_film(snapshot)
        except InputError:
            return False
        return True

    async def _describe_film(self, snapshot: Snapshot) -> dict[str, Any]:
        if not self._last_film or self._last_film[0] != snapshot.revision:
            film = await self.preview.describe_film(self._create_source(snapshot))
            self._last_film = snapshot.revision, film
        return self._last_film[1]

    def _create_source(self, snapshot: Snapshot) -> LessonSource:
        self._check_usable(snapshot)
        return LessonSource(snapshot.path, snapshot.text, snapshot.revision)

    def _check_usable(self, snapshot: Snapshot) -> None:
        """Raise `InputError` if `snapshot` is unreadable, or has a `scene` that is not trusted."""
        if snapshot.error:
            raise InputError(snapshot.error)
        scene = snapshot.values.get("scene")
        if scene is not None and (snapshot.path, scene) != self._trusted_scene:
            raise InputError(
                "This lesson runs Python code of its own. If you trust that code, stop the editor"
                f" and start it with: why-sigmoid edit {snapshot.path.name}"
            )

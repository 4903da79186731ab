"""Atomic saving of a lesson file, with conflict detection and an undo history."""

import os
import shutil
from collections import deque
from pathlib import Path

from analysis.errors import InputError
from why_sigmoid.editor.document.snapshot import Snapshot
from why_sigmoid.storage.files import write_atomically

MAX_UNDO_COUNT = 500


class StaleRevisionError(Exception):
    """The lesson has changed since the revision that a request is based on."""


class LessonDocument:
    """A lesson file. It is read on every access, so the file is the only state of the lesson."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.undo_stack: deque[bytes] = deque(maxlen=MAX_UNDO_COUNT)
        self.redo_stack: deque[bytes] = deque()
        self._saved_content: bytes | None = None
        self._last_edit_id: str | None = None

    def read_snapshot(self) -> Snapshot:
        """Return the file's content, and clear the history if another program has changed it."""
        snapshot = Snapshot.read(self.path)
        if snapshot.content != self._saved_content:
            self.undo_stack.clear()
            self.redo_stack.clear()
        return snapshot

    def require_revision(self, revision: str | None) -> Snapshot:
        """Return the file's content, or raise `StaleRevisionError` unless it has `revision`."""
        snapshot = self.read_snapshot()
        if snapshot.revision != revision:
            raise StaleRevisionError
        return snapshot

    def save(self, base: Snapshot, content: bytes, edit_id: str | None = None) -> None:
        """Replace `base` by `content`. Consecutive saves with one `edit_id` are one undo step."""
        if content == base.content:
            return
        self._write_content(base, content)
        if not (edit_id and edit_id == self._last_edit_id and self.undo_stack):
            self.undo_stack.append(base.content)
        self.redo_stack.clear()
        self._last_edit_id = edit_id

    def undo(self, base: Snapshot) -> None:
        self._restore_content(base, self.undo_stack, self.redo_stack)

    def redo(self, base: Snapshot) -> None:
        self._restore_content(base, self.redo_stack, self.undo_stack)

    def _restore_content(
        self, base: Snapshot, source_stack: deque[bytes], target_stack: deque[bytes]
    ) -> None:
        if source_stack:
            self._write_content(base, source_stack[-1])
            source_stack.pop()
            target_stack.append(base.content)
            self._last_edit_id = None

    def _write_content(self, base: Snapshot, content: bytes) -> None:
        """Write `content` through any symlink, provided that the file still equals `base`."""
        self.require_revision(base.revision)
        target_path = self.path.resolve()
        # A rename would replace a read-only file.
        if not os.access(target_path, os.W_OK):
            raise InputError(f"{self.path.name} is read-only, so the change is not saved.")
        try:
            with write_atomically(target_path) as temporary_path:
                with temporary_path.open("xb") as file:
                    shutil.copymode(target_path, temporary_path)
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                # fsync can be slow, so the check is repeated immediately before the rename.
                self.require_revision(base.revision)
        except OSError as error:
            raise InputError(
                f"{self.path.name} cannot be saved in {target_path.parent}: {error.strerror}."
            ) from error
        self._saved_content = content

"""The content of a lesson file at one time, and the revision that identifies it."""

import codecs
import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.lessons.lesson_file import MAX_FILE_BYTES, parse_lesson_text
from analysis.schema.field_types import resolve_path, wrap_in_list
from why_sigmoid.editor.document.toml_editing import apply_changes, parse_values
from why_sigmoid.storage.files import read_limited_bytes

FILE_KEYS = "data.table", "brand.logo", "brand.font", "language", "scene"
"""The keys whose values can name files."""


@dataclass(frozen=True)
class Snapshot:
    path: Path
    content: bytes
    revision: str
    """A digest of `path`, `content`, and the size and mtime of each file that `content` names."""
    values: dict[str, Any] = field(default_factory=dict)
    """The file's values by dotted key."""
    error: str | None = None
    """Why the file cannot be read as TOML, or `None` if it can."""

    @classmethod
    def read(cls, path: Path) -> "Snapshot":
        try:
            return cls.parse(path, read_limited_bytes(path, MAX_FILE_BYTES, "a lesson file"))
        except InputError as error:
            return cls(path, b"", _compute_digest(path, str(error)), error=str(error))

    @classmethod
    def parse(cls, path: Path, content: bytes) -> "Snapshot":
        try:
            text = content.decode("utf-8-sig")
            parse_lesson_text(text, path)
        except UnicodeDecodeError:
            error_message = f"{path}: this is not UTF-8 text. Save it as UTF-8."
        except InputError as error:
            error_message = str(error)
        else:
            values = parse_values(text)
            file_stats = list(_list_file_stats(values, path.parent))
            return cls(path, content, _compute_digest(path, content, file_stats), values)
        return cls(path, content, _compute_digest(path, content), error=error_message)

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig")

    def apply_changes(self, changes: Mapping[str, Any]) -> "Snapshot":
        """Return the snapshot with the dotted keys in `changes` set. Nothing is written."""
        byte_order_mark = codecs.BOM_UTF8 if self.content.startswith(codecs.BOM_UTF8) else b""
        content = byte_order_mark + apply_changes(self.text, changes).encode("utf-8")
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"A lesson file can be at most {MAX_FILE_BYTES:,} bytes.")
        return Snapshot.parse(self.path, content)


def _list_file_stats(values: dict[str, Any], directory: Path) -> Iterator[tuple[str, int, int]]:
    """Yield the key, size and mtime of each existing file that `values` names."""
    for key in FILE_KEYS:
        for name in wrap_in_list(values.get(key, [])):
            file_name = str(name).rpartition(":")[0] if key == "scene" else name
            with suppress(OSError, ValueError):
                if (path := resolve_path(file_name, directory)).is_file():
                    file_stat = path.stat()
                    yield key, file_stat.st_size, file_stat.st_mtime_ns


def _compute_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode("ascii")).hexdigest()[:20]

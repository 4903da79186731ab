"""Storage of uploaded files in the working directory, under safe and unused names."""

import filecmp
import re
import unicodedata
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from analysis.errors import InputError
from analysis.tables.readers.format_detection import MAX_FILE_BYTES
from why_sigmoid.editor.workspace import (
    TABLE_SUFFIXES,
    generate_stems,
    list_lesson_files,
    report_write_errors,
)
from why_sigmoid.storage.files import generate_temporary_name

MAX_UPLOAD_BYTES = MAX_FILE_BYTES
MAX_STEM_LENGTH = 50
SUFFIXES_BY_ROLE = {
    "table": TABLE_SUFFIXES,
    "logo": (".svg", ".png"),
    "font": (".ttf", ".otf", ".ttc", ".otc"),
}
_WINDOWS_DEVICE_PATTERN = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.I)


class UploadTooLargeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"The file is larger than {MAX_UPLOAD_BYTES / 1e6:g} MB. Keep fewer columns or rows."
        )


@dataclass(frozen=True)
class StoredUpload:
    path: Path
    is_new: bool
    """`False` if the directory already had this file, with identical content."""


def sanitise_file_name(name: str, role: str) -> str:
    """Return `name` as one path component that is valid on every platform.

    The result has a suffix of `role`, so an upload is never a module, script or configuration file.
    """
    base_name = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    base_name = "".join(
        character if character.isprintable() and character not in '<>:"|?*' else "_"
        for character in base_name
    )
    stem, dot, extension = base_name.rpartition(".")
    suffix = dot + extension
    if suffix.lower() not in SUFFIXES_BY_ROLE[role]:
        if role != "table":
            raise InputError(f"brand.{role}: choose a {' or '.join(SUFFIXES_BY_ROLE[role])} file.")
        # A table's format is detected from its content.
        stem, suffix = base_name, ".txt"
    stem = stem.lstrip(".~- ")[:MAX_STEM_LENGTH].rstrip(". ") or role
    return ("_" if _WINDOWS_DEVICE_PATTERN.match(stem) else "") + stem + suffix


def check_upload_size(byte_count: int) -> None:
    if byte_count > MAX_UPLOAD_BYTES:
        raise UploadTooLargeError


@asynccontextmanager
async def receive_upload(chunks: AsyncIterable[bytes], directory: Path) -> AsyncIterator[Path]:
    """Stream `chunks` to a temporary file in `directory`, and yield its path."""
    temporary_path = directory / generate_temporary_name()
    try:
        with report_write_errors(directory), temporary_path.open("xb") as file:
            async for chunk in chunks:
                check_upload_size(file.tell() + len(chunk))
                file.write(chunk)
            if not file.tell():
                raise InputError("The file is empty.")
        yield temporary_path
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def store_upload(temporary_path: Path, file_name: str) -> StoredUpload:
    """Rename `temporary_path` to `file_name`, with a numeric suffix if that names another file."""
    requested_path = temporary_path.with_name(file_name)
    stems = generate_stems(requested_path.stem)
    with report_write_errors(temporary_path.parent):
        while True:
            path = requested_path.with_stem(next(stems))
            if _has_same_content(path, temporary_path):
                return StoredUpload(path, is_new=False)
            if path.is_dir():  # Windows raises PermissionError for a directory.
                continue
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                return StoredUpload(temporary_path.replace(path), is_new=True)


def find_identical_lesson_file(temporary_path: Path, name: str) -> Path:
    """Return the lesson file with the content of `temporary_path`, preferring one called `name`.

    An uploaded lesson file is never stored, because it can name any path and any scene.
    """
    directory = temporary_path.parent
    for file_name in sorted(list_lesson_files(directory), key=lambda other: other != name):
        if _has_same_content(directory / file_name, temporary_path):
            return directory / file_name
    raise InputError(
        f"This lesson file is not in {directory}. Move it there with its table, or start the"
        " editor in the directory that has it."
    )


def _has_same_content(path: Path, other_path: Path) -> bool:
    try:
        return filecmp.cmp(path, other_path, shallow=False)
    except OSError:
        return False

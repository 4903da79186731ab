"""Atomic writes and size-limited reads."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from secrets import token_hex

from analysis.errors import InputError

ERROR_SHARING_VIOLATION = 32


def generate_temporary_name() -> str:
    """Return a random file name, which is short because Windows limits paths to 260 characters."""
    return f".{token_hex(4)}.tmp"


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(generate_temporary_name())
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_files_atomically(content_by_path: dict[Path, bytes]) -> None:
    """Write all of `content_by_path` to temporary paths, and only then rename each to its
    own path.
    """
    with ExitStack() as exit_stack:
        for path, content in content_by_path.items():
            exit_stack.enter_context(write_atomically(path)).write_bytes(content)


def probe_write_access(directory: Path) -> None:
    """Create `directory`, and raise `OSError` unless a file can be created in it.

    `tempfile` is unsuitable: on Windows it retries with other names after a `PermissionError`.
    """
    directory.mkdir(parents=True, exist_ok=True)
    probe_path = directory / generate_temporary_name()
    probe_path.touch(exist_ok=False)
    probe_path.unlink()


def is_file_in_use(path: Path) -> bool:
    """Return whether an open handle prevents renaming `path`, which happens only on Windows."""
    if sys.platform == "win32":
        try:
            path.rename(path)
        except OSError as error:
            return error.winerror == ERROR_SHARING_VIOLATION
    return False


def read_limited_bytes(path: Path, max_bytes: int, description: str) -> bytes:
    """Return the content of `path`, or raise `InputError` if it is unreadable or too large.

    `description` names the kind of file in the error message.
    """
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if len(content) > max_bytes:
        raise InputError(f"{path}: {description} can be at most {max_bytes:,} bytes.")
    return content

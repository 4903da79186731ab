"""The on-disk cache that renders share."""

import hashlib
import marshal
import os
import stat
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from why_sigmoid.storage.files import write_atomically

MAX_CACHE_BYTES = 1_000_000_000
MIN_EVICTION_AGE_SECONDS = 3600
PRIVATE_MODE = 0o700


def compute_digest(*parts: object) -> str:
    """Return a 128-bit hex digest of `parts`: bytes, or values that their `repr` identifies."""
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return hasher.hexdigest()[:32]


def open_entry_directory() -> Path:
    """Return the directory of the cache's entries, created or restricted to `PRIVATE_MODE`.

    An existing directory named by WHY_SIGMOID_CACHE may have other uses, so it keeps its mode.
    Raises `OSError` if the entries cannot be made private.
    """
    if configured_root := os.environ.get("WHY_SIGMOID_CACHE"):
        cache_root = Path(configured_root).absolute()
        cache_root.mkdir(PRIVATE_MODE, parents=True, exist_ok=True)
    else:
        cache_root = user_cache_path("why-sigmoid").resolve()
        _make_private_directory(cache_root)
    _make_private_directory(cache_root / "entries")
    return cache_root / "entries"


def _make_private_directory(path: Path) -> None:
    path.mkdir(PRIVATE_MODE, parents=True, exist_ok=True)
    # Windows has no such modes, and its default cache directory is already per-user.
    if os.name == "posix":
        file_stat = path.lstat()
        if file_stat.st_uid != os.geteuid() or not stat.S_ISDIR(file_stat.st_mode):
            raise PermissionError(f"{path} is not a directory that the current user owns.")
        if stat.S_IMODE(file_stat.st_mode) != PRIVATE_MODE:
            path.chmod(PRIVATE_MODE)


def touch_cache_entry(name: str) -> Path:
    """Return the path of the entry `name`, and mark it as recently used if it exists."""
    path = open_entry_directory() / name
    with suppress(OSError):
        os.utime(path)
    return path


@dataclass(frozen=True)
class Cache:
    """Checksummed lists of byte strings. An I/O error or a corrupt entry is a cache miss."""

    is_enabled: bool = True

    def store(self, key: str, parts: list[bytes]) -> None:
        if self.is_enabled:
            payload_bytes = marshal.dumps(parts)
            with suppress(OSError), write_atomically(touch_cache_entry(key)) as temporary_path:
                temporary_path.write_bytes(hashlib.sha256(payload_bytes).digest() + payload_bytes)

    def fetch(self, key: str) -> list[bytes] | None:
        try:
            entry_bytes = memoryview(
                touch_cache_entry(key).read_bytes() if self.is_enabled else b""
            )
        except OSError:
            return None
        checksum, payload_bytes = entry_bytes[:32], entry_bytes[32:]
        return (
            marshal.loads(payload_bytes)
            if hashlib.sha256(payload_bytes).digest() == checksum
            else None
        )

    def evict(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        """Delete the least recently used entries beyond `max_bytes`.

        An entry younger than `MIN_EVICTION_AGE_SECONDS` is kept, since another render may be using
        it.
        """
        entries = []
        try:
            paths = list(open_entry_directory().iterdir()) if self.is_enabled else []
        except OSError:
            return
        for path in paths:
            with suppress(OSError):
                file_stat = path.stat()
                entries.append((file_stat.st_mtime, file_stat.st_size, path))
        total_bytes = 0
        for last_used, size_bytes, path in sorted(entries, reverse=True):
            total_bytes += size_bytes
            if total_bytes > max_bytes and last_used < time.time() - MIN_EVICTION_AGE_SECONDS:
                with suppress(OSError):
                    path.unlink()

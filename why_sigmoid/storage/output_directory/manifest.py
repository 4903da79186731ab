"""The manifest of an output directory: which files why-sigmoid wrote there, and from what."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

METADATA_DIRECTORY = ".why-sigmoid"
MANIFEST_PATH = f"{METADATA_DIRECTORY}/checksums.json"


@dataclass(frozen=True)
class Provenance:
    """Identifies the source and rows of an output. It is published, so it contains no paths.

    The defaults describe output of a version before 0.3.0, which recorded no source.
    """

    source_digest: str = ""
    rows_digest: str = ""
    lesson_name: str = ""


@dataclass(frozen=True)
class ManifestEntry:
    """The files that one run wrote, as SHA-256 checksums by relative path, and their provenance."""

    checksums: dict[str, str]
    provenance: Provenance = field(default_factory=Provenance)

    @property
    def command(self) -> Literal["pack", "render", "storyboard"]:
        if all(name.startswith("storyboard-") and name.endswith(".png") for name in self.checksums):
            return "storyboard"
        return "pack" if "index.html" in self.checksums else "render"

    def find_existing(self, directory: Path) -> set[str]:
        """Return the names that are still regular files in `directory`, modified or not."""
        return {name for name in self.checksums if _is_regular_file(directory / name)}

    def find_unmodified(self, directory: Path) -> set[str]:
        """Return the names whose files in `directory` still have their recorded checksums."""
        checksums = self.checksums.items()
        return {
            name for name, expected in checksums if compute_checksum(directory / name) == expected
        }


def read_manifest(path: Path) -> list[ManifestEntry]:
    """Return the manifest entries in `path`, or `[]` if it is missing or malformed."""
    try:
        entries = json.loads(path.read_bytes())
        # The earliest format is the checksums of one pack.
        entries = [{"checksums": entries}] if isinstance(entries, dict) else entries
        return [_parse_entry(entry) for entry in entries]
    except (FileNotFoundError, NotADirectoryError, AttributeError, KeyError, TypeError, ValueError):
        return []


def serialise_manifest(entries: list[ManifestEntry]) -> bytes:
    return json.dumps(list(map(asdict, entries)), indent=1).encode()


def find_pack(directory: Path) -> ManifestEntry | None:
    """Return the manifest entry of the pack in `directory`, or `None` if the manifest is unreadable
    or lists no pack with an existing file.
    """
    try:
        entries = read_manifest(directory / MANIFEST_PATH)
    except PermissionError:
        return None
    pack_entries = (entry for entry in entries if entry.command == "pack")
    return next(
        (pack_entry for pack_entry in pack_entries if pack_entry.find_existing(directory)), None
    )


def find_enclosing_pack(path: Path) -> Path | None:
    """Return the outermost ancestor of `path` that contains a pack, or `None` if none does."""
    return next(filter(find_pack, reversed(path.resolve().parents)), None)


def compute_checksums(directory: Path) -> dict[str, str]:
    """Return the checksum of each regular file under `directory`, by relative name."""
    path_by_name = {path.relative_to(directory).as_posix(): path for path in directory.rglob("*")}
    with ThreadPoolExecutor() as pool:
        checksums = dict(
            zip(path_by_name, pool.map(compute_checksum, path_by_name.values()), strict=True)
        )
    return {name: checksum for name, checksum in sorted(checksums.items()) if checksum}


def compute_checksum(path: Path) -> str | None:
    if not _is_regular_file(path):
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _parse_entry(entry: dict[str, Any]) -> ManifestEntry:
    """Return the JSON object `entry` as a `ManifestEntry`, without any file name that is absolute
    or has a `..` component.
    """
    checksums = {
        name: str(checksum)
        for name, checksum in entry["checksums"].items()
        if not Path(name).anchor and ".." not in Path(name).parts
    }
    provenance = {key: str(value) for key, value in entry.get("provenance", {}).items()}
    return ManifestEntry(checksums, Provenance(**provenance))


def _is_regular_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()

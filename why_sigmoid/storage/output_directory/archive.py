"""Archives: sibling directories that receive earlier output, so that none is lost."""

import itertools
import os
import re
import shutil
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from analysis.errors import InputError
from why_sigmoid.storage.files import (
    generate_temporary_name,
    probe_write_access,
    write_files_atomically,
)
from why_sigmoid.storage.output_directory.manifest import (
    MANIFEST_PATH,
    ManifestEntry,
    find_enclosing_pack,
    serialise_manifest,
)

MAX_NAME_BYTES = 60


def generate_sibling_paths(directory: Path, label: str) -> Iterator[Path]:
    """Yield `DIRECTORY-LABEL`, `DIRECTORY-LABEL-2` and so on, outside any enclosing pack."""
    directory = directory.resolve()
    parent_directory = (find_enclosing_pack(directory) or directory).parent
    name = f"{_truncate_name(directory.name) or 'output'}-{_slugify(label) or 'earlier'}"
    yield parent_directory / name
    yield from (
        parent_directory / f"{name}-{suffix_number}" for suffix_number in itertools.count(2)
    )


def check_archivable(directory: Path) -> None:
    """Raise `InputError` unless an archive can be created beside `directory`."""
    parent_directory = next(generate_sibling_paths(directory, "")).parent
    try:
        # The parent of a mount point may not persist, as in a container.
        if parent_directory.stat().st_dev != directory.stat().st_dev:
            raise OSError(0, "It is on another file system")
        probe_write_access(parent_directory)
    except OSError as error:
        raise InputError(
            f"{directory} holds earlier output, which cannot be moved to {parent_directory}"
            f" ({error.strerror}). Choose another directory with -o, or move that output yourself."
        ) from error


def archive_entries(
    directory: Path, entries: list[ManifestEntry], temporary_directory: Path
) -> None:
    """Duplicate the files of `entries` into one new sibling of `directory` for each source.

    Each archive is built under `temporary_directory` and then renamed, so it is complete or absent.
    The caller removes the originals afterwards, so that an interruption leaves a duplicate at
    worst.
    """
    entries_by_source: dict[str, list[ManifestEntry]] = defaultdict(list)
    for entry in entries:
        entries_by_source[entry.provenance.source_digest].append(entry)
    for source_entries in entries_by_source.values():
        staging_directory = temporary_directory / generate_temporary_name()
        for name in {name for entry in source_entries for name in entry.find_existing(directory)}:
            _link_or_copy(directory / name, staging_directory / name)
        write_files_atomically(
            {staging_directory / MANIFEST_PATH: serialise_manifest(source_entries)}
        )
        candidate_paths = generate_sibling_paths(
            directory, source_entries[-1].provenance.lesson_name
        )
        archive_directory = staging_directory.rename(
            next(path for path in candidate_paths if not os.path.lexists(path))
        )
        command_names = ", ".join(sorted({entry.command for entry in source_entries}))
        print(f"Earlier output ({command_names}) is kept in {archive_directory}", file=sys.stderr)


def _link_or_copy(source: Path, target_path: Path) -> None:
    target_path.parent.mkdir(parents=True, exist_ok=True)
    try:
        target_path.hardlink_to(source)
    except OSError:
        shutil.copy2(source, target_path)


def _slugify(text: str) -> str:
    """Return `text` in lower case, with each run of characters other than letters, marks and digits
    replaced by a hyphen, truncated to `MAX_NAME_BYTES` and stripped of outer hyphens.
    """
    characters = (
        character if unicodedata.category(character)[0] in "LMN" else "-"
        for character in text.lower()
    )
    return _truncate_name(re.sub("-+", "-", "".join(characters)).lstrip("-")).rstrip("-")


def _truncate_name(name: str) -> str:
    return os.fsencode(name)[:MAX_NAME_BYTES].decode(errors="ignore")

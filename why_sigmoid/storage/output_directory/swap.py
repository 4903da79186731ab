"""Journalled replacement of files in a directory, which can be rolled back after an
interruption.
"""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from why_sigmoid.storage.files import write_files_atomically
from why_sigmoid.storage.output_directory.manifest import (
    MANIFEST_PATH,
    ManifestEntry,
    compute_checksums,
    read_manifest,
    serialise_manifest,
)


class FileSwap:
    def __init__(self, directory: Path, temporary_directory: Path) -> None:
        self._directory, self._temporary_directory = directory, temporary_directory
        self.staging_directory, self._backup_directory = (
            temporary_directory / "new",
            temporary_directory / "old",
        )
        self._journal_path = temporary_directory / "arrivals.json"
        """Lists the incoming files. It exists only during `commit`, or after an interrupted one."""

    def commit(self, outgoing_names: Collection[str], entries: list[ManifestEntry]) -> None:
        """Move `outgoing_names` to the backup directory, then move the staged files and a manifest
        of `entries` into the output directory. This order prevents mixing two runs' files.
        """
        write_files_atomically(
            {self.staging_directory / MANIFEST_PATH: serialise_manifest(entries)}
        )
        incoming_checksums = compute_checksums(self.staging_directory)
        write_files_atomically(
            {self._journal_path: serialise_manifest([ManifestEntry(incoming_checksums)])}
        )
        for name in MANIFEST_PATH, *outgoing_names:
            _move_if_absent(self._directory / name, self._backup_directory / name)
        for name in incoming_checksums:
            _move_if_absent(self.staging_directory / name, self._directory / name)
        self._journal_path.unlink()
        for parent_directory in {(self._directory / name).parent for name in outgoing_names}:
            with suppress(OSError):
                parent_directory.rmdir()

    def clean_up(self) -> None:
        """Roll back an unfinished commit, and delete the temporary directory.

        Files that the user has since added or modified are preserved.
        """
        for journal_entry in read_manifest(self._journal_path):
            for name in journal_entry.find_unmodified(self._directory):
                _move_if_absent(self._directory / name, self.staging_directory / name)
            for name in compute_checksums(self._backup_directory):
                _move_if_absent(self._backup_directory / name, self._directory / name)
            self._journal_path.unlink()
        # A worker that outlived a killed run may still be writing here.
        shutil.rmtree(self._temporary_directory, ignore_errors=True)


def _move_if_absent(source: Path, target_path: Path) -> None:
    if source.is_file() and not os.path.lexists(target_path):
        target_path.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target_path)

"""The transaction through which every command writes into an output directory.

It deletes or overwrites only unmodified files that were made from the same source. Other earlier
output stays or is archived, as retention.py decides. A file that no manifest lists is not touched.
"""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from analysis.errors import InputError
from why_sigmoid.storage.files import generate_temporary_name, is_file_in_use, probe_write_access
from why_sigmoid.storage.output_directory.archive import (
    archive_entries,
    check_archivable,
    generate_sibling_paths,
)
from why_sigmoid.storage.output_directory.manifest import (
    MANIFEST_PATH,
    METADATA_DIRECTORY,
    ManifestEntry,
    Provenance,
    compute_checksums,
    find_pack,
    read_manifest,
)
from why_sigmoid.storage.output_directory.retention import RetentionPlan, plan_retention
from why_sigmoid.storage.output_directory.swap import FileSwap

MAX_LISTED_NAMES = 12
LOCK_PATH = Path(METADATA_DIRECTORY, "lock")


@contextmanager
def open_transaction(
    directory: Path, provenance: Provenance, expected_names: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty staging directory, whose files move into `directory` if the block succeeds.

    `expected_names` are checked for conflicts on entry, to raise `InputError` before rendering.
    """
    _check_writable(directory)
    with _lock_directory(directory):
        _roll_back_stale_transactions(directory)
        file_names = (name for name in expected_names if not (directory / name).is_dir())
        _plan_commit(directory, ManifestEntry(dict.fromkeys(file_names, ""), provenance))
        temporary_directory = directory / METADATA_DIRECTORY / generate_temporary_name()
        file_swap = FileSwap(directory, temporary_directory)
        try:
            file_swap.staging_directory.mkdir(parents=True)
            yield file_swap.staging_directory
            new_entry = ManifestEntry(compute_checksums(file_swap.staging_directory), provenance)
            retention_plan, outgoing_names = _plan_commit(directory, new_entry)
            archive_entries(directory, retention_plan.archived, temporary_directory)
            file_swap.commit(sorted(outgoing_names), [*retention_plan.retained, new_entry])
            _report_deleted(outgoing_names - _collect_names([*retention_plan.archived, new_entry]))
        finally:
            file_swap.clean_up()


def recover_directory(directory: Path) -> None:
    """Roll back any transaction that a killed process left in `directory`, unless it is locked."""
    if (directory / METADATA_DIRECTORY).is_dir():
        with suppress(Timeout), FileLock(directory / LOCK_PATH, blocking=False):
            _roll_back_stale_transactions(directory)


def choose_storyboard_directory(directory: Path, provenance: Provenance) -> Path:
    """Return `directory`, unless it contains a pack whose source digest differs from that of
    `provenance`; then return the first sibling path that contains no such pack.
    """

    def accepts_sheets(path: Path) -> bool:
        pack_entry = find_pack(path)
        return pack_entry is None or pack_entry.provenance.source_digest == provenance.source_digest

    if accepts_sheets(directory):
        return directory
    sibling_directory = next(
        filter(accepts_sheets, generate_sibling_paths(directory, "storyboard"))
    )
    print(
        f"{directory} holds another lesson's pack, so the sheets go to {sibling_directory}",
        file=sys.stderr,
    )
    return sibling_directory


def _roll_back_stale_transactions(directory: Path) -> None:
    for stale_directory in (directory / METADATA_DIRECTORY).glob(".*.tmp/"):
        FileSwap(directory, stale_directory).clean_up()


def _plan_commit(directory: Path, new_entry: ManifestEntry) -> tuple[RetentionPlan, set[str]]:
    """Return the retention plan for `new_entry` and the relative paths to remove from `directory`.
    Raises `InputError` if an unlisted or modified file would be overwritten, if a file to remove
    is in use, or if a required archive cannot be created.
    """
    earlier_entries = [
        manifest_entry
        for manifest_entry in read_manifest(directory / MANIFEST_PATH)
        if manifest_entry.find_existing(directory)
    ]
    retention_plan = plan_retention(earlier_entries, new_entry)
    retained_names = _collect_names(retention_plan.retained) - new_entry.checksums.keys()
    outgoing_names = {
        name for entry in earlier_entries for name in entry.find_unmodified(directory)
    }
    outgoing_names |= {
        name for entry in retention_plan.archived for name in entry.find_existing(directory)
    }
    outgoing_names -= retained_names
    _check_no_overwrite(directory, new_entry.checksums, outgoing_names)
    _check_not_in_use(directory, outgoing_names)
    if retention_plan.archived:
        check_archivable(directory)
    return retention_plan, outgoing_names


def _collect_names(entries: list[ManifestEntry]) -> set[str]:
    return {name for entry in entries for name in entry.checksums}


def _check_no_overwrite(
    directory: Path, file_names: Collection[str], outgoing_names: set[str]
) -> None:
    required_names = (
        name if (directory / name).parent.is_dir() else name.split("/")[0] for name in file_names
    )
    if (
        conflicting_names := {name for name in required_names if os.path.lexists(directory / name)}
        - outgoing_names
    ):
        raise InputError(
            f"{_format_names(conflicting_names)} in {directory} would be overwritten."
            " why-sigmoid replaces"
            " only files that it has a record of writing, and that have not changed since."
            f" Move or delete {'them' if len(conflicting_names) > 1 else 'it'}, or choose"
            " another folder."
        )


def _check_not_in_use(directory: Path, file_names: set[str]) -> None:
    if open_names := {name for name in file_names if is_file_in_use(directory / name)}:
        raise InputError(
            f"Another program has {_format_names(open_names)} in {directory} open, so Windows"
            " cannot replace the earlier output, which is unchanged. Close the player or viewer,"
            " and try again."
        )


def _report_deleted(file_names: set[str]) -> None:
    if file_names:
        names_text = _format_names({"".join(name.partition("/")[:2]) for name in file_names})
        print(f"Removed this source's superseded files: {names_text}", file=sys.stderr)


def _format_names(file_names: set[str]) -> str:
    omitted_count = len(file_names) - MAX_LISTED_NAMES
    return ", ".join(sorted(file_names)[:MAX_LISTED_NAMES]) + f" and {omitted_count} more" * (
        omitted_count > 0
    )


def _check_writable(directory: Path) -> None:
    if directory.is_file():
        raise InputError(f"{directory} is a file. Give a folder to write in.")
    try:
        probe_write_access(directory)
        probe_write_access(directory / METADATA_DIRECTORY)
    except OSError as error:
        raise InputError(
            f"{directory}: cannot write here ({error.strerror}). Choose another folder."
        ) from error


@contextmanager
def _lock_directory(directory: Path) -> Iterator[None]:
    lock = FileLock(directory / LOCK_PATH)
    try:
        acquired_lock = lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another why-sigmoid to finish in {directory}", file=sys.stderr)
        acquired_lock = lock.acquire()
    with acquired_lock:
        yield

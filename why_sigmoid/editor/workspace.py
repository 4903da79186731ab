"""The working directory: the files that can be opened in it, and the creation of new lessons."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from threading import Lock

from analysis.errors import InputError
from analysis.lessons.loading import list_built_in_lessons, load_lesson
from why_sigmoid.editor.document.snapshot import Snapshot
from why_sigmoid.storage.files import probe_write_access

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".gz", ".bz2", ".xz"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".zsav", ".dta", ".xpt", ".sas7bdat"),
    *(".rds", ".rda", ".rdata", ".parquet"),
)
_creation_lock = Lock()


def list_lesson_files(directory: Path) -> list[str]:
    """Return the names of the TOML files in `directory` that name a table."""
    names = _list_file_names(directory, (".toml",))
    return [name for name in names if "data.table" in Snapshot.read(directory / name).values]


def list_tables(directory: Path) -> list[str]:
    return _list_file_names(directory, TABLE_SUFFIXES)


def _list_file_names(directory: Path, suffixes: tuple[str, ...]) -> list[str]:
    """Return the sorted names with one of `suffixes`, except hidden files and Office lock files."""
    names = (
        path.name
        for path in directory.iterdir()
        if path.suffix.lower() in suffixes
        and not path.name.startswith((".", "~"))
        and os.path.isfile(path)  # noqa: PTH113 - `Path.is_file` can raise PermissionError.
    )
    return sorted(names, key=str.casefold)


def generate_stems(stem: str) -> Iterator[str]:
    """Yield `stem`, and then `stem` with each numeric suffix from 2."""
    yield stem
    yield from (f"{stem}-{number}" for number in itertools.count(2))


@contextmanager
def report_write_errors(directory: Path) -> Iterator[None]:
    """Convert an `OSError` in the block to an `InputError` that names `directory`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"No file can be written in {directory}: {error.strerror}."
            " Start the editor in a directory that you can write to."
        ) from error


def preload_scaffolding() -> None:
    """Import the modules that `create_lesson_file` needs, which takes seconds."""
    with _creation_lock:
        for module_name in "why_sigmoid.scaffolding.lesson_file", "sklearn.linear_model":
            import_module(module_name)


def create_lesson_file(source: str | Path, directory: Path) -> Path:
    """Write a lesson file with an unused name in `directory`, and return its path.

    `source` is a built-in lesson's name or a table's path. If the table cannot be read without
    more options, the file has only the required keys. Thread-safe.
    """
    with _creation_lock, report_write_errors(directory):
        probe_write_access(directory)
        return _write_new_lesson_file(source, directory)


def _write_new_lesson_file(source: str | Path, directory: Path) -> Path:
    # This imports SciPy and Typst, which the server does not need in order to start.
    from why_sigmoid.scaffolding.lesson_file import write_lesson_file, write_minimal_lesson_file

    is_built_in = source in list_built_in_lessons()
    suffixes = (".toml", ".csv") if is_built_in else (".toml",)
    lesson_path = next(
        directory / f"{stem}.toml"
        for stem in generate_stems(Path(source).stem)
        if not any(os.path.lexists(directory / (stem + suffix)) for suffix in suffixes)
    )
    try:
        lesson = load_lesson(source, {"based_on": source} if is_built_in else {})
        return write_lesson_file(lesson, str(source), lesson_path)
    except InputError:
        if is_built_in:
            raise
        return write_minimal_lesson_file(Path(source), lesson_path)

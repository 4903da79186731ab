"""Helpers that commit files to an output directory, and interrupt the commit."""

import itertools
import multiprocessing
import os
from pathlib import Path

from tests.support.platforms import IS_WINDOWS
from why_sigmoid.processes import prepare_spawn
from why_sigmoid.storage.output_directory.manifest import Provenance
from why_sigmoid.storage.output_directory.transaction import open_transaction

KILLED_EXIT_CODE = 137
LOANS_PROVENANCE = Provenance("source", "rows", "loans")
OLD_PACK = {"film.mp4": "old", "index.html": "old", "clips/a.mp4": "old", "gifs/a.gif": "old"}
NEW_PACK = {"film.mp4": "new", "index.html": "new", "clips/b.mp4": "new", "stills/b.png": "new"}
USER_FILES = {
    "notes.txt": "own",
    "clips/mine.mp4": "own",
    "gifs/mine.gif": "own",
    "stills/m.png": "own",
}


def write_files(output_directory, files):
    for name, text in files.items():
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (output_directory / name).write_text(text, "utf-8")


def read_files(output_directory):
    file_names = (
        path.relative_to(output_directory).as_posix()
        for path in output_directory.rglob("*")
        if path.is_file()
    )
    return {
        name: (output_directory / name).read_bytes().decode("latin-1")
        for name in file_names
        if name[0] != "."
    }


def commit_files(output_directory, files, provenance=LOANS_PROVENANCE):
    with open_transaction(output_directory, provenance) as staging_directory:
        write_files(staging_directory, files)


def create_interrupting_replace(move_index, raise_interrupt):
    move_counter, original_replace = itertools.count(), Path.replace

    def replace_or_interrupt(source, target):
        if next(move_counter) == move_index:
            raise_interrupt()
        return original_replace(source, target)

    return replace_or_interrupt


def commit_until_killed(move_index, output_directory, provenance):
    Path.replace = create_interrupting_replace(move_index, lambda: os._exit(KILLED_EXIT_CODE))
    commit_files(output_directory, NEW_PACK, provenance)


def kill_during_commit(move_index, output_directory, provenance=LOANS_PROVENANCE):
    """Commit `NEW_PACK` in a process that exits without any cleanup at rename `move_index`."""
    process = multiprocessing.get_context("spawn" if IS_WINDOWS else "fork").Process(
        target=commit_until_killed, args=(move_index, output_directory, provenance)
    )
    with prepare_spawn():
        process.start()
    process.join()
    assert process.exitcode == KILLED_EXIT_CODE

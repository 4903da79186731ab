"""A transaction is atomic, and never overwrites a user's file."""

import hashlib
import json
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from analysis.errors import InputError
from tests.support.commands import cache_fits, kill_interpreter, start_command, write_short_lesson
from tests.support.output_directories import (
    LOANS_PROVENANCE,
    NEW_PACK,
    OLD_PACK,
    USER_FILES,
    commit_files,
    create_interrupting_replace,
    kill_during_commit,
    read_files,
    write_files,
)
from tests.support.platforms import IS_WINDOWS, NEW_TERMINAL_OPTIONS, create_symlink, send_ctrl_c
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.storage.output_directory.manifest import MANIFEST_PATH, METADATA_DIRECTORY
from why_sigmoid.storage.output_directory.transaction import open_transaction


def list_temporary_directories(output_directory):
    return [
        path.name for path in (output_directory / METADATA_DIRECTORY).iterdir() if path.is_dir()
    ]


@pytest.fixture
def output_directory(tmp_path):
    write_files(tmp_path / "output", USER_FILES)
    commit_files(tmp_path / "output", OLD_PACK)
    return tmp_path / "output"


def test_new_pack_replaces_old_pack_and_preserves_user_files(output_directory):
    commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK
    assert list_temporary_directories(output_directory) == []


def test_emptied_subdirectory_is_removed(tmp_path):
    commit_files(tmp_path, OLD_PACK)
    commit_files(tmp_path, NEW_PACK)
    assert not (tmp_path / "gifs").exists()


def test_other_files_of_same_rows_are_added(output_directory):
    commit_files(output_directory, {"walls.mp4": "first"})
    commit_files(output_directory, {"walls.mp4": "second"})
    assert read_files(output_directory) == USER_FILES | OLD_PACK | {"walls.mp4": "second"}


def test_page_is_retained_if_video_is_identical(output_directory, capsys):
    commit_files(output_directory, {"film.mp4": "old"})
    assert read_files(output_directory) == USER_FILES | OLD_PACK and not capsys.readouterr().err


def test_page_is_removed_if_deleted_video_is_rendered_differently(output_directory):
    (output_directory / "film.mp4").unlink()
    commit_files(output_directory, {"film.mp4": "new"})
    assert read_files(output_directory) == USER_FILES | {"film.mp4": "new"}


def test_manifest_does_not_grow_on_repeated_runs(output_directory):
    manifest_before = (output_directory / MANIFEST_PATH).read_bytes()
    commit_files(output_directory, OLD_PACK)
    assert (output_directory / MANIFEST_PATH).read_bytes() == manifest_before


def test_file_modified_during_transaction_is_preserved(output_directory):
    with (
        pytest.raises(InputError, match=r"film\.mp4"),
        open_transaction(output_directory, LOANS_PROVENANCE, NEW_PACK) as staging_directory,
    ):
        write_files(staging_directory, NEW_PACK)
        write_files(output_directory, {"film.mp4": "edited"})
    assert read_files(output_directory) == USER_FILES | OLD_PACK | {"film.mp4": "edited"}


@pytest.mark.skipif(not IS_WINDOWS, reason="Only Windows locks open files.")
def test_open_file_is_reported_before_rendering_and_before_commit(output_directory):
    film_path, expected_error = output_directory / "film.mp4", r"has film\.mp4 in .* open"
    with (
        film_path.open("rb"),
        pytest.raises(InputError, match=expected_error),
        open_transaction(output_directory, LOANS_PROVENANCE, NEW_PACK),
    ):
        pytest.fail("The transaction opened.")
    with (
        ExitStack() as open_files,
        pytest.raises(InputError, match=expected_error),
        open_transaction(output_directory, LOANS_PROVENANCE, NEW_PACK) as staging_directory,
    ):
        write_files(staging_directory, NEW_PACK)
        open_files.enter_context(film_path.open("rb"))
    assert read_files(output_directory) == USER_FILES | OLD_PACK
    commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK


def test_symlink_is_treated_as_user_file(output_directory):
    film_path = output_directory / "film.mp4"
    create_symlink(film_path, film_path.rename(output_directory / "kept.mp4"))
    with pytest.raises(InputError, match=r"film\.mp4"):
        commit_files(output_directory, NEW_PACK)
    assert (output_directory / "film.mp4").is_symlink()


@pytest.mark.parametrize("name", ["film.mp4", "index.html", "clips/b.mp4", "stills/b.png"])
def test_user_file_or_modified_file_is_not_overwritten(output_directory, name):
    write_files(output_directory, {name: "edited"})
    with pytest.raises(InputError, match=name):
        commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | OLD_PACK | {name: "edited"}


@pytest.mark.parametrize("name", ["index.html", "clips"])
def test_conflicting_file_is_rejected_on_open(tmp_path, name):
    write_files(tmp_path, {name: "own"})
    with (
        pytest.raises(InputError, match=name),
        open_transaction(tmp_path, LOANS_PROVENANCE, ["index.html", "clips"]),
    ):
        pytest.fail("The work began.")


def test_modified_obsolete_file_is_preserved(output_directory):
    write_files(output_directory, {"gifs/a.gif": "edited"})
    commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK | {"gifs/a.gif": "edited"}


@pytest.mark.parametrize(
    "corrupt_manifest", ['{"index.html": ', "7", "[7]", '[{"checksums": 7}]', "[{}]"]
)
def test_corrupt_manifest_is_treated_as_empty(output_directory, corrupt_manifest):
    (output_directory / MANIFEST_PATH).write_text(corrupt_manifest, "utf-8")
    with pytest.raises(InputError, match=r"index\.html"):
        commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | OLD_PACK


def test_manifest_paths_outside_directory_are_ignored(output_directory):
    inner_directory = output_directory / "inner"
    checksum = hashlib.sha256(b"old").hexdigest()
    checksums = {"../index.html": checksum, str(output_directory / "film.mp4"): checksum}
    write_files(
        inner_directory, {MANIFEST_PATH: json.dumps([{"rows": "spam", "checksums": checksums}])}
    )
    commit_files(inner_directory, {"walls.mp4": "walls"})
    assert read_files(output_directory).items() >= OLD_PACK.items()


MOVE_INDICES = range(2 + len(OLD_PACK) + 1 + len(NEW_PACK) + 1)
"""The manifest and the journal are renamed first; then each pack moves, with its manifest."""


@pytest.mark.parametrize("move_index", MOVE_INDICES)
def test_error_at_any_move_rolls_back(output_directory, monkeypatch, move_index):
    def fail():
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "replace", create_interrupting_replace(move_index, fail))
    with pytest.raises(OSError, match="No space"):
        commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | OLD_PACK
    assert list_temporary_directories(output_directory) == []
    commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK


@pytest.mark.parametrize("move_index", MOVE_INDICES)
def test_kill_at_any_move_is_rolled_back_by_next_run(output_directory, move_index):
    kill_during_commit(move_index, output_directory)
    assert not {"old", "new"} <= set(read_files(output_directory).values())
    with open_transaction(output_directory, LOANS_PROVENANCE) as staging_directory:
        assert read_files(output_directory) == USER_FILES | OLD_PACK
        write_files(staging_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK
    assert list_temporary_directories(output_directory) == []


@pytest.mark.parametrize("move_index", MOVE_INDICES)
def test_rollback_preserves_file_saved_after_kill(output_directory, move_index):
    kill_during_commit(move_index, output_directory)
    write_files(output_directory, {"film.mp4": "edited"})
    commit_files(output_directory, {"walls.mp4": "walls"})
    assert read_files(output_directory) == USER_FILES | OLD_PACK | {
        "film.mp4": "edited",
        "walls.mp4": "walls",
    }


@pytest.fixture
def start_pack(tmp_path_factory):
    lesson_path = write_short_lesson("loans", tmp_path_factory.mktemp("lesson"), ["outlier.jump"])
    cache_fits(lesson_path)
    return lambda directory: start_command(
        "pack", lesson_path, "-ql", "-o", directory, **NEW_TERMINAL_OPTIONS
    )


def test_second_pack_waits_for_lock(tmp_path, start_pack):
    with open_transaction(tmp_path, LOANS_PROVENANCE) as staging_directory:
        second_process = start_pack(tmp_path)
        assert any("Waiting for another why-sigmoid" in line for line in second_process.stderr)
        write_files(staging_directory, OLD_PACK)
    second_process.communicate()
    assert second_process.returncode == 0
    assert "index.html" in read_files(tmp_path)
    assert "old" not in read_files(tmp_path).values()


@pytest.mark.parametrize(
    "stop_process", build_sweep_parameters([send_ctrl_c, kill_interpreter], [kill_interpreter])
)
def test_signal_preserves_old_pack_and_terminates_workers(
    output_directory, start_pack, two_cores, stop_process
):
    process = start_pack(output_directory)
    while not any(output_directory.glob(f"{METADATA_DIRECTORY}/*/new/gifs")):
        assert process.poll() is None
        time.sleep(0.01)
    stop_process(process)
    # The workers inherit the pipes, so this returns only once every worker has exited.
    process.communicate(timeout=30)
    assert process.returncode != 0
    assert read_files(output_directory) == USER_FILES | OLD_PACK
    commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK
    assert list_temporary_directories(output_directory) == []

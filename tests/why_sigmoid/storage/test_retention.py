"""Tests that writing to an output directory retains, replaces or archives each existing file."""

import errno
import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest

from analysis.errors import InputError
from tests.support.output_directories import (
    LOANS_PROVENANCE,
    NEW_PACK,
    OLD_PACK,
    USER_FILES,
    commit_files,
    kill_during_commit,
    read_files,
    write_files,
)
from why_sigmoid.storage.output_directory.manifest import MANIFEST_PATH, Provenance
from why_sigmoid.storage.output_directory.transaction import (
    choose_storyboard_directory,
    open_transaction,
)

SPAM_PROVENANCE = Provenance("other source", "other rows", "spam")
CORRECTED_PROVENANCE = replace(LOANS_PROVENANCE, rows_digest="corrected rows")
SHEETS = {"storyboard-1-question.png": "first", "storyboard-2-walls.png": "first"}
SHEET = {"storyboard-2-walls.png": "second"}
FILM = {"film.mp4": "film"}


@pytest.fixture
def output_directory(tmp_path):
    write_files(tmp_path / "output", USER_FILES)
    commit_files(tmp_path / "output", OLD_PACK)
    return tmp_path / "output"


def read_archives(output_directory):
    return {
        path.name: read_files(path)
        for path in output_directory.parent.iterdir()
        if path != output_directory
    }


@pytest.mark.parametrize("provenance", [LOANS_PROVENANCE, CORRECTED_PROVENANCE, SPAM_PROVENANCE])
def test_a_storyboard_changes_only_sheets(output_directory, provenance):
    commit_files(output_directory, SHEETS, provenance)
    assert read_files(output_directory) == USER_FILES | OLD_PACK | SHEETS and not read_archives(
        output_directory
    )


@pytest.mark.parametrize(
    ("provenance", "expected", "expected_archives"),
    [
        (LOANS_PROVENANCE, SHEETS | SHEET, {}),
        (CORRECTED_PROVENANCE, SHEET, {}),
        (SPAM_PROVENANCE, SHEET, {"output-loans": SHEETS}),
    ],
)
def test_earlier_sheets_are_retained_superseded_or_archived(
    output_directory, provenance, expected, expected_archives
):
    commit_files(output_directory, SHEETS)
    commit_files(output_directory, SHEET, provenance)
    assert read_files(output_directory) == USER_FILES | OLD_PACK | expected
    assert read_archives(output_directory) == expected_archives


def test_sheets_are_not_written_into_the_pack_of_another_source(output_directory):
    assert choose_storyboard_directory(output_directory, CORRECTED_PROVENANCE) == output_directory
    assert choose_storyboard_directory(
        output_directory, SPAM_PROVENANCE
    ) == output_directory.with_name("output-storyboard")


@pytest.mark.parametrize(
    ("first_files", "second_files"),
    [(OLD_PACK, NEW_PACK), (FILM, NEW_PACK), ({"film.mp4": "a"}, FILM)],
)
def test_the_same_source_replaces_its_own_files(tmp_path, first_files, second_files):
    commit_files(tmp_path / "output", first_files)
    commit_files(tmp_path / "output", second_files, CORRECTED_PROVENANCE)
    assert read_files(tmp_path / "output") == second_files and not read_archives(
        tmp_path / "output"
    )


@pytest.mark.parametrize(
    ("files", "provenance"),
    [
        (FILM, LOANS_PROVENANCE),
        (FILM, CORRECTED_PROVENANCE),
        (FILM, SPAM_PROVENANCE),
        (NEW_PACK, SPAM_PROVENANCE),
        ({"loss.mp4": "spam"}, SPAM_PROVENANCE),
    ],
)
def test_a_displaced_pack_is_archived_whole(output_directory, files, provenance, capsys):
    commit_files(output_directory, {"film.mp4": "old"})
    write_files(output_directory, {"gifs/a.gif": "edited"})
    commit_files(output_directory, files, provenance)
    assert read_files(output_directory) == USER_FILES | files
    assert read_archives(output_directory) == {"output-loans": OLD_PACK | {"gifs/a.gif": "edited"}}
    assert f"{output_directory}-loans\n" in capsys.readouterr().err


def test_a_new_pack_has_no_output_of_other_sources_or_outdated_rows(output_directory):
    commit_files(output_directory, {"walls.mp4": "outdated"})
    commit_files(output_directory, SHEETS, SPAM_PROVENANCE)
    commit_files(output_directory, NEW_PACK, CORRECTED_PROVENANCE)
    assert read_files(output_directory) == USER_FILES | NEW_PACK and "spam" not in (
        output_directory / MANIFEST_PATH
    ).read_text("utf-8")
    expected = {"output-loans": {"walls.mp4": "outdated"}, "output-spam": SHEETS}
    assert read_archives(output_directory) == expected


def test_an_archive_is_never_overwritten_and_is_an_output_directory(output_directory):
    output_directory.with_name("output-loans").mkdir()
    commit_files(output_directory, FILM, SPAM_PROVENANCE)
    assert read_archives(output_directory) == {"output-loans": {}, "output-loans-2": OLD_PACK}
    commit_files(output_directory.with_name("output-loans-2"), NEW_PACK)
    assert read_archives(output_directory) == {"output-loans": {}, "output-loans-2": NEW_PACK}


@pytest.mark.parametrize(
    ("lesson_name", "expected"),
    [('../A/b\\c: "d"?\0.', "a-b-c-d"), ("..", "earlier"), ("課" * 200, "課" * 20)],
)
def test_an_archive_has_a_portable_name(tmp_path, lesson_name, expected):
    commit_files(tmp_path / "output", OLD_PACK, replace(LOANS_PROVENANCE, lesson_name=lesson_name))
    commit_files(tmp_path / "output", NEW_PACK, SPAM_PROVENANCE)
    assert read_archives(tmp_path / "output") == {f"output-{expected}": OLD_PACK}


def test_an_archive_is_outside_an_enclosing_pack(output_directory):
    commit_files(output_directory / "week" / "two", FILM, SPAM_PROVENANCE)
    commit_files(output_directory / "week" / "two", NEW_PACK)
    assert read_archives(output_directory) == {"two-spam": FILM}


def test_the_working_directory_is_archived_beside_itself(output_directory, monkeypatch):
    monkeypatch.chdir(output_directory)
    commit_files(Path(), FILM, SPAM_PROVENANCE)
    assert read_archives(output_directory) == {"output-loans": OLD_PACK}


def test_unwritable_parent_is_rejected_on_open(output_directory, monkeypatch):
    original_touch = Path.touch

    def touch_or_fail(path, **options):
        if path.parent == output_directory.parent:
            raise PermissionError(errno.EACCES, "Permission denied")
        original_touch(path, **options)

    monkeypatch.setattr(Path, "touch", touch_or_fail)
    with (
        pytest.raises(InputError, match="cannot be moved"),
        open_transaction(output_directory, SPAM_PROVENANCE, NEW_PACK),
    ):
        pytest.fail("The work began.")
    assert read_files(output_directory) == USER_FILES | OLD_PACK
    commit_files(output_directory, NEW_PACK)


@pytest.mark.parametrize("has_entries", [False, True])
def test_a_pack_of_version_0_1_is_archived_with_its_answers(tmp_path, has_entries):
    output_directory, files = tmp_path / "output", OLD_PACK | {"answers.pdf": "old"}
    checksums = dict.fromkeys(files, hashlib.sha256(b"old").hexdigest())
    manifest = [{"rows": "rows", "checksums": checksums}] if has_entries else checksums
    write_files(output_directory, USER_FILES | files | {MANIFEST_PATH: json.dumps(manifest)})
    commit_files(output_directory, NEW_PACK)
    assert read_files(output_directory) == USER_FILES | NEW_PACK
    assert read_archives(output_directory) == {"output-earlier": files}


@pytest.mark.parametrize("move_index", range(3 + len(OLD_PACK) + 1 + len(NEW_PACK) + 1))
def test_a_kill_while_archiving_loses_nothing(output_directory, move_index):
    kill_during_commit(move_index, output_directory, SPAM_PROVENANCE)
    assert read_files(output_directory) == USER_FILES | OLD_PACK or read_archives(
        output_directory
    ) == {"output-loans": OLD_PACK}
    commit_files(output_directory, NEW_PACK, SPAM_PROVENANCE)
    archives = read_archives(output_directory)
    assert read_files(output_directory) == USER_FILES | NEW_PACK
    assert archives and all(files == OLD_PACK for files in archives.values())

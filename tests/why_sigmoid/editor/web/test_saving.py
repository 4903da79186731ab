"""Saving, undo, and conflicts with other tabs and programs."""

import codecs
import errno
import os
import stat
import tomllib

import pytest

from tests.support.editor_client import LESSON_TEXT, TABLE_TEXT, EditorClient, list_file_names
from tests.support.platforms import create_symlink

EXTERNAL_TEXT = LESSON_TEXT + "# Added in a text editor.\n"


@pytest.mark.parametrize("prefix", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_change_keeps_comments_bom_and_line_endings(client, lesson_path, prefix, line_ending):
    lesson_path.write_bytes(prefix + LESSON_TEXT.replace("\n", line_ending).encode())
    state = client.post_changes({"title": "Wer besteht?", "words.row": "Schüler"}).json()
    expected = LESSON_TEXT.replace("Who passes?", "Wer besteht?") + '\n[words]\nrow = "Schüler"\n'
    assert lesson_path.read_bytes() == prefix + expected.replace("\n", line_ending).encode()
    assert (state["film"]["title"], state["revision"]) == ("Wer besteht?", client.get_revision())


def test_save_follows_symlink_and_keeps_permissions(client, lesson_path):
    target_path = lesson_path.rename(lesson_path.with_name("target.toml"))
    target_path.chmod(0o640)
    original_mode = stat.S_IMODE(target_path.stat().st_mode)
    create_symlink(lesson_path, target_path)
    client.post_changes({"theme": "light"})
    assert lesson_path.is_symlink() and 'theme = "light"' in target_path.read_text("utf-8")
    assert stat.S_IMODE(target_path.stat().st_mode) == original_mode


def test_failed_write_leaves_file_and_directory_unchanged(client, lesson_path, monkeypatch):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    response = client.post_changes({"theme": "light"})
    assert response.status_code == 422 and "No space" in response.json()["problem"]["message"]
    assert lesson_path.read_text("utf-8") == LESSON_TEXT and not client.get_state()["can_undo"]
    assert list_file_names(lesson_path.parent) == ["exam.csv", "exam.toml"]


def test_read_only_file_is_not_replaced(client, lesson_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root ignores the permission bits.
    assert "read-only" in client.post_changes({"theme": "light"}).json()["problem"]["message"]
    assert lesson_path.read_text("utf-8") == LESSON_TEXT


@pytest.mark.parametrize(
    ("key", "value"),
    [("pace", 9), ("words.unit", "km"), ("data.range", [3, 4]), ("title", {"a": 1})],
)
def test_invalid_change_names_its_field_and_is_not_saved(client, lesson_path, key, value):
    response = client.post_changes({key: value})
    assert response.status_code == 422 and key in response.json()["problem"]["keys"]
    assert lesson_path.read_text("utf-8") == LESSON_TEXT


def test_invalid_lesson_accepts_changes_that_pass_schema(client, lesson_path):
    lesson_path.write_text('format = 1\ndata.table = "exam.csv"\n', "utf-8")
    assert client.post_changes({"pace": 9}).status_code == 422
    assert client.post_changes({"data.y": "grade"}).json()["problem"]
    state = client.post_changes({"data.x": "hours", "data.classes": ["a", "b", "c"]}).json()
    assert (state["problem"], state["film"]["kind"]) == (None, "classes")


def test_infinite_limit_round_trips_as_string(client, lesson_path):
    state = client.post_changes({"data.range": [0, "inf"], "title": "inf"}).json()
    values = {field["key"]: field["value"] for field in state["fields"]}
    document = tomllib.loads(lesson_path.read_text("utf-8"))
    assert values["data.range"] == [0, "inf"]
    assert (document["data"]["range"], document["title"]) == ([0, float("inf")], "inf")


def test_undo_and_redo_restore_exact_bytes(client, lesson_path):
    contents = [lesson_path.read_bytes()]
    for changes in {"theme": "light"}, {"title": None}:
        client.post_changes(changes)
        contents.append(lesson_path.read_bytes())
    for action, index in ("undo", 1), ("undo", 0), ("undo", 0), ("redo", 1):
        state = client.post_action(action).json()
        assert lesson_path.read_bytes() == contents[index]
        assert (state["can_undo"], state["can_redo"]) == (index > 0, True)
    assert not client.post_changes({"pace": 1.2}).json()["can_redo"]


def test_consecutive_changes_with_one_edit_id_are_one_undo_step(client):
    for title, edit_id in ("A", "1"), ("Ab", "1"), ("Abc", "2"), ("Abcd", "2"):
        client.post_changes({"title": title}, edit_id=edit_id)
    titles = [client.post_action("undo").json()["film"]["title"] for _ in range(2)]
    assert titles == ["Ab", "Who passes?"]


def test_stale_revision_of_second_tab_changes_nothing(client, lesson_path):
    old_revision = client.get_revision()
    client.post_changes({"title": "First tab"})
    for response in (
        client.post_changes({"title": "Second tab"}, revision=old_revision),
        client.post_action("undo", revision=old_revision),
        client.post_action("beats", revision=old_revision, key="walls.clip", is_included=False),
        client.post_action("export", revision=old_revision, kind="film"),
        client.get("api/still", params={"revision": old_revision, "beat": "walls.clip"}),
    ):
        assert response.status_code == 409
        assert response.json()["state"]["film"]["title"] == "First tab"


def test_undo_never_reverts_change_on_disk(client, lesson_path):
    client.post_changes({"theme": "light"})
    lesson_path.write_text(EXTERNAL_TEXT, "utf-8")
    assert not client.post_action("undo").json()["can_undo"]
    assert lesson_path.read_text("utf-8") == EXTERNAL_TEXT


def test_change_on_disk_during_validation_is_kept(client, lesson_path):
    client.preview.on_validation = lambda: lesson_path.write_text(EXTERNAL_TEXT, "utf-8")
    assert client.post_changes({"theme": "light"}).status_code == 409
    assert lesson_path.read_text("utf-8") == EXTERNAL_TEXT


def test_change_on_disk_during_write_is_kept(client, lesson_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: lesson_path.write_text(EXTERNAL_TEXT, "utf-8"))
    assert client.post_changes({"theme": "light"}).status_code == 409
    assert lesson_path.read_text("utf-8") == EXTERNAL_TEXT


def test_changed_table_changes_revision_and_keeps_history(client, lesson_path):
    old_revision = client.post_changes({"theme": "light"}).json()["revision"]
    lesson_path.with_suffix(".csv").write_text(TABLE_TEXT + "10,30,yes,a\n", "utf-8")
    state = client.get_state()
    assert state["revision"] != old_revision and state["can_undo"]


@pytest.mark.parametrize("content", [b"title = ", b"title = '\xff'", None])
def test_broken_or_deleted_file_is_reported_and_left_alone(client, lesson_path, content):
    lesson_path.unlink()
    if content:
        lesson_path.write_bytes(content)
    state = client.get_state()
    assert state["problem"] and not state["film"]
    assert client.post_changes({"theme": "light"}).status_code == 422
    assert (lesson_path.read_bytes() if lesson_path.exists() else None) == content
    lesson_path.write_text(LESSON_TEXT, "utf-8")
    assert client.get_state()["problem"] is None


@pytest.mark.parametrize(
    ("changes", "expected_words"),
    [
        ({"data.x": "age"}, {"row": "pupil", "positive": "pass", "negative": "fail"}),
        (
            {"data.x": ["hours", "age"]},
            {"row": "pupil", "unit": "{} h", "positive": "pass", "negative": "fail"},
        ),
        ({"data.y": "grade", "data.classes": ["a", "b", "c"]}, {"row": "pupil", "unit": "{} h"}),
        (
            {"data.positive": "no"},
            {"row": "pupil", "unit": "{} h", "positive": "fail", "negative": "pass"},
        ),
    ],
)
def test_changed_column_updates_dependent_keys(client, lesson_path, changes, expected_words):
    words = {"row": "pupil", "unit": "{} h", "positive": "pass", "negative": "fail"}
    client.post_changes({f"words.{name}": text for name, text in words.items()})
    client.post_changes({"outlier.x": [40]})
    assert client.post_changes(changes).json()["problem"] is None
    assert tomllib.loads(lesson_path.read_text("utf-8"))["words"] == expected_words


def test_write_without_open_lesson_is_rejected(tmp_path):
    client = EditorClient(tmp_path)
    assert client.get_state()["revision"] is None
    assert client.post_changes({"theme": "light"}).status_code == 422

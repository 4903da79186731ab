"""Opening built-in lessons, lesson files and tables, and uploading files."""

import errno
import tomllib
from pathlib import Path

import pytest

from analysis.kinds import build_findings
from analysis.lessons.loading import load_lesson
from tests.support.editor_client import LESSON_TEXT, TABLE_TEXT, EditorClient, list_file_names
from why_sigmoid.editor import uploads
from why_sigmoid.narration.script import Script
from why_sigmoid.storage.fit_cache import FitCache

SIMPLE_TABLE = b"hours,passed\n1,0\n2,0\n3,1\n4,0\n5,1\n6,1\n"


def list_sentences(source, overrides):
    lesson = load_lesson(source, overrides)
    script = Script(build_findings(lesson, FitCache()))
    beat_keys = script.select_beats(lesson.config.cut, lesson.config.skip)
    return [script.nouns.title, *((key, script.sentences[key].text) for key in beat_keys)]


def test_sources_list_lesson_files_and_tables(client, tmp_path):
    for name in "pyproject.toml", "notes.md", ".hidden.csv", "~$exam.xlsx":
        (tmp_path / name).touch()
    sources = client.get("api/sources").json()
    assert (sources["lesson_files"], sources["tables"]) == (["exam.toml"], ["exam.csv"])
    assert "loans" in [lesson["name"] for lesson in sources["built_in"]]


@pytest.mark.parametrize("name", ["challenger", "loans", "iris"])
def test_copy_has_sentences_of_built_in_lesson(name, tmp_path):
    client = EditorClient(tmp_path)
    path = tmp_path / client.post("api/open", json={"built_in": name}).json()["file_name"]
    for cut, language in ("standard", "en"), ("short", "de"), ("teaser", "zh"), ("full", "en"):
        options = {"cut": cut, "language": language}
        client.post_changes(options)
        assert list_sentences(path, {}) == list_sentences(name, options)


def test_translation_keeps_edited_words(tmp_path):
    client = EditorClient(tmp_path)
    client.post("api/open", json={"built_in": "challenger"})
    client.post_changes({"words.row": "flight"})
    client.post_changes({"language": "de"})
    words = tomllib.loads((tmp_path / "challenger.toml").read_text("utf-8"))["words"]
    assert (words["row"], words["outcome"]) == ("flight", "O-Ringe")


def test_copy_replaces_no_file(tmp_path):
    for name in "loans.csv", "loans-2.toml":
        (tmp_path / name).write_bytes(b"mine")
    state = EditorClient(tmp_path).post("api/open", json={"built_in": "loans"}).json()
    assert (state["file_name"], state["problem"]) == ("loans-3.toml", None)
    assert {(tmp_path / name).read_bytes() for name in ("loans.csv", "loans-2.toml")} == {b"mine"}


def test_table_with_open_question_gets_minimal_lesson_file(client, tmp_path):
    (tmp_path / "grades.csv").write_text("x,y\n1,a\n2,b\n3,c\n4,d\n5,a\n", "utf-8")
    state = client.post("api/open", json={"table": "grades.csv"}).json()
    assert state["problem"]["keys"] and state["fields"]
    document = tomllib.loads((tmp_path / "grades.toml").read_text("utf-8"))
    assert document == {"format": 1, "data": {"table": "grades.csv"}}


def test_uploaded_table_replaces_no_file(client, tmp_path):
    state = client.upload_file("exam.csv", SIMPLE_TABLE).json()
    assert (state["file_name"], state["problem"]) == ("exam-2.toml", None)
    assert (tmp_path / "exam-2.csv").read_bytes() == SIMPLE_TABLE
    assert (tmp_path / "exam.csv").read_text("utf-8") == TABLE_TEXT
    assert (tmp_path / "exam.toml").read_text("utf-8") == LESSON_TEXT


def test_identical_upload_is_not_duplicated(client, tmp_path):
    client.upload_file("exam.csv", TABLE_TEXT.encode())
    assert list_file_names(tmp_path) == ["exam-2.toml", "exam.csv", "exam.toml"]


@pytest.mark.parametrize(
    ("name", "expected_name"),
    [
        ("../up.csv", "up.csv"),
        ("C:\\Users\\a:b?.csv", "a_b_.csv"),
        ("~root.csv", "root.csv"),
        ("NUL.csv", "_NUL.csv"),
        ("numpy.py", "numpy.py.txt"),
        ("..", "table.txt"),
        ("a\0\nb.csv", "a__b.csv"),
        ("成" * 300 + ".csv", "成" * 50 + ".csv"),
    ],
    ids=range(8),
)
def test_upload_name_becomes_plain_file_name(tmp_path, name, expected_name):
    state = EditorClient(tmp_path).upload_file(name, SIMPLE_TABLE).json()
    assert state["problem"] is None
    assert set(list_file_names(tmp_path)) == {expected_name, state["file_name"]}


@pytest.mark.parametrize("has_content_length", [False, True])
def test_oversized_upload_leaves_no_file(tmp_path, monkeypatch, has_content_length):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", len(SIMPLE_TABLE) - 1)
    content = SIMPLE_TABLE if has_content_length else iter([SIMPLE_TABLE])
    assert EditorClient(tmp_path).upload_file("a.csv", content).status_code == 413
    assert list_file_names(tmp_path) == []


def test_uploaded_lesson_file_opens_only_identical_local_file(lesson_path):
    client = EditorClient(lesson_path.parent)
    assert client.upload_file("exam.toml", b"scene = 'a.py:B'").status_code == 422
    assert client.upload_file("a.toml", LESSON_TEXT.encode()).json()["file_name"] == "exam.toml"
    assert list_file_names(lesson_path.parent) == ["exam.csv", "exam.toml"]


def test_logo_upload_sets_key_or_leaves_no_file(client, lesson_path):
    assert client.upload_file("crest.py", b"<svg/>", "logo").status_code == 422
    client.upload_file("crest.svg", b"<svg/>", "logo")
    assert tomllib.loads(lesson_path.read_text("utf-8"))["brand"] == {"logo": "crest.svg"}
    client.preview.on_validation = lambda: lesson_path.write_text(LESSON_TEXT, "utf-8")
    assert client.upload_file("other.svg", b"<svg/>", "logo").status_code == 409
    assert list_file_names(lesson_path.parent) == ["crest.svg", "exam.csv", "exam.toml"]


def test_read_only_directory_is_reported(tmp_path, monkeypatch):
    def raise_permission_error(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", raise_permission_error)  # Root ignores the permission bits.
    response = EditorClient(tmp_path).post("api/open", json={"built_in": "loans"})
    assert "No file can be written" in response.json()["problem"]["message"]


def test_fields_follow_schema_and_lesson_kind(client):
    fields = {field["key"]: field for field in client.get_state()["fields"]}
    expected_types = {
        **{"title": "text", "cut": "choice", "language": "choice", "probes": "numbers"},
        **{"data.x": "columns", "data.y": "column", "data.range": "range"},
        **{"data.positive": "label", "data.classes": "labels", "data.against_rest": "boolean"},
        **{"brand.line": "colour", "brand.logo": "file", "skip": "texts", "pace": "number"},
    }
    assert {key: fields[key]["type"] for key in expected_types} == expected_types
    assert [fields["pace"][name] for name in ("minimum", "maximum", "default")] == [0.5, 1.5, 1]
    assert [fields["threshold"][name] for name in ("minimum", "maximum")] == [0, 1]
    assert not fields.keys() & {"scene", "format", "data.table", "words.second_feature"}

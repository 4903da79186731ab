import pytest

from tests.support.editor_client import LESSON_TEXT, TABLE_TEXT, EditorClient


@pytest.fixture
def lesson_path(tmp_path):
    (tmp_path / "exam.csv").write_bytes(TABLE_TEXT.encode())
    (tmp_path / "exam.toml").write_bytes(LESSON_TEXT.encode())
    return tmp_path / "exam.toml"


@pytest.fixture
def client(lesson_path):
    with EditorClient(lesson_path.parent, lesson_path) as editor_client:
        yield editor_client

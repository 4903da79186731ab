"""Access control, and the rule that no request names a path or loads code."""

import pytest

from tests.support.editor_client import LESSON_TEXT, ORIGIN, PORT, TOKEN, EditorClient

SCENE_LESSON_TEXT = 'scene = "mine.py:Film"\n' + LESSON_TEXT


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/api/changes", {}),
        (f"/{TOKEN}x/api/changes", {}),
        ("/é/api/changes", {}),
        (f"/{TOKEN}/api/changes", {"Host": f"other.invalid:{PORT}"}),
        (f"/{TOKEN}/api/changes", {"Origin": f"http://127.0.0.1:{PORT + 1}"}),
        (f"/{TOKEN}/api/changes", {"Origin": "null"}),
    ],
)
def test_wrong_token_host_or_origin_is_forbidden(client, lesson_path, path, headers):
    body = {"revision": client.get_revision(), "changes": {"theme": "light"}}
    for method in "GET", "POST":
        response = client.request(method, ORIGIN + path, headers=headers, json=body)
        assert response.status_code == 403 and TOKEN not in response.text
    assert lesson_path.read_text("utf-8") == LESSON_TEXT


@pytest.mark.parametrize("path", ["", "api/state", "static/FiraSans-Medium.ttf"])
def test_responses_have_security_headers(client, path):
    response = client.get(path, headers={"Origin": ORIGIN})
    policy = response.headers["content-security-policy"]
    assert response.status_code == 200
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy
    assert response.headers["referrer-policy"] == "no-referrer"
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("path", ["exam.csv", "static/exam.csv", "static/..%2Fscript.toml"])
def test_only_listed_files_are_served(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    "changes",
    [
        {"scene": "mine.py:Film"},
        {"format": 2},
        {"data.table": "other.csv"},
        {"data": {"table": "other.csv"}},
        {"brand.logo": "logo.svg"},
        {"brand.font": "font.ttf"},
        {"brand.font": ["font"]},
        {"language": "mine.TOML"},
    ],
)
def test_changes_cannot_name_files(client, changes):
    assert client.post_changes(changes).status_code == 422
    assert client.preview.validated_texts == []


def test_text_cannot_add_keys(client):
    title = 'x"\nscene = "mine.py:Film" # <script>'
    state = client.post_changes({"title": title, 'sentences.a" = "b"\nscene = "c': "d"}).json()
    assert state["problem"] is None and state["film"]["title"] == " ".join(title.split())


@pytest.mark.parametrize(
    "body", [{"lesson_file": "../exam.toml"}, {"table": "../exam.csv"}, {"built_in": "../exam.csv"}]
)
def test_open_accepts_only_listed_names(lesson_path, body):
    directory = lesson_path.with_name("course")
    directory.mkdir()
    assert EditorClient(directory).post("api/open", json=body).status_code == 422


@pytest.mark.parametrize("is_command_argument", [False, True])
def test_scene_that_was_not_given_at_startup_is_not_loaded(lesson_path, is_command_argument):
    client = EditorClient(lesson_path.parent, lesson_path if is_command_argument else None)
    lesson_path.write_text(SCENE_LESSON_TEXT, "utf-8")
    state = client.post("api/open", json={"lesson_file": "exam.toml"}).json()
    assert "Python code" in state["problem"]["message"]
    for response in (
        *(
            client.get(f"api/{name}", params={"revision": state["revision"]})
            for name in ("still", "clip", "timeline", "table")
        ),
        client.post_changes({"theme": "light"}),
        client.post_action("export", kind="film"),
    ):
        assert response.status_code == 422
    assert client.preview.validated_texts == []


def test_scene_given_at_startup_is_allowed(lesson_path):
    lesson_path.write_text(SCENE_LESSON_TEXT, "utf-8")
    assert EditorClient(lesson_path.parent, lesson_path).get_state()["problem"] is None


@pytest.mark.parametrize(
    ("content", "status_code"),
    [
        (b"{", 422),
        (b"[]", 422),
        (b'{"revision": null, "changes": {"title": "\\ud800"}}', 422),
        (b" " * 1_000_001, 413),
    ],
    ids=["truncated", "array", "surrogate", "large"],
)
def test_malformed_body_is_rejected(client, content, status_code):
    assert client.post("api/changes", content=content).status_code == status_code

"""An HTTP client of the editor's application, with no socket and no render process."""

from starlette.testclient import TestClient

from analysis.lessons.loading import load_lesson_text
from why_sigmoid.editor.export.runner import ExportRunner
from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.web.app import create_app

TOKEN, PORT = "test-token", 8123
ORIGIN = f"http://127.0.0.1:{PORT}"
TABLE_TEXT = "hours,age,passed,grade\n" + "".join(
    f"{hours},{20 + hours * 7 % 11},{passed},{'abc'[hours % 3]}\n"
    for hours, passed in enumerate(["no", "no", "no", "yes", "no", "yes", "no", "yes", "yes"], 1)
)
LESSON_TEXT = """\
# For week 3.
format = 1
title = "Who passes?"  # Ask Ana.

[data]
table = "exam.csv"
x = "hours"
y = "passed"
positive = "yes"
"""


def list_file_names(directory):
    return sorted(path.name for path in directory.iterdir())


class LoadingPreview:
    """A replacement for `PreviewClient` that validates a lesson by loading it, without fitting."""

    def __init__(self):
        self.validated_texts = []
        self.on_validation = lambda: None

    async def describe_film(self, source):
        self.validated_texts.append(source.text)
        self.on_validation()
        lesson = load_lesson_text(source.text, source.path)
        return {"kind": lesson.kind, "title": lesson.config.title, "defaults": {}}


class EditorClient(TestClient):
    def __init__(self, directory, lesson_path=None):
        self.preview = LoadingPreview()
        session = EditorSession(directory, self.preview, lesson_path)
        app = create_app(session, ExportRunner(), TOKEN, PORT)
        super().__init__(app, base_url=f"{ORIGIN}/{TOKEN}/")

    def get_state(self):
        return self.get("api/state").json()

    def get_revision(self):
        return self.get("api/revision").json()["revision"]

    def post_action(self, name, **body):
        """POST to `api/name`, with the current revision unless `body` has one."""
        return self.post(f"api/{name}", json={"revision": self.get_revision()} | body)

    def post_changes(self, changes, **body):
        return self.post_action("changes", changes=changes, **body)

    def upload_file(self, name, content, role="table"):
        parameters = {"role": role, "name": name, "revision": self.get_revision()}
        return self.post("api/upload", params=parameters, content=content)

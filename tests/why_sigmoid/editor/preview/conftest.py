import shutil
import tomllib

import pytest
import tomlkit

from analysis.lessons.loading import list_built_in_lessons
from analysis.lessons.overrides import merge_overrides
from why_sigmoid.editor.preview.protocol import LessonSource


@pytest.fixture
def build_source(tmp_path):
    """Return a function that saves a built-in lesson with `overrides`, and returns its source."""

    def build(name="loans", **overrides):
        built_in_path, path = list_built_in_lessons()[name], tmp_path / "lesson.toml"
        document = tomllib.loads(built_in_path.read_text(encoding="utf-8"))
        if not (tmp_path / document["data"]["table"]).exists():
            shutil.copy(built_in_path.parent / document["data"]["table"], tmp_path)
        text = tomlkit.dumps(merge_overrides(document, overrides))
        path.write_text(text, encoding="utf-8")
        return LessonSource(path, text, revision="unused")

    return build

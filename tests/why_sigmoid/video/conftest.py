import pytest

from why_sigmoid.video.pipeline import render_pipeline
from why_sigmoid.video.renderers.encoding import EncodingRenderer


@pytest.fixture(autouse=True)
def cache_entries(tmp_path, monkeypatch):
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "entries"


@pytest.fixture
def encoded_shots(monkeypatch):
    """Disable workers, and return a list that collects the name of each encoded shot.

    A shot's name is its beat key, or else its chapter's name.
    """
    shot_names, original_run = [], EncodingRenderer.run_chapter

    def record_shot_names(renderer):
        shots = original_run(renderer)
        shot_names.extend(shot.beat.key if shot.beat else shot.chapter_name for shot in shots)
        return shots

    monkeypatch.setattr(EncodingRenderer, "run_chapter", record_shot_names)
    monkeypatch.setattr(render_pipeline, "compute_max_workers", lambda _: 0)
    return shot_names

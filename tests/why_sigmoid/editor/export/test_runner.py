"""The export subprocess: results, progress, cancellation and failure."""

import shutil
import time
from contextlib import closing

import psutil
import pytest

from analysis.errors import InputError
from assets import ASSETS_DIRECTORY
from why_sigmoid.editor.export import dispatch, runner
from why_sigmoid.editor.export.runner import ExportRunner

TIMEOUT_SECONDS = 120
CLIP_REQUEST = {"kind": "clip", "beat": "question.plot", "quality": "l"}


@pytest.fixture
def lesson_path(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    for name in "loans.toml", "loans.csv":
        shutil.copy(ASSETS_DIRECTORY / "lessons" / name, tmp_path)
    return tmp_path / "loans.toml"


@pytest.fixture
def export_runner():
    with closing(ExportRunner()) as export_runner:
        yield export_runner


def wait_for_status(export_runner, stage=None):
    """Return the first status that is at `stage`, or is final."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while (status := export_runner.get_status())["status"] == "running":
        if status["stage"] == stage:
            break
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return status


def list_temporary_files(lesson_path):
    return [*(lesson_path.parent / "temporary").iterdir(), *lesson_path.parent.rglob("*.tmp")]


def test_clip_uses_the_lesson_as_it_was_at_the_start(export_runner, lesson_path):
    text = lesson_path.read_text(encoding="utf-8").partition("[sentences")[0]
    lesson_path.write_text(f'{text}\n[sentences]\n"question.plot" = "A snapshot."', "utf-8")
    export_runner.start(lesson_path, CLIP_REQUEST)
    lesson_path.write_text("invalid")
    with pytest.raises(InputError, match="already running"):
        export_runner.start(lesson_path, CLIP_REQUEST)
    status = wait_for_status(export_runner)
    assert (status["status"], status["progress"]) == ("done", 1)
    assert export_runner.result_path == lesson_path.parent / "output/loans-clips/question-plot.mp4"
    assert "A snapshot." in export_runner.result_path.with_suffix(".srt").read_text("utf-8")


@pytest.mark.parametrize("cancel_timeout", [30, 0], ids=["graceful", "killed"])
def test_cancel_leaves_no_process_or_temporary_file(
    export_runner, lesson_path, two_cores, monkeypatch, cancel_timeout
):
    monkeypatch.setattr(runner, "CANCEL_TIMEOUT_SECONDS", cancel_timeout)
    earlier_path = lesson_path.parent / "output/loans/notes.txt"
    earlier_path.parent.mkdir(parents=True)
    earlier_path.write_text("earlier")
    other_processes = set(psutil.Process().children(recursive=True))
    export_runner.start(lesson_path, {"kind": "film", "quality": "m"})
    assert wait_for_status(export_runner, "Planning the shots")["progress"] > 0
    processes = set(psutil.Process().children(recursive=True)) - other_processes
    assert len(processes) > 1 and list_temporary_files(lesson_path)
    export_runner.cancel()
    assert (export_runner.get_status()["status"], export_runner.result_path) == ("cancelled", None)
    _, live_processes = psutil.wait_procs(processes, timeout=2)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in live_processes)
    assert not list_temporary_files(lesson_path)
    assert list(earlier_path.parent.glob("[!.]*")) == [earlier_path]


def test_invalid_lesson_fails_with_a_problem(export_runner, lesson_path):
    export_runner.start(lesson_path, {"kind": "film"}, "format = 1\npace = 9\ndata.table = 'a'")
    status = wait_for_status(export_runner)
    assert (status["status"], status["problem"]["keys"]) == ("failed", ["pace"])


@pytest.mark.parametrize("request_fields", [{"kind": "clip"}, {"kind": "film", "quality": "x"}])
def test_invalid_request_starts_nothing(export_runner, lesson_path, request_fields):
    with pytest.raises(InputError):
        export_runner.start(lesson_path, request_fields)
    assert export_runner.get_status() is None


def test_answers_need_no_pack(lesson_path):
    path = dispatch.run_export(lesson_path, lesson_path.read_text("utf-8"), {"kind": "answers"})
    assert path.read_bytes().startswith(b"%PDF") and not (lesson_path.parent / "output").exists()

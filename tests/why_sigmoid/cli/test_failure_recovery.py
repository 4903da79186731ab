"""After a failed render, earlier output is intact, nothing leaks, and the next render succeeds."""

import errno
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.commands import (
    SHORT_RENDER_ARGUMENTS,
    cache_fits,
    find_interpreter,
    invoke_cli,
    kill_interpreter,
    run_command,
    start_command,
    write_short_lesson,
)
from tests.support.platforms import IS_WINDOWS, NEW_TERMINAL_OPTIONS, send_ctrl_c
from tests.support.sweeps import build_sweep_parameters
from tests.support.video_files import hash_frames
from why_sigmoid import jobs
from why_sigmoid.video.pipeline.worker_pool import compute_max_workers

THREE_BEATS = "question.story", "question.code", "question.plot"
SLOW_RENDER_ARGUMENTS = ["render", "spam", "-qk", "--chapter", "question"]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


def render_question(lesson, directory, beats=("question.story",), **options):
    return jobs.render_video(
        lesson, output=directory, quality="l", chapter="question", beats=beats, **options
    )


@pytest.fixture(scope="module")
def reference_output(tmp_path_factory):
    return render_question("loans", tmp_path_factory.mktemp("good"), THREE_BEATS).parent


@pytest.fixture
def earlier_files(reference_output, tmp_path, monkeypatch):
    """Copy `reference_output` to `tmp_path`/output, add a user file, and return the contents by
    relative path. The working, cache and temporary directories are redirected to `tmp_path`.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(tmp_path / "cache"))
    cache_fits("spam", "practice")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    directory = shutil.copytree(reference_output, tmp_path / "output")
    (directory / "notes.txt").write_text("mine")
    return read_files(directory)


def assert_output_intact_and_renderable(earlier_files, **options):
    assert read_files(Path("output")) == earlier_files
    render_question("spam", Path("output"), **options)
    current_files = read_files(Path("output"))
    assert (
        current_files.keys() == earlier_files.keys()
        and current_files["question.mp4"] != earlier_files["question.mp4"]
    )
    assert not list(Path("output").rglob("*.tmp"))


def is_worker(process):
    with suppress(psutil.NoSuchProcess):
        return "spawn_main" in str(process.cmdline())
    return False


def wait_for_workers(process):
    """Wait up to 120 s until `process` has a worker, and return its children."""
    deadline = time.monotonic() + 120
    interpreter = find_interpreter(process)
    while not any(map(is_worker, children := interpreter.children())):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)
    time.sleep(0.5)
    return children


def assert_processes_exited(children):
    _, running_processes = psutil.wait_procs(children, timeout=3)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in running_processes)


requires_worker = pytest.mark.skipif(
    not compute_max_workers(3840 * 2160), reason="there is no core or memory for a worker"
)


@requires_worker
@pytest.mark.parametrize(
    "stop_process",
    [
        send_ctrl_c,
        pytest.param(
            subprocess.Popen.terminate,
            marks=[
                pytest.mark.thorough,
                pytest.mark.skipif(IS_WINDOWS, reason="Windows has no SIGTERM."),
            ],
        ),
        pytest.param(kill_interpreter, marks=pytest.mark.thorough),
    ],
)
def test_signal_during_render(earlier_files, two_cores, stop_process):
    process = start_command(*SLOW_RENDER_ARGUMENTS, **NEW_TERMINAL_OPTIONS)
    children = wait_for_workers(process)
    stop_process(process)
    _, stderr = process.communicate(timeout=60)
    assert process.returncode != 0 and "Traceback" not in stderr
    assert_processes_exited(children)
    assert stop_process is kill_interpreter or not list(Path("tmp").iterdir())
    assert_output_intact_and_renderable(earlier_files)


@requires_worker
def test_killed_worker_fails_render(earlier_files, two_cores):
    process = start_command("render", "spam", "--chapter", "question")
    next(filter(is_worker, wait_for_workers(process))).kill()
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 1 and "stopped from outside" in stderr
    assert_output_intact_and_renderable(earlier_files)


@pytest.mark.parametrize(
    "size_fraction",
    build_sweep_parameters([0.01, 0.7], [0.7]),
    ids=["for no shot", "for shots but not the film"],
)
def test_full_disk_during_render(earlier_files, size_fraction, tmp_path):
    resource = pytest.importorskip("resource", reason="Windows has no file size limit to set.")
    lesson = write_short_lesson("spam", tmp_path, THREE_BEATS)
    max_file_bytes = int(size_fraction * len(earlier_files["question.mp4"]))

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes))

    assert (
        "File too large"
        in run_command(
            *SHORT_RENDER_ARGUMENTS, lesson, expected_status=1, preexec_fn=limit_file_size
        )[1]
    )
    assert not list(Path("cache").rglob(".*"))
    assert_output_intact_and_renderable(earlier_files, beats=THREE_BEATS)


@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()], ids=repr
)
def test_failure_while_writing_last_file(earlier_files, failure, monkeypatch):
    original_write_bytes = Path.write_bytes

    def write_or_fail(path, data):
        if data.startswith(b"WEBVTT") and "output" in path.parts:
            original_write_bytes(path, data[:5])
            raise failure
        original_write_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(type(failure)):
        patch.setattr(Path, "write_bytes", write_or_fail)
        render_question("spam", Path("output"), no_cache=True)
    assert_output_intact_and_renderable(earlier_files)


def test_read_only_directory_is_rejected_before_rendering(earlier_files, monkeypatch):
    def raise_permission_error(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    # File modes do not restrict root, which runs the tests in a container.
    with monkeypatch.context() as patch:
        patch.setattr(Path, "touch", raise_permission_error)
        _, stderr = invoke_cli(*SHORT_RENDER_ARGUMENTS, "spam", expected_status=2)
    assert "output: cannot write here (Permission denied)" in stderr and "Rendering" not in stderr
    assert_output_intact_and_renderable(earlier_files)


def test_memory_error_is_reported(earlier_files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "write_film_files", lambda *_: bytearray(sys.maxsize))
        assert (
            "not enough memory" in invoke_cli(*SHORT_RENDER_ARGUMENTS, "spam", expected_status=1)[1]
        )
    assert_output_intact_and_renderable(earlier_files)


def test_unwritable_cache_is_ignored(earlier_files, monkeypatch):
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(Path("output/notes.txt").absolute()))
    assert_output_intact_and_renderable(earlier_files)


@pytest.mark.thorough
def test_concurrent_renders_to_one_directory(earlier_files, tmp_path):
    lesson_paths = [write_short_lesson(name, tmp_path) for name in ("spam", "practice", "spam")]
    processes = [
        start_command(*SHORT_RENDER_ARGUMENTS, lesson, "-o", "shared") for lesson in lesson_paths
    ]
    for process in processes:
        process.communicate(timeout=120)
    assert [process.returncode for process in processes] == [0, 0, 0]
    shared_files = read_files(Path("shared"))
    last_lesson = "spam" if b"emails" in shared_files["question.srt"] else "practice"
    reference_video = render_question(last_lesson, Path("alone"), no_cache=True)
    assert shared_files.keys() == read_files(reference_video.parent).keys()
    assert shared_files["question.vtt"] == reference_video.with_suffix(".vtt").read_bytes()
    assert len(hash_frames("shared/question.mp4")) == len(hash_frames(reference_video))


def test_paths_with_special_characters(tmp_path, monkeypatch):
    directory_name, output_name = (
        re.sub('[":]', "", name) if IS_WINDOWS else name  # Windows forbids these characters.
        for name in ('it\'s a "test": 50% [é] 講義', "http:out %d")
    )
    directory = tmp_path / directory_name
    (directory / "tmp").mkdir(parents=True)
    (directory / "-да $x.csv").write_text("x,y\n1,0\n2,0\n3,1\n4,1\n")
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(directory / "cache"))
    monkeypatch.setenv("TMPDIR", str(directory / "tmp"))
    cache_fits(directory / "-да $x.csv")
    run_command(
        *SHORT_RENDER_ARGUMENTS,
        directory / "-да $x.csv",
        "-o",
        output_name,
        cwd=directory,
    )
    assert len(hash_frames(directory / output_name / "question.mp4")) > 100

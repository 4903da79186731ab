"""Helpers that run the command, in a subprocess or in-process."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from analysis.lessons.loading import load_lesson
from assets import ASSETS_DIRECTORY
from tests.support.platforms import IS_WINDOWS
from why_sigmoid.cli.entry_point import main
from why_sigmoid.context import RenderContext

REPOSITORY_ROOT = Path(__file__).parents[2]
SCRIPTS_DIRECTORY = Path(sys.executable).parent
SHORT_RENDER_ARGUMENTS = ["render", "-ql", "--chapter", "question"]


def start_command(*arguments, program="why-sigmoid", **options):
    command = [SCRIPTS_DIRECTORY / program, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def find_interpreter(process):
    """Return the `psutil.Process` that runs the Python code of `process`.

    On Windows, a console script and a virtual environment's python.exe are both launchers.
    """
    interpreter = psutil.Process(process.pid)
    while IS_WINDOWS and Path(interpreter.exe()).parent == SCRIPTS_DIRECTORY:
        assert process.poll() is None
        python_children = (child for child in interpreter.children() if "python" in child.name())
        interpreter = next(python_children, interpreter)
    return interpreter


def kill_interpreter(process):
    find_interpreter(process).kill()


def run_command(*arguments, expected_status=0, **options):
    """Run `start_command(*arguments, **options)` to completion, and return (stdout, stderr).

    Assert that the exit code is `expected_status` and that stderr has no traceback.
    """
    process = start_command(*arguments, **options)
    stdout, stderr = process.communicate(timeout=300)
    assert process.returncode == expected_status, stdout + stderr
    assert "Traceback" not in stderr
    return stdout, stderr


def invoke_cli(*arguments, expected_status=0):
    """Run the CLI in-process with `arguments`, assert that the exit code is `expected_status`, and
    return (stdout, stderr). This avoids the interpreter startup time of `run_command`.
    """
    with (
        patch("sys.argv", ["why-sigmoid", *map(str, arguments)]),
        patch("signal.signal"),
        patch("gc.freeze"),
        patch("gc.set_threshold"),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as exit_info,
    ):
        main()
    assert exit_info.value.code == expected_status, stdout.getvalue() + stderr.getvalue()
    return stdout.getvalue(), stderr.getvalue()


def cache_fits(*sources):
    """Store the fits of each lesson name or file in `sources` in the current WHY_SIGMOID_CACHE.

    A subprocess that finds its fits there does not import scikit-learn, which takes over a second.
    """
    for source in sources:
        RenderContext(load_lesson(source)).findings.fits.fit_all()


def write_short_lesson(lesson, directory, beats=("question.story",)):
    """Copy the files of the built-in `lesson` to `directory`, restricted to the keys in `beats`,
    and return the path of the TOML file.
    """
    for source in (ASSETS_DIRECTORY / "lessons").glob(f"{lesson}.*"):
        beats_line = f"beats = {list(beats)}\n" if source.suffix == ".toml" else ""
        (directory / source.name).write_text(beats_line + source.read_text("utf-8"), "utf-8")
    return directory / f"{lesson}.toml"

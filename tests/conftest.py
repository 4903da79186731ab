import gc
import os
import pickle
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from why_sigmoid.video.manim_import import RENDERING_GC_THRESHOLD

TESTS_DIRECTORY = Path(__file__).parent
SHARED_FIXTURE_DIRECTORIES = "why_sigmoid/exports", "scenes", "why_sigmoid/narration"
"""The tests under each of these share session fixtures or caches, so they run in one worker."""
DIRECTORIES_SLOWEST_FIRST = (
    "scenes",
    "why_sigmoid/exports",
    "why_sigmoid/video",
    "why_sigmoid/cli",
    "why_sigmoid/narration",
)


def pytest_configure():
    # This must precede the import of NumPy, whose idle threads would spin on other workers' cores.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(RENDERING_GC_THRESHOLD)
    # Container images often disable bytecode caching. Each subprocess would then recompile the
    # project, which takes most of a second.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # A background shell job ignores SIGINT, and the subprocesses under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@cache
def find_directory(path, directories):
    """Return the first of `directories`, relative to `TESTS_DIRECTORY`, that contains `path`, or
    `None`.
    """
    return next((name for name in directories if TESTS_DIRECTORY / name in path.parents), None)


def pytest_collection_modifyitems(items):
    """Run slow directories first, and group tests that share fixtures into one xdist worker."""
    order = [*DIRECTORIES_SLOWEST_FIRST, None]
    items.sort(key=lambda item: order.index(find_directory(item.path, DIRECTORIES_SLOWEST_FIRST)))
    for item in items:
        directory = find_directory(item.path, SHARED_FIXTURE_DIRECTORIES)
        group = directory or f"{item.path.parent.name}/{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group.replace("/", ".")))


def pytest_collection_finish():
    # Imported modules and collected items live until exit, so the garbage collector can skip them.
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """Isolate the tests from the user's cache and WHY_SIGMOID_ environment variables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHY_SIGMOID_CACHE", str(tmp_path_factory.mktemp("cache")))
        for option in "LESSON", "THEME", "CAPTIONS", "VOICE":
            patch.delenv(f"WHY_SIGMOID_{option}", raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def one_core():
    """Set `LOKY_MAX_CPU_COUNT` to 1, which disables render workers: xdist uses every core."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        yield


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")


@pytest.fixture
def in_process_api(monkeypatch):
    """Run the Python interface's jobs in this process, to avoid the interpreter's startup time.

    The request and the response are still pickled.
    """
    # Imported here because it imports NumPy, which must follow `pytest_configure`.
    from why_sigmoid.api_subprocess import run_job

    def run_in_process(_command, *, input, **_):
        return SimpleNamespace(stdout=pickle.dumps(run_job(*pickle.loads(input))))

    monkeypatch.setattr(
        "why_sigmoid.api.subprocess", SimpleNamespace(run=run_in_process, PIPE=subprocess.PIPE)
    )

"""scikit-learn is imported only by the first process that needs a given fit."""

import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

from analysis.kinds import LESSON_KINDS
from analysis.lessons.loading import load_lesson
from why_sigmoid.context import RenderContext
from why_sigmoid.storage.fit_cache import FitCache

WORKER_PROGRAM = """
import pickle, sys
from analysis.report import summarise_findings

for context in pickle.load(sys.stdin.buffer):
    assert context.script.sentences and dict(context.script.claims)
    assert summarise_findings(context.findings)
"""


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(tmp_path))
    return tmp_path


def run_python(*arguments, stdin=b""):
    """Return the standard output of a new interpreter, and whether it imported scikit-learn."""
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = subprocess.run(
        [sys.executable, *arguments], input=stdin, env=environment, capture_output=True
    )
    assert result.returncode == 0, result.stderr[-2000:]
    return result.stdout, bool(re.search(rb"\| +sklearn\b", result.stderr))


def list_files(directory):
    return [path for path in directory.rglob("*") if path.is_file()]


def test_repeat_run_gives_identical_numbers_without_importing_sklearn():
    arguments = "-m", "why_sigmoid", "numbers", "loans", "--json"
    expected_output, has_imported_sklearn = run_python(*arguments)
    assert has_imported_sklearn
    assert run_python(*arguments) == (expected_output, False)


def test_worker_gets_every_fit_from_pickled_context_with_cache_disabled(cache_directory):
    lessons = [load_lesson(kind.example_lesson) for kind in LESSON_KINDS.values()]
    contexts = [RenderContext(lesson, use_cache=False) for lesson in lessons]
    _, has_imported_sklearn = run_python("-c", WORKER_PROGRAM, stdin=pickle.dumps(contexts))
    assert not has_imported_sklearn
    assert not list_files(cache_directory)


def test_disabled_cache_ignores_stored_coefficients():
    coefficients = np.array([0.1, -2.5])
    FitCache().save("key", coefficients)
    assert np.array_equal(FitCache().load("key"), coefficients)
    assert FitCache(is_enabled=False).load("key") is None


def test_corrupt_entry_is_a_miss(cache_directory):
    FitCache().save("key", np.array([0.1, -2.5]))
    (cache_entry,) = list_files(cache_directory)
    cache_entry.write_bytes(cache_entry.read_bytes()[:-1])
    assert FitCache().load("key") is None

"""Finds and launches the installed browsers."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


def require_executable(*names):
    """Return the path of the first of `names` on PATH. If there is none, skip the test, or fail
    it in CI.
    """
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {names[-1]} on PATH.")
    return executable


@contextmanager
def launch_chromium():
    # The headless shell has the same engine. The full browser also builds its own user interface
    # for each page, which takes seconds.
    executable = require_executable("chromium-headless-shell", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])

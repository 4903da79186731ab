"""Fixtures that run the `edit` command, and open its page in Chromium."""

import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser_launch import launch_chromium
from tests.support.platforms import NEW_TERMINAL_OPTIONS, send_ctrl_c
from tests.support.wheel import install_wheel

TIMEOUT_MS = 60_000
TABLE_TEXT = "hours,result\n1,fail\n2,fail\n3,fail\n4,pass\n5,fail\n6,pass\n7,pass\n8,pass\n"
LESSON_TEXT = """\
format = 1
cut = "teaser"

[data]
table = "results.csv"
x = "hours"
y = "result"
positive = "pass"

[words]
row = "student"  # A comment to preserve.
feature = "Study time"

[outlier]
x = [40]
"""


@contextmanager
def run_server(directory, *arguments, python=sys.executable):
    (directory / "results.csv").write_text(TABLE_TEXT, "utf-8")
    command = [python, "-m", "why_sigmoid", "edit", *arguments, "--no-browser"]
    with subprocess.Popen(
        command, cwd=directory, stdout=subprocess.PIPE, encoding="utf-8", **NEW_TERMINAL_OPTIONS
    ) as process:

        def stop_server():
            send_ctrl_c(process)
            process.wait(30)

        try:
            url = process.stdout.readline().strip()
            yield SimpleNamespace(url=url, directory=directory, stop=stop_server)
        finally:
            stop_server()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server that runs from the installed wheel."""
    scripts_directory, _ = install_wheel(tmp_path_factory.mktemp("wheel"))
    directory = tmp_path_factory.mktemp("editor")
    with run_server(directory, python=scripts_directory / "python") as shared_server:
        yield shared_server


@pytest.fixture
def dedicated_server(tmp_path):
    """A server that the test may stop."""
    (tmp_path / "lesson.toml").write_text(LESSON_TEXT, "utf-8")
    with run_server(tmp_path, "lesson.toml") as started_server:
        yield started_server


@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=TIMEOUT_MS)
    with launch_chromium() as chromium_browser:
        yield chromium_browser
    expect.set_options(timeout=None)


@pytest.fixture
def page(chromium):
    """A 1280×720 page. Teardown fails on an exception, a CSP violation or an external request."""
    errors = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            errors.append(request.url)

    def check_message(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    with chromium.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(TIMEOUT_MS)
        new_page = context.new_page()
        new_page.on("pageerror", lambda error: errors.append(error.stack))
        new_page.on("request", check_request)
        new_page.on("console", check_message)
        yield new_page
    assert not errors


@pytest.fixture
def lesson_path(server, page, request):
    """The path of a new lesson file, which `page` has open on the film screen.

    Timeline requests stay pending, since each would render a thumbnail of every beat.
    """
    page.route("**/api/timeline?*", lambda route: None)
    path = server.directory / f"{request.node.name}.toml"
    path.write_text(LESSON_TEXT, "utf-8")
    assert page.request.post(f"{server.url}api/open", data={"lesson_file": path.name}).ok
    page.goto(server.url)
    expect(page.locator("#still")).to_be_visible()
    return path

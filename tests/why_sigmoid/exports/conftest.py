from types import SimpleNamespace
from uuid import uuid4

import pytest

from analysis.lessons.loading import load_lesson
from tests.support import browser, firefox
from tests.support.browser_launch import launch_chromium, require_executable
from tests.support.packs import DEFAULTED, INCOMES, MARKUP_TEXT, start_pack, write_pack_lesson
from tests.support.tones import write_beep


@pytest.fixture(scope="session")
def lesson(tmp_path_factory):
    path = write_pack_lesson(tmp_path_factory.mktemp("private-directory"))
    return SimpleNamespace(path=path, x=INCOMES, y=DEFAULTED, markup_text=MARKUP_TEXT)


@pytest.fixture(scope="session")
def make_pack(lesson, tmp_path_factory):
    cache_directory = tmp_path_factory.mktemp("cache")

    def run_pack(directory, *options, core_count=1):
        process = start_pack(
            lesson.path, directory, *options, cache_directory=cache_directory, core_count=core_count
        )
        _, stderr = process.communicate()
        assert process.returncode == 0 and "builds on the last" not in stderr, stderr
        return directory

    return run_pack


@pytest.fixture(scope="session")
def pack(make_pack, tmp_path_factory):
    return make_pack(
        tmp_path_factory.mktemp("private-output") / "l’été “50%d” #1: 課", core_count=2
    )


@pytest.fixture(scope="session")
def voiced_pack(pack, make_pack, tmp_path_factory):
    """A one-chapter pack with a subtitle track, and recordings named as in the transcript."""
    recordings_directory = tmp_path_factory.mktemp("private-recordings")
    for line in (pack / "transcript.md").read_text("utf-8").splitlines():
        if line.startswith("- Recording: `question-"):
            write_beep(recordings_directory / f"{line.split('`')[1]}.wav", 1.0)
    options = "--chapter question --theme light --captions track --recordings"
    return make_pack(tmp_path_factory.mktemp("voiced"), *options.split(), recordings_directory)


@pytest.fixture(scope="module")
def chromium():
    with launch_chromium() as chromium_browser:
        yield chromium_browser


@pytest.fixture(scope="session")
def firefox_tab(tmp_path_factory):
    executable = require_executable("firefox-esr", "firefox")
    with firefox.launch_firefox(executable, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def _create_monitored_page(chromium, errors, **page_options):
    """Return a new Playwright `Page` that appends network requests and page errors to `errors`."""

    def check_request(request):
        if not request.url.startswith(("file:", "data:")):
            errors.append(request.url)

    def check_message(message):
        if message.type == "error" and not message.location["url"].endswith("film.mp4"):
            errors.append(message.text)

    page = chromium.new_page(offline=True, reduced_motion="reduce", **page_options)
    page.on("request", check_request)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", check_message)
    return page


@pytest.fixture
def open_in_chromium(chromium):
    """Yield a function that opens the page in `directory`, with a viewport of `size` pixels, and
    returns the Playwright `Page`. Teardown fails on any network request or page error.
    """
    pages, errors = [], []

    def open_page(directory, size=(1280, 800), **device_options):
        viewport = {"width": size[0], "height": size[1]}
        pages.append(_create_monitored_page(chromium, errors, viewport=viewport, **device_options))
        return _load_page(pages[-1], directory)

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture(scope="module")
def chromium_tab(chromium):
    errors = []
    return SimpleNamespace(page=_create_monitored_page(chromium, errors), errors=errors)


@pytest.fixture
def open_in_shared_tab(chromium_tab):
    """Like `open_in_chromium`, but every call reuses one tab, which is faster than a new one."""

    def open_page(directory, size=(1280, 800), fragment=""):
        chromium_tab.page.set_viewport_size({"width": size[0], "height": size[1]})
        # A unique query forces a new document, with no restored scroll position.
        return _load_page(chromium_tab.page, directory, f"?{uuid4()}{fragment}")

    chromium_tab.errors.clear()
    yield open_page
    assert chromium_tab.errors == []


@pytest.fixture
def open_in_firefox(firefox_tab):
    def open_page(directory, size=(1280, 800)):
        firefox_tab.set_viewport_size({"width": size[0], "height": size[1]})
        return _load_page(firefox_tab, directory)

    firefox_tab.errors.clear()
    yield open_page
    firefox_tab.goto("about:blank")
    assert firefox_tab.errors == []


def _load_page(page, directory, url_suffix=""):
    page.goto((directory / "index.html").as_uri() + url_suffix)
    page.evaluate("document.fonts.ready.then(() => null)")
    browser.wait_for_next_frame(page)
    return page


@pytest.fixture(scope="session")
def blank_pack(lesson, tmp_path_factory):
    return browser.write_blank_pack(load_lesson(lesson.path), tmp_path_factory.mktemp("blank"))

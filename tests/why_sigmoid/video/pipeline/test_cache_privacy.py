"""The cache is accessible only to its owner, and stays empty when caching is disabled."""

import os
import stat
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.support.commands import write_short_lesson
from tests.support.scene_capture import build_context
from tests.why_sigmoid.video.pipeline.test_input_snapshot import write_recordings
from why_sigmoid.storage import cache
from why_sigmoid.storage.cache import Cache

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def create_public_directories(*paths):
    for path in paths:
        path.mkdir()
        path.chmod(0o755)


def test_new_cache_directory_is_private(cache_entries):
    Cache().store("key", [b"rows"])
    assert [get_mode(cache_entries.parent), get_mode(cache_entries)] == [0o700, 0o700]


def test_existing_default_cache_becomes_private(cache_entries, monkeypatch):
    monkeypatch.delenv("WHY_SIGMOID_CACHE")
    monkeypatch.setattr(cache, "user_cache_path", lambda _: cache_entries.parent)
    create_public_directories(cache_entries.parent, cache_entries)
    Cache().fetch("key")
    assert [get_mode(cache_entries.parent), get_mode(cache_entries)] == [0o700, 0o700]


def test_existing_configured_directory_keeps_mode(cache_entries):
    create_public_directories(cache_entries.parent, cache_entries)
    Cache().store("key", [b"rows"])
    assert [get_mode(cache_entries.parent), get_mode(cache_entries)] == [0o755, 0o700]


def test_entries_of_another_user_are_not_read_written_or_deleted(cache_entries, monkeypatch):
    Cache().store("theirs", [b"rows"])
    os.utime(cache_entries / "theirs", (0, 0))
    monkeypatch.setattr(os, "geteuid", lambda: cache_entries.stat().st_uid + 1)
    Cache().store("ours", [b"rows"])
    Cache().evict(max_bytes=0)
    assert Cache().fetch("theirs") is None
    assert list(cache_entries.iterdir()) == [cache_entries / "theirs"]


def test_no_cache_leaves_no_speech_in_the_cache_or_the_temporary_directory(cache_entries, tmp_path):
    create_public_directories(tmp_path / "temporary")
    write_recordings(replace(build_context(), use_cache=False), tmp_path, seconds=1)
    lesson = write_short_lesson("loans", tmp_path, ["question.ask"])
    subprocess.run(
        [
            sys.executable,
            "-m",
            "why_sigmoid",
            "render",
            lesson,
            "-ql",
            "--no-cache",
            "--recordings=.",
        ],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "temporary")},
        check=True,
    )
    assert b"mp4a" in (tmp_path / "output/film.mp4").read_bytes()
    assert not cache_entries.parent.exists()
    assert not list((tmp_path / "temporary").iterdir())

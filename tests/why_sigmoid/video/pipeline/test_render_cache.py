"""The cache avoids repeated rendering, and never returns a stale frame."""

import os
import shutil
import subprocess
import sys
import time
import wave
from dataclasses import replace

import fontpkg_fira_sans
import numpy as np
import pytest

from analysis.lessons.loading import create_lesson_from_values
from tests.support.commands import REPOSITORY_ROOT, cache_fits, write_short_lesson
from tests.support.scene_capture import build_context
from tests.support.sweeps import build_sweep_parameters
from tests.support.video_files import decode_frames, hash_frames, render_chapter
from why_sigmoid.narration.voice.recordings import build_recording_name
from why_sigmoid.storage import fit_cache
from why_sigmoid.storage.cache import Cache, touch_cache_entry
from why_sigmoid.video.pipeline.worker_pool import WorkerPool
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.shot_queue import ShotQueue


def assert_same_frames(first_path, second_path):
    """Assert that the two videos have equal frame counts, and that the mean absolute luma
    difference is below 8 in every 8×8 block of the top-left 848×480 pixels.
    """
    for frames in zip(decode_frames(first_path), decode_frames(second_path), strict=True):
        first_luma, second_luma = (frame.to_ndarray()[:480, :848] for frame in frames)
        difference = np.maximum(first_luma, second_luma) - np.minimum(first_luma, second_luma)
        column_sums = difference.reshape(60, 8, 848).sum(axis=1, dtype=np.uint16)
        assert column_sums.reshape(60, 106, 8).sum(axis=2).max() < 8 * 64


def build_small_context(x=(1, 2, 3, 5), beats=("question.opening", "question.ask"), **overrides):
    return build_context(create_lesson_from_values(x, [0, 0, 1, 1], {"beats": beats, **overrides}))


def render_from_source_copy(directory, *beats):
    cache_fits("loans")
    command = [
        sys.executable,
        "-m",
        "why_sigmoid",
        "render",
        "-ql",
        write_short_lesson("loans", directory, beats),
    ]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)


FOUR_BEATS = "question.story", "question.code", "question.plot", "question.ask"
TWO_CHAPTER_BEATS = "question.plot", "question.ask", "threshold.rule", "threshold.boundary"
CHANGED_CONTEXTS = {
    "data": lambda: build_small_context(x=(1, 2, 4, 5)),
    "a sentence": lambda: build_small_context(
        sentences={"question.ask": "Will a line do for this outcome, though?"}
    ),
    "a title": lambda: build_small_context(title="Another title"),
    "a noun": lambda: build_small_context(words={"feature": "Dose"}),
    "a phrase": lambda: build_small_context(sentences={"phrases.class": "group {first}"}),
    "theme": lambda: replace(build_small_context(), theme="light"),
    "captions": lambda: replace(build_small_context(), captions="none"),
}


@pytest.fixture(scope="module")
def first_render(tmp_path_factory):
    directory = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHY_SIGMOID_CACHE", str(directory))
        return render_chapter(build_small_context(), directory)


@pytest.fixture
def cached_video(first_render, cache_entries):
    """Copy the cache entries of `first_render` into this test's cache. Return its video's path."""
    shutil.copytree(first_render.parent / "entries", cache_entries)
    return first_render


@pytest.mark.parametrize("change", build_sweep_parameters(CHANGED_CONTEXTS, ["data", "a sentence"]))
def test_changed_input_matches_uncached_render(change, cached_video, tmp_path):
    changed_video = render_chapter(CHANGED_CONTEXTS[change](), tmp_path)
    with pytest.raises((AssertionError, ValueError)):
        assert_same_frames(changed_video, cached_video)
    assert_same_frames(
        changed_video,
        render_chapter(CHANGED_CONTEXTS[change](), tmp_path / "fresh", use_cache=False),
    )


def test_changed_label_invalidates_cache(tmp_path):
    original_hashes = hash_frames(
        render_chapter(build_small_context(beats=["loss.lever"]), tmp_path, "loss")
    )
    changed_context = build_small_context(
        beats=["loss.lever"], sentences={"loss.labels.lever": "long arm"}
    )
    assert hash_frames(render_chapter(changed_context, tmp_path, "loss")) != original_hashes


def test_changed_quality_invalidates_cache(cached_video, tmp_path):
    assert [
        next(decode_frames(render_chapter(build_small_context(), tmp_path, quality=quality))).height
        for quality in "lml"
    ] == [
        480,
        720,
        480,
    ]


def test_changed_recordings_update_audio_and_duration(tmp_path):
    def render_with_recordings(seconds):
        context = replace(build_small_context(), voice_source=tmp_path)
        tone = 8000 * np.sin(np.arange(int(16000 * seconds)) / 8)
        for key, sentence in context.script.sentences.items():
            if key.startswith("question."):
                with wave.open(
                    str(tmp_path / f"{build_recording_name(key, sentence.text)}.wav"), "w"
                ) as file:
                    file.setparams((1, 2, 16000, 0, "NONE", ""))
                    file.writeframes(tone.astype("<i2").tobytes())
        return render_chapter(context, tmp_path / "out")

    silent_bytes = render_chapter(build_small_context(), tmp_path / "out").read_bytes()
    assert b"mp4a" not in silent_bytes and b"mp4a" in render_with_recordings(1).read_bytes()
    assert b"mp4a" in render_with_recordings(1).read_bytes()
    assert (
        len(hash_frames(render_with_recordings(8)))
        >= 2 * 8 * 15
        > len(hash_frames(render_with_recordings(1)))
    )


@pytest.mark.thorough
def test_changed_engine_code_or_font_invalidates_cache(tmp_path):
    for package in (
        *(REPOSITORY_ROOT / name for name in ("analysis", "assets", "scenes", "why_sigmoid")),
        fontpkg_fira_sans.ROOT,
    ):
        shutil.copytree(package, tmp_path / package.name)

    def render_frame_hashes():
        render_from_source_copy(tmp_path, "question.opening")
        return hash_frames(tmp_path / "output" / "film.mp4")

    original_hashes = render_frame_hashes()
    with (tmp_path / "why_sigmoid" / "style" / "frame.py").open("a") as source_file:
        source_file.write("CAPTION_FONT_SIZE *= 0.9\n")
    edited_code_hashes = render_frame_hashes()
    (tmp_path / "fontpkg_fira_sans" / "files" / "FiraSans-SemiBold.ttf").unlink()
    assert original_hashes != edited_code_hashes != render_frame_hashes()


def test_changed_sentence_rerenders_only_its_beat_and_chapter(tmp_path, encoded_shots, monkeypatch):
    original_run, executed_chapters = ChapterRenderer.run_chapter, set()
    render_chapter(build_small_context(beats=TWO_CHAPTER_BEATS), tmp_path, None)
    encoded_shots.clear()
    monkeypatch.setattr(
        ChapterRenderer,
        "run_chapter",
        lambda self: executed_chapters.add(self.chapter.name) or original_run(self),
    )
    changed_sentences = {"question.ask": "Will a line do for this outcome, though?"}
    render_chapter(
        build_small_context(beats=TWO_CHAPTER_BEATS, sentences=changed_sentences), tmp_path, None
    )
    assert encoded_shots == ["question.ask"] and executed_chapters == {"question"}


@pytest.mark.parametrize(
    ("sentence", "is_fully_reused"),
    [
        ("Will a line do for this outcome, though?", True),
        ("A line? " + "Nobody knows yet whether one can predict this outcome, or how. " * 2, False),
    ],
)
def test_changed_sentence_reuses_encoded_motion(
    sentence, is_fully_reused, cached_video, tmp_path, encoded_shots, monkeypatch
):
    original_draw, drawn_frames = ChapterRenderer.draw_frame, []
    monkeypatch.setattr(
        ChapterRenderer,
        "draw_frame",
        lambda self, scene: drawn_frames.append(self.time) or original_draw(self, scene),
    )
    context = build_small_context(sentences={"question.ask": sentence})
    changed_video = render_chapter(context, tmp_path)
    assert encoded_shots == ["question.ask"]
    assert len(drawn_frames) <= (4 if is_fully_reused else 36)
    fresh_video = render_chapter(context, tmp_path / "fresh", use_cache=False)
    assert_same_frames(changed_video, fresh_video)


def test_single_chapter_reuses_cached_film_shots(tmp_path, encoded_shots):
    context = build_small_context(beats=TWO_CHAPTER_BEATS, chapters=["threshold", "question"])
    render_chapter(context, tmp_path, None)
    encoded_shots.clear()
    chapter_video = render_chapter(context, tmp_path, "question")
    assert encoded_shots == []
    assert_same_frames(
        chapter_video, render_chapter(context, tmp_path / "fresh", "question", use_cache=False)
    )


def test_parallel_render_matches_single_process_render(tmp_path, monkeypatch, encoded_shots):
    single_process_video = render_chapter(
        build_context(beats=FOUR_BEATS), tmp_path / "alone", "question", use_cache=False
    )
    beat_count, original_start = len(encoded_shots), WorkerPool.start_workers

    def start_and_wait(pool, _):
        original_start(pool, 1)
        for setup_futures in pool._executors.values():
            setup_futures[-1].result()

    def claim_one_and_wait(queue, index, original_claim=ShotQueue.claim_shot):
        is_claimed, deadline = original_claim(queue, index), time.monotonic() + 60
        while is_claimed and len(encoded_shots) == beat_count and queue.has_unclaimed_shots():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return is_claimed

    monkeypatch.setattr(WorkerPool, "start_workers", start_and_wait)
    monkeypatch.setattr(ShotQueue, "claim_shot", claim_one_and_wait)
    assert_same_frames(
        single_process_video,
        render_chapter(build_context(beats=FOUR_BEATS), tmp_path, "question", use_cache=False),
    )
    assert 0 < len(encoded_shots) - beat_count < beat_count, "the parent encodes only some shots"


@pytest.mark.thorough
def test_edited_built_in_chapter_keeps_other_chapters_cached(tmp_path):
    for package in "analysis", "assets", "scenes", "why_sigmoid":
        shutil.copytree(REPOSITORY_ROOT / package, tmp_path / package)

    def render_and_list_entries():
        render_from_source_copy(tmp_path, *TWO_CHAPTER_BEATS)
        entry_names = (entry.name for entry in (tmp_path / "cache" / "entries").iterdir())
        return {name for name in entry_names if not name.startswith(fit_cache.KEY_PREFIX)}

    original_entries = render_and_list_entries()
    for module_path in "exports/slides/pdf.py", "editor/server.py":
        with (tmp_path / "why_sigmoid" / module_path).open("a", encoding="utf-8") as source_file:
            source_file.write("EDITED = True\n")
    assert render_and_list_entries() == original_entries
    with (tmp_path / "scenes" / "question.py").open("a") as source_file:
        source_file.write("EDITED = True\n")
    question_beat_count = sum(key.startswith("question.") for key in TWO_CHAPTER_BEATS)
    # The other new entries are the chapter's plan, the film's files and adjacent dissolves.
    threshold_beat_count = sum(key.startswith("threshold.") for key in TWO_CHAPTER_BEATS)
    new_entry_count = len(render_and_list_entries() - original_entries)
    assert (
        question_beat_count + 2
        <= new_entry_count
        <= len(original_entries) - threshold_beat_count - 1
    )


@pytest.mark.parametrize(
    "corrupt_bytes",
    [lambda data: data[:-9], lambda data: data[:99] + b"xxxx" + data[103:], lambda _: b""],
)
def test_corrupt_entries_are_rendered_again(corrupt_bytes, cached_video, tmp_path, cache_entries):
    for entry in cache_entries.iterdir():
        entry.write_bytes(corrupt_bytes(entry.read_bytes()))
    assert_same_frames(cached_video, render_chapter(build_small_context(), tmp_path / "second"))


def test_disabled_cache_stores_no_entries(tmp_path, cache_entries):
    assert render_chapter(build_small_context(), tmp_path, use_cache=False).exists()
    assert not cache_entries.exists()


def test_trim_evicts_least_recently_used_entries(cache_entries):
    for age, name in enumerate("abcde"):
        Cache().store(name, [bytes(1000)])
        os.utime(cache_entries / name, (1e9 - age, 1e9 - age))
    touch_cache_entry("e")
    Cache().evict(max_bytes=3500)
    assert sorted(entry.name for entry in cache_entries.iterdir()) == ["a", "b", "e"]

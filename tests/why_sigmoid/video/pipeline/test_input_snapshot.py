"""Every process of a render uses the input files as they were when it started."""

import shutil
import wave
from dataclasses import replace

import numpy as np
from PIL import Image

from analysis.lessons.language_file import resolve_language_path
from analysis.lessons.loading import load_lesson
from tests.support.scene_capture import build_context
from tests.support.video_files import hash_frames
from why_sigmoid.narration.voice.recordings import build_recording_name
from why_sigmoid.style.typefaces import FONT_DIRECTORY
from why_sigmoid.video.pipeline import render_pipeline
from why_sigmoid.video.pipeline.film_files import write_film_files
from why_sigmoid.video.pipeline.worker_pool import WorkerPool

LESSON_SOURCE = """
format = 1
language = "words.toml"
beats = ["question.story", "question.ask"]
{scene}
[data]
table = "table.csv"
[brand]
logo = "logo.png"
font = "font.ttf"
"""
SCENE_SOURCE = """
from manim import Square
from scenes.question import Question
from snapshot_sizes import SIDE

class Own(Question):
    def set_the_stage(self):
        super().set_the_stage()
        self.add(Square(SIDE, fill_opacity=1))
"""


def write_recordings(context, directory, seconds):
    tone = 8000 * np.sin(np.arange(16000 * seconds) / 8)
    for key in "question.story", "question.ask":
        name = build_recording_name(key, context.script.sentences[key].text)
        with wave.open(str(directory / f"{name}.wav"), "wb") as writer:
            writer.setparams((1, 2, 16000, 0, "NONE", ""))
            writer.writeframes(tone.astype("<i2").tobytes())


def write_inputs(directory, scene=""):
    """Write a lesson with every kind of input file, and return its `RenderContext`."""
    (directory / "lesson.toml").write_text(LESSON_SOURCE.format(scene=scene), "utf-8")
    (directory / "table.csv").write_text("Dose,Cured\n1,no\n2,no\n3,yes\n5,yes\n")
    (directory / "own.py").write_text(SCENE_SOURCE, "utf-8")
    (directory / "snapshot_sizes.py").write_text("SIDE = 1")
    shutil.copyfile(resolve_language_path("en"), directory / "words.toml")
    shutil.copyfile(FONT_DIRECTORY / "FiraSans-Regular.ttf", directory / "font.ttf")
    Image.new("RGB", (60, 20), "red").save(directory / "logo.png")
    context = replace(build_context(load_lesson(directory / "lesson.toml")), voice_source=directory)
    write_recordings(context, directory, seconds=1)
    return context


def edit_inputs(context, directory):
    write_recordings(context, directory, seconds=9)
    Image.new("RGB", (20, 60), "blue").save(directory / "logo.png")
    for name in "lesson.toml", "table.csv", "words.toml", "font.ttf":
        (directory / name).write_text("half saved")
    (directory / "own.py").write_text(SCENE_SOURCE.replace("(SIDE", "(2 * SIDE"), "utf-8")
    (directory / "snapshot_sizes.py").write_text("SIDE = 2.5")


def edit_when_rendering_starts(context, directory, monkeypatch):
    """Edit the inputs before the workers start, and run every job in a worker."""
    original_send = WorkerPool.send_shared_state

    def edit_and_send(pool, *arguments):
        edit_inputs(context, directory)
        original_send(pool, *arguments)

    def run_in_worker(pool, jobs):
        pool.start_workers(1)
        executor = next(iter(pool._executors))
        return enumerate(executor.submit(pool._serialise_job(job)).result() for job in jobs)

    monkeypatch.setattr(render_pipeline, "compute_max_workers", lambda _: 1)
    monkeypatch.setattr(WorkerPool, "send_shared_state", edit_and_send)
    monkeypatch.setattr(WorkerPool, "run_jobs", run_in_worker)


def test_edits_during_a_render_do_not_change_the_film(tmp_path, monkeypatch, capfd):
    scene = 'scene = "own.py:Own"'
    expected = hash_frames(
        write_film_files(
            replace(write_inputs(tmp_path, scene), use_cache=False), tmp_path / "out", "l"
        )
    )
    context = write_inputs(tmp_path, scene)
    edit_when_rendering_starts(context, tmp_path, monkeypatch)
    assert hash_frames(write_film_files(context, tmp_path / "out", "l")) == expected
    assert "builds on the last" not in capfd.readouterr().err


def test_recording_edited_during_render_is_used_by_next_render(tmp_path, monkeypatch):
    context, original_encode = write_inputs(tmp_path), render_pipeline.encode_film

    def encode_and_edit(*arguments):
        encoded_film = original_encode(*arguments)
        write_recordings(context, tmp_path, seconds=9)
        return encoded_film

    with monkeypatch.context() as patch:
        patch.setattr(render_pipeline, "encode_film", encode_and_edit)
        first_frame_count = len(hash_frames(write_film_files(context, tmp_path / "out", "l")))
    second_frame_count = len(hash_frames(write_film_files(replace(context), tmp_path / "out", "l")))
    assert first_frame_count < 2 * 9 * 15 <= second_frame_count

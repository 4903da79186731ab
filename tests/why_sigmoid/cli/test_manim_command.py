"""The `manim` command, with its usual flags, from the repository's root."""

import json
import os

import av
import pytest
from PIL import Image

from tests.support.commands import REPOSITORY_ROOT, cache_fits, run_command, write_short_lesson
from tests.support.video_files import hash_frames

SMALL_FRAME_FLAGS = "-r", "320,180"


@pytest.fixture
def run_manim(tmp_path, tmp_path_factory):
    cache_fits("loans", "spam")
    lesson = {
        "WHY_SIGMOID_LESSON": str(write_short_lesson("loans", tmp_path_factory.mktemp("lesson")))
    }

    def render(*flags, scene=("scenes/question.py", "Question"), **environment):
        run_command(
            "-ql",
            "--media_dir",
            tmp_path,
            *flags,
            *scene,
            program="manim",
            cwd=REPOSITORY_ROOT,
            env=os.environ | lesson | environment,
        )
        return {p.name: p for p in tmp_path.rglob("*.*") if "partial_movie_files" not in p.parts}

    return render


TWO_CHAPTER_SOURCE = """
from manim import *
from why_sigmoid.video.scene import NarratedFilm, NarratedScene

class First(NarratedScene):
    def construct(self):
        with self.say("One."):
            self.play(Create(Square()), run_time=2)

class Second(NarratedScene):
    def construct(self):
        with self.say("Two."):
            self.play(Create(Circle()), run_time=1)

class Pair(NarratedFilm):
    chapters = [First, Second]
"""


@pytest.fixture
def two_chapter_scene(tmp_path):
    """Write `TWO_CHAPTER_SOURCE`, and return (file path, scene class name).

    The first chapter has a 2 s animation and a 1.2 s hold. After a 0.6 s dissolve, the second has a
    1 s animation and another hold.
    """
    (tmp_path / "pair.py").write_text(TWO_CHAPTER_SOURCE, "utf-8")
    return tmp_path / "pair.py", "Pair"


def count_frames(path):
    with av.open(str(path)) as container:
        return sum(1 for _ in container.decode(video=0))


def test_save_sections_with_lesson_file(run_manim, tmp_path):
    lesson = write_short_lesson(
        "spam", tmp_path, ["question.story", "question.plot", "threshold.rule"]
    )
    files = run_manim(
        "--save_sections",
        *SMALL_FRAME_FLAGS,
        scene=("scenes/film.py", "Film"),
        WHY_SIGMOID_LESSON=str(lesson),
    )
    sections = json.loads(files["Film.json"].read_text("utf-8"))
    assert [section["name"] for section in sections] == ["question", "threshold"]
    assert sum(count_frames(files[section["video"]]) for section in sections) == count_frames(
        files["Film.mp4"]
    )
    assert "12 emails" in files["Film.srt"].read_text("utf-8")
    assert files["Film.vtt"].read_text("utf-8").startswith("WEBVTT")
    video_bytes = files["Film.mp4"].read_bytes()
    assert video_bytes.index(b"colrnclx") < video_bytes.index(b"chpl") < video_bytes.index(b"mdat")


@pytest.mark.thorough
def test_likelihood_chapter_renders(run_manim, tmp_path):
    lesson = write_short_lesson("loans", tmp_path, ["likelihood.ask"])
    files = run_manim(
        *SMALL_FRAME_FLAGS,
        scene=("scenes/likelihood.py", "Likelihood"),
        WHY_SIGMOID_LESSON=str(lesson),
    )
    assert len(set(hash_frames(files["Likelihood.mp4"]))) > 10
    assert "What makes one curve better" in files["Likelihood.srt"].read_text("utf-8")


@pytest.mark.thorough
def test_write_all_renders_each_scene_in_file(run_manim):
    assert set(run_manim("-a", *SMALL_FRAME_FLAGS, scene=["scenes/question.py"])) == {
        "Question.mp4",
        "Question.srt",
        "Question.vtt",
    }


def test_save_last_frame(run_manim):
    (still_path,) = run_manim("-s", WHY_SIGMOID_THEME="light").values()
    min_luminance, max_luminance = Image.open(still_path).convert("L").getextrema()
    assert min_luminance < 60 and max_luminance > 240


@pytest.mark.thorough
def test_animation_number_range(run_manim, two_chapter_scene):
    files = run_manim("-n", "1,2", *SMALL_FRAME_FLAGS, scene=two_chapter_scene)
    assert count_frames(files["Pair.mp4"]) == 18 + 9 + 15
    assert files["Pair.srt"].read_text("utf-8").split()[1:] == [
        *("00:00:00,000", "-->", "00:00:01,200", "One."),
        *("2", "00:00:01,800", "-->", "00:00:02,800", "Two."),
    ]


@pytest.mark.parametrize(
    ("flags", "suffix", "codec"),
    [
        (["--format", "gif"], ".gif", "gif"),
        pytest.param(["--format", "webm"], ".webm", "vp9", marks=pytest.mark.thorough),
        pytest.param(["-t"], ".mov", "qtrle", marks=pytest.mark.thorough),
    ],
)
def test_alternative_output_formats(run_manim, two_chapter_scene, flags, suffix, codec):
    (video_path,) = (
        path
        for path in run_manim(*flags, *SMALL_FRAME_FLAGS, scene=two_chapter_scene).values()
        if path.suffix == suffix
    )
    with av.open(str(video_path)) as container:
        assert container.streams.video[0].codec_context.codec.canonical_name == codec
        corner_pixel = next(container.decode(video=0)).to_ndarray(format="rgba")[0, 0]
        duration_seconds = container.duration / av.time_base
    assert corner_pixel[3] == (0 if flags == ["-t"] else 255)
    assert duration_seconds == pytest.approx(6, abs=0.1)


SUBCLASS_SOURCE = """
from manim import *
from scenes.question import Question
from neighbour import WORDS

class Longer(Question):
    def tell(self):
        super().tell()
        self.next_section("mine")
        with self.say("So the boundary ends at {new_boundary}."):
            self.play(Write(Text(WORDS), run_time=4))
            self.wait(3)
"""


def test_user_scene_in_another_directory(run_manim, tmp_path):
    directory = tmp_path / "week 3"
    directory.mkdir()
    (directory / "lecture.py").write_text(SUBCLASS_SOURCE, "utf-8")
    (directory / "neighbour.py").write_text("WORDS = 'Mine'")
    files = run_manim(
        "--save_sections",
        "--fps",
        "30",
        *SMALL_FRAME_FLAGS,
        scene=(directory / "lecture.py", "Longer"),
    )
    assert "So the boundary ends at −$6.6k." in files["Longer.srt"].read_text("utf-8")
    _, added_section = json.loads(files["Longer.json"].read_text("utf-8"))
    assert count_frames(files[added_section["video"]]) == 30 * (4 + 3) + 36


@pytest.mark.thorough
def test_odd_resolution_is_rejected(tmp_path):
    arguments = "-r", "641,360", "--media_dir", tmp_path, "scenes/walls.py", "Walls"
    _, stderr = run_command(*arguments, program="manim", cwd=REPOSITORY_ROOT, expected_status=2)
    assert "even width and height" in stderr


def test_invalid_input_is_reported_without_traceback(tmp_path):
    environment = os.environ | {"WHY_SIGMOID_LESSON": "spum"}
    arguments = "-ql", "--media_dir", tmp_path, "scenes/walls.py", "Walls"
    _, stderr = run_command(
        *arguments, program="manim", cwd=REPOSITORY_ROOT, env=environment, expected_status=2
    )
    assert "Did you mean 'spam'?" in stderr

import json
import re
import subprocess
import sys
import tomllib
from contextlib import chdir

import click
import pytest
from PIL import Image

from analysis.lessons.loading import load_lesson
from tests.support.commands import (
    REPOSITORY_ROOT,
    SHORT_RENDER_ARGUMENTS,
    invoke_cli,
    run_command,
    write_short_lesson,
)
from tests.support.playback import read_chapter_marks
from tests.support.sweeps import build_sweep_parameters
from tests.support.video_files import hash_frames
from why_sigmoid.cli.commands import cli
from why_sigmoid.summary import format_data_summary

TABLE_CSV = 'id;"Hours ""spent""";Passed\n1;0,5;no\n2;1,5;no\n3;;yes\n4;2,5;yes\n5;2;no\n6;4;yes\n'


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exam.csv").write_text(TABLE_CSV, "utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "slow_modules"),
    [([], {"pydantic", "numpy", "manim"}), (["pack"], {"numpy", "scipy", "manim"})],
)
def test_help_does_not_import_slow_modules(arguments, slow_modules):
    command = [sys.executable, "-X", "importtime", "-m", "why_sigmoid", *arguments, "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported_modules = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in imported_modules and not imported_modules & slow_modules


@pytest.mark.parametrize("command_name", cli.commands)
def test_no_option_silently_discards_repeated_values(command_name):
    _, command, _ = cli.resolve_command(click.Context(cli), [command_name])
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    assert [option.name for option in options if not (option.multiple or option.is_flag)] == []


def test_lessons_lists_every_built_in_lesson():
    lesson_names = [line.split()[0] for line in invoke_cli("lessons")[0].splitlines()]
    assert lesson_names == [
        *("challenger", "deliveries", "iris", "loans", "practice", "spam"),
        *("tumour-perimeter", "tumour-plane", "tumour-radius"),
    ]


def test_numbers_prints_json_to_stdout_and_summary_to_stderr():
    stdout, stderr = run_command(
        "numbers", "exam.csv", "--json", "--outlier", 30, "--outlier-label", 0
    )
    report = json.loads(stdout)
    assert (report["rows_used"], report["rows_dropped"], report["logistic"]["boundary"]) == (
        5,
        1,
        2.25,
    )
    assert (report["with_outlier"]["x"], report["with_outlier"]["label"]) == ([30], 0)
    assert 'Hours "spent"' in stderr and "Class 1: yes" in stderr and "Dropped: 1" in stderr


def test_data_summary_lists_all_features_and_classes(working_directory):
    rows = (f"{n},{n * n % 7},{'abc'[n % 3]},{n % 2}\n" for n in range(14))
    (working_directory / "wide.csv").write_text("length,width,kind,sold\n" + "".join(rows), "utf-8")
    two_feature_summary = format_data_summary(
        load_lesson("wide.csv", {"data": {"x": ["length", "width"], "y": "sold"}}).columns
    )
    assert "Features: length and width. Label: sold." in two_feature_summary
    three_class_summary = format_data_summary(
        load_lesson("wide.csv", {"data": {"x": 1, "y": 3, "classes": list("cab")}}).columns
    )
    assert "Classes: c (4), a (5), b (5)." in three_class_summary


@pytest.mark.parametrize(
    ("lesson", "expected"),
    [
        ("loans", "boundary −$6.6k, 6 of 9 right"),
        ("tumour-plane", "z = −19.85 + 1.057 × radius + 0.2181 × texture"),
        ("iris", "100 of 150 right: setosa 50 of 50, versicolor 0 of 50, virginica 50 of 50"),
    ],
)
def test_numbers_prints_fit_summary(lesson, expected):
    assert expected in invoke_cli("numbers", lesson)[0]


def test_render_prints_path_and_cached_render_does_not_import_manim(working_directory):
    stdout, stderr = invoke_cli(*SHORT_RENDER_ARGUMENTS, "exam.csv")
    video_path = working_directory / "output" / "question.mp4"
    assert stdout.splitlines()[-1] == str(video_path) and "100%" in stderr
    assert sorted(path.suffix for path in video_path.parent.glob("[!.]*")) == [
        ".mp4",
        ".srt",
        ".vtt",
    ]
    first_video = video_path.read_bytes()
    video_path.unlink()
    _, import_log = run_command(
        "-X",
        "importtime",
        "-m",
        "why_sigmoid",
        *SHORT_RENDER_ARGUMENTS,
        "exam.csv",
        program="python",
    )
    assert (
        video_path.read_bytes() == first_video
        and " manim\n" not in import_log
        and " scipy\n" not in import_log
    )


def test_storyboard_replaces_sheets_of_earlier_lesson(working_directory):
    assert len(invoke_cli("storyboard", "--cut", "teaser")[0].splitlines()) == 3
    (working_directory / "short.toml").write_text(
        'format = 1\nbeats = ["loss.spring"]\ndata.table = "exam.csv"'
    )
    invoke_cli("storyboard", "short.toml")
    (sheet_path,) = (working_directory / "output").glob("[!.]*")
    assert len(Image.open(sheet_path).getcolors(1 << 24)) > 1000


def test_multiple_chapters_render_to_one_video(working_directory):
    invoke_cli(
        *SHORT_RENDER_ARGUMENTS,
        "--chapter",
        "Walls",
        write_short_lesson(
            "loans", working_directory, ["question.opening", "walls.guess", "threshold.rule"]
        ),
    )
    assert len(read_chapter_marks(working_directory / "output/film.mp4")) == 2


def test_likelihood_chapter_renders(working_directory):
    lesson = write_short_lesson("loans", working_directory, ["question.story", "likelihood.ask"])
    invoke_cli("render", "-ql", "--chapter", "likelihood", lesson)
    video_path = working_directory / "output/likelihood.mp4"
    assert len(set(hash_frames(video_path))) > 10
    subtitles = video_path.with_suffix(".srt").read_text("utf-8")
    assert "What makes one curve better" in subtitles and "Here are" not in subtitles


@pytest.mark.parametrize(
    ("command", "user_file"),
    [
        ("render", "question.mp4"),
        ("render", "question.srt"),
        ("pack", "film.mp4"),
        ("storyboard", "storyboard-1-question.png"),
    ],
)
def test_commands_do_not_overwrite_user_files(command, user_file, working_directory):
    (working_directory / user_file).write_text("mine")
    assert (
        user_file in invoke_cli(command, "--chapter", "question", "-o", ".", expected_status=2)[1]
    )
    assert (working_directory / user_file).read_text("utf-8") == "mine"
    assert {path.name for path in working_directory.glob("[!.]*")} == {user_file, "exam.csv"}


def test_output_directory_holds_output_of_one_source(working_directory):
    def list_output_names():
        return {path.name for path in (working_directory / "output").glob("[!.]*")}

    lesson = write_short_lesson("loans", working_directory)
    invoke_cli("pack", "-ql", lesson)
    (working_directory / "output/storyboard-2-walls.png").write_text("mine")
    names_before = list_output_names()
    invoke_cli("storyboard", lesson, "--chapter", "question", "--theme", "light", "--outlier", 300)
    assert list_output_names() == names_before | {"storyboard-1-question.png"}
    stderr = invoke_cli(*SHORT_RENDER_ARGUMENTS, "exam.csv")[1]
    (archive_directory,) = working_directory.glob("output-*")
    assert str(archive_directory) in stderr and (archive_directory / "index.html").is_file()
    assert list_output_names() == {
        "question.mp4",
        "question.srt",
        "question.vtt",
        "storyboard-2-walls.png",
    }


@pytest.mark.parametrize("source", build_sweep_parameters(["exam.csv", "deliveries"], ["exam.csv"]))
def test_init_writes_equivalent_lesson_file(source, working_directory):
    lesson = working_directory / "else where" / "my.toml"
    invoke_cli("init", source, "--sentences", "-o", lesson)
    text = lesson.read_text("utf-8")
    assert tomllib.loads(text)["format"] == 1 and str(working_directory) not in text
    invoke_cli(*SHORT_RENDER_ARGUMENTS, source, "-o", "direct")
    with chdir(lesson.parent):
        invoke_cli(*SHORT_RENDER_ARGUMENTS, lesson)
    assert (lesson.parent / "output/question.srt").read_bytes() == (
        working_directory / "direct/question.srt"
    ).read_bytes()

    uncommented_text = re.sub(r"(?m)^# (?=\S+ = )", "", text)
    assert tomllib.loads(uncommented_text)["sentences"]
    lesson.write_text(uncommented_text, "utf-8")
    assert invoke_cli("numbers", lesson)[0] == invoke_cli("numbers", source)[0]
    assert "already exists" in invoke_cli("init", source, "-o", lesson, expected_status=2)[1]
    assert lesson.read_text("utf-8") == uncommented_text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["render", "loan"], "Did you mean 'loans'?"),
        (["render", "gone.csv"], "gone.csv"),
        (["render", "--chapter", "wall"], "Did you mean 'walls'?"),
        (["render", "exam.csv", "--x", "minutes"], "minutes"),
        (["render", "loans", "--positive", "repaid"], "--positive is for a table"),
        (["render", "exam.csv", "--y", "Passed", "--y", "id"], "--y takes one value"),
        (["render", "-ql", "-qh"], "--quality takes one value"),
        (["render", "--voice", "--recordings", "."], "not both"),
        (["render", "--outlier-label", "2"], "--outlier-label"),
        (["numbers", "--theme", "light"], "No such option"),
        (["init", "exam.toml"], "is a lesson file already"),
        (["render", "--range", "5", "1"], "range"),
        (["render", "--outlier", "nan"], "outlier"),
        (["render", "-o", "exam.csv"], "exam.csv is a file"),
        (["render", "--recordings", "nowhere"], "nowhere"),
    ],
)
def test_invalid_input_is_reported_and_writes_no_video(arguments, message, working_directory):
    stdout, stderr = invoke_cli(*arguments, expected_status=2)
    assert message in stderr and not stdout and not list(working_directory.rglob("*.mp4"))


def test_format_1_lesson_file_loads():
    report = json.loads(
        invoke_cli("numbers", REPOSITORY_ROOT / "tests/data/format-1/lesson.toml", "--json")[0]
    )
    assert (report["rows_used"], report["logistic"]["boundary"], report["with_outlier"]["x"]) == (
        6,
        3.5,
        [40, 50],
    )

"""The hint for a lesson that uses fallback names."""

import shlex
from pathlib import Path

import pytest

from analysis.lessons.loading import load_lesson
from tests.support.commands import invoke_cli
from why_sigmoid import jobs
from why_sigmoid.context import RenderContext
from why_sigmoid.scaffolding.naming_hint import format_naming_hint

TABLE_NAME = "my exam.csv"


@pytest.fixture(autouse=True)
def _write_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(TABLE_NAME).write_text(
        "hours slept,age,passed,result\n"
        "1,20,0,ill\n2,31,0,ill\n3,25,1,cured\n4,22,0,ill\n5,28,1,cured\n6,21,1,cured\n"
    )


def get_hint(source, **options):
    lesson = jobs.open_lesson(source, **options)
    return format_naming_hint(lesson, lambda: RenderContext(lesson).script.nouns)


def test_printed_command_keeps_the_flags_and_overwrites_nothing():
    for expected_name in "my exam.toml", "my exam-2.toml":
        hint = get_hint(TABLE_NAME, x="hours slept", y="passed", positive="0", range=(-1, 24))
        assert "\n" not in hint and "“row”, “hours slept”" in hint
        arguments = shlex.split(hint.partition("writes: ")[2])
        invoke_cli(*arguments[arguments.index("init") :])
        data = load_lesson(expected_name).config.data
        assert (data.x, data.y, data.positive) == ("hours slept", "passed", "0")
        assert data.range == (-1, 24)


def test_hint_for_lesson_file_lists_unset_keys():
    path = jobs.create_lesson_file(TABLE_NAME, x="age", y="passed", words={"row": "student"})
    assert get_hint(path).endswith(f"set words.feature, words.negative, words.positive in {path}.")


def test_hint_for_in_memory_data_names_the_keyword():
    hint = get_hint(([1, 2, 3, 4], ["ill", "cured", "ill", "cured"]))
    assert hint.endswith('pass words={"row": "...", "feature": "..."}.')


def test_named_lesson_has_no_hint():
    words = {"row": "patient", "feature": "Age"}
    assert get_hint(TABLE_NAME, x="age", y="result", words=words) is None
    assert get_hint("loans") is None

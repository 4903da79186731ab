"""One annotated field gives an option's flag, Python keyword and `init` entry."""

import tomllib
from dataclasses import replace
from typing import Annotated, Literal

import click
import cloup
import pytest

from analysis.errors import InputError
from analysis.kinds import LESSON_KINDS
from analysis.lessons import overrides
from analysis.lessons.loading import load_lesson
from analysis.lessons.overrides import build_overrides, merge_overrides
from analysis.schema.lesson import LESSON_KEYS, LessonConfig
from analysis.schema.metadata import Flag, FlagGroup, KeyInfo, list_keys
from analysis.schema.section import Section
from tests.support.commands import REPOSITORY_ROOT
from why_sigmoid import jobs
from why_sigmoid.cli.flags import build_options, list_command_keys
from why_sigmoid.options import PackOptions
from why_sigmoid.scaffolding import lesson_file

FLAG_KEYS = [key for key in list_command_keys("pack") if key.info.flag]


class ExtendedConfig(LessonConfig):
    tempo: Annotated[
        Literal["slow", "fast"],
        KeyInfo("Tempo", "The speed.", Flag(FlagGroup.CONTENT, keyword="film_tempo")),
    ] = "slow"


def parse_flags(keys, arguments):
    command = cloup.Command("test", params=build_options(keys))
    return command.make_context("test", arguments).params


def test_new_field_gives_flag_keyword_and_init_entry(monkeypatch, tmp_path):
    keys = tuple(list_keys(ExtendedConfig))
    monkeypatch.setattr(overrides, "LESSON_KEYS", keys)
    monkeypatch.setattr(lesson_file, "LESSON_KEYS", keys)
    with pytest.raises(click.BadParameter):
        parse_flags(keys, ["--film-tempo", "medium"])
    options = parse_flags(keys, ["--film-tempo", "fast"])
    assert build_overrides(options) == {"tempo": "fast"}

    lesson = load_lesson("loans")
    config = ExtendedConfig.parse(lesson.config.model_dump() | build_overrides(options))
    path = lesson_file.write_lesson_file(
        replace(lesson, config=config), "loans", tmp_path / "a.toml"
    )
    text = path.read_text("utf-8")
    assert '# The speed. One of "slow", "fast".' in text
    assert tomllib.loads(text)["tempo"] == "fast"


def test_field_without_key_info_is_rejected():
    class Undeclared(Section):
        name: str = ""

    with pytest.raises(TypeError, match=r"Undeclared\.name"):
        list(list_keys(Undeclared))


@pytest.mark.parametrize(
    ("dotted_name", "expected"),
    [
        ("theme", (str, 1, ("dark", "light"))),
        ("threshold", (float, 1, ())),
        ("chapters", (str, None, ())),
        ("data.x", (str, None, ())),
        ("data.range", (float, 2, ())),
        ("data.against_rest", (bool, 1, ())),
        ("outlier.label", (int, 1, (0, 1))),
        ("sentences", (dict, 1, ())),
    ],
)
def test_key_describes_its_value(dotted_name, expected):
    (key,) = (key for key in LESSON_KEYS if key.dotted_name == dotted_name)
    assert (key.value_type, key.value_count, key.choices) == expected


def test_keywords_are_unique_and_scopes_name_lesson_kinds():
    assert len({key.keyword for key in FLAG_KEYS}) == len(FLAG_KEYS)
    scopes = [key.info.scope for key in LESSON_KEYS if key.info.scope]
    assert {name for scope in scopes for name in scope.kind_names} <= LESSON_KINDS.keys()


def test_every_flag_is_documented():
    text = "".join(path.read_text("utf-8") for path in (REPOSITORY_ROOT / "docs").glob("*.md"))
    assert [key.keyword for key in FLAG_KEYS if key.flag_names[0] not in text] == []


def test_absent_flags_override_nothing():
    pack_options, lesson_options = PackOptions.split(parse_flags(FLAG_KEYS, []))
    assert pack_options == PackOptions.parse({}) and build_overrides(lesson_options) == {}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"outlier": 9}, {"x": 9, "label": None, "scenario": None}),
        ({"outlier": 9, "outlier_label": 0}, {"x": 9, "label": 0, "scenario": None}),
        ({"outlier": {"x": 9}}, {"x": 9, "label": 1}),
        ({"outlier_label": 0}, {"x": 5, "label": 0}),
    ],
)
def test_outlier_flag_resets_label_of_lesson_file(options, expected):
    document = {"outlier": {"x": 5, "label": 1}}
    assert merge_overrides(document, build_overrides(options)) == {"outlier": expected}


def test_skip_extends_list_of_lesson_file():
    merged_document = merge_overrides({"skip": "a.b"}, build_overrides({"skip": ("c.d",)}))
    assert merged_document == {"skip": ["a.b", "c.d"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"quality": "x"}, "quality: .*'l', 'm'"), ({"answers": True}, "answers: expected a path")],
)
def test_invalid_job_option_is_rejected_before_writing(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        jobs.build_pack("loans", output=tmp_path, **options)
    assert not list(tmp_path.iterdir())

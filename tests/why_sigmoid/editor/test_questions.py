"""Conversion of the command's error messages to the editor's problems."""

import re
from pathlib import Path

import pytest

from analysis.errors import InputError
from analysis.lessons.loading import load_lesson_text
from analysis.schema.lesson import LESSON_KEYS
from why_sigmoid.editor.questions import build_problem

LESSON_PATH = Path("/home/a user/course/seeds.toml").absolute()


@pytest.mark.parametrize(
    ("message", "expected_message", "expected_keys"),
    [
        ("Give --missing=-9.5. Or not.", "Set “Missing values” to -9.5. Or not.", ["data.missing"]),
        ("If so, give --trials none.", "If so, set “Totals column” to none.", ["data.trials"]),
        ("Split it with --cutoff VALUE.", "Split it with “Cutoff”.", ["data.cutoff"]),
        ("Leave out --sheet.", "Clear “Sheet”.", ["data.sheet"]),
        (
            'Give --y one of: "--x", "a --count b", "size (")", "data.x".',
            'Set “Label column” to one of: "--x", "a --count b", "size (")", "data.x".',
            ["data.y"],
        ),
        ("--x.csv and data.csv are empty.", "--x.csv and data.csv are empty.", []),
        ("Run `./run render --voice`.", "Run `./run render --voice`.", []),
        ('a.csv, column "b": it is flat.', 'a.csv, column "b": it is flat.', ["data.x", "data.y"]),
        (f"{LESSON_PATH.parent / 'a.csv'}: it is empty.", "a.csv: it is empty.", []),
        ("brand.logo: /my files/art/a.png: too big.", "Logo: a.png: too big.", ["brand.logo"]),
        ("brand.logo: C:\\my files\\a.png: too big.", "Logo: a.png: too big.", ["brand.logo"]),
        ('The cell "/a/b" is odd.', 'The cell "/a/b" is odd.', []),
        (
            f"{LESSON_PATH}: sentences: outlier.jump: it is odd.",
            "This sentence: it is odd.",
            ["sentences.outlier.jump"],
        ),
    ],
)
def test_options_become_labels_and_user_text_is_preserved(message, expected_message, expected_keys):
    problem = build_problem(InputError(message), LESSON_PATH)
    assert problem == {"message": expected_message, "keys": expected_keys}


@pytest.mark.parametrize(
    ("toml_text", "expected_message", "expected_keys"),
    [
        ("pace = 3", "Pace: it should be less than or equal to 1.5.", ["pace"]),
        ("probes = [1,2,3,4,5,6,7]", "Probes: it should have at most 6 items, not 7.", ["probes"]),
        (
            "data.cutoff = 1\ndata.positive = 'a'",
            "“Cutoff” and “Positive label” do not go together. Leave one out.",
            ["data.cutoff", "data.positive"],
        ),
    ],
)
def test_schema_error_names_its_controls(toml_text, expected_message, expected_keys):
    with pytest.raises(InputError) as error_info:
        load_lesson_text(f"format = 1\ndata.table = 'a.csv'\n{toml_text}", LESSON_PATH)
    problem = build_problem(error_info.value, LESSON_PATH)
    assert problem == {"message": expected_message, "keys": expected_keys}


def test_every_declared_flag_is_converted():
    for key in (key for key in LESSON_KEYS if key.info.flag):
        problem = build_problem(f"Try {key.flag_names[-1]}.", LESSON_PATH)
        assert problem == {"message": f"Try “{key.info.label}”.", "keys": [key.dotted_name]}


def test_labels_and_help_name_no_flag_or_key():
    dotted_names = "|".join(re.escape(key.dotted_name) for key in LESSON_KEYS if key.section)
    for key in LESSON_KEYS:
        assert not re.search(f"--[a-z]|{dotted_names}", f"{key.info.label} {key.info.help}")

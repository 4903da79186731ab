"""Nouns that are derived from a table's headers and labels when there is no lesson file."""

from dataclasses import replace

import pytest

from analysis.binary.findings import BinaryFindings
from tests.support.datasets import build_lesson
from tests.support.script_oracle.cases import STEP_DATA, get_core_sentences
from why_sigmoid.narration.script import Script

FSI, PDI = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"


def build_script(x=STEP_DATA[0], words=None, **column_fields):
    lesson = build_lesson(x, STEP_DATA[1], words=words or {})
    return Script(BinaryFindings(replace(lesson, columns=replace(lesson.columns, **column_fields))))


def join_sentences(script):
    return " ".join(sentence.text for sentence in get_core_sentences(script).values())


@pytest.mark.parametrize(
    ("header", "labels", "expected"),
    [
        ("Survived", ("0", "1"), ("Survived = 0", "Survived = 1")),
        ("Survived", ("0.0", "1.0"), ("Survived = 0", "Survived = 1")),
        ("Survived", ("yes", "no"), ("Survived: yes", "Survived: no")),
        ("y", ("0", "1"), ("class 0", "class 1")),
        ("Did you pass?", ("0", "1"), ("class 0", "class 1")),
        ("Did you pass?", ("No", "Yes"), ("No", "Yes")),
        ("Status", ("1", "2"), ("Status = 1", "Status = 2")),
        ("y", ("1", "2"), ("code 1", "code 2")),
        ("Tumour", ("benign", "malignant"), ("benign", "malignant")),
        ("Status", ("1", "0"), ("Status = 1", "Status = 0")),
    ],
)
def test_class_names_are_not_bare_digits(header, labels, expected):
    assert (
        build_script(y_name=header, negative=labels[0], positive=labels[1]).nouns.classes
        == expected
    )


def test_question_header_is_not_embedded_in_sentences():
    feature, outcome = "How long did you study?", "Did you pass?"
    assert build_script(x_name=feature, y_name=outcome).nouns.title.startswith(f"“{outcome}” ")
    script = build_script(x_name=feature)
    assert feature not in script.nouns.title + join_sentences(script)


def test_thousands_separator_is_omitted_only_for_years():
    x = [1990, 1995, 2005, 2010]
    assert build_script(x).format_template("{boundary}") == "2000.00"
    assert build_script(x, {"unit": "${}"}).format_template("{boundary}") == "$2,000.00"
    assert build_script([1990.5, 1995, 2005, 2009.5]).format_template("{boundary}") == "2,000.00"


def test_rtl_nouns_are_isolated_in_every_sentence():
    words = {"row": "طالب", "rows": "طلاب", "unit": "{} ساعة"}
    script = build_script(words=words, positive="עבר", negative="נכשל", x_name="שעות")
    text = f"{script.nouns.title} {join_sentences(script)}"
    for word in "طالب", "طلاب", "ساعة", "עבר", "נכשל", "שעות":
        assert text.count(word) == text.count(FSI + word + PDI) > 0
    assert FSI not in join_sentences(build_script())

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.binary.findings import BinaryFindings
from analysis.text import normalise_text
from tests.support.datasets import build_lesson
from tests.support.script_oracle.cases import (
    STEP_DATA,
    build_english_captions,
    build_findings_and_script,
    collect_distinct_layouts,
    parametrize_case_list,
)
from why_sigmoid.narration.script import Script


def assert_captions_within_limits(sentence, speech_seconds=0.0):
    captions = build_english_captions(sentence, speech_seconds)
    for text, duration_seconds in captions:
        lines = text.split("\n")
        assert 1 <= len(lines) <= 2
        for line in lines:
            assert (
                0
                < len(line)
                + sum(unicodedata.east_asian_width(character) in "WF" for character in line)
                <= 42
            )
        assert len(text) / 17 <= duration_seconds <= 7 + 1e-9
        assert abs(duration_seconds * 15 - round(duration_seconds * 15)) < 1e-6
    assert sum(duration_seconds for _, duration_seconds in captions) >= speech_seconds - 1e-6
    return [text for text, _ in captions]


@parametrize_case_list
def test_captions_of_all_sentences_meet_limits_and_keep_words(cases):
    scripts = (build_findings_and_script(case)[1] for case in cases)
    sentences = {entry.text for script in scripts for entry in script.sentences.values()}
    for sentence in collect_distinct_layouts(sentences):
        assert " ".join(assert_captions_within_limits(sentence)).split() == sentence.split()


@pytest.mark.parametrize(
    "name",
    ["was referred to a specialist " * 5, "悪性腫瘍と診断された患者" * 6, "x" * 120, "ที่ผู้ป่วย" * 12],
)
def test_captions_with_long_names_meet_limits_and_keep_characters(name):
    words = {"row": name, "rows": name, "positive": name, "negative": name[1:], "unit": "{} 平方米"}
    for sentence in Script(
        BinaryFindings(build_lesson(*STEP_DATA, words=words))
    ).sentences.values():
        captions = assert_captions_within_limits(sentence.text)
        assert "".join("".join(captions).split()) == "".join(sentence.text.split())
        first_characters = (line[0] for text in captions for line in text.split("\n"))
        assert not any(
            unicodedata.category(character).startswith("M") for character in first_characters
        )


@pytest.mark.parametrize("speech_seconds", [3, 6.9, 7.01, 13.9, 30])
def test_captions_for_slow_speech_meet_limits_and_split_no_word(speech_seconds):
    for sentence in build_findings_and_script("loans")[1].sentences.values():
        captions = assert_captions_within_limits(sentence.text, speech_seconds)
        assert set(" ".join(captions).split()) == set(sentence.text.split())


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.lists(st.text("ab1.,é漢", min_size=1, max_size=50), min_size=1, max_size=8), st.floats(0, 60)
)
def test_captions_of_arbitrary_text_meet_limits(words, speech_seconds):
    assert assert_captions_within_limits(normalise_text(" ".join(words)), speech_seconds)

"""Tests that any selection of beats defines its terms, and refers only to what it shows."""

import random
import re
from functools import cache

import pytest

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.loading import load_lesson
from tests.support.script_oracle.cases import CORE_CHAPTERS
from why_sigmoid.narration.concepts import load_concepts
from why_sigmoid.narration.continuity import narrate_beats
from why_sigmoid.narration.rules import get_beat_rules, get_variants
from why_sigmoid.narration.script import Script

CHAPTERS = [*CORE_CHAPTERS[:-1], "odds", CORE_CHAPTERS[-1]]
DEFINITION_BY_USE = {
    r"cross-entropy": r"is called cross-entropy|cross-entropy is a loss",
    r"squared error": r"squared error (is least|charges for the square|: the sum)|error: the sum",
    r"likelihood": r"is the likelihood|likelihood is the chance",
    r"(?<!log-)\bodds": r"that number the odds|odds are e to|called the odds|back at the odds",
    r"sigmoid": r"is the sigmoid|a curve, the sigmoid|logistic regression",
    r"\ba miss\b": r": a miss|is a miss[,.]",
    r"false alarm": r"(:|is|”) a false alarm",
    r"the outliers?\b|bring back": r"lands? at|newcomers?|: (an )?outliers?",
    r"ceiling": r"two walls|a ceiling at 1|between 0 and 1",
}


@cache
def build_script(lesson_name, cut="full"):
    return Script(build_findings(load_lesson(lesson_name, {"cut": cut})))


def list_beats(script, chapters):
    return [key for name in chapters for key in script.sentences if key.startswith(f"{name}.")]


def assert_terms_are_defined(sentences):
    transcript = ""
    for key, sentence in sentences.items():
        transcript += f" {sentence.text.lower()}"
        for use, definition in DEFINITION_BY_USE.items():
            if re.search(use, sentence.text.lower()):
                assert re.search(definition, transcript), (key, use, transcript)
    assert "price them" not in transcript or "recap.costs" in sentences


@pytest.mark.parametrize("lesson_name", ["loans", "tumour-radius"])
def test_random_beat_subsets_define_their_terms(lesson_name):
    script = build_script(lesson_name)
    for seed in range(30):
        rng = random.Random(seed)
        chapters = [name for name in CHAPTERS if rng.random() < 0.6]
        keep_probability = rng.choice([0.2, 0.6, 1])
        keys = [key for key in list_beats(script, chapters) if rng.random() < keep_probability]
        assert_terms_are_defined(narrate_beats(script, keys))


def test_random_chapter_orders_are_coherent_or_name_the_required_chapter():
    script, rejected_count = build_script("loans"), 0
    for seed in range(60):
        rng = random.Random(seed)
        chapters = rng.sample(CHAPTERS, rng.randint(2, 4))
        try:
            assert_terms_are_defined(narrate_beats(script, list_beats(script, chapters)))
        except InputError as error:
            first, second = re.search(r"(\w+) must come before (\w+)", str(error)).groups()
            assert chapters.index(first) > chapters.index(second)
            assert CHAPTERS.index(first) < CHAPTERS.index(second)
            rejected_count += 1
    assert 10 < rejected_count < 50


@pytest.mark.parametrize(
    "chapters", [("likelihood", "sigmoid"), ("loss", "outlier"), ("sigmoid", "outlier")]
)
def test_chapter_before_its_prerequisite_is_rejected(chapters):
    script = build_script("loans")
    with pytest.raises(InputError, match=f"{chapters[1]} must come before {chapters[0]}"):
        narrate_beats(script, list_beats(script, chapters))


@pytest.mark.parametrize("cut", ["teaser", "short", "standard", "full"])
@pytest.mark.parametrize("lesson_name", ["loans", "tumour-radius"])
def test_whole_cut_needs_no_added_introduction(lesson_name, cut):
    script = build_script(lesson_name, cut)
    keys = script.select_beats(cut)
    assert narrate_beats(script, keys) == {key: script.sentences[key] for key in keys}


def test_rematch_without_outlier_chapter_introduces_the_outlier():
    script = build_script("loans")
    text = narrate_beats(script, list_beats(script, ["walls", "sigmoid"]))["sigmoid.rematch"].text
    assert "$500k" in text
    assert "back" not in text


def test_overridden_sentence_gets_no_introduction():
    lesson = load_lesson("loans", {"sentences": {"likelihood.springs": "Look at the springs."}})
    sentences = narrate_beats(Script(build_findings(lesson)), ["likelihood.springs"])
    assert sentences["likelihood.springs"].text == "Look at the springs."


def test_concepts_name_existing_beats_and_variants():
    beat_keys = get_beat_rules().keys()
    valid_keys = beat_keys | {f"{key}.{name}" for key in beat_keys for name in get_variants(key)}
    for concept in load_concepts():
        assert {*concept.introduced_by, *concept.used_by} <= valid_keys

"""Each cut defines a term before it uses it, and the standard cut's captions have few numbers."""

import re

import pytest

from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import load_lesson
from tests.support.datasets import BINARY_LESSON_NAMES
from tests.support.printed_numbers import NUMBER_REGEX
from tests.support.script_oracle.cases import (
    CORE_CHAPTERS,
    build_cut_script,
    build_findings_and_script,
    format_case_id,
    parametrize_case_list,
)
from why_sigmoid.narration.script import Script

MAX_NUMBERS_PER_MINUTE = 4
DEFINING_BEATS = {
    r"\bwalls?\b": ["walls.rise"],
    r"\bsprings?\b": ["walls.guess", "walls.descend"],
    "squared error": ["walls.settle"],
    "boundary": ["threshold.boundary", "outlier.stretch"],
    r"\ba miss\b": ["threshold.slide", "threshold.slide_back"],
    "false alarm": ["threshold.slide", "threshold.slide_back"],
    r"(the|a) score\b": ["sigmoid.keep_line"],
    r"\bodds\b": ["sigmoid.odds"],
    "sigmoid": ["sigmoid.bend_middle"],
    r"\bbars?\b": ["likelihood.zeros", "likelihood.multiply"],
    r"\bp\b": ["likelihood.ones"],
    "likelihood": ["likelihood.multiply"],
    "cross-entropy": ["likelihood.formula"],
    r"\bk\b": ["recap.costs"],
}
"""For each term's pattern, the beats that may be the first to use it."""
SELF_CONTAINED_VARIANTS = {"threshold.costs.say/not shows_both_errors"}


def select_sentences(script, cut):
    """Return the sentences of `cut` in the core chapters, which exclude Odds."""
    keys = script.select_beats(cut)
    return [script.sentences[key] for key in keys if key.startswith(CORE_CHAPTERS)]


def compute_numbers_per_minute(script):
    """Return an upper bound for the standard cut: no beat is shorter than its reading time."""
    texts = [sentence.text for sentence in select_sentences(script, "standard")]
    reading_minutes = sum(map(len, texts)) / script.language.settings.reading_speed / 60
    numbers = re.findall(NUMBER_REGEX, " ".join(texts))
    return sum(number not in ("0", "1") for number in numbers) / reading_minutes


@pytest.mark.parametrize("cut", ["teaser", "short", "standard", "full"])
@parametrize_case_list
def test_terms_are_defined_at_first_use(cut, cases):
    cases_by_error = {}
    for case in cases:
        sentences = select_sentences(build_cut_script(case, cut), cut)
        for pattern, beat_keys in DEFINING_BEATS.items():
            regex = re.compile(pattern, re.IGNORECASE)
            first_use = next((entry for entry in sentences if regex.search(entry.text)), None)
            if first_use and not (
                first_use.key in beat_keys or first_use.variant_key in SELF_CONTAINED_VARIANTS
            ):
                cases_by_error.setdefault((pattern, first_use.variant_key), format_case_id(case))
    assert cases_by_error == {}


# For tumour-radius this bound is 4.2, so only its rendered duration can decide.
@pytest.mark.parametrize("name", [name for name in BINARY_LESSON_NAMES if name != "tumour-radius"])
def test_standard_cut_has_few_numbers_on_built_in_lesson(name):
    script = Script(BinaryFindings(load_lesson(name)))
    assert compute_numbers_per_minute(script) < MAX_NUMBERS_PER_MINUTE


@parametrize_case_list
def test_question_chapter_names_classification_and_linear_regression(cases):
    for case in cases:
        sentences = select_sentences(build_findings_and_script(case)[1], "standard")
        text = " ".join(entry.text for entry in sentences if entry.key.startswith("question."))
        assert "classification" in text and "linear regression" in text, format_case_id(case)

"""The lessons on which the script is tested: built-in lessons, edge cases and seeded
random data.
"""

import re
from copy import copy
from dataclasses import replace
from functools import cache

import pytest

from analysis.binary.claims import BINARY_CLAIMS
from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import create_lesson_from_values, load_lesson
from tests.support.datasets import (
    BINARY_LESSON_NAMES,
    DATASET_GENERATORS,
    REALISTIC_GENERATORS,
    build_lesson,
    format_seed_id,
)
from tests.support.oracle import REALISTIC_SEEDS, SEEDS, get_findings
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.i18n.language import Language
from why_sigmoid.narration.captions import build_timed_captions
from why_sigmoid.narration.script import Script

CORE_CHAPTERS = (
    "question",
    "walls",
    "threshold",
    "outlier",
    "loss",
    "sigmoid",
    "likelihood",
    "recap",
)
ODDS_CLAIM_NAMES = {"odds_rise", "example_is_whole", "steps_in_chance_differ"}
CORE_CLAIM_NAMES = sorted(BINARY_CLAIMS.keys() - ODDS_CLAIM_NAMES)
STEP_DATA = [1, 2, 3, 4], [0, 0, 1, 1]
ENGLISH = Language.load()


EDGE_CASES = {
    "pulled flat": lambda: build_lesson(*STEP_DATA, outlier={"x": [7.5], "label": 0}),
    "flat, and stays flat": lambda: build_lesson([1, 2, 2, 3], [1, 0, 0, 1], outlier={"x": [2]}),
    "flat in the quiz": lambda: build_lesson(
        *STEP_DATA, outlier={"x": [2], "label": 1}, probes=[-1]
    ),
    "outliers astride": lambda: build_lesson(*STEP_DATA, outlier={"x": [1.5, 2.4], "label": 0}),
    "outliers astride the boundary": lambda: build_lesson(
        [1, 2, 3, 4, 9], [0, 1, 1, 1, 1], outlier={"x": [-30, 4], "label": 1}
    ),
    "on the line": lambda: build_lesson([2, 2, 7, 7], STEP_DATA[1], outlier={"x": [7]}),
    "unnamed classes": lambda: create_lesson_from_values(*STEP_DATA, {}),
    "cutoff": lambda: create_lesson_from_values(
        STEP_DATA[0], [5, 6, 8, 9], {"data": {"cutoff": 7}}
    ),
    "digit labels": lambda: _build_relabelled_lesson("0", "1"),
    "codes": lambda: _build_relabelled_lesson("1", "2"),
    "touching": lambda: build_lesson([2, 2, 2, 4, 40], [0, 1, 1, 0, 0], outlier={"x": [50]}),
    "harmless group": lambda: build_lesson(
        [2, 5, 7, 9, 13, 14, 16], [1, 1, 0, 0, 1, 0, 0], outlier={"scenario": "hypothetical"}
    ),
    "typo that moves both": lambda: build_lesson(
        [2, 5, 6, 8, 9, 15, 16, 19], [1, 0, 1, 1, 0, 1, 0, 1], outlier={"scenario": "typo"}
    ),
    "two probes inside": lambda: build_lesson(*STEP_DATA, probes=[2, 3]),
    "one probe above": lambda: build_lesson(*STEP_DATA, probes=[9]),
    "one probe below": lambda: build_lesson(*STEP_DATA, probes=[-9]),
}
CASES = [*BINARY_LESSON_NAMES, *EDGE_CASES, *SEEDS, *REALISTIC_SEEDS]
DEFAULT_CASES = [
    *BINARY_LESSON_NAMES,
    *EDGE_CASES,
    *SEEDS[: len(DATASET_GENERATORS)],
    *REALISTIC_SEEDS[: len(REALISTIC_GENERATORS)],
]
"""The cases of the default test run, which include one seed of each generator."""


def _build_relabelled_lesson(negative_label, positive_label):
    lesson = build_lesson(*STEP_DATA)
    return replace(
        lesson, columns=replace(lesson.columns, negative=negative_label, positive=positive_label)
    )


def format_case_id(case):
    return format_seed_id(case) if isinstance(case, int) else case


parametrize_case = pytest.mark.parametrize(
    "case", build_sweep_parameters(CASES, DEFAULT_CASES), ids=format_case_id
)
parametrize_case_list = pytest.mark.parametrize(
    "cases",
    [
        pytest.param(DEFAULT_CASES, id="default"),
        pytest.param(
            [case for case in CASES if case not in DEFAULT_CASES],
            id="other",
            marks=pytest.mark.thorough,
        ),
    ],
)


@cache
def build_findings_and_script(case):
    """Return (`BinaryFindings`, `Script`) for `case`: a seed, a key of `EDGE_CASES` or a built-in
    lesson's name. A built-in lesson's unit is removed, so values format as bare numbers.
    """
    if isinstance(case, int):
        findings = get_findings(case)
    elif case in EDGE_CASES:
        findings = BinaryFindings(EDGE_CASES[case]())
    else:
        findings = BinaryFindings(load_lesson(case, {"words": {"unit": "{}"}}))
    return findings, Script(findings)


@cache
def build_cut_script(case, cut):
    """Return the script of `case` with the variants of `cut`."""
    findings, script = build_findings_and_script(case)
    if cut not in ("teaser", "short"):
        return script
    findings = copy(findings)
    config = findings.lesson.config.model_copy(update={"cut": cut})
    findings.lesson = replace(findings.lesson, config=config)
    return Script(findings)


def collect_distinct_layouts(sentences):
    """Return one of each group of `sentences` that differ only in digits, which are equal in width
    and in their line break rules.
    """
    return list({re.sub("[0-9]", "0", text): text for text in sorted(sentences)}.values())


@cache
def build_english_captions(sentence, speech_seconds):
    return build_timed_captions(sentence, speech_seconds, ENGLISH)


def get_core_sentences(script):
    return {
        key: sentence for key, sentence in script.sentences.items() if key.startswith(CORE_CHAPTERS)
    }

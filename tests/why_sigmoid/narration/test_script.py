import re
from dataclasses import replace
from functools import cache

import pytest

from analysis.binary.findings import BinaryFindings
from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from tests.support.datasets import BINARY_LESSON_NAMES, build_lesson
from tests.support.printed_numbers import NUMBER_REGEX
from tests.support.script_oracle.cases import (
    CASES,
    CORE_CHAPTERS,
    CORE_CLAIM_NAMES,
    STEP_DATA,
    build_cut_script,
    build_english_captions,
    build_findings_and_script,
    collect_distinct_layouts,
    get_core_sentences,
    parametrize_case,
    parametrize_case_list,
)
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.narration.concepts import build_concept_claims
from why_sigmoid.narration.conditions import evaluate_condition
from why_sigmoid.narration.rules import get_beat_rules, get_variants
from why_sigmoid.narration.script import Script

MALFORMED_TEXT_PATTERN = re.compile(
    r"[{}|]|\b(nan|inf|(?<!catches )none|None|True|False)\b"
    r"|−0(\.0*)?(?![\d.,])|\de[-+]?\d|  | [,.?:]|-\d"
    r"|(?<![\d.,])1 (more |of the )?(“[^”]*” )?(rows|have|are)\b"
    r"|(?<![\d.,])([02-9]|\d[\d,]+) (more )?(“[^”]*” )?row\b"
)
SCENE_ARGUMENTS = dict.fromkeys(
    ("value", "part", "whole", "name", "label", "z", "first", "second"), "…"
)


def list_message_keys():
    """Yield the key of every beat, title and label of the core chapters."""
    for key in load_english_messages():
        parent_key, _, last_segment = key.rpartition(".")
        if key.startswith((*CORE_CHAPTERS, "labels.")) and last_segment != "picture":
            yield (
                parent_key
                if parent_key in get_beat_rules() or last_segment in get_variants(parent_key)
                else key
            )


MESSAGE_KEYS = list(dict.fromkeys(list_message_keys()))


@cache
def format_visible_messages(script):
    """Return the (key, text) pair of every core-chapter message and label that `script` can
    display.
    """
    texts = {}
    for key in MESSAGE_KEYS:
        if key in script.sentences:
            texts[key] = script.sentences[key].text
            texts[f"{key}.picture"] = script.sentences[key].picture
        elif key not in get_beat_rules() and not is_unused_label(key, script):
            texts[key] = script.format_text(key, **SCENE_ARGUMENTS)
    return texts.items()


def is_unused_label(key, script):
    if key == "outlier.labels.typo":
        return not script.claims["outlier_mistyped"]
    beat_by_label = {
        "walls.labels.above_1": "walls.pierce_top",
        "walls.labels.below_0": "walls.pierce_bottom",
        "threshold.labels.picked_at": "threshold.by_eye",
    }
    return key in beat_by_label and beat_by_label[key] not in script.sentences


def build_script(x=STEP_DATA[0], y=STEP_DATA[1], **lesson_overrides):
    return Script(BinaryFindings(build_lesson(x, y, **lesson_overrides)))


@parametrize_case
def test_messages_contain_no_malformed_text(case):
    for key, text in format_visible_messages(build_findings_and_script(case)[1]):
        assert key == "labels.no_boundary" or not MALFORMED_TEXT_PATTERN.search(text), (key, text)


@pytest.mark.parametrize(
    "text", ["{x}", "at nan", "to none.", "−0.0 km", "1 rows", "1 “ill” rows", "3 row", "1e-09"]
)
def test_malformed_text_pattern_matches_examples(text):
    assert MALFORMED_TEXT_PATTERN.search(text)


@pytest.mark.thorough
def test_every_variant_is_selected_by_some_case():
    scripts = [build_findings_and_script(case)[1] for case in CASES]
    selected_variants = {
        (key, script.get_template(key))
        for script in scripts
        for key, _ in format_visible_messages(script)
        if not key.endswith(".picture")
    }
    for cut in "teaser", "short":
        for script in (build_cut_script(case, cut) for case in CASES):
            selected_variants |= {
                (key, script.get_template(key)) for key in script.select_beats(cut)
            }
    # A beat that is played alone follows no introduction.
    script = build_findings_and_script("loans")[1]
    resolver = script.resolver.extend(script.resolver.rules, build_concept_claims((), ()))
    selected_variants |= {(key, resolver.get_template(key)) for key in script.sentences}
    defined_variants = {
        (key, load_english_messages().get(key) or load_english_messages()[f"{key}.{variant}"])
        for key in list_message_keys()
        for variant in get_variants(key)
    }
    assert defined_variants - selected_variants == set()


def test_catalogue_variants_match_script_rules():
    for key in set(list_message_keys()) - set(load_english_messages()):
        catalogue_variants = {
            name.removeprefix(f"{key}.")
            for name in load_english_messages()
            if name.startswith(f"{key}.")
        }
        assert catalogue_variants - {"picture"} == set(get_variants(key)), key
        assert evaluate_condition(get_variants(key)[-1], lambda claim: False), key


def collect_sentences(cases):
    return {
        sentence.text
        for case in cases
        for sentence in get_core_sentences(build_findings_and_script(case)[1]).values()
    }


@parametrize_case_list
def test_sentence_has_at_most_two_numbers_besides_0_and_1(cases):
    for text in collect_sentences(cases):
        for sentence in re.split(r"(?<=[.?]) ", re.sub("“.*?”", "", text)):
            assert (
                len(
                    [
                        number_text
                        for number_text in re.findall(NUMBER_REGEX, sentence)
                        if number_text not in ("0", "1")
                    ]
                )
                <= 2
            ), text


@parametrize_case_list
def test_captions_end_at_clause_boundaries(cases):
    """Sentences with numbers of ten or more characters are excluded, since their clauses can exceed
    the caption limit.
    """
    sentences = (
        text for text in collect_sentences(cases) if not re.search(r"×10|[\d,.]{10}", text)
    )
    captions = {
        caption
        for text in collect_distinct_layouts(sentences)
        for caption, _ in build_english_captions(text, 0)
    }
    assert {text for text in captions if not re.search("[.,?!:]”?$", text)} == set()


@pytest.mark.thorough
def test_cases_cover_both_values_of_every_claim():
    scripts = [build_findings_and_script(case)[1] for case in CASES]
    for name in CORE_CLAIM_NAMES:
        assert {script.claims[name] for script in scripts} == {True, False}, name


@pytest.mark.parametrize("name", BINARY_LESSON_NAMES)
def test_built_in_lesson_sentences_fit_two_captions(name):
    script = Script(BinaryFindings(load_lesson(name)))
    sentences = [sentence.text for sentence in get_core_sentences(script).values()]
    assert [text for text in sentences if len(build_english_captions(text, 0)) > 2] == []
    assert [
        text for key, text in format_visible_messages(script) if MALFORMED_TEXT_PATTERN.search(text)
    ] == ["none"]


def test_class_name_with_markup_is_inserted_verbatim():
    name = '#read("x") $a_b$ <b>&{0} {count}'
    lesson = build_lesson(*STEP_DATA)
    script = Script(BinaryFindings(replace(lesson, columns=replace(lesson.columns, positive=name))))
    assert f"“{name}”" in script.sentences["question.code"].text


@pytest.mark.parametrize(
    ("row", "rows"),
    [("pupil", "pupils"), ("delivery", "deliveries"), ("day", "days"), ("batch", "batches")],
)
def test_missing_plural_is_derived_from_singular(row, rows):
    assert build_script(words={"row": row}).nouns.rows == rows


def test_override_placeholders_are_expanded():
    script = build_script(
        sentences={"walls.clip": "{{{count}}} {count|{row}|{rows}}, {rises|up|down}"}
    )
    assert script.sentences["walls.clip"].text == "{4} rows, up"


def test_variant_override_applies_only_when_condition_is_true():
    overrides = {"threshold.score.perfect": "Flawless."}
    assert build_script(sentences=overrides).sentences["threshold.score"].text == "Flawless."
    assert "Flawless" not in build_script(y=[0, 1, 0, 1], sentences=overrides).format_text(
        "threshold.score"
    )


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("walls.clips", "A.", "there is no 'walls.clips'. Did you mean 'walls.clip'"),
        ("walls.clip", "{boundry}", "there is no {boundry} to fill in. Did you mean 'boundary'"),
        ("walls.clip", "{count|a|{rwos}}", "there is no {rwos} to fill in"),
        ("walls.clip", "{count|a}", "a choice with two wordings"),
        ("walls.clip", "{boundary:.2f}", "with no format"),
        ("phrases.row", "{rows}", "there is no {rows} to fill in"),
    ],
)
def test_invalid_override_raises_specific_error(key, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        build_script(sentences={key: text})


def test_standard_cut_is_ordered_subset_of_full_cut():
    script = build_script()
    full_cut_beats, standard_cut_beats = (
        script.select_beats("full"),
        script.select_beats("standard"),
    )
    assert full_cut_beats == list(script.sentences)
    assert standard_cut_beats == [key for key in full_cut_beats if key in standard_cut_beats]
    assert "walls.clip" in set(full_cut_beats) - set(standard_cut_beats)


def test_overridden_beat_is_in_standard_cut_unless_skipped():
    default_beats, script = (
        build_script().select_beats("standard"),
        build_script(sentences={"walls.clip": "No."}),
    )
    assert set(script.select_beats("standard")) == {*default_beats, "walls.clip"}
    assert script.select_beats("standard", skip=["walls.clip"]) == default_beats


def test_unknown_skip_key_raises_error_with_suggestion():
    with pytest.raises(InputError, match=r"no beat 'walls\.clips'. Did you mean 'walls\.clip'"):
        build_script().select_beats("full", skip=["walls.clips"])


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("threshold.score.perfect", None),
        ("threshold.score", None),
        ("labels.boundary", None),
        ("threshold.score.say", "this data calls for threshold.score.perfect"),
        ("question.cutoff", "this data has no beat question.cutoff"),
        ("sigmoid.shares.say", "this data has no beat sigmoid.shares"),
        ("sigmoid.labels.left_end", "the film no longer has that label"),
    ],
)
def test_unused_override_is_reported(key, reason):
    expected = [f"Your text for {key} is not used: {reason}."] if reason else []
    assert build_script(sentences={key: "Mine."}).describe_unused_overrides() == expected


def test_format_template_expands_and_validates_placeholders():
    script = build_script()
    assert (
        script.format_template("{correct} {perfect|of all|of} {count}, at {boundary}")
        == "4 of all 4, at 2.50"
    )
    with pytest.raises(InputError, match="Did you mean 'boundary'"):
        script.format_template("{boundry}")

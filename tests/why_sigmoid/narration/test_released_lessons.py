"""Backward compatibility of lesson files that were saved under the last release.

The expected values come from the released code and its script.toml, in tests/data/released/.
"""

import re
import tomllib
from itertools import product
from pathlib import Path

import pytest

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.loading import load_lesson
from analysis.lessons.migrations import is_removed_key, load_migration_table, migrate_key
from why_sigmoid.context import RenderContext
from why_sigmoid.i18n.catalogue import load_overridable_messages
from why_sigmoid.i18n.language import Language
from why_sigmoid.narration.beat_selection import CUTS_BY_CLAIM, build_cut_claims
from why_sigmoid.narration.conditions import evaluate_condition
from why_sigmoid.narration.resolver import MessageResolver
from why_sigmoid.narration.rules import (
    BeatRule,
    ScriptRules,
    get_beat_rules,
    get_variants,
    load_script_rules,
)
from why_sigmoid.narration.script import Script

FIXTURE_DIRECTORY = Path(__file__).parents[2] / "data/released"
LESSON_PATH = FIXTURE_DIRECTORY / "lesson.toml"
EXPECTED = tomllib.loads((FIXTURE_DIRECTORY / "expected.toml").read_text("utf-8"))
RELEASED_OVERRIDES = tomllib.loads(LESSON_PATH.read_text("utf-8"))["sentences"]
RELEASED_RULES = ScriptRules.from_file(FIXTURE_DIRECTORY / "script.toml")
RELEASED_BEATS = {
    f"{chapter_name}.{beat_name}": beat
    for chapter_name, chapter in RELEASED_RULES.chapters.items()
    for beat_name, beat in chapter.beats.items()
}
CURRENT_BEATS = get_beat_rules("line") | get_beat_rules("plane") | get_beat_rules("classes")
LESSON_BY_KIND = {"line": "loans", "plane": "tumour-plane", "classes": "iris"}

EXCLUSIVE_CLAIMS = [
    ("outlier_held_back", "outlier_is_invented"),
    ("outlier_held_back", "outlier_mistyped"),
    ("outlier_hypothetical", "outlier_mistyped"),
]


def build_script(source="loans", **lesson_overrides):
    return Script(build_findings(load_lesson(source, lesson_overrides)))


def list_released_beats(lesson_kind):
    chapters = RELEASED_RULES.chapters
    return [key for key in RELEASED_BEATS if chapters[key.partition(".")[0]].kind == lesson_kind]


def test_every_released_key_is_present_or_migrated():
    assert [key for key in RELEASED_BEATS if migrate_key(key) not in CURRENT_BEATS] == []
    assert RELEASED_RULES.chapters.keys() <= load_script_rules().chapters.keys()
    messages = load_overridable_messages()
    unknown_keys = [
        key
        for key in RELEASED_OVERRIDES
        if not is_removed_key(key)
        and migrate_key(key) not in messages
        # A variant of a moved beat is selected by the released conditions.
        and not (migrate_key(key) != key and migrate_key(key.rpartition(".")[0]) in messages)
    ]
    assert unknown_keys == []


@pytest.mark.parametrize("cut", EXPECTED["sentence_numbers"])
def test_cut_says_every_override_that_the_released_cut_said(cut):
    script = build_script(LESSON_PATH, cut=cut)
    texts = " ".join(script.sentences[key].text for key in script.select_beats(cut))
    said_numbers = set(map(int, re.findall(r"#(\d+)", texts)))
    assert set(EXPECTED["sentence_numbers"][cut]) - said_numbers == set()


@pytest.mark.parametrize("cut", ["teaser", "short"])
def test_changed_cut_conditions_are_in_the_migration_table(cut):
    expected_conditions = {
        key: condition
        for key, beat in RELEASED_BEATS.items()
        if (condition := beat.get_cut_condition(cut))
        and CURRENT_BEATS[migrate_key(key)].get_cut_condition(cut) not in (True, condition)
    }
    assert load_migration_table().released_cut_conditions[cut] == expected_conditions


@pytest.mark.parametrize("lesson_name", EXPECTED["placeholders"])
def test_released_facts_and_claims_resolve(lesson_name):
    examples = build_script(lesson_name, sentences=RELEASED_OVERRIDES).format_examples()
    assert set(EXPECTED["placeholders"][lesson_name]) - examples.keys() == set()


def iter_claim_assignments(conditions):
    """Yield every assignment of the claims in `conditions`, for each distinct cut."""
    words = {word for text in conditions for word in re.findall(r"\w+", str(text))}
    names = words - {"and", "or", "not", "say", "True", "False"}
    cut_names = ("teaser", "short", "full") if names & CUTS_BY_CLAIM.keys() else ("full",)
    names = sorted(names - CUTS_BY_CLAIM.keys())
    for cut_name, values in product(cut_names, product((False, True), repeat=len(names))):
        claims = build_cut_claims(cut_name) | dict(zip(names, values, strict=True))
        if not any(all(map(claims.get, pair)) for pair in EXCLUSIVE_CLAIMS):
            # Every released lesson had an outlier. A cold open off the table's rows is withdrawn.
            yield claims | {"has_outlier": True, "probes_row_outside": claims.get("probes_outside")}


def find_released_override(key, override_keys, claims):
    """Return the one of `override_keys` that the release used for the message `key`, or `None`."""
    if not evaluate_condition(RELEASED_BEATS.get(key, BeatRule()).when, claims.get):
        return None
    variants = RELEASED_RULES.get_variants(key)
    variant = next(name for name in variants if evaluate_condition(name, claims.get))
    candidate_keys = f"{key}.{variant}", f"{key}.{variant.partition('/')[0]}"
    return next((name for name in candidate_keys if name in override_keys), None)


def test_variant_override_applies_under_exactly_its_released_condition():
    language, mismatches = Language.load(), set()
    for key in {*RELEASED_BEATS, *RELEASED_RULES.variants}:
        current_key = migrate_key(key)
        released_variants = RELEASED_RULES.get_variants(key)
        released_condition = RELEASED_BEATS.get(key, BeatRule()).when
        condition = CURRENT_BEATS.get(current_key, BeatRule()).when
        current_rule = current_key, get_variants(current_key), condition
        if is_removed_key(key) or current_rule == (key, released_variants, released_condition):
            continue
        conditions = [*released_variants, released_condition, *get_variants(current_key), condition]
        all_overrides = {f"{key}.{variant}": "Mine." for variant in released_variants}
        override_sets = [all_overrides, *({name: "Mine."} for name in all_overrides)]
        for claims, overrides in product(iter_claim_assignments(conditions), override_sets):
            resolver = MessageResolver(language, load_script_rules(), (claims,), overrides)
            has_beat = resolver.evaluate_condition(condition)
            applied_key = resolver.find_override_key(current_key) if has_beat else None
            if applied_key != find_released_override(key, overrides, claims):
                mismatches.add(key)
    assert mismatches == set()


def test_pictures_and_labels_apply_under_their_old_keys():
    sentences = {
        "sigmoid.flip.picture": "A picture.",
        "loss.labels.truth": "a label",
        "sigmoid.labels.rule": "a rule",
        "sigmoid.labels.steps": "{value} moves",
    }
    script = build_script(sentences=sentences)
    assert script.sentences["likelihood.price"].picture == "A picture."
    assert script.format_text("likelihood.labels.truth") == "a label"
    assert script.format_text("labels.rule") == "a rule"
    assert script.format_text("likelihood.labels.steps", value=3) == "3 moves"
    assert {"a label", "a rule"} <= {*script.collect_drawn_messages("likelihood")[0].values()}
    assert script.describe_unused_overrides() == []


def test_unused_old_key_is_reported_as_written():
    sentences = dict.fromkeys(("sigmoid.tilt", "sigmoid.flip.say", "loss.turn"), "Old.")
    script = build_script(sentences=sentences | {"likelihood.turn": "New."})
    assert script.sentences["likelihood.turn"].text == "New."
    assert script.describe_unused_overrides() == [
        "Your text for sigmoid.tilt is not used: this data has no beat sigmoid.tilt.",
        "Your text for sigmoid.flip.say is not used: this data calls for"
        " sigmoid.flip.sigmoid_stays and flip_reverses_both.",
        "Your text for loss.turn is not used: your text for likelihood.turn replaces it.",
    ]


def test_unknown_variant_of_old_key_is_rejected():
    with pytest.raises(InputError, match=r"there is no 'loss\.turn\.flat'"):
        build_script(sentences={"loss.turn.flat": "Mine."})


@pytest.mark.parametrize("lesson_kind", LESSON_BY_KIND)
def test_beats_and_skip_accept_every_released_beat_in_released_order(lesson_kind):
    released_keys = list_released_beats(lesson_kind)
    script = build_script(LESSON_BY_KIND[lesson_kind], beats=released_keys)
    expected_keys = [key for key in script.sentences if key in map(migrate_key, released_keys)]
    assert script.select_beats("standard") == expected_keys
    assert script.select_beats("standard", skip=released_keys) == []


@pytest.mark.parametrize("beats", [["odds.ask", "recap.close"], ["recap.close", "odds.ask"]])
def test_odds_may_be_listed_on_either_side_of_recap(beats):
    assert build_script(beats=beats).select_beats("standard") == ["odds.ask", "recap.close"]


def test_beats_in_neither_order_are_rejected():
    with pytest.raises(InputError, match=r"loss\.turn comes before loss\.entropy"):
        build_script(beats=["loss.entropy", "loss.turn"]).select_beats("standard")


@pytest.mark.parametrize(
    ("lesson_overrides", "expected_names"),
    [
        ({}, ["loss", "sigmoid", "recap"]),
        ({"sentences": {"sigmoid.tilt": "Mine."}}, ["loss", "sigmoid", "recap"]),
        ({"sentences": {"sigmoid.labels.rule": "Mine."}}, ["loss", "sigmoid", "recap"]),
        ({"sentences": {"loss.turn": "Mine."}, "skip": "loss.turn"}, ["loss", "sigmoid", "recap"]),
        ({"sentences": {"loss.turn.say": "Mine."}}, ["loss", "sigmoid", "likelihood", "recap"]),
        ({"beats": ["sigmoid.flip"]}, ["loss", "sigmoid", "likelihood", "recap"]),
        ({"beats": ["sigmoid.flip"], "chapters": ["loss"]}, ["loss"]),
    ],
)
def test_chapters_gain_likelihood_only_for_a_beat_that_moved_there(
    lesson_overrides, expected_names
):
    lesson = load_lesson("loans", {"chapters": ["Loss", "sigmoid", "recap"]} | lesson_overrides)
    assert RenderContext(lesson).chapter_names == expected_names


def test_single_chapter_keeps_its_file_name_and_says_its_moved_sentence():
    from why_sigmoid.video.pipeline.dry_run import dry_run_film

    sentences = {"loss.turn": "Mine."}
    lesson_overrides = {"chapters": ["loss"], "beats": ["loss.turn"], "sentences": sentences}
    context = RenderContext(load_lesson("loans", lesson_overrides))
    assert context.file_stem == "loss"
    assert [beat.sentence for beat in dry_run_film(context).beats] == ["Mine."]

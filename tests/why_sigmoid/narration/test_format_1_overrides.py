"""Backward compatibility of the sentence overrides in lesson files of format 1."""

import tomllib
from pathlib import Path

import pytest

from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import load_lesson
from analysis.lessons.migrations import is_removed_key, migrate_key
from tests.support.datasets import build_lesson
from tests.support.script_oracle.cases import STEP_DATA
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.narration.rules import get_beat_rules, get_variants
from why_sigmoid.narration.script import Script

FIXTURE_DIRECTORY = Path(__file__).parents[2] / "data/format-1-init"
FORMAT_1_NAMES = tomllib.loads((FIXTURE_DIRECTORY / "names.toml").read_text("utf-8"))
FORMAT_1_MESSAGES = FORMAT_1_NAMES["texts"]
SCENE_ARGUMENTS = dict.fromkeys(("value", "part", "whole", "name", "z", "first", "second"), "…")


def build_loans_script(sentences):
    return Script(BinaryFindings(load_lesson("loans", {"sentences": sentences})))


@pytest.mark.parametrize("name", ["loans", "passes"])
def test_overrides_written_by_init_appear_in_standard_cut(name):
    lesson = load_lesson(FIXTURE_DIRECTORY / f"{name}.toml")
    script, overrides = Script(BinaryFindings(lesson)), lesson.config.sentences
    cut_texts = {script.sentences[key].text for key in script.select_beats("standard")}
    beat_templates = [
        text
        for key, text in overrides.items()
        if ".".join(migrate_key(key).split(".")[:2]) in get_beat_rules()
    ]
    assert len(beat_templates) > 55
    assert {script.format_template(text) for text in beat_templates} - cut_texts == set()
    assert script.describe_unused_overrides() == []


def test_format_1_keys_accept_their_original_templates():
    script = build_loans_script(FORMAT_1_MESSAGES)
    for key, text in FORMAT_1_MESSAGES.items():
        if is_removed_key(key):
            continue
        assert "{" not in script.format_template(text, **SCENE_ARGUMENTS)
        current_key = migrate_key(key)
        parent_key, _, variant = current_key.rpartition(".")
        is_variant = variant in get_variants(parent_key)
        # The loans line pierces both walls, and sigmoid.tilt applies only if it does not.
        if current_key in load_english_messages() and not is_variant and ".tilt." not in key:
            assert script.get_template(current_key) == text


def test_parent_key_overrides_all_variants():
    parent_keys = {key.rpartition(".")[0] for key in FORMAT_1_MESSAGES}
    keys = {key for key in parent_keys if "." in key and not key.endswith(".labels")}
    script = Script(
        BinaryFindings(build_lesson(*STEP_DATA, sentences=dict.fromkeys(keys, "Mine.")))
    )
    current_keys = {migrate_key(key) for key in keys if not is_removed_key(key)}
    if script.claims["pierces_both"]:
        current_keys.remove(migrate_key("sigmoid.tilt"))
    assert {script.format_text(key) for key in current_keys} == {"Mine."}


def test_format_1_fact_and_claim_names_resolve():
    script = build_loans_script({})
    for name in FORMAT_1_NAMES["facts"]:
        assert script.format_template(f"{{{name}}}")
    for name in FORMAT_1_NAMES["claims"]:
        assert script.format_template(f"{{{name}|yes|no}}") in ("yes", "no")

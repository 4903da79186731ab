"""Checks of every file in assets/languages/ against the English catalogue."""

import re
from itertools import pairwise

import pytest

from analysis.kinds import build_findings
from analysis.lessons.language_file import list_built_in_languages
from analysis.lessons.loading import list_built_in_lessons, load_lesson
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.line_breaking import measure_width
from why_sigmoid.i18n.message_format import PLACEHOLDER_PATTERN, find_placeholder_names, split_forms
from why_sigmoid.i18n.translation import load_lesson_entries
from why_sigmoid.narration.captions import build_timed_captions
from why_sigmoid.narration.script import Script
from why_sigmoid.scaffolding.language_file import check_language_file

LANGUAGES = list(list_built_in_languages())
TRANSLATIONS = [language_code for language_code in LANGUAGES if language_code != "en"]
OPTIONAL_PLACEHOLDERS = {"row", "rows"}
"""A translation may add these placeholders, or omit them because their grammatical gender is
unknown.
"""
CLAUSE_END_PATTERN = re.compile(r"[.?!,:;。？！，：；—][\s”“»)）]*$")


def find_printed_facts(template):
    """Return the names of the facts that `template` prints, excluding those that only select a
    form.
    """
    return {
        name
        for match in PLACEHOLDER_PATTERN.finditer(template)
        for name in (
            find_placeholder_names(" ".join(split_forms(match))) if match[2] else [match[1]]
        )
    } - OPTIONAL_PLACEHOLDERS


@pytest.mark.parametrize("language_code", TRANSLATIONS)
def test_translation_is_complete(language_code):
    check_language_file(language_code)
    assert Language.load(language_code).code == language_code


@pytest.mark.parametrize("language_code", TRANSLATIONS)
def test_translation_has_same_placeholders_as_english(language_code):
    entries, claims = Language.load(language_code).entries, set()
    english_messages = dict(load_english_messages())
    for name in list_built_in_lessons():
        english_messages |= load_lesson_entries(name)
        claims |= set(Script(build_findings(load_lesson(name))).claims)
    errors = []
    for key in sorted(english_messages.keys() & entries.keys()):
        source, translation = str(english_messages[key]), str(entries[key])
        missing_placeholders = (
            find_printed_facts(source) | (claims & {*find_placeholder_names(source)})
        ) - {*find_placeholder_names(translation)}
        added_placeholders = find_printed_facts(translation) - {*find_placeholder_names(source)}
        errors += [f"{key} lacks {{{name}}}" for name in missing_placeholders if name]
        errors += [f"{key} adds {{{name}}}" for name in added_placeholders if name]
    assert not errors, "\n".join(errors)


@pytest.mark.parametrize("language_code", build_sweep_parameters(LANGUAGES, ["en", "zh"]))
def test_captions_of_built_in_lessons_break_at_clauses(language_code):
    errors = set()
    for name in list_built_in_lessons():
        script = Script(build_findings(load_lesson(name, {"language": language_code})))
        for key, sentence in script.sentences.items():
            assert not re.search("[{|}]", sentence.text + sentence.picture), key
            captions = [text for text, _ in build_timed_captions(sentence.text, 0, script.language)]
            lines = [line for caption in captions for line in caption.split("\n")]
            assert max(map(measure_width, lines)) <= 42
            assert "".join("".join(lines).split()) == "".join(sentence.text.split())
            clause_breaks = (
                CLAUSE_END_PATTERN.search(previous_caption)
                or script.language.is_clause_start(next_caption)
                for previous_caption, next_caption in pairwise(captions)
            )
            if len(captions) > 2 or not all(clause_breaks):
                errors.add(f"{key}: {captions}")
    assert not errors, "\n".join(sorted(errors))

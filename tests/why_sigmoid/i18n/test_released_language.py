"""Backward compatibility of a language file that was complete under the last release."""

import tomllib
from pathlib import Path

import pytest

from analysis.errors import InputError
from analysis.lessons.loading import list_built_in_lessons, load_lesson
from analysis.lessons.migrations import load_migration_table
from analysis.schema.field_types import flatten_table
from tests.why_sigmoid.i18n.pseudo_locales import write_pseudo_language
from why_sigmoid import jobs
from why_sigmoid.context import RenderContext
from why_sigmoid.i18n.catalogue import load_english_messages
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.translation import ENGLISH_ONLY_KEYS, find_unknown_entries
from why_sigmoid.scaffolding.language_file import check_language_file, write_language_file

LANGUAGE_FILE = str(Path(__file__).parents[2] / "data/released/language.toml")
RELEASED_ENTRIES = {
    key: text
    for key, text in flatten_table(tomllib.loads(Path(LANGUAGE_FILE).read_text("utf-8")))
    if not key.startswith("language.")
}


def build_context(lesson_name="loans", language=LANGUAGE_FILE):
    return RenderContext(load_lesson(lesson_name, {"language": language}))


def test_migration_table_records_the_released_entries():
    expected_keys = {*RELEASED_ENTRIES, *ENGLISH_ONLY_KEYS}
    assert load_migration_table().released_entry_keys == expected_keys


def test_every_released_entry_is_present_migrated_or_discarded():
    assert list(find_unknown_entries(Language.load(LANGUAGE_FILE))) == []


@pytest.mark.parametrize("lesson_name", list_built_in_lessons())
def test_released_file_narrates_built_in_lesson(lesson_name):
    for sentence in build_context(lesson_name).script.sentences.values():
        assert sentence.text and "{" not in sentence.text + sentence.picture


def test_moved_entries_keep_their_translations():
    script = build_context("challenger").script
    assert script.get_template("likelihood.turn") == RELEASED_ENTRIES["loss.turn.say"]
    assert script.get_template("labels.capped") == RELEASED_ENTRIES["sigmoid.labels.capped"]
    lesson_sentence = RELEASED_ENTRIES["lessons.challenger.sentences.sigmoid.race_start"]
    assert script.get_template("likelihood.race_start") == lesson_sentence


@pytest.mark.parametrize(
    "key",
    [
        "likelihood.title",
        "sigmoid.floor.say",
        "likelihood.price.say",
        "recap.loss.picture",
        "threshold.costs.picture",
        "sigmoid.train.picture",
    ],
)
def test_newer_or_outdated_entry_is_in_english_and_listed(key, capsys):
    context = build_context()
    assert context.language.messages[key] == load_english_messages()[key]
    context.warn_about_fallback_entries()
    notice = capsys.readouterr().err
    table_name, _, name = key.rpartition(".")
    (line,) = (line for line in notice.splitlines() if f"[{table_name}]" in line)
    assert name in line.partition("] ")[2].split(", ")
    assert "-o new.toml" in notice


def test_updated_file_stays_usable_while_its_blanks_are_filled_in(tmp_path):
    path = write_language_file(LANGUAGE_FILE, tmp_path / "new.toml")
    assert Language.load(str(path)).messages == Language.load(LANGUAGE_FILE).messages
    with pytest.raises(InputError, match="newer entries, for which English is used"):
        check_language_file(str(path))
    prefix, header, suffix = path.read_text("utf-8").partition("[recap.loss]")
    suffix = suffix.replace('picture = ""', 'picture = "Neu."', 1)
    path.write_text(prefix + header + suffix, "utf-8")
    assert build_context(language=str(path)).script.sentences["recap.loss"].picture == "Neu."


def test_blank_template_is_rejected_without_a_fallback_notice(tmp_path, capsys):
    context = build_context(language=str(write_language_file("pl", tmp_path / "pl.toml")))
    context.warn_about_fallback_entries()
    assert capsys.readouterr().err == ""
    with pytest.raises(InputError, match=r"likelihood\.turn\.say: this is missing"):
        context.script  # noqa: B018


@pytest.mark.parametrize("is_built_in", [True, False])
def test_complete_language_gets_no_notice(is_built_in, tmp_path, capsys):
    language = "en" if is_built_in else write_pseudo_language(tmp_path, "ru")
    build_context(language=language).warn_about_fallback_entries()
    assert capsys.readouterr().err == ""


def test_released_file_builds_pack_with_handout(tmp_path, capsys):
    output_directory = jobs.build_pack(
        "loans",
        output=tmp_path / "pack",
        answers=tmp_path / "answers.pdf",
        language=LANGUAGE_FILE,
        beats=["sigmoid.bend_middle"],
        quality="l",
    )
    assert {"film.mp4", "handout.pdf"} <= {path.name for path in output_directory.iterdir()}
    assert "[handout.labels]" in capsys.readouterr().err

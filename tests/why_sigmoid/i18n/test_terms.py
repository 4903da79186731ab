"""A lesson's `[terms]` and `notation`, in the text of the film and the pack."""

import re

import pytest

from analysis.errors import InputError
from tests.support.scene_capture import build_context
from tests.why_sigmoid.i18n.pseudo_locales import write_pseudo_language
from why_sigmoid.i18n.english import starts_with_vowel_sound
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.message_format import format_message
from why_sigmoid.i18n.terms import TermReplacer
from why_sigmoid.narration.voice import normalise_text
from why_sigmoid.scaffolding.language_file import write_language_file

TERM_NAMES = "sigmoid", "cross_entropy", "squared_error", "boundary", "outlier"
TERM_STEM_PATTERNS = {
    "en": r"sigmoid|entrop|squared.error|boundar|outlier",
    "de": r"sigmoid|entropie|quadratische\w* fehler|\bgrenze|ausreißer",
    "es": r"sigmoid|entropía|error\w* cuadr|frontera|atípic",
    "fr": r"sigmoïde|entropie|erreurs? quadr|frontière|aberrant",
    "zh": r"sigmoid|交叉熵|平方误差|边界|离群",
}


def replace_terms(template, code, form_index=0, **terms):
    language = Language.load(code)
    language.messages["labels.line"] = template
    template, arguments = TermReplacer(terms, language).replace_terms(template)
    return format_message(template, lambda *_: form_index, lambda name: arguments.get(name, name))


@pytest.mark.parametrize(
    ("template", "forms", "expected"),
    [
        ("A boundary, at {boundary}.", ("edge",), "An edge, at boundary."),
        ("An outlier’s pull. Outliers pull.", ("stray",), "A stray’s pull. Strays pull."),
        ("Two boundaries", ("anomaly",), "Two anomalies"),
        ("Two boundaries", ("locus", "loci"), "Two loci"),
        ("One far outlier", ("far point",), "One far point"),
        ("{outlier_count|an outlier|outliers}", ("{a|b} <i>#$",), "a {a|b} <i>#$"),
        ("Sigmoid, by why-sigmoid", ("σ curve",), "σ curve, by why-sigmoid"),
        ("The boundary", ("outlier limit",), "The outlier limit"),
    ],
)
def test_english_term_is_inflected(template, forms, expected):
    assert replace_terms(template, "en", **dict.fromkeys(TERM_NAMES, forms)) == expected


def test_indefinite_article_follows_pronunciation():
    assert all(map(starts_with_vowel_sound, ["MSE", "S-curve", "L2 loss", "unusual value", "hour"]))
    assert not any(map(starts_with_vowel_sound, ["unit step", "U-curve", "one-off", "BCE", "loss"]))


def test_french_article_is_elided_before_vowel():
    terms = {"cross_entropy": ("perte",), "sigmoid": ("ogive",)}
    assert replace_terms("L’entropie croisée, la sigmoïde", "fr", **terms) == "La perte, l’ogive"


@pytest.mark.parametrize(
    "template", ["{count|den|die} Ausreißer", "{count|den Ausreißer|die Ausreißer}"]
)
def test_ambiguous_german_form_follows_count(template):
    texts = [replace_terms(template, "de", index, outlier=("Wert", "Werte")) for index in (0, 1)]
    assert texts == ["den Wert", "die Werte"]


@pytest.mark.parametrize(("code", "pattern"), TERM_STEM_PATTERNS.items())
def test_language_lists_every_spelling_of_its_terms(code, pattern):
    language = Language.load(code)
    replacer = TermReplacer(dict.fromkeys(TERM_NAMES, ("x", "xs")), language)
    for key, template in language.messages.items():
        if key in language.entries:
            text = re.sub(r"\{\w+|why-sigmoid", "", replacer.replace_terms(template)[0])
            assert not re.search(pattern, text, re.IGNORECASE), key


def test_terms_apply_to_built_in_lesson_but_not_to_user_text():
    script = build_context(
        terms={"boundary": "cutoff"},
        words={"rows": "boundary stones"},
        sentences={"question.story": "A boundary."},
    ).script
    assert script.format_text("outlier.title") == "One wealthy applicant moves the cutoff"
    assert script.format_text("introductions.line").endswith("our boundary stones.")
    assert script.sentences["question.story"].text == "A boundary."


def test_language_file_without_term_forms_is_rejected(tmp_path):
    language = Language.load(write_pseudo_language(tmp_path, "ru"))
    with pytest.raises(InputError, match=r"terms\.sigmoid: .*\[language\.terms\]"):
        TermReplacer({"sigmoid": ("x",)}, language)


def test_plural_is_required_outside_english():
    with pytest.raises(InputError, match="plural of 'Schwelle'"):
        TermReplacer({"boundary": ("Schwelle",)}, Language.load("de"))


def test_copied_language_file_keeps_term_forms(tmp_path):
    path = write_language_file("fr", tmp_path / "copy.toml")
    assert Language.load(str(path)).settings == Language.load("fr").settings


def test_glyph_check_covers_terms_and_notation(monkeypatch):
    monkeypatch.setattr("why_sigmoid.context.list_font_files", str.split)
    assert {"ж", "Ж", "θ", "₀"} <= set(
        build_context(terms={"sigmoid": "жук"}, notation="theta").fonts
    )


@pytest.mark.parametrize(("notation", "letter"), [("b", "b"), ("beta", "β"), ("theta", "θ")])
def test_notation_gives_written_and_spoken_symbols(notation, letter):
    script = build_context(notation=notation).script
    text = script.format_template("{intercept_symbol} and {slope_symbol}.")
    assert text == f"{letter}₀ and {letter}₁."
    assert normalise_text(text, {}) == f"{notation} zero and {notation} one."

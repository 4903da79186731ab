"""Replacement of a language's technical terms with the lesson's own, in built-in templates."""

import re
import unicodedata
from collections.abc import Mapping

from analysis.errors import InputError
from analysis.lessons.lesson_file import read_lesson_file
from analysis.lessons.loading import list_built_in_lessons
from analysis.schema.field_types import flatten_table
from why_sigmoid.i18n.english import select_plural_phrase, starts_with_vowel_sound
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.message_format import IDENTIFIER_REGEX

# CJK scripts (from U+2E80) have no spaces, so their characters never extend a word.
_LETTER_REGEX = r"[^\W\u2e80-\U0010ffff]"
_SENTENCE_START_PATTERN = re.compile(rf"(^|[.?!] )(\{{{IDENTIFIER_REGEX}\|([^{{}}]*\|)?)?$")
_COUNTED_ARTICLE_PATTERN = re.compile(r"\{(\w*count)\|[^{}]*\} (\w+ )?$")
_PLURAL_BRANCH_PATTERN = re.compile(r"\{\w*count\|([^{}]|\{\w+\})*\|([^{}|]|\{\w+\})*$")


class TermReplacer:
    """Rewrites templates in `language` to use `terms`, which maps a term's name to its singular
    and, optionally, its plural.

    Raises `InputError` if `language` does not list the word forms of one of `terms`, or if it needs
    a plural that cannot be derived.
    """

    def __init__(self, terms: Mapping[str, tuple[str, ...]], language: Language) -> None:
        self._language = language
        self._terms = {name: self._complete_forms(name, forms) for name, forms in terms.items()}
        self._names_by_form = {
            form: name
            for name in terms
            for form in (*language.settings.terms[name].one, *language.settings.terms[name].other)
        }
        self._forms = sorted(self._names_by_form, key=len, reverse=True)
        elisions = language.settings.before_vowel
        article_regex = "|".join(map(re.escape, [*elisions, *elisions.values()])) or "(?!)"
        form_regex = "|".join(
            f"(?P<form_{index}>{_build_word_regex(form)})" for index, form in enumerate(self._forms)
        )
        # The first alternatives consume placeholder names, such as {boundary}.
        self._pattern = re.compile(
            rf"\{{\{{|\{{{IDENTIFIER_REGEX}|(?P<article>\b(?:{article_regex}))?(?:{form_regex})",
            re.IGNORECASE,
        )
        self._built_in_templates = _collect_built_in_templates(language)

    def replace_terms(self, template: str) -> tuple[str, dict[str, str]]:
        """Return `template` with a new placeholder for each term, and those placeholders' values.

        A term is thus never parsed as template syntax. A user's own `template` is unchanged.
        """
        arguments: dict[str, str] = {}

        def insert_placeholder(match: re.Match[str]) -> str:
            if not match.lastgroup:
                return match[0]
            form = self._forms[int(match.lastgroup.removeprefix("form_"))]
            prefix = template[: match.start(match.lastgroup)]
            # A form that is listed with a capital, such as a German noun, has it in any position.
            is_capitalised = match[match.lastgroup][0].isupper() and (
                form[0].islower() or _SENTENCE_START_PATTERN.search(prefix)
            )
            terms = [
                _capitalise_term(term) if is_capitalised else _remove_repeated_word(term, prefix)
                for term in self._terms[self._names_by_form[form]]
            ]
            names = [f"_term_{len(arguments) + index}" for index in range(len(terms))]
            arguments.update(zip(names, terms, strict=True))
            article = self._select_article(match["article"] or "", terms[0])
            return article + self._build_placeholder(form, prefix, *names)

        if template not in self._built_in_templates:
            return template, arguments
        return self._pattern.sub(insert_placeholder, template), arguments

    def _complete_forms(self, name: str, forms: tuple[str, ...]) -> tuple[str, str]:
        """Return the singular and the plural of the term `name`."""
        language = self._language
        if name not in language.settings.terms:
            raise InputError(
                f"terms.{name}: {language.path} does not say which words this replaces. List them"
                f' under [language.terms], as in {name} = {{ one = ["…"], other = ["…"] }}.'
            )
        if len(forms) == 2 or not language.settings.terms[name].other:
            return forms[0], forms[-1]
        if not language.is_english:
            raise InputError(
                f"terms.{name}: the plural of {forms[0]!r} cannot be guessed. Give both, as in"
                f' {name} = ["{forms[0]}", "…"].'
            )
        phrase_name, stem = select_plural_phrase(forms[0])
        return forms[0], language.messages[f"phrases.{phrase_name}"].replace("{first}", stem)

    def _build_placeholder(
        self, form: str, prefix: str, singular_name: str, plural_name: str
    ) -> str:
        """Return the placeholder with the grammatical number that `form` has after `prefix`."""
        forms = self._language.settings.terms[self._names_by_form[form]]
        singular, plural = f"{{{singular_name}}}", f"{{{plural_name}}}"
        if form not in forms.other:
            return singular
        # A form in both lists, such as German "Ausreißer", follows the choice around or before it.
        if form not in forms.one or _PLURAL_BRANCH_PATTERN.search(prefix):
            return plural
        choice = _COUNTED_ARTICLE_PATTERN.search(prefix)
        return f"{{{choice[1]}|{singular}|{plural}}}" if choice else singular

    def _select_article(self, article: str, term: str) -> str:
        """Return the form of `article` that can precede `term`, such as "an " for "a "."""
        for forms in self._language.settings.before_vowel.items():
            if article.lower() in forms:
                form = forms[self._starts_with_vowel(term)]
                return form.capitalize() if article[0].isupper() else form
        return article

    def _starts_with_vowel(self, term: str) -> bool:
        unaccented_term = unicodedata.normalize("NFD", term)
        if self._language.is_english:
            return starts_with_vowel_sound(unaccented_term)
        return unaccented_term[0].lower() in "aeiouhœ"


def _build_word_regex(word: str) -> str:
    """Return a regex for `word`, except inside a longer word or after a hyphen."""
    start_regex = rf"(?<!{_LETTER_REGEX}|-)" if re.match(_LETTER_REGEX, word[0]) else ""
    end_regex = rf"(?!{_LETTER_REGEX})" if re.match(_LETTER_REGEX, word[-1]) else ""
    return start_regex + re.escape(word) + end_regex


def _remove_repeated_word(term: str, prefix: str) -> str:
    """Return `term` without a first word that ends `prefix`, as "far point" has after "a far "."""
    first_word, _, remainder = term.partition(" ")
    is_repeated = re.search(rf"\b{re.escape(first_word)} $", prefix, re.IGNORECASE)
    return remainder if remainder and is_repeated else term


def _capitalise_term(term: str) -> str:
    """Return `term` with a capital, unless it starts with a symbol such as "σ", "z" or "pH"."""
    first_word = re.split(r"[\W\d]", term)[0]
    is_word = first_word.islower() and len(first_word) > 1
    return term[0].upper() + term[1:] if is_word else term


def _collect_built_in_templates(language: Language) -> set[str]:
    """Return the templates of `language`, and those of the built-in lessons, which `init` copies
    to a user's lesson file.
    """
    lesson_templates = (
        template
        for path in list_built_in_lessons().values()
        for _, template in flatten_table(read_lesson_file(path).get("sentences", {}))
    )
    translations = (text for text in language.entries.values() if isinstance(text, str))
    return {*language.messages.values(), *translations, *lesson_templates}

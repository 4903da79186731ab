"""The beats of one lesson, and their messages, selected and formatted from its findings."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic

from analysis.kinds import AnyFindings, FindingsT, get_lesson_kind
from analysis.lessons.loading import is_built_in_or_copy, list_built_in_lessons
from analysis.lessons.migrations import migrate_key
from analysis.schema.lesson import RequestedBeats
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.message_format import MessageArgument, validate_template
from why_sigmoid.i18n.terms import TermReplacer
from why_sigmoid.i18n.translation import PHRASE_PREFIX, find_translation_errors, raise_on_errors
from why_sigmoid.narration.beat_selection import (
    build_cut_claims,
    expand_chapter_names,
    find_retained_beats,
    is_in_cut,
    validate_beat_keys,
    validate_beat_order,
    validate_requested_beats,
)
from why_sigmoid.narration.concepts import build_concept_claims, load_concepts
from why_sigmoid.narration.facts import build_facts
from why_sigmoid.narration.facts.formatter import FactFormatter
from why_sigmoid.narration.overrides import describe_unused_overrides, validate_overrides
from why_sigmoid.narration.required_entries import collect_required_entries
from why_sigmoid.narration.resolver import MessageResolver
from why_sigmoid.narration.rules import QuizRole, get_beat_rules, get_variants, load_script_rules


@dataclass(frozen=True)
class Sentence:
    """A beat's formatted text, with the properties that its rule gives it."""

    key: str
    variant: str
    text: str
    picture: str
    """The alt text of the beat's picture."""
    quiz: QuizRole | None
    moment: str | None
    is_poster: bool
    override_key: str | None = None
    """The key of the lesson's override that supplies `text`, if any."""

    @property
    def variant_key(self) -> str:
        """The key for an override that applies only while this variant's condition is true."""
        return self.key if len(get_variants(self.key)) == 1 else f"{self.key}.{self.variant}"


class Script(Generic[FindingsT]):
    """The text for `findings`, in `language` or else the lesson's.

    Raises `InputError` if the language file or one of the lesson's overrides is invalid.
    """

    def __init__(self, findings: FindingsT, language: Language | None = None) -> None:
        lesson = findings.lesson
        self.findings = findings
        self.language = language or Language.load(lesson.config.language)
        self.claims: Mapping[str, bool] = get_lesson_kind(lesson).build_claims(findings)
        self.beat_rules = get_beat_rules(lesson.kind)
        concept_names = [concept.name for concept in load_concepts()]
        concept_claims = build_concept_claims(concept_names, concept_names)
        claim_scopes = self.claims, build_cut_claims(lesson.config.cut), concept_claims
        overrides = lesson.config.sentences
        resolver = MessageResolver(self.language, load_script_rules(), claim_scopes, overrides)
        if not self.language.is_source_language:
            _validate_language(findings, resolver, self.claims)
        if terms := lesson.config.terms.forms_by_name:
            resolver = replace(resolver, term_replacer=TermReplacer(terms, self.language))

        # Nouns are built from phrases, and facts from nouns, so phrases are validated first.
        phrase_keys = (key for key in overrides if key.startswith(PHRASE_PREFIX))
        validate_overrides(phrase_keys, resolver, lesson)
        self.fact_formatter = FactFormatter(findings, resolver)
        self.resolver = replace(resolver, facts=build_facts(findings, self.fact_formatter))
        validate_overrides(overrides, self.resolver, lesson)

        self.nouns = self.fact_formatter.nouns
        self.formatters = self.fact_formatter.feature_formatters
        """One `FeatureFormatter` per feature."""
        self.formatter = self.formatters[0]

    @cached_property
    def sentences(self) -> dict[str, Sentence]:
        """The sentence of each beat whose `when` condition is true, by key, in playing order.

        Each assumes that every concept has been introduced. `narrate_beats` adapts them to a film.
        """
        return {
            key: self.build_sentence(key, self.resolver)
            for key, rule in self.beat_rules.items()
            if self.resolver.evaluate_condition(rule.when)
        }

    def build_sentence(self, key: str, resolver: MessageResolver) -> Sentence:
        rule = self.beat_rules[key]
        return Sentence(
            key,
            resolver.select_variant(key),
            resolver.format_text(key),
            resolver.format_text(f"{key}.picture"),
            rule.quiz,
            rule.moment,
            rule.is_poster,
            resolver.find_override_key(key),
        )

    @property
    def placeholder_names(self) -> list[str]:
        """The names of the facts and claims that any message can use."""
        return self.resolver.placeholder_names

    def defines_beat(self, key: str) -> bool:
        return key in self.beat_rules

    def select_beats(
        self,
        cut: str,
        skip: Iterable[str] = (),
        include: Iterable[str] = (),
        omitted_chapters: Collection[str] = (),
    ) -> list[str]:
        """Return the keys of the beats in `cut` or `include`, except `skip`, in playing order.

        If the lesson lists its `beats`, that list replaces the cut. `include` may name chapters,
        and is ignored under `--beat`. The cut has no beat of `omitted_chapters`.
        """
        skipped_keys, listed_keys = list(skip), self.findings.lesson.config.beats
        included_keys = expand_chapter_names(include, self.beat_rules)
        validate_beat_keys("skip", skipped_keys, self.beat_rules)
        validate_beat_keys("include", included_keys, self.beat_rules)
        if isinstance(listed_keys, RequestedBeats):
            validate_beat_keys("beat", listed_keys, self.beat_rules)
            validate_requested_beats(listed_keys, self.sentences, skipped_keys)
        else:
            validate_beat_keys("beats", listed_keys, self.beat_rules)
            validate_beat_order(listed_keys, list(self.beat_rules))
        selected_keys = {*map(migrate_key, listed_keys)} or {
            key for key in self._list_cut_beats(cut) if key.split(".")[0] not in omitted_chapters
        }
        if not isinstance(listed_keys, RequestedBeats):
            selected_keys.update(map(migrate_key, included_keys))
        selected_keys.difference_update(map(migrate_key, skipped_keys))
        return [key for key in self.sentences if key in selected_keys]

    def _list_cut_beats(self, cut: str) -> list[str]:
        is_user_lesson = not is_built_in_or_copy(self.findings.lesson)
        retained_keys = (
            find_retained_beats(cut, self.beat_rules, self.resolver) if is_user_lesson else ()
        )
        return [
            key
            for key in self.sentences
            if key in retained_keys or is_in_cut(key, self.beat_rules[key], cut, self.resolver)
        ]

    def get_template(self, key: str) -> str:
        return self.resolver.get_template(key)

    def format_text(self, key: str, **arguments: MessageArgument) -> str:
        """Return the message `key`, in the first variant whose condition is true, with its
        placeholders expanded from `arguments`, the facts and the claims.
        """
        return self.resolver.format_text(key, **arguments)

    def format_phrase(self, name: str, **arguments: MessageArgument) -> str:
        return self.resolver.format_phrase(name, **arguments)

    def format_value(self, value: MessageArgument) -> str:
        """Return `value` as text: an integer or `NumberText` is localised, any other string is
        unchanged, and `None` becomes the phrase `none`.
        """
        return self.resolver.format_value(value)

    def format_template(self, template: str, **arguments: MessageArgument) -> str:
        """Validate a user's `template`, and return it with facts and `arguments` inserted."""
        allowed_names = [*self.placeholder_names, *arguments]
        plural_form_count = len(self.language.locale.plural_categories)
        validate_template(template, allowed_names, f"The sentence {template!r}", plural_form_count)
        return self.resolver.expand_template(template, arguments)

    def format_examples(self) -> dict[str, str]:
        """Return the formatted value of each fact, and `true` or `false` for each claim."""
        return {
            name: self.resolver.expand_template(
                f"{{{name}}}" if name in self.resolver.facts else f"{{{name}|true|false}}", {}
            )
            for name in self.placeholder_names
        }

    def collect_drawn_messages(self, chapter: str) -> tuple[dict[str, str], str | None]:
        """Return the templates that `chapter` can draw, except captions, for use in a cache key.

        The second item is the lesson's title if one of those templates uses it, else `None`.
        """
        key_prefixes = PHRASE_PREFIX, "labels.", f"{chapter}.labels.", f"{chapter}.title"
        messages = {**self.language.messages, **self.resolver.overrides}
        templates = {
            key: text for key, text in messages.items() if migrate_key(key).startswith(key_prefixes)
        }
        return templates, self.nouns.title if "{title" in repr(templates) else None

    def describe_unused_overrides(self) -> list[str]:
        """Return a warning for each of the lesson's overrides that the film does not show."""
        return describe_unused_overrides(self.resolver, self.findings.lesson.kind)


def _validate_language(
    findings: AnyFindings, resolver: MessageResolver, claims: Mapping[str, bool]
) -> None:
    """Raise an `InputError` that lists the invalid entries which the lesson would use."""
    lesson, language = findings.lesson, resolver.language
    # The language's own phrases are not validated yet, so the fact table is built in English.
    english_resolver = replace(resolver, language=Language.load(), overrides={})
    facts = build_facts(findings, FactFormatter(findings, english_resolver))
    placeholder_names = [*facts, *resolver.placeholder_names]
    required_entries = collect_required_entries(
        lesson.kind, {lesson.origin} & list_built_in_lessons().keys()
    )
    raise_on_errors(
        language,
        list(find_translation_errors(language, required_entries, placeholder_names, claims)),
    )

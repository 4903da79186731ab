"""Resolves a message key to text: selects a variant by the claims, and inserts the facts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from numbers import Integral

from analysis.lessons.migrations import MovedMessage, find_moves_to, load_migration_table
from why_sigmoid.i18n.bidi import FSI, PDI, RLI, contains_rtl
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.locales import NumberText
from why_sigmoid.i18n.message_format import MessageArgument, format_message
from why_sigmoid.i18n.terms import TermReplacer
from why_sigmoid.i18n.translation import PHRASE_PREFIX
from why_sigmoid.narration.conditions import DEFAULT_VARIANT, Condition, evaluate_condition
from why_sigmoid.narration.rules import ScriptRules

FactTable = dict[str, Callable[[], MessageArgument]]
"""A function for each released fact name. It is called only when a message uses the fact."""


@dataclass(frozen=True, eq=False)
class MessageResolver:
    language: Language
    rules: ScriptRules
    claim_scopes: tuple[Mapping[str, bool], ...]
    """A claim is read from the first of these that has its name."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    """The lesson's own templates by key, which take priority over the language's."""
    facts: FactTable = field(default_factory=dict)
    term_replacer: TermReplacer | None = None

    def extend(self, rules: ScriptRules, *claim_scopes: Mapping[str, bool]) -> "MessageResolver":
        """Return a copy that uses `rules`, and searches `claim_scopes` before its own scopes."""
        return replace(self, rules=rules, claim_scopes=(*claim_scopes, *self.claim_scopes))

    @property
    def placeholder_names(self) -> list[str]:
        return [*self.facts, *(name for claim_scope in self.claim_scopes for name in claim_scope)]

    def get_claim(self, name: str) -> bool:
        for claim_scope in self.claim_scopes:
            if name in claim_scope:
                return claim_scope[name]
        raise KeyError(f"unknown claim {name!r}")

    def evaluate_condition(self, condition: Condition) -> bool:
        return evaluate_condition(condition, self.get_claim)

    def select_variant(self, key: str) -> str:
        """Return the first variant of the message `key` whose condition is true."""
        return next(filter(self.evaluate_condition, self.rules.get_variants(key)))

    def select_released_variant(self, move: MovedMessage) -> str:
        """Return the variant that the earlier release selected for `move.old_key`."""
        return next(filter(self.evaluate_condition, move.variants))

    def find_override_key(self, key: str) -> str | None:
        """Return the most specific key of `overrides` that applies to `key`, or `None`.

        The old key of a moved message has a lower priority, and keeps its released conditions.
        """
        if not self.overrides:
            return None
        if override_key := self._match_override_key(key, self.select_variant(key)):
            return override_key
        for move in find_moves_to(key):
            suffix = key.removeprefix(move.new_key)
            is_overridden = any(name.startswith(move.old_key) for name in self.overrides)
            if is_overridden and self.evaluate_condition(move.when):
                variant = DEFAULT_VARIANT if suffix else self.select_released_variant(move)
                if override_key := self._match_override_key(move.old_key + suffix, variant):
                    return override_key
        return None

    def _match_override_key(self, key: str, variant: str) -> str | None:
        """Return the most specific key of `overrides` for `variant` of `key`, or `None`.

        If `variant` is newer than the earlier release, that release's variant also matches.
        """
        released_keys = load_migration_table().released_entry_keys
        variants = [variant]
        if f"{key}.{variant}" not in released_keys:
            released_variants = (
                name for name in self.rules.get_variants(key) if f"{key}.{name}" in released_keys
            )
            variants += islice(filter(self.evaluate_condition, released_variants), 1)
        variants += [name.partition("/")[0] for name in variants]
        candidate_keys = *(f"{key}.{name}" for name in variants), key
        return next(filter(self.overrides.__contains__, candidate_keys), None)

    def get_template(self, key: str) -> str:
        if override_key := self.find_override_key(key):
            return self.overrides[override_key]
        messages = self.language.messages
        return messages.get(key) or messages[f"{key}.{self.select_variant(key)}"]

    def format_text(self, key: str, **arguments: MessageArgument) -> str:
        template = self.get_template(key)
        if self.term_replacer:
            template, term_arguments = self.term_replacer.replace_terms(template)
            arguments |= term_arguments
        return self.expand_template(template, arguments)

    def format_phrase(self, name: str, **arguments: MessageArgument) -> str:
        return self.format_text(PHRASE_PREFIX + name, **arguments)

    def format_value(self, value: MessageArgument) -> str:
        """Return `value` as text: an integer or `NumberText` is localised, any other string is
        unchanged, and `None` becomes the phrase `none`.
        """
        if value is None:
            return self.format_phrase("none")
        if isinstance(value, str) and not isinstance(value, NumberText):
            return value
        number_text = value if isinstance(value, str) else f"{value:,}"
        return self.language.locale.localise_numbers(number_text)

    def expand_template(self, template: str, arguments: Mapping[str, MessageArgument]) -> str:
        """Return `template` with each placeholder read from `arguments`, the facts or the claims.

        A right-to-left result is wrapped in a bidi isolate, and so is each value in it.
        """

        def get_value(name: str) -> MessageArgument:
            if name in arguments:
                return arguments[name]
            return self.facts[name]() if name in self.facts else self.get_claim(name)

        def select_form(name: str, form_count: int) -> int:
            value, locale = get_value(name), self.language.locale
            is_count = isinstance(value, Integral) and not isinstance(value, bool)
            if is_count and form_count == len(locale.plural_categories):
                return locale.get_plural_index(int(value or 0))
            return 0 if value == 1 else form_count - 1

        def format_argument(name: str) -> str:
            return self.format_value(get_value(name))

        text = format_message(template, select_form, format_argument)
        if not contains_rtl(text if self.language.direction == "rtl" else template):
            return text
        text = format_message(template, select_form, lambda name: FSI + format_argument(name) + PDI)
        return RLI + text + PDI

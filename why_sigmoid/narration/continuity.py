"""Adapts each sentence of a film to the beats that precede it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from analysis.errors import InputError
from why_sigmoid.narration.concepts import (
    Concept,
    build_concept_claims,
    find_missing_concepts,
    load_concepts,
)
from why_sigmoid.narration.rules import DEFAULT_KIND
from why_sigmoid.narration.script import Script, Sentence


def narrate_beats(script: Script, beat_keys: Sequence[str]) -> dict[str, Sentence]:
    """Return the sentence of each of `beat_keys`, for a film that plays them in that order.

    A concept that no earlier beat introduced is introduced before the first sentence that uses it,
    unless the lesson overrides that sentence. Raises `InputError` if the chapter that introduces
    the concept has been moved later.
    """
    return Narrator(script).narrate_beats(beat_keys)


class Narrator:
    """Narrates beat lists of one script, and memoises the sentences that the lists share."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._adapt_sentence = cache(partial(_adapt_sentence, script))
        self._list_introduced = cache(lambda key: _list_introduced(script.sentences[key]))

    def narrate_beats(
        self, beat_keys: Sequence[str], last_key: str | None = None
    ) -> dict[str, Sentence]:
        """Return the result of the function `narrate_beats`, up to and including `last_key`."""
        script, sentences, known_names = self._script, {}, frozenset[str]()
        if script.findings.lesson.kind != DEFAULT_KIND:
            return {key: script.sentences[key] for key in beat_keys}
        taught_names = frozenset(name for key in beat_keys for name in self._list_introduced(key))
        for index, key in enumerate(beat_keys):
            adaptation = self._adapt_sentence(key, known_names, taught_names)
            sentences[key], known_names, prerequisites = adaptation
            for concept in prerequisites:
                _validate_order(script, concept, key, beat_keys[index + 1 :])
            if key == last_key:
                break
        return sentences


def _adapt_sentence(
    script: Script, key: str, known_names: frozenset[str], taught_names: frozenset[str]
) -> tuple[Sentence, frozenset[str], list[Concept]]:
    """Return the sentence of `key`, the concept names known after it, and the concepts that it
    depends on and `known_names` lacks.
    """
    claims = build_concept_claims(known_names, taught_names)
    resolver = script.resolver.extend(script.resolver.rules, claims)
    sentence = script.build_sentence(key, resolver)
    known_names = known_names.union(_list_introduced(sentence))
    # The full film's variant decides the order, since another may avoid naming the concept.
    prerequisites = find_missing_concepts(f"{key}.{script.sentences[key].variant}", known_names)
    if not resolver.find_override_key(key):
        concepts = find_missing_concepts(f"{key}.{sentence.variant}", known_names)
        known_names = known_names.union(concept.name for concept in concepts)
        for concept in reversed(concepts):
            introduction = resolver.format_text(concept.introduction_key.removesuffix(".say"))
            text = resolver.format_phrase("sentences", first=introduction, second=sentence.text)
            sentence = replace(sentence, text=text)
    return sentence, known_names, prerequisites


def _list_introduced(sentence: Sentence) -> list[str]:
    """Return the names of the concepts that `sentence` introduces."""
    return [
        concept.name
        for concept in load_concepts()
        if concept.is_introduced_by(sentence.key, sentence.variant)
    ]


def _validate_order(
    script: Script, concept: Concept, beat_key: str, later_keys: Sequence[str]
) -> None:
    """Raise an `InputError` if one of `later_keys` introduces `concept`, and precedes `beat_key`
    in the script.
    """
    script_keys = list(script.sentences)
    for later_key in later_keys:
        is_moved = script_keys.index(later_key) < script_keys.index(beat_key)
        if is_moved and concept.name in _list_introduced(script.sentences[later_key]):
            chapter, required_chapter = (key.partition(".")[0] for key in (beat_key, later_key))
            raise InputError(
                f"chapters: {required_chapter} must come before {chapter}, because {beat_key} uses "
                f"a concept that {later_key} introduces ({concept.name.replace('_', ' ')})."
            )

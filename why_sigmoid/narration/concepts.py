"""The concepts of assets/concepts.toml, and which of them a sentence uses or introduces."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from assets import ASSETS_DIRECTORY
from why_sigmoid.i18n.catalogue import load_english_messages

INTRODUCTIONS_SECTION = "introductions"
PLACEHOLDER_NAME_REGEX = re.compile(r"\{\w+")


@dataclass(frozen=True)
class Concept:
    name: str
    pattern: str
    introduced_by: list[str]
    """Beat keys, each with or without the suffix of one variant."""
    used_by: Collection[str] = ()
    """Keys of the same form, for beats that use the concept without matching `pattern`."""

    @property
    def introduction_key(self) -> str:
        return f"{INTRODUCTIONS_SECTION}.{self.name}.say"

    def is_introduced_by(self, beat_key: str, variant: str) -> bool:
        return beat_key in self.introduced_by or f"{beat_key}.{variant}" in self.introduced_by

    def is_used_by(self, message_key: str) -> bool:
        """Return whether `used_by` lists `message_key`, or `pattern` matches its English text."""
        if message_key in self.used_by or message_key.rpartition(".")[0] in self.used_by:
            return True
        text = PLACEHOLDER_NAME_REGEX.sub("", load_english_messages()[message_key])
        return re.search(self.pattern, text, re.IGNORECASE) is not None


@cache
def load_concepts() -> list[Concept]:
    """Return the concepts, each after those that its introduction uses."""
    tables = tomllib.loads((ASSETS_DIRECTORY / "concepts.toml").read_text(encoding="utf-8"))
    return [Concept(name, **table) for name, table in tables.items()]


def build_concept_claims(
    known_names: Collection[str], taught_names: Collection[str]
) -> dict[str, bool]:
    """Return the claims `knows_NAME` and `teaches_NAME` for every concept."""
    return {
        f"{prefix}_{concept.name}": concept.name in names
        for prefix, names in (("knows", known_names), ("teaches", taught_names))
        for concept in load_concepts()
    }


def find_missing_concepts(message_key: str, known_names: Collection[str]) -> list[Concept]:
    """Return the concepts outside `known_names` that `message_key` uses, directly or through
    another's introduction, in the order in which to introduce them.
    """
    missing_concepts: list[Concept] = []
    for concept in reversed(load_concepts()):
        message_keys = message_key, *(other.introduction_key for other in missing_concepts)
        if concept.name not in known_names and any(map(concept.is_used_by, message_keys)):
            missing_concepts.insert(0, concept)
    return missing_concepts

"""Text helpers for validation and error messages."""

import unicodedata
from difflib import get_close_matches


def normalise_text(text: str) -> str:
    """Return `text` in NFC form, with control characters and whitespace runs as single spaces."""
    characters = (" " if unicodedata.category(char) == "Cc" else char for char in text)
    return " ".join(unicodedata.normalize("NFC", "".join(characters)).split())


def format_suggestion(value: str, choices: list[str]) -> str:
    """Return a sentence that suggests the closest of `choices` to `value`, or lists them all."""
    matches = get_close_matches(value.lower(), choices, n=1)
    return f"Did you mean {matches[0]!r}?" if matches else f"Choose from: {', '.join(choices)}."

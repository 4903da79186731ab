"""The English message catalogue, which defines the valid keys and placeholders for every
language.
"""

from functools import cache

from analysis.lessons.language_file import ENGLISH, read_language_file
from analysis.schema.field_types import flatten_table


@cache
def load_overridable_messages() -> dict[str, str]:
    """Return the English text of each key that a lesson may override. The parent key of several
    variants maps to their concatenated texts.
    """
    messages = {
        key: text for key, text in load_english_messages().items() if not key.startswith("handout.")
    }
    for key, text in list(messages.items()):
        parent_key = key.rpartition(".")[0]
        if "." in parent_key and not parent_key.endswith(".labels"):
            messages[parent_key] = f"{messages.get(parent_key, '')} {text}"
    return messages


@cache
def load_english_messages() -> dict[str, str]:
    """Return every English message by dotted key."""
    entries = flatten_table(read_language_file(ENGLISH))
    return {key: text for key, text in entries if not key.startswith("language.")}

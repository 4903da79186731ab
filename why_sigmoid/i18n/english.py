"""English spelling rules for words that the user supplies."""

import re

CONSONANT_SOUND_PATTERN = re.compile(r"eu|one\b|once\b|uni(?![dmn])|u[bkrst][aeiou]", re.IGNORECASE)
VOWEL_SOUND_PATTERN = re.compile(r"[aeiou8αεηιω]|1[18]\b|hour|hono|honest|heir", re.IGNORECASE)
SPELLED_OUT_PATTERN = re.compile(r"[A-Z]{2}|[A-Za-z](?![A-Za-z])")
"""The start of a word that is read letter by letter, such as "MSE" or "S-curve"."""
VOWEL_SOUND_LETTERS = "aefhilmnorsx"


def starts_with_vowel_sound(word: str) -> bool:
    if SPELLED_OUT_PATTERN.match(word):
        return word[0].lower() in VOWEL_SOUND_LETTERS
    return bool(VOWEL_SOUND_PATTERN.match(word)) and not CONSONANT_SOUND_PATTERN.match(word)


def select_plural_phrase(noun: str) -> tuple[str, str]:
    """Return the name of the phrase that gives the regular plural of `noun`, and its argument."""
    if re.search(r"[^aeiou]y$", noun):
        return "plural_of_y", noun[:-1]
    return "plural_of_s" if re.search(r"([sxz]|[cs]h)$", noun) else "plural", noun

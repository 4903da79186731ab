"""Text normalisation for speech synthesis: numbers, units and symbols become English words."""

import re
import unicodedata
from collections.abc import Mapping

from why_sigmoid.narration.voice.quantities import (
    SUPERSCRIPT_DIGITS,
    SUPERSCRIPT_TO_ASCII,
    spell_integer,
    spell_quantities,
)

SUBSTITUTIONS_BEFORE_NUMBERS = {
    r"(?<![\w.,])0s\b": "zeros",
    r"(?<![\w.,])1s\b": "ones",
    r"(?<=[0-9%k])–(?=\S)": " to ",
    r"(?<=[0-9]) ?/ ?(?=[0-9(])": " over ",
    r"σ\(([^()]*)\)": r"sigmoid of \1",
}
SUBSTITUTIONS_AFTER_NUMBERS = {
    r"ŷ": " y hat ",
    r"σ": " sigma ",
    r"β": " beta ",
    r"θ": " theta ",
    r"₀": " zero ",
    r"₁": " one ",
    r"²": " squared ",
    r"\^": " to the ",
    r"ᶻ": " to the z ",
    r"\bln\b": " the logarithm of ",
    # The synthesised "log of" sounds like "law of".
    r"\blog of\b": "logarithm of",
    r"−": " minus ",
    r"\+": " plus ",
    r"±": " plus or minus ",
    r"×": " times ",
    r"=": " equals ",
    r"≠": " is not ",
    r"≈": " about ",
    r"≤": " at most ",
    r"≥": " at least ",
    r"<": " less than ",
    r">": " more than ",
    r"→": " to ",
    r"∞": " infinity ",
    r"%": " percent ",
    r"&": " and ",
    r"’(?=\w)": "'",
    r"—| – |…(?=.)": ", ",
    # Double square brackets would make Piper read what is inside them as phonemes.
    r"[“”‘’\"()\[\]{}_*]": " ",
    r" -(?=\w)|(?<=\w)- ": " ",
}


def normalise_text(sentence: str, units: Mapping[str, str]) -> str:
    """Return `sentence` with its numbers, units and symbols spelled as English words.

    `units` maps additional unit symbols, such as `h` or `{} h`, to their spoken plurals.

    >>> normalise_text("It jumps to −$6.6k.", {})
    'It jumps to minus six point six thousand dollars.'
    """
    text = _apply_substitutions(_normalise_whitespace(sentence), SUBSTITUTIONS_BEFORE_NUMBERS)
    text = spell_quantities(
        text, {_normalise_whitespace(symbol): plural_name for symbol, plural_name in units.items()}
    )
    text = re.sub(
        rf"(?!²(?![{SUPERSCRIPT_DIGITS}]))⁻?[{SUPERSCRIPT_DIGITS}]+", _spell_exponent, text
    )
    return re.sub(
        r" (?=[.,:;?!])",
        "",
        _normalise_whitespace(_apply_substitutions(text, SUBSTITUTIONS_AFTER_NUMBERS)),
    )


def _normalise_whitespace(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _apply_substitutions(text: str, substitutions: Mapping[str, str]) -> str:
    for pattern, replacement in substitutions.items():
        text = re.sub(pattern, replacement, text)
    return text


def _spell_exponent(match: re.Match[str]) -> str:
    return f" to the {spell_integer(int(match[0].translate(SUPERSCRIPT_TO_ASCII)))} "

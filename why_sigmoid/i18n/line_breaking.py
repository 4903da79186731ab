"""Line break opportunities (Unicode UAX #14) and the penalty for breaking at each."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, chain, islice

from why_sigmoid.i18n.bidi import PDI, strip_isolates

SENTENCE_PENALTY = 0
CLAUSE_PENALTY = 1
CONJUNCTION_PENALTY = 4
PHRASE_PENALTY = 10
SHORT_WORD_PENALTY = 14
QUOTATION_PENALTY = 60
"""Added for a break inside a quotation. It also applies after a number, or beside an operator."""
MID_WORD_PENALTY = 300

QUOTATION_PATTERN = re.compile(
    r"„[^“”]*[“”]|“[^”]*”|«[^»]*»|»[^«]*«|「[^」]*」|\([^)]*\)|（[^）]*）"
)
CLOSING_PUNCTUATION = "“”«»’」)）\u00a0\u202f"
MAX_SHORT_WORD_LENGTH = 3
MID_WORD_BREAK_INTERVAL = 3
"""Number of grapheme clusters between candidate breaks inside an overlong word."""


def measure_width(text: str) -> int:
    """Return the width of `text` in columns. An East Asian wide character counts as 2, and a bidi
    isolate as 0.
    """
    if text.isascii():
        return len(text)
    visible_text = strip_isolates(text)
    return len(visible_text) + sum(
        unicodedata.east_asian_width(character) in "WF" for character in visible_text
    )


@lru_cache(maxsize=2048)
def split_at_break_opportunities(text: str) -> tuple[str, ...]:
    """Return the segments of `text` between Unicode line break opportunities, each with its
    trailing spaces.
    """
    # uniseg is slow, and allows no break within a run of Latin letters or of digits. Collapsing
    # each run to one character lets many texts share a cached result. So does splitting after a
    # space between two letters, which always allows a break and is no other rule's context.
    character_runs = re.findall(r"(?s)[A-Za-z]+|[0-9]+|.", text)
    segments, remaining_runs = list[str](), iter(character_runs)
    collapsed_text = re.sub("[0-9]+", "0", re.sub("[A-Za-z]+", "a", text))
    fragments = re.split("(?<=a )(?=a)", collapsed_text)
    for segment_length in chain.from_iterable(map(_compute_segment_lengths, fragments)):
        segment = "".join(islice(remaining_runs, segment_length))
        # A bidi control stays in the same segment as the text that it isolates.
        if segments and (segment.startswith(PDI) or not strip_isolates(segments[-1])):
            segments[-1] += segment
        else:
            segments.append(segment)
    return tuple(segments)


@lru_cache(maxsize=2048)
def _compute_segment_lengths(text: str) -> tuple[int, ...]:
    from uniseg.linebreak import line_break_units

    return tuple(map(len, line_break_units(text)))


def find_breaks(
    text: str, max_width: int, is_clause_start: Callable[[str], bool]
) -> dict[int, int]:
    """Return the penalty for each character offset at which `text` can break. A word is split only
    if it is wider than `max_width` columns.
    """
    from uniseg.graphemecluster import grapheme_clusters

    quoted_offsets = {
        i
        for match in QUOTATION_PATTERN.finditer(text)
        for i in range(match.start() + 1, match.end())
    }
    penalty_by_offset, offset = dict[int, int](), 0
    for segment in split_at_break_opportunities(text):
        if measure_width(segment.rstrip()) > max_width:
            cluster_offsets = accumulate(
                map(len, grapheme_clusters(segment.rstrip())), initial=offset
            )
            penalty_by_offset |= dict.fromkeys(
                list(cluster_offsets)[MID_WORD_BREAK_INTERVAL:-1:MID_WORD_BREAK_INTERVAL],
                MID_WORD_PENALTY,
            )
        offset += len(segment)
        preceding_text, following_text = (
            strip_isolates(text[:offset]),
            strip_isolates(text[offset:]),
        )
        penalty_by_offset[offset] = _compute_break_penalty(
            preceding_text, following_text, is_clause_start
        ) + QUOTATION_PENALTY * (offset in quoted_offsets)
    return penalty_by_offset


def _compute_break_penalty(
    preceding_text: str, following_text: str, is_clause_start: Callable[[str], bool]
) -> int:
    last_character = preceding_text.rstrip().rstrip(CLOSING_PUNCTUATION)[-1:] or " "
    if last_character in ".?!。？！؟।":
        return SENTENCE_PENALTY
    if last_character in ",:;，：；—،؛":
        return CLAUSE_PENALTY
    ends_with_space = preceding_text.endswith(" ")
    if not ends_with_space and measure_width(preceding_text[-1:] + following_text[:1]) < 3:
        return MID_WORD_PENALTY
    if is_clause_start(following_text):
        return CONJUNCTION_PENALTY
    # Keep a number with its unit or noun, and an operator with its operands.
    if preceding_text.rstrip()[-1:].isdigit() or {last_character, following_text[:1]} & set(
        "=+−×÷≈<>"
    ):
        return QUOTATION_PENALTY
    last_word = preceding_text.rstrip().rpartition(" ")[2]
    binds_to_next_word = (
        not ends_with_space or len(last_word) <= MAX_SHORT_WORD_LENGTH or is_clause_start(last_word)
    )
    return SHORT_WORD_PENALTY if binds_to_next_word else PHRASE_PENALTY

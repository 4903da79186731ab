"""Splits a sentence into captions of one or two lines, by dynamic programming over its breaks."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, islice, pairwise

from why_sigmoid.i18n.bidi import balance_isolates, strip_isolates
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.line_breaking import find_breaks, measure_width

MAX_LINE_WIDTH = 42
CAPTION_PENALTY = 40
"""The penalty for each caption, on the scale of the line break penalties."""
CAPTION_BREAK_WEIGHT = 6
"""The multiplier of a break's penalty when it separates two captions."""
IMBALANCE_PENALTY = 0.2
"""The penalty per column by which a caption's two lines differ in width."""

LineEnds = tuple[int, ...]
"""The character offset at which each line of one caption ends."""


def split_into_captions(text: str, max_characters: float, language: Language) -> list[str]:
    """Return the captions of `text` that minimise the total penalty.

    A two-line caption has fewer than `max_characters` characters.
    """
    if measure_width(text) <= MAX_LINE_WIDTH:
        return [text]
    penalty_by_offset = find_breaks(text, MAX_LINE_WIDTH, language.is_clause_start) | {len(text): 0}
    layout = _optimise_layout(text, penalty_by_offset, max_characters)
    line_spans = pairwise([0, *chain(*layout)])
    lines = balance_isolates(
        text[start_offset:end_offset].strip() for start_offset, end_offset in line_spans
    )
    return ["\n".join(islice(lines, len(line_ends))) for line_ends in layout]


def _optimise_layout(
    text: str, penalty_by_offset: dict[int, int], max_characters: float
) -> list[LineEnds]:
    """Return each caption's line ends, given the penalty for each offset that allows a break."""
    break_offsets = sorted({0, *penalty_by_offset})
    line_widths = _measure_candidate_lines(text, break_offsets)
    end_penalty = {
        offset: CAPTION_BREAK_WEIGHT * penalty for offset, penalty in penalty_by_offset.items()
    }
    character_counts = list(accumulate(map(len, map(strip_isolates, text)), initial=0))

    def enumerate_captions(start_offset: int) -> Iterator[tuple[float, LineEnds]]:
        """Yield each caption from `start_offset`, with the least penalty of the whole suffix."""
        for first_end, first_width in line_widths[start_offset].items():
            penalty = IMBALANCE_PENALTY * (MAX_LINE_WIDTH - first_width) + CAPTION_PENALTY
            yield penalty + end_penalty[first_end] + min_penalty[first_end], (first_end,)
            break_penalty = penalty_by_offset[first_end]
            for end, second_width in line_widths[first_end].items():
                if character_counts[end] - character_counts[start_offset] >= max_characters:
                    break
                imbalance = abs(first_width - second_width)
                penalty = break_penalty + IMBALANCE_PENALTY * imbalance + CAPTION_PENALTY
                yield penalty + end_penalty[end] + min_penalty[end], (first_end, end)

    # The optimum for the suffix of `text` that starts at each offset
    min_penalty: dict[int, float] = {len(text): 0}
    best_layout: dict[int, list[LineEnds]] = {len(text): []}
    for start_offset, next_offset in reversed(list(pairwise(break_offsets))):
        # The default is the fallback for a segment that is wider than a line.
        min_penalty[start_offset], line_ends = min(
            enumerate_captions(start_offset), default=(math.inf, (next_offset,))
        )
        best_layout[start_offset] = [line_ends, *best_layout[line_ends[-1]]]
    return best_layout[0]


def _measure_candidate_lines(text: str, break_offsets: list[int]) -> dict[int, dict[int, int]]:
    """Return `widths[start][end]` for each pair of `break_offsets` that fits in
    `MAX_LINE_WIDTH`.
    """
    cumulative_widths = list(accumulate(map(measure_width, text), initial=0))
    end_columns = [cumulative_widths[len(text[:offset].rstrip())] for offset in break_offsets]
    line_widths = {}
    for index, start_offset in enumerate(break_offsets):
        start_column = cumulative_widths[start_offset]
        stop_index = bisect_right(end_columns, start_column + MAX_LINE_WIDTH)
        line_widths[start_offset] = {
            break_offsets[end_index]: end_columns[end_index] - start_column
            for end_index in range(index + 1, stop_index)
        }
    return line_widths

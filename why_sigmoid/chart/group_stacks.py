"""Stacks for a group of rows that is added to an existing dot plot or histogram."""

import math
from typing import NamedTuple

import numpy as np

from analysis.models.dataset import MAX_PLOTTED_ROWS
from analysis.types import Floats
from why_sigmoid.chart.dot_plot import MARKER_PITCHES, split_into_bins

MAX_BIN_WIDTH = 40.0
"""The maximum width in pixels of a stack whose rows differ in x."""
MIN_BAR_HEIGHT = 5.0


class GroupStacks(NamedTuple):
    """One marker per row, or one bar per bin. Lengths are in pixels."""

    centres: Floats
    """Shape (count, 2): the x position, and the distance from the line y = label."""
    half_sizes: Floats
    """Shape (count, 2): the half-width and half-height."""
    has_markers: bool


def stack_markers(
    sorted_x: Floats, max_pitch: float, max_width: float, max_height: float
) -> GroupStacks | None:
    """Return a marker per element of `sorted_x`, at the largest pitch up to `max_pitch` at which
    each stack fits `max_width` by `max_height`, or `None` if there is none. Lengths are in pixels.
    """
    if len(sorted_x) > MAX_PLOTTED_ROWS:
        return None
    if sorted_x[0] != sorted_x[-1]:
        max_width = min(max_width, MAX_BIN_WIDTH)
    for pitch in (pitch for pitch in MARKER_PITCHES if pitch <= max_pitch):
        column_capacity = max(1, int(max_height / pitch + 0.5))
        for column_count in range(1, int(max_width / pitch) + 1):
            bins = split_into_bins(sorted_x, column_count * pitch)
            if max(map(len, bins)) <= column_count * column_capacity:
                return _lay_out_markers(bins, pitch, column_capacity)
    return None


def stack_bars(
    sorted_x: Floats, bar_width: float, row_height: float, max_width: float, max_height: float
) -> GroupStacks:
    """Return a histogram of `sorted_x` in which a row has the area `bar_width` * `row_height`.

    If that exceeds `max_height`, the bars are widened, up to `max_width`, and then scaled down.
    Lengths are in pixels.
    """
    width = bar_width
    while True:
        bins = split_into_bins(sorted_x, width)
        heights = np.array([len(bin_x) for bin_x in bins]) * row_height * bar_width / width
        if heights.max() <= max_height or width >= max_width:
            break
        width = min(1.25 * width, max_width)
    heights = np.maximum(heights * min(1, max_height / heights.max()), MIN_BAR_HEIGHT)
    widths = np.full(len(bins), width)
    return GroupStacks(
        np.column_stack([_compute_stack_centres(bins, widths), heights / 2]),
        np.column_stack([0.41 * widths, heights / 2]),
        has_markers=False,
    )


def _lay_out_markers(bins: list[Floats], pitch: float, column_capacity: int) -> GroupStacks:
    column_counts = np.array([math.ceil(len(bin_x) / column_capacity) for bin_x in bins])
    stack_centres, centres = _compute_stack_centres(bins, column_counts * float(pitch)), []
    for bin_x, column_count, centre_x in zip(bins, column_counts, stack_centres, strict=True):
        row_index, column_index = np.divmod(np.arange(len(bin_x)), column_count)
        x = centre_x + (column_index - (column_count - 1) / 2) * pitch
        centres.append(np.column_stack([x, row_index * pitch]))
    all_centres = np.concatenate(centres)
    return GroupStacks(all_centres, np.full(all_centres.shape, 0.445 * pitch), has_markers=True)


def _compute_stack_centres(bins: list[Floats], widths: Floats) -> Floats:
    """Return each bin's midpoint, moved right if its stack would overlap the previous one."""
    centres, right_edge = [], -math.inf
    for bin_x, width in zip(bins, widths.tolist(), strict=True):
        centres.append(max((bin_x[0] + bin_x[-1]) / 2, right_edge + width / 2))
        right_edge = centres[-1] + width / 2
    return np.array(centres)

"""Closed intervals, and the interval of values that a feature can take."""

import re
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from analysis.types import Floats

PERCENTAGE_PATTERN = re.compile(r"%|percent|(?<![a-z])pct(?![a-z])", re.IGNORECASE)
AGE_PATTERN = re.compile(r"(?<![a-z])age(?![a-z])", re.IGNORECASE)
MIN_ADULT_AGE = 15.0
MAX_PLAUSIBLE_AGE = 100.0
MAX_RATING = 10
MIN_ROWS_PER_RATING = 4
MIN_TOP_RATING_FRACTION = 0.02
"""The fraction of rows at the maximum, below which whole values are taken for an open count."""
COMMON_RATING_SCALES = (1, 5), (1, 7), (1, 10)


class Interval(NamedTuple):
    low: float
    high: float

    def contains(self, x: float | None) -> bool:
        """Return whether `low <= x <= high`. `None`, as for a missing boundary, is outside."""
        return x is not None and self.low <= x <= self.high


def infer_valid_range(
    configured_range: tuple[float, float] | None,
    x: Floats,
    given_values: Sequence[float] = (),
    description: str = "",
) -> Interval:
    """Return `configured_range` if set, and otherwise infer a range from the feature's values `x`.

    The inferred range is the first of these that contains `x` and the lesson's `given_values`: the
    ends of a rating scale, [0, 100] if `description` (the feature's name and unit) denotes a
    percentage, [0, 1], [0, inf) and (-inf, inf).
    """
    if configured_range:
        return Interval(*configured_range)
    data_range = Interval(float(x.min()), float(x.max()))
    candidates = [Interval(0.0, 1.0), Interval(0.0, inf), Interval(-inf, inf)]
    if PERCENTAGE_PATTERN.search(description):
        candidates.insert(0, Interval(0.0, 100.0))
    if _is_rating_scale(x, data_range):
        candidates.insert(0, data_range)
    known_values = *data_range, *given_values
    return next(interval for interval in candidates if all(map(interval.contains, known_values)))


def infer_plausible_range(valid_range: Interval, x: Floats, description: str) -> Interval:
    """Return `valid_range`, or for an age with no upper limit, the range up to `MAX_PLAUSIBLE_AGE`.

    If every age in `x` is at least `MIN_ADULT_AGE`, the range starts there.
    """
    if valid_range.high < inf or not AGE_PATTERN.search(description) or x.max() > MAX_PLAUSIBLE_AGE:
        return valid_range
    low = max(valid_range.low, MIN_ADULT_AGE) if x.min() >= MIN_ADULT_AGE else valid_range.low
    return Interval(low, MAX_PLAUSIBLE_AGE)


def _is_rating_scale(x: Floats, data_range: Interval) -> bool:
    """Return whether `x` consists of a few small whole values that repeat, with no thin tail."""
    low, high = data_range
    return bool(
        max(-low, high, high - low) <= MAX_RATING
        and len(x) >= MIN_ROWS_PER_RATING * (high - low + 1)
        and (x == np.round(x)).all()
        and (data_range in COMMON_RATING_SCALES or np.mean(x == high) >= MIN_TOP_RATING_FRACTION)
    )

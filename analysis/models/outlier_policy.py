"""The order in which outlier scenarios are preferred, for any number of features."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from analysis.errors import InputError
from analysis.models.interval import Interval
from analysis.rounding import compute_round_step, round_to_step
from analysis.schema.outlier import RequestedScenario
from analysis.types import Floats

Scenario = TypeVar("Scenario")
ScenarioKind = Literal["given", "observed", "hypothetical", "typo", "none"]

MIN_FAR_DISTANCE = 0.5
"""The distance from the data at which a row is far, as a fraction of the data's range."""
MIN_GROUP_DISTANCE = 0.25
"""The same distance for the middle of an observed or hypothetical group."""
MAX_HYPOTHETICAL_DISTANCE = 0.75
MAX_HYPOTHETICAL_FRACTION = 0.2
GRID_STEP_COUNT = 8
"""The minimum number of steps between round values across the data's range."""
FINE_GRID_STEP_COUNT = 40
SPREAD_STEP_COUNT = 20
"""The same number for the distinct values of a hypothetical group."""
MAX_SPREAD_RADIUS = 2
"""The number of those steps on each side of the group's middle."""
MAX_OBSERVED_FRACTION = 0.1
MAX_UNEXPECTED_FRACTION = 0.1
"""The largest fraction of an observed tail whose label may be against the trend."""
MIN_REMAINING_ROWS = 4
MIN_EFFECT_RATIO = 3
"""The factor by which the linear boundary must move farther than the logistic one."""
MAX_SEARCH_ROWS = 20_000
"""The row count above which candidates' logistic fits use a systematic sample."""
MAX_TYPO_ROWS = 39
"""The largest row count for which a typo is selected without being requested."""
MAX_TYPO_CANDIDATES = 40
"""The maximum number of rows tried as a typo, per class and feature."""
TYPO_FACTOR = 10

UNAVAILABLE_REASONS = {
    "observed": "the table has no far rows that move the line's boundary and spare the sigmoid's",
    "hypothetical": "the feature's limits leave no room past the data (data.range sets them)",
    "typo": "no value times ten is within the feature's limits (data.range sets them)",
}


class TypoRank(NamedTuple):
    """The sort key of a typo scenario. The greatest is selected."""

    is_classified_correctly: bool
    is_influential: bool
    error_count: int
    magnitude: float


class ScenarioSearch(Protocol[Scenario]):
    """The search operations that each lesson kind implements for `select_scenario`."""

    @property
    def row_count(self) -> int: ...

    def list_observed(self) -> list[Scenario]:
        """Return scenarios that hold back a far tail of the table, in order of preference."""

    def list_hypothetical(self) -> list[Scenario]:
        """Return scenarios that add a far group of rows, in order of preference."""

    def list_typos(self) -> list[Scenario]:
        """Return scenarios with one mistyped row, by descending `TypoRank`."""

    def find_strongest_hypothetical(self) -> Scenario | None:
        """Return the added group, far or not, that moves the linear boundary most."""

    def has_hypothetical(self) -> bool:
        """Return whether `find_strongest_hypothetical` has a result, without ranking any."""

    def has_typo(self) -> bool:
        """Return whether `list_typos` has a result, without ranking any."""

    def has_effect(self, scenario: Scenario) -> bool:
        """Return whether `scenario` clearly moves the linear boundary, but not the logistic one."""


def select_scenario(
    search: ScenarioSearch[Scenario], requested_kind: RequestedScenario, prefers_outlier: bool
) -> Scenario | None:
    """Return the first scenario of `requested_kind` that has an effect, or `None` for no outlier.

    A requested hypothetical group or typo needs no effect. Raises `InputError` if there is no
    scenario of a requested kind. With `prefers_outlier`, `auto` falls back to a typo and then to a
    hypothetical group, neither of which needs an effect.
    """

    def find_effective(scenarios: Iterable[Scenario]) -> Scenario | None:
        return next(filter(search.has_effect, scenarios), None)

    match requested_kind:
        case "none":
            return None
        case "auto":
            scenario = (
                find_effective(search.list_observed())
                or find_effective(search.list_hypothetical())
                or find_effective(search.list_typos() if search.row_count <= MAX_TYPO_ROWS else ())
            )
            if scenario or not prefers_outlier:
                return scenario
            return next(iter(search.list_typos()), None) or search.find_strongest_hypothetical()
        case "observed":
            scenario = find_effective(search.list_observed())
        case "hypothetical":
            scenario = (
                find_effective(search.list_hypothetical()) or search.find_strongest_hypothetical()
            )
        case "typo":
            scenario = next(iter(search.list_typos()), None)
    if scenario is None:
        raise InputError(
            f"outlier.scenario: “{requested_kind}” is not possible, since "
            f"{UNAVAILABLE_REASONS[requested_kind]}. Use auto, or give outlier.x."
        )
    return scenario


def list_available_kinds(search: ScenarioSearch[Scenario]) -> list[str]:
    """Return the kinds, other than `auto` and `none`, for which `select_scenario` has a result."""
    is_available = {
        "observed": any(map(search.has_effect, search.list_observed())),
        "hypothetical": search.has_hypothetical(),
        "typo": search.has_typo(),
    }
    return [kind for kind in is_available if is_available[kind]]


def list_tail_sizes(row_count: int) -> list[int]:
    """Return the row counts to try for an observed tail, ascending and geometrically spaced."""
    max_size = min(max(1, int(MAX_OBSERVED_FRACTION * row_count)), row_count - MIN_REMAINING_ROWS)
    if max_size < 1:
        return []
    sizes = {*range(1, min(max_size, 10) + 1), *np.geomspace(1, max_size, 24).round().tolist()}
    return sorted(map(int, sizes))


def list_hypothetical_sizes(row_count: int) -> list[int]:
    """Return the round row counts to try for a hypothetical group, ascending."""
    max_size = max(1, int(MAX_HYPOTHETICAL_FRACTION * row_count))
    step = max(1, int(compute_round_step(max_size / 4)))
    return list(range(step, max_size + 1, step))


def compute_grid_step(x: Floats, max_step: float) -> float:
    """Return the largest round step up to `max_step`, or the resolution of `x` if that is coarser.

    The resolution is the largest power of ten of which every `x` is a multiple.
    """
    step = compute_round_step(max_step)
    exponent = math.floor(math.log10(np.ptp(x)) + 1e-9)
    while (resolution := float(f"1e{exponent}")) > step:
        multiples = x / resolution
        if np.abs(multiples - multiples.round()).max() < 1e-6:
            return resolution
        exponent -= 1
    return step


def list_hypothetical_positions(
    x: Floats, data_range: Interval, direction: int, valid_range: Interval
) -> list[float]:
    """Return round values on the grid of `x` that are in `valid_range` and past `data_range`.

    `direction` is 1 for above and -1 for below. The distance is at most `MAX_HYPOTHETICAL_DISTANCE`
    of `data_range`. The last value is on a finer grid, so that it hardly depends on the unit.
    """
    span = data_range.high - data_range.low
    start_x, limit_x = (
        direction * interval[direction > 0] for interval in (data_range, valid_range)
    )
    end_x = min(start_x + MAX_HYPOTHETICAL_DISTANCE * span, limit_x)

    def list_multiples(max_step: float) -> list[float]:
        step = compute_grid_step(x, max_step)
        start_index, end_index = (math.floor(value / step + 1e-6) for value in (start_x, end_x))
        indices = range(start_index + 1, end_index + 1)
        return [round_to_step(direction * index * step, step) for index in indices]

    positions = list_multiples(span / GRID_STEP_COUNT)
    positions += list_multiples(span / FINE_GRID_STEP_COUNT)[-1:]
    return list(filter(valid_range.contains, dict.fromkeys(positions)))


def iter_spread_values(x: float, row_count: int, step: float, direction: int) -> Iterator[Floats]:
    """Yield `row_count` values that are `step` apart or equal, widest interval first: centred on
    `x`, then ending at `x` on the side of `direction` (1 for above and -1 for below).
    """
    decimal_places = 12 - math.floor(math.log10(abs(x) + step))
    for radius in range(min(MAX_SPREAD_RADIUS, (row_count - 1) // 2), 0, -1):
        indices = np.linspace(-radius - 0.49, radius + 0.49, row_count).round().astype(int) + radius
        for start_index in -radius, -radius - direction * radius:
            grid = [x + step * (start_index + index) for index in range(2 * radius + 1)]
            yield np.array([round(value, decimal_places) for value in grid])[indices]


def round_typed_value(value: float) -> float:
    """Return `value` to 15 significant digits, so that a product equals the typed decimal."""
    return float(f"{value:.15g}")

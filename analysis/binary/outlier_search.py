"""The candidate outlier scenarios of a one-feature dataset, and the test of their effect."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from analysis.binary.outliers import OutlierScenario, is_influential, predict_label
from analysis.models.boundary_shift import compute_clamped_shift, compute_relative_shift
from analysis.models.coefficient_store import CoefficientStore
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.interval import Interval
from analysis.models.linear_fit import fit_least_squares
from analysis.models.logistic_fit import fit_logistic
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.outlier_policy import (
    MAX_SEARCH_ROWS,
    MAX_TYPO_CANDIDATES,
    MAX_UNEXPECTED_FRACTION,
    MIN_EFFECT_RATIO,
    MIN_FAR_DISTANCE,
    MIN_GROUP_DISTANCE,
    SPREAD_STEP_COUNT,
    TYPO_FACTOR,
    TypoRank,
    compute_grid_step,
    iter_spread_values,
    list_available_kinds,
    list_hypothetical_positions,
    list_hypothetical_sizes,
    list_tail_sizes,
    round_typed_value,
    select_scenario,
)
from analysis.models.regression import LinearModel
from analysis.schema.outlier import RequestedScenario
from analysis.types import Floats

MIN_EFFECTIVE_SHIFT = 0.1
"""The shift of the line's boundary that counts as an effect, as a fraction of the inlier span."""
EDGE_FRACTION, MIN_EDGE_ROWS = 0.05, 3
MIN_ADDED_ERROR_FRACTION, MIN_ADDED_ERRORS = 0.01, 2


def build_scenario(
    dataset: Dataset,
    valid_range: Interval,
    plausible_range: Interval,
    requested_kind: RequestedScenario,
    given_x: tuple[float, ...],
    label: int | None,
    store: CoefficientStore,
    prefers_outlier: bool = False,
) -> OutlierScenario:
    """Return a scenario of `requested_kind`. For `auto`, outliers at `given_x` take precedence.

    `label` is the outliers' class, or `None` to infer it. A typo is within `valid_range`, and a
    hypothetical group within `plausible_range`. See `select_scenario` for `prefers_outlier`.
    """
    if given_x and requested_kind == "auto":
        label = _infer_label(dataset, given_x[0]) if label is None else label
        return OutlierScenario("given", LabelGroup.from_values(label, given_x), dataset)
    search = _ScenarioSearch(dataset, valid_range, plausible_range, label, store)
    if scenario := select_scenario(search, requested_kind, prefers_outlier):
        return search.spread_group(scenario) if scenario.kind == "hypothetical" else scenario
    if strongest := search.find_strongest_hypothetical():
        return OutlierScenario("none", search.spread_group(strongest).outlier, dataset)
    label = _infer_label(dataset, dataset.x_max) if label is None else label
    return OutlierScenario("none", LabelGroup.from_values(label, (dataset.x_max,)), dataset)


def list_available_scenarios(
    dataset: Dataset,
    valid_range: Interval,
    plausible_range: Interval,
    label: int | None,
    store: CoefficientStore,
) -> list[str]:
    """Return the searched kinds that `build_scenario` accepts with the same arguments."""
    return list_available_kinds(
        _ScenarioSearch(dataset, valid_range, plausible_range, label, store)
    )


class _ScenarioSearch:
    """The `ScenarioSearch` for one feature. A `label` restricts the outliers to that class."""

    def __init__(
        self,
        dataset: Dataset,
        valid_range: Interval,
        plausible_range: Interval,
        label: int | None,
        store: CoefficientStore,
    ) -> None:
        self._dataset, self._valid_range, self._store = dataset, valid_range, store
        self._plausible_range = plausible_range
        self._labels = (0, 1) if label is None else (label,)
        self._line = fit_least_squares(dataset)
        self.row_count = len(dataset)

    def list_observed(self) -> list[OutlierScenario]:
        """Return tails that a gap separates from the other rows first, then by descending shift."""

        def rank_tail(scenario: OutlierScenario) -> tuple[bool, float]:
            dataset, x = scenario.dataset, scenario.outlier.x
            gap = max(x[0] - dataset.x_max, dataset.x_min - x[-1]) / dataset.inlier_span
            return bool(gap >= MIN_GROUP_DISTANCE - 1e-9), round(_compute_line_shift(scenario), 6)

        scenarios = [scenario for label in self._labels for scenario in self._iter_tails(label)]
        return sorted(scenarios, key=rank_tail, reverse=True)

    def list_hypothetical(self) -> list[OutlierScenario]:
        """Return the far groups that continue the table's edge and lower the line's accuracy,
        the nearest and smallest first.
        """
        return sorted(
            filter(self._is_harmful_far_group, self._hypothetical_scenarios),
            key=lambda scenario: (round(scenario.mean_distance, 6), len(scenario.outlier)),
        )

    def find_strongest_hypothetical(self) -> OutlierScenario | None:
        def rank_group(scenario: OutlierScenario) -> tuple[float, float, int]:
            shift = abs(compute_relative_shift(*_fit_lines(scenario), self._dataset) or 0)
            return round(shift, 6), round(scenario.mean_distance, 6), len(scenario.outlier)

        return max(self._hypothetical_scenarios, key=rank_group, default=None)

    def list_typos(self) -> list[OutlierScenario]:
        typos = [typo for label in self._labels for typo in self._iter_typos(label, True)]
        # A long tail can exceed every typo.
        typos = typos or [typo for label in self._labels for typo in self._iter_typos(label, False)]
        return sorted(typos, key=self._rank_typo, reverse=True)

    def has_hypothetical(self) -> bool:
        return bool(self._hypothetical_scenarios)

    def has_typo(self) -> bool:
        return any(any(self._iter_typos(label, False)) for label in self._labels)

    def has_effect(self, scenario: OutlierScenario) -> bool:
        """The line must also have its boundary in the data, and predict the outlier's label."""
        dataset, outlier, line = scenario.dataset, scenario.outlier, _fit_lines(scenario)[0]
        line_shift = _compute_line_shift(scenario)
        if (
            line_shift < MIN_EFFECTIVE_SHIFT - 1e-9
            or not dataset.covers(line.boundary)
            or predict_label(line, outlier.mean) != outlier.label
        ):
            return False
        stride = math.ceil(len(dataset) / MAX_SEARCH_ROWS)
        sample = Dataset(tuple(_sample_group(group, stride) for group in dataset.groups))
        original_model, refitted_model = (
            fit_logistic(rows, sample, self._store)
            for rows in (sample, sample.with_group(_sample_group(outlier, stride)))
        )
        logistic_shift = compute_relative_shift(original_model, refitted_model, dataset)
        return logistic_shift is not None and MIN_EFFECT_RATIO * abs(logistic_shift) < line_shift

    def spread_group(self, scenario: OutlierScenario) -> OutlierScenario:
        """Return `scenario` with its group of equal x spread over a short interval, if one is past
        the data, is within the plausible range, and keeps the group's effect.
        """

        def is_convincing(candidate: OutlierScenario) -> bool:
            return self._is_harmful_far_group(candidate) and self.has_effect(candidate)

        dataset, group = self._dataset, scenario.outlier
        step = compute_grid_step(self._sorted_x, dataset.inlier_span / SPREAD_STEP_COUNT)
        direction = 1 if group.mean > dataset.mean else -1
        requires_effect = is_convincing(scenario)
        for x in iter_spread_values(group.mean, len(group), step, direction):
            candidate = replace(scenario, outlier=LabelGroup.from_values(group.label, x))
            if (
                (x[0] > dataset.x_max or x[-1] < dataset.x_min)
                and all(map(self._plausible_range.contains, (x[0], x[-1])))
                and (not requires_effect or is_convincing(candidate))
            ):
                return candidate
        return scenario

    def _is_harmful_far_group(self, scenario: OutlierScenario) -> bool:
        min_added_errors = max(MIN_ADDED_ERRORS, MIN_ADDED_ERROR_FRACTION * self.row_count)
        return (
            scenario.mean_distance >= MIN_GROUP_DISTANCE - 1e-9
            and self._continues_edge(scenario.outlier)
            and compute_confusion_matrix(_fit_lines(scenario)[1], self._dataset).error_count
            >= self._error_count + min_added_errors
        )

    def _continues_edge(self, group: LabelGroup) -> bool:
        """Return whether most rows in the `EDGE_FRACTION` nearest to `group` have its label."""
        dataset, direction = self._dataset, 1 if group.mean > self._dataset.mean else -1
        edge_size = max(MIN_EDGE_ROWS, int(EDGE_FRACTION * self.row_count))
        cut_x = self._sorted_x[::-direction][edge_size - 1]
        own_count, other_count = (
            np.count_nonzero(direction * dataset.groups[label].x >= direction * cut_x)
            for label in (group.label, 1 - group.label)
        )
        return bool(own_count > other_count)

    def _iter_tails(self, label: int) -> Iterator[OutlierScenario]:
        """Yield scenarios that hold back the rows of class `label` in a tail of the data.

        Both tails are tried, since far rows can reverse the slope of the whole table's line.
        """
        groups = self._dataset.groups
        for direction in 1, -1:
            # Multiplying by `direction` puts the tail at the end of each ascending array.
            own_x, other_x = (
                direction * groups[index].x[::direction] for index in (label, 1 - label)
            )
            all_x = direction * self._sorted_x[::direction]
            for cut_x in sorted({all_x[-size - 1] for size in list_tail_sizes(self.row_count)}):
                own_count, other_count = (
                    int(np.searchsorted(x, cut_x, side="right")) for x in (own_x, other_x)
                )
                tail_x, unexpected_count = own_x[own_count:], len(other_x) - other_count
                if not (
                    own_count and other_count and len(tail_x)
                ) or unexpected_count > MAX_UNEXPECTED_FRACTION * (len(tail_x) + unexpected_count):
                    continue
                # Unlike the mean, the lower median is not raised by one extreme row.
                distance = tail_x[(len(tail_x) - 1) // 2] - cut_x
                if not 0 < (MIN_GROUP_DISTANCE - 1e-9) * (cut_x - all_x[0]) <= distance:
                    continue
                remaining = LabelGroup.from_values(label, direction * own_x[:own_count])
                dataset = Dataset((groups[0], remaining) if label else (remaining, groups[1]))
                outlier = LabelGroup.from_values(label, direction * tail_x)
                yield OutlierScenario("observed", outlier, dataset)

    @cached_property
    def _error_count(self) -> int:
        return compute_confusion_matrix(self._line, self._dataset).error_count

    @cached_property
    def _sorted_x(self) -> Floats:
        return np.sort(self._dataset.x)

    @cached_property
    def _hypothetical_scenarios(self) -> list[OutlierScenario]:
        """A group of each round size at each round x past the data, labelled by the trend."""
        dataset, scenarios = self._dataset, []
        for direction in -1, 1:
            label = int((direction > 0) == (self._line.slope >= 0))
            if label not in self._labels:
                continue
            scenarios += [
                OutlierScenario("hypothetical", LabelGroup.from_repeated(label, x, size), dataset)
                for x in list_hypothetical_positions(
                    self._sorted_x,
                    Interval(*dataset.inlier_range),
                    direction,
                    self._plausible_range,
                )
                if not dataset.covers(x)
                for size in list_hypothetical_sizes(self.row_count)
            ]
        return scenarios

    def _iter_typos(self, label: int, requires_far: bool) -> Iterator[OutlierScenario]:
        dataset, (inlier_min, inlier_max) = self._dataset, self._dataset.inlier_range
        x = dataset.groups[label].x
        typo_x, min_distance = TYPO_FACTOR * x, MIN_FAR_DISTANCE * dataset.inlier_span
        is_far = (typo_x >= dataset.x_max + min_distance) | (typo_x <= dataset.x_min - min_distance)
        is_valid = (typo_x >= self._valid_range.low) & (typo_x <= self._valid_range.high)
        is_outside = (typo_x < inlier_min) | (typo_x > inlier_max)
        x = x[
            (is_far if requires_far else is_outside)
            & is_valid
            & (x >= inlier_min)
            & (x <= inlier_max)
        ]
        if not len(x):
            return
        indices = np.linspace(0, len(x) - 1, MAX_TYPO_CANDIDATES).astype(int)
        for original_x in np.unique(x[indices]).tolist():
            outlier = LabelGroup.from_values(label, (round_typed_value(TYPO_FACTOR * original_x),))
            yield OutlierScenario("typo", outlier, dataset, original_x)

    def _rank_typo(self, scenario: OutlierScenario) -> TypoRank:
        dataset, outlier = self._dataset, scenario.outlier
        refitted_line = fit_least_squares(dataset.with_group(outlier))
        has_influence = is_influential(self._line, refitted_line, dataset)
        return TypoRank(
            is_classified_correctly=outlier.label == predict_label(self._line, outlier.mean),
            is_influential=has_influence,
            error_count=compute_confusion_matrix(refitted_line, dataset).error_count
            * has_influence,
            magnitude=abs(outlier.mean - dataset.mean),
        )


def _fit_lines(scenario: OutlierScenario) -> tuple[LinearModel, LinearModel]:
    """Return the least-squares lines without and with the outlier of `scenario`."""
    dataset = scenario.dataset
    return fit_least_squares(dataset), fit_least_squares(dataset.with_group(scenario.outlier))


def _compute_line_shift(scenario: OutlierScenario) -> float:
    return compute_clamped_shift(*_fit_lines(scenario), scenario.dataset)


def _sample_group(group: LabelGroup, stride: int) -> LabelGroup:
    """Return every `stride`-th row of `group` in order of x, and at least one."""
    start_index = (min(stride, len(group)) - 1) // 2
    return LabelGroup.from_values(group.label, group.x[start_index::stride])


def _infer_label(dataset: Dataset, x: float) -> int:
    """Return the line's prediction at `x` or, outside the data, the class that it trends to."""
    line = fit_least_squares(dataset)
    if line.slope and not dataset.x_min <= x <= dataset.x_max:
        return int(line.slope * (x - dataset.mean) > 0)
    return predict_label(line, x)

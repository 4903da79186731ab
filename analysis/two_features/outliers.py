"""The outlier scenario of a two-feature lesson: given, observed, hypothetical or a typo."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.models.interval import Interval
from analysis.models.outlier_policy import (
    GRID_STEP_COUNT,
    MAX_SEARCH_ROWS,
    MAX_TYPO_CANDIDATES,
    MIN_EFFECT_RATIO,
    MIN_FAR_DISTANCE,
    MIN_GROUP_DISTANCE,
    TYPO_FACTOR,
    ScenarioKind,
    TypoRank,
    compute_grid_step,
    list_available_kinds,
    list_hypothetical_positions,
    list_hypothetical_sizes,
    list_tail_sizes,
    round_typed_value,
    select_scenario,
)
from analysis.rounding import round_to_step
from analysis.schema.outlier import RequestedScenario
from analysis.two_features.boundary_shift import MIN_VISIBLE_ROTATION, compute_rotation
from analysis.two_features.dataset import Dataset2D
from analysis.two_features.fits import FittedModels2D
from analysis.types import Booleans, Floats, Integers


@dataclass(frozen=True, eq=False)
class OutlierScenario2D:
    kind: ScenarioKind
    outlier: Dataset2D
    """One or more rows with the same label."""
    dataset: Dataset2D
    """The lesson's rows, without any that are held back as `outlier`."""
    original_point: Floats | None = None
    """The point before the typo, if `kind` is `typo`."""
    feature_index: int | None = None
    """The mistyped coordinate of `original_point`: 0 or 1."""


def build_scenario(
    fits: FittedModels2D,
    valid_ranges: Sequence[Interval],
    plausible_ranges: Sequence[Interval],
    requested_kind: RequestedScenario,
    given_points: Floats,
    label: int | None,
    prefers_outlier: bool = False,
) -> OutlierScenario2D | None:
    """Return a scenario of `requested_kind`, or `None` for no outlier. For `auto`, outliers at
    `given_points` take precedence.

    `fits` are of all rows. `label` is the outliers' class, or `None` to infer it. A typo is within
    `valid_ranges`, and a hypothetical group within `plausible_ranges`. See `select_scenario` for
    `prefers_outlier`.
    """
    if not len(given_points) or requested_kind != "auto":
        search = _ScenarioSearch(fits, valid_ranges, plausible_ranges, label)
        return select_scenario(search, requested_kind, prefers_outlier)
    predicted_label = fits.linear.predict(given_points.mean(axis=0))
    y = np.full(len(given_points), predicted_label if label is None else label, dtype=bool)
    return OutlierScenario2D("given", Dataset2D(given_points, y), fits.base_dataset)


def list_available_scenarios(
    fits: FittedModels2D,
    valid_ranges: Sequence[Interval],
    plausible_ranges: Sequence[Interval],
    label: int | None,
) -> list[str]:
    """Return the searched kinds that `build_scenario` accepts with the same arguments."""
    return list_available_kinds(_ScenarioSearch(fits, valid_ranges, plausible_ranges, label))


def compute_distances(points: Floats, dataset: Dataset2D) -> Floats:
    """Return how far each of `points` is outside `dataset.bounds`, as a fraction of a feature's
    range, in the feature where that is greater.
    """
    lower_bounds, upper_bounds = dataset.bounds
    distances = np.maximum(points - upper_bounds, lower_bounds - points)
    return np.asarray((distances / (upper_bounds - lower_bounds)).max(axis=1))


def is_far(points: Floats, dataset: Dataset2D) -> Booleans:
    """Return a mask of the `points` that are at least `MIN_FAR_DISTANCE` outside `dataset`."""
    return compute_distances(points, dataset) >= MIN_FAR_DISTANCE - 1e-9


def is_far_group(points: Floats, dataset: Dataset2D) -> bool:
    """Return whether all `points` are outside `dataset`, and most by `MIN_GROUP_DISTANCE`."""
    distances = compute_distances(points, dataset)
    return bool(distances.min() > 0 and np.mean(distances >= MIN_GROUP_DISTANCE - 1e-9) > 0.5)


class _ScenarioSearch:
    """The `ScenarioSearch` for two features, where the effect is the boundary's rotation."""

    def __init__(
        self,
        fits: FittedModels2D,
        valid_ranges: Sequence[Interval],
        plausible_ranges: Sequence[Interval],
        label: int | None,
    ) -> None:
        self._fits, self._dataset, self._valid_ranges = fits, fits.base_dataset, valid_ranges
        self._plausible_ranges = plausible_ranges
        self._labels = (0, 1) if label is None else (label,)
        self.row_count = len(self._dataset)

    def list_observed(self) -> list[OutlierScenario2D]:
        """Return tails that a gap separates from the other rows first, then by rotation."""

        def rank_tail(scenario: OutlierScenario2D) -> tuple[bool, float]:
            gap = compute_distances(scenario.outlier.points, scenario.dataset).min()
            return bool(gap >= MIN_GROUP_DISTANCE - 1e-9), _compute_linear_rotation(scenario)

        scenarios = [scenario for label in self._labels for scenario in self._iter_tails(label)]
        return sorted(scenarios, key=rank_tail, reverse=True)

    def list_hypothetical(self) -> list[OutlierScenario2D]:
        """Return the nearest groups first, and of those the smallest."""
        far_scenarios = (
            scenario
            for scenario in self._hypothetical_scenarios
            if is_far_group(scenario.outlier.points[:1], self._dataset)
        )
        return sorted(
            far_scenarios,
            key=lambda scenario: (
                compute_distances(scenario.outlier.points[:1], self._dataset).round(6).item(),
                len(scenario.outlier),
            ),
        )

    def find_strongest_hypothetical(self) -> OutlierScenario2D | None:
        return max(self._hypothetical_scenarios, key=_compute_linear_rotation, default=None)

    def list_typos(self) -> list[OutlierScenario2D]:
        typos = [typo for label in self._labels for typo in self._iter_typos(label)]
        return sorted(typos, key=self._rank_typo, reverse=True)

    def has_hypothetical(self) -> bool:
        return bool(self._hypothetical_scenarios)

    def has_typo(self) -> bool:
        return any(any(self._iter_typos(label)) for label in self._labels)

    def has_effect(self, scenario: OutlierScenario2D) -> bool:
        """The linear fit must also have its boundary in the data, and predict the label.

        A hypothetical group must lower its accuracy too.
        """
        dataset, outlier = scenario.dataset, scenario.outlier
        if scenario.kind == "observed":
            original_fits = FittedModels2D(
                _sample_rows(dataset, self._stride), store=self._fits.store
            )
        else:
            original_fits = self._sample_fits
        refitted_fits = replace(original_fits, outlier=_sample_rows(outlier, self._stride))
        rotation = compute_rotation(original_fits.linear, refitted_fits.linear, dataset) or 0
        positive_count = original_fits.linear_confusion.predicted_positive_count
        if (
            rotation < MIN_VISIBLE_ROTATION
            or not 0 < positive_count < len(original_fits.dataset)
            or refitted_fits.outlier.compute_confusion_matrix(original_fits.linear).error_count
        ):
            return False
        error_count = original_fits.linear_confusion.error_count
        refitted_confusion = original_fits.dataset.compute_confusion_matrix(refitted_fits.linear)
        if scenario.kind == "hypothetical" and refitted_confusion.error_count <= error_count:
            return False
        logistic_rotation = compute_rotation(
            original_fits.logistic, refitted_fits.logistic, dataset
        )
        return logistic_rotation is not None and MIN_EFFECT_RATIO * logistic_rotation < rotation

    @property
    def _stride(self) -> int:
        return math.ceil(self.row_count / MAX_SEARCH_ROWS)

    @cached_property
    def _sample_fits(self) -> FittedModels2D:
        return replace(self._fits, base_dataset=_sample_rows(self._dataset, self._stride))

    def _iter_tails(self, label: int) -> Iterator[OutlierScenario2D]:
        """Yield scenarios that hold back the rows of class `label` farthest from the median."""
        points, y = self._dataset.points, self._dataset.y
        sorted_indices = self._indices_by_descending_distance
        class_indices = sorted_indices[y[sorted_indices] == label]
        sizes = [size for size in list_tail_sizes(self.row_count) if size < len(class_indices)]
        if not sizes:
            return
        # The bounds of the rows that no tail includes spare a pass over all rows for each size.
        core = np.delete(points, class_indices[: sizes[-1]], axis=0)
        core_bounds = np.array([core.min(axis=0), core.max(axis=0)])
        for size in sizes:
            indices = class_indices[:size]
            extremes = np.vstack([core_bounds, points[class_indices[size : sizes[-1]]]])
            if np.ptp(extremes, axis=0).all() and is_far_group(
                points[indices], Dataset2D(extremes, np.zeros(len(extremes), dtype=bool))
            ):
                inliers = Dataset2D(np.delete(points, indices, axis=0), np.delete(y, indices))
                yield OutlierScenario2D("observed", Dataset2D(points[indices], y[indices]), inliers)

    @cached_property
    def _hypothetical_scenarios(self) -> list[OutlierScenario2D]:
        """A group of each round size at each of `_iter_hypothetical_points`."""
        return [
            OutlierScenario2D(
                "hypothetical",
                Dataset2D(np.broadcast_to(point, (size, 2)), np.broadcast_to(bool(label), size)),
                self._dataset,
            )
            for label in self._labels
            for point in self._iter_hypothetical_points(label)
            for size in list_hypothetical_sizes(self.row_count)
        ]

    def _iter_hypothetical_points(self, label: int) -> Iterator[Floats]:
        """Yield round points that are past the data in one feature, at the median of class `label`
        in the other, and on that class's side of the linear boundary.
        """
        dataset, (lower_bounds, upper_bounds) = self._dataset, self._dataset.bounds
        max_steps = (upper_bounds - lower_bounds) / GRID_STEP_COUNT
        steps = map(compute_grid_step, dataset.points.T, max_steps.tolist())
        median = np.median(dataset.points[dataset.y == label], axis=0).tolist()
        centre = np.clip(list(map(round_to_step, median, steps)), lower_bounds, upper_bounds)
        for index in 0, 1:
            data_range = Interval(lower_bounds[index], upper_bounds[index])
            for direction in -1, 1:
                for x in list_hypothetical_positions(
                    dataset.points[:, index], data_range, direction, self._plausible_ranges[index]
                ):
                    point = np.where(np.arange(2) == index, x, centre)
                    if self._fits.linear.predict(point) == label:
                        yield point

    def _iter_typos(self, label: int) -> Iterator[OutlierScenario2D]:
        dataset, (lower_bounds, upper_bounds) = self._dataset, np.transpose(self._valid_ranges)
        for feature_index in 0, 1:
            points = dataset.points[dataset.y == label]
            points = points[np.argsort(points[:, feature_index], kind="stable")]
            typo_points = points * np.where(np.arange(2) == feature_index, TYPO_FACTOR, 1)
            is_valid = ((lower_bounds <= typo_points) & (typo_points <= upper_bounds)).all(axis=1)
            indices = np.flatnonzero(is_valid & is_far(typo_points, dataset))
            for index in indices[:: len(indices) // MAX_TYPO_CANDIDATES + 1]:
                typo_point = np.array([[round_typed_value(value) for value in typo_points[index]]])
                outlier = Dataset2D(typo_point, np.array([bool(label)]))
                yield OutlierScenario2D("typo", outlier, dataset, points[index], feature_index)

    def _rank_typo(self, scenario: OutlierScenario2D) -> TypoRank:
        fits, dataset, outlier = self._fits, self._dataset, scenario.outlier
        refitted_model = FittedModels2D(dataset, outlier).linear
        rotation = round(compute_rotation(fits.linear, refitted_model, dataset) or 0.0, 4)
        return TypoRank(
            is_classified_correctly=all(
                model.predict(outlier.points) == outlier.y for model in (fits.linear, fits.logistic)
            ),
            is_influential=rotation >= MIN_VISIBLE_ROTATION,
            error_count=dataset.compute_confusion_matrix(refitted_model).error_count,
            magnitude=rotation,
        )

    @cached_property
    def _indices_by_descending_distance(self) -> Integers:
        """Row indices by descending Chebyshev distance from the median, in interquartile ranges."""
        lower_quartiles, median, upper_quartiles = np.percentile(
            self._dataset.points, [25, 50, 75], axis=0
        )
        scale = np.where(
            upper_quartiles > lower_quartiles, upper_quartiles - lower_quartiles, self._dataset.std
        )
        distances = (np.abs(self._dataset.points - median) / scale).max(axis=1).round(6)
        return np.argsort(-distances, kind="stable")


def _compute_linear_rotation(scenario: OutlierScenario2D) -> float:
    dataset = scenario.dataset
    original_fits, refitted_fits = (
        FittedModels2D(dataset),
        FittedModels2D(dataset, scenario.outlier),
    )
    return round(compute_rotation(original_fits.linear, refitted_fits.linear, dataset) or 0.0, 4)


def _sample_rows(dataset: Dataset2D, stride: int) -> Dataset2D:
    """Return every `stride`-th row of each class of `dataset`."""
    indices = np.concatenate([np.flatnonzero(dataset.y == label)[::stride] for label in (0, 1)])
    return Dataset2D(dataset.points[indices], dataset.y[indices])

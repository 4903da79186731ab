"""A lesson: a validated configuration and the table columns that it selects."""

import re
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal

import numpy as np

from analysis.errors import InputError
from analysis.lessons.migrations import migrate_key
from analysis.schema.lesson import LESSON_KEYS, LessonConfig
from analysis.tables.cells import normalise_cell, quote_cell
from analysis.tables.columns import Columns
from analysis.types import Floats

MAX_DISTANCE_IN_SPANS = 1e6


@dataclass(frozen=True, eq=False)
class Lesson:
    origin: str
    """The name of the lesson in error messages."""
    config: LessonConfig
    columns: Columns
    """Sorted by value on construction, so no output can depend on the table's row order."""

    @property
    def kind(self) -> Literal["line", "plane", "classes"]:
        if self.columns.classes:
            return "classes"
        return "line" if self.columns.second_x is None else "plane"

    def names_beat(self, beat_pattern: str) -> bool:
        """Return whether the lesson lists or rewords a beat whose key starts with a match of the
        regular expression `beat_pattern`.
        """
        keys = map(migrate_key, (*self.config.beats, *self.config.sentences))
        return any(re.match(beat_pattern, key) for key in keys)

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", _sort_rows(self.columns))
        self._check_keys_apply()
        self._check_class_names()
        self._check_ranges()
        self._check_outliers()

    def _check_keys_apply(self) -> None:
        """Raise `InputError` if a key is set that this lesson cannot use."""
        for key in LESSON_KEYS:
            scope_error = key.info.scope and key.info.scope.error
            if scope_error and not key.info.applies_to(self.kind) and key.get_value(self.config):
                raise self._create_error(key.dotted_name, scope_error)
        if self.config.words.measure and self.config.data.cutoff is None:
            raise self._create_error("words.measure", "this needs data.cutoff.")

    def _check_ranges(self) -> None:
        config, columns = self.config, self.columns
        values_by_key = {
            "outlier": config.outlier.x,
            "probes": config.probes,
            "picked_boundary": () if config.picked_boundary is None else (config.picked_boundary,),
        }
        self._check_feature_values(columns.x, "range", config.data.range, values_by_key)
        if columns.second_x is not None:
            values_by_key = {"outlier.second_x": config.outlier.second_x}
            self._check_feature_values(
                columns.second_x, "second_range", config.data.second_range, values_by_key
            )

    def _check_outliers(self) -> None:
        outlier, columns = self.config.outlier, self.columns
        x_min, x_max = float(columns.x.min()), float(columns.x.max())
        if columns.second_x is not None:
            if len(outlier.x) != len(outlier.second_x):
                raise self._create_error(
                    "outlier", "give x and second_x, with one value each to a row."
                )
        elif len({value > (x_min + x_max) / 2 for value in outlier.x}) > 1:
            raise self._create_error(
                "outlier",
                "the values share one label, so put them all on the same side of the data "
                f"({x_min:g} to {x_max:g}).",
            )

    def _check_class_names(self) -> None:
        """Raise `InputError` if a class's display name is the label of another class."""
        words, columns = self.config.words, self.columns
        key = "classes" if columns.classes else "positive"
        class_names = words.classes if columns.classes else (words.negative, words.positive)
        labels = [*map(normalise_cell, columns.classes or (columns.negative, columns.positive))]
        for name, label in zip(class_names, labels, strict=False):
            if name and normalise_cell(name) != label and normalise_cell(name) in labels:
                raise self._create_error(
                    "words",
                    f"{quote_cell(name)} is the label of another class. These keys only rename the "
                    f"classes: choose which is which with data.{key}.",
                )

    def _check_feature_values(
        self,
        x_values: Floats,
        range_key: str,
        limits: tuple[float, float] | None,
        values_by_key: dict[str, tuple[float, ...]],
    ) -> None:
        x_min, x_max = float(x_values.min()), float(x_values.max())
        lower_limit, upper_limit = limits or (-inf, inf)
        max_distance = MAX_DISTANCE_IN_SPANS * (x_max - x_min)
        for key, values in ({"the table": (x_min, x_max)} | values_by_key).items():
            for value in values:
                if not lower_limit <= value <= upper_limit:
                    raise self._create_error(
                        key,
                        f"{value:.12g} is outside data.{range_key} ({lower_limit:.12g} to "
                        f"{upper_limit:.12g}). Correct the value, or widen the range.",
                    )
                if not x_min - max_distance <= value <= x_max + max_distance:
                    raise self._create_error(
                        key,
                        f"a value lies more than {MAX_DISTANCE_IN_SPANS:,.0f} times the data's "
                        f"range from the data ({x_min:g} to {x_max:g}). Check its unit.",
                    )

    def _create_error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.origin}: {key}: {problem}")


def _sort_rows(columns: Columns) -> Columns:
    """Return `columns` with its rows sorted by `x`, and then by each other array in field order."""
    arrays: dict[str, Any] = {
        # Adding 0.0 turns -0.0, which sorts as equal to 0.0, into 0.0.
        name: value + 0.0 if value.dtype.kind == "f" else value
        for name, value in vars(columns).items()
        if isinstance(value, np.ndarray)
    }
    row_order = np.lexsort([*arrays.values()][::-1])
    return replace(columns, **{name: array[row_order] for name, array in arrays.items()})

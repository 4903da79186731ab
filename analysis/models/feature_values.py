"""The values that a feature can take, as inferred from its rows."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.models.dataset import Dataset
from analysis.types import Floats

MAX_LEVEL_COUNT = 12
MIN_ROWS_PER_LEVEL = 3
"""With fewer rows per distinct value, the feature is a small sample and not a set of levels."""


@dataclass(frozen=True, eq=False)
class FeatureValues:
    """A regular grid if `step` is set, else the `levels` if they are set, else any real number."""

    step: float | None = None
    origin: float = 0.0
    levels: Floats | None = None

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> Self:
        levels = np.unique(dataset.x)
        if not 1 < len(levels) <= min(MAX_LEVEL_COUNT, len(dataset) / MIN_ROWS_PER_LEVEL):
            return cls() if (levels % 1).any() else cls(step=1.0)
        gaps = np.diff(levels)
        step = float(f"{gaps.min():.12g}")
        # One absent level, such as a rating that nobody gave, still leaves a grid.
        if np.allclose(gaps / step, np.round(gaps / step)) and (
            round(dataset.span / step) <= len(levels)
        ):
            return cls(step, math.remainder(levels[0], step))
        return cls(levels=levels)

    def snap(self, x: float) -> float:
        """Return the value nearest to `x` that the feature can take."""
        if self.step:
            return float(f"{self.origin + round((x - self.origin) / self.step) * self.step:.15g}")
        if self.levels is not None:
            return float(self.levels[np.abs(self.levels - x).argmin()])
        return x

"""Models of one feature and three classes. A class is identified by its index in the lesson."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from math import inf

import numpy as np

from analysis.models.regression import LinearModel
from analysis.types import Floats, Integers

CLASS_INDICES = range(3)
TIE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class OrdinalModel:
    """A line fitted to integer class `codes`. It predicts the nearest code, rounding half down."""

    codes: tuple[int, ...]
    linear: LinearModel

    @property
    def breakpoints(self) -> list[float]:
        """The x values at which the predicted class changes."""
        return [x for y in (0.5, 1.5) if (x := self.linear.find_crossing(y)) is not None]

    def predict(self, x: Floats) -> Integers:
        thresholds = [0.5 + TIE_TOLERANCE, 1.5 + TIE_TOLERANCE]
        return np.argsort(self.codes)[np.searchsorted(thresholds, self.linear.evaluate(x))]


@dataclass(frozen=True)
class MulticlassLinearModel:
    """One line per class. It predicts the class with the highest score, and the first in a tie."""

    lines: tuple[LinearModel, ...]

    def decision_function(self, x: Floats) -> Floats:
        """Return each class's score at `x`, with shape (class_count, len(x))."""
        return np.array([line.evaluate(x) for line in self.lines])

    def evaluate(self, x: Floats) -> Floats:
        return self.decision_function(x)

    def predict(self, x: Floats) -> Integers:
        scores = self.decision_function(x)
        return np.asarray((scores >= scores.max(axis=0) - TIE_TOLERANCE).argmax(axis=0))

    def find_regions(
        self, x_min: float = -inf, x_max: float = inf
    ) -> list[tuple[float, float, int]]:
        """Return the decision regions in [`x_min`, `x_max`], as ascending (start, end, class)."""
        difference_lines = [
            LinearModel(
                first_line.centre,
                first_line.value_at_centre - second_line.evaluate(first_line.centre),
                first_line.slope - second_line.slope,
            )
            for first_line, second_line in combinations(self.lines, 2)
        ]
        crossings = sorted(
            {x for line in difference_lines if (x := line.find_crossing(0)) is not None}
        )
        max_slope = max(abs(line.slope) for line in difference_lines) or 1.0
        centre, regions = self.lines[0].centre, list[tuple[float, float, int]]()
        for start_x, end_x in pairwise([-inf, *crossings, inf]):
            # An unbounded interval is classified at a point well away from its finite end.
            finite_start_x = start_x if start_x > -inf else min(end_x, centre) - 2 / max_slope
            finite_end_x = end_x if end_x < inf else max(start_x, centre) + 2 / max_slope
            label = int(self.predict(np.array([(finite_start_x + finite_end_x) / 2]))[0])
            is_degenerate = (end_x - start_x) * max_slope < 100 * TIE_TOLERANCE
            if regions and (regions[-1][2] == label or is_degenerate):
                start_x, _, label = regions.pop()
            regions.append((start_x, end_x, label))
        return [
            (max(start_x, x_min), min(end_x, x_max), label)
            for start_x, end_x, label in regions
            if start_x < x_max and end_x > x_min
        ]


class SoftmaxModel(MulticlassLinearModel):
    """Multinomial logistic regression: `evaluate` returns the softmax of the scores."""

    def evaluate(self, x: Floats) -> Floats:
        scores = self.decision_function(x)
        return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=0)))

"""The outlier scenario of a one-feature lesson, and the test of an outlier's influence."""

from dataclasses import dataclass

from analysis.models.boundary_shift import (
    MAX_NEGLIGIBLE_SHIFT,
    compute_relative_shift,
    is_shift_visible,
)
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.outlier_policy import ScenarioKind
from analysis.models.regression import DEFAULT_THRESHOLD, PREDICTION_TOLERANCE, LinearModel
from analysis.rounding import count_decimals

MIN_ACCURACY_DROP = 0.005
MIN_ACCURACY_DROP_WITHOUT_SHIFT = 0.02
TYPO_DIGITS = 6


@dataclass(frozen=True, eq=False)
class OutlierScenario:
    kind: ScenarioKind
    outlier: LabelGroup
    """If `kind` is `none`, the strongest hypothetical group, or else an edge row."""
    dataset: Dataset
    """The lesson's rows, without any that are held back as `outlier`."""
    original_x: float | None = None
    """The x before the typo, if `kind` is `typo`."""

    @property
    def mean_distance(self) -> float:
        """The distance of the outlier's mean past the nearer end of `dataset`, in inlier spans."""
        dataset, x = self.dataset, self.outlier.mean
        return max(x - dataset.x_max, dataset.x_min - x) / dataset.inlier_span

    @property
    def is_plausible_group(self) -> bool:
        """Whether the outlier stands for real rows, so that a multiple of its x would be absurd."""
        return self.kind in ("observed", "hypothetical")

    def round_value(self, x: float) -> float:
        """Round `x`, which may derive from a real row, to the digits that the film prints."""
        if self.kind == "observed":
            return round(x, count_decimals(self.dataset.inlier_span))
        if self.kind == "typo":
            # A long value and its typo keep the same digits, so one reads as ten times the other.
            digit_count = max(TYPO_DIGITS, len(f"{abs(self.outlier.mean):.0f}"))
            return float(f"{x:.{digit_count}g}")
        return x


def is_influential(
    original_line: LinearModel, refitted_line: LinearModel, dataset: Dataset
) -> bool:
    """Return whether `refitted_line` has a visibly moved boundary or a lower accuracy on
    `dataset`.
    """
    lost_row_count = (
        compute_confusion_matrix(original_line, dataset).correct_count
        - compute_confusion_matrix(refitted_line, dataset).correct_count
    )
    relative_shift = compute_relative_shift(original_line, refitted_line, dataset)
    is_stable = relative_shift is not None and abs(relative_shift) < MAX_NEGLIGIBLE_SHIFT
    min_drop = MIN_ACCURACY_DROP_WITHOUT_SHIFT if is_stable else MIN_ACCURACY_DROP
    return lost_row_count >= min_drop * len(dataset) or is_shift_visible(
        original_line, refitted_line, dataset
    )


def predict_label(line: LinearModel, x: float) -> int:
    return int(line.evaluate(x) > DEFAULT_THRESHOLD + PREDICTION_TOLERANCE)

"""Labelled rows with two features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.models.metrics import ConfusionMatrix
from analysis.two_features.models import BinaryModel2D
from analysis.types import Booleans, Floats


@dataclass(frozen=True, eq=False)
class Dataset2D:
    """`points` of shape (row_count, 2), and their labels `y`."""

    points: Floats
    y: Booleans

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.points[0] + (self.points - self.points[0]).mean(axis=0))

    @cached_property
    def std(self) -> Floats:
        return np.asarray(self.points.std(axis=0))

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The minimum and the maximum of each feature, both of shape (2,)."""
        return self.points.min(axis=0), self.points.max(axis=0)

    def standardise(self, points: Floats) -> Floats:
        return (points - self.centre) / self.std

    def build_augmented_matrix(self, rows: "Dataset2D") -> Floats:
        """Return the (len(rows), 4) matrix of `[1, x1, x2, y]`, with the features of `rows`
        standardised by this dataset's `centre` and `std`.
        """
        return np.column_stack([np.ones(len(rows)), self.standardise(rows.points), rows.y])

    @cached_property
    def r_factor(self) -> Floats:
        """The (4, 4) R factor of the QR decomposition of this dataset's augmented matrix.

        It has the same least-squares solution as the full matrix.
        """
        return np.asarray(np.linalg.qr(self.build_augmented_matrix(self), mode="r"))

    def compute_confusion_matrix(self, model: BinaryModel2D) -> ConfusionMatrix:
        cell_indices = 2 * ~model.predict(self.points) + ~self.y
        return ConfusionMatrix(*np.bincount(cell_indices, minlength=4).tolist())


EMPTY_DATASET = Dataset2D(np.empty((0, 2)), np.empty(0, dtype=bool))

"""An intermediate model between a plane and a sigmoid surface."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.models.regression import DEFAULT_THRESHOLD, FloatOrArray, sigmoid
from analysis.two_features.fits import FittedModels2D
from analysis.two_features.models import LinearModel2D
from analysis.types import Floats

UNBOUNDED = 1e12
MARGIN_SAMPLES = np.sinh(np.linspace(-29, 29, 5801)) / 100


@dataclass(frozen=True, eq=False)
class SurfaceModel:
    """A blend from the plane 0.5 + `margin` (`sigmoid_alpha` = 0) to the sigmoid of `gain` ×
    `margin` (1).
    """

    margin: LinearModel2D
    gain: float = 4
    sigmoid_alpha: float = 0

    @classmethod
    def from_logistic_fit(
        cls, fits: FittedModels2D, reference_plane: LinearModel2D
    ) -> "SurfaceModel":
        """Return the logistic model of `fits`, with its margin scaled to the gradient norm of
        `reference_plane` so that the two interpolate smoothly.
        """
        linear_predictor = fits.logistic.decision_function
        logit_norm, reference_norm = (
            float(np.linalg.norm(plane.slopes * fits.base_dataset.std))
            for plane in (linear_predictor, reference_plane)
        )
        gain = logit_norm / reference_norm if logit_norm and reference_norm else 4
        return cls(
            LinearModel2D(
                linear_predictor.centre,
                linear_predictor.value_at_centre / gain,
                linear_predictor.slopes / gain,
            ),
            gain,
            1,
        )

    def compute_height(self, margin: Floats) -> Floats:
        linear_height = DEFAULT_THRESHOLD + margin
        return (
            linear_height + self.sigmoid_alpha * (sigmoid(self.gain * margin) - linear_height)
            if self.sigmoid_alpha
            else linear_height
        )

    def compute_margin(self, height: float) -> float:
        """Return the margin at which the surface has `height`: the inverse of `compute_height`."""
        if not self.sigmoid_alpha:
            return height - DEFAULT_THRESHOLD
        if self.sigmoid_alpha == 1:
            is_inside = 0 < height < 1
            z = (
                np.log(height / (1 - height))
                if is_inside
                else UNBOUNDED * (height - DEFAULT_THRESHOLD)
            )
            return float(z / self.gain)
        return float(np.interp(height, self._sampled_heights, MARGIN_SAMPLES))

    @cached_property
    def _sampled_heights(self) -> Floats:
        return self.compute_height(MARGIN_SAMPLES)

    def interpolate(self, other: "SurfaceModel", alpha: float) -> "SurfaceModel":
        def lerp(start_value: FloatOrArray, end_value: FloatOrArray) -> FloatOrArray:
            return start_value + alpha * (end_value - start_value)

        start_margin, end_margin = self.margin, other.margin
        return SurfaceModel(
            LinearModel2D(
                start_margin.centre,
                lerp(start_margin.value_at_centre, end_margin.value_at_centre),
                lerp(start_margin.slopes, end_margin.slopes),
            ),
            self.gain * (other.gain / self.gain) ** alpha,
            lerp(self.sigmoid_alpha, other.sigmoid_alpha),
        )

"""A chart's axis limits, their expansion and their interpolation."""

from typing import NamedTuple

X_PADDING = 0.05
Y_PADDING = 0.32
"""The default extent of the y axis below 0 and above 1."""


class AxisLimits(NamedTuple):
    """A chart's axis limits, in data coordinates."""

    x_min: float
    x_max: float
    y_min: float = -Y_PADDING
    y_max: float = 1 + Y_PADDING
    motion: float = 0.0
    """Weight of tick fading, from 0 (static x axis, opaque ticks) to 1 (animated x axis)."""

    @property
    def x_span(self) -> float:
        return self.x_max - self.x_min

    def contains_x(self, x: float | None) -> bool:
        return x is not None and self.x_min <= x <= self.x_max

    def expand_to_x(self, *x_values: float | None) -> "AxisLimits":
        defined_x = [x for x in x_values if x is not None]
        if not defined_x:
            return self
        padding = X_PADDING * (max(self.x_max, *defined_x) - min(self.x_min, *defined_x))
        # A wider span shrinks the rows' padding on screen, so the limits also move outward.
        margin = 0.4 * (padding - X_PADDING * self.x_span)
        x_min = min(self.x_min - margin, min(defined_x) - 0.6 * padding)
        return self._replace(x_min=x_min, x_max=max(self.x_max + margin, max(defined_x) + padding))

    def expand_to_nearby_x(self, *x_values: float | None, max_distance: float) -> "AxisLimits":
        """Return these limits expanded to the `x_values` within `max_distance * x_span` of them.

        `None` values are ignored.
        """
        x_min = self.x_min - max_distance * self.x_span
        x_max = self.x_max + max_distance * self.x_span
        return self.expand_to_x(*(x for x in x_values if x is not None and x_min <= x <= x_max))

    def expand_to_y(self, *y_values: float) -> "AxisLimits":
        padding = 0.06 * (max(self.y_max, *y_values) - min(self.y_min, *y_values))
        y_min = min(self.y_min, min(y_values) - padding)
        y_max = max(self.y_max, max(y_values) + padding)
        margin = 0.11 * (y_max - y_min)
        return self._replace(y_min=min(y_min, -margin), y_max=max(y_max, 1 + margin))

    def interpolate(self, other: "AxisLimits", alpha: float) -> "AxisLimits":
        x_alpha = _compute_zoom_alpha(self.x_span, other.x_span, alpha)
        y_alpha = _compute_zoom_alpha(self.y_max - self.y_min, other.y_max - other.y_min, alpha)
        return AxisLimits(
            self.x_min + x_alpha * (other.x_min - self.x_min),
            self.x_max + x_alpha * (other.x_max - self.x_max),
            self.y_min + y_alpha * (other.y_min - self.y_min),
            self.y_max + y_alpha * (other.y_max - self.y_max),
            min(1.0, 30 * alpha, 30 * (1 - alpha)) * (self[:2] != other[:2]),
        )


def _compute_zoom_alpha(start_span: float, end_span: float, alpha: float) -> float:
    """Return the linear interpolation parameter that matches geometric interpolation at `alpha`."""
    span_ratio = end_span / start_span
    return (
        alpha if abs(span_ratio - 1) < 1e-6 else float((span_ratio**alpha - 1) / (span_ratio - 1))
    )

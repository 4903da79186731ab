"""Axis limits that leave space for text: beside a point, or above the rows."""

from why_sigmoid.chart.limits import AxisLimits

Y_MARGIN = 0.24
"""The space for row marks beyond each wall, in data coordinates."""


def reserve_x_margin(view: AxisLimits, x: float, width_fraction: float) -> AxisLimits:
    """Return `view`, expanded until at least `width_fraction` of it lies on each side of `x`."""
    x_margin = max(x - view.x_min, view.x_max - x) * width_fraction / (1 - width_fraction)
    return view._replace(x_min=min(view.x_min, x - x_margin), x_max=max(view.x_max, x + x_margin))


def reserve_top_margin(view: AxisLimits, height_fraction: float) -> AxisLimits:
    """Return `view` with y limits that leave its top `height_fraction` empty."""
    y_span = (1 + 2 * Y_MARGIN) / (1 - height_fraction)
    return view._replace(y_min=-Y_MARGIN, y_max=y_span - Y_MARGIN)

"""The chart's axis limits for a binary lesson's findings, in the film and in the pack."""

import math

from analysis.binary.findings import BinaryFindings
from why_sigmoid.chart.limits import X_PADDING, AxisLimits

PROBE_LABEL_MARGIN = 0.16
MAX_TAIL_LENGTH = 0.6
"""How far past the inliers the view follows an observed tail, in inlier spans."""
OVERFLOW_MARGIN = 0.19
"""The space for an axis break and the rows beyond it, as a fraction of the remaining x span."""


def compute_near_view(findings: BinaryFindings) -> AxisLimits:
    """Return axis limits that cover the padded inlier range and `findings.line.key_x_values`. The
    lower x limit starts at 0 if the smallest inlier is between `X_PADDING` and 0.3 times the inlier
    span.
    """
    x_min, x_max = findings.dataset.inlier_range
    x_padding = X_PADDING * (x_max - x_min)
    axis_limits = AxisLimits(
        0.0 if x_padding <= x_min <= 0.3 * (x_max - x_min) else x_min - x_padding, x_max + x_padding
    )
    return axis_limits.expand_to_x(*findings.line.key_x_values)


def compute_probe_view(findings: BinaryFindings, x: float) -> AxisLimits:
    """Return `compute_near_view` expanded to `x`. If the linear prediction at `x` is outside the y
    limits, also include it, and an x margin for its label of `PROBE_LABEL_MARGIN` times the x span.
    """
    axis_limits = compute_near_view(findings).expand_to_x(x)
    prediction = findings.fits.without_outlier.linear.evaluate(x)
    if axis_limits.y_min <= prediction <= axis_limits.y_max:
        return axis_limits
    label_margin = math.copysign(PROBE_LABEL_MARGIN * axis_limits.x_span, x - findings.dataset.mean)
    return axis_limits.expand_to_x(x + label_margin).expand_to_y(prediction)


def far_view(findings: BinaryFindings) -> AxisLimits:
    """Return `compute_near_view` expanded to the outlier's x values, and to the decision boundary
    of the linear fit with the outlier if `expand_to_nearby_x` accepts it.

    An observed tail is truncated at `MAX_TAIL_LENGTH` or at its mean, whichever is farther.
    """
    near_view, outlier = compute_near_view(findings), findings.outlier
    axis_limits = near_view.expand_to_x(*outlier.x[[0, -1]].tolist())
    if findings.scenario.kind == "observed":
        x_min, x_max = findings.dataset.inlier_range
        tail_length = MAX_TAIL_LENGTH * (x_max - x_min)
        if outlier.mean > findings.dataset.mean:
            end_x = max(x_max + tail_length, outlier.mean)
            end_x += OVERFLOW_MARGIN * (end_x - near_view.x_min)
            axis_limits = near_view._replace(x_max=end_x) if end_x < outlier.x[-1] else axis_limits
        else:
            end_x = min(x_min - tail_length, outlier.mean)
            end_x -= OVERFLOW_MARGIN * (near_view.x_max - end_x)
            axis_limits = near_view._replace(x_min=end_x) if end_x > outlier.x[0] else axis_limits
    return axis_limits.expand_to_nearby_x(
        findings.fits.with_outlier.linear.boundary, max_distance=0.1
    )


def compute_residual_view(findings: BinaryFindings) -> AxisLimits:
    """Return `far_view`, expanded to the original line's prediction at the outlier."""
    return far_view(findings).expand_to_y(
        findings.fits.without_outlier.linear.evaluate(findings.outlier.mean)
    )


def compute_close_up_view(findings: BinaryFindings) -> AxisLimits:
    """Return `compute_near_view` expanded to the boundary of the linear fit with the outlier, if
    `expand_to_nearby_x` accepts it, plus 1.5 * `X_PADDING` of the x span on the outlier's side.
    """
    boundary = findings.fits.with_outlier.linear.boundary
    max_distance = 0.6 if findings.valid_range.contains(boundary) else 0.15
    axis_limits = compute_near_view(findings).expand_to_nearby_x(
        boundary, max_distance=max_distance
    )
    if findings.outlier.mean > findings.dataset.mean:
        return axis_limits._replace(x_max=axis_limits.x_max + 1.5 * X_PADDING * axis_limits.x_span)
    return axis_limits._replace(x_min=axis_limits.x_min - 1.5 * X_PADDING * axis_limits.x_span)

"""Precomputed views, dot plots and fits for every state of the page's interactive chart."""

import numpy as np

from analysis.binary import sweep
from analysis.binary.findings import BinaryFindings
from analysis.binary.fits import FittedModels
from analysis.models.dataset import Dataset, LabelGroup
from analysis.models.metrics import compute_confusion_matrix, predict_positive
from analysis.models.regression import DEFAULT_THRESHOLD, BinaryModel
from why_sigmoid.chart.bins import compute_resolution
from why_sigmoid.chart.dot_plot import compute_dot_plot, count_rows_outside
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.chart.ticks import iter_ticks
from why_sigmoid.exports.page.playground_manual_fit import build_manual_fit
from why_sigmoid.exports.page.playground_schema import (
    Column,
    DotPlotData,
    FitsData,
    ModelData,
    Playground,
    PositionData,
    ThresholdData,
    ViewData,
)
from why_sigmoid.exports.page_text import get_page_text
from why_sigmoid.i18n.number_format import format_exact
from why_sigmoid.narration.script import Script
from why_sigmoid.views import compute_near_view

MAX_TICK_COUNTS = 12, 8, 5, 3, 2
"""Maximum tick count of each alternative tick set. The page uses the first set that fits."""
DOT_PLOT_SIZES = (1500, 150), (1500, 300), (2600, 380), (900, 330)
"""Chart widths and column heights in pixels. The page scales the best fit to its viewport."""
THRESHOLDS = tuple(step / 20 for step in range(1, 20))
"""The selectable thresholds, if the lesson has no outlier."""
MIN_CLOSE_UP_ZOOM = 2
MIN_LEGIBLE_PITCH = 10


def build_playground(script: Script[BinaryFindings]) -> Playground:
    """Return the chart's data at full precision. Pass it to `round_playground` to publish it."""
    if script.claims["has_outlier"]:
        return _build_outlier_playground(script)
    return _build_threshold_playground(script)


def _build_table_view(script: Script[BinaryFindings]) -> ViewData:
    """Return the view of the rows without the outlier."""
    fits = script.findings.fits.without_outlier
    # Rows with equal x are drawn as a block of columns, which must not be cropped at either end.
    (min_x, max_x), x_margin = fits.dataset.inlier_range, 0.3 * compute_resolution(fits.dataset)
    axis_limits = compute_near_view(script.findings).expand_to_x(min_x - x_margin, max_x + x_margin)
    return _build_view(axis_limits, script)


def _build_threshold_playground(script: Script[BinaryFindings]) -> Playground:
    fits, view = script.findings.fits.without_outlier, _build_table_view(script)
    return {
        "views": [view],
        "region_names": _format_region_names(script),
        "manual_fit": build_manual_fit(script, view),
        "threshold": _build_threshold(DEFAULT_THRESHOLD, script),
        "baseline": _serialise_fits(fits, script),
        "positions": [],
        "threshold_steps": [
            {
                **_build_threshold(threshold, script),
                "fits": _serialise_fits(fits, script, threshold),
            }
            for threshold in THRESHOLDS
        ],
        "has_capped_fit": fits.logistic.is_separable,
        "group_columns": [],
        "initial": {
            "position_index": THRESHOLDS.index(DEFAULT_THRESHOLD),
            "label": 0,
            "is_close_up": False,
        },
    }


def _format_region_names(script: Script[BinaryFindings]) -> list[list[str]]:
    return [
        [script.format_text("labels.predict", name=name), name] for name in script.nouns.classes
    ]


def _build_threshold(threshold: float, script: Script[BinaryFindings]) -> ThresholdData:
    return {"value": threshold, "text": script.format_value(format_exact(threshold))}


def _build_outlier_playground(script: Script[BinaryFindings]) -> Playground:
    findings = script.findings
    outlier, x_values = findings.outlier, sweep.compute_positions(findings)
    close_up = compute_near_view(findings).expand_to_nearby_x(
        findings.fits.with_outlier.linear.boundary, max_distance=0.6
    )
    full_view = close_up.expand_to_x(x_values[0], x_values[-1] + float(np.ptp(outlier.x)))
    has_close_up = full_view.x_span > MIN_CLOSE_UP_ZOOM * close_up.x_span
    axis_limit_options = [full_view, close_up] if has_close_up else [full_view]
    outlier_positions = [_build_position(x, script) for x in x_values]
    views = [_build_view(axis_limits, script) for axis_limits in axis_limit_options]
    min_bin_width = min(dot_plot["bin_width"] for view in views for dot_plot in view["dot_plots"])
    return {
        "views": views,
        "region_names": _format_region_names(script),
        "manual_fit": build_manual_fit(script, _build_table_view(script)),
        "threshold": _build_threshold(DEFAULT_THRESHOLD, script),
        "baseline": _serialise_fits(findings.fits.without_outlier, script),
        "positions": outlier_positions,
        "threshold_steps": [],
        "has_capped_fit": any(
            fits["is_capped"] for position in outlier_positions for fits in position["fits"]
        ),
        "group_columns": _bin_group(outlier, min_bin_width) if len(outlier) > 1 else [],
        "initial": {
            "position_index": x_values.index(outlier.x[0]),
            "label": outlier.label,
            "is_close_up": _prefers_close_up(findings.dataset, full_view, close_up),
        },
    }


def _prefers_close_up(dataset: Dataset, full_view: AxisLimits, close_up: AxisLimits) -> bool:
    """Return whether the chart should initially show `close_up` instead of `full_view`.

    True if the marker pitch in `full_view` is below `MIN_LEGIBLE_PITCH` pixels (0 for a histogram),
    and every row of `dataset` is within `close_up`.
    """
    width, height = DOT_PLOT_SIZES[0]
    marker_pitch = compute_dot_plot(dataset, width / full_view.x_span, height).pitch or 0
    outside_counts = count_rows_outside(dataset, close_up.x_min, close_up.x_max)
    return marker_pitch < MIN_LEGIBLE_PITCH and not any(outside_counts)


def _build_view(axis_limits: AxisLimits, script: Script[BinaryFindings]) -> ViewData:
    def build_ticks(max_count: int) -> list[tuple[float, str]]:
        return [
            (x, script.formatter.format_exact(x))
            for x, _ in iter_ticks(axis_limits, max_count, lambda _: 1)
            if script.findings.valid_range.contains(x)
        ]

    dataset = script.findings.dataset
    dot_plots = [
        _build_dot_plot(axis_limits, dataset, width, height) for width, height in DOT_PLOT_SIZES
    ]
    outside_counts = count_rows_outside(dataset, axis_limits.x_min, axis_limits.x_max)
    return {
        "x_min": axis_limits.x_min,
        "x_max": axis_limits.x_max,
        "tick_sets": [ticks for ticks in map(build_ticks, MAX_TICK_COUNTS) if ticks],
        "dot_plots": [
            dot_plot
            for index, dot_plot in enumerate(dot_plots)
            if dot_plot not in dot_plots[:index]
        ],
        "overflow_texts": [
            get_page_text(script, key, count=row_count) if row_count else ""
            for key, row_count in zip(("more_left", "more_right"), outside_counts, strict=True)
        ],
    }


def _build_dot_plot(
    axis_limits: AxisLimits, dataset: Dataset, width: float, height: float
) -> DotPlotData:
    dot_plot = compute_dot_plot(dataset, width / axis_limits.x_span, height)
    has_markers = dot_plot.pitch is not None

    def build_columns(label: int) -> list[Column]:
        class_layout = dot_plot.classes[label]
        x_values, row_counts = np.unique(class_layout.plotted_x, return_counts=True)
        if not has_markers:
            class_size = dataset.count_rows(label)
            row_counts = np.rint(
                class_size * class_layout.height / class_layout.height.sum()
            ).astype(int)
        first_ranks = row_counts.cumsum() - row_counts
        marker_columns = zip(
            x_values.tolist(), row_counts.tolist(), first_ranks.tolist(), strict=True
        )
        return [column for column in marker_columns if axis_limits.contains_x(column[0])]

    return {
        "has_markers": has_markers,
        "bin_width": dot_plot.bin_width,
        "columns": [build_columns(label) for label in (0, 1)],
    }


def _build_position(x: float, script: Script[BinaryFindings]) -> PositionData:
    refits = list(sweep.iter_refits(script.findings, x))
    (outlier,) = refits[0].outliers
    return {
        "x": float(outlier.x[0]),
        "text": _format_outlier_x(outlier, script),
        "fits": [_serialise_fits(fits, script) for fits in refits],
    }


def _bin_group(outlier: LabelGroup, bin_width: float) -> list[tuple[float, int]]:
    """Return the x offset from the first row, and the row count, of each non-empty bin.

    The rows may be real, so `bin_width` must not be finer than that of the other rows.
    """
    bin_indices, row_counts = np.unique(
        np.rint((outlier.x - outlier.x[0]) / bin_width), return_counts=True
    )
    return list(zip((bin_indices * bin_width).tolist(), row_counts.tolist(), strict=True))


def _format_outlier_x(outlier: LabelGroup, script: Script[BinaryFindings]) -> str:
    endpoint_x_values = (script.findings.scenario.round_value(float(x)) for x in outlier.x[[0, -1]])
    min_text, max_text = map(script.formatter.format_exact, endpoint_x_values)
    row_count = len(outlier)
    if min_text != max_text:
        return get_page_text(
            script, "several_between", count=row_count, low=min_text, high=max_text
        )
    if row_count > 1:
        return get_page_text(script, "several_at", count=row_count, place=min_text)
    return min_text


def _serialise_fits(
    fits: FittedModels, script: Script[BinaryFindings], threshold: float = DEFAULT_THRESHOLD
) -> FitsData:
    def build_model(model: BinaryModel) -> ModelData:
        line, boundary = model.linear_predictor, model.find_crossing(threshold)
        confusion_matrix = compute_confusion_matrix(model, fits.dataset, threshold)
        return {
            "centre": line.centre,
            "value_at_centre": line.value_at_centre,
            "slope": line.slope,
            "boundary": get_page_text(script, "no_boundary")
            if boundary is None
            else script.formatter.format_computed(boundary),
            "score": get_page_text(
                script, "right", part=confusion_matrix.correct_count, whole=len(fits.dataset)
            ),
        }

    return {
        "line": build_model(fits.linear),
        "sigmoid": build_model(fits.logistic),
        "is_capped": fits.logistic.is_separable,
        "error_ranges": [
            _find_error_range(fits, group, threshold) for group in fits.base_dataset.groups
        ],
        "outlier_error_range": _find_error_range(fits, fits.outliers[0], threshold)
        if fits.outliers
        else (0, 0),
    }


def _find_error_range(fits: FittedModels, group: LabelGroup, threshold: float) -> tuple[int, int]:
    """Return the half-open range of indexes into `group.x` that `fits.linear` misclassifies.

    Returns (0, 0) if it misclassifies no row.
    """
    error_ranks = np.flatnonzero(
        predict_positive(fits.linear, group.x, fits.dataset, threshold) != group.label
    )
    return (int(error_ranks[0]), int(error_ranks[-1]) + 1) if len(error_ranks) else (0, 0)

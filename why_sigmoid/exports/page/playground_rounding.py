"""Rounding of the interactive chart's data to about one pixel of the film."""

from analysis.binary.findings import BinaryFindings
from analysis.rounding import compute_round_step, round_to_step
from why_sigmoid.exports.page.playground_schema import (
    DotPlotData,
    FitsData,
    ManualFitData,
    ModelData,
    Playground,
    PositionData,
    ViewData,
)
from why_sigmoid.exports.precision import COEFFICIENT_DIGITS, round_significant
from why_sigmoid.views import compute_near_view

CHART_PIXELS = 1000
"""The x grid has 1 to 2.5 times this many steps across the chart: about its width at 1080p."""


def round_playground(playground: Playground, findings: BinaryFindings) -> Playground:
    """Return `playground` with its x values and coefficients rounded for publication."""
    near_view = compute_near_view(findings)
    rounding_step = compute_round_step(near_view.x_span / CHART_PIXELS)
    # A fit's own centre is the exact mean of its rows, so all fits get this one instead.
    centre_x = round_to_step((near_view.x_min + near_view.x_max) / 2, rounding_step)

    def round_position(position_data: PositionData) -> PositionData:
        return {
            **position_data,
            "x": findings.scenario.round_value(position_data["x"]),
            "fits": [_round_fits(fits, centre_x) for fits in position_data["fits"]],
        }

    return {
        **playground,
        "views": [_round_view(view_data, rounding_step) for view_data in playground["views"]],
        "manual_fit": _round_manual_fit(playground["manual_fit"], rounding_step),
        "baseline": _round_fits(playground["baseline"], centre_x),
        "positions": [round_position(position_data) for position_data in playground["positions"]],
        "threshold_steps": [
            {**step, "fits": _round_fits(step["fits"], centre_x)}
            for step in playground["threshold_steps"]
        ],
        "group_columns": [
            (round_to_step(x_offset, rounding_step), row_count)
            for x_offset, row_count in playground["group_columns"]
        ],
    }


def _round_manual_fit(manual_fit: ManualFitData, rounding_step: float) -> ManualFitData:
    return {
        **manual_fit,
        "view": _round_view(manual_fit["view"], rounding_step),
        "pivots": [(round_to_step(x, rounding_step), text) for x, text in manual_fit["pivots"]],
        "slopes": [
            (round_significant(slope, COEFFICIENT_DIGITS), text)
            for slope, text in manual_fit["slopes"]
        ],
        "pivot_logit": round(manual_fit["pivot_logit"], COEFFICIENT_DIGITS),
    }


def _round_view(view_data: ViewData, rounding_step: float) -> ViewData:
    return {
        **view_data,
        "x_min": round_to_step(view_data["x_min"], rounding_step),
        "x_max": round_to_step(view_data["x_max"], rounding_step),
        "dot_plots": [
            _round_dot_plot(dot_plot, rounding_step) for dot_plot in view_data["dot_plots"]
        ],
    }


def _round_dot_plot(dot_plot: DotPlotData, rounding_step: float) -> DotPlotData:
    return {
        **dot_plot,
        "bin_width": round_significant(dot_plot["bin_width"], 3),
        "columns": [
            [
                (round_to_step(x, rounding_step), row_count, first_rank)
                for x, row_count, first_rank in marker_columns
            ]
            for marker_columns in dot_plot["columns"]
        ],
    }


def _round_fits(fits: FitsData, centre_x: float) -> FitsData:
    return {
        **fits,
        "line": _round_model(fits["line"], centre_x),
        "sigmoid": _round_model(fits["sigmoid"], centre_x),
    }


def _round_model(model: ModelData, centre_x: float) -> ModelData:
    value_at_centre = model["value_at_centre"] + model["slope"] * (centre_x - model["centre"])
    return {
        **model,
        "centre": centre_x,
        "value_at_centre": round(value_at_centre, COEFFICIENT_DIGITS),
        "slope": round_significant(model["slope"], COEFFICIENT_DIGITS),
    }

"""`FigureData` for the handout's linear fit, outlier refit, logistic fit and loss curves."""

import numpy as np

from analysis.binary.findings import BinaryFindings
from analysis.models.dataset import Dataset
from analysis.models.losses import compute_cross_entropy, compute_squared_error
from analysis.models.regression import DEFAULT_THRESHOLD, BinaryModel
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.exports.handout.figure_builder import HEIGHT, WIDTH, FigureBuilder, FigureData
from why_sigmoid.exports.handout.figure_description import FigureDescriber
from why_sigmoid.exports.handout.text import HandoutText
from why_sigmoid.i18n.number_format import format_exact
from why_sigmoid.narration.script import Script
from why_sigmoid.views import compute_close_up_view, compute_near_view, far_view

MAX_LOSS_TICK = 4
MAX_OUTLIER_MARKER_COUNT = 3
"""A larger outlier group is drawn in the dot plot, inside a frame."""
MAX_BLOCK_ROW_COUNT = 200
"""Up to this many outliers at one x form a block, since one stack would flatten the others."""


def build_figures(script: Script[BinaryFindings], text: HandoutText) -> dict[str, FigureData]:
    """Return each section's figure by section name."""
    figures = {
        "walls": _build_line_figure(script, text),
        "sigmoid": _build_sigmoid_figure(script, text),
        "loss": _build_loss_figure(script, text),
    }
    if script.claims["has_outlier"]:
        figures["outlier"] = _build_outlier_figure(script, text)
    return figures


def _build_line_figure(script: Script[BinaryFindings], text: HandoutText) -> FigureData:
    findings = script.findings
    figure = _create_dataset_figure(script, compute_near_view(findings), findings.dataset)
    line = findings.fits.without_outlier.linear
    for label in 1, 0:
        figure.add_legend_entry(f"class-{label}", script.nouns.classes[label])
    figure.add_model("bold", line, script.format_text("labels.line"))
    figure.add_boundary("thin", line, _format_boundary(script, line))
    probe_x = findings.line.comparison_probe
    if (
        script.claims["probes_outside"]
        and figure.view.contains_x(probe_x)
        and 0 < figure.map_y(line.evaluate(probe_x)) < HEIGHT
    ):
        figure.add_marker("probe", probe_x, line.evaluate(probe_x), 6)
        figure.add_legend_entry("probe", script.format_template("{telling_reading}"))
    describer = FigureDescriber(figure, script, text)
    describer.describe_dataset(findings.dataset)
    describer.describe_model(script.format_text("labels.line"), line)
    return figure.data


def _build_outlier_figure(script: Script[BinaryFindings], text: HandoutText) -> FigureData:
    findings, outlier = script.findings, script.findings.outlier
    axis_limits = (
        compute_close_up_view(findings) if script.claims["squeezed"] else far_view(findings)
    )
    is_block = (
        MAX_OUTLIER_MARKER_COUNT < len(outlier) <= MAX_BLOCK_ROW_COUNT
        and not script.claims["outliers_differ"]
    )
    is_visible = (axis_limits.x_min <= outlier.x) & (outlier.x <= axis_limits.x_max)
    is_group = len(outlier) > MAX_OUTLIER_MARKER_COUNT
    has_frame = is_group and is_visible.any()
    plotted_rows = (
        findings.dataset.with_group(outlier) if has_frame and not is_block else findings.dataset
    )
    figure = _create_dataset_figure(script, axis_limits, plotted_rows)
    legend_text = text.format_label("group") if is_group else script.format_text("labels.newcomer")
    if has_frame:
        block_width = figure.add_marker_block(outlier) if is_block else 0
        figure.add_group_frame(outlier, legend_text, block_width)
    else:
        for x in outlier.x[is_visible].tolist():
            figure.add_marker("outlier", x, outlier.label, 8)
        figure.add_legend_entry("outlier", legend_text * bool(is_visible.any()))
    x_margin = 6 / WIDTH * axis_limits.x_span
    for style_name, x, has_overflow in (
        ("overflow-left", axis_limits.x_min + x_margin, outlier.x[0] < axis_limits.x_min),
        ("overflow-right", axis_limits.x_max - x_margin, outlier.x[-1] > axis_limits.x_max),
    ):
        if has_overflow:
            figure.add_marker(style_name, x, outlier.label, 8)
            if not is_visible.any():
                figure.add_legend_entry(
                    style_name, text.format_label("off_chart", value=legend_text)
                )
    original_line, refitted_line = (
        findings.fits.without_outlier.linear,
        findings.fits.with_outlier.linear,
    )
    figure.add_model("dashed", original_line, script.format_text("labels.line"))
    figure.add_boundary("thin-dashed", original_line)
    figure.add_model("bold", refitted_line, text.format_label("refitted"))
    figure.add_boundary("thin", refitted_line)
    describer = FigureDescriber(figure, script, text)
    describer.describe_dataset(findings.dataset)
    describer.describe_outlier(legend_text)
    describer.describe_model(script.format_text("labels.line"), original_line)
    describer.describe_model(text.format_label("refitted"), refitted_line)
    return figure.data


def _build_sigmoid_figure(script: Script[BinaryFindings], text: HandoutText) -> FigureData:
    fits, bins = script.findings.fits.without_outlier, script.findings.comparison.bins
    figure = _create_dataset_figure(
        script, compute_near_view(script.findings), script.findings.dataset
    )
    figure.add_model("bold", fits.logistic, script.format_text("labels.sigmoid"))
    figure.add_model("dashed", fits.linear, script.format_text("labels.line"))
    figure.add_boundary("thin", fits.logistic, _format_boundary(script, fits.logistic))
    for comparison_bin in bins:
        figure.add_marker("bin", comparison_bin.mean_x, comparison_bin.positive_fraction, 4)
    describer = FigureDescriber(figure, script, text)
    describer.describe_dataset(script.findings.dataset)
    describer.describe_model(script.format_text("labels.sigmoid"), fits.logistic)
    describer.describe_model(script.format_text("labels.line"), fits.linear)
    if bins:
        figure.add_legend_entry("bin", text.format_label("shares"))
        points = [(item.mean_x, item.positive_fraction) for item in bins]
        describer.describe_fractions(text.format_label("shares"), points)
    return figure.data


def _build_loss_figure(script: Script[BinaryFindings], text: HandoutText) -> FigureData:
    axis_limits = AxisLimits(-0.12, 1.12, 0, MAX_LOSS_TICK + 0.2)
    figure = FigureBuilder(axis_limits, "p")
    figure.data.alt_sentences = [text.format_alt_text("losses")]
    figure.data.x_ticks = [
        (figure.map_x(p), script.format_value(format_exact(p))) for p in (0, 0.25, 0.5, 0.75, 1)
    ]
    figure.data.y_ticks = [(figure.map_y(loss), str(loss)) for loss in range(MAX_LOSS_TICK + 1)]
    figure.data.shaded_regions = [
        (0, 0, figure.map_x(0), HEIGHT),
        (figure.map_x(1), 0, WIDTH, HEIGHT),
    ]
    true_label_probabilities = np.geomspace(0.01, 1, 120)
    for style_name, label, compute_loss, key in (
        ("bold", 1, compute_cross_entropy, "labels.cross_entropy"),
        ("solid", 0, compute_cross_entropy, "labels.cross_entropy"),
        ("dashed", 1, compute_squared_error, "labels.squared_error"),
    ):
        figure.add_curve(
            style_name,
            true_label_probabilities if label else 1 - true_label_probabilities,
            compute_loss(true_label_probabilities),
            f"{script.format_text(key)}, y = {label}",
        )
    for wall_x in 0, 1:
        figure.add_curve(
            "wall", np.full(2, wall_x), np.array([axis_limits.y_min, axis_limits.y_max])
        )
    return figure.data


def _create_dataset_figure(
    script: Script[BinaryFindings], axis_limits: AxisLimits, dataset: Dataset
) -> FigureBuilder:
    """Return a figure with axes, the walls at 0 and 1, the threshold and a plot of `dataset`."""
    figure = FigureBuilder(axis_limits, script.nouns.feature)
    figure.add_x_ticks(script.formatter.format_exact)
    for style_name, y in ("wall", 0), ("dotted", DEFAULT_THRESHOLD), ("wall", 1):
        figure.data.y_ticks.append((figure.map_y(y), script.format_value(format_exact(y))))
        figure.add_curve(
            style_name, np.array([axis_limits.x_min, axis_limits.x_max]), np.full(2, y)
        )
    figure.data.shaded_regions = [
        (0, 0, WIDTH, figure.map_y(1)),
        (0, figure.map_y(0), WIDTH, HEIGHT),
    ]
    figure.add_dot_plot(dataset)
    return figure


def _format_boundary(script: Script[BinaryFindings], model: BinaryModel) -> str:
    if model.boundary is None:
        return ""
    boundary_text = script.formatter.format_computed(model.boundary)
    return f"{script.format_text('labels.boundary')} {boundary_text}"

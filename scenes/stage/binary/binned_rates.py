"""The fraction of positive rows in each bin of the feature."""

import numpy as np
from manim import ValueTracker

from analysis.binary.binning import Bin
from analysis.types import Floats
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.bezier_paths import (
    CIRCLE,
    build_rectangle,
    replicate_path,
    segments_to_path,
    stack_points,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX

DOT_RADIUS, CAP_HALF_WIDTH = 9 * PX, 16 * PX
"""The caps are wider than the dot, so an interval shorter than the dot is still visible."""


class BinnedRates(ShapeGroup):
    """A dot at each bin's positive rate, on an error bar for its confidence interval.

    `visible_bin_count` reveals them, and `band` highlights `active_bin_index`.
    """

    def __init__(self, chart: Chart, bins: list[Bin], class_label: str) -> None:
        super().__init__(chart)
        self.visible_bin_count, self.active_bin_index = ValueTracker(0), ValueTracker(0)
        colours, script = chart.colours, chart.script
        x, positive_rates = np.array(
            [(data_bin.mean_x, data_bin.positive_fraction) for data_bin in bins]
        ).T

        def build_dots(transform: DataTransform, visible_count: float) -> Floats:
            scaled_radii = DOT_RADIUS * np.clip(visible_count - np.arange(len(bins)), 0, 1)
            centres = np.column_stack([transform.map_x(x), transform.map_y(positive_rates)])
            return replicate_path(
                CIRCLE, centres[scaled_radii > 0], scaled_radii[scaled_radii > 0, None]
            )

        intervals = np.array([data_bin.confidence_interval for data_bin in bins])

        def compute_bar_segments(transform: DataTransform, visible_count: float) -> Floats:
            growth = np.clip(visible_count - np.arange(len(bins)), 0, 1)[:, None]
            end_rates = positive_rates[:, None] + growth * (intervals - positive_rates[:, None])
            end_x = np.column_stack([x, x])
            segments = stack_points(transform.map_x(end_x), transform.map_y(end_rates))
            return np.asarray(segments[growth[:, 0] > 0])

        def build_error_bars(transform: DataTransform, visible_count: float) -> Floats:
            bars = compute_bar_segments(transform, visible_count)
            cap_offsets = stack_points(np.array([-CAP_HALF_WIDTH, CAP_HALF_WIDTH]), np.zeros(2))
            caps = np.vstack([bars[:, :1], bars[:, 1:]]) + cap_offsets
            return segments_to_path(np.vstack([bars, caps]))

        def build_band(transform: DataTransform, active_index: float) -> Floats:
            edges = np.array([(data_bin.low, data_bin.high) for data_bin in bins]).T
            x_limits = (np.interp(active_index, np.arange(len(bins)), edge) for edge in edges)
            left, right = (transform.map_clamped(float(limit), 0.0)[0] for limit in x_limits)
            return build_rectangle(left, transform.box.bottom, right, transform.box.top)

        def get_active_bin() -> Bin:
            return bins[round(self.active_bin_index.get_value())]

        self.add_shape(
            build_error_bars,
            self.visible_bin_count,
            colour=colours.muted,
            stroke_width=3,
            z_offset=-0.5,
        )
        self.add_shape(
            build_dots, self.visible_bin_count, colour=colours.background, role="mark", z_offset=0.5
        )
        self.add_shape(
            build_dots,
            self.visible_bin_count,
            colour=colours.ink,
            stroke_width=4,
            role="mark",
            z_offset=0.6,
        )
        self.band = ShapeGroup(chart)
        self.band.add_shape(
            build_band, self.active_bin_index, colour=colours.ink, role="backdrop", opacity=0.1
        )
        self.note = Note(
            chart,
            lambda transform: transform.map_point(
                get_active_bin().mean_x, get_active_bin().positive_fraction
            ),
            build_value_row(
                lambda: script.format_text(
                    "labels.out_of",
                    part=get_active_bin().positive_count,
                    whole=len(get_active_bin().x),
                )
            ),
            NoteRow(class_label, colours.classes[1]),
            colour=colours.ink,
            direction=(1.3, -1 if script.claims["rises"] else 1),
        )

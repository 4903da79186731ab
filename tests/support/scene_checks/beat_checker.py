"""The state that the numeric checks of one chart share."""

from functools import cache

import numpy as np

from scenes.stage.binary.boundaries import ThresholdLine
from tests.support.scene_checks.expected_state import get_expected_state, rows_to_arrays


@cache
def _get_table_arrays(expected):
    return rows_to_arrays(expected.table_rows)


class BeatChecker:
    """Pairs a `ChartReader` with the expected state of its beat, and the table's `x` and `y`."""

    def __init__(self, context, chart, is_logistic_panel=False):
        self.chart, self.script, self.colours = chart, context.script, chart.colours
        self.key, self.is_beat_end = chart.snapshot.key, chart.snapshot.is_beat_end
        self.expected, self.is_logistic_panel = (
            get_expected_state(context, self.key),
            is_logistic_panel,
        )
        self.x, self.y = _get_table_arrays(get_expected_state(context, "walls.guess"))
        self.x_tolerance = 1e-6 * np.ptp(self.x)

    def find_curve_by_colour(self, colour):
        if colour == self.colours.sigmoid:
            return self.chart.sigmoid
        return None if colour in (self.colours.muted, self.colours.threshold) else self.chart.line

    @property
    def threshold(self):
        threshold_paths = self.chart.select_paths(ThresholdLine)
        return (
            self.chart.map_y(threshold_paths[0].box[1])
            if threshold_paths
            else float(self.expected.threshold)
        )

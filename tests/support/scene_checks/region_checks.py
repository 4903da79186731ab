"""Checks the tinted decision regions and the hatched strip against the drawn curves."""

import numpy as np
from pytest import approx

from scenes.stage.binary.regions import ChangedStrip, TintedRegions
from tests.support.scene_checks.beat_checker import BeatChecker
from tests.support.scene_checks.expected_state import evaluate_line

FIXED_RULE_BEATS = "threshold.baseline", "threshold.by_eye", "threshold.swap"


def read_x_intervals(chart, paths):
    return [tuple(chart.map_x(path.box[::2])) for path in paths]


def is_in_intervals(x, intervals):
    return sum(((low < x) & (x < high) for low, high in intervals), np.zeros(len(x))) > 0


class RegionChecker(BeatChecker):
    def run_checks(self):
        for tint_paths in self.chart.group_paths(TintedRegions):
            self.check_tints(tint_paths)
        if self.key.startswith("outlier.") or self.key == "question.hook_falls":
            self.check_changed_strip()

    def check_changed_strip(self):
        """The hatching must cover the x at which the drawn line's prediction differs from that of
        the line without the outlier, and no other.
        """
        chart, paths = self.chart, self.chart.select_paths(ChangedStrip)
        if not chart.line or not (paths or self.is_beat_end):
            return
        left, right = self.read_x_limits()
        grid_x = np.linspace(left, right, 502)[1:-1]
        was_positive = evaluate_line(self.expected.without_outlier.linear, grid_x) > 0.5 + 1e-9
        has_changed = was_positive != (chart.line.evaluate(grid_x) > self.threshold + 1e-9)
        intervals = [np.sort(chart.map_x(line[::3, 0])) for path in paths for line in path.curves]
        # A strip narrower than a pixel is not drawn, and can contain one grid point.
        mismatch_count = np.sum(is_in_intervals(grid_x, intervals) != has_changed)
        assert mismatch_count <= (not paths), "the hatching is not where the prediction changed"

    def read_x_limits(self):
        edges = np.ravel(read_x_intervals(self.chart, self.chart.select_paths(TintedRegions)))
        return edges.min(), edges.max()

    def check_tints(self, tint_paths):
        """Each tint must cover the x at which a drawn curve predicts its class, and no other."""
        chart = self.chart
        for path in tint_paths:
            assert chart.map_y(path.box[1::2]) == approx([0, 1], abs=1e-6)
        curves = [curve for curve in (chart.sigmoid, chart.line) if curve]
        if not curves and not self.is_beat_end:
            return
        left, right = self.read_x_limits()
        grid_x = np.linspace(left, right, 502)[1:-1]
        tinted_masks = [
            is_in_intervals(
                grid_x,
                read_x_intervals(chart, (path for path in tint_paths if path.colour == colour)),
            )
            for colour in self.colours.classes
        ]
        assert (tinted_masks[0] != tinted_masks[1]).all(), "the tints overlap or leave a gap"
        for curve in curves:
            assert left - self.x_tolerance < curve.x[0] < curve.x[-1] < right + self.x_tolerance
        predictions = [curve.evaluate(grid_x) > self.threshold + 1e-9 for curve in curves]
        predictions += [evaluate_line(rule, grid_x) > 0.5 for rule in self.list_fixed_rules()]
        # During an animation, the tints may belong to a model that is fading out.
        if self.is_beat_end:
            has_fixed_rule = self.key in FIXED_RULE_BEATS
            predictions = predictions[-1:] if has_fixed_rule else predictions[:1]
        assert any((prediction == tinted_masks[1]).all() for prediction in predictions), (
            "a tint is not where its class is predicted"
        )

    def list_fixed_rules(self):
        """Return the undrawn models whose tints may be visible. The beat's own is last."""
        if self.key.startswith("threshold.swap"):
            # Swapping the labels mirrors the drawn line, but changes no prediction.
            return [self.expected.baseline, self.expected.line]
        rules = []
        if self.key.startswith("threshold."):
            rules.append(self.expected.baseline)
            if self.key != "threshold.baseline" and self.script.claims["has_picked_boundary"]:
                rules.append(self.expected.manual_model)
        return rules

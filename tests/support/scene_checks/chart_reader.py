"""Recovers data from a captured chart: coordinates from its drawn ticks and walls, and numbers from
its text.

    chart = read_beat_end(capture_film("loans"), "loss.lever")  # or capture_beats("loss.lever")
    chart.line.evaluate(50), chart.read_boundaries(), chart.find_note_text("lever")
    chart.read_points(LeverArm, role="curve")  # any part, in data coordinates

`read_charts` does the same for the frames within a beat's animations.
"""

from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from scenes.stage.binary.axes import FeatureAxis
from scenes.stage.binary.boundaries import BoundaryMarker
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.walls import BrickWalls
from tests.support.scene_checks.drawn_text import join_text, parse_number_ranges, parse_numbers
from tests.support.scene_checks.layout_checks import (
    NOTE_CLASSES,
    find_wall_faces,
    group_by_ancestor,
)
from why_sigmoid.style.themes import THEMES


def split_subpaths(path):
    """Return the Bézier curves of `path` as one array of shape (count, 4, 2) per continuous
    subpath.
    """
    is_discontinuous = np.abs(path.curves[1:, 0] - path.curves[:-1, 3]).max(axis=1) > 1e-6
    return np.split(path.curves, np.flatnonzero(is_discontinuous) + 1)


class RecoveredCurve:
    """The points of a drawn curve in data coordinates, with the line or the logit `z` that fits
    them exactly, if any.
    """

    def __init__(self, x, y):
        sort_indices = np.argsort(x)
        self.x, self.y = x[sort_indices], y[sort_indices]
        self.line = _fit_exact_line(self.x, self.y, 1e-6)
        is_unsaturated = (self.y > 1e-5) & (self.y < 1 - 1e-5)
        is_bounded = (
            (self.y > -1e-9).all() and (self.y < 1 + 1e-9).all() and is_unsaturated.sum() > 5
        )
        self.z = (
            _fit_exact_line(self.x[is_unsaturated], logit(self.y[is_unsaturated]), 1e-5)
            if is_bounded
            else None
        )

    def evaluate(self, x):
        if self.z is not None:
            return expit(self.z(x))
        return np.interp(x, self.x, self.y) if self.line is None else self.line(x)

    def find_crossing(self, y_value):
        polynomial, y_value = (self.line, y_value) if self.z is None else (self.z, logit(y_value))
        return (polynomial - y_value).roots()[0]


def _fit_exact_line(x, y, tolerance):
    line = np.polynomial.Polynomial.fit(x, y, 1)
    return line if np.abs(line(x) - y).max() < tolerance else None


class ChartReader:
    """The visible paths of the `index`-th chart in one snapshot."""

    def __init__(self, snapshot, colours, index=0):
        self.snapshot, self.colours = snapshot, colours
        chart_id = find_chart_ids(snapshot)[index]
        self.paths = [path for path in snapshot.visible_paths if path.chart_id == chart_id]

    def select_paths(self, *part_classes, role=None):
        return [
            path
            for path in self.paths
            if path.find_ancestor(*part_classes) and role in (None, path.role)
        ]

    def group_paths(self, *part_classes):
        return group_by_ancestor(self.paths, *part_classes)

    @property
    def notes(self):
        return [
            [path for path in note if path.text]
            for note in self.group_paths(*NOTE_CLASSES)
            if join_text(note)
        ]

    def find_note_text(self, substring):
        """Return the text of the only note that contains `substring`."""
        (match,) = (text for text in map(join_text, self.notes) if substring in text)
        return match

    def fit_axis_scale(self, axis_class):
        """Return the map from pixels to values, fitted to the ticks and their labels, or `None` if
        there are too few.
        """
        axis_labels = self.select_paths(axis_class, role="text")
        tick_marks = [
            curve
            for path in self.select_paths(axis_class, role="guide")
            for curve in path.curves
            if curve[0, 0] == curve[3, 0]
        ]
        if len(tick_marks) < 2 or sum(
            bool(parse_number_ranges(label.text)) for label in axis_labels
        ) < len(tick_marks):
            return None
        pixel_coordinates = np.array([tick_mark[0, 0] for tick_mark in tick_marks])
        tick_labels = (
            min(axis_labels, key=lambda path: np.hypot(*(path.centre - tick[3] + (0, 20))))
            for tick in tick_marks
        )
        tick_values = np.array([parse_number_ranges(label.text)[0][0] for label in tick_labels])
        axis_scale = _fit_exact_line(pixel_coordinates, tick_values, 1e-6 * np.ptp(tick_values))
        assert axis_scale is not None, f"the ticks {tick_values} are not evenly spaced"
        return axis_scale

    @cached_property
    def map_x(self):
        return self.fit_axis_scale(FeatureAxis)

    @cached_property
    def walls(self):
        return sorted(find_wall_faces(self.paths), key=lambda wall_face: wall_face.box[1])

    def map_y(self, pixel_coordinates):
        lower_wall_y, upper_wall_y = (wall_face.box[1] for wall_face in self.walls)
        return (pixel_coordinates - lower_wall_y) / (upper_wall_y - lower_wall_y)

    def map_point(self, pixel_coordinates):
        return self.map_x(pixel_coordinates[..., 0]), self.map_y(pixel_coordinates[..., 1])

    @property
    def has_scales(self):
        return self.map_x is not None and len(self.walls) == 2

    @cached_property
    def curves(self):
        """The recovered curves, keyed by their colour within [0, 1]."""
        return {
            part_paths[0].colour: RecoveredCurve(
                *self.map_point(np.concatenate([path.endpoints for path in part_paths]))
            )
            for part_paths in self.group_paths(ModelCurve)
        }

    @property
    def line(self):
        return self.curves.get(self.colours.line)

    @property
    def sigmoid(self):
        return self.curves.get(self.colours.sigmoid)

    def read_points(self, part_class, role=None):
        """Return an array of shape (count, 2) for each non-text path of `part_class`: the start and
        end of each of its Bézier curves, in data coordinates.
        """
        return [
            np.column_stack(self.map_point(path.endpoints))
            for path in self.select_paths(part_class, role=role)
            if not path.text
        ]

    def read_marks(self, part_class):
        """Return an array of shape (count, 4) for the filled marks of `part_class`, sorted by label
        and then x. Its columns are x and y in data coordinates, the class label by colour, and 1
        for a diamond or else 0.
        """
        mark_arrays = [np.zeros((0, 4))]
        for path in self.select_paths(part_class, role="mark"):
            if not path.stroke_width:
                marks = path.curves.reshape(-1, 4, 4, 2)
                start_points, control_points, _, end_points = marks[:, 0].transpose(1, 0, 2)
                is_straight = (
                    np.abs(3 * (control_points - start_points) - (end_points - start_points)).max(
                        axis=1
                    )
                    < 1e-6
                )
                is_diamond = is_straight & (np.abs(end_points - start_points).min(axis=1) > 1e-6)
                label = np.full(len(marks), path.colour == self.colours.classes[1])
                centres = self.map_point(marks[:, :, 0].mean(axis=1))
                mark_arrays.append(np.column_stack([*centres, label, is_diamond]))
        marks = np.concatenate(mark_arrays)
        return marks[np.lexsort((marks[:, 0], marks[:, 2]))]

    def read_springs(self, part_class):
        """Return (x, start y, end y) for each spring of `part_class`, in data coordinates."""
        coils = [
            coil
            for path in self.select_paths(part_class, role="curve")
            for coil in split_subpaths(path)
        ]
        return [(*self.map_point(coil[0, 0]), self.map_y(coil[-1, 3, 1])) for coil in coils]

    def read_boundaries(self):
        return sorted(
            self.map_x(path.box[0])
            for path in self.select_paths(BoundaryMarker, role="curve")
            if path.stroke_width
        )


def fit_tick_label_scale(snapshot, axis_index):
    """Return the map from pixels to values, fitted to the tick labels of `axis_index` (0 for x, 1
    for y).

    Unlike `ChartReader`, this needs neither walls nor tick marks.
    """
    tick_labels = [
        path
        for path in snapshot.visible_paths
        if not path.is_bold and len(parse_numbers(path.text)) == 1
    ]
    axis_position = min(label.anchor[1 - axis_index] for label in tick_labels)
    tick_labels = [label for label in tick_labels if label.anchor[1 - axis_index] == axis_position]
    # The baseline of a y label is half a digit's height below its tick.
    pixel_coordinates = [
        label.anchor[axis_index] + axis_index * 0.35 * label.font_size for label in tick_labels
    ]
    return np.poly1d(
        np.polyfit(pixel_coordinates, [parse_numbers(label.text)[0] for label in tick_labels], 1)
    )


def find_chart_ids(snapshot):
    """Return the ids of the charts in `snapshot` that have walls or a feature axis, in
    scene order.
    """
    return list(
        dict.fromkeys(
            path.chart_id
            for path in snapshot.visible_paths
            if path.find_ancestor(BrickWalls, FeatureAxis)
        )
    )


def read_charts(capture, *beat_keys, is_beat_end=None):
    """Return a `ChartReader` for each snapshot of the beats `beat_keys` whose first chart has x and
    y scales. Unless `is_beat_end` is `None`, only snapshots with that value are read.
    """
    colours = THEMES[capture.context.theme]
    snapshots = (
        snapshot
        for snapshot in capture.select_snapshots(*beat_keys)
        if is_beat_end in (None, snapshot.is_beat_end) and find_chart_ids(snapshot)
    )
    return [
        chart
        for chart in (ChartReader(snapshot, colours) for snapshot in snapshots)
        if chart.has_scales
    ]


def read_beat_end(capture, key, index=0):
    """Return a reader of the `index`-th chart in the last frame of the beat `key`."""
    return ChartReader(capture.beat_ends[key], THEMES[capture.context.theme], index)

"""Layout checks on captured points, independent of the geometry code in `scenes.stage`."""

import re
from collections import defaultdict

import numpy as np

from scenes.stage.binary.axes import FeatureAxis
from scenes.stage.binary.boundaries import BoundaryMarker
from scenes.stage.binary.marks import RowMarks
from scenes.stage.binary.regions import RegionName
from scenes.stage.core.annotations import Note
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.walls import BrickWalls
from scenes.stage.readouts import Score

NOTE_CLASSES = Note, RegionName, Score
MIN_FONT_SIZE = 28
MARGIN_FRACTION = 0.03
MAX_READOUTS = 3
MAX_NOTE_DISTANCE, MAX_LEADER_DISTANCE = 70, 200
"""The maximum distance in pixels from a boundary to its value, without and with a leader line."""
MIN_MARK_WIDTH = 2
"""Marks narrower than this many pixels merge into bars."""


def sample_path(path):
    """Return points along `path` as an array of shape (count, 2), in pixels, about 6 apart."""
    curve_lengths = np.abs(np.diff(path.curves, axis=1)).sum(axis=1).max(axis=1)
    sample_counts = np.ceil(curve_lengths / 6).astype(int) + 2
    curve_indices = np.repeat(np.arange(len(sample_counts)), sample_counts)
    t = (
        (np.arange(len(curve_indices)) - (sample_counts.cumsum() - sample_counts)[curve_indices])
        / (sample_counts[curve_indices] - 1)
    )[:, None]
    p0, p1, p2, p3 = path.curves[curve_indices].transpose(1, 0, 2)
    return (1 - t) ** 3 * p0 + 3 * t * (1 - t) ** 2 * p1 + 3 * t**2 * (1 - t) * p2 + t**3 * p3


def boxes_overlap(boxes, box):
    return ((boxes[..., :2] < box[..., 2:]) & (boxes[..., 2:] > box[..., :2])).all(axis=-1)


def group_by_ancestor(paths, *ancestor_classes):
    """Return `paths` as one list per innermost ancestor whose type is in `ancestor_classes`. Paths
    with no such ancestor are omitted.
    """
    paths_by_ancestor = defaultdict(list)
    for path in paths:
        if ancestor_id := path.find_ancestor(*ancestor_classes):
            paths_by_ancestor[ancestor_id].append(path)
    return list(paths_by_ancestor.values())


def find_text_violations(snapshot, frame_size):
    text_paths = [path for path in snapshot.visible_paths if path.text]
    boxes, margins = (
        np.array([text.box for text in text_paths]).reshape(-1, 4),
        MARGIN_FRACTION * np.array(frame_size),
    )
    for text in text_paths:
        if text.font_size < MIN_FONT_SIZE - 1e-6:
            yield f"{text.text!r} is {text.font_size:.1f} px"
    for index in np.flatnonzero(
        np.hstack([boxes[:, :2] < margins, boxes[:, 2:] > frame_size - margins]).any(axis=1)
    ):
        yield f"{text_paths[index].text!r} is in the margin"
    for first_index, second_index in np.argwhere(np.tril(boxes_overlap(boxes[:, None], boxes), -1)):
        if _intersects_text(text_paths[first_index], text_paths[second_index]) and _intersects_text(
            text_paths[second_index], text_paths[first_index]
        ):
            yield f"{text_paths[first_index].text!r} crosses {text_paths[second_index].text!r}"
    for path in snapshot.visible_paths:
        if path.role in ("mark", "curve"):
            for index in np.flatnonzero(
                boxes_overlap(boxes, path.box + _compute_stroke_padding(path))
            ):
                if _intersects_text(path, text_paths[index]):
                    part_name = path.part_class.__name__
                    yield f"{text_paths[index].text!r} crosses a {path.role} of {part_name}"


def _compute_stroke_padding(path):
    return path.stroke_width / 2 * np.array([-1, -1, 1, 1])


def _intersects_text(path, text):
    """Return whether `path` enters the oriented bounding box of `text`."""
    points, text_points = sample_path(path), text.endpoints
    if path.text and boxes_overlap(np.tile(text.centre, 2), path.box) and path.direction == 1:
        return True
    inverse_rotation = np.conj(text.direction)
    points, text_points = (
        (unrotated_points @ (1, 1j) * inverse_rotation)[:, None].view(float)
        for unrotated_points in (points, text_points)
    )
    box = np.concatenate([text_points.min(axis=0), text_points.max(axis=0)])
    return boxes_overlap(np.hstack([points, points]) + _compute_stroke_padding(path), box).any()


def find_curve_violations(snapshot, frame_size):
    for path in snapshot.visible_paths:
        if not np.isfinite(path.curves).all():
            yield f"{path.part_class.__name__} has non-finite points"
        elif (
            path.role in ("mark", "curve")
            and ((path.box[:2] < 0) | (path.box[2:] > frame_size)).any()
        ):
            yield f"a {path.role} of {path.part_class.__name__} leaves the frame"
    for curve in group_by_ancestor(snapshot.visible_paths, ModelCurve):
        chart_paths = [
            path for path in snapshot.visible_paths if path.chart_id == curve[0].chart_id
        ]
        axis_heights = [
            path.box[3]
            for path in chart_paths
            if path.find_ancestor(FeatureAxis) and path.role == "guide"
        ]
        if axis_heights and (wall_faces := find_wall_faces(chart_paths)):
            # The chart's border is not drawn, so its x extent is that of the bricks and ticks.
            tick_paths = (
                path
                for path in chart_paths
                if path.find_ancestor(FeatureAxis) and path.role == "guide"
            )
            edge_boxes = [
                path.box
                for path in (
                    *tick_paths,
                    *(path for path in chart_paths if path.find_ancestor(BrickWalls)),
                )
            ]
            left_x, right_x = min(box[0] for box in edge_boxes), max(box[2] for box in edge_boxes)
            are_walls_intact = all(
                len(wall_face.curves) == 1 and np.ptp(wall_face.box[::2]) > right_x - left_x - 1
                for wall_face in wall_faces
            )
            for path in curve:
                is_outside = are_walls_intact and (
                    path.box[0] < left_x - 0.5 or path.box[2] > right_x + 0.5
                )
                if is_outside or path.box[1] < axis_heights[0] - 0.5:
                    yield "a curve leaves the chart"


def find_wall_faces(paths):
    """Return the horizontal stroked `paths` of `BrickWalls`, which are the walls' inner edges."""
    return [
        path
        for path in paths
        if path.find_ancestor(BrickWalls) and path.stroke_width and path.box[3] - path.box[1] < 1e-6
    ]


def find_note_violations(snapshot, frame_size):
    if not snapshot.is_beat_end:
        return
    for path in snapshot.visible_paths + snapshot.transparent_paths:
        if path.text and path.opacity < 0.99:
            yield f"{path.text!r} is left half faded"
    notes = group_by_ancestor(snapshot.visible_paths, *NOTE_CLASSES)
    readouts = [
        path.text for note in notes for path in note if path.is_bold and re.search(r"\d", path.text)
    ]
    if len(readouts) > MAX_READOUTS:
        yield f"there are {len(readouts)} readouts: {readouts}"
    for boundary_paths in group_by_ancestor(snapshot.visible_paths, BoundaryMarker):
        boundary_x = [
            path.box[0] for path in boundary_paths if path.role == "curve" and path.stroke_width
        ]
        text_boxes = np.array([path.box for path in boundary_paths if path.text])
        max_distance = (
            MAX_LEADER_DISTANCE
            if any(path.role == "guide" for path in boundary_paths)
            else MAX_NOTE_DISTANCE
        )
        if (
            boundary_x
            and max(text_boxes[:, 0].min() - boundary_x[0], boundary_x[0] - text_boxes[:, 2].max())
            > max_distance
        ):
            yield "a boundary's value is not beside it"


def find_row_violations(snapshot, frame_size):
    """Yield a message if, at a beat's end, the centre of a row's mark is occluded by a note's
    backdrop or by another mark wider than `MIN_MARK_WIDTH`.
    """
    if not snapshot.is_beat_end:
        return
    note_boxes = [
        path.box
        for path in snapshot.visible_paths
        if path.role == "backdrop" and path.find_ancestor(*NOTE_CLASSES)
    ]
    for mark_paths in group_by_ancestor(snapshot.visible_paths, RowMarks):
        corners = np.concatenate([path.curves[:, 0].reshape(-1, 4, 2) for path in mark_paths])
        boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)])
        centres = np.tile(corners.mean(axis=1), 2)
        is_covered = (
            boxes_overlap(centres[:, None], boxes) if len(boxes) > 1 else np.zeros((1, 1), bool)
        )
        np.fill_diagonal(is_covered, False)
        if is_covered[:, boxes[:, 2] - boxes[:, 0] > MIN_MARK_WIDTH].any():
            yield "a row is hidden under another"
        if any(boxes_overlap(centres, note_box).any() for note_box in note_boxes):
            yield "a row is hidden under a note"


LAYOUT_CHECKS = (
    find_text_violations,
    find_curve_violations,
    find_note_violations,
    find_row_violations,
)


def find_violations(snapshot, frame_size):
    return [
        violation
        for layout_check in LAYOUT_CHECKS
        for violation in layout_check(snapshot, frame_size)
    ]


def find_layout_violations(capture):
    """Return a message for each distinct layout violation in `capture`, naming the first snapshot
    that has it. Beat ends and animation frames are deduplicated separately.
    """
    violations = {}
    for snapshot in capture.snapshots:
        for violation in find_violations(snapshot, capture.frame_size):
            violations.setdefault((violation, snapshot.is_beat_end), f"{violation}, {snapshot}")
    return list(violations.values())

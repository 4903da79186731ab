"""Label placement: moves each note to free space in the scene's state at the end of a play."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from manim import Animation, Mobject, ScreenRectangle, ValueTracker

from analysis.types import Floats, Integers
from scenes.stage.core.annotations import Note
from scenes.stage.core.bezier_paths import clip_values
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import TextShape
from why_sigmoid.style.frame import PX, BoundingBox, Frame
from why_sigmoid.video.mobjects import compute_bounding_box, get_style_arrays

CELL_SIZE = 6 * PX
CLEARANCE = 8 * PX
OBSTACLE_COST = 4000 * PX
"""The cost of covering an occupied cell, expressed as the distance that a note would move to avoid
it.
"""
GUIDE_COST = 1.5 * PX
REGION_GUIDE_COST = 15 * PX
"""Replaces lower costs for a region's name, which is free to move anywhere in its region."""
OUTSIDE_REGION_COST = 2500 * PX
NEIGHBOUR_GAP, NEIGHBOUR_COST = 48 * PX, 3 * PX
"""The width and the cost per cell of the space on each side of a note. Text there could be read as
part of the note.
"""
HYSTERESIS = 50 * PX
"""A note moves only to a position whose cost is lower by at least this much."""
LATERAL_DRIFT_WEIGHT = 5
"""For a lateral note, the cost of moving away from its anchor relative to moving vertically."""


def compute_note_offsets(
    frame: Frame, mobjects: list[Mobject], animations: list[Animation]
) -> dict[Note, complex]:
    """Return each note's offset from its preferred centre, as x + iy in Manim units, chosen to
    avoid overlaps after `animations` have played on `mobjects`. Notes that are removed or are on a
    moved chart are omitted.
    """
    removed_ids = {
        id(member)
        for animation in _flatten_animations(animations)
        if animation.is_remover()
        for member in animation.mobject.get_family()
    }
    introduced_mobjects = [
        animation.mobject
        for animation in _flatten_animations(animations)
        if animation.is_introducer()
    ]
    root_mobjects: list[Any] = [*mobjects, *introduced_mobjects]
    family = {
        id(member): member
        for root in root_mobjects
        for member in root.get_family()
        if id(member) not in removed_ids
    }
    notes = [
        member
        for member in family.values()
        if isinstance(member, Note) and not member.chart.is_moved
    ]
    if not notes:
        return {}
    label_shape_ids = {id(member) for note in notes for member in note.label_shapes}
    with _preview_end_state(animations, family.values()):
        grid = OccupancyGrid(frame)
        for mobject_id, mobject in family.items():
            if mobject_id not in label_shape_ids:
                grid.add_obstacle(mobject)
        notes.sort(key=lambda note: note.priority, reverse=True)
        return {note: grid.place_note(note) for note in notes}


def _flatten_animations(animations: Iterable[Animation]) -> Iterator[Animation]:
    for animation in animations:
        yield from (
            _flatten_animations(animation.animations)
            if hasattr(animation, "animations")
            else [animation]
        )


@contextmanager
def _preview_end_state(animations: list[Animation], family: Iterable[Mobject]) -> Iterator[None]:
    """Set each animated tracker to its end value and redraw `family`. Restore both on exit."""
    start_values: list[tuple[Any, Any]] = []
    end_values: list[tuple[Any, Any]] = []
    for animation in _flatten_animations(animations):
        if isinstance(tracker := animation.mobject, ValueTracker):
            start_values.append((tracker, tracker.get_value()))
            animation.begin()
            animation.finish()
            end_values.append((tracker, tracker.get_value()))
            tracker.set_value(start_values[-1][1])

    def apply_values(tracker_values: list[tuple[Any, Any]]) -> None:
        for tracker, value in tracker_values:
            tracker.set_value(value)
        for shape in family:
            if isinstance(shape, Shape):
                shape.redraw()

    apply_values(end_values)
    yield
    apply_values(start_values)


class OccupancyGrid:
    """A grid over the frame that holds the cost of covering each cell."""

    def __init__(self, frame: Frame) -> None:
        self._origin = -np.array([frame.width, frame.height]) / 2
        self._costs = np.zeros(np.ceil(-2 * self._origin / CELL_SIZE).astype(int) + 1)

    def add_obstacle(self, mobject: Mobject) -> None:
        role = getattr(mobject, "role", "mark")
        if len(mobject.points) < 4 or role == "backdrop" or getattr(mobject, "is_hidden", False):
            return
        # The frame of a moving camera is an invisible rectangle around everything.
        if isinstance(mobject, ScreenRectangle) and not get_style_arrays(mobject):
            return
        if not isinstance(mobject, Shape):
            self._mark_occupied(compute_bounding_box(mobject.points))
        elif isinstance(mobject, TextShape) and mobject.is_horizontal:
            for box in mobject.collision_boxes:
                self._mark_occupied(BoundingBox(*box))
        else:
            columns, rows = self._to_cell_indices(
                (mobject.collision_boxes[:, :2] + mobject.collision_boxes[:, 2:]) / 2
            ).T
            cost = GUIDE_COST if role == "guide" else OBSTACLE_COST
            self._costs[columns, rows] = np.maximum(self._costs[columns, rows], cost)

    def place_note(self, note: Note) -> complex:
        """Return the offset of `note` from its preferred centre, as x + iy in Manim units. If it
        has text, mark the cells that it then covers as occupied.
        """
        box, preferred_centre = note.layout.box, note.compute_preferred_centre()
        box_size, centre = np.array([box.width, box.height]), np.array(box.centre)
        offset = complex(note.offset.get_value())
        is_unobstructed = (
            not offset and not self._get_costs(_build_padded_box(centre, box_size)).any()
        )
        if (
            not is_unobstructed
            and (better_centre := self._find_better_centre(note, box_size)) is not None
        ):
            centre, offset = better_centre, complex(*better_centre) - complex(*preferred_centre)
        if note.has_text:
            margin_size = box_size + np.array([2 * NEIGHBOUR_GAP, -2 * CLEARANCE])
            margin_costs = self._get_costs(_build_padded_box(centre, margin_size))
            np.maximum(margin_costs, NEIGHBOUR_COST, out=margin_costs)
            self._mark_occupied(_build_padded_box(centre, box_size))
        return offset

    def _find_better_centre(self, note: Note, box_size: Floats) -> Floats | None:
        """Return the (x, y) centre with the lowest cost for `note`, whose (width, height) is
        `box_size`, or `None` unless that lowers the current cost by more than `HYSTERESIS`.
        """
        current_centre = note.layout.box.centre
        bounds = note.chart.transform.box
        preferred_centre = note.compute_preferred_centre()
        column_count, row_count = np.ceil((box_size + 2 * CLEARANCE) / CELL_SIZE).astype(int)
        cell_costs = self._costs
        if note.get_region:
            cell_costs = np.maximum(cell_costs, REGION_GUIDE_COST * (cell_costs > 0))
        summed_area = np.pad(cell_costs.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        overlap_costs = (
            summed_area[column_count:, row_count:]
            - summed_area[:-column_count, row_count:]
            - summed_area[column_count:, :-row_count]
            + summed_area[:-column_count, :-row_count]
        )
        candidate_x = (
            self._origin[0] + (np.arange(overlap_costs.shape[0]) + column_count / 2) * CELL_SIZE
        )
        candidate_y = (
            self._origin[1] + (np.arange(overlap_costs.shape[1]) + row_count / 2) * CELL_SIZE
        )
        costs = overlap_costs + np.sqrt(
            (candidate_x[:, None] - preferred_centre[0]) ** 2
            + (candidate_y - preferred_centre[1]) ** 2
        )
        if note.is_lateral:
            anchor_distance = (
                np.abs(candidate_x - note.layout.anchor[0])
                - box_size[0] / 2
                - abs(note.get_anchor_direction()[0]) * note.gap
            )
            costs += LATERAL_DRIFT_WEIGHT * np.maximum(anchor_distance, 0)[:, None]
        if note.get_region:
            left, right = note.get_region()
            costs[(candidate_x < left) | (candidate_x > right)] += OUTSIDE_REGION_COST
        current_cost = costs[
            np.abs(candidate_x - current_centre[0]).argmin(),
            np.abs(candidate_y - current_centre[1]).argmin(),
        ]
        costs[
            np.abs(candidate_x - bounds.centre[0]) > (bounds.width - box_size[0] + CELL_SIZE) / 2
        ] = np.inf
        costs[
            :,
            np.abs(candidate_y - bounds.centre[1]) > (bounds.height - box_size[1] + CELL_SIZE) / 2,
        ] = np.inf
        column, row = np.unravel_index(costs.argmin(), costs.shape)
        return (
            np.array([candidate_x[column], candidate_y[row]])
            if costs[column, row] < current_cost - HYSTERESIS
            else None
        )

    def _mark_occupied(self, box: BoundingBox) -> None:
        self._get_costs(box)[:] = OBSTACLE_COST

    def _get_costs(self, box: BoundingBox) -> Floats:
        (left, bottom), (right, top) = self._to_cell_indices(np.array([box[:2], box[2:]]))
        return self._costs[left : right + 1, bottom : top + 1]

    def _to_cell_indices(self, points: Floats) -> Integers:
        max_indices = np.array(self._costs.shape) - 1.0
        return clip_values((points - self._origin) / CELL_SIZE, 0, max_indices).astype(int)


def _build_padded_box(centre: Floats, box_size: Floats) -> BoundingBox:
    return BoundingBox(*(centre - box_size / 2 - CLEARANCE), *(centre + box_size / 2 + CLEARANCE))

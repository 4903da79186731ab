"""Label occlusion: during an animation, text fades while it would overlap other text, a mark or a
curve.

The result depends only on the current frame, and no state is kept between frames.
"""

from typing import NamedTuple

import numpy as np
from manim import Mobject

from analysis.types import Floats
from scenes.stage.core.annotations import Note
from scenes.stage.core.easing import inverse_lerp
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import TextShape
from why_sigmoid.style.frame import PX, BoundingBox

HIDDEN_DISTANCE, VISIBLE_DISTANCE = 2 * PX, 10 * PX
OBSTACLE_ROLES = "text", "mark", "curve"
MIN_VISIBLE_OPACITY = 0.015


class _LabelGroup(NamedTuple):
    """Text shapes that fade together."""

    priority: tuple[float, ...]
    """Of two overlapping groups, the one with the lower priority fades."""
    text_shapes: list[TextShape]
    note: Note | None = None


def fade_occluded_labels(mobjects: list[Mobject]) -> None:
    """Fade the notes and the partly transparent text in `mobjects` that overlap another shape.

    Of two labels, the one with the lower opacity, and then the lower priority, fades.
    """
    shapes = [
        mobject
        for mobject in mobjects
        if isinstance(mobject, Shape) and mobject.clear_occlusion().role in OBSTACLE_ROLES
    ]
    moved_charts = [chart for chart in {shape.chart for shape in shapes} if chart.is_moved]
    visible_shapes = {
        shape: None for shape in shapes if shape.opacity and shape.chart not in moved_charts
    }
    label_groups = []

    def extract_visible(candidate_texts: list[TextShape]) -> list[TextShape]:
        visible_texts = [
            text for text in candidate_texts if text in visible_shapes and not text.is_hidden
        ]
        for text in visible_texts:
            del visible_shapes[text]
        return visible_texts

    for note in mobjects:
        if isinstance(note, Note) and (visible_texts := extract_visible(note.text_shapes)):
            label_groups.append(
                _LabelGroup(
                    (max(text.opacity for text in visible_texts), *note.priority),
                    visible_texts,
                    note,
                )
            )
    fading_texts = [
        shape
        for shape in visible_shapes
        if isinstance(shape, TextShape) and shape.opacity < 1 and shape.is_horizontal
    ]
    label_groups += (
        _LabelGroup((text.opacity, 2), [text]) for text in extract_visible(fading_texts)
    )
    if not label_groups:
        return
    obstacles = [(shape, shape.bounds) for shape in visible_shapes if not shape.is_hidden]
    for group in sorted(label_groups, key=lambda group: group.priority, reverse=True):
        visibility = _compute_visibility(group, obstacles)
        for shape in group.note.label_shapes if group.note else group.text_shapes:
            shape.apply_occlusion(visibility)
        obstacles += ((text, text.bounds) for text in group.text_shapes)


def _compute_visibility(group: _LabelGroup, obstacles: list[tuple[Shape, BoundingBox]]) -> float:
    """Return the opacity factor of `group`: 0 if it touches one of `obstacles`, rising to 1 at
    `VISIBLE_DISTANCE`.
    """
    lefts, bottoms, rights, tops = zip(*(text.bounds for text in group.text_shapes), strict=True)
    left, bottom = min(lefts) - VISIBLE_DISTANCE, min(bottoms) - VISIBLE_DISTANCE
    right, top, visibility = max(rights) + VISIBLE_DISTANCE, max(tops) + VISIBLE_DISTANCE, 1.0
    for shape, box in obstacles:
        if box.left < right and left < box.right and box.bottom < top and bottom < box.top:
            x0, y0, x1, y1 = shape.collision_boxes.T
            nearby_boxes = shape.collision_boxes[
                (x0 < right) & (left < x1) & (y0 < top) & (bottom < y1)
            ]
            if len(nearby_boxes):
                gap = min(
                    float(_compute_box_distances(text.collision_boxes, nearby_boxes).min())
                    for text in group.text_shapes
                )
                proximity = inverse_lerp(gap, VISIBLE_DISTANCE, HIDDEN_DISTANCE)
                obstacle_weight = inverse_lerp(shape.opacity, 0, MIN_VISIBLE_OPACITY)
                visibility = min(visibility, 1 - proximity * obstacle_weight)
    return visibility


def _compute_box_distances(boxes: Floats, other_boxes: Floats) -> Floats:
    """Return the Chebyshev distance of each pair, with shape (len(boxes), len(other_boxes)). It is
    negative for an overlap.
    """
    axis_distances = np.maximum(
        boxes[:, None, :2] - other_boxes[:, 2:], other_boxes[:, :2] - boxes[:, None, 2:]
    )
    return np.asarray(axis_distances.max(axis=2))

"""Inspection of a scene's mobjects: drawing order, bounding boxes, style and fingerprints."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from manim import Mobject, PMobject, Scene, VMobject
from manim.mobject.types.image_mobject import AbstractImageMobject

from why_sigmoid.style.frame import BoundingBox

DRAWABLE_TYPES = VMobject, PMobject, AbstractImageMobject
"""Other mobjects, such as a `ValueTracker`, may have points but are never drawn."""
BITMAP_STYLE_ATTRIBUTES = "pixel_array", "rgbas", "stroke_width", "resampling_algorithm"
STROKE_UNIT = 0.01
"""Scene units per unit of Manim's `stroke_width`."""


def list_drawable_mobjects(scene: Scene) -> list[Any]:
    """Return the drawable mobjects of `scene`, in the order in which Manim's camera draws them."""
    mobject_by_id: dict[int, Mobject] = {}
    pending_mobjects = [*scene.mobjects, *scene.foreground_mobjects][::-1]
    while pending_mobjects:
        mobject = pending_mobjects.pop()
        if mobject.submobjects:
            pending_mobjects += mobject.submobjects[::-1]
        if len(mobject.points) and isinstance(mobject, DRAWABLE_TYPES):
            mobject_by_id.pop(id(mobject), None)
            mobject_by_id[id(mobject)] = mobject
    return sorted(mobject_by_id.values(), key=lambda drawable_mobject: drawable_mobject.z_index)


def compute_bounding_box(points: Any) -> BoundingBox:
    """Return the bounding box of `points`, an array of shape (n, 2) or (n, 3).

    Uses `argmin` and `argmax`, which are several times faster than `min` and `max`.
    """
    x, y = points[:, 0].copy(), points[:, 1].copy()
    return BoundingBox(
        x.item(x.argmin()), y.item(y.argmin()), x.item(x.argmax()), y.item(y.argmax())
    )


def get_style_arrays(mobject: Any) -> list[Any]:
    """Return the arrays that determine how `mobject` is drawn, apart from its points.

    The list is empty if `mobject` is fully transparent.
    """
    if not isinstance(mobject, VMobject):
        return [
            np.asarray(getattr(mobject, name))
            for name in BITMAP_STYLE_ATTRIBUTES
            if name in vars(mobject)
        ]
    style_arrays: list[Any] = []
    strokes = (
        (mobject.background_stroke_width, mobject.background_stroke_rgbas),
        (mobject.stroke_width, mobject.stroke_rgbas),
    )
    if mobject.fill_rgbas[:, 3].any():
        style_arrays += [mobject.fill_rgbas]
    for layer_index, (stroke_width, colours) in enumerate(strokes):
        if stroke_width and colours[:, 3].any():
            stroke_style = (
                layer_index,
                stroke_width,
                mobject.joint_type.value,
                mobject.cap_style.value,
            )
            style_arrays += [np.array(stroke_style), colours]
    if style_arrays and mobject.background_image is not None:
        style_arrays += [np.frombuffer(str(mobject.background_image).encode(), np.uint8)]
    return style_arrays


def compute_fingerprint(mobjects: Iterable[Mobject]) -> str:
    """Return a SHA-256 hex digest of the points and style of the visible `mobjects`.

    Floats are quantised to 1e-4, so that rounding errors do not change the digest.
    """
    hasher = hashlib.sha256()
    for mobject in mobjects:
        if style_arrays := get_style_arrays(mobject):
            for values in mobject.points[:, :2], *style_arrays:
                # The offset keeps round values away from the quantisation boundaries.
                quantised_values = (
                    values if values.dtype == np.uint8 else np.floor(values * 1e4 + 0.4142)
                )
                hasher.update(quantised_values.tobytes())
    return hasher.hexdigest()

"""Incremental rasteriser: draws what Manim's camera would, repainting only dirty rectangles."""

import copy
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, NamedTuple

import cairo
import numpy as np
from manim import BLACK, Camera, Mobject, VMobject

from why_sigmoid.video.mobjects import compute_bounding_box, get_style_arrays
from why_sigmoid.video.renderers.transparency import (
    convert_alpha,
    is_background_patch,
    paint_background_patch,
)
from why_sigmoid.video.viewport import Viewport

MAX_MITRE_EXTENT = 5
"""Maximum extent of a mitre join beyond its vertex, in stroke widths."""
ENDPOINT_TOLERANCE = 1e-6
MIN_CURVES_FOR_MASK = 16
"""A path with fewer Bézier curves is rasterised as fast as its alpha mask is copied."""
RECT_OVERHEAD_PIXELS = 40_000
"""The fixed cost of repainting one more rectangle, as an equivalent area in pixels."""
STATIC_PAINT_COUNT = 2
"""Number of unchanged repaints after which a mobject is treated as static."""


class DirtyRect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def intersects(self, other: "DirtyRect") -> bool:
        overlaps_in_x = self.left < other.right and other.left < self.right
        return overlaps_in_x and self.top < other.bottom and other.top < self.bottom

    def union(self, other: "DirtyRect") -> "DirtyRect":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return DirtyRect(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)


@dataclass(slots=True)
class DisplayItem:
    mobject: Any
    point_bytes: bytes
    style: tuple[object, ...]
    matrix: cairo.Matrix
    """The transform from scene units to pixels."""
    rect: DirtyRect | None = None
    """Bounding rectangle in pixels, or `None` if the mobject is invisible."""
    path: cairo.Path | None = None
    paints: tuple[tuple[str, int], ...] = ()
    bitmap: cairo.ImageSurface | None = None
    """Rasterised pixels of an image or a point cloud."""
    alpha_mask: cairo.ImageSurface | None = None
    """Coverage of a static, single-colour mobject, reusable with any colour."""
    paint_count: int = 0


class Canvas:
    """Draws into the pixel array of `camera`, with premultiplied alpha."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._cairo_context = camera.get_cairo_context(camera.pixel_array)
        self._viewport = Viewport.from_camera(camera)
        self._matrix = self._viewport.build_matrix(camera.pixel_width, camera.pixel_height)
        self._overlay_matrix = self._matrix
        self._pixels = camera.pixel_array.view(np.uint32)[..., 0]
        self._display_list: dict[int, DisplayItem] = {}
        self._background: object = None
        self.has_removed_mobject = False
        """Whether the last `draw` erased a mobject that was visible."""

    def draw(self, mobjects: list[Mobject], overlays: Iterable[VMobject] = ()) -> list[DirtyRect]:
        """Draw `mobjects` and then `overlays`, and return the repainted rectangles.

        `overlays` are unaffected by the camera's movement.
        """
        camera, previous_items = self._camera, self._display_list
        if (viewport := Viewport.from_camera(camera)) != self._viewport:
            self._viewport = viewport
            self._matrix = viewport.build_matrix(camera.pixel_width, camera.pixel_height)
        current_items = {
            id(mobject): self._build_display_item(mobject, matrix, previous_items.get(id(mobject)))
            for layer, matrix in ((mobjects, self._matrix), (overlays, self._overlay_matrix))
            for mobject in layer
        }
        is_same_order = [key for key in previous_items if key in current_items] == [
            key for key in current_items if key in previous_items
        ]
        if is_same_order and self._background is camera.background:
            old_rects = [
                old_item.rect
                for key, old_item in previous_items.items()
                if current_items.get(key) is not old_item
            ]
            new_rects = [
                new_item.rect
                for key, new_item in current_items.items()
                if previous_items.get(key) is not new_item
            ]
            dirty_rects = _merge_rects(filter(None, old_rects + new_rects))
        else:
            dirty_rects = [DirtyRect(0, 0, camera.pixel_width, camera.pixel_height)]
            if self._background is not camera.background:
                self._background_pixels = _pack_background(
                    convert_alpha(camera.background, "RGBA", "RGBa")
                    if self._is_transparent
                    else camera.background
                )
        self.has_removed_mobject = any(
            old_item.rect and not (key in current_items and current_items[key].rect)
            for key, old_item in previous_items.items()
        )
        self._display_list, self._background = current_items, camera.background
        for rect in dirty_rects:
            self._repaint_rect(rect)
        return dirty_rects

    @property
    def _is_transparent(self) -> bool:
        return self._camera.background_opacity < 1

    def _build_display_item(
        self, mobject: Any, matrix: cairo.Matrix, previous_item: DisplayItem | None
    ) -> DisplayItem:
        is_vector = isinstance(mobject, VMobject) and mobject.background_image is None
        point_bytes = mobject.points.tobytes()
        style = (
            _get_vector_style(mobject)
            if is_vector
            else tuple(value_array.tobytes() for value_array in get_style_arrays(mobject))
        )
        unmoved_item = (
            previous_item
            if previous_item is not None
            and previous_item.matrix is matrix
            and previous_item.point_bytes == point_bytes
            else None
        )
        if unmoved_item and unmoved_item.style == style:
            return unmoved_item
        display_item = DisplayItem(mobject, point_bytes, style, matrix)
        if not is_vector:
            self._rasterise_bitmap(display_item)
        elif paints := _list_visible_paints(mobject):
            display_item.paints = paints
            is_recoloured = (
                unmoved_item
                and unmoved_item.paints == paints
                and unmoved_item.style[3:] == style[3:]
            )
            if unmoved_item and is_recoloured:
                return replace(unmoved_item, style=style)
            display_item.rect = self._compute_pixel_bounds(mobject, matrix)
        return display_item

    def _compute_pixel_bounds(self, mobject: VMobject, matrix: cairo.Matrix) -> DirtyRect | None:
        camera, (left, bottom, right, top) = self._camera, compute_bounding_box(mobject.points)
        if left == right and bottom == top and mobject.cap_style.name in ("AUTO", "BUTT"):
            return None
        stroke_width = max(mobject.stroke_width, mobject.background_stroke_width)
        is_round = mobject.joint_type.name == "ROUND"
        margin = (
            stroke_width * camera.cairo_line_width_multiple * (1 if is_round else MAX_MITRE_EXTENT)
        )
        left, top = matrix.transform_point(left - margin, top + margin)
        right, bottom = matrix.transform_point(right + margin, bottom - margin)
        left, right = max(left - 1, 0), min(right + 2, camera.pixel_width)
        top, bottom = max(top - 1, 0), min(bottom + 2, camera.pixel_height)
        is_visible = left + 1 <= right and top + 1 <= bottom
        return DirtyRect(int(left), int(top), int(right), int(bottom)) if is_visible else None

    def _repaint_rect(self, rect: DirtyRect) -> None:
        cairo_context = self._cairo_context
        region = np.s_[rect.top : rect.bottom, rect.left : rect.right]
        self._pixels[region] = self._background_pixels[region]
        cairo_context.identity_matrix()
        cairo_context.new_path()
        # Clip to one rectangle: Cairo fills paths far more slowly under a complex clip region.
        cairo_context.rectangle(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)
        cairo_context.clip()
        for display_item in self._display_list.values():
            if not display_item.rect or not display_item.rect.intersects(rect):
                continue
            display_item.paint_count += 1
            if (
                not display_item.alpha_mask
                and display_item.paint_count > STATIC_PAINT_COUNT
                and _is_maskable(display_item)
                and not self._is_transparent
            ):
                self._build_alpha_mask(display_item, display_item.rect)
            if display_item.bitmap:
                cairo_context.identity_matrix()
                cairo_context.set_source_surface(display_item.bitmap)
                cairo_context.paint()
            elif display_item.alpha_mask:
                red, green, blue, alpha = getattr(display_item.mobject, display_item.paints[0][0])[
                    0
                ].tolist()
                cairo_context.identity_matrix()
                # Manim's pixels are RGBA, where Cairo's are BGRA.
                cairo_context.set_source_rgba(blue, green, red, alpha)
                cairo_context.mask_surface(display_item.alpha_mask)
            else:
                self._paint_path(cairo_context, display_item, display_item.mobject)
        cairo_context.reset_clip()

    def _build_alpha_mask(self, display_item: DisplayItem, rect: DirtyRect) -> None:
        mask_size = rect.right - rect.left, rect.bottom - rect.top
        display_item.alpha_mask = cairo.ImageSurface(cairo.FORMAT_A8, *mask_size)
        display_item.alpha_mask.set_device_offset(-rect.left, -rect.top)
        opaque_copy = copy.copy(display_item.mobject)
        setattr(opaque_copy, display_item.paints[0][0], np.ones((1, 4)))
        self._paint_path(cairo.Context(display_item.alpha_mask), display_item, opaque_copy)

    def _paint_path(self, cairo_context: Any, display_item: DisplayItem, mobject: VMobject) -> None:
        cairo_context.set_matrix(display_item.matrix)
        cairo_context.new_path()
        if display_item.path:
            cairo_context.append_path(display_item.path)
        else:
            _append_bezier_path(
                cairo_context,
                mobject.points,
                any(paint_attribute != "fill_rgbas" for paint_attribute, _ in display_item.paints),
            )
            display_item.path = cairo_context.copy_path()
        for attribute_name, _ in display_item.paints:
            if self._is_transparent and is_background_patch(mobject, attribute_name, self._camera):
                paint_background_patch(cairo_context, mobject, attribute_name, self._camera)
            elif attribute_name == "fill_rgbas":
                self._camera.apply_fill(cairo_context, mobject)
            else:
                self._camera.apply_stroke(
                    cairo_context, mobject, background=attribute_name != "stroke_rgbas"
                )

    @cached_property
    def _bitmap_camera(self) -> Camera:
        return Camera(background_color=BLACK, background_opacity=0)

    def _rasterise_bitmap(self, display_item: DisplayItem) -> None:
        """Rasterise an image or a point cloud with Manim's camera, into `item.bitmap`."""
        layer_image = self._viewport.rasterise_mobject(self._bitmap_camera, display_item.mobject)
        if box := layer_image.getbbox():
            cropped_image, display_item.rect = (
                layer_image.crop(box).convert("RGBa"),
                DirtyRect(*box),
            )
            pixels = bytearray(cropped_image.tobytes())
            display_item.bitmap = cairo.ImageSurface.create_for_data(
                pixels, cairo.FORMAT_ARGB32, *cropped_image.size
            )
            display_item.bitmap.set_device_offset(-box[0], -box[1])


def _pack_background(background_pixels: Any) -> Any:
    """Return the RGBA array `background_pixels` as uint32 pixels of shape (height, width).

    If all rows are equal, the result is one broadcast row, which stays in the CPU cache.
    """
    pixels = np.ascontiguousarray(background_pixels).view(np.uint32)[..., 0]
    return (
        np.broadcast_to(pixels[0].copy(), pixels.shape) if (pixels == pixels[0]).all() else pixels
    )


def _list_visible_paints(mobject: VMobject) -> tuple[tuple[str, int], ...]:
    """Return (attribute name, colour count) for each visible fill or stroke of `mobject`.

    The pairs are in Manim's drawing order.
    """
    paints = (
        ("background_stroke_rgbas", mobject.background_stroke_width),
        ("fill_rgbas", True),
        ("stroke_rgbas", mobject.stroke_width),
    )
    alphas = (
        (attribute_name, getattr(mobject, attribute_name)[:, 3].tolist())
        for attribute_name, is_used in paints
        if is_used
    )
    return tuple(
        (attribute_name, len(paint_alphas))
        for attribute_name, paint_alphas in alphas
        if any(paint_alphas)
    )


def _is_maskable(display_item: DisplayItem) -> bool:
    is_single_colour = len(display_item.paints) == 1 and display_item.paints[0][1] == 1
    return is_single_colour and len(display_item.mobject.points) >= 4 * MIN_CURVES_FOR_MASK


def _merge_rects(rects: Iterable[DirtyRect]) -> list[DirtyRect]:
    """Return `rects`, with each pair replaced by its union where that is cheaper to repaint.

    A horizontal line and a vertical line therefore stay separate.
    """
    merged_rects: list[DirtyRect] = []
    for rect in sorted(set(rects), key=lambda rect: -rect.area):
        for other_rect in merged_rects.copy():
            if (
                union_rect := other_rect.union(rect)
            ).area < other_rect.area + rect.area + RECT_OVERHEAD_PIXELS:
                merged_rects.remove(other_rect)
                rect = union_rect
        merged_rects.append(rect)
    return merged_rects


def _get_vector_style(mobject: VMobject) -> tuple[object, ...]:
    return (
        mobject.fill_rgbas.tobytes(),
        mobject.stroke_rgbas.tobytes(),
        mobject.background_stroke_rgbas.tobytes(),
        mobject.stroke_width,
        mobject.background_stroke_width,
        mobject.joint_type,
        mobject.cap_style,
    )


def _append_bezier_path(cairo_context: Any, points: Any, is_stroked: bool) -> None:
    curve_count = len(points) // 4
    if not curve_count:
        return
    value_array = np.ascontiguousarray(points, float).reshape(-1)[: 12 * curve_count]
    endpoints = np.ndarray((curve_count, 4), complex, value_array, strides=(96, 24))[:, ::3]
    subpath_starts = (
        (abs(endpoints[1:, 0] - endpoints[:-1, 1]) > ENDPOINT_TOLERANCE).nonzero()[0] + 1
    ).tolist()
    # Iterating a memoryview yields Python floats faster than iterating an array.
    coordinates = value_array.data
    curve_calls = map(
        cairo_context.curve_to, *(coordinates[offset::12] for offset in (3, 4, 6, 7, 9, 10))
    )
    for start_index, stop_index in pairwise([0, *subpath_starts, curve_count]):
        cairo_context.move_to(coordinates[12 * start_index], coordinates[12 * start_index + 1])
        deque(islice(curve_calls, stop_index - start_index), 0)
        # A fill closes its subpaths implicitly.
        if (
            is_stroked
            and abs(endpoints.item(stop_index - 1, 1) - endpoints.item(start_index, 0))
            <= ENDPOINT_TOLERANCE
        ):
            cairo_context.close_path()

"""Draws the shapes of PDF pages, and extracts their text to be typeset as selectable text."""

import cmath
import io
from collections.abc import Iterator
from typing import Any

import cairo
import numpy as np
from manim import BLACK, Camera, VMobject

from analysis.types import Floats
from why_sigmoid.style.frame import PX, BoundingBox, Frame
from why_sigmoid.video.mobjects import (
    STROKE_UNIT,
    compute_bounding_box,
    get_style_arrays,
    list_drawable_mobjects,
)
from why_sigmoid.video.viewport import Viewport

LINE_JOINS = {"ROUND": cairo.LINE_JOIN_ROUND, "BEVEL": cairo.LINE_JOIN_BEVEL}
LINE_CAPS = {"ROUND": cairo.LINE_CAP_ROUND, "SQUARE": cairo.LINE_CAP_SQUARE}


class PdfPageWriter:
    """Writes the shapes of one page per scene state, as SVG: Typst embeds no PDF in PDF/UA.

    Text mobjects (which have typeset lines) and logos (which have `is_logo`) are reported instead
    of drawn.
    """

    def __init__(self, frame: Frame, points_per_unit: float) -> None:
        """`points_per_unit` is the number of PDF points per scene unit."""
        self.size = frame.width * points_per_unit, frame.height * points_per_unit
        self.svg_pages: list[bytes] = []
        self._frame_viewport = Viewport(0, 0, frame.width, frame.height)
        self._matrix = self._frame_viewport.build_matrix(*self.size)
        """The transform from scene units to PDF points, for the current page."""

    def add_page(self, scene: Any) -> dict[str, list[Any]]:
        """Draw `scene` as a new page, and return the elements that are left for Typst to draw.

        `"lines"` holds one dict per text line, and `"logos"` one (left, top, width, height) in PDF
        points per logo. Those that a moved camera crops are drawn instead.
        """
        lines, logos, svg_buffer = [], [], io.BytesIO()
        surface = cairo.SVGSurface(svg_buffer, *self.size)
        self._cairo_context = cairo.Context(surface)
        viewport = Viewport.from_camera(scene.camera)
        self._matrix = viewport.build_matrix(*self.size)
        if scene.camera.background_color.to_hex() != scene.colours.background.upper():
            self._cairo_context.set_source_rgb(*scene.camera.background_color.to_rgb())
            self._cairo_context.paint()
        has_camera_moved = viewport.quantise() != self._frame_viewport.quantise()
        caption_fraction = _compute_caption_fraction(scene)
        if has_camera_moved:
            self._cairo_context.rectangle(0, 0, self.size[0], self.size[1] * (1 - caption_fraction))
            self._cairo_context.clip()
        for mobject in filter(get_style_arrays, list_drawable_mobjects(scene)):
            box = compute_bounding_box(mobject.points)
            is_cropped = has_camera_moved and not viewport.contains(
                box, caption_fraction * viewport.height
            )
            if getattr(mobject, "is_logo", False) and not is_cropped:
                logos.append(_transform_box(box, self._matrix))
            elif not isinstance(mobject, VMobject) or mobject.background_image is not None:
                self._draw_bitmap(mobject, viewport)
            else:
                text_lines = [] if is_cropped else list(self._extract_text_lines(mobject))
                lines += text_lines
                if not text_lines or any(line["is_formula"] for line in text_lines):
                    self._draw_path(mobject)
        surface.finish()
        self.svg_pages.append(svg_buffer.getvalue())
        return {"lines": lines, "logos": logos}

    def to_page_rect(self, box: BoundingBox) -> tuple[float, ...]:
        """Convert `box` from scene units to (left, top, width, height) in PDF points.

        The origin is the page's top left corner. The result is independent of the camera.
        """
        return _transform_box(box, self._frame_viewport.build_matrix(*self.size))

    def _extract_text_lines(self, mobject: Any) -> Iterator[dict[str, Any]]:
        """Yield the text, position and style of each line of `mobject`.

        Yields nothing unless its points are a similarity transform of the lines' outlines.
        """
        lines = mobject.lines() if callable(getattr(mobject, "lines", None)) else []
        glyph_outlines = np.concatenate(
            [np.zeros((0, 4, 2)), *(line.build_path() for line in lines)]
        )
        original_points = glyph_outlines.reshape(-1, 2) @ (1, 1j)
        current_points = mobject.points[:, :2] @ (1, 1j)
        if len(original_points) != len(current_points):
            return
        (scaled_rotation, translation), *_ = np.linalg.lstsq(
            np.column_stack([original_points, np.ones(len(current_points))]), current_points
        )
        if np.abs(scaled_rotation * original_points + translation - current_points).max() > 1e-4:
            return
        is_outlined = any(line.is_formula for line in lines)
        rgba = mobject.fill_rgbas[0] * (1, 1, 1, not is_outlined)
        for line in lines:
            centre = complex(*line.position) + (0.5 - line.align) * line.width * line.direction
            centre = scaled_rotation * centre + translation
            yield {
                "words": line.text,
                "middle": self._matrix.transform_point(centre.real, centre.imag),
                "size": line.size * abs(scaled_rotation) * self._matrix.xx,
                "angle": -cmath.phase(scaled_rotation * line.direction),
                "bold": bool(line.is_bold),
                "is_formula": line.is_formula,
                "colour": "#" + (255 * rgba).round().astype(np.uint8).tobytes().hex(),
            }

    def _draw_path(self, mobject: VMobject) -> None:
        cairo_context = self._cairo_context
        cairo_context.set_matrix(self._matrix)
        cairo_context.new_path()
        start_point = end_point = None
        curves = mobject.points[:, :2].reshape(-1, 4, 2).round(5)
        # Only chart mobjects have a `role`. Any of them except text may encode a row's value.
        if getattr(mobject, "role", "text") != "text":
            curves = snap_subpaths(curves)
        for x, y, *control_points in curves.reshape(-1, 8).tolist():
            if end_point != [x, y]:
                cairo_context.move_to(x, y)
                start_point = [x, y]
            cairo_context.curve_to(*control_points)
            if (end_point := control_points[4:]) == start_point:
                cairo_context.close_path()
        cairo_context.set_line_join(LINE_JOINS.get(mobject.joint_type.name, cairo.LINE_JOIN_MITER))
        cairo_context.set_line_cap(LINE_CAPS.get(mobject.cap_style.name, cairo.LINE_CAP_BUTT))
        for stroke_width, colours in (
            (mobject.background_stroke_width, mobject.background_stroke_rgbas),
            (None, mobject.fill_rgbas),
            (mobject.stroke_width, mobject.stroke_rgbas),
        ):
            if stroke_width != 0 and colours[:, 3].any():
                cairo_context.set_source(_build_pattern(mobject, colours))
                cairo_context.set_line_width((stroke_width or 0) * STROKE_UNIT)
                (cairo_context.stroke_preserve if stroke_width else cairo_context.fill_preserve)()

    def _draw_bitmap(self, mobject: Any, viewport: Viewport) -> None:
        camera = Camera(background_color=BLACK, background_opacity=0)
        png_buffer = io.BytesIO()
        viewport.rasterise_mobject(camera, mobject).save(png_buffer, "png", compress_level=1)
        png_buffer.seek(0)
        scale_factor = self.size[0] / camera.pixel_width
        self._cairo_context.set_matrix(cairo.Matrix(scale_factor, 0, 0, scale_factor))
        self._cairo_context.set_source_surface(cairo.ImageSurface.create_from_png(png_buffer))
        self._cairo_context.paint()


def _compute_caption_fraction(scene: Any) -> float:
    """Return the fraction of the frame's height, from its bottom, that a page's caption needs."""
    if scene.context.captions == "none":
        return 0
    frame = scene.frame
    top_y = frame.caption_band.top if frame.has_caption_band else frame.safe_area.bottom
    return float(0.5 + top_y / frame.height)


def _transform_box(box: BoundingBox, matrix: cairo.Matrix) -> tuple[float, ...]:
    """Return the (left, top, width, height) of `box` under `matrix`, which inverts y."""
    corner = matrix.transform_point(box.left, box.top)
    return *corner, *matrix.transform_distance(box.width, -box.height)


def snap_subpaths(curves: Floats) -> Floats:
    """Round the centre and size of each subpath's bounding box to whole pixels at 1080p.

    `curves` holds cubic Béziers, with shape (count, 4, 2). Rounding each point would make circles
    and curves jagged, and rounding nothing would disclose each row's exact value.
    """
    if not len(curves):
        return curves
    is_start = np.append(True, (curves[1:, 0] != curves[:-1, 3]).any(axis=1))
    start_indices, subpath_index = np.flatnonzero(is_start), is_start.cumsum() - 1
    min_corner = np.minimum.reduceat(curves.min(axis=1), start_indices)[subpath_index, None]
    max_corner = np.maximum.reduceat(curves.max(axis=1), start_indices)[subpath_index, None]
    centre, subpath_size = (min_corner + max_corner) / 2, max_corner - min_corner
    # The bias keeps equal marks equal when their size is a whole number of pixels and a half.
    scale_factor = (
        np.round(subpath_size / PX + 0.01) * PX / np.where(subpath_size > 0, subpath_size, 1)
    )
    return np.asarray(np.round(centre / PX) * PX + (curves - centre) * scale_factor)


def _build_pattern(mobject: VMobject, colours: Any) -> cairo.Pattern:
    if len(colours) == 1:
        return cairo.SolidPattern(*colours[0])
    start_point, end_point = mobject.get_gradient_start_and_end_points()
    gradient = cairo.LinearGradient(start_point[0], start_point[1], end_point[0], end_point[1])
    for stop_offset, colour in zip(np.linspace(0, 1, len(colours)), colours, strict=True):
        gradient.add_color_stop_rgba(stop_offset, *colour)
    return gradient

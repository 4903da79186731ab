"""Transparent output (`manim -t`): premultiplied alpha, and shapes that imitate the background."""

from typing import Any

import cairo
import numpy as np
from manim import Camera, VMobject
from manim.camera.camera import CAP_STYLE_MAP, LINE_JOIN_MAP
from PIL import Image


def convert_alpha(pixels: Any, source_mode: str, target_mode: str) -> Any:
    """Convert `pixels` between Pillow's "RGBA" (straight) and "RGBa" (premultiplied) modes."""
    image = Image.frombytes(source_mode, pixels.shape[1::-1], pixels.tobytes())
    return np.array(image.convert(target_mode))


def is_background_patch(mobject: VMobject, attribute_name: str, camera: Camera) -> bool:
    """Return whether the paint `attribute_name` of `mobject` is the background or a tint of it.

    Only chart shapes and the caption band have a `role`. Other mobjects are drawn as by Manim.
    """
    role, rgbas = getattr(mobject, "role", None), getattr(mobject, attribute_name)
    return (
        role is not None
        and len(rgbas) == 1
        and (role == "backdrop" or np.allclose(rgbas[0, :3], camera.background_color.to_rgb()))
    )


def paint_background_patch(
    cairo_context: Any, mobject: VMobject, attribute_name: str, camera: Camera
) -> None:
    """Replace the pixels under the current path with a paint's most transparent equivalent.

    The replacement, composited over `camera.background_color`, has the colour of the paint
    `attribute_name` of `mobject`.
    """
    rgba, is_stroke = getattr(mobject, attribute_name)[0], attribute_name != "fill_rgbas"
    if is_stroke:
        cairo_context.set_line_width(mobject.stroke_width * camera.cairo_line_width_multiple)
        cairo_context.set_line_join(LINE_JOIN_MAP[mobject.joint_type])
        cairo_context.set_line_cap(CAP_STYLE_MAP[mobject.cap_style])
    colour, opacity, background = rgba[:3], rgba[3], camera.background_color.to_rgb()
    difference = colour - background
    max_difference = np.where(difference > 0, 1 - background, background)
    tint_alpha = (np.abs(difference) / np.maximum(max_difference, 1e-9)).max()
    alpha = tint_alpha + (1 - tint_alpha) * camera.background_opacity
    red, green, blue = background + difference / max(alpha, 1e-9)
    # Manim's pixels are RGBA, where Cairo's are BGRA.
    for operator, source_rgba in (
        (cairo.OPERATOR_DEST_OUT, (0, 0, 0, opacity)),
        (cairo.OPERATOR_ADD, (blue, green, red, alpha * opacity)),
    ):
        cairo_context.set_operator(operator)
        cairo_context.set_source_rgba(*source_rgba)
        (cairo_context.stroke_preserve if is_stroke else cairo_context.fill_preserve)()
    cairo_context.set_operator(cairo.OPERATOR_OVER)

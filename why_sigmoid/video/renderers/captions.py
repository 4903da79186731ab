"""Burned-in captions, as mobjects that are drawn over a scene without being added to it."""

from functools import lru_cache

import numpy as np
from manim import Polygon, VMobject

from why_sigmoid.style.frame import Frame
from why_sigmoid.style.typefaces import cache_by_typeface
from why_sigmoid.style.typesetting import typeset_text

LEADING = 1.2
BASELINE_OFFSET = 0.33
"""Distance from a line's vertical centre down to its baseline, in ems."""


@cache_by_typeface
def build_caption_mobjects(
    text: str, frame: Frame, text_colour: str, background_colour: str
) -> list[VMobject]:
    caption_band = frame.caption_band
    lines = [typeset_text(line, False) for line in text.splitlines() if line.strip()]
    mobjects = [_build_backdrop(frame, background_colour)]
    for index, line in enumerate(lines):
        font_size = min(
            frame.caption_font_size,
            caption_band.width
            / max(caption_band.width / 100, *(other_line.width for other_line in lines)),
        )
        baseline_y = BASELINE_OFFSET + LEADING * (index - (len(lines) - 1) / 2)
        points = (line.curves.reshape(-1, 2) - (line.width / 2, -baseline_y)) * (
            font_size,
            -font_size,
        )
        line_mobject = VMobject(fill_color=text_colour, fill_opacity=1, stroke_width=0)
        mobjects.append(
            line_mobject.set_points(np.pad(points + caption_band.centre, ((0, 0), (0, 1))))
        )
    return mobjects


@lru_cache(maxsize=1)
def _build_backdrop(frame: Frame, colour: str) -> VMobject:
    x, top_y, bottom_y = frame.width, frame.caption_band.top, -frame.height
    corners = (-x, top_y, 0), (x, top_y, 0), (x, bottom_y, 0), (-x, bottom_y, 0)
    return Polygon(*corners, color=colour, fill_opacity=1, stroke_width=0).set(role="backdrop")

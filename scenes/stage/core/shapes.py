"""Manim mobjects that redraw themselves from trackers.

A shape's path is a pure function of its trackers, so a readout cannot disagree with the geometry
that it measures, and no frame depends on earlier frames. Opacity is left to Manim, so every
animation works on a shape as on any other mobject.
"""

from collections.abc import Callable
from typing import Any, Literal, NotRequired, Self, TypedDict, Unpack

import numpy as np
from manim import CapStyleType, LineJointType, Mobject

from analysis.types import Floats
from scenes.stage.core.chart import Chart
from scenes.stage.core.linked import LinkedGroup, LinkedMobject
from scenes.stage.core.trackers import Source, make_getter
from why_sigmoid.style.frame import PX, BoundingBox
from why_sigmoid.style.themes import parse_hex_colour
from why_sigmoid.video.mobjects import STROKE_UNIT, compute_bounding_box

Role = Literal["text", "mark", "curve", "guide", "backdrop"]
"""Label placement avoids text, marks and curves, and also guides where space allows."""
Z_INDEX_BY_ROLE: dict[Role, int] = {
    "backdrop": -9,
    "guide": -7,
    "curve": -5,
    "mark": -3,
    "text": -1,
}
"""All are below Manim's default of 0, so that a user's mobjects are drawn on top."""
SAMPLE_SPACING = 6 * PX
DEGENERATE_PATH = np.zeros((1, 4, 2))
"""Replaces an empty path, because a shape without points would drop out of a running Transform."""


class ShapeStyle(TypedDict):
    """The keyword arguments of `Shape`."""

    colour: Source[str]
    stroke_width: NotRequired[float]
    role: NotRequired[Role]
    opacity: NotRequired[float]
    z_offset: NotRequired[float]


class Shape(LinkedMobject):
    """A single-colour path, rebuilt as `build_path(transform, *source_values)` on any change."""

    def __init__(
        self,
        chart: Chart,
        build_path: Callable[..., Floats],
        *sources: object,
        colour: Source[str],
        stroke_width: float = 0,
        role: Role = "curve",
        opacity: float = 1,
        z_offset: float = 0,
    ) -> None:
        """Stroke the path `stroke_width` pixels wide at 1080p, or fill it if that is 0.

        Each of `sources` is a tracker, a function or a constant. `z_offset` is added to the z-index
        of `role`.
        """
        super().__init__(
            fill_opacity=0 if stroke_width else opacity,
            stroke_opacity=opacity if stroke_width else 0,
            stroke_width=stroke_width * PX / STROKE_UNIT,
            joint_type=LineJointType.ROUND,
            cap_style=CapStyleType.BUTT,
            z_index=Z_INDEX_BY_ROLE[role] + z_offset,
        )
        self.chart, self.role, self._full_opacity = chart, role, opacity
        self._build_path = build_path
        self._source_getters = tuple(map(make_getter, sources))
        self._get_colour = make_getter(colour)
        self._current_inputs: tuple[Any, ...] = ()
        self._current_colour = ""
        self._occlusion_rgbas: tuple[Floats, Floats] | None = None
        self._cached_extents = _PathExtents(DEGENERATE_PATH[0], 0)
        self.redraw()
        self.add_updater(_redraw_shape)

    def update(self, dt: float = 0, recursive: bool = True) -> Self:
        """Redraw directly. Manim's `update` inspects each updater's signature, which is slower than
        most redraws.
        """
        if self.updating_suspended or self.submobjects or self.updaters != [_redraw_shape]:
            return super().update(dt, recursive)
        self.redraw()
        return self

    def redraw(self) -> None:
        if self._occlusion_rgbas:
            self.clear_occlusion()
        redraw_inputs = (
            self.chart.get_basis_key(),
            self.chart.transform,
            *[get_value() for get_value in self._source_getters],
        )
        if redraw_inputs != self._current_inputs:
            self._current_inputs, path = redraw_inputs, self._build_path(*redraw_inputs[1:])
            self.points = self.chart.map_to_scene(path if len(path) else DEGENERATE_PATH)
        if (colour := self._get_colour()) != self._current_colour:
            self._current_colour = colour
            self.fill_rgbas[:, :3] = self.stroke_rgbas[:, :3] = parse_hex_colour(colour)

    def interpolate(
        self, mobject1: Any, mobject2: Any, alpha: float, *args: Any, **kwargs: Any
    ) -> Self:
        """Interpolate between an animation's copies, and adopt their cached inputs along with their
        points.
        """
        source = mobject2 if alpha else mobject1
        self._current_inputs = getattr(source, "_current_inputs", ())
        self._current_colour = getattr(source, "_current_colour", "")
        return super().interpolate(mobject1, mobject2, alpha, *args, **kwargs)

    @property
    def is_hidden(self) -> bool:
        return self._get_extents().is_hidden

    @property
    def opacity(self) -> float:
        return float((self.stroke_rgbas if self.stroke_width else self.fill_rgbas).item(3))

    @property
    def bounds(self) -> BoundingBox:
        return self._get_extents().bounds

    @property
    def collision_boxes(self) -> Floats:
        """Small boxes whose union covers the path, as rows of (left, bottom, right, top)."""
        extents = self._get_extents()
        if extents.collision_boxes is None:
            extents.collision_boxes = self._compute_collision_boxes()
        return extents.collision_boxes

    def apply_occlusion(self, visibility: float) -> None:
        """Multiply the opacity by `visibility` until the next redraw."""
        if visibility < 1:
            rgbas = getattr(self.clear_occlusion(), self._rgbas_attribute)
            self._occlusion_rgbas = rgbas, rgbas * (1, 1, 1, visibility)
            setattr(self, self._rgbas_attribute, self._occlusion_rgbas[1])

    def clear_occlusion(self) -> Self:
        # Restore the array only if no animation has replaced it since `apply_occlusion`.
        if (
            self._occlusion_rgbas
            and getattr(self, self._rgbas_attribute) is self._occlusion_rgbas[1]
        ):
            setattr(self, self._rgbas_attribute, self._occlusion_rgbas[0])
        self._occlusion_rgbas = None
        return self

    def set_opacity(self, opacity: float, family: bool = True) -> Self:
        """Set the opacity of the stroke or of the fill. Manim's method sets both, which would fill
        an open curve.
        """
        getattr(self, self._rgbas_attribute)[:, 3] = opacity * self._full_opacity
        return self

    @property
    def _rgbas_attribute(self) -> str:
        return "stroke_rgbas" if self.stroke_width else "fill_rgbas"

    def _compute_collision_boxes(self) -> Floats:
        curves = self.points[:, :2].reshape(-1, 4, 2)
        half_stroke = self.stroke_width * STROKE_UNIT / 2
        points = _sample_path(curves[(curves != curves[:, :1]).any(axis=(1, 2))])
        return np.concatenate([points - half_stroke, points + half_stroke], axis=1)

    def _get_extents(self) -> "_PathExtents":
        if self._cached_extents.points is not self.points:
            self._cached_extents = _PathExtents(self.points, self.stroke_width * STROKE_UNIT / 2)
        return self._cached_extents


class _PathExtents:
    """The bounds of one array of points, cached until the shape replaces that array."""

    def __init__(self, points: Floats, half_stroke: float) -> None:
        self.points, (left, bottom, right, top) = points, compute_bounding_box(points)
        self.is_hidden = left == right and bottom == top
        self.bounds = BoundingBox(
            left - half_stroke, bottom - half_stroke, right + half_stroke, top + half_stroke
        )
        self.collision_boxes: Floats | None = None


def _sample_path(path: Floats) -> Floats:
    """Return points `SAMPLE_SPACING` apart on each curve's chord, plus its control points.

    The chord is an adequate approximation for short curves.
    """
    start_points, chords = path[:, 0], path[:, 3] - path[:, 0]
    sample_counts = np.minimum(np.hypot(*chords.T) // SAMPLE_SPACING, 1000).astype(int) + 1
    curve_indices = np.repeat(np.arange(len(path)), sample_counts)
    fractions = (
        np.arange(sample_counts.sum()) - (sample_counts.cumsum() - sample_counts)[curve_indices]
    ) / sample_counts[curve_indices]
    handles = path[:, 1:].reshape(-1, 2)
    return np.vstack(
        [start_points[curve_indices] + fractions[:, None] * chords[curve_indices], handles]
    )


def _redraw_shape(shape: Mobject) -> None:
    assert isinstance(shape, Shape)
    shape.redraw()


class ShapeGroup(LinkedGroup):
    """A group of shapes that share one chart."""

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart

    def add_shape(
        self, build_path: Callable[..., Floats], *sources: object, **style: Unpack[ShapeStyle]
    ) -> Shape:
        """Add a `Shape` with these arguments on the group's chart, and return it."""
        shape = Shape(self.chart, build_path, *sources, **style)
        self.add(shape)
        return shape

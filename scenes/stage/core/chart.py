"""The base class of charts: axis limits mapped to a box, movable and scalable like any mobject."""

from typing import Generic

import numpy as np
from manim import Mobject, VMobject
from manim.typing import Point3D

from analysis.kinds import FindingsT
from analysis.types import Floats
from scenes.stage.core.linked import LinkedGroup
from scenes.stage.core.trackers import ObjectTracker
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.narration.script import Script
from why_sigmoid.style.frame import PX, BoundingBox, Frame
from why_sigmoid.style.themes import Theme

HEADER_HEIGHT = 58 * PX
X_AXIS_HEIGHT = 82 * PX
"""The space reserved below a chart for its x axis."""
IDENTITY_BASIS = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0]])
IDENTITY_BASIS_BYTES = IDENTITY_BASIS.tobytes()


class Chart(LinkedGroup, Generic[FindingsT]):
    """Base class of charts, which converts data coordinates to scene coordinates.

    The tracker `view` holds the axis limits in data units, and the tracker `box` holds the plot
    area in scene units. Animating either one redraws every part of the chart.
    """

    has_note_backgrounds = True
    """Whether a note may hide guide lines with a rectangle in the background colour."""

    def __init__(
        self,
        script: Script[FindingsT],
        colours: Theme,
        frame: Frame,
        axis_limits: AxisLimits,
        gutter_width: float,
    ):
        """`gutter_width` is the space reserved on the left for the y-axis labels."""
        super().__init__()
        self.script = script
        self.colours = colours
        self.frame = frame
        self.gutter_width = gutter_width
        left, bottom, right, top = frame.content_area
        self.full_box = BoundingBox(
            left + gutter_width, bottom + X_AXIS_HEIGHT, right, top - HEADER_HEIGHT
        )
        self.view, self.box = ObjectTracker(axis_limits), ObjectTracker(self.full_box)
        self._transform = DataTransform(axis_limits, self.full_box)
        # The origin and both unit vectors. Manim transforms them with the rest of the group.
        self.basis = VMobject(stroke_width=0).set_points(IDENTITY_BASIS)
        self.add(self.basis)
        self.visible_parts: list[Mobject] = []
        """The parts that are on screen. Only a chapter maintains this list."""

    @property
    def transform(self) -> DataTransform:
        axis_limits, box = self.view.get_value(), self.box.get_value()
        if axis_limits is not self._transform.view or box is not self._transform.box:
            self._transform = DataTransform(axis_limits, box)
        return self._transform

    def c2p(self, x: float, y: float) -> Point3D:
        """Return the scene point at the data coordinates (`x`, `y`)."""
        point: Point3D = self.map_to_scene(np.array(self.transform.map_point(x, y)))[0]
        return point

    def get_basis_key(self) -> bytes:
        """Return a cache key that changes whenever the chart is moved, scaled or rotated."""
        return self.basis.points.tobytes()

    @property
    def is_moved(self) -> bool:
        return self.get_basis_key() != IDENTITY_BASIS_BYTES and not np.allclose(
            self.basis.points, IDENTITY_BASIS
        )

    def map_to_scene(self, path: Floats) -> Floats:
        """Return the 2D chart coordinates in `path` as scene points of shape (count, 3)."""
        if self.get_basis_key() == IDENTITY_BASIS_BYTES:
            points = np.zeros((path.size // 2, 3))
            points[:, 0], points[:, 1] = path.reshape(-1, 2).T
            return points
        origin, unit_points = self.basis.points[0], self.basis.points[1:3]
        return np.asarray(path.reshape(-1, 2) @ (unit_points - origin) + origin)

    def split_box(self, title_height: float) -> tuple[BoundingBox, BoundingBox]:
        """Return `full_box` split into two panels, each with `title_height` Manim units reserved
        above it: (upper, lower) in a portrait frame, and (left, right) otherwise.
        """
        left, bottom, right, top = self.full_box
        if self.frame.is_portrait:
            split_coordinate = (top + bottom) / 2
            upper_box = BoundingBox(
                left, split_coordinate + X_AXIS_HEIGHT / 2, right, top - title_height
            )
            return upper_box, BoundingBox(
                left, bottom, right, split_coordinate - X_AXIS_HEIGHT / 2 - title_height
            )
        split_coordinate, gap = (left + right) / 2, 44 * PX
        left_box = BoundingBox(left, bottom, split_coordinate - gap, top - title_height)
        return left_box, left_box._replace(left=split_coordinate + gap, right=right)

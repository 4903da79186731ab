"""The region of a scene that its camera shows. Only a `MovingCameraScene` changes it."""

from typing import NamedTuple

import cairo
import numpy as np
from manim import Camera, Mobject
from PIL import Image

from why_sigmoid.style.frame import BoundingBox


class Viewport(NamedTuple):
    """A rectangle in scene units."""

    centre_x: float
    centre_y: float
    width: float
    height: float

    @classmethod
    def from_camera(cls, camera: Camera) -> "Viewport":
        centre_x, centre_y = map(float, camera.frame_center[:2])
        return cls(centre_x, centre_y, float(camera.frame_width), float(camera.frame_height))

    def quantise(self) -> tuple[int, ...]:
        """Return the fields in units of 1e-6, so that rounding errors do not affect equality."""
        return tuple(round(value * 1e6) for value in self)

    def build_matrix(self, device_width: float, device_height: float) -> cairo.Matrix:
        """Return the transform from scene units to a surface whose origin is its top left."""
        x_scale, y_scale = device_width / self.width, device_height / self.height
        x_offset = device_width / 2 - self.centre_x * x_scale
        y_offset = device_height / 2 + self.centre_y * y_scale
        return cairo.Matrix(x_scale, 0, 0, -y_scale, x_offset, y_offset)

    def contains(self, box: BoundingBox, bottom_margin: float) -> bool:
        """Return whether `box` is inside, and above the lowest `bottom_margin` scene units."""
        return (
            self.centre_x - self.width / 2 <= box.left
            and box.right <= self.centre_x + self.width / 2
            and self.centre_y - self.height / 2 + bottom_margin <= box.bottom
            and box.top <= self.centre_y + self.height / 2
        )

    def rasterise_mobject(self, camera: Camera, mobject: Mobject) -> Image.Image:
        """Return an RGBA image of the viewport with only `mobject`, drawn by the spare `camera`."""
        # A cached context has the previous viewport's matrix.
        camera.reset().pixel_array_to_cairo_context.clear()
        camera.frame_center = np.array([self.centre_x, self.centre_y, 0])
        camera.frame_width, camera.frame_height = self.width, self.height
        camera.capture_mobjects([mobject], include_submobjects=False)
        return Image.fromarray(camera.pixel_array)

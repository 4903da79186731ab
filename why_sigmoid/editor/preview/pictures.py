"""A beat's last frame without its caption, and the images that are made from it."""

import io
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np
from manim import Camera
from PIL import Image

from why_sigmoid.style.frame import Frame
from why_sigmoid.video.renderers.canvas import Canvas
from why_sigmoid.video.renderers.captions import build_caption_mobjects
from why_sigmoid.video.shots import Shot

THUMBNAIL_REDUCTION = 4


@dataclass(frozen=True)
class Picture:
    unheld_shot: Shot
    """The beat's shot without its hold. A scripted beat's sentence may have changed since."""
    size: tuple[int, int]
    compressed_pixels: bytes
    """RGBA rows, compressed with zlib."""
    frame: Frame
    caption_colours: tuple[str, str]
    """The colours of the caption's text and backdrop."""

    @classmethod
    def from_scene(cls, scene: Any, unheld_shot: Shot) -> "Picture":
        camera = scene.renderer.camera
        return cls(
            unheld_shot,
            (camera.pixel_width, camera.pixel_height),
            zlib.compress(camera.pixel_array, 1),
            scene.frame,
            (scene.colours.ink, camera.background_color.to_hex()),
        )

    @cached_property
    def thumbnail(self) -> bytes:
        image = Image.frombytes(
            "RGB", self.size, zlib.decompress(self.compressed_pixels), "raw", "RGBX"
        )
        return _encode_png(image.reduce(THUMBNAIL_REDUCTION))

    def render_still(self, caption: str) -> bytes:
        """Return the frame with `caption`, in the active typeface, as a PNG file."""
        width, height = self.size
        camera = _create_camera(self.size, self.frame)
        pixels = np.frombuffer(zlib.decompress(self.compressed_pixels), np.uint8)
        camera.background = cast(Any, pixels.reshape(height, width, 4))
        # The context is cached with the camera, and the previous canvas changed its matrix.
        camera.pixel_array_to_cairo_context.clear()
        Canvas(camera).draw([*build_caption_mobjects(caption, self.frame, *self.caption_colours)])
        return _encode_png(
            Image.frombytes("RGB", self.size, camera.pixel_array.data, "raw", "RGBX")
        )


@lru_cache(maxsize=1)
def _create_camera(size: tuple[int, int], frame: Frame) -> Camera:
    return Camera(
        pixel_width=size[0],
        pixel_height=size[1],
        frame_width=frame.width,
        frame_height=frame.height,
    )


def _encode_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "png", compress_level=1)
    return buffer.getvalue()

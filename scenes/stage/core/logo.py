"""The lesson's logo, in the top right corner of the frame."""

import numpy as np
from manim import ImageMobject, config
from PIL import Image

from why_sigmoid.style.brand import Brand
from why_sigmoid.style.frame import PX, Frame

MAX_LOGO_HEIGHT, MAX_LOGO_WIDTH = 50 * PX, 230 * PX
LOGO_GAP = 30 * PX


class LogoImage(ImageMobject):
    """A bitmap aligned to the frame's pixel grid, so that it needs no resampling and is drawn only
    once.
    """

    is_logo = True

    def __init__(self, image: Image.Image, frame: Frame) -> None:
        super().__init__(np.array(image))
        pixel_size = frame.height / config.pixel_height
        right = (
            frame.safe_area.right + frame.width / 2
        ) // pixel_size * pixel_size - frame.width / 2
        unaligned_top = frame.safe_area.top - MAX_LOGO_HEIGHT / 2 + image.height * pixel_size / 2
        top = (unaligned_top + frame.height / 2) // pixel_size * pixel_size - frame.height / 2
        left, bottom = right - image.width * pixel_size, top - image.height * pixel_size
        self.points = np.array([(x, y, 0) for y in (top, bottom) for x in (left, right)])


def build_logo_images(brand: Brand, frame: Frame) -> list[LogoImage]:
    """Return a list with the logo of `brand`, or an empty list if it has none."""
    if not brand.logo:
        return []
    max_width, max_height = (
        length * config.pixel_height / frame.height for length in (MAX_LOGO_WIDTH, MAX_LOGO_HEIGHT)
    )
    return [
        LogoImage(brand.logo.render_image(brand.colours.background, max_width, max_height), frame)
    ]

"""The frame's size and regions, in Manim units with the origin at the frame's centre."""

import math
from dataclasses import dataclass
from typing import NamedTuple

SHORT_SIDE = 8.0
PX = SHORT_SIDE / 1080
"""One pixel of a 1080p frame, in either orientation."""
CAPTION_FONT_SIZE = 40 * PX
MIN_FONT_SIZE = 28 * PX


def compute_resolution(short_side: int, aspect_ratio: str | None) -> tuple[int, int]:
    """Return the even pixel width and height for `aspect_ratio`, which defaults to 16:9."""
    aspect_width, aspect_height = map(int, (aspect_ratio or "16:9").split(":"))
    long_side = 2 * math.ceil(
        short_side * max(aspect_width, aspect_height) / min(aspect_width, aspect_height) / 2
    )
    return (long_side, short_side) if aspect_width > aspect_height else (short_side, long_side)


class BoundingBox(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def interpolate(self, other: "BoundingBox", alpha: float) -> "BoundingBox":
        return BoundingBox(
            *(
                start_coordinate + alpha * (end_coordinate - start_coordinate)
                for start_coordinate, end_coordinate in zip(self, other, strict=True)
            )
        )


@dataclass(frozen=True)
class Frame:
    width: float
    height: float
    has_caption_band: bool = True
    """Whether the bottom of the frame is reserved for captions."""

    @classmethod
    def from_resolution(
        cls, pixel_width: int, pixel_height: int, has_caption_band: bool = True
    ) -> "Frame":
        pixel_size = SHORT_SIDE / min(pixel_width, pixel_height)
        return cls(pixel_width * pixel_size, pixel_height * pixel_size, has_caption_band)

    @property
    def is_portrait(self) -> bool:
        return self.height > 1.2 * self.width

    @property
    def caption_font_size(self) -> float:
        return CAPTION_FONT_SIZE * (1.125 if self.is_portrait else 1)

    @property
    def safe_area(self) -> BoundingBox:
        """The title-safe area. Phone controls cover the top and bottom of a portrait video."""
        x = self.width * (0.5 - 0.032)
        y = self.height * (0.5 - (0.102 if self.is_portrait else 0.032))
        return BoundingBox(-x, -y, x, y)

    @property
    def caption_band(self) -> BoundingBox:
        """The region reserved for two lines of captions."""
        safe_area = self.safe_area
        return safe_area._replace(
            top=safe_area.bottom + 2.5 * self.caption_font_size * self.has_caption_band
        )

    @property
    def content_area(self) -> BoundingBox:
        """The safe area above the caption band."""
        return self.safe_area._replace(
            bottom=self.caption_band.top + 14 * PX * self.has_caption_band
        )

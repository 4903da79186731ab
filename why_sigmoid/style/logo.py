"""Logo loading: margins cropped, metadata removed, and a backdrop added if contrast is low."""

import io
import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import typst
from PIL import Image

from analysis.errors import InputError
from why_sigmoid.storage.files import read_limited_bytes
from why_sigmoid.style.contrast import compute_contrast_ratio, compute_contrast_ratios
from why_sigmoid.style.typesetting import compile_document

MAX_FILE_BYTES, MAX_PIXEL_COUNT = 5_000_000, 25_000_000
CANVAS_SIZE = 600
"""The side of the square canvas on which a logo is measured, in points and in pixels."""
MAX_BITMAP_SIZE = 1200
"""Maximum width and height of a PNG logo, in pixels. A larger one is downscaled."""
MIN_VISIBLE_CONTRAST = 2.0
BACKDROP_MARGIN = 0.14
LOGO_MODULE = b"""
#let (left, top, right, bottom, side, margin, plate) = json("place.json")
#let (width, height) = (right - left, bottom - top).map(length => (length + 2 * margin) * 1pt)
#let logo(alt: none) = box(width: width, height: height, clip: true, {
  set text(font: "Fira Sans", dir: ltr)
  set align(std.left + std.top)
  let radius = margin * 1pt
  if plate != none { place(rect(width: 100%, height: 100%, radius: radius, fill: rgb(plate))) }
  place(dx: (margin - left) * 1pt, dy: (margin - top) * 1pt, image(
    read("logo", encoding: none), width: side * 1pt, height: side * 1pt, fit: "contain", alt: alt,
  ))
})
"""
"""A Typst module that defines `logo`, which draws the cropped logo, its `width` and `height`."""
PAGE_TEMPLATE = b"""
#import "logo.typ": height, logo, width
#set page(width: width, height: height, margin: 0pt, fill: none)
#place(logo())
"""


@dataclass(frozen=True, eq=False)
class Logo:
    content: bytes
    bounding_box: tuple[int, int, int, int]
    """The (left, top, right, bottom) of the non-transparent pixels, in canvas pixels."""
    cropped_image: Image.Image

    @classmethod
    def from_file(cls, path: Path) -> "Logo":
        try:
            logo_bytes = _read_logo_file(path)
            canvas = _decode_png(_compile_logo(logo_bytes, (0, 0, CANVAS_SIZE, CANVAS_SIZE), None))
        except (OSError, SyntaxError) as error:
            raise InputError(f"{path}: this is not a whole PNG picture.") from error
        except typst.TypstError as error:
            raise InputError(
                f"{path}: this cannot be drawn: {error.message}. Export it as a plain SVG with"
                " its pictures embedded, or as a PNG."
            ) from error
        if not (box := canvas.getbbox()):
            raise InputError(f"{path}: this picture is blank.")
        return cls(logo_bytes, box, canvas.crop(box))

    def build_typst_files(self, background_colour: str) -> dict[str, bytes]:
        """Return `LOGO_MODULE` as `logo.typ`, and the files that it reads, by name."""
        return _build_source_files(
            self.content, self.bounding_box, self._choose_backdrop(background_colour)
        )

    def render_image(
        self, background_colour: str, max_width: float, max_height: float
    ) -> Image.Image:
        """Return the largest rendering that fits in `max_width` by `max_height` pixels."""
        backdrop_colour = self._choose_backdrop(background_colour)
        width, height = (
            side_length + 2 * _compute_margin(self.bounding_box, backdrop_colour)
            for side_length in self.cropped_image.size
        )
        scale = min(max_width / width, max_height / height)
        # Supersampling preserves a bitmap's thin strokes.
        supersampled_image = _decode_png(
            _compile_logo(self.content, self.bounding_box, backdrop_colour, max(2, 2 * scale))
        )
        output_size = max(1, int(width * scale)), max(1, int(height * scale))
        return supersampled_image.resize(output_size, Image.Resampling.LANCZOS)

    def _choose_backdrop(self, background_colour: str) -> str | None:
        """Return the hex colour of a backdrop for the logo on `background_colour`, or `None` for no
        backdrop.

        Returns `None` if the logo's mean alpha exceeds 0.95, or a backdrop would reduce the
        alpha-weighted fraction of pixels below `MIN_VISIBLE_CONTRAST` by at most 0.2.
        """
        pixels = np.asarray(self.cropped_image).reshape(-1, 4) / 255
        colours, alpha = pixels[:, :3], pixels[:, 3]

        def compute_invisible_fraction(colour: str) -> float:
            return float(
                np.average(
                    compute_contrast_ratios(colours, colour) < MIN_VISIBLE_CONTRAST, weights=alpha
                )
            )

        backdrop_colour = max(
            "#FFFFFF",
            "#222222",
            key=lambda colour: compute_contrast_ratio(colour, background_colour),
        )
        is_opaque = alpha.mean() > 0.95
        return (
            backdrop_colour
            if not is_opaque
            and compute_invisible_fraction(background_colour)
            > compute_invisible_fraction(backdrop_colour) + 0.2
            else None
        )


def _read_logo_file(path: Path) -> bytes:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{path}: a logo is an SVG or a PNG file.")
    logo_bytes = read_limited_bytes(path, MAX_FILE_BYTES, "a logo")
    if path.suffix.lower() == ".svg":
        return logo_bytes
    width, height = (int.from_bytes(logo_bytes[offset : offset + 4]) for offset in (16, 20))
    if logo_bytes.startswith(b"\x89PNG") and width * height > MAX_PIXEL_COUNT:
        raise InputError(f"{path}: a logo can have at most {MAX_PIXEL_COUNT:,} pixels.")
    image = Image.open(io.BytesIO(logo_bytes), formats=["PNG"]).convert("RGBA")
    image.thumbnail((MAX_BITMAP_SIZE, MAX_BITMAP_SIZE))
    return encode_png(image)


def encode_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return buffer.getvalue()


def _decode_png(png_bytes: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png_bytes)).convert("RGBA")


def _compute_margin(box: tuple[int, int, int, int], backdrop_colour: str | None) -> float:
    return BACKDROP_MARGIN * min(box[2] - box[0], box[3] - box[1]) if backdrop_colour else 0


def _build_source_files(
    logo_bytes: bytes, box: tuple[int, int, int, int], backdrop_colour: str | None
) -> dict[str, bytes]:
    layout_json = json.dumps(
        [*box, CANVAS_SIZE, _compute_margin(box, backdrop_colour), backdrop_colour]
    ).encode()
    return {"logo.typ": LOGO_MODULE, "logo": logo_bytes, "place.json": layout_json}


@lru_cache(maxsize=8)
def _compile_logo(
    logo_bytes: bytes, box: tuple[int, int, int, int], backdrop_colour: str | None, scale: float = 1
) -> bytes:
    source_files = _build_source_files(logo_bytes, box, backdrop_colour)
    return compile_document(
        source_files | {"main.typ": PAGE_TEMPLATE}, output_format="png", scale=scale
    )

"""The page's font files, and the bundled typeface's licence."""

import io
import shutil
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont

from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.style.typefaces import FONT_DIRECTORY

MAC_STYLE_ITALIC = 2


class FontFace(NamedTuple):
    file_name: str
    weight: str
    is_italic: bool


def write_fonts(film: RenderedFilm, directory: Path) -> None:
    directory.mkdir()
    for file_name in "FiraSans-Regular.ttf", "FiraSans-SemiBold.ttf":
        shutil.copyfile(FONT_DIRECTORY / file_name, directory / file_name)
    shutil.copyfile(FONT_DIRECTORY.parent / "LICENSE", directory / "OFL.txt")
    for face, font_bytes in zip(
        list_brand_faces(film), film.context.brand.typeface.files, strict=True
    ):
        (directory / face.file_name).write_bytes(font_bytes)


def list_brand_faces(film: RenderedFilm) -> list[FontFace]:
    """Return one `FontFace` per font file of the brand, in the order of `typeface.files`.

    The list is empty for the bundled typeface or an installed one.
    """
    faces = []
    for font_number, font_bytes in enumerate(film.context.brand.typeface.files, 1):
        font = TTFont(io.BytesIO(font_bytes), fontNumber=0, lazy=True)
        font_weight = str(font["OS/2"].usWeightClass if "OS/2" in font else 400)
        file_name = f"brand-{font_number}.{'otf' if 'CFF ' in font else 'ttf'}"
        is_italic = bool(font["head"].macStyle & MAC_STYLE_ITALIC)
        faces.append(FontFace(file_name, "1 1000" if "fvar" in font else font_weight, is_italic))
    return faces

"""`index.html`: the player, the transcript and the interactive chart. It needs no server."""

import base64
from dataclasses import asdict
from functools import partial
from pathlib import Path

from analysis.binary.findings import BinaryFindings
from analysis.kinds import get_lesson_kind
from why_sigmoid.exports.page.fonts import list_brand_faces
from why_sigmoid.exports.page.playground import build_playground
from why_sigmoid.exports.page.playground_rounding import round_playground
from why_sigmoid.exports.page_text import get_page_text
from why_sigmoid.exports.rendered_film import RenderedFilm, format_chapter_stem
from why_sigmoid.style.logo import encode_png
from why_sigmoid.style.typefaces import BUNDLED_TYPEFACE
from why_sigmoid.templates import render_template

MAX_LOGO_SIZE = 220, 44
"""Maximum width and height of the logo, in CSS pixels."""
LOGO_PIXEL_RATIO = 3


def write_page(film: RenderedFilm, path: Path) -> None:
    context = film.context
    html = render_template(
        "index.html.jinja",
        film=film,
        translate=partial(get_page_text, context.script),
        format_chapter_stem=format_chapter_stem,
        direction=context.language.direction,
        colour_scheme=context.theme,
        credit=context.lesson.config.credit,
        brand=_build_brand_values(film),
        has_audio=any(beat.speech_path for beat in film.timeline.beats),
        cues=[asdict(cue) for cue in film.timeline.cues],
        **_build_playground_values(film),
    )
    path.write_text(html, encoding="utf-8")


def _build_playground_values(film: RenderedFilm) -> dict[str, object]:
    if not get_lesson_kind(film.context.lesson).has_playground:
        return {"playground": None}
    script = film.context.get_script(BinaryFindings)
    return {
        "playground": round_playground(build_playground(script), script.findings),
        "scenario_kind": script.findings.scenario.kind,
        "class_names": script.nouns.classes,
        "feature_name": script.nouns.feature,
    }


def _build_brand_values(film: RenderedFilm) -> dict[str, object]:
    brand = film.context.brand
    max_pixels = (LOGO_PIXEL_RATIO * side_length for side_length in MAX_LOGO_SIZE)
    logo = brand.logo.render_image(film.theme.background, *max_pixels) if brand.logo else None
    return {
        "byline": brand.byline,
        "logo_base64": logo and base64.b64encode(encode_png(logo)).decode(),
        "logo_width": logo and logo.width / LOGO_PIXEL_RATIO,
        "is_bundled_typeface": brand.typeface.family == BUNDLED_TYPEFACE.family,
        "faces": list_brand_faces(film),
        # Every character is a CSS escape, so none can terminate the string or the style element.
        "font_family": "".join(f"\\{ord(character):06x}" for character in brand.typeface.family),
    }

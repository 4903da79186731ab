"""Typesetting with Typst: text and formulas as outlines, and documents. Never imports Manim."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from xml.etree import ElementTree

import numpy as np
import typst

from analysis.errors import InputError
from analysis.types import Floats
from why_sigmoid.i18n.bidi import RLI, contains_rtl
from why_sigmoid.style.typefaces import (
    BUNDLED_TYPEFACE,
    FONT_DIRECTORY,
    Typeface,
    cache_by_typeface,
    get_active_typeface,
    load_fonts,
)

EM = 100
MAX_CURVE_ERROR = EM / 1000
PREAMBLE = f"""
#set page(width: auto, height: {4 * EM}pt, margin: (x: 0pt, y: {EM}pt), fill: none)
#set text(size: {EM}pt, number-width: "tabular")
"""
SVG_NAMESPACE, XLINK_HREF = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
UNMAPPED_CHARACTER = "\U0010fffd"
CJK_NAME_PREFIXES = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "HANGUL",
    "IDEOGRAPHIC",
    "FULLWIDTH",
    "HALFWIDTH",
)


@dataclass(frozen=True, eq=False)
class TextOutline:
    """The glyph outlines and advance `width` of typeset text, in ems.

    `curves` holds cubic Bézier control points, with shape (curve_count, 4, 2). The origin is the
    start of the first baseline, and y increases downward.
    """

    curves: Floats
    width: float


def quote_typst_string(text: str) -> str:
    """Return `text` as a Typst string literal, whose content is never parsed as markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@cache_by_typeface
def typeset_text(text: str, is_bold: bool = False) -> TextOutline:
    """Return the outline of `text` in the active typeface, at weight 600 if `is_bold`.

    Animated numbers change on every frame, so digits and the runs between them are cached
    separately. Raises `InputError` if no font has a glyph for a character.
    """
    if not text:
        return TextOutline(np.zeros((0, 4, 2)), 0.0)
    # Typst trims wide punctuation at the end of a run.
    is_single_run = RLI in text or contains_rtl(text) or re.search(r"[、，：；][0-9]", text)
    if not is_single_run:
        return _concatenate_outlines(
            [_typeset_run(text_run, is_bold) for text_run in re.findall(r"[0-9]|[^0-9]+", text)]
        )
    return _typeset_run(text, is_bold)


@cache_by_typeface
def typeset_formula(formula: str) -> TextOutline:
    return _parse_outline(_compile_svg(f"${formula}$", include_system_fonts=False))


@cache_by_typeface
def _typeset_run(text: str, is_bold: bool) -> TextOutline:
    # Typst drops an ordinary space at either end.
    return _parse_outline(
        _compile_with_font_fallback(text.replace(" ", "\N{NO-BREAK SPACE}"), is_bold)[0]
    )


def _concatenate_outlines(outlines: list[TextOutline]) -> TextOutline:
    curves, start_index, total_width = (
        np.concatenate([outline.curves for outline in outlines]),
        0,
        0.0,
    )
    for outline in outlines:
        curves[start_index : start_index + len(outline.curves), :, 0] += total_width
        start_index, total_width = start_index + len(outline.curves), total_width + outline.width
    return TextOutline(curves, total_width)


def compile_document(
    files: dict[str, bytes],
    typeface: Typeface = BUNDLED_TYPEFACE,
    output_format: Literal["pdf", "png"] = "pdf",
    scale: float = 1,
    enforce_pdf_ua: bool = False,
) -> bytes:
    """Return `files["main.typ"]` compiled to `output_format`.

    The document can read only the entries of `files`. `scale` is a PNG's pixels per point. With
    `enforce_pdf_ua`, a PDF declares PDF/UA-1, and a violation raises `typst.TypstError`.
    """
    with TemporaryDirectory(prefix="why-sigmoid-") as directory:
        for name, content in files.items():
            Path(directory, name).write_bytes(content)
        main_path = Path(directory, "main.typ")
        available_fonts = load_fonts(typeface, True)
        # pdfLaTeX warns about every page that it includes from a later version.
        return typst.compile(
            main_path,
            font_paths=available_fonts,
            format=output_format,
            ppi=72 * scale,
            pdf_standards=["1.5", "ua-1"] if enforce_pdf_ua else "1.5",
        )


def list_font_files(text: str) -> list[tuple[str, int, int]]:
    """Return the (path, size, mtime) of each font file that `text` may use.

    Raise `InputError` if no font has a glyph for one of its characters.
    """
    files = {*FONT_DIRECTORY.glob("*.ttf")}
    if _compile_with_font_fallback(text, is_bold=False)[1]:
        files |= {
            Path(font.path) for font in load_fonts(BUNDLED_TYPEFACE, True).fonts() if font.path
        }
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(files)]


@cache
def _get_compiler(typeface: Typeface, include_system_fonts: bool) -> typst.Compiler:
    return typst.Compiler(
        root=FONT_DIRECTORY, font_paths=load_fonts(typeface, include_system_fonts)
    )


def _compile_svg(markup: str, include_system_fonts: bool) -> ElementTree.Element:
    typeface = get_active_typeface()
    font_rule = f"#set text(font: ({', '.join(map(quote_typst_string, typeface.families))},))"
    source = font_rule + PREAMBLE + markup
    svg = _get_compiler(typeface, include_system_fonts).compile(source.encode(), format="svg")
    assert isinstance(svg, bytes)
    return ElementTree.fromstring(svg)


def _compile_text_svg(text: str, is_bold: bool, include_system_fonts: bool) -> ElementTree.Element:
    return _compile_svg(
        f"#text(weight: {600 if is_bold else 400}, {quote_typst_string(text)})",
        include_system_fonts,
    )


def _compile_with_font_fallback(text: str, is_bold: bool) -> tuple[ElementTree.Element, bool]:
    """Return the SVG of `text`, and whether it required system fonts."""
    for include_system_fonts in get_active_typeface().is_installed, True:
        page = _compile_text_svg(text, is_bold, include_system_fonts)
        if _has_all_glyphs(page, is_bold):
            return page, include_system_fonts
    missing_character = next(
        (
            character
            for character in text
            if not _has_all_glyphs(_compile_text_svg(character, is_bold, True), is_bold)
        ),
        text[0],
    )
    raise InputError(
        f"No installed font can draw {missing_character!r} (U+{ord(missing_character):04X})."
        f" Install {_suggest_font(missing_character)}, or give other words in a lesson file"
        " (why-sigmoid init TABLE)."
    )


def _has_all_glyphs(page: ElementTree.Element, is_bold: bool) -> bool:
    """Return whether every glyph of `page` is an outline other than the `.notdef` glyph."""
    symbols = page.iter(f"{SVG_NAMESPACE}symbol")
    return all(
        symbol.get("id") != _get_notdef_id(is_bold)
        and symbol.find(f"{SVG_NAMESPACE}path") is not None
        for symbol in symbols
    )


@cache_by_typeface
def _get_notdef_id(is_bold: bool) -> str | None:
    page = _compile_text_svg(UNMAPPED_CHARACTER, is_bold, get_active_typeface().is_installed)
    return next(page.iter(f"{SVG_NAMESPACE}symbol")).get("id")


def _suggest_font(character: str) -> str:
    script = unicodedata.name(character, "").split(" ")[0].split("-")[0]
    if script in CJK_NAME_PREFIXES:
        return "Noto Sans CJK (on Debian or Ubuntu, fonts-noto-cjk)"
    if unicodedata.category(character)[0] not in "LMN":
        return "a font with outline symbols, such as Symbola (on Debian or Ubuntu, fonts-symbola)"
    return f"Noto Sans {script.title()} (on Debian or Ubuntu, fonts-noto-core)"


def _parse_outline(page: ElementTree.Element) -> TextOutline:
    glyphs = {
        f"#{symbol.get('id')}": symbol[0].attrib["d"]
        for symbol in page.iter(f"{SVG_NAMESPACE}symbol")
    }
    shapes = list(_iter_shapes(page, glyphs, np.ones(2), np.zeros(2)))
    baseline_y = shapes[0][1] if shapes else 0.0
    outline = np.concatenate([np.zeros((0, 4, 2)), *(outline for outline, _ in shapes)])
    return TextOutline(
        (outline - (0, baseline_y)) / EM, float(page.attrib["viewBox"].split()[2]) / EM
    )


def _iter_shapes(
    parent: ElementTree.Element, glyphs: dict[str, str], scale: Floats, offset: Floats
) -> Iterator[tuple[Floats, float]]:
    """Yield the curves and the baseline y of each glyph and fraction bar under `parent`.

    The curves have shape (curve_count, 4, 2), in page points. `glyphs` maps each symbol reference
    to its SVG path data. `scale` and `offset` are the (x, y) transform of `parent`.
    """
    for node in parent:
        node_scale, node_offset = scale, offset
        if transform := node.get("transform"):
            transform_values = [
                float(number) for number in re.findall(r"-?[\d.]+(?:e-?\d+)?", transform)
            ]
            x_scale, _, _, y_scale, x, y = (
                transform_values
                if len(transform_values) == 6
                else (1, 0, 0, 1, *transform_values, 0)[:6]
            )
            node_scale, node_offset = scale * (x_scale, y_scale), offset + scale * (x, y)
        if node.tag == f"{SVG_NAMESPACE}g":
            yield from _iter_shapes(node, glyphs, node_scale, node_offset)
        elif node.tag == f"{SVG_NAMESPACE}use":
            origin = node_offset + node_scale * (float(node.get("x", 0)), float(node.get("y", 0)))
            yield _parse_path(glyphs[node.attrib[XLINK_HREF]]) * node_scale + origin, origin[1]
        elif node.tag == f"{SVG_NAMESPACE}path":
            length, thickness = (
                float(node.attrib["d"].split()[-1]),
                float(node.attrib["stroke-width"]),
            )
            bar_path = f"M 0 {-thickness / 2} h {length} v {thickness} h {-length} Z"
            yield _parse_path(bar_path) * node_scale + node_offset, node_offset[1]


@cache
def _parse_path(path_data: str) -> Floats:
    # Imported lazily, so that a cached render does not load fontTools.
    from fontTools.pens.qu2cuPen import Qu2CuPen
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path

    pen = RecordingPen()
    # A run of a font's quadratic curves is often one cubic, and each curve costs time to draw.
    parse_path(path_data, Qu2CuPen(pen, MAX_CURVE_ERROR, all_cubic=True))
    cubic_curves, current_point = [], 0j
    for command, points in pen.value:
        match command, [complex(*point) for point in points]:
            case "moveTo", [end]:
                pass
            case "lineTo", [end]:
                cubic_curves.append(
                    [
                        current_point,
                        (2 * current_point + end) / 3,
                        (current_point + 2 * end) / 3,
                        end,
                    ]
                )
            case "curveTo", [first_control, second_control, end]:
                cubic_curves.append([current_point, first_control, second_control, end])
            case _:
                continue
        current_point = end
    return np.array(cubic_curves, dtype=complex).view(float).reshape(-1, 4, 2)

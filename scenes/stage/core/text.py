"""Text shapes, and line fitting and wrapping."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from analysis.types import Floats
from scenes.stage.core.bezier_paths import Point, concatenate_paths, transform_path
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import Shape
from scenes.stage.core.trackers import Source
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.bidi import balance_isolates
from why_sigmoid.i18n.line_breaking import QUOTATION_PENALTY, find_breaks
from why_sigmoid.style.frame import MIN_FONT_SIZE, PX
from why_sigmoid.style.typefaces import cache_by_typeface
from why_sigmoid.style.typesetting import TextOutline, typeset_formula, typeset_text
from why_sigmoid.video.mobjects import compute_bounding_box

LARGE_FONT, MEDIUM_FONT, SMALL_FONT = 84 * PX, 50 * PX, 31 * PX
LINE_SPACING = 1.2
CAP_HEIGHT = 0.7
"""The height of a digit, as a fraction of the font size."""


class TextLine(NamedTuple):
    """One line of text on a baseline through `position`, with the fraction `align` of its width
    before that point.
    """

    text: str
    position: Point
    size: float = SMALL_FONT
    align: float = 0.5
    is_bold: bool = False
    direction: complex = 1
    is_formula: bool = False

    @property
    def glyphs(self) -> TextOutline:
        return (
            typeset_formula(self.text) if self.is_formula else typeset_text(self.text, self.is_bold)
        )

    @property
    def width(self) -> float:
        return self.glyphs.width * self.size

    def build_path(self) -> Floats:
        path = _build_aligned_path(self.text, self.is_bold, self.is_formula, self.align)
        return transform_path(path, self.direction * self.size, self.position)


@cache_by_typeface
def _build_aligned_path(text: str, is_bold: bool, is_formula: bool, alignment: float) -> Floats:
    glyphs = TextLine(text, (0, 0), is_bold=is_bold, is_formula=is_formula).glyphs
    return np.asarray((glyphs.curves.view(complex).conj() - alignment * glyphs.width).view(float))


class TextShape(Shape):
    """Single-colour lines of text, rebuilt as `build_lines(transform, *source_values)`."""

    def __init__(
        self,
        chart: Chart,
        build_lines: Callable[..., Iterable[TextLine]],
        *sources: object,
        colour: Source[str],
    ) -> None:
        lines: list[TextLine] = []

        @lru_cache(maxsize=1)
        def build_glyph_path(text_lines: tuple[TextLine, ...]) -> Floats:
            return concatenate_paths(*(line.build_path() for line in text_lines))

        def localise_line(line: TextLine) -> TextLine:
            text = chart.script.format_value(line.text)
            return line if text is line.text else line._replace(text=text)

        def build_path(transform: DataTransform, *source_values: object) -> Floats:
            lines[:] = [
                localise_line(line) for line in build_lines(transform, *source_values) if line.text
            ]
            return build_glyph_path(tuple(lines))

        self.lines: Callable[[], list[TextLine]] = lambda: lines
        """Returns the lines that are drawn. Copies of the shape share this closure."""
        super().__init__(chart, build_path, *sources, colour=colour, role="text")

    @property
    def is_horizontal(self) -> bool:
        return all(line.direction == 1 for line in self.lines())

    def _compute_collision_boxes(self) -> Floats:
        """Return one bounding box per line, if the text is horizontal."""
        if not self.is_horizontal:
            return super()._compute_collision_boxes()
        index_ranges = pairwise(
            accumulate((4 * len(line.glyphs.curves) for line in self.lines()), initial=0)
        )
        line_points = (
            self.points[start_index:end_index] for start_index, end_index in index_ranges
        )
        return np.array([compute_bounding_box(points) for points in line_points if len(points)])


def measure_text_width(text: str, font_size: float, is_bold: bool = False) -> float:
    return typeset_text(text, is_bold).width * font_size


@cache_by_typeface
def fit_text(
    text: str, font_size: float, max_width: float, is_bold: bool = False
) -> tuple[str, float]:
    """Return `text` and a font size at which it fits in `max_width`, both lengths in Manim units.
    The size shrinks from `font_size` to `MIN_FONT_SIZE`; after that the text is truncated with an
    ellipsis.
    """
    while measure_text_width(text, MIN_FONT_SIZE, is_bold) > max_width and len(text) > 2:
        character_count = int(
            len(text) * max_width / measure_text_width(text, MIN_FONT_SIZE, is_bold)
        )
        text = text[: max(1, min(len(text) - 2, character_count))].rstrip() + "…"
    return text, max(
        MIN_FONT_SIZE, min(font_size, max_width / max(measure_text_width(text, 1, is_bold), 1e-6))
    )


@cache_by_typeface
def wrap_text(
    text: str, font_size: float, max_width: float, max_lines: int, is_bold: bool = False
) -> list[str]:
    """Return `text` wrapped to at most `max_lines` lines. The last line, or a single long word, may
    exceed `max_width`.

    A quotation, an equation, or a number with its unit stays on one line if the text still fits.
    """
    if measure_text_width(text, font_size, is_bold) <= max_width:
        return [text]
    penalties = find_breaks(text, 2 * len(text), lambda _: False)
    phrase_offsets = [offset for offset in penalties if penalties[offset] < QUOTATION_PENALTY]
    word_offsets = [offset for offset in penalties if not text[:offset].rstrip().endswith("=")]
    for offsets in phrase_offsets, word_offsets:
        segments = [text[start:end] for start, end in pairwise(sorted({0, *offsets, len(text)}))]
        lines = _fill_lines(segments, font_size, max_width, max_lines, is_bold)
        if all(measure_text_width(line, font_size, is_bold) <= max_width for line in lines):
            break
    return lines


def _fill_lines(
    segments: list[str], font_size: float, max_width: float, max_lines: int, is_bold: bool
) -> list[str]:
    lines: list[str] = []
    for segment in segments:
        extended_line = f"{lines[-1]}{segment}" if lines else ""
        if lines and (
            len(lines) == max_lines
            or measure_text_width(extended_line.rstrip(), font_size, is_bold) <= max_width
        ):
            lines[-1] = extended_line
        else:
            lines.append(segment)
    return list(balance_isolates(line.rstrip() for line in lines))


def layout_paragraph(
    text: str,
    position: Point,
    font_size: float,
    max_width: float,
    max_lines: int,
    alignment: float,
    is_bold: bool = False,
) -> list[TextLine]:
    """Return one `TextLine` per line of `text`, wrapped to `max_width` and `max_lines`.

    The lines share one font size, and the first baseline is at `position`. Lengths are in Manim
    units.
    """
    lines = [
        fit_text(line, font_size, max_width, is_bold)
        for line in wrap_text(text, font_size, max_width, max_lines, is_bold)
    ]
    font_size = min(line_size for _, line_size in lines)
    return [
        TextLine(
            line,
            (position[0], position[1] - index * LINE_SPACING * font_size),
            font_size,
            alignment,
            is_bold,
        )
        for index, (line, _) in enumerate(lines)
    ]

"""Text annotations that follow an anchor point on a chart."""

from collections.abc import Callable
from typing import NamedTuple

from manim import ComplexValueTracker

from analysis.types import Floats
from scenes.stage.core.bezier_paths import EMPTY_PATH, Point, build_polyline, build_rectangle
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import Shape, ShapeGroup
from scenes.stage.core.text import (
    LARGE_FONT,
    MEDIUM_FONT,
    SMALL_FONT,
    TextLine,
    TextShape,
    layout_paragraph,
    measure_text_width,
)
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX, BoundingBox

ANCHOR_GAP = 22 * PX
"""The default distance between a note and its anchor."""
PADDING = 7 * PX
ASCENT = 0.82
"""The height of a bracket or a currency sign above the baseline, as a fraction of the font size."""
MIN_LEADER_LENGTH = 60 * PX
MAX_NOTE_WIDTH = 520 * PX


class NoteRow(NamedTuple):
    """One row of a note. `colour` defaults to the note's, and an empty `text` takes no space."""

    text: Source[str]
    colour: Source[str] | None = None
    size: Source[float] = SMALL_FONT
    is_bold: bool = False
    is_formula: bool = False
    prefix: str = ""
    """Plain text before a formula, on the same baseline."""


def build_value_row(
    text: Source[str], colour: Source[str] | None = None, font_size: Source[float] = LARGE_FONT
) -> NoteRow:
    """Return a bold `NoteRow` that shows `text` at the font size `font_size`, in Manim units."""
    return NoteRow(text, colour, font_size, is_bold=True)


def build_label_row(text: Source[str], colour: Source[str] | None = None) -> NoteRow:
    """Return a regular-weight `NoteRow` that shows `text` at 0.8 × `MEDIUM_FONT`."""
    return NoteRow(text, colour, 0.8 * MEDIUM_FONT)


TextBlock = tuple[float, float, tuple[tuple[TextLine, ...], ...]]
"""The width, the height, and the text lines of each row."""


class NoteLayout(NamedTuple):
    box: BoundingBox
    anchor: Point
    lines: tuple[tuple[TextLine, ...], ...]
    """The text lines of each row, positioned relative to the centre of `box`."""
    is_lateral: bool


class Note(ShapeGroup):
    """Rows of text beside a moving `anchor`. In a chapter, label placement moves it clear of other
    shapes.
    """

    def __init__(
        self,
        chart: Chart,
        anchor: Callable[[DataTransform], Point],
        *rows: NoteRow,
        colour: Source[str],
        direction: Source[Point] = (0, 1),
        has_leader: bool = True,
        has_background: bool = True,
        max_width: float | None = None,
        gap: float = ANCHOR_GAP,
        get_region: Callable[[], tuple[float, float]] | None = None,
    ) -> None:
        """Place the note at the distance `gap` from `anchor`, along the (x, y) `direction`.

        With `has_leader`, a leader line joins it to a distant anchor. With `has_background`, an
        opaque rectangle hides guide lines behind the text.

        `get_region` returns the chart x interval that the note names. Label placement prefers that
        interval, and the note is hidden while its centre is outside it.
        """
        super().__init__(chart)
        self.offset, self.gap = ComplexValueTracker(), gap
        self.anchor, self.get_region = anchor, get_region
        self.get_anchor_direction = make_getter(direction)
        self._has_leader = has_leader
        self._rows = tuple((row, make_getter(row.text), make_getter(row.size)) for row in rows)
        self._max_width = max_width or min(MAX_NOTE_WIDTH, 0.42 * chart.full_box.width)
        self._cached_text: tuple[object, TextBlock] = None, (0, 0, ())
        self._layout_inputs: tuple[object, ...] = ()
        self.layout: NoteLayout
        background_colour = chart.colours.background
        self.add_shape(
            _build_background,
            self._update_layout,
            colour=background_colour,
            role="backdrop",
            z_offset=3.5,
            opacity=has_background and chart.has_note_backgrounds,
        )
        if has_leader:
            self.add_shape(
                lambda _, layout: build_leader_line(layout),
                lambda: self.layout,
                colour=colour,
                stroke_width=1.5,
                role="guide",
            )
        for index, row in enumerate(rows):
            self.add(
                TextShape(
                    chart,
                    _position_row_lines,
                    lambda: self.layout,
                    index,
                    colour=row.colour or colour,
                )
            )

    @property
    def text_shapes(self) -> list[TextShape]:
        return [member for member in self.submobjects if isinstance(member, TextShape)]

    @property
    def label_shapes(self) -> list[Shape]:
        """The background, leader line and text shapes, excluding any marks added to the note."""
        shapes = (member for member in self.submobjects if isinstance(member, Shape))
        return [shape for shape in shapes if shape.role not in ("mark", "curve")]

    @property
    def priority(self) -> tuple[bool, float]:
        """The sort key for placement: notes with a leader line first, then larger font sizes."""
        return self._has_leader, max(get_size() for _, _, get_size in self._rows)

    @property
    def is_lateral(self) -> bool:
        """Whether the direction is horizontal. Such a note labels a vertical line, and may sit at
        any height.
        """
        x, y = self.get_anchor_direction()
        return bool(x and not y)

    @property
    def has_text(self) -> bool:
        return any(self._get_text_block()[2])

    def compute_preferred_centre(self) -> Point:
        """Return the note's centre in chart coordinates, without its placement offset."""
        width, height, _ = self._get_text_block()
        return _compute_centre(
            self.anchor(self.chart.transform), self.get_anchor_direction(), width, height, self.gap
        )

    def _update_layout(self) -> NoteLayout:
        transform, text_block = self.chart.transform, self._get_text_block()
        layout_inputs = (
            transform.box,
            text_block,
            self.anchor(transform),
            self.get_anchor_direction(),
            self.offset.get_value(),
        )
        region = self.get_region() if self.get_region else None
        if (layout_inputs, region) != self._layout_inputs:
            self._layout_inputs = layout_inputs, region
            self.layout = _compute_layout(*layout_inputs, self.gap)
            if region and not region[0] <= self.layout.box.centre[0] <= region[1]:
                self.layout = self.layout._replace(lines=((),) * len(self._rows))
        return self.layout

    def _get_text_block(self) -> TextBlock:
        row_contents = [(get_text() or "", get_size()) for _, get_text, get_size in self._rows]
        if row_contents != self._cached_text[0]:
            localised_contents = [
                (self.chart.script.format_value(text), font_size)
                for text, font_size in row_contents
            ]
            self._cached_text = (
                row_contents,
                _stack_rows([row for row, _, _ in self._rows], localised_contents, self._max_width),
            )
        return self._cached_text[1]


def _compute_layout(
    bounds: BoundingBox,
    text_block: TextBlock,
    anchor: Point,
    direction: Point,
    offset: complex,
    gap: float,
) -> NoteLayout:
    width, height, lines = text_block
    x, y = _compute_centre(anchor, direction, width, height, gap)
    left = max(bounds.left, min(x + offset.real - width / 2, bounds.right - width))
    bottom = max(bounds.bottom, min(y + offset.imag - height / 2, bounds.top - height))
    box = BoundingBox(left, bottom, left + width, bottom + height)
    return NoteLayout(box, anchor, lines, bool(direction[0] and not direction[1]))


def _compute_centre(
    anchor: Point, direction: Point, width: float, height: float, gap: float
) -> Point:
    x = anchor[0] + direction[0] * (width / 2 + gap)
    y = anchor[1] + direction[1] * (height / 2 + gap)
    return x, y


def _stack_rows(
    rows: list[NoteRow], row_contents: list[tuple[str, float]], max_width: float
) -> TextBlock:
    lines: list[list[TextLine]] = []
    total_height = 0.0
    for row, (text, font_size) in zip(rows, row_contents, strict=True):
        if not text:
            lines.append([])
        elif row.is_formula:
            formula = TextLine(text, (0, 0), font_size, is_formula=True)
            y_values = formula.build_path()[..., 1]
            formula = formula._replace(position=(0, -total_height - y_values.max()))
            lines.append(_prepend_text(row.prefix, formula) if row.prefix else [formula])
            total_height += float(y_values.max() - y_values.min()) + 24 * PX
        else:
            if not row.is_bold and measure_text_width(text, font_size) > 1.7 * max_width:
                font_size = min(font_size, SMALL_FONT)
            if "=" in text and not row.is_bold:
                # An equation shrinks before it wraps.
                fitted_size = 0.99 * max_width / measure_text_width(text, 1)
                font_size = min(font_size, max(SMALL_FONT, fitted_size))
            position = 0.0, -total_height - ASCENT * font_size
            is_number = row.is_bold and any(map(str.isdigit, text))
            line_width, max_lines = (
                (max(max_width, MAX_NOTE_WIDTH), 1) if is_number else (max_width, 3)
            )
            lines.append(
                layout_paragraph(text, position, font_size, line_width, max_lines, 0.5, row.is_bold)
            )
            total_height = -lines[-1][-1].position[1] + 8 * PX + 0.14 * font_size
    half_widths = (line.width * max(line.align, 1 - line.align) for row in lines for line in row)
    width = 2 * max(half_widths, default=0.0)
    centred_lines = (
        tuple(
            line._replace(position=(0, line.position[1] + total_height / 2 - 2 * PX))
            for line in row
        )
        for row in lines
    )
    return width + 2 * PADDING, total_height + PADDING, tuple(centred_lines)


def _prepend_text(text: str, formula: TextLine) -> list[TextLine]:
    """Return `text` followed by `formula`, aligned so that the pair is centred on its position."""
    prefix = TextLine(text, formula.position, 0.9 * formula.size)
    half_width = (prefix.width + 0.3 * formula.size + formula.width) / 2
    return [
        prefix._replace(align=half_width / prefix.width),
        formula._replace(align=1 - half_width / formula.width),
    ]


def _position_row_lines(_: DataTransform, layout: NoteLayout, row_index: int) -> list[TextLine]:
    x, y = layout.box.centre
    return [line._replace(position=(x, y + line.position[1])) for line in layout.lines[row_index]]


def _build_background(_: DataTransform, layout: NoteLayout) -> Floats:
    return build_rectangle(*layout.box) if any(layout.lines) else EMPTY_PATH


def build_leader_line(layout: NoteLayout) -> Floats:
    """Return a path from `layout.box` towards `layout.anchor`. It is empty if the note has no text
    or their distance (horizontal, for a lateral note) is below `MIN_LEADER_LENGTH`.
    """
    (x, y), box = layout.anchor, layout.box
    edge_point = complex(min(max(x, box.left), box.right), min(max(y, box.bottom), box.top))
    to_anchor = complex(x, y) - edge_point
    distance = abs(to_anchor.real if layout.is_lateral else to_anchor)
    if distance < MIN_LEADER_LENGTH or not any(layout.lines):
        return EMPTY_PATH
    tip = complex(x, y) - to_anchor / abs(to_anchor) * 18 * PX
    return build_polyline((edge_point.real, edge_point.imag), (tip.real, tip.imag))

"""The chapter heading, which shrinks from a title card or a title to a running header."""

from manim import Animation, Mobject, ValueTracker

from scenes.stage.core.annotations import ASCENT
from scenes.stage.core.chart import Chart
from scenes.stage.core.easing import animate_tracker, inverse_lerp
from scenes.stage.core.logo import LOGO_GAP
from scenes.stage.core.text import (
    CAP_HEIGHT,
    LINE_SPACING,
    SMALL_FONT,
    TextLine,
    TextShape,
    layout_paragraph,
)
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

RUNNING_HEADER, CHAPTER_TITLE, TITLE_CARD = 0, 1, 2
TITLE_FONT, CARD_FONT = 48 * PX, 88 * PX
BYLINE_FONT, BYLINE_OFFSET = 38 * PX, 84 * PX


class ChapterHeading(TextShape):
    """The tracker `prominence` selects `RUNNING_HEADER`, `CHAPTER_TITLE` or `TITLE_CARD`."""

    def __init__(
        self, stage: Chart, title: str, byline: str | None = None, logo: Mobject | None = None
    ) -> None:
        self.prominence = ValueTracker(CHAPTER_TITLE)
        self._titles, self._title_index = [title], ValueTracker(0)
        # A separate chart keeps the heading fixed when `stage` is moved.
        chart = Chart(stage.script, stage.colours, stage.frame, stage.transform.view, 0)
        colours, safe_area = stage.colours, stage.frame.safe_area
        logo_width = logo.width + LOGO_GAP if logo else 0

        def build_title_lines(_: DataTransform, text: str, prominence: float) -> list[TextLine]:
            card_alpha = inverse_lerp(prominence, CHAPTER_TITLE, TITLE_CARD)
            font_size = (
                SMALL_FONT
                + min(prominence, 1) * (TITLE_FONT - SMALL_FONT)
                + card_alpha * (CARD_FONT - TITLE_FONT)
            )
            lines = layout_paragraph(
                text,
                (0, 0),
                font_size,
                safe_area.width - card_alpha * stage.gutter_width - (1 - card_alpha) * logo_width,
                3 if card_alpha > 0.5 else 1,
                card_alpha / 2,
            )
            top_y = safe_area.top - ASCENT * font_size
            centred_y = (
                stage.full_box.centre[1]
                - CAP_HEIGHT * font_size / 2
                + (len(lines) - 1) * LINE_SPACING * font_size / 2
                + bool(byline) * BYLINE_OFFSET / 2
            )
            x = safe_area.left + card_alpha * (stage.full_box.centre[0] - safe_area.left)
            y = top_y + card_alpha * (centred_y - top_y)
            return [line._replace(position=(x, y + line.position[1])) for line in lines]

        def get_title_colour() -> str:
            title_colour = mix_colours(
                colours.muted, colours.ink, min(1, self.prominence.get_value())
            )
            return mix_colours(
                colours.background, title_colour, abs(2 * (self._title_index.get_value() % 1) - 1)
            )

        def get_title() -> str:
            return self._titles[round(self._title_index.get_value())]

        super().__init__(
            chart, build_title_lines, get_title, self.prominence, colour=get_title_colour
        )

        def build_byline_lines(
            transform: DataTransform, text: str, prominence: float
        ) -> list[TextLine]:
            if not get_byline_opacity():
                return []
            x, y = build_title_lines(transform, text, prominence)[-1].position
            max_width = safe_area.width - stage.gutter_width
            return layout_paragraph(
                byline or "", (x, y - BYLINE_OFFSET), BYLINE_FONT, max_width, 3, 0.5
            )

        def get_byline_opacity() -> float:
            """Return 1 on the title card, falling to 0 as soon as the card starts to shrink."""
            return inverse_lerp(self.prominence.get_value(), TITLE_CARD - 0.1, TITLE_CARD)

        def get_byline_colour() -> str:
            return mix_colours(colours.background, colours.muted, get_byline_opacity())

        if byline:
            self.add(
                TextShape(
                    chart, build_byline_lines, get_title, self.prominence, colour=get_byline_colour
                )
            )

    def animate_title(self, title: str) -> Animation:
        """Return an animation that fades the current title out and `title` in."""
        self._titles.append(title)
        return animate_tracker(self._title_index, len(self._titles) - 1)

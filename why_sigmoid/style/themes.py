"""Colour themes. A quantity has the same colour in the chart, its formula and its readout."""

from dataclasses import dataclass
from functools import cache, lru_cache


@dataclass(frozen=True)
class Theme:
    background: str
    caption_background: str
    """The background of the page's video player and captions."""
    ink: str
    muted: str
    wall: str
    bricks: tuple[str, str]
    """The fills of a wall's inner and outer rows of bricks."""
    line: str
    """The linear model and its squared error."""
    sigmoid: str
    """The logistic model and its cross-entropy."""
    threshold: str
    danger: str
    classes: tuple[str, str]
    third_class: str


THEMES = {
    "dark": Theme(
        background="#0F131B",
        caption_background="#090C14",
        ink="#F3F5F9",
        muted="#A5AEC2",
        wall="#B4BCCE",
        bricks=("#454D66", "#2E3447"),
        line="#F6E45E",
        sigmoid="#4FD9A6",
        threshold="#BFA8FF",
        danger="#FF6482",
        classes=("#58B6F2", "#FFA040"),
        third_class="#C99BFF",
    ),
    "light": Theme(
        background="#FCFBF8",
        caption_background="#EEECE5",
        ink="#171C29",
        muted="#545C6E",
        wall="#4A5264",
        bricks=("#C9CCD6", "#E0E1E6"),
        line="#6A35D4",
        sigmoid="#00754F",
        threshold="#776200",
        danger="#C90F47",
        classes=("#0A66B8", "#AD4E00"),
        third_class="#A81E96",
    ),
}


@cache
def parse_hex_colour(colour: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))


@lru_cache(maxsize=256)
def mix_colours(start_colour: str, end_colour: str, alpha: float) -> str:
    channel_pairs = zip(parse_hex_colour(start_colour), parse_hex_colour(end_colour), strict=True)
    return (
        "#"
        + bytes(
            round(255 * (start_channel + alpha * (end_channel - start_channel)))
            for start_channel, end_channel in channel_pairs
        ).hex()
    )

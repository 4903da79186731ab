"""A lesson's `[brand]` table, validated: colour overrides, typeface, logo and byline."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from analysis.errors import InputError
from analysis.lessons.lesson import Lesson
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.style.contrast import (
    MIN_GRAPHICS_CONTRAST,
    MIN_TEXT_CONTRAST,
    compute_contrast_ratio,
    find_nearest_passing_colour,
)
from why_sigmoid.style.logo import Logo
from why_sigmoid.style.themes import THEMES, Theme, mix_colours
from why_sigmoid.style.typefaces import Typeface, resolve_typeface

BLACK, WHITE = "#000000", "#FFFFFF"


@dataclass(frozen=True)
class Brand:
    colours: Theme
    typeface: Typeface
    logo: Logo | None
    byline: str | None

    @classmethod
    def from_lesson(cls, lesson: Lesson, theme_name: str) -> "Brand":
        settings = lesson.config.brand
        with _prefix_errors(lesson, "font"):
            typeface = resolve_typeface(settings.font)
        with _prefix_errors(lesson, "logo"):
            logo = Logo.from_file(settings.logo) if settings.logo else None
        return cls(resolve_colours(lesson, theme_name), typeface, logo, settings.byline)

    @property
    def content_digest(self) -> str:
        """A digest of the font and logo files' contents. The lesson holds only their paths."""
        return compute_digest(*self.typeface.files, self.logo.content if self.logo else None)


def resolve_colours(lesson: Lesson, theme_name: str) -> Theme:
    """Return the theme `theme_name` with the colour overrides of `lesson`.

    Raise `InputError` for a colour with insufficient contrast against the resulting background.
    """
    base_theme = THEMES[theme_name]
    theme_colours = get_colours_by_role(base_theme)
    overrides = lesson.config.brand.model_dump(
        include={"background", *theme_colours}, exclude_none=True
    )
    background_colour = overrides.pop("background", base_theme.background)
    with _prefix_errors(lesson, "background"):
        _check_background(
            background_colour,
            {role: colour for role, colour in theme_colours.items() if role not in overrides},
        )
    for role, colour in overrides.items():
        with _prefix_errors(lesson, role):
            _check_contrast(colour, background_colour, _get_min_contrast(role))
    colours_by_role: dict[str, Any] = theme_colours | overrides
    class_colours = colours_by_role.pop("negative"), colours_by_role.pop("positive")
    colours = replace(
        base_theme, background=background_colour, classes=class_colours, **colours_by_role
    )
    return base_theme if colours == base_theme else _derive_tints(colours)


def get_colours_by_role(theme: Theme) -> dict[str, str]:
    roles = "ink", "muted", "wall", "line", "sigmoid", "threshold", "danger", "third_class"
    class_colours = dict(zip(("negative", "positive"), theme.classes, strict=True))
    return {role: getattr(theme, role) for role in roles} | class_colours


def _get_min_contrast(role: str) -> float:
    """Return the contrast ratio that `role` requires. Every role but "wall" is used for text."""
    return MIN_GRAPHICS_CONTRAST if role == "wall" else MIN_TEXT_CONTRAST


def _check_contrast(colour: str, background_colour: str, min_contrast: float) -> None:
    if compute_contrast_ratio(colour, background_colour) < min_contrast:
        raise InputError(
            f"{colour} has a contrast of {_format_contrast(colour, background_colour)} on the"
            " background"
            f" {background_colour}, and needs {min_contrast:g}:1. The nearest colour that passes is"
            f" {find_nearest_passing_colour(colour, [(background_colour, min_contrast)])}."
        )


def _check_background(background_colour: str, theme_colours: dict[str, str]) -> None:
    failing_roles = [
        role
        for role, colour in theme_colours.items()
        if compute_contrast_ratio(colour, background_colour) < _get_min_contrast(role)
    ]
    if failing_roles:
        nearest_colour = find_nearest_passing_colour(
            background_colour,
            ((colour, _get_min_contrast(role)) for role, colour in theme_colours.items()),
        )
        raise InputError(
            f"{background_colour} has too little contrast with the theme's"
            f" {', '.join(failing_roles)}. The"
            f" nearest colour that passes is {nearest_colour}. Or give those colours too, or"
            " try the"
            " other theme."
        )


def _format_contrast(colour: str, background_colour: str) -> str:
    """Format the contrast ratio, rounded down so that a failing ratio never appears to pass."""
    return f"{int(100 * compute_contrast_ratio(colour, background_colour)) / 100:g}:1"


def _derive_tints(colours: Theme) -> Theme:
    background_colour = colours.background
    return replace(
        colours,
        # Mix with black or white, whichever contrasts more with the text colour `ink`.
        caption_background=mix_colours(
            background_colour,
            max(
                BLACK,
                WHITE,
                key=lambda extreme_colour: compute_contrast_ratio(extreme_colour, colours.ink),
            ),
            0.35,
        ),
        bricks=(
            mix_colours(background_colour, colours.wall, 0.33),
            mix_colours(background_colour, colours.wall, 0.18),
        ),
    )


@contextmanager
def _prefix_errors(lesson: Lesson, key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{lesson.origin}: brand.{key}: {error}") from error

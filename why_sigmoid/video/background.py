"""Background colours that come from Manim's configuration or camera, and not from the theme."""

from dataclasses import replace

from manim import BLACK, config

from analysis.errors import InputError
from why_sigmoid.context import RenderContext
from why_sigmoid.style.brand import resolve_colours
from why_sigmoid.style.contrast import compute_contrast_ratio
from why_sigmoid.style.themes import THEMES


def choose_theme_name(background_colour: str) -> str:
    """Return the name of the theme whose text contrasts most with `background_colour`."""
    return max(THEMES, key=lambda name: compute_contrast_ratio(THEMES[name].ink, background_colour))


def format_theme_hint(background_colour: str) -> str:
    """Return the sentence that explains how to select `background_colour` through the theme."""
    return (
        f'Use theme = "{choose_theme_name(background_colour)}" instead, and for this exact colour'
        f' add background = "{background_colour}" to the [brand] table of the lesson file.'
    )


def apply_configured_background(context: RenderContext) -> RenderContext:
    """Return `context` with `config.background_color` as its lesson's `brand.background`.

    Returns `context` itself if that colour is Manim's default, or the lesson sets its own. Raises
    `InputError` if the theme's colours have insufficient contrast against it.
    """
    colour, lesson_config = config.background_color.to_hex(), context.lesson.config
    if lesson_config.brand.background or colour == BLACK.to_hex():
        return context
    brand = lesson_config.brand.model_copy(update={"background": colour})
    lesson = replace(context.lesson, config=lesson_config.model_copy(update={"brand": brand}))
    try:
        resolve_colours(lesson, context.theme)
    except InputError:
        theme_name = choose_theme_name(colour)
        hint = f'Set theme = "{theme_name}" in the scene class, or remove'
        raise InputError(
            f"Manim's background_color is {colour}, which has too little contrast with the"
            f" {context.theme} theme. {hint if theme_name != context.theme else 'Remove'}"
            " background_color from manim.cfg or `config`."
        ) from None
    return replace(context, lesson=lesson)

"""The contrast of drawn text, marks and curves in each theme."""

import numpy as np
import pytest
from PIL import ImageColor

from tests.support.scene_capture import capture_beats
from tests.support.scene_checks.film_captures import (
    FILM_PARAMETERS,
    build_film_parameters,
    capture_film,
)
from tests.support.scene_checks.layout_checks import boxes_overlap
from why_sigmoid.style.themes import THEMES


def compute_contrast_ratio(first_rgb, second_rgb):
    """Return the WCAG 2 contrast ratio of two RGB colours with channels from 0 to 255."""

    def compute_luminance(colour):
        channels = colour / 255
        linear_rgb = np.where(
            channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4
        )
        return linear_rgb @ (0.2126, 0.7152, 0.0722)

    min_luminance, max_luminance = sorted(map(compute_luminance, (first_rgb, second_rgb)))
    return (max_luminance + 0.05) / (min_luminance + 0.05)


@pytest.mark.parametrize("name", FILM_PARAMETERS)
def test_film_meets_wcag_contrast(name):
    assert find_contrast_violations(capture_film(name)) == []


@pytest.mark.parametrize(
    "name", build_film_parameters(["plane", "portrait plane"]), ids=["dark", "light"]
)
def test_two_feature_chapter_meets_wcag_contrast(name):
    assert find_contrast_violations(capture_film(name)) == []


@pytest.mark.thorough
def test_beats_outside_standard_cut_meet_wcag_contrast_in_light_theme():
    standard_keys = capture_film("loans-standard").beat_ends
    beat_keys = [key for key in capture_film("loans").beat_ends if key not in standard_keys]
    assert find_contrast_violations(capture_beats(*beat_keys, theme="light")) == []


def find_contrast_violations(capture):
    """Return the (colour, opacity, backdrop) of each path at a beat's end with too low a contrast.

    Paths in the background or brick colours, and marks and curves with opacity of at most 0.5,
    are exempt. Text is never exempt.
    """
    assert compute_contrast_ratio(np.zeros(3), np.full(3, 255)) == pytest.approx(21)
    colours, colour_combinations = THEMES[capture.context.theme], set()
    exempt_colours = colours.background, *colours.bricks

    def composite_colour(backdrop_rgb, colour, opacity):
        return backdrop_rgb + opacity * (np.array(ImageColor.getrgb(colour)) - backdrop_rgb)

    for snapshot in capture.beat_ends.values():
        backdrop_paths = [
            path
            for path in snapshot.visible_paths
            if path.role == "backdrop" and not path.stroke_width
        ]
        for path in snapshot.visible_paths:
            is_foreground = path.role in ("mark", "curve") and path.opacity > 0.5
            if path.text or (is_foreground and path.colour not in exempt_colours):
                backdrops = [
                    (backdrop_path.colour, backdrop_path.opacity)
                    for backdrop_path in backdrop_paths
                    if boxes_overlap(backdrop_path.box, path.box)
                ]
                for backdrop in (colours.background, 1), *backdrops:
                    colour_combinations.add(
                        (path.colour, path.opacity, backdrop, 4.5 if path.text else 3)
                    )
    assert len(colour_combinations) > 10
    background_rgb = np.array(ImageColor.getrgb(colours.background))
    return [
        (colour, opacity, backdrop)
        for colour, opacity, backdrop, min_ratio in colour_combinations
        if compute_contrast_ratio(
            composite_colour(
                backdrop_rgb := composite_colour(background_rgb, *backdrop), colour, opacity
            ),
            backdrop_rgb,
        )
        < min_ratio
    ]

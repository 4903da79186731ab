"""WCAG 2 contrast ratios, and the search for the nearest colour that satisfies them."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from analysis.types import Floats
from why_sigmoid.style.themes import parse_hex_colour

MIN_TEXT_CONTRAST, MIN_GRAPHICS_CONTRAST = 4.5, 3.0
# From linear sRGB to Oklab, in which equal distances look about equal.
_LINEAR_RGB_TO_LMS = np.array(
    [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]]
)
_LMS_TO_OKLAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)
_COARSE_STEP = 5


def compute_contrast_ratios(colours: Floats, background_colour: str) -> Floats:
    """Return the WCAG contrast ratio of each of `colours` against the hex colour
    `background_colour`.

    `colours` holds sRGB values in [0, 1], with shape (..., 3). The result has shape (...).
    """
    luminance, background_luminance = (
        _to_linear_rgb(rgb_values) @ (0.2126, 0.7152, 0.0722) + 0.05
        for rgb_values in (colours, _to_rgb_array(background_colour))
    )
    return np.asarray(
        np.maximum(luminance / background_luminance, background_luminance / luminance)
    )


def compute_contrast_ratio(first_colour: str, second_colour: str) -> float:
    return float(compute_contrast_ratios(_to_rgb_array(first_colour), second_colour))


def find_nearest_passing_colour(
    colour: str, constraints: Iterable[tuple[str, float]]
) -> str | None:
    """Return the hex colour nearest to `colour` in Oklab that satisfies `constraints`.

    Each constraint is a hex colour and the minimum contrast ratio against it. Returns `None` if no
    colour on the coarse search grid satisfies them all.
    """
    constraints, target_oklab = list(constraints), _to_oklab(_to_rgb_array(colour))

    def search_grid(channel_ranges: Iterable[range]) -> list[int]:
        candidate_colours = np.array(list(product(*channel_ranges))) / 255
        for other_colour, min_contrast in constraints:
            candidate_colours = candidate_colours[
                compute_contrast_ratios(candidate_colours, other_colour) >= min_contrast
            ]
        sorted_indices = np.argsort(
            ((_to_oklab(candidate_colours) - target_oklab) ** 2).sum(axis=1)
        )
        return [round(255 * channel) for channel in candidate_colours[sorted_indices[:1]].ravel()]

    if not (coarse_match := search_grid([range(0, 256, _COARSE_STEP)] * 3)):
        return None
    fine_ranges = (
        range(max(0, channel - 2 * _COARSE_STEP), min(256, channel + 2 * _COARSE_STEP + 1))
        for channel in coarse_match
    )
    return "#" + bytes(search_grid(fine_ranges)).hex().upper()


def _to_rgb_array(colour: str) -> Floats:
    return np.array(parse_hex_colour(colour))


def _to_linear_rgb(colours: Floats) -> Floats:
    return np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)


def _to_oklab(colours: Floats) -> Floats:
    return np.asarray(np.cbrt(_to_linear_rgb(colours) @ _LINEAR_RGB_TO_LMS.T) @ _LMS_TO_OKLAB.T)

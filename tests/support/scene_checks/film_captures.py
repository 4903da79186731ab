"""Cached captures of whole films. Each takes seconds to produce, so tests share them."""

from functools import cache

from tests.support.datasets import BINARY_LESSON_NAMES
from tests.support.scene_capture import build_context, capture_scene
from tests.support.sweeps import build_sweep_parameters

FILM_OPTIONS = {
    **{name: {"lesson": name, "cut": "full"} for name in BINARY_LESSON_NAMES},
    **{
        f"{name}-standard": {"lesson": name, "theme": "light", "captions": "none", "samples": 0}
        for name in BINARY_LESSON_NAMES
    },
    "loans": {"lesson": "loans", "cut": "full", "samples": 3},
}
EXTRA_FILM_OPTIONS = {
    "portrait": {"aspect": "9:16", "cut": "full"},
    "4:3 in German": {"aspect": "4:3", "language": "de", "lesson": "deliveries"},
    "square in French": {"aspect": "1:1", "language": "fr"},
    "Spanish": {"language": "es", "lesson": "tumour-radius"},
    "Chinese": {"language": "zh", "lesson": "practice"},
    "plane": {"lesson": "tumour-plane"},
    "classes": {"lesson": "iris"},
    "portrait plane": {"lesson": "tumour-plane", "aspect": "9:16", "theme": "light"},
    "square classes": {"lesson": "iris", "aspect": "1:1"},
}
"""Further films for the layout checks. The keys are `aspect`, `samples` and any lesson option, such
as `language`.
"""
DEFAULT_FILM_NAMES = "loans", "tumour-radius", "loans-standard", "plane", "classes"
"""The films of the default test run. Tests of any other film are marked `thorough`."""


def build_film_parameters(names):
    """Return a pytest parameter for each film of `names`."""
    return build_sweep_parameters(names, DEFAULT_FILM_NAMES)


FILM_PARAMETERS = build_film_parameters(FILM_OPTIONS)
FULL_FILM_PARAMETERS = build_film_parameters(BINARY_LESSON_NAMES)


@cache
def capture_film(name):
    """Return the capture of the film `name` of `FILM_OPTIONS` or `EXTRA_FILM_OPTIONS`."""
    options = dict((FILM_OPTIONS | EXTRA_FILM_OPTIONS)[name])
    samples_per_animation, aspect = options.pop("samples", 1), options.pop("aspect", "16:9")
    return capture_scene(build_context(**options), samples_per_animation, aspect)

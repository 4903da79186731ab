"""Copies of a linked mobject that have their own trackers.

Shapes read trackers through closures, which `deepcopy` cannot rebind. An independent copy is
therefore constructed anew, and then given the original's state.
"""

import inspect
from copy import deepcopy
from typing import Any

from manim import Mobject, ValueTracker

MANIM_STATE_ATTRIBUTES = frozenset(
    {
        *("points", "submobjects", "updaters", "z_index"),
        *("fill_rgbas", "stroke_rgbas", "background_stroke_rgbas"),
        *("stroke_width", "background_stroke_width"),
    }
)


def is_copied_by_manim() -> bool:
    """Return whether Manim requested the running copy, as it does for an animation's endpoints.

    Call it from `__deepcopy__`. Manim uses the same `copy` method as its users, so only the call
    stack distinguishes them.
    """
    frame = inspect.currentframe()
    while frame and (frame := frame.f_back):
        package_name = frame.f_globals.get("__name__", "").partition(".")[0]
        if package_name != "copy" and frame.f_code.co_name not in ("copy", "__deepcopy__"):
            return bool(package_name == "manim")
    return False


def list_components(root: Mobject) -> tuple[Mobject, ...]:
    """Return `root`, then each mobject or tracker that is reachable through its attributes."""
    components: dict[int, Mobject] = {}

    def visit_value(value: object) -> None:
        if isinstance(value, Mobject) and id(value) not in components:
            components[id(value)] = value
            visit_value(list(vars(value).values()))
        elif isinstance(value, list | tuple):
            for element in value:
                visit_value(element)

    visit_value(root)
    return tuple(components.values())


def copy_component_state(
    sources: tuple[Mobject, ...], targets: tuple[Mobject, ...], memo: dict[int, Any]
) -> None:
    """Copy tracker values, Manim's state and added attributes from `sources` to `targets`.

    Both are results of `list_components` on newly constructed mobjects. `memo` is that of
    `deepcopy`.
    """
    memo.update(zip(map(id, sources), targets, strict=True))
    for source, target in zip(sources, targets, strict=True):
        for name, value in vars(source).items():
            if name in MANIM_STATE_ATTRIBUTES or name not in vars(target):
                setattr(target, name, deepcopy(value, memo))
        if isinstance(source, ValueTracker):
            target.set_value(source.get_value())

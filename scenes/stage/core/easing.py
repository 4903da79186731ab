"""Rate functions that reach their end value before the play ends, so that readouts stop
changing.
"""

from collections.abc import Callable
from typing import Any

from manim import Animation, ValueTracker, smoothstep

ACTIVE_FRACTION = 0.72
"""The fraction of the run time in which the value changes. Manim's `smooth` has only an asymptotic
tail after it.
"""


def ease_and_hold(alpha: float) -> float:
    """Return a smoothstep of `alpha` that reaches 1 at `ACTIVE_FRACTION`."""
    return float(smoothstep(alpha / ACTIVE_FRACTION))


def ease_damped_spring(alpha: float) -> float:
    """Return the progress at `alpha` of a released spring that settles without overshoot.

    An overshoot would show a line and a score that belong to no fit.
    """
    progress = min(1.0, alpha / ACTIVE_FRACTION)
    return 1 - (1 - progress) ** 3 * (1 + 3 * progress)


def animate_tracker(
    tracker: ValueTracker, target_value: Any, rate_func: Callable[..., float] = ease_and_hold
) -> Animation:
    """Return `tracker.animate.set_value(value)` as an animation with its own `rate_func`."""
    animation: Animation = tracker.animate.set_value(target_value).build()
    return animation.set_rate_func(rate_func)


def inverse_lerp(value: float, start_value: float, end_value: float) -> float:
    """Return the position of `value` between `start_value` (0) and `end_value` (1), clamped to [0,
    1].
    """
    return min(1.0, max(0.0, (value - start_value) / (end_value - start_value)))

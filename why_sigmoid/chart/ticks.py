"""Selection of round x-axis tick values whose labels do not overlap, and of their opacities."""

import math
from collections.abc import Callable, Iterator

from analysis.rounding import compute_round_step, round_to_step
from why_sigmoid.chart.limits import AxisLimits


def iter_ticks(
    axis_limits: AxisLimits, axis_length: float, get_min_spacing: Callable[[float], float]
) -> Iterator[tuple[float, float]]:
    """Yield the value and opacity of each tick on an x axis of `axis_length`.

    `get_min_spacing` maps a tick step to the spacing that its labels need, in the unit of
    `axis_length`. While the view is animated, a tick fades near an axis limit, or near a change of
    step that removes it.
    """
    length_per_unit = axis_length / axis_limits.x_span
    finer_step = tick_step = compute_round_step(axis_limits.x_span / 40)
    while tick_step * length_per_unit < get_min_spacing(tick_step):
        finer_step, tick_step = tick_step, compute_round_step(tick_step * 2.6)
    adjacent_steps = (
        (
            compute_round_step(tick_step * 2.6),
            (tick_step * length_per_unit / get_min_spacing(tick_step) - 1) / 0.25,
        ),
        (finer_step, (1 - finer_step * length_per_unit / get_min_spacing(finer_step)) / 0.15),
    )
    for index in range(
        math.ceil(axis_limits.x_min / tick_step - 1e-9),
        math.floor(axis_limits.x_max / tick_step + 1e-9) + 1,
    ):
        tick_value = round_to_step(index * tick_step, tick_step)
        opacity = (
            min(tick_value - axis_limits.x_min, axis_limits.x_max - tick_value)
            / axis_limits.x_span
            * 60
            if tick_value
            else 1.0
        )
        for adjacent_step, max_opacity in adjacent_steps:
            if abs(math.remainder(index * tick_step / adjacent_step, 1)) > 0.01:
                opacity = min(opacity, max_opacity)
        yield tick_value, 1 - axis_limits.motion * (1 - min(1.0, max(0.0, opacity)))

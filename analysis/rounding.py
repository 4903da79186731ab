"""Display precision, and rounding to steps of 1, 2 or 5 times a power of ten."""

import math

MIN_STEPS_PER_SPAN = 300


def count_decimals(span: float) -> int:
    """Return the fewest decimal places that resolve `span / MIN_STEPS_PER_SPAN`.

    A negative result means rounding to tens, hundreds and so on, as in `round`.
    """
    return math.ceil(-math.log10(span / MIN_STEPS_PER_SPAN) - 1e-9)


def compute_round_step(max_step: float) -> float:
    """Return the largest of 1, 2 or 5 times a power of ten that does not exceed `max_step`."""
    exponent = math.floor(math.log10(max_step) + 1e-9)
    steps = (float(f"{mantissa}e{exponent}") for mantissa in (5, 2, 1))
    return next(step for step in steps if step <= max_step * (1 + 1e-8))


def round_to_step(value: float, step: float) -> float:
    """Return the multiple of `step` nearest to `value`, to 15 digits. Halves round up."""
    return float(f"{round(value / step + 1e-9) * step:.15g}")

"""The precision of published numbers: no file in a pack is more precise than the film."""

COEFFICIENT_DIGITS = 4
"""Number of significant digits of a published coefficient, as in the film's linear equation."""


def round_significant(value: float, significant_digits: int) -> float:
    return float(f"{value:.{significant_digits}g}")

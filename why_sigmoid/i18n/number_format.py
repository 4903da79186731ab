"""Number formatting, with a precision that suits the quantity.

The `format_*` functions return a `NumberText` in English format. To localise one, pass it as an
argument to `Script.format_text` or `Script.format_value`.
"""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from why_sigmoid.i18n.locales import NumberText

MINUS = "−"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_HIGH_PRECISION_CONTEXT = Context(prec=400, rounding=ROUND_HALF_UP)


def _round_half_up(value: float, decimal_places: int) -> Decimal:
    # Round to 15 digits first, so that 2.825 rounds as a decimal and not as its binary float.
    return Decimal(f"{value:.15g}").quantize(
        Decimal(1).scaleb(-decimal_places), context=_HIGH_PRECISION_CONTEXT
    )


def _add_sign(rounded_value: Decimal, text: str) -> NumberText:
    return NumberText(MINUS + text if rounded_value < 0 else text)


def strip_trailing_zeros(text: str) -> NumberText:
    return NumberText(re.sub(r"(\.\d*?)0+(?!\d)", lambda match: match[1].rstrip("."), text))


@lru_cache(maxsize=1024)
def format_fixed(value: float, decimal_places: int) -> NumberText:
    rounded_value = _round_half_up(value, decimal_places)
    return _add_sign(rounded_value, f"{rounded_value.copy_abs():,f}")


def format_scientific(value: float, significant_digits: int) -> NumberText:
    rounded_value = Context(prec=significant_digits, rounding=ROUND_HALF_UP).create_decimal(
        f"{value:.15g}"
    )
    if not rounded_value:
        return NumberText("0")
    mantissa, exponent = f"{rounded_value.copy_abs():.{significant_digits - 1}e}".split("e")
    return _add_sign(rounded_value, f"{mantissa}×10{str(int(exponent)).translate(SUPERSCRIPTS)}")


def format_significant(value: float, significant_digits: int) -> NumberText:
    if not value:
        return NumberText("0")
    exponent = math.floor(math.log10(abs(float(f"{value:.{significant_digits - 1}e}"))))
    if not -6 <= exponent < 10:
        return format_scientific(value, significant_digits)
    return format_fixed(value, max(0, significant_digits - 1 - exponent))


def format_coefficient(value: float, significant_digits: int) -> NumberText:
    """Format a model's coefficient without trailing zeros, in scientific notation below 0.001."""
    is_small = abs(value) < 0.001
    format_number = format_scientific if is_small else format_significant
    return strip_trailing_zeros(format_number(value, significant_digits))


def format_exact(value: float) -> NumberText:
    """Format a user-specified `value` with up to 12 significant digits and no trailing zeros."""
    return strip_trailing_zeros(format_significant(value, 12))


def format_amount(value: float) -> NumberText:
    """Return `value` with 2 decimals if its magnitude is below 10, else with 3 significant digits,
    in scientific notation from 1e6.
    """
    if abs(value) >= 1e6:
        return format_scientific(value, 3)
    return format_fixed(value, 2) if abs(value) < 9.995 else format_significant(value, 3)


def format_ratio(value: float, significant_digits: int = 3) -> NumberText:
    """Format odds, or a change in log-odds, with `significant_digits` significant digits and no
    trailing zeros.
    """
    return strip_trailing_zeros(format_significant(value, significant_digits))


def format_factor(value: float) -> NumberText:
    """Format a multiplier with enough decimals to distinguish `value` from 1."""
    first_differing_decimal = -math.floor(math.log10(abs(value - 1) or 1))
    return (
        strip_trailing_zeros(format_fixed(value, first_differing_decimal + 1))
        if first_differing_decimal > 1
        else format_ratio(value)
    )


def format_loss(value: float) -> NumberText:
    """Return the loss `value` with up to 3 decimals if it is below 1, else as `format_amount` does.
    A positive `value` that would round to 0 becomes `< 0.001`.
    """
    if 0 < value < 0.0005:
        return NumberText("< 0.001")
    return strip_trailing_zeros(format_fixed(value, 3)) if value < 1 else format_amount(value)


def format_likelihood(log_likelihood: float) -> NumberText:
    """Return `exp(log_likelihood)` to two significant digits, even where a float underflows."""
    if log_likelihood > math.log(0.001):
        return format_significant(math.exp(log_likelihood), 2)
    exponent = math.floor(log_likelihood / math.log(10) - math.log10(0.995))
    mantissa = format_fixed(math.exp(log_likelihood - exponent * math.log(10)), 1)
    return NumberText(f"{mantissa}×10{str(exponent).translate(SUPERSCRIPTS)}")


def format_percent(fraction: float, decimal_places: int = 0) -> NumberText:
    """Format `fraction` as a percentage. Decimals are added to avoid rounding to exactly 0% or
    100%, which would hide whether it lies in [0, 1].
    """
    if abs(fraction) > 1e6:
        return NumberText(format_significant(100 * fraction, 3) + "%")
    max_decimals = 6 if decimal_places else 3
    while decimal_places < max_decimals and _round_half_up(100 * fraction, decimal_places) in (
        0,
        100,
    ):
        decimal_places += 1
    return strip_trailing_zeros(format_fixed(100 * fraction, decimal_places) + "%")


def format_probability(probability: float) -> NumberText:
    """Format a sigmoid output as a percentage. The sigmoid never reaches 0 or 1, so the extremes
    become `< 0.1%` and `> 99.9%`.
    """
    if 0 <= probability < 0.001 or 0.999 < probability <= 1:
        return NumberText("< 0.1%" if probability < 0.5 else "> 99.9%")
    return format_percent(probability)


def parse_number(text: str) -> float:
    """Return the value of `text`, a number in the English format of this module."""
    normalised_text = text.replace(",", "").replace(MINUS, "-").replace("×10", "e")
    return float(
        normalised_text.translate(
            {superscript: digit for digit, superscript in SUPERSCRIPTS.items()}
        )
    )

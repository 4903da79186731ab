"""Parses the numbers in drawn text and in sentences."""

import math
import re

MARKUP = '#read("x") $a_b$ <b>&{0} \\u{41} *c*'
"""Text that Typst, Pango or `str.format` would interpret if it were not escaped."""
NUMBER_PATTERN = re.compile(r"([<>] )?(−?)\$?(\d[\d,]*(?:\.\d+)?)(?:×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?")
PLAIN_NUMBER_PATTERN = re.compile(r"−?\d[\d,]*(?:\.\d+)?")
SUPERSCRIPT_TRANSLATION = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def parse_numbers(text):
    """Return the decimal numbers in `text`, ignoring units, bounds and exponents."""
    return [
        float(match.replace(",", "").replace("−", "-"))
        for match in PLAIN_NUMBER_PATTERN.findall(text)
    ]


def parse_number_ranges(text):
    """Return (value, lower bound, upper bound) for each number in `text`.

    The bounds are half a unit of the last digit from the value, except that "< v" gives (0, v) and
    "> v" gives (v, 100).
    """
    parsed_ranges = []
    for inequality_prefix, sign, digits, exponent in NUMBER_PATTERN.findall(
        text.replace("− ", "−")
    ):
        scale_factor = 10.0 ** int(exponent.translate(SUPERSCRIPT_TRANSLATION) or 0)
        value = float(digits.replace(",", "")) * scale_factor * (-1 if sign else 1)
        tolerance = 0.5001 * 10.0 ** -len(digits.partition(".")[2]) * scale_factor
        ranges_by_prefix = {
            "": (value - tolerance, value + tolerance),
            "< ": (0, value),
            "> ": (value, 100),
        }
        parsed_ranges.append((value, *ranges_by_prefix[inequality_prefix]))
    return parsed_ranges


def assert_text_shows(text, *expected_values):
    parsed_ranges, expected_floats = (
        parse_number_ranges(text),
        [float(expected_value) for expected_value in expected_values],
    )
    assert len(parsed_ranges) == len(expected_floats), f"{text!r} should show {expected_floats}"
    for (_, lower_bound, upper_bound), expected_value in zip(
        parsed_ranges, expected_floats, strict=True
    ):
        assert lower_bound - 1e-9 <= expected_value <= upper_bound + 1e-9, (
            f"{text!r} should show {expected_floats}"
        )


def assert_text_shows_exponential(text, expected_logarithm):
    """Assert that `text` shows exp(`expected_logarithm`), which may underflow as a float."""
    mantissa, _, exponent = text.partition("×10")
    scale_logarithm = int(exponent.translate(SUPERSCRIPT_TRANSLATION) or 0) * math.log(10)
    assert abs(expected_logarithm - scale_logarithm) < 10, f"{text!r} has the wrong exponent"
    assert_text_shows(mantissa, math.exp(expected_logarithm - scale_logarithm))


def join_text(paths):
    return " ".join(path.text for path in paths if path.text)

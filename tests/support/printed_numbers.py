"""Parsing of formatted numbers, independent of the product's parser."""

import re
from fractions import Fraction

NUMBER_REGEX = r"−?\d+(?:,\d{3})*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
TO_ASCII_NUMBER = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def parse_printed_number(text):
    """Return the value of the number `text` and the place value of its last digit, as fractions."""
    mantissa, _, exponent = text.translate(TO_ASCII_NUMBER).partition("×10")
    scale_factor = Fraction(10) ** int(exponent or 0)
    return Fraction(mantissa) * scale_factor, scale_factor / 10 ** len(mantissa.partition(".")[2])


def extract_numbers(text):
    return [parse_printed_number(number_text)[0] for number_text in re.findall(NUMBER_REGEX, text)]


def is_correctly_rounded(text, exact_value):
    printed_value, resolution = parse_printed_number(text)
    if isinstance(exact_value, int):
        return printed_value == exact_value
    return (
        exact_value is not None
        and abs(printed_value - exact_value) <= resolution * 0.501 + abs(exact_value) * 1e-12
    )

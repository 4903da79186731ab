import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.binary.findings import BinaryFindings
from tests.support.datasets import build_lesson
from tests.support.printed_numbers import NUMBER_REGEX, is_correctly_rounded, parse_printed_number
from tests.support.script_oracle.cases import (
    build_findings_and_script,
    parametrize_case,
)
from why_sigmoid.i18n.feature_format import FeatureFormatter
from why_sigmoid.i18n.number_format import (
    format_amount,
    format_coefficient,
    format_fixed,
    format_loss,
    format_percent,
    format_probability,
    format_significant,
)

deterministic_settings = settings(derandomize=True, deadline=None, database=None)


@parametrize_case
def test_formatted_equation_reproduces_formatted_boundary(case):
    findings, script = build_findings_and_script(case)
    for line in findings.fits.without_outlier.linear, findings.fits.with_outlier.linear:
        intercept_text, slope_term = script.formatter.format_equation(line)
        if line.boundary is None:
            assert slope_term == "" and is_correctly_rounded(intercept_text, line.value_at_centre)
            continue
        match = re.fullmatch(
            rf"([+−]) ({NUMBER_REGEX})\s?(?:x|\(x ([+−]) ({NUMBER_REGEX})\))", slope_term
        )
        slope = parse_printed_number(match[2])[0] * (1 if match[1] == "+" else -1)
        origin = (
            parse_printed_number(match[4])[0] * (1 if match[3] == "−" else -1) if match[4] else 0
        )
        implied_boundary = (
            origin + (Fraction(1, 2) - parse_printed_number(intercept_text)[0]) / slope
        )
        assert is_correctly_rounded(
            script.formatter.format_computed(line.boundary), implied_boundary
        )


@deterministic_settings
@given(st.floats(-1e14, 1e14), st.integers(1, 6))
def test_formatters_round_correctly_and_omit_sign_of_zero(value, digit_count):
    for text in (
        format_fixed(value, digit_count),
        format_significant(value, digit_count),
        format_amount(value),
    ):
        assert parse_printed_number(text)[0] or not text.startswith("−")
        assert is_correctly_rounded(text, value)


@deterministic_settings
@given(st.floats(0, 1))
def test_format_probability_excludes_0_and_100_percent(value):
    assert 0 < parse_printed_number(format_probability(value).strip("<> %"))[0] < 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (format_percent(1.0004), "100.04%"),
        (format_percent(-0.0004), "−0.04%"),
        (format_percent(1.0), "100%"),
        (format_percent(1 - 1 / 2_000_000, decimal_places=1), "99.99995%"),
        (format_fixed(2.825, 2), "2.83"),
        (format_loss(1e-40), "< 0.001"),
    ],
)
def test_rounding_distinguishes_values_near_0_and_1(text, expected):
    assert text == expected


def build_formatter_and_line(x, unit="{}"):
    findings = BinaryFindings(build_lesson(x, [0, 0, 1, 1]))
    return FeatureFormatter.from_dataset(
        findings.dataset, unit
    ), findings.fits.without_outlier.linear


def test_minus_sign_precedes_currency_symbol():
    assert (
        build_formatter_and_line([25, 45, 60, 110], "${}k")[0].format_computed(-6.594) == "−$6.6k"
    )


def test_floating_point_error_formats_as_zero():
    formatter, line = build_formatter_and_line([0, 0, 0.7, 0.7])
    assert formatter.format_exact(0.1 + 0.2 - 0.3) == "0"
    assert formatter.format_equation(line)[0] == "0"


def test_timestamp_keeps_least_significant_digits():
    base_timestamp = 1_700_000_000_000
    assert (
        build_formatter_and_line([base_timestamp + offset for offset in (1, 20, 50, 99)])[0]
        .format_exact(base_timestamp + 85)
        .endswith(",085")
    )


@pytest.mark.parametrize(
    ("value", "expected"),
    [(0.00006024, "6.024×10⁻⁵"), (-0.0005, "−5×10⁻⁴"), (0.0125, "0.0125"), (1200, "1,200")],
)
def test_coefficient_has_no_padding_zeros(value, expected):
    assert format_coefficient(value, 5) == expected

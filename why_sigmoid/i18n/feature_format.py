"""Formatting of feature values, with a precision that is derived from the feature's range."""

import math
from dataclasses import dataclass, field

from analysis.models.dataset import Dataset
from analysis.models.regression import DEFAULT_THRESHOLD, LinearModel
from analysis.rounding import count_decimals
from why_sigmoid.i18n.bidi import LRI, PDI, RLI, isolate_rtl
from why_sigmoid.i18n.locales import LocaleRules
from why_sigmoid.i18n.number_format import (
    MINUS,
    format_coefficient,
    format_exact,
    format_fixed,
    format_scientific,
    parse_number,
    strip_trailing_zeros,
)

EXTRA_EXACT_DIGITS = 6
"""Decimal places that an exact value may have beyond those of a computed value. Further digits are
rounding error.
"""
YEAR_RANGE = 1500, 2200
"""Integers in this range are taken as years, and formatted without a thousands separator."""


@dataclass(frozen=True)
class FeatureFormatter:
    """Formats values of one feature, with its unit, in the lesson's locale."""

    unit: str
    decimals: int
    centre: float
    span: float
    is_year: bool = False
    locale: LocaleRules = field(default_factory=LocaleRules)
    direction: str = "ltr"

    @classmethod
    def from_dataset(
        cls, dataset: Dataset, unit: str, locale_code: str = "en", text_direction: str = "ltr"
    ) -> "FeatureFormatter":
        inlier_min_x, inlier_max_x = dataset.inlier_range
        decimal_places = count_decimals(inlier_max_x - inlier_min_x)
        is_year = (
            unit == "{}"
            and YEAR_RANGE[0] <= inlier_min_x < inlier_max_x <= YEAR_RANGE[1]
            and not (dataset.x % 1).any()
        )
        return cls(
            unit,
            decimal_places,
            (inlier_min_x + inlier_max_x) / 2,
            inlier_max_x - inlier_min_x,
            is_year,
            LocaleRules(locale_code),
            text_direction,
        )

    def format_computed(self, x: float) -> str:
        """Format a computed value, such as a boundary. Trailing zeros are kept, so that the width
        is stable while `x` is animated.
        """
        return self._add_unit(self._format_digits(x))

    def format_exact(self, x: float) -> str:
        """Format a specified value, such as a tick or an outlier's position, without trailing
        zeros.
        """
        decimal_places = self.decimals + EXTRA_EXACT_DIGITS
        x = round(x, decimal_places)
        text = (
            format_scientific(x, 12)
            if self._needs_exponent(x)
            else format_fixed(x, max(decimal_places, 0))
        )
        return self._add_unit(strip_trailing_zeros(text))

    def format_cell(self, x: float) -> str:
        """Format a table value with the shorter of `format_exact` and `format_computed`."""
        return min(self.format_exact(x), self.format_computed(x), key=len)

    def format_equation(
        self, line: LinearModel, threshold: float = DEFAULT_THRESHOLD
    ) -> tuple[str, str]:
        """Return the intercept and the x term of `line` as text, with enough digits that solving
        for `threshold` reproduces the formatted boundary.
        """
        if (boundary := line.find_crossing(threshold)) is None:
            return self.locale.localise_numbers(format_coefficient(line.value_at_centre, 4)), ""
        is_far_from_zero = abs(self.centre) > 1000 * self.span
        origin_x = parse_number(self._format_digits(self.centre)) if is_far_from_zero else 0.0
        intercept = round(line.evaluate(origin_x), 13)
        for significant_digits in range(4, 16):
            intercept_text, slope_text = (
                format_coefficient(intercept, significant_digits),
                format_coefficient(line.slope, significant_digits),
            )
            implied_boundary = origin_x + (threshold - parse_number(intercept_text)) / parse_number(
                slope_text
            )
            if self._format_digits(implied_boundary) == self._format_digits(boundary):
                break
        offset_text = f"{MINUS if origin_x > 0 else '+'} {format_exact(abs(origin_x))}"
        variable_text = f"(x {offset_text})" if origin_x else "x"
        if "×" in slope_text:
            # Without a space, the exponent runs into the variable.
            variable_text = f"\N{NO-BREAK SPACE}{variable_text}"
        slope_term = f"{MINUS if line.slope < 0 else '+'} {slope_text.lstrip(MINUS)}{variable_text}"
        return self.locale.localise_numbers(intercept_text), self.locale.localise_numbers(
            slope_term
        )

    def _format_digits(self, x: float) -> str:
        distance_in_spans = abs(x - self.centre) / self.span
        decimal_places = self.decimals - (
            math.floor(math.log10(distance_in_spans)) if distance_in_spans > 10 else 0
        )
        if self._needs_exponent(x) and x:
            significant_digits = math.floor(math.log10(abs(x))) + 1 + decimal_places
            return (
                format_scientific(x, min(significant_digits, 15)) if significant_digits > 0 else "0"
            )
        return format_fixed(x, max(decimal_places, 0)) if x or not self._needs_exponent(x) else "0"

    def _needs_exponent(self, x: float) -> bool:
        is_tiny = self.decimals > 6 and abs(self.centre) < 1e-3
        return (
            is_tiny
            or (max(abs(x), self.span) >= 1e9 and abs(x) < 1e5 * self.span)
            or abs(x) >= 1e15
        )

    def _add_unit(self, number_text: str) -> str:
        prefix, _, suffix = self.unit.partition("{}")
        if number_text == "0" and suffix in ("k", "M"):
            suffix = ""
        sign = MINUS if number_text.startswith(MINUS) else ""
        digit_text = number_text.lstrip(MINUS).replace(",", "" if self.is_year else ",")
        digit_text = self.locale.localise_numbers(digit_text)
        if self.direction == "rtl" and isolate_rtl(self.unit) != self.unit:
            return f"{RLI}{prefix}{LRI}{sign}{digit_text}{PDI}{suffix}{PDI}"
        return f"{sign}{isolate_rtl(prefix)}{digit_text}{isolate_rtl(suffix)}"

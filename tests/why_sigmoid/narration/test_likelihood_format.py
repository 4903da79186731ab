import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal

import numpy as np
import pytest

from tests.support.printed_numbers import TO_ASCII_NUMBER
from why_sigmoid.i18n.number_format import format_likelihood

EXACT_CONTEXT = Context(prec=30, Emin=MIN_EMIN, Emax=MAX_EMAX)
TWO_DIGIT_CONTEXT = Context(prec=2, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)


def test_likelihood_matches_decimal_exponential_to_two_digits():
    for log_likelihood in (-(10 ** np.random.default_rng(0).uniform(-4, 6, 2000))).tolist():
        text = format_likelihood(log_likelihood).translate(TO_ASCII_NUMBER).replace("×10", "e")
        expected = TWO_DIGIT_CONTEXT.plus(EXACT_CONTEXT.exp(Decimal(log_likelihood)))
        assert Decimal(text).as_tuple() == expected.as_tuple(), log_likelihood


@pytest.mark.parametrize(
    ("likelihood", "expected"),
    [(0.2, "0.20"), (0.0011, "0.0011"), (9.94e-5, "9.9×10⁻⁵"), (9.96e-5, "1.0×10⁻⁴")],
)
def test_likelihood_mantissa_is_from_1_to_below_10(likelihood, expected):
    assert format_likelihood(math.log(likelihood)) == expected

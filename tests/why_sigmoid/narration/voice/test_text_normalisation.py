import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from why_sigmoid.narration.voice.text_normalisation import normalise_text
from why_sigmoid.narration.voice.units import singularise_unit


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$500k", "five hundred thousand dollars"),
        ("−$6.6k", "minus six point six thousand dollars"),
        ("$-6.6k", "minus six point six thousand dollars"),
        ("−$1,459k", "minus one million four hundred and fifty-nine thousand dollars"),
        ("$5,000k", "five million dollars"),
        ("$71.0k", "seventy-one thousand dollars"),
        ("$0.5k", "five hundred dollars"),
        ("$1k, $1, $0", "one thousand dollars, one dollar, zero dollars"),
        ("£2m or 3 €", "two million pounds or three euros"),
        ("A $500k applicant", "A five hundred thousand dollar applicant"),
        ("20k", "twenty thousand"),
        ("−6.6", "minus six point six"),
        ("68%, −5%.", "sixty-eight percent, minus five percent."),
        ("0.408", "zero point four zero eight"),
        (".5", "zero point five"),
        ("6 of 9.", "six of nine."),
        ("0 or 1?", "zero or one?"),
        ("1s and 0s", "ones and zeros"),
        ("1, 2, 3", "one, two, three"),
        ("1,000,000", "one million"),
        ("13 km", "thirteen kilometres"),
        ("13\u00a0km", "thirteen kilometres"),
        ("1.00 km, 1.5 km", "one kilometre, one point five kilometres"),
        ("40 min", "forty minutes"),
        ("3 more hours", "three more hours"),
        ("−1 °C", "minus one degree Celsius"),
        ("1 km/h", "one kilometre per hour"),
        ("9 m²", "nine square metres"),
        ("5.73×10⁻⁹", "five point seven three times ten to the minus nine"),
        ("$2×10¹²k", "two times ten to the twelve thousand dollars"),
        ("1e-05", "one times ten to the minus five"),
        ("10²³ and x²", "ten to the twenty-three and x squared"),
        ("ŷ = 1.3 − 0.01x", "y hat equals one point three minus zero point zero one x"),
        ("y\u0302", "y hat"),
        ("σ(z)", "sigmoid of z"),
        ("1/(1 + e^−z)", "one over one plus e to the minus z"),
        ("the way up: 1\u00a0−\u00a0p.", "the way up: one minus p."),
        ("k times p beats 1\u00a0−\u00a0p.", "k times p beats one minus p."),
        ("1 over 1\u00a0+\u00a0k.", "one over one plus k."),
        ("A 1 costs minus the log of p.", "A one costs minus the logarithm of p."),
        ("odds = eᶻ", "odds equals e to the z"),
        ("−ln p", "minus the logarithm of p"),
        ("4 to 1, or 4 chances in 5.", "four to one, or four chances in five."),
        ("z = −2", "z equals minus two"),
        ("< 0.001", "less than zero point zero zero one"),
        ("2 → 3", "two to three"),
        ("3–5 kg", "three to five kilograms"),
        ("the 21st", "the twenty-first"),
        ("COVID-19", "COVID nineteen"),
        ("mean_radius", "mean radius"),
        ("The line’s “late”.", "The line's late."),
        ("cross-entropy", "cross-entropy"),
        ("[[raw]]", "raw"),
    ],
)
def test_normalise_text_spells_numbers_units_and_symbols(text, expected):
    assert normalise_text(text, {}) == expected


@pytest.mark.parametrize(
    ("units", "text", "expected"),
    [
        ({"pts": "points"}, "1 pts, 2 pts", "one point, two points"),
        ({"m": "miles"}, "3 m, 3 km", "three miles, three kilometres"),
        ({"CHF": "francs"}, "−CHF 5k", "minus five thousand francs"),
        ({"R${}": "reais"}, "R$20", "twenty reais"),
        ({"${}k": "thousand pesos"}, "$1k, $2,000k", "one thousand pesos, two million pesos"),
        ({"{} (a+b)": "marks"}, "4 (a+b)", "four marks"),
        ({"{} m3": "cubic metres"}, "4 m3", "four cubic metres"),
        ({"{}": "points"}, "6 of 9", "six of nine"),
        ({"": "points"}, "6 of 9", "six of nine"),
    ],
)
def test_lesson_units_take_priority_over_built_in_units(units, text, expected):
    assert normalise_text(text, units) == expected


@pytest.mark.parametrize(
    ("plural_unit", "expected"),
    [
        ("inches", "inch"),
        ("square feet", "square foot"),
        ("miles per hour", "mile per hour"),
        ("deliveries", "delivery"),
        ("doses", "dose"),
        ("classes", "class"),
        ("percent", "percent"),
    ],
)
def test_singularise_unit_changes_first_plural_word(plural_unit, expected):
    assert singularise_unit(plural_unit) == expected


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("0123456789.,−-$%k ×⁻²⁹e/()", max_size=16))
def test_normalised_text_contains_no_digit(text):
    assert not re.search("[0-9²⁹]", normalise_text(text, {}))

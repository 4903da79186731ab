"""The written symbols of units, and their spoken English names."""

import re
from collections.abc import Mapping
from typing import NamedTuple

SCALE_NAMES = {"k": "thousand", "M": "million", "bn": "billion"}
CURRENCY_NAMES = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "yen", "₹": "rupees"}
UNIT_NAMES = {
    "%": "percent",
    "°": "degrees",
    "°C": "degrees Celsius",
    "°F": "degrees Fahrenheit",
    "µm": "micrometres",
    "mm": "millimetres",
    "cm": "centimetres",
    "m": "metres",
    "km": "kilometres",
    "ft": "feet",
    "mi": "miles",
    "mm²": "square millimetres",
    "cm²": "square centimetres",
    "m²": "square metres",
    "km²": "square kilometres",
    "mg": "milligrams",
    "g": "grams",
    "kg": "kilograms",
    "lb": "pounds",
    "ml": "millilitres",
    "mL": "millilitres",
    "L": "litres",
    "ms": "milliseconds",
    "s": "seconds",
    "min": "minutes",
    "h": "hours",
    "yr": "years",
    "m/s": "metres per second",
    "km/h": "kilometres per hour",
    "mph": "miles per hour",
    "mg/dL": "milligrams per decilitre",
    "mmHg": "millimetres of mercury",
    "bpm": "beats per minute",
    "kWh": "kilowatt hours",
    "dB": "decibels",
    "Hz": "hertz",
}
IRREGULAR_SINGULARS = {"feet": "foot", "people": "person", "calories": "calorie"}


class Unit(NamedTuple):
    prefix: str
    suffix: str
    plural: str
    scale: str = ""


def build_unit_table(lesson_units: Mapping[str, str]) -> list[Unit]:
    """Return `lesson_units` and the built-in units in matching order: longest symbol first, and
    `lesson_units` first among equal lengths.
    """
    units = []
    for symbol, plural_name in lesson_units.items():
        prefix, placeholder, suffix = (part.strip() for part in symbol.partition("{}"))
        if not prefix + suffix:
            continue
        if placeholder:
            units += _build_scaled_units(prefix, suffix, plural_name)
        else:
            units += _build_scaled_units("", prefix, plural_name) + _build_scaled_units(
                prefix, "", plural_name
            )
    for currency_symbol, plural_name in CURRENCY_NAMES.items():
        units += _build_scaled_units(currency_symbol, "", plural_name) + _build_scaled_units(
            "", currency_symbol, plural_name
        )
        units.append(Unit(currency_symbol, "m", plural_name, "million"))
    units += [Unit("", symbol, plural_name) for symbol, plural_name in UNIT_NAMES.items()]
    units += _build_scaled_units("", "", "")
    return sorted(units, key=lambda unit: -len(unit.prefix + unit.suffix))


def _build_scaled_units(prefix: str, suffix: str, plural_name: str) -> list[Unit]:
    first_word, _, remaining_words = plural_name.partition(" ")
    if first_word in SCALE_NAMES.values():
        return [Unit(prefix, suffix, remaining_words, first_word)]
    scaled_units = [
        Unit(prefix, scale_symbol + suffix, plural_name, scale_name)
        for scale_symbol, scale_name in SCALE_NAMES.items()
    ]
    # A "k" before letters is part of another unit: with "m" for miles, "km" is not 1,000 of them.
    return [Unit(prefix, suffix, plural_name), *([] if suffix[:1].isalpha() else scaled_units)]


def singularise_unit(plural_name: str) -> str:
    """Return `plural_name` with its first plural word in the singular: "square foot", "mile per
    hour", "degree Celsius".
    """
    words = plural_name.split()
    for index, word in enumerate(words):
        singular_word = IRREGULAR_SINGULARS.get(word) or re.sub(
            r"(?:(?<=ch|sh|ss)|(?<=x))es$|(?<![sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word)
        )
        if singular_word != word:
            return " ".join([*words[:index], singular_word, *words[index + 1 :]])
    return plural_name

"""The facts that name the coefficients in the lesson's `notation`."""

from why_sigmoid.narration.resolver import FactTable

COEFFICIENT_LETTERS = {"b": "b", "beta": "β", "theta": "θ", "w": "w"}


def build_notation_facts(notation: str) -> FactTable:
    letter = COEFFICIENT_LETTERS[notation]
    return {"intercept_symbol": lambda: f"{letter}₀", "slope_symbol": lambda: f"{letter}₁"}

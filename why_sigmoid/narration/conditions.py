"""Evaluation of the boolean conditions in assets/script.toml."""

from collections.abc import Callable
from functools import cache

Condition = str | bool
"""A constant, or claim names joined by these operators, from the highest precedence to the lowest:
`not`, `and`, `or`, and `/`, which is also a conjunction."""
DEFAULT_VARIANT = "say"
"""The name of a message's fallback variant. As a term of a condition it is always true."""


def evaluate_condition(condition: Condition, get_claim: Callable[[str], bool]) -> bool:
    """Return the value of `condition`, calling `get_claim` only for the claims that decide it."""
    if isinstance(condition, bool):
        return condition
    for disjunction in _parse_condition(condition):
        for conjunction in disjunction:
            for name, is_negated in conjunction:
                if get_claim(name) == is_negated:
                    break
            else:
                break
        else:
            return False
    return True


@cache
def _parse_condition(condition: str) -> list[list[list[tuple[str, bool]]]]:
    """Return the (claim name, is negated) terms of `condition`, nested by `/`, `or` and `and`."""
    return [
        [
            [
                (term.removeprefix("not "), term.startswith("not "))
                for term in conjunction.split(" and ")
                if term != DEFAULT_VARIANT
            ]
            for conjunction in disjunction.split(" or ")
        ]
        for disjunction in condition.split("/")
    ]

"""Claims: named predicates of findings, which select the script's sentences."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

Subject = TypeVar("Subject")
ClaimTable = Mapping[str, Callable[[Subject], bool]]
"""Predicates, keyed by the released names that scripts, lessons and language files use."""


class Claims(Mapping[str, bool]):
    """The value of each predicate in `table` for `subject`, computed on first access."""

    def __init__(self, table: ClaimTable[Subject], subject: Subject) -> None:
        self._table: ClaimTable[Any] = table
        self._subject = subject
        self._values: dict[str, bool] = {}

    def __getitem__(self, name: str) -> bool:
        if name not in self._values:
            self._values[name] = bool(self._table[name](self._subject))
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._table

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._table))

    def __len__(self) -> int:
        return len(self._table)

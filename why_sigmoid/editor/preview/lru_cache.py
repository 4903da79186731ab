"""A least-recently-used cache with explicit keys."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class LruCache(Generic[T]):
    def __init__(self, max_entries: int) -> None:
        self._max_entries, self._entries = max_entries, OrderedDict[Hashable, T]()

    def get(self, key: Hashable) -> T | None:
        if key in self._entries:
            self._entries.move_to_end(key)
        return self._entries.get(key)

    def put(self, key: Hashable, value: T) -> T:
        self._entries[key] = value
        self._entries.move_to_end(key)
        if len(self._entries) > self._max_entries:
            self._entries.popitem(last=False)
        return value

    def get_or_compute(self, key: Hashable, compute_value: Callable[[], T]) -> T:
        value = self.get(key)
        return self.put(key, compute_value()) if value is None else value

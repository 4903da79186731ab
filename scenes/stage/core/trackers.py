"""Value trackers for arbitrary objects, and uniform access to trackers, functions and constants."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar, cast

from manim import ValueTracker

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class SupportsGetValue(Protocol[T_co]):
    def get_value(self) -> T_co: ...


Source: TypeAlias = SupportsGetValue[T] | Callable[[], T] | T
"""A value that may change between frames: a tracker, a function or a constant."""


class ObjectTracker(ValueTracker, Generic[T]):
    """A ValueTracker for any value with an `interpolate` method, such as a box or a model."""

    def __init__(self, value: T) -> None:
        super().__init__()
        self._value = value

    def get_value(self) -> T:  # type: ignore[override]
        return self._value

    def set_value(self, value: T) -> Self:  # type: ignore[override]
        self._value = value
        return self

    def interpolate(
        self, start_tracker: Any, end_tracker: Any, alpha: float, path_func: Any = None
    ) -> Self:
        start_value, end_value = start_tracker.get_value(), end_tracker.get_value()
        return self.set_value(
            end_value
            if alpha == 1 or start_value == end_value
            else start_value.interpolate(end_value, alpha)
        )


def make_getter(source: Source[T]) -> Callable[[], T]:
    """Return a function that gives the current value of `source`."""
    if isinstance(source, ValueTracker):
        return cast(Callable[[], T], source.get_value)
    return source if callable(source) else lambda: cast(T, source)

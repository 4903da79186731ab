"""The messages between `PreviewClient` and the render process."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any


class RequestSuperseded(Exception):
    """The request was cancelled in favour of a newer one."""


@dataclass(frozen=True)
class LessonSource:
    """The lesson `text`, to be used as if it were saved at `path`."""

    path: Path
    text: str
    revision: str


class Operation(Enum):
    DESCRIBE_FILM = auto()
    DESCRIBE_TABLE = auto()
    COMPUTE_BEAT_CHANGES = auto()
    RENDER_STILL = auto()
    RENDER_CLIP = auto()
    BUILD_TIMELINE = auto()

    @property
    def priority(self) -> int:
        """A request pre-empts those of a lower priority. Only priority 0 is never cancelled."""
        priorities = {
            Operation.RENDER_STILL: -1,
            Operation.RENDER_CLIP: -2,
            Operation.BUILD_TIMELINE: -3,
        }
        return priorities.get(self, 0)


@dataclass(frozen=True)
class Request:
    request_id: int
    operation: Operation
    source: LessonSource
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Cancellation:
    request_id: int


@dataclass(frozen=True)
class Response:
    request_id: int
    result: Any = None
    error: Exception | None = None


@dataclass(frozen=True)
class TimelineUpdate:
    """A partial result of `Operation.BUILD_TIMELINE`."""

    request_id: int
    beats: dict[str, dict[str, Any]]
    """The start, duration and thumbnail ID of each new beat, by key."""
    thumbnails: dict[str, bytes]
    total_seconds: float | None = None

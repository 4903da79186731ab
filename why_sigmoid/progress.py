"""Progress reports of a job, for the terminal's progress bar and for the editor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from enum import Enum, auto
from threading import Event, Thread

POLL_INTERVAL_SECONDS = 0.25


class Stage(Enum):
    """The stages of a job, in order. A job skips those whose results are cached or not needed."""

    PREPARING = auto()
    PLANNING = auto()
    RENDERING = auto()
    ASSEMBLING = auto()
    EXPORTING = auto()


ProgressObserver = Callable[[Stage, float], None]
_OBSERVERS = ContextVar[tuple[ProgressObserver, ...]]("progress_observers", default=())


@contextmanager
def observe_progress(observer: ProgressObserver) -> Iterator[None]:
    """Call `observer` for each `report_progress` of this thread, within the `with` block."""
    token = _OBSERVERS.set((*_OBSERVERS.get(), observer))
    try:
        yield
    finally:
        _OBSERVERS.reset(token)


def report_progress(stage: Stage, fraction: float = 0.0) -> None:
    """Notify the observers that `fraction` of `stage`, from 0 to 1, is complete."""
    for observer in _OBSERVERS.get():
        observer(stage, fraction)


@contextmanager
def poll_progress(stage: Stage, compute_fraction: Callable[[], float]) -> Iterator[None]:
    """Report `compute_fraction()` periodically from a thread, and once when the block ends."""
    stop_event = Event()

    def report_until_stopped() -> None:
        while not stop_event.wait(POLL_INTERVAL_SECONDS):
            report_progress(stage, compute_fraction())
        report_progress(stage, compute_fraction())

    report_progress(stage)
    thread = Thread(target=copy_context().run, args=[report_until_stopped], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()

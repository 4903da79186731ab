"""Start-up of spawned child processes."""

import ctypes
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from why_sigmoid.tuning import tune_process


@contextmanager
def prepare_spawn() -> Iterator[None]:
    """Within the block, spawned processes neither import `__main__` nor receive SIGINT."""
    # A spawned process imports the main module, which may be a user's unguarded script.
    main_module = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        with _block_interrupts():
            yield
    finally:
        sys.modules["__main__"] = main_module


def initialise_child_process(temporary_directory: str) -> None:
    """Configure a spawned process, whose parent owns and deletes `temporary_directory`."""
    # Ctrl-C reaches the whole process group. The parent handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()
    sys.stdout, tempfile.tempdir = sys.stderr, temporary_directory


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Block SIGINT within the `with` block. Child processes inherit that state."""
    if sys.platform == "win32":
        # Windows has no signal mask, so it discards a Ctrl-C that arrives within the block.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)

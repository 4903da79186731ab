"""Memory and BLAS settings for the processes that this package starts.

Imports neither NumPy nor Manim, so that the settings can be applied before they load.
"""

import ctypes
import gc
import os
import sys

STARTUP_GC_THRESHOLD = 20_000


def tune_process() -> None:
    """Raise the garbage collector's threshold and limit OpenBLAS to one thread.

    Call this before NumPy is imported.
    """
    # At the default threshold, garbage collection takes a fifth of Manim's import time.
    gc.set_threshold(STARTUP_GC_THRESHOLD)
    # Worker processes use every core, and idle OpenBLAS threads would busy-wait on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def release_memory() -> None:
    """Collect reference cycles, and return the heap's free pages to the operating system.

    glibc otherwise keeps the freed frame buffers that lie between live allocations.
    """
    gc.collect()
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)

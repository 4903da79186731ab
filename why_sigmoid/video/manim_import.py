"""Imports Manim for a process that the `manim` command did not start."""

import gc
import sys
from contextlib import chdir
from functools import cache
from importlib import import_module

from assets import ASSETS_DIRECTORY

RENDERING_GC_THRESHOLD = 100_000


@cache
def import_manim() -> None:
    """Import Manim without the working directory's manim.cfg, and tune garbage collection.

    Manim parses that file when it is first imported, and fails if it is invalid. Call this before
    importing any module that imports Manim. Only the first call has an effect.
    """
    # At the default threshold, garbage collection takes a tenth of the start-up time.
    gc.set_threshold(RENDERING_GC_THRESHOLD)
    if "manim" not in sys.modules:
        with chdir(ASSETS_DIRECTORY):
            import_module("manim")
    # Imported objects live until the process exits, so later collections can skip them.
    gc.freeze()

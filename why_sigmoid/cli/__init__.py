"""The `why-sigmoid` command, which parses arguments, calls `why_sigmoid.jobs` and prints."""

from why_sigmoid.cli.entry_point import main

__all__ = ["main"]

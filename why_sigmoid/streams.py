"""The encoding of stdout and stderr."""

import io
import os
import sys


def configure_output_encoding() -> None:
    """Write UTF-8 to a pipe or file, unless PYTHONIOENCODING is set, and escape any character that
    a stream cannot encode. On Windows, the default is the ANSI code page, which has no ŷ.
    """
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(
                encoding=None if keeps_encoding else "utf-8", errors="backslashreplace"
            )

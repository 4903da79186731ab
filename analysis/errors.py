import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Invalid user input. The message states the cause and the remedy."""


def describe_system_error(error: MemoryError | OSError) -> str:
    """Return the message for a job that `error` aborted before it replaced any output."""
    if isinstance(error, MemoryError):
        cause = "There is not enough memory. Close other programs, or choose a lower quality"
    else:
        cause = f"{error.strerror or error}{f' ({error.filename})' if error.filename else ''}"
    return f"{cause}. Earlier output is unchanged."


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    """On InputError, print its message without a traceback and exit with status 2."""
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

"""The command's process setup, and the conversion of errors to exit statuses."""

import gc
import signal
import sys

import click

from analysis.errors import describe_system_error, exit_on_input_error
from why_sigmoid.cli.commands import cli
from why_sigmoid.streams import configure_output_encoding
from why_sigmoid.tuning import tune_process


def main() -> None:
    # Raising SystemExit on SIGTERM runs the context managers that delete temporary files.
    signal.signal(signal.SIGTERM, lambda signal_number, _: sys.exit(128 + signal_number))
    configure_output_encoding()
    tune_process()
    try:
        with exit_on_input_error():
            cli(prog_name="why-sigmoid")
    except (MemoryError, OSError) as error:
        click.echo(f"Error: {describe_system_error(error)}", err=True)
        sys.exit(1)
    finally:
        # Skips the garbage collection of SciPy's and Manim's objects at interpreter shutdown.
        gc.freeze()

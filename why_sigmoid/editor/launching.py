"""Opening a URL or a file with the system's program."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from analysis.errors import InputError

LAUNCH_TIMEOUT_SECONDS = 1.0
"""How long to wait for a launcher to fail. One that succeeds may run until its window closes."""


def launch_browser(url: str) -> None:
    _start_detached([sys.executable, "-I", "-m", "webbrowser", "-t", url])


def launch_file(path: Path) -> None:
    """Open the absolute `path`, or raise `InputError` if the system has no program for it."""
    try:
        if sys.platform == "win32":
            os.startfile(path)
        else:
            command = ["open" if sys.platform == "darwin" else "xdg-open", str(path)]
            with suppress(subprocess.TimeoutExpired):
                if exit_status := _start_detached(command).wait(LAUNCH_TIMEOUT_SECONDS):
                    raise subprocess.CalledProcessError(exit_status, command)
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"No program is set up to open {path}.") from error


def _start_detached(command: list[str]) -> subprocess.Popen[bytes]:
    """Start `command` so that it neither writes to this terminal nor receives its Ctrl-C."""
    return subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

"""Portable Ctrl-C and symbolic links."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

IS_WINDOWS = sys.platform == "win32"
NEW_TERMINAL_OPTIONS = (
    {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {"start_new_session": True}
)
"""`Popen` options that give the process its own hidden console or its own process group."""
CONSOLE_CTRL_C_PROGRAM = """
import ctypes, signal, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
"""


def send_ctrl_c(process):
    """Interrupt `process` and its descendants, unless it has exited. It must have been started with
    `NEW_TERMINAL_OPTIONS`.
    """
    if process.poll() is not None:
        return
    if IS_WINDOWS:
        # Only a process that is attached to a console can send Ctrl-C to it.
        subprocess.run([sys.executable, "-c", CONSOLE_CTRL_C_PROGRAM, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def create_symlink(path, target_path):
    """Link `path` to `target_path`, or skip the test if Windows does not create the link."""
    with suppress(*[OSError] * IS_WINDOWS):
        path.symlink_to(target_path)
    if not path.is_symlink():
        pytest.skip("Wine has no symbolic links, and Windows has them only in Developer Mode.")

"""The export subprocess. It reads one JSON request from stdin, and writes JSON events to stdout.

The end of stdin cancels the export. That works on every platform, and also if the server is killed.
"""

import _thread
import json
import multiprocessing
import os
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, BinaryIO

from analysis.errors import InputError, describe_system_error
from why_sigmoid.progress import observe_progress
from why_sigmoid.tuning import tune_process


def main() -> None:
    tune_process()
    request_file, event_descriptor = _detach_standard_streams()

    def send_event(**event: Any) -> None:
        with suppress(OSError):  # The server has exited.
            os.write(event_descriptor, json.dumps(event).encode() + b"\n")

    # Ctrl-C reaches the whole process group. The server handles it, and then closes stdin.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _exit_on_signal)
    with tempfile.TemporaryDirectory(prefix="why-sigmoid-", ignore_cleanup_errors=True) as name:
        tempfile.tempdir = name
        send_event(temporary_directory=name)
        arguments = json.loads(request_file.readline())
        Thread(target=_cancel_at_end_of_file, args=[request_file], daemon=True).start()
        from why_sigmoid.editor.export.dispatch import run_export

        try:
            with observe_progress(
                lambda stage, fraction: send_event(stage=stage.name, fraction=fraction)
            ):
                result_path = run_export(
                    Path(arguments["lesson_path"]), arguments["lesson_text"], arguments["request"]
                )
            send_event(path=str(result_path))
        except InputError as error:
            send_event(error=str(error))
        except (MemoryError, OSError) as error:
            send_event(error=describe_system_error(error))
        signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _detach_standard_streams() -> tuple[BinaryIO, int]:
    """Return private copies of stdin and stdout, and redirect those to the null device and stderr.

    Then a scene's output cannot corrupt an event. On Windows, a pending read of the real stdin
    would also block the loading of DLLs.
    """
    request_file = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    event_descriptor = os.dup(sys.stdout.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return request_file, event_descriptor


def _exit_on_signal(signal_number: int, _: object) -> None:
    """Raise `SystemExit` once, which runs the context managers that roll back the output."""
    signal.signal(signal_number, signal.SIG_IGN)
    sys.exit(128 + signal_number)


def _cancel_at_end_of_file(request_file: BinaryIO) -> None:
    os.read(request_file.fileno(), 1)
    _thread.interrupt_main(signal.SIGTERM)
    # This wakes the main thread if it is waiting for a worker's result.
    for worker in multiprocessing.active_children():
        worker.kill()


if __name__ == "__main__":
    main()

"""The lifecycle of one render process: the parent's handle, and the child's entry point."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread

from why_sigmoid.editor.preview.protocol import Cancellation, Request, Response, TimelineUpdate
from why_sigmoid.editor.preview.scheduler import Scheduler
from why_sigmoid.processes import initialise_child_process, prepare_spawn
from why_sigmoid.video.manim_import import import_manim


class RenderProcess:
    """A spawned render process. A background thread calls `on_message` and then `on_exit`."""

    def __init__(
        self,
        on_message: Callable[[Response | TimelineUpdate], None],
        on_exit: Callable[["RenderProcess"], None],
    ) -> None:
        self._on_message, self._on_exit = on_message, on_exit
        self._outgoing_messages = SimpleQueue[Request | Cancellation | None]()
        self._directory = TemporaryDirectory(prefix="why-sigmoid-", ignore_cleanup_errors=True)
        spawn_context = get_context("spawn")
        request_reader, self._request_writer = spawn_context.Pipe(duplex=False)
        self._response_reader, response_writer = spawn_context.Pipe(duplex=False)
        self._process = spawn_context.Process(
            target=_run_render_process,
            args=(request_reader, response_writer, self._directory.name),
            daemon=True,
        )
        with request_reader, response_writer, prepare_spawn():
            self._process.start()
        self.process_id = self._process.pid
        self._reader_thread = Thread(target=self._read_messages, daemon=True)
        self._reader_thread.start()
        Thread(target=self._write_messages, daemon=True).start()

    def send_message(self, message: Request | Cancellation) -> None:
        """Queue `message` without blocking."""
        self._outgoing_messages.put(message)

    def terminate(self) -> None:
        self._process.kill()
        self._reader_thread.join()

    def _write_messages(self) -> None:
        with suppress(OSError), self._request_writer:
            while message := self._outgoing_messages.get():
                self._request_writer.send(message)

    def _read_messages(self) -> None:
        with suppress(EOFError, OSError), self._response_reader:
            while True:
                self._on_message(self._response_reader.recv())
        self._outgoing_messages.put(None)
        self._process.join()
        self._directory.cleanup()
        self._on_exit(self)


def _run_render_process(
    request_reader: Connection, response_writer: Connection, temporary_directory: str
) -> None:
    initialise_child_process(temporary_directory)

    def exit_with_parent() -> None:
        # A parent that was killed has not deleted the directory.
        shutil.rmtree(temporary_directory, ignore_errors=True)
        os._exit(0)

    scheduler = Scheduler(request_reader, response_writer, exit_with_parent)
    import_manim()
    from why_sigmoid.editor.preview.service import PreviewService, preload_resources
    from why_sigmoid.video.manim_config import use_default_config

    preload_resources()
    with use_default_config():
        scheduler.serve_requests(PreviewService(scheduler).handle_request)

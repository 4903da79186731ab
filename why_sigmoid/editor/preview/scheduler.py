"""The render process's request queue, with cooperative cancellation and pre-emption.

Manim's configuration is global, so requests run on one thread. A request is pre-empted by running
the more urgent one inside its call to `run_checkpoint`, and resumes when that call returns.
"""

import gc
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Condition, Thread

import psutil

from analysis.errors import InputError
from why_sigmoid.editor.preview.protocol import Request, Response, TimelineUpdate

MAX_RESIDENT_BYTES = 1_500_000_000
"""Above this the idle process exits, which frees any cache that a library does not bound."""
IDLE_SECONDS = 0.5


class RequestCancelled(BaseException):
    """Unwinds a cancelled request. Not an `Exception`, which a user's scene might catch."""


class Scheduler:
    def __init__(
        self,
        request_reader: Connection,
        response_writer: Connection,
        on_disconnect: Callable[[], object],
    ) -> None:
        """A background thread calls `on_disconnect` when the parent closes `request_reader`."""
        self._on_disconnect = on_disconnect
        self._response_writer, self._condition = response_writer, Condition()
        self._queued_requests: dict[int, Request] = {}
        self._active_ids: set[int] = set()
        """The IDs of the requests that are queued or running, and not cancelled."""
        self._request_stack: list[Request] = []
        Thread(target=self._read_messages, args=(request_reader,), daemon=True).start()

    def serve_requests(self, handle_request: Callable[[Request], object]) -> None:
        """Call `handle_request` for each request, until memory use exceeds `MAX_RESIDENT_BYTES`."""
        self._handle_request = handle_request
        while True:
            if not self._wait_for_request(IDLE_SECONDS):
                # A scene is a large reference cycle.
                gc.collect()
                if psutil.Process().memory_info().rss > MAX_RESIDENT_BYTES:
                    return
                self._wait_for_request(None)
            self._run_queued_requests()

    def run_checkpoint(self) -> None:
        """Run each queued request of a higher priority than the current one.

        Raises `RequestCancelled` if the current request has been cancelled.
        """
        self._run_queued_requests()
        if self._request_stack[-1].request_id not in self._active_ids:
            raise RequestCancelled

    def send_message(self, message: Response | TimelineUpdate) -> None:
        self._response_writer.send(message)

    def _wait_for_request(self, timeout_seconds: float | None) -> bool:
        with self._condition:
            return bool(self._condition.wait_for(lambda: self._queued_requests, timeout_seconds))

    def _run_queued_requests(self) -> None:
        while request := self._pop_request():
            self._request_stack.append(request)
            try:
                self.send_message(Response(request.request_id, self._handle_request(request)))
            except RequestCancelled:
                pass
            except InputError as error:
                self.send_message(Response(request.request_id, error=error))
            except Exception as error:
                traceback.print_exc()
                # The original may not be picklable, or its class may be in a user's scene file.
                substitute = RuntimeError(f"{type(error).__name__}: {error}")
                self.send_message(Response(request.request_id, error=substitute))
            finally:
                self._active_ids.discard(self._request_stack.pop().request_id)

    def _pop_request(self) -> Request | None:
        """Dequeue the oldest request of the highest priority, if it outranks the current one."""
        with self._condition:
            if not self._queued_requests:
                return None
            request = max(self._queued_requests.values(), key=_get_priority)
            if any(_get_priority(other) >= _get_priority(request) for other in self._request_stack):
                return None
            return self._queued_requests.pop(request.request_id)

    def _read_messages(self, request_reader: Connection) -> None:
        with suppress(EOFError, OSError):
            while message := request_reader.recv():
                with self._condition:
                    if isinstance(message, Request):
                        self._active_ids.add(message.request_id)
                        self._queued_requests[message.request_id] = message
                        self._condition.notify()
                    else:
                        self._active_ids.discard(message.request_id)
                        self._queued_requests.pop(message.request_id, None)
        self._on_disconnect()


def _get_priority(request: Request) -> int:
    return request.operation.priority

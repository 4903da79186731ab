"""The server's interface to the render process. It imports neither Manim nor scikit-learn."""

import asyncio
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import count
from threading import RLock
from typing import Any

from why_sigmoid.editor.preview.lru_cache import LruCache
from why_sigmoid.editor.preview.process import RenderProcess
from why_sigmoid.editor.preview.protocol import (
    Cancellation,
    LessonSource,
    Operation,
    Request,
    RequestSuperseded,
    Response,
    TimelineUpdate,
)

__all__ = [
    "STILL_MEDIA_TYPE",
    "THUMBNAIL_MEDIA_TYPE",
    "LessonSource",
    "PreviewClient",
    "RequestSuperseded",
]

STILL_MEDIA_TYPE = THUMBNAIL_MEDIA_TYPE = "image/png"
MAX_ATTEMPTS = 3
"""The number of render processes that may exit during a request before it fails."""
MAX_THUMBNAILS = 1000


@dataclass
class _PendingRequest:
    request: Request
    future: Future[Any] = field(default_factory=Future)
    attempt_count: int = 1


@dataclass
class _Timeline:
    pending_request: _PendingRequest
    beats: dict[str, dict[str, Any]] = field(default_factory=dict)
    total_seconds: float | None = None


class PreviewClient:
    """Sends requests to one render process, which it restarts on demand. Thread-safe.

    A still, clip or timeline request supersedes the pending one of its operation, and all those
    for another source. Every request raises `InputError` for an invalid lesson, and
    `ChildProcessError` after `MAX_ATTEMPTS` process exits.
    """

    def __init__(self) -> None:
        self._lock, self._request_ids = RLock(), count()
        self._process: RenderProcess | None = None
        self._pending_requests: dict[int, _PendingRequest] = {}
        self._timeline: _Timeline | None = None
        self._thumbnails = LruCache[bytes](MAX_THUMBNAILS)

    @property
    def process_id(self) -> int | None:
        return self._process.process_id if self._process else None

    def start(self) -> None:
        """Start the render process unless it is running, without waiting for its imports."""
        self._ensure_process()

    def close(self) -> None:
        """Terminate the render process. Pending requests raise `RequestSuperseded`."""
        with self._lock:
            process, self._process, self._timeline = self._process, None, None
            for request_id in list(self._pending_requests):
                self._resolve_request(Response(request_id, error=RequestSuperseded()))
        if process:
            process.terminate()

    async def describe_film(self, source: LessonSource) -> dict[str, Any]:
        """Validate `source` as `render` would, and return its chapters, beats and story."""
        return dict(await self._send_request(Operation.DESCRIBE_FILM, source))

    async def describe_table(self, source: LessonSource) -> dict[str, Any]:
        return dict(await self._send_request(Operation.DESCRIBE_TABLE, source))

    async def compute_beat_changes(
        self, source: LessonSource, beat_key: str, is_included: bool
    ) -> dict[str, Any]:
        """Return the lesson key changes that add or remove only `beat_key`. `None` unsets a key."""
        return dict(
            await self._send_request(Operation.COMPUTE_BEAT_CHANGES, source, beat_key, is_included)
        )

    async def render_still(self, source: LessonSource, beat_key: str) -> bytes:
        """Return the last frame of `beat_key`, with its caption."""
        return bytes(await self._send_request(Operation.RENDER_STILL, source, beat_key))

    async def render_clip(self, source: LessonSource, beat_key: str) -> bytes:
        """Return `beat_key` as an MP4 file."""
        return bytes(await self._send_request(Operation.RENDER_CLIP, source, beat_key))

    def get_timeline(self, source: LessonSource) -> dict[str, Any]:
        """Return the timeline of `source` as computed so far, and start its pass if necessary."""
        with self._lock:
            if not self._timeline or self._timeline.pending_request.request.source != source:
                self._timeline = _Timeline(self._submit_request(Operation.BUILD_TIMELINE, source))
            return {
                "is_complete": self._timeline.pending_request.future.done(),
                "seconds": self._timeline.total_seconds,
                "beats": dict(self._timeline.beats),
            }

    def get_thumbnail(self, thumbnail_id: str) -> bytes | None:
        with self._lock:
            return self._thumbnails.get(thumbnail_id)

    async def _send_request(
        self, operation: Operation, source: LessonSource, *arguments: object
    ) -> Any:
        return await asyncio.wrap_future(self._submit_request(operation, source, *arguments).future)

    def _submit_request(
        self, operation: Operation, source: LessonSource, *arguments: object
    ) -> _PendingRequest:
        """Send a request, or return an identical one that is pending."""
        with self._lock:
            for pending in list(self._pending_requests.values()):
                older = pending.request
                is_same_operation = older.operation == operation
                if is_same_operation and (older.source, older.arguments) == (source, arguments):
                    return pending
                are_cancellable = operation.priority and older.operation.priority
                if are_cancellable and (is_same_operation or older.source != source):
                    self._cancel_request(older.request_id)
            request = Request(next(self._request_ids), operation, source, arguments)
            self._ensure_process().send_message(request)
            pending = self._pending_requests[request.request_id] = _PendingRequest(request)
            # Callers share the future, so none of them may cancel it.
            pending.future.set_running_or_notify_cancel()
            return pending

    def _cancel_request(self, request_id: int) -> None:
        self._ensure_process().send_message(Cancellation(request_id))
        if self._timeline and self._timeline.pending_request.request.request_id == request_id:
            self._timeline = None
        self._resolve_request(Response(request_id, error=RequestSuperseded()))

    def _ensure_process(self) -> RenderProcess:
        with self._lock:
            self._process = self._process or RenderProcess(self._handle_message, self._handle_exit)
            return self._process

    def _handle_message(self, message: Response | TimelineUpdate) -> None:
        with self._lock:
            timeline = self._timeline
            if isinstance(message, Response):
                self._resolve_request(message)
            elif timeline and timeline.pending_request.request.request_id == message.request_id:
                timeline.beats |= message.beats
                timeline.total_seconds = message.total_seconds or timeline.total_seconds
                for thumbnail_id, thumbnail in message.thumbnails.items():
                    self._thumbnails.put(thumbnail_id, thumbnail)

    def _resolve_request(self, response: Response) -> None:
        if pending := self._pending_requests.pop(response.request_id, None):
            if response.error:
                pending.future.set_exception(response.error)
            else:
                pending.future.set_result(response.result)

    def _handle_exit(self, process: RenderProcess) -> None:
        """Resend the pending requests of `process` to a new process."""
        with self._lock:
            if process is not self._process:
                return
            self._process = None
            for request_id, pending in list(self._pending_requests.items()):
                if pending.attempt_count < MAX_ATTEMPTS:
                    pending.attempt_count += 1
                    self._ensure_process().send_message(pending.request)
                else:
                    error = ChildProcessError(
                        f"The render process exited {MAX_ATTEMPTS} times during this request."
                        " If memory ran out, free some and try again."
                    )
                    self._resolve_request(Response(request_id, error=error))

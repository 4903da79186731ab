"""Runs one export at a time in a subprocess, and tracks its status."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import psutil

from analysis.errors import InputError
from why_sigmoid.editor.export.request import ExportRequest
from why_sigmoid.editor.questions import build_problem
from why_sigmoid.progress import Stage
from why_sigmoid.storage.output_directory.transaction import recover_directory

PROCESS_COMMAND = sys.executable, "-P", "-m", "why_sigmoid.editor.export.process"
CANCEL_TIMEOUT_SECONDS = 3.0
"""The time that the subprocess has to clean up, before it is killed."""
STAGE_DESCRIPTIONS = {
    Stage.PREPARING: "Getting ready",
    Stage.PLANNING: "Planning the shots",
    Stage.RENDERING: "Drawing the film",
    Stage.ASSEMBLING: "Joining the shots",
    Stage.EXPORTING: "Making the slides, handout and page",
}
STAGE_WEIGHTS = {
    Stage.PREPARING: 3,
    Stage.PLANNING: 12,
    Stage.RENDERING: 80,
    Stage.ASSEMBLING: 5,
    Stage.EXPORTING: 40,
}
"""The approximate relative duration of each stage with an empty cache."""
CRASH_MESSAGE = (
    "The export stopped unexpectedly. If memory ran out, close other programs or choose a lower"
    " quality. The terminal may say more. Earlier output is unchanged."
)


class ExportRunner:
    """Thread-safe. `cancel` and `close` block until the subprocess and its workers have exited."""

    def __init__(self) -> None:
        self._export: _Export | None = None
        self._start_lock = Lock()

    @property
    def result_path(self) -> Path | None:
        """The latest export's MP4, PDF or pack directory, or `None` unless it is done."""
        status = self.get_status()
        return Path(status["path"]) if status and status["path"] else None

    def start(
        self, lesson_path: Path, request: dict[str, Any], lesson_text: str | None = None
    ) -> None:
        """Start exporting `lesson_text`, which defaults to the current content of `lesson_path`.

        Raises `InputError` if `request` is invalid, the file is unreadable or an export is running.
        """
        known_fields = request.keys() & ExportRequest.model_fields
        export_request = ExportRequest.parse({name: request[name] for name in known_fields})
        if lesson_text is None:
            try:
                lesson_text = lesson_path.read_text(encoding="utf-8-sig")
            except (OSError, UnicodeDecodeError) as error:
                raise InputError(f"{lesson_path.name} cannot be read as UTF-8 text.") from error
        with self._start_lock:
            if self._export and self._export.status["status"] == "running":
                raise InputError("An export is already running. Wait for it, or cancel it.")
            self._export = _Export(lesson_path.absolute(), lesson_text, export_request)

    def cancel(self) -> None:
        """Stop the running export, if any. Earlier output is unchanged."""
        if self._export:
            self._export.cancel()

    def close(self) -> None:
        self.cancel()

    def get_status(self) -> dict[str, Any] | None:
        """Return the JSON-serialisable status of the latest export, or `None` if there is none."""
        return dict(self._export.status) if self._export else None


class _Export:
    """One subprocess, and the thread that converts its events to `status`."""

    def __init__(self, lesson_path: Path, lesson_text: str, request: ExportRequest) -> None:
        self._lesson_path, self._request, self._is_cancelled = lesson_path, request, False
        self.status: dict[str, Any] = {
            "kind": request.kind,
            "status": "running",
            "progress": 0.0,
            "stage": STAGE_DESCRIPTIONS[Stage.PREPARING],
            "path": None,
            "problem": None,
        }
        """Replaced as a whole on each update, so that other threads read a consistent value."""
        self._process = psutil.Popen(PROCESS_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        arguments = {
            "lesson_path": str(lesson_path),
            "lesson_text": lesson_text,
            "request": request.model_dump(),
        }
        with suppress(OSError):  # `_monitor_process` reports a subprocess that has already exited.
            self._process.stdin.write(json.dumps(arguments).encode() + b"\n")
            self._process.stdin.flush()
        self._monitor_thread = Thread(target=self._monitor_process, daemon=True)
        self._monitor_thread.start()

    def cancel(self) -> None:
        self._is_cancelled = True
        self._close_stdin()
        self._monitor_thread.join(CANCEL_TIMEOUT_SECONDS)
        if self._monitor_thread.is_alive():
            with suppress(psutil.NoSuchProcess):
                for process in (*self._process.children(recursive=True), self._process):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            self._monitor_thread.join()

    def _close_stdin(self) -> None:
        with suppress(OSError):
            self._process.stdin.close()

    def _monitor_process(self) -> None:
        latest_values: dict[str, Any] = {}
        with self._process.stdout as event_file:
            for event in map(json.loads, event_file):
                latest_values |= event
                if "stage" in event:
                    self._update_progress(Stage[event["stage"]], event["fraction"])
        self._process.wait()
        self._close_stdin()
        # A subprocess that was killed has not cleaned up.
        if temporary_directory := latest_values.get("temporary_directory"):
            shutil.rmtree(temporary_directory, ignore_errors=True)
        with suppress(OSError):
            recover_directory(self._request.get_output_path(self._lesson_path))
        self.status = self.status | self._build_final_status(latest_values)

    def _update_progress(self, stage: Stage, fraction: float) -> None:
        weights = STAGE_WEIGHTS | ({} if self._request.kind == "pack" else {Stage.EXPORTING: 0})
        completed_weight = sum(weights[other] for other in Stage if other.value < stage.value)
        progress = (completed_weight + fraction * weights[stage]) / sum(weights.values())
        self.status = self.status | {"progress": progress, "stage": STAGE_DESCRIPTIONS[stage]}

    def _build_final_status(self, latest_values: dict[str, Any]) -> dict[str, Any]:
        if path := latest_values.get("path"):
            return {"status": "done", "stage": "Done", "progress": 1.0, "path": path}
        if self._is_cancelled:
            return {"status": "cancelled", "stage": "Cancelled"}
        problem = build_problem(latest_values.get("error", CRASH_MESSAGE), self._lesson_path)
        return {"status": "failed", "stage": "Failed", "problem": problem}

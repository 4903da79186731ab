"""The editor's process: its socket, its subprocesses, the browser and shutdown."""

import asyncio
import errno
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn

from analysis.errors import InputError
from analysis.lessons.loading import is_table_source, list_built_in_lessons
from analysis.text import format_suggestion
from why_sigmoid.editor.export.runner import ExportRunner
from why_sigmoid.editor.launching import launch_browser
from why_sigmoid.editor.preview.client import PreviewClient
from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.web.access_control import LOOPBACK_ADDRESS
from why_sigmoid.editor.web.app import create_app
from why_sigmoid.editor.workspace import create_lesson_file, preload_scaffolding

SHUTDOWN_TIMEOUT_SECONDS = 2


def run_editor(source: str | None, port: int, open_browser: bool) -> None:
    """Serve the editor until Ctrl-C. If `port` is 0, the system chooses one."""
    with _create_listener(port) as listener, suppress(KeyboardInterrupt):
        asyncio.run(_serve_requests(listener, source, open_browser))


async def _serve_requests(listener: socket.socket, source: str | None, open_browser: bool) -> None:
    directory, port, token = Path.cwd(), listener.getsockname()[1], secrets.token_urlsafe(24)
    preview, exporter = PreviewClient(), ExportRunner()
    try:
        # The render process imports Manim while this one writes the lesson file.
        preview.start()
        lesson_path = None if source is None else _prepare_lesson_file(source, directory)
        config = uvicorn.Config(
            create_app(EditorSession(directory, preview, lesson_path), exporter, token, port),
            access_log=False,  # Every URL has the token.
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
        )
        url = f"http://{LOOPBACK_ADDRESS}:{port}/{token}/"
        print(url, flush=True)
        saving_notice = f"Changes are saved to {lesson_path}. " if lesson_path else ""
        print(f"{saving_notice}Press Ctrl-C to stop the editor.", file=sys.stderr)
        if open_browser:
            launch_browser(url)
        if not lesson_path:
            asyncio.get_running_loop().run_in_executor(None, preload_scaffolding)
        await uvicorn.Server(config).serve([listener])
    finally:
        exporter.close()
        preview.close()


def _create_listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK_ADDRESS, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not available to this user"
        raise InputError(f"Port {port} {cause}. Choose another, or leave out --port.") from error


def _prepare_lesson_file(source: str, directory: Path) -> Path:
    """Return the path of the lesson file `source`, or of a new one for a table or built-in name."""
    built_in_names = list(list_built_in_lessons())
    if source in built_in_names:
        return create_lesson_file(source, directory)
    path = Path(source).expanduser().absolute()
    if not path.is_file():
        hint = "" if path.suffix else format_suggestion(path.name, built_in_names)
        raise InputError(f"{source}: there is no such file or built-in lesson. {hint}".strip())
    return create_lesson_file(path, directory) if is_table_source(path) else path

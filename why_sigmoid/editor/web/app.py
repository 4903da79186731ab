"""The ASGI application: its routes, and the response to each kind of error."""

from typing import Any

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.types import ASGIApp

from analysis.errors import InputError
from why_sigmoid.editor.document.lesson_document import StaleRevisionError
from why_sigmoid.editor.export.runner import ExportRunner
from why_sigmoid.editor.preview.client import RequestSuperseded
from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.uploads import UploadTooLargeError
from why_sigmoid.editor.web.access_control import AccessControl
from why_sigmoid.editor.web.export_routes import create_export_routes
from why_sigmoid.editor.web.lesson_routes import create_lesson_routes
from why_sigmoid.editor.web.messages import BodyTooLargeError, create_json_response
from why_sigmoid.editor.web.preview_routes import create_preview_routes
from why_sigmoid.editor.web.source_routes import create_source_routes
from why_sigmoid.editor.web.static_files import create_static_routes

_FIXED_ERRORS: dict[type[Exception], tuple[int, str]] = {
    StaleRevisionError: (409, "The lesson was changed in another tab or program."),
    RequestSuperseded: (409, "A newer request replaced this one."),
    BodyTooLargeError: (413, "The request is too large."),
    ValidationError: (422, "The request is malformed."),
    ClientDisconnect: (400, "The request is incomplete."),
    ChildProcessError: (500, "Drawing stopped. If memory ran out, free some and try again."),
    Exception: (500, "The editor had an internal error. Its terminal has the details."),
}
"""The status code and the message for each exception class."""


def create_app(session: EditorSession, exporter: ExportRunner, token: str, port: int) -> ASGIApp:
    async def handle_input_error(_: Request, error: Exception) -> Response:
        assert isinstance(error, InputError)
        status_code = 413 if isinstance(error, UploadTooLargeError) else 422
        return create_json_response({"problem": session.build_problem(error)}, status_code)

    async def handle_fixed_error(_: Request, error: Exception) -> Response:
        status_code, message = next(
            entry for error_class, entry in _FIXED_ERRORS.items() if isinstance(error, error_class)
        )
        content: dict[str, Any] = {"problem": {"message": message, "keys": []}}
        if isinstance(error, StaleRevisionError):
            content["state"] = await session.describe_state()
        return create_json_response(content, status_code)

    routes = [
        *create_source_routes(session),
        *create_lesson_routes(session),
        *create_preview_routes(session),
        *create_export_routes(session, exporter),
        *create_static_routes(),
    ]
    app = Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        exception_handlers={
            InputError: handle_input_error,
            **dict.fromkeys(_FIXED_ERRORS, handle_fixed_error),
        },
    )
    return AccessControl(app, token, port)

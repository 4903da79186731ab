"""The endpoints that start, poll, cancel and open an export."""

import asyncio
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from analysis.errors import InputError
from why_sigmoid.editor.export.runner import ExportRunner
from why_sigmoid.editor.launching import launch_file
from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.web.messages import ExportBody, create_json_response, read_body

RESULT_MEDIA_TYPES = {".mp4": "video/mp4", ".pdf": "application/pdf"}


def create_export_routes(session: EditorSession, exporter: ExportRunner) -> list[Route]:
    def require_result_path() -> Path:
        if not exporter.result_path or not exporter.result_path.exists():
            raise InputError("There is no exported file. Export it again.")
        return exporter.result_path

    async def poll_status(_: Request) -> Response:
        return create_json_response(
            {"revision": session.read_revision(), "export": exporter.get_status()}
        )

    async def start_export(request: Request) -> Response:
        body = await read_body(request, ExportBody)
        source = session.require_source(body.revision)
        exporter.start(source.path, body.model_dump(exclude={"revision"}), source.text)
        return create_json_response(exporter.get_status())

    async def cancel_export(_: Request) -> Response:
        await asyncio.to_thread(exporter.cancel)
        return create_json_response(exporter.get_status())

    async def get_result(_: Request) -> Response:
        path = require_result_path()
        if path.is_dir():
            raise InputError(f"The pack is a directory: {path}")
        return FileResponse(
            path,
            media_type=RESULT_MEDIA_TYPES[path.suffix],
            filename=path.name,
            content_disposition_type="inline",
        )

    async def open_result(_: Request) -> Response:
        await asyncio.to_thread(launch_file, require_result_path())
        return create_json_response(exporter.get_status())

    return [
        Route("/api/revision", poll_status),
        Route("/api/export", start_export, methods=["POST"]),
        Route("/api/export/cancel", cancel_export, methods=["POST"]),
        Route("/api/export/result", get_result),
        Route("/api/export/open", open_result, methods=["POST"]),
    ]

"""The endpoints that list, open and upload files."""

import asyncio
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from analysis.errors import InputError
from analysis.lessons.lesson_file import read_lesson_file
from analysis.lessons.loading import list_built_in_lessons
from why_sigmoid.editor import uploads, workspace
from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.web.messages import OpenBody, create_json_response, read_body


def create_source_routes(session: EditorSession) -> list[Route]:
    directory = session.directory

    async def create_lesson(source: str | Path) -> Path:
        return await asyncio.to_thread(workspace.create_lesson_file, source, directory)

    def list_sources(_: Request) -> Response:
        documents = {name: read_lesson_file(path) for name, path in list_built_in_lessons().items()}
        return create_json_response(
            {
                "built_in": [
                    {"name": name, "title": document["title"], "credit": document["credit"]}
                    for name, document in documents.items()
                ],
                "lesson_files": workspace.list_lesson_files(directory),
                "tables": workspace.list_tables(directory),
                "directory": str(directory),
                "max_upload_bytes": uploads.MAX_UPLOAD_BYTES,
            }
        )

    async def open_source(request: Request) -> Response:
        body = await read_body(request, OpenBody)
        if body.built_in and body.built_in in list_built_in_lessons():
            lesson_path = await create_lesson(body.built_in)
        elif body.lesson_file and body.lesson_file in workspace.list_lesson_files(directory):
            lesson_path = directory / body.lesson_file
        elif body.table and body.table in workspace.list_tables(directory):
            lesson_path = await create_lesson(directory / body.table)
        else:
            raise InputError(f"There is no such lesson or table in {directory}.")
        await session.open_lesson(lesson_path)
        return create_json_response(await session.describe_state())

    async def upload_table(request: Request, name: str) -> None:
        async with uploads.receive_upload(request.stream(), directory) as temporary_path:
            if name.lower().endswith(".toml"):
                lesson_path = uploads.find_identical_lesson_file(temporary_path, name)
            else:
                file_name = uploads.sanitise_file_name(name, "table")
                upload = uploads.store_upload(temporary_path, file_name)
                lesson_path = await create_lesson(upload.path)
        await session.open_lesson(lesson_path)

    async def upload_brand_file(request: Request, name: str, role: str) -> None:
        revision = request.query_params.get("revision")
        lesson_directory = session.require_source(revision).path.parent
        file_name = uploads.sanitise_file_name(name, role)
        async with uploads.receive_upload(request.stream(), lesson_directory) as temporary_path:
            upload = uploads.store_upload(temporary_path, file_name)
        try:
            await session.set_brand_file(revision, role, upload.path.name)
        except Exception:
            if upload.is_new:
                upload.path.unlink(missing_ok=True)
            raise

    async def upload_file(request: Request) -> Response:
        role, name = (request.query_params.get(key, "") for key in ("role", "name"))
        if role not in uploads.SUFFIXES_BY_ROLE:
            raise InputError(f"role must be one of {', '.join(uploads.SUFFIXES_BY_ROLE)}.")
        uploads.check_upload_size(int(request.headers.get("content-length", 0)))
        if role == "table":
            await upload_table(request, name)
        else:
            await upload_brand_file(request, name, role)
        return create_json_response(await session.describe_state())

    return [
        Route("/api/sources", list_sources),
        Route("/api/open", open_source, methods=["POST"]),
        Route("/api/upload", upload_file, methods=["POST"]),
    ]

"""The endpoints that read and change the open lesson."""

from typing import Any

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.web.messages import (
    BeatBody,
    ChangesBody,
    RevisionBody,
    create_json_response,
    read_body,
)


def create_lesson_routes(session: EditorSession) -> list[Route]:
    async def get_state(_: Request) -> Response:
        return create_json_response(await session.describe_state())

    async def get_table(request: Request) -> Response:
        changes_json = request.query_params.get("changes") or "{}"
        changes = TypeAdapter(dict[str, Any]).validate_json(changes_json)
        return create_json_response(await session.describe_table(changes))

    async def change_values(request: Request) -> Response:
        body = await read_body(request, ChangesBody)
        await session.change_values(body.revision, body.changes, body.edit_id)
        return await get_state(request)

    async def set_beat_included(request: Request) -> Response:
        body = await read_body(request, BeatBody)
        await session.set_beat_included(body.revision, body.key, body.is_included)
        return await get_state(request)

    async def undo_change(request: Request) -> Response:
        await session.undo((await read_body(request, RevisionBody)).revision)
        return await get_state(request)

    async def redo_change(request: Request) -> Response:
        await session.redo((await read_body(request, RevisionBody)).revision)
        return await get_state(request)

    return [
        Route("/api/state", get_state),
        Route("/api/table", get_table),
        Route("/api/changes", change_values, methods=["POST"]),
        Route("/api/beats", set_beat_included, methods=["POST"]),
        Route("/api/undo", undo_change, methods=["POST"]),
        Route("/api/redo", redo_change, methods=["POST"]),
    ]

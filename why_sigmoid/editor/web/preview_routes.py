"""The endpoints that return stills, clips and the timeline."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from why_sigmoid.editor.preview.client import STILL_MEDIA_TYPE, THUMBNAIL_MEDIA_TYPE, LessonSource
from why_sigmoid.editor.session import EditorSession
from why_sigmoid.editor.web.messages import create_json_response


def create_preview_routes(session: EditorSession) -> list[Route]:
    preview = session.preview

    def require_source(request: Request) -> LessonSource:
        return session.require_source(request.query_params.get("revision"))

    async def get_still(request: Request) -> Response:
        source = require_source(request)
        image = await preview.render_still(source, request.query_params.get("beat", ""))
        return Response(image, media_type=STILL_MEDIA_TYPE)

    async def get_clip(request: Request) -> Response:
        source = require_source(request)
        video = await preview.render_clip(source, request.query_params.get("beat", ""))
        return Response(video, media_type="video/mp4")

    async def get_timeline(request: Request) -> Response:
        source = require_source(request)
        return create_json_response(preview.get_timeline(source))

    async def get_thumbnail(request: Request) -> Response:
        image = preview.get_thumbnail(request.path_params["thumbnail_id"])
        if image is None:
            return Response(status_code=404)
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return Response(image, headers=headers, media_type=THUMBNAIL_MEDIA_TYPE)

    return [
        Route("/api/still", get_still),
        Route("/api/clip", get_clip),
        Route("/api/timeline", get_timeline),
        Route("/api/thumbnail/{thumbnail_id}", get_thumbnail),
    ]

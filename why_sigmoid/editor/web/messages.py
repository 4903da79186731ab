"""The JSON bodies of requests, and the serialisation of responses."""

import json
import math
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict
from starlette.requests import Request
from starlette.responses import Response

from analysis.lessons.lesson_file import MAX_FILE_BYTES


class RequestBody(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


class OpenBody(RequestBody):
    built_in: str | None = None
    lesson_file: str | None = None
    table: str | None = None


class RevisionBody(RequestBody):
    revision: str | None


class ChangesBody(RevisionBody):
    changes: dict[str, Any]
    edit_id: str | None = None


class BeatBody(RevisionBody):
    key: str
    is_included: bool


class ExportBody(RevisionBody):
    """The extra fields are those of `ExportRequest`, which validates them."""

    model_config = ConfigDict(extra="allow")


class BodyTooLargeError(Exception):
    """A JSON body is larger than a lesson file can be."""


BodyT = TypeVar("BodyT", bound=RequestBody)


async def read_body(request: Request, body_class: type[BodyT]) -> BodyT:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_FILE_BYTES:
            raise BodyTooLargeError
    return body_class.model_validate_json(content)


def create_json_response(content: Any, status_code: int = 200) -> Response:
    """Return `content` as JSON. Non-finite floats and TOML's dates become strings."""
    body = json.dumps(_replace_non_finite(content), default=str, separators=(",", ":"))
    return Response(body, status_code, media_type="application/json")


def _replace_non_finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_replace_non_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value

"""Parsing of a lesson file. `LessonConfig.parse` validates the result."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.schema.field_types import parse_font, resolve_path
from analysis.schema.section import FORMAT_VERSION

MAX_FILE_BYTES = 1_000_000


def read_lesson_file(path: Path) -> dict[str, Any]:
    try:
        _check_file_size(path.stat().st_size, path)
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from error
    return parse_lesson_text(text, path)


def parse_lesson_text(text: str, path: Path) -> dict[str, Any]:
    """Return the document that `read_lesson_file` would return if `text` were saved at `path`."""
    _check_file_size(len(text.encode(errors="replace")), path)
    try:
        document = tomllib.loads(text.removeprefix("\N{BYTE ORDER MARK}"))
    except tomllib.TOMLDecodeError as error:
        has_curly_quotes = re.search(r"(?m)^[^\"#]*[“”„‘’«»]", text)
        hint = ' Type straight quotation marks (") in place of curly ones.' * bool(has_curly_quotes)
        raise InputError(f"{path}: this is not valid TOML: {error}.{hint}") from error
    if isinstance(document.get("format"), int) and document["format"] > FORMAT_VERSION:
        raise InputError(f"{path}: format {document['format']} needs a newer why-sigmoid.")
    for key, resolve_value in ("logo", resolve_path), ("font", parse_font):
        # Brand paths are relative to the lesson file. Validation reports invalid values later.
        with suppress(KeyError, TypeError, ValueError):
            document["brand"][key] = resolve_value(document["brand"][key], path.parent)
    return document


def _check_file_size(byte_count: int, path: Path) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise InputError(f"{path}: a lesson file can be at most {MAX_FILE_BYTES:,} bytes.")

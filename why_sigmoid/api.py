"""The Python interface, described in docs/python.md.

Each job runs in a subprocess. That isolates Manim's global state from the caller, and prevents the
caller's `analysis.py` or `scenes.py` from shadowing the packages of those names.
"""

import base64
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Video:
    """A rendered film. As the last value of a notebook's cell, it plays inline."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str:
        video_url = _encode_data_url(self.path, "video/mp4")
        captions_url = _encode_data_url(self.path.with_suffix(".vtt"), "text/vtt")
        return (
            f'<video controls style="max-width: 100%" src="{video_url}">'
            f'<track kind="captions" label="Captions" src="{captions_url}"></video>'
        )


class Storyboard(list[Path]):
    """The contact sheets' paths. As the last value of a notebook's cell, it shows the sheets."""

    def _repr_html_(self) -> str:
        urls = (_encode_data_url(path, "image/png") for path in self)
        return "".join(f'<img style="max-width: 100%" src="{url}">' for url in urls)


def render(
    *data: Any,
    output: str | os.PathLike[str] = "output",
    quality: str = "m",
    chapter: str | list[str] | None = None,
    captions: str = "burned",
    voice: bool | str | os.PathLike[str] = False,
    **options: Any,
) -> Video:
    """Render a lesson, a table, a DataFrame, or the values `x` with the labels `y`.

    Write the film to the directory `output`, and return it as a `Video`.

        render("spam")      render(frame, x="Fare", y="Survived")      render(hours, passed)

    Keywords are the command's options, such as `outlier=600`, and a lesson file's keys.
    Invalid input raises ValueError.
    """
    named_options = {"output": output, "quality": quality, "chapter": chapter, "captions": captions}
    return Video(_run_job("render_video", data, voice=voice, **named_options, **options))


def pack(*data: Any, **options: Any) -> Path:
    """Write the lecture pack, and return its directory.

    The arguments are those of `render`, and `answers`: a PDF file outside that directory, to which
    the handout's worked answers are written.
    """
    return Path(_run_job("build_pack", data, **options))


def storyboard(*data: Any, **options: Any) -> Storyboard:
    """Write a still of each beat, on contact sheets. `data` is as for `render`."""
    return Storyboard(_run_job("render_storyboard", data, **options))


def numbers(*data: Any, **options: Any) -> dict[str, Any]:
    """Return the report that `numbers --json` prints. `data` is as for `render`."""
    return dict(_run_job("compute_report", data, **options))


def _run_job(job_name: str, data: tuple[Any, ...], /, **options: Any) -> Any:
    options = {name: value for name, value in options.items() if value is not None}
    request = pickle.dumps((job_name, *_resolve_source(data, options)))
    command = [sys.executable, "-P", "-m", "why_sigmoid.api_subprocess"]
    response = subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True).stdout
    result = pickle.loads(response)
    if isinstance(result, Exception):
        raise result
    return result


def _resolve_source(data: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Return the job's source (a lesson name, path, table or `(x, y)` pair) and the remaining
    `options`. If `data` is a table, the options `x` and `y` name its columns; otherwise they hold
    the values. Raises `ValueError` if the arguments match no kind of source.
    """
    arguments = [value for value in data if value is not None]
    y_is_values = not isinstance(options.get("y", ""), str | Integral)
    if y_is_values or not (len(arguments) == 1 and _has_columns(arguments[0])):
        arguments += [options.pop(name) for name in "xy" if name in options]
    match arguments:
        case []:
            return "loans", options
        case [os.PathLike() as path]:
            return Path(path), options
        case [table] if _has_columns(table):
            return table, options
        case [x, y] if not isinstance(x, str | os.PathLike):
            return (x, y), options
    raise ValueError(
        "Give two columns of values, x and y; or a lesson's name, a lesson file, a table or a"
        ' DataFrame, with the names of its columns as keywords: x="Fare", y="Survived".'
    )


def _has_columns(value: Any) -> bool:
    return isinstance(value, str | os.PathLike | dict) or hasattr(value, "columns")


def _encode_data_url(path: Path, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"

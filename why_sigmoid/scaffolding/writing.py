"""TOML template rendering, TOML value serialisation, and file creation that never overwrites."""

import json
import os
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from analysis.errors import InputError
from assets import ASSETS_DIRECTORY
from why_sigmoid.storage.files import write_atomically


def render_toml_template(template_name: str, **template_variables: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(ASSETS_DIRECTORY), undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["toml"] = format_toml_value
    return environment.get_template(template_name).render(template_variables)


def write_new_files(files: dict[Path, bytes]) -> None:
    """Write `files`, or raise `InputError` if any of the paths exists."""
    for path in files:
        if os.path.lexists(path):
            raise InputError(
                f"{path} already exists, and is left as it is. Choose another name with -o."
            )
    for path, content in files.items():
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)
            # Exclusive creation fails if another process has created `path` since the check.
            path.touch(exist_ok=False)


def format_toml_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_toml_value, value))}]"
    if isinstance(value, dict):
        pairs = (" = ".join(map(format_toml_value, item)) for item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, float):
        # JSON has no spelling for infinity that TOML accepts.
        return repr(float(value))
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

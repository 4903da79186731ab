"""Rendering of Jinja templates, with the escaping that each output format needs."""

import re

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assets import ASSETS_DIRECTORY

MARKDOWN_SYNTAX_PATTERN = re.compile(r"[\\`*\[\]<>&#|~$^{}]|(?<![^\W_])_|_(?![^\W_])")
"""An underscore inside a word, as in a recording's file name, is not Markdown syntax."""


def render_template(template_name: str, **template_variables: object) -> str:
    is_markdown = template_name.endswith(".md.jinja")
    environment = Environment(
        loader=FileSystemLoader(ASSETS_DIRECTORY / "page"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=not is_markdown,
        finalize=_escape_markdown if is_markdown else None,
    )
    environment.filters["clock"] = _format_clock_time
    return environment.get_template(template_name).render(template_variables)


def _escape_markdown(value: object) -> str:
    return MARKDOWN_SYNTAX_PATTERN.sub(r"\\\g<0>", str(value))


def _format_clock_time(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds + 1e-6), 60))

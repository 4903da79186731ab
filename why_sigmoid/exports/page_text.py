"""Lookup of the localised text of the page, its chart and the transcript."""

from why_sigmoid.narration.script import Script


def get_page_text(script: Script, key: str, **message_arguments: str | int) -> str:
    """Return the text for `key` from the language's `page` or `playground` table."""
    table = "page" if f"page.{key}" in script.language.messages else "playground"
    return script.format_text(f"{table}.{key}", **message_arguments)

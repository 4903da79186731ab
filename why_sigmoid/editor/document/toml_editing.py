"""Edits of single keys in TOML text, which leave every other byte unchanged.

tomlkit edits one statement at a time. Given a whole document, it cannot insert a key beside a
comment, and it deletes a key's trailing comment with the key.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from analysis.errors import InputError
from analysis.schema.field_types import flatten_table
from why_sigmoid.scaffolding.writing import format_toml_value


@dataclass(frozen=True)
class _Statement:
    """A comment line, blank line, table header or assignment, with its line ending."""

    text: str
    start_index: int
    prefix: str
    """The name of the enclosing table and a dot, or an empty string at the top level."""
    keys: tuple[str, ...]
    """The dotted keys that the statement assigns. An inline table can have several."""
    is_header: bool

    @property
    def end_index(self) -> int:
        return self.start_index + len(self.text)


def parse_values(text: str) -> dict[str, Any]:
    """Return each value in the TOML `text`, by dotted key."""
    return dict(flatten_table(tomllib.loads(text)))


def apply_changes(text: str, changes: Mapping[str, Any]) -> str:
    """Return `text` with each dotted key in `changes` set to its value, or removed for `None`."""
    line_ending = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    padding = "" if text.endswith("\n") else line_ending
    text += padding
    for key, value in changes.items():
        text = _apply_change(text, key, value, line_ending)
    return text.removesuffix(padding)


def _apply_change(text: str, key: str, value: Any, line_ending: str) -> str:
    """Return the first candidate edit of `text` that changes the value of `key` and no other."""
    values = parse_values(text)
    if values.get(key) == value and isinstance(values.get(key), bool) == isinstance(value, bool):
        return text
    expected_values = {
        name: entry for name, entry in (values | {key: value}).items() if entry is not None
    }
    statements = list(_split_statements(text))
    edits = (
        _list_replacements(statements, key, value)
        if key in values
        else _list_insertions(statements, key, value)
    )
    for start_index, end_index, replacement in edits:
        edited_text = text[:start_index] + replacement.replace("\n", line_ending) + text[end_index:]
        with suppress(tomllib.TOMLDecodeError):
            if parse_values(edited_text) == expected_values:
                return edited_text
    raise InputError(f"{key}: this conflicts with another entry. Change it in a text editor.")


def _split_statements(text: str) -> Iterator[_Statement]:
    prefix, start_index = "", 0
    for line in re.finditer(r".*\n", text):
        if line.start() > start_index and not re.search(r"""]|}|"{3}|'{3}""", line[0]):
            continue  # The line cannot end a multi-line value.
        statement_text = text[start_index : line.end()]
        try:
            table = tomllib.loads(statement_text)
        except tomllib.TOMLDecodeError:
            continue
        is_header = statement_text.lstrip().startswith("[")
        if is_header:
            prefix = ""
            while isinstance(table, dict) and table:
                name, table = table.popitem()
                prefix += f"{name}."
        keys = () if is_header else tuple(dict(flatten_table(table, prefix)))
        yield _Statement(statement_text, start_index, prefix, keys, is_header)
        start_index = line.end()


def _list_replacements(
    statements: list[_Statement], key: str, value: Any
) -> Iterator[tuple[int, int, str]]:
    """Yield the start index, end index and new text of the statement that assigns `key`."""
    for statement in statements:
        if key not in statement.keys:
            continue
        document = tomlkit.parse(statement.text.replace("\r\n", "\n"))
        relative_key = key.removeprefix(statement.prefix)
        table, name = _find_entry(document, relative_key)
        if value is None and len(statement.keys) == 1:
            comments = _list_comments(statement.text)
            replacement = "".join(f"# {relative_key}: {comment}\n" for comment in comments)
        else:
            _update_entry(table, name, value)
            replacement = document.as_string()
        yield statement.start_index, statement.end_index, replacement


def _find_entry(table: Any, dotted_key: str) -> tuple[Any, str]:
    """Return the innermost table that holds `dotted_key`, and the key's name in that table."""
    if dotted_key in table:
        return table, dotted_key
    name = next(name for name in table if dotted_key.startswith(f"{name}."))
    return _find_entry(table[name], dotted_key.removeprefix(f"{name}."))


def _update_entry(table: Any, name: str, value: Any) -> None:
    old_value = table[name]
    if value is None:
        del table[name]
    elif isinstance(old_value, Array) and isinstance(value, list) and "\n" in old_value.as_string():
        # Items are edited individually, which keeps the array's layout and comments.
        for index in reversed(range(len(old_value))):
            if old_value[index] not in value:
                del old_value[index]
        for index, item in enumerate(value):
            if index == len(old_value) or old_value[index] != item:
                old_value.insert(index, _create_item(item))
        del old_value[len(value) :]
    else:
        table[name] = _create_item(value)


def _create_item(value: Any) -> Any:
    # tomlkit's own serialiser may use TOML 1.1 escapes, which tomllib rejects.
    return tomlkit.value(format_toml_value(value))


def _list_comments(statement_text: str) -> list[str]:
    """Return the text of each comment in an assignment, ignoring a "#" within a string."""
    strings = r""""{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\'"""
    return [text.strip() for text in re.findall(rf"{strings}|#(.*)", statement_text) if text]


def _list_insertions(
    statements: list[_Statement], key: str, value: Any
) -> Iterator[tuple[int, int, str]]:
    """Yield the candidate edits that add `key`, best first: below its commented default, after
    the last entry of its section, in its section's inline table, and in a new table.
    """
    section, _, name = key.partition(".") if "." in key else ("", "", key)
    section_prefix = f"{section}." if section else ""
    toml_name = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else format_toml_value(name)
    toml_keys = {"": section_prefix + toml_name, section_prefix: toml_name}
    toml_value = format_toml_value(value)
    in_scope = [statement for statement in statements if statement.prefix in toml_keys]
    commented_defaults = [
        statement
        for statement in in_scope
        if re.match(rf"# {re.escape(toml_keys[statement.prefix])}( =|:)", statement.text)
    ]
    siblings = [
        statement
        for statement in reversed(in_scope)
        if statement.is_header or any(other.startswith(section_prefix) for other in statement.keys)
    ]
    for statement in *commented_defaults, *siblings[:1]:
        assignment = f"{toml_keys[statement.prefix]} = {toml_value}\n"
        yield statement.end_index, statement.end_index, assignment
    if not section:
        yield 0, 0, f"{toml_name} = {toml_value}\n"
        return
    for statement in in_scope:
        if not statement.prefix:
            document = tomlkit.parse(statement.text.replace("\r\n", "\n"))
            if isinstance(table := document.get(section), InlineTable):
                table[name] = _create_item(value)
                yield statement.start_index, statement.end_index, document.as_string()
    end_index = statements[-1].end_index
    yield end_index, end_index, f"\n[{section}]\n{toml_name} = {toml_value}\n"

"""Converts an error message for the command line to a problem that the editor's controls resolve.

Each declared flag or key in a message becomes its control's label. Quoted text is the user's own,
and is never changed.
"""

import os
import re
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.schema.lesson import LESSON_KEYS
from analysis.schema.metadata import Key, list_keys
from why_sigmoid.options import PackOptions

MAX_LISTED_CHOICES = 20
COLUMN_KEYS = "data.x", "data.y"
"""The keys of a problem that is about a column, and names no option."""

_KEYS_BY_NAME: dict[str, Key] = {key.dotted_name: key for key in LESSON_KEYS} | {
    name: key
    for key in (*list_keys(PackOptions), *LESSON_KEYS)
    if key.info.flag
    for name in key.flag_names
}
_KEYS_BY_SUBJECT = {key.keyword: key for key in LESSON_KEYS if key.info.flag} | _KEYS_BY_NAME
"""The names that may precede a colon at the start of a message, such as `pace` or `outlier`."""
_SECTION_NAMES = {key.section for key in LESSON_KEYS}

_QUOTED_TEXT = r"""(?<![^\s(\[])(?:".*?"|'.*?'|“.*?”|`[^`]*\ [^`]*`)(?![^\s.,:;?)\]])"""
"""A cell's text, another literal value, or a shell command."""
_OPTION_PATTERN = re.compile(
    rf"""(?P<quoted>{_QUOTED_TEXT})
    |(?:\b(?P<verb>[Gg]ive|[Ll]eave\ out)\ )?
    (?<![\w.-])(?P<name>--[a-z]+(?:-[a-z]+)*|[a-z]+\.[a-z_]+|`[a-z_]+`)(?![\w-]|\.\w)
    (?:=(?P<value>\S*[^\s.,])|\ (?P<metavar>[A-Z]{{3,}})\b
      |(?P<argument>(?=\ (?:none\b|one\ of|a\ |"))))?
    """,
    re.VERBOSE,
)
_ABSOLUTE_DIRECTORY_PATTERN = re.compile(
    rf"(?P<quoted>{_QUOTED_TEXT})|(?<![^\s(])(?:[A-Za-z]:)?[/\\](?=\S)(?:[^/\\:,;\n]*[/\\])+"
)


def build_problem(error: InputError | str, lesson_path: Path) -> dict[str, Any]:
    """Return the `message` of `error` without flags, keys or absolute paths, and the dotted `keys`
    of the controls that it names, in order of appearance.
    """
    message = _shorten_paths(str(error).removeprefix(f"{lesson_path}: "), lesson_path)
    subject_label, subject_keys, message = _split_subject(message)
    message, keys = replace_option_names(_simplify_wording(message))
    if not (keys or subject_keys) and re.search(r', column (".*"|\d+): ', message):
        keys = list(COLUMN_KEYS)
    if subject_label:
        message = f"{subject_label}: {message}"
    elif re.match(r"[a-z]+ ", message):  # A file name keeps its case.
        message = message[0].upper() + message[1:]
    return {"message": message, "keys": list(dict.fromkeys([*subject_keys, *keys]))}


def replace_option_names(message: str) -> tuple[str, list[str]]:
    """Return `message` with labels in place of flags and keys, and those options' dotted keys."""
    dotted_keys = []

    def replace_name(match: re.Match[str]) -> str:
        key = _KEYS_BY_NAME.get((match["name"] or "").strip("`"))
        if key is None:
            return match[0]
        dotted_keys.append(key.dotted_name)
        verb, label = match["verb"] or "", f"“{key.info.label}”"
        if match["value"]:
            label = f"{label} to {match['value']}"
        elif verb.lower() == "give" and match["argument"] is not None:
            label = f"{label} to"
        new_verb = {"give": "set", "leave out": "clear"}.get(verb.lower(), "")
        return f"{new_verb.capitalize() if verb[:1].isupper() else new_verb} {label}".lstrip()

    return _OPTION_PATTERN.sub(replace_name, message), dotted_keys


def _split_subject(message: str) -> tuple[str, list[str], str]:
    """Return the label and the dotted keys of a leading `KEY: `, and the rest of `message`."""
    if match := re.match(r"sentences(?:\.|: )([\w.-]+): ", message):
        return "This sentence", [f"sentences.{match[1]}"], message[match.end() :]
    subject, separator, remainder = message.partition(": ")
    if separator and (key := _KEYS_BY_SUBJECT.get(subject)):
        return key.info.label, [key.dotted_name], remainder
    return "", [], remainder if separator and subject in _SECTION_NAMES else message


def _simplify_wording(message: str) -> str:
    """Return `message` without pydantic's terms, or a list of over `MAX_LISTED_CHOICES` names."""
    message = re.sub(
        r"^(?:Input|String|Value) (should .*?)(?: after validation(.*))?$", r"it \1\2", message
    )
    return re.sub(rf" Choose from: (?:[\w.]+, ){{{MAX_LISTED_CHOICES},}}[\w.]+$", "", message)


def _shorten_paths(message: str, lesson_path: Path) -> str:
    """Return `message` with each path made relative to the directory of `lesson_path`, or reduced
    to its last component if it is outside that directory.
    """
    directory = lesson_path.absolute().parent
    if directory.name:
        message = message.replace(f"{directory}{os.sep}", "")
    return _ABSOLUTE_DIRECTORY_PATTERN.sub(lambda match: match["quoted"] or "", message)

"""Generation of a commented lesson file from the schema, for a table or a built-in lesson."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import list_built_in_lessons
from analysis.schema.lesson import LESSON_KEYS, is_language_file
from analysis.schema.metadata import Key
from analysis.schema.section import FORMAT_VERSION
from why_sigmoid.scaffolding.derived_defaults import compute_derived_defaults
from why_sigmoid.scaffolding.writing import format_toml_value, render_toml_template, write_new_files
from why_sigmoid.storage.fit_cache import FitCache

COMMENT_COLUMN = 34


@dataclass(frozen=True)
class TomlEntry:
    name: str
    value: Any
    """`None` if the default is chosen automatically, in which case only `comment` is written."""
    is_set: bool
    """An entry that is not set shows the default, and is commented out."""
    comment: str = ""


@dataclass
class TomlBlock:
    table_name: str = ""
    """Empty for a group of top-level keys."""
    comment: str = ""
    entries: list[TomlEntry] = field(default_factory=list)


def write_lesson_file(
    lesson: Lesson, source: str, output_path: Path | None, include_sentences: bool = False
) -> Path:
    """Write the lesson file, and a copy of a built-in lesson's table. Return the file's path.

    The file has the sentences that `lesson` overrides and, if `include_sentences`, all the others
    as comments.
    """
    built_in_path = list_built_in_lessons().get(source)
    table_path = Path(source).expanduser()
    default_target = Path(built_in_path.name) if built_in_path else table_path.with_suffix(".toml")
    output_path = (output_path or default_target).absolute()
    if output_path.suffix.lower() != ".toml":
        raise InputError(f"{output_path}: a lesson file's name ends in .toml.")
    files = {}
    if built_in_path:
        table_path = output_path.with_suffix(".csv")
        files[table_path] = (built_in_path.parent / lesson.config.data.table).read_bytes()
    defaults = compute_derived_defaults(build_findings(lesson, FitCache()))
    if not include_sentences:
        del defaults["sentences"]
    values_by_key = _collect_values(lesson, table_path, output_path.parent)
    files[output_path] = render_toml_template(
        "lesson.toml.jinja",
        blocks=_build_blocks(lesson, values_by_key, defaults),
        comment_column=COMMENT_COLUMN,
        lists_sentences=include_sentences,
    ).encode()
    write_new_files(files)
    return output_path


def write_minimal_lesson_file(table_path: Path, output_path: Path) -> Path:
    """Write a lesson file with only the required keys, without reading `table_path`."""
    entries = [
        TomlEntry("format", FORMAT_VERSION, is_set=True),
        TomlEntry("data.table", _make_paths_relative(table_path, output_path.parent), is_set=True),
    ]
    text = render_toml_template("lesson.toml.jinja", blocks=[TomlBlock(entries=entries)])
    write_new_files({output_path: text.encode()})
    return output_path


def _collect_values(lesson: Lesson, table_path: Path, directory: Path) -> dict[str, Any]:
    """Return the value of each lesson key by dotted name. The `data` keys hold the resolved column
    selection, and paths are relative to `directory` if on the same drive.
    """
    values_by_key = {key.dotted_name: key.get_value(lesson.config) for key in LESSON_KEYS}
    values_by_key |= {
        f"data.{name}": value for name, value in asdict(lesson.columns.selection).items()
    }
    values_by_key["data.table"] = table_path
    if is_language_file(lesson.config.language):
        values_by_key["language"] = Path(lesson.config.language)
    return {name: _make_paths_relative(value, directory) for name, value in values_by_key.items()}


def _make_paths_relative(value: Any, directory: Path) -> Any:
    if isinstance(value, tuple):
        return tuple(_make_paths_relative(item, directory) for item in value)
    if not isinstance(value, Path):
        return value
    path, directory = value.parent.resolve() / value.name, directory.resolve()
    is_same_drive = path.drive == directory.drive
    return Path(os.path.relpath(path, directory) if is_same_drive else path).as_posix()


def _build_blocks(
    lesson: Lesson, values_by_key: dict[str, Any], defaults: dict[str, Any]
) -> list[TomlBlock]:
    """Return the descriptive keys, the rest of their sections, the top-level keys, and then the
    other sections. A key with no value, default or choices is omitted.
    """
    descriptive_block = TomlBlock(comment="What only you know. Start here.")
    # TOML allows no top-level key after a table header, so the leading sections use dotted keys.
    dotted_sections = {key.section for key in LESSON_KEYS if key.info.is_descriptive}
    data_block = TomlBlock(comment=_summarise_section(lesson, "data"))
    blocks = {"": TomlBlock()}
    for key in sorted(
        LESSON_KEYS, key=lambda key: (key.section != "words", not key.field.is_required())
    ):
        value = values_by_key[key.dotted_name]
        default_value = defaults.get(key.dotted_name, value)
        if isinstance(value, dict):
            blocks[key.dotted_name] = _build_mapping_block(key, value, default_value)
            continue
        is_set = value is not False and value not in (None, ())
        # The table has been read, so the reader's unset options are not needed.
        is_reader_option = key.section == "data" and not key.info.is_descriptive
        is_listed = not is_reader_option and (default_value is not None or bool(key.choices))
        if not is_set and not (is_listed and key.info.applies_to(lesson.kind)):
            continue
        if key.section in dotted_sections:
            name = key.dotted_name
            block = data_block if is_reader_option else descriptive_block
        else:
            name = key.name
            if key.section not in blocks:
                blocks[key.section] = TomlBlock(
                    key.section, _summarise_section(lesson, key.section)
                )
            block = blocks[key.section]
        block.entries.append(
            TomlEntry(name, value if is_set else default_value, is_set, _describe_key(key))
        )
    return [descriptive_block, data_block, *blocks.values()]


def _summarise_section(lesson: Lesson, section_name: str) -> str:
    """Return the first paragraph of the section's docstring, on one line."""
    docstring = type(getattr(lesson.config, section_name)).__doc__ or ""
    return " ".join(docstring.partition("\n\n")[0].split())


def _build_mapping_block(
    key: Key, values_by_key: dict[str, Any], defaults: dict[str, Any]
) -> TomlBlock:
    items = [
        *values_by_key.items(),
        *(item for item in defaults.items() if item[0] not in values_by_key),
    ]
    entries = [
        TomlEntry(format_toml_value(name), value, name in values_by_key) for name, value in items
    ]
    return TomlBlock(key.dotted_name, key.info.help, entries)


def _describe_key(key: Key) -> str:
    if len(key.choices) < 2:
        return key.info.help
    return f"{key.info.help} One of {', '.join(map(format_toml_value, key.choices))}."

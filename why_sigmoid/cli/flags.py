"""Generation of click options from the keys that the lesson schema and the jobs declare."""

from collections.abc import Iterable
from typing import Any

import click
import cloup

from analysis.schema.lesson import LESSON_KEYS
from analysis.schema.metadata import FlagGroup, Key, list_keys
from why_sigmoid.cli.single_value import require_single_value
from why_sigmoid.options import DATA_KEYS, INIT_KEYS, OutputOptions, PackOptions, VideoOptions

GROUP_HELP = {FlagGroup.COLUMNS: "A COLUMN is a name, or a position from 1."}
NUMERIC_TYPES = float, int
"""Values of any other type are passed on as strings, for the schema to convert."""


def list_command_keys(command_name: str) -> list[Key]:
    """Return the keys whose flags the command accepts."""
    keys_by_command = {
        "render": [*LESSON_KEYS, *list_keys(VideoOptions)],
        "pack": [*LESSON_KEYS, *list_keys(PackOptions)],
        "storyboard": [*LESSON_KEYS, *list_keys(OutputOptions)],
        "numbers": DATA_KEYS,
        "init": INIT_KEYS,
    }
    return keys_by_command[command_name]


def build_options(keys: Iterable[Key]) -> list[click.Option]:
    """Return an option for each of `keys` that has a flag, in the order of `FlagGroup`."""
    flags = [(key, key.info.flag) for key in keys if key.info.flag]
    options = []
    for flag_group in FlagGroup:
        group = cloup.OptionGroup(flag_group.value, GROUP_HELP.get(flag_group))
        options += [
            _build_option(key, flag.metavar, group)
            for key, flag in flags
            if flag.group is flag_group
        ]
    return options


def _build_option(key: Key, metavar: str | None, group: cloup.OptionGroup) -> click.Option:
    """Return the option for `key` in `group`. Its parsed value is `None` if the flag is absent, so
    that it does not override the key's value.
    """
    option_kwargs: dict[str, Any] = {"group": group, "help": key.info.help}
    if key.value_type is bool:
        option_kwargs |= {"is_flag": True, "default": None}
    else:
        scalar_type = key.value_type if key.value_type in NUMERIC_TYPES else str
        value_type = click.Choice(key.choices) if key.choices else scalar_type
        option_kwargs |= {"type": value_type, "metavar": metavar, "multiple": True}
        if key.value_count is None:
            option_kwargs |= {
                "callback": _convert_empty_to_none,
                "help": f"{key.info.help} Repeatable.",
            }
        else:
            option_kwargs |= {"callback": require_single_value, "nargs": key.value_count}
    return cloup.Option([*key.flag_names, key.keyword], **option_kwargs)


def _convert_empty_to_none(
    context: click.Context, option: click.Parameter, values: tuple[Any, ...]
) -> Any:
    return values or None

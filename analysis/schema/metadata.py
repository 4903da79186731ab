"""The metadata that declares a key's label, help text and command-line flag.

A field annotated with `KeyInfo` is the only declaration of its option. The flag, the Python
keyword and the entry that `init` writes are all derived from it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo


class FlagGroup(Enum):
    """A heading in `--help`. Each command accepts the flags of some of the groups."""

    CONTENT = "What to show"
    APPEARANCE = "How it looks"
    VIDEO = "The video"
    CHART = "The chart"
    COLUMNS = "A table's columns and classes"
    READING = "Reading a table"
    OUTPUT = "Output"


@dataclass(frozen=True)
class Flag:
    """Makes a key available as a command-line flag, and as a top-level Python keyword."""

    group: FlagGroup
    metavar: str | None = None
    keyword: str | None = None
    """The Python keyword. It defaults to the field's name."""
    names: tuple[str, ...] = ()
    """The flag's spellings. They default to `--keyword`, with hyphens for underscores."""
    convert: Callable[[Any], Any] | None = None
    """Converts the argument to the key's value, before validation."""
    resets: tuple[str, ...] = ()
    """Keys of the same section that become `None`, unless the caller sets them too."""


@dataclass(frozen=True)
class KindScope:
    """The lesson kinds that use a key."""

    kind_names: tuple[str, ...]
    error: str | None = None
    """The message if a lesson of another kind sets the key. If `None`, the key is ignored."""


ONE_FEATURE_BINARY = KindScope(("line",))
TWO_CLASSES = KindScope(("line", "plane"))
TWO_FEATURES = KindScope(("plane",), "this needs two columns in data.x.")
THREE_CLASSES = KindScope(("classes",), "this needs data.classes.")


@dataclass(frozen=True)
class KeyInfo:
    label: str
    help: str
    flag: Flag | None = None
    scope: KindScope | None = None
    """`None` if every lesson kind uses the key."""
    is_additive: bool = False
    """Whether an override extends the lesson file's list instead of replacing it."""
    requires_file: bool = False
    """Whether the key is an error for in-memory data."""
    is_descriptive: bool = False
    """Whether the key describes the data in a way that the table cannot. `init` lists it first."""

    def applies_to(self, kind_name: str) -> bool:
        return self.scope is None or kind_name in self.scope.kind_names


@dataclass(frozen=True)
class Key:
    """A declared key: its path in the schema, its `KeyInfo` and its pydantic field."""

    path: tuple[str, ...]
    info: KeyInfo
    field: FieldInfo

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def section(self) -> str:
        """The name of the enclosing TOML table, or an empty string at the top level."""
        return ".".join(self.path[:-1])

    @property
    def dotted_name(self) -> str:
        return ".".join(self.path)

    @property
    def keyword(self) -> str:
        return (self.info.flag and self.info.flag.keyword) or self.name

    @property
    def flag_names(self) -> tuple[str, ...]:
        """The flag's spellings, with the long one last."""
        default_name = "--" + self.keyword.replace("_", "-")
        return (self.info.flag and self.info.flag.names) or (default_name,)

    @property
    def value_type(self) -> Any:
        """The type of one value, such as `float` for `tuple[float, ...] | None`.

        For a union, it is the type of the first member.
        """
        annotation = _list_union_members(self.field.annotation)[0]
        if get_origin(annotation) is tuple:
            annotation = _list_union_members(get_args(annotation)[0])[0]
        if get_origin(annotation) is Literal:
            return type(get_args(annotation)[0])
        return get_origin(annotation) or annotation

    @property
    def choices(self) -> tuple[Any, ...]:
        """The allowed values, or an empty tuple if the field is not a `Literal`."""
        annotation = _list_union_members(self.field.annotation)[0]
        if get_origin(annotation) is tuple:
            annotation = get_args(annotation)[0]
        return get_args(annotation) if get_origin(annotation) is Literal else ()

    @property
    def value_count(self) -> int | None:
        """The number of values that the key holds, or `None` if that varies."""
        for member in _list_union_members(self.field.annotation):
            if get_origin(member) is tuple:
                return None if ... in get_args(member) else len(get_args(member))
        return 1

    def get_value(self, config: BaseModel) -> Any:
        value = config
        for name in self.path:
            value = getattr(value, name)
        return value


def list_keys(model: type[BaseModel], path: tuple[str, ...] = ()) -> Iterator[Key]:
    """Yield the keys of `model` and of its nested sections, in declaration order.

    Raises `TypeError` for a field that is neither a section nor annotated with `KeyInfo`.
    """
    for name, field in model.model_fields.items():
        annotation = field.annotation
        if key_info := next((item for item in field.metadata if isinstance(item, KeyInfo)), None):
            yield Key((*path, name), key_info, field)
        elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
            yield from list_keys(annotation, (*path, name))
        else:
            raise TypeError(f"{model.__name__}.{name} has no KeyInfo annotation.")


def _list_union_members(annotation: Any) -> list[Any]:
    """Return the alternatives in `annotation`, without `None` and without `Annotated` wrappers."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _list_union_members(arguments[0])
    if origin in (Union, UnionType):
        return [member for argument in arguments for member in _list_union_members(argument)]
    return [] if annotation is NoneType else [annotation]

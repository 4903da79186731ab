"""The `[data]` section of a lesson file."""

from dataclasses import fields
from typing import Annotated, Self

from pydantic import model_validator

from analysis.schema.field_types import Range
from analysis.schema.metadata import TWO_FEATURES, Flag, FlagGroup, KeyInfo
from analysis.schema.section import Section
from analysis.schema.selection import Selection

_CONFLICTING_KEYS = {
    "cutoff": ("positive", "negative", "against_rest", "classes", "trials", "failures"),
    "failures": ("positive", "negative", "against_rest", "classes", "count", "trials"),
    "trials": ("positive", "negative", "against_rest", "classes", "count"),
    "classes": ("positive", "negative", "against_rest"),
    "against_rest": ("negative",),
}


# mypy does not see that `Section.model_config` makes this class frozen, like `Selection`.
class DataSection(Section, Selection):  # type: ignore[misc]
    """A column is given by name, or by position from 1."""

    table: Annotated[str, KeyInfo("Table", "The table's path, relative to the lesson file.")]
    range: Annotated[
        Range | None,
        KeyInfo(
            "Range",
            "The feature's limits. The film invents no value outside them.",
            Flag(FlagGroup.CHART, "LOW HIGH"),
            is_descriptive=True,
        ),
    ] = None
    second_range: Annotated[
        Range | None,
        KeyInfo(
            "Second range", "The second feature's limits.", scope=TWO_FEATURES, is_descriptive=True
        ),
    ] = None

    def to_selection(self) -> Selection:
        return Selection(**{field.name: getattr(self, field.name) for field in fields(Selection)})

    @model_validator(mode="after")
    def _reject_conflicting_keys(self) -> Self:
        set_keys = set(self.model_dump(exclude_defaults=True))
        set_keys -= {key for key in ("count", "trials") if getattr(self, key) == "none"}
        for key, other_keys in _CONFLICTING_KEYS.items():
            for other_key in other_keys:
                if {key, other_key} <= set_keys:
                    raise ValueError(
                        f"data.{key} and data.{other_key} do not go together. Leave one out"
                    )
        if self.against_rest and self.positive is None:
            raise ValueError("name the label to set against the rest, with --positive")
        if self.classes and isinstance(self.x, tuple):
            raise ValueError("a film shows two features or three classes, but not both at once")
        return self

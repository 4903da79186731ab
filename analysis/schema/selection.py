"""The table reader's options, which are also the `[data]` keys of a lesson file."""

from dataclasses import dataclass
from typing import Annotated, Literal

from analysis.schema.field_types import (
    ClassLabels,
    ColumnReference,
    Features,
    Label,
    Labels,
    Number,
)
from analysis.schema.metadata import Flag, FlagGroup, KeyInfo

_COLUMN_FLAG = Flag(FlagGroup.COLUMNS, "COLUMN")
_LABEL_FLAG = Flag(FlagGroup.COLUMNS, "LABEL")


@dataclass(frozen=True)
class Selection:
    """The part of a table to read. Only the subclass `DataSection` runs the fields' validators."""

    x: Annotated[
        Features, KeyInfo("Feature column", "The feature's column, or two columns.", _COLUMN_FLAG)
    ] = None
    y: Annotated[
        ColumnReference | None, KeyInfo("Label column", "The label's column.", _COLUMN_FLAG)
    ] = None
    positive: Annotated[
        Label | None, KeyInfo("Positive label", "The label that is class 1.", _LABEL_FLAG)
    ] = None
    negative: Annotated[
        Label | None, KeyInfo("Negative label", "The label that is class 0.", _LABEL_FLAG)
    ] = None
    against_rest: Annotated[
        bool,
        KeyInfo(
            "One against the rest",
            "Every label but the positive one is class 0.",
            Flag(FlagGroup.COLUMNS),
        ),
    ] = False
    classes: Annotated[
        ClassLabels,
        KeyInfo(
            "Three classes",
            "The labels of three classes.",
            Flag(FlagGroup.COLUMNS, "LABEL", names=("--class",)),
        ),
    ] = ()
    count: Annotated[
        ColumnReference | None,
        KeyInfo("Count column", "The number of observations in each row.", _COLUMN_FLAG),
    ] = None
    trials: Annotated[
        ColumnReference | None,
        KeyInfo(
            "Totals column",
            "The totals, if the label's column has the count or share of 1s.",
            _COLUMN_FLAG,
        ),
    ] = None
    failures: Annotated[
        ColumnReference | None,
        KeyInfo(
            "Failures column",
            "The counts of 0s, if the label's column counts the 1s.",
            _COLUMN_FLAG,
        ),
    ] = None
    cutoff: Annotated[
        Number | None,
        KeyInfo(
            "Cutoff",
            "If the label's column is a measurement, a value over this is a 1.",
            Flag(FlagGroup.COLUMNS, "VALUE"),
        ),
    ] = None
    sheet: Annotated[
        str | int | None,
        KeyInfo(
            "Sheet",
            "A workbook's sheet: a name, or a position from 1.",
            Flag(FlagGroup.READING, "SHEET"),
            requires_file=True,
        ),
    ] = None
    missing: Annotated[
        Labels,
        KeyInfo(
            "Missing values",
            "The codes of missing values, or none.",
            Flag(FlagGroup.READING, "VALUE"),
        ),
    ] = ()
    decimal: Annotated[
        Literal[".", ","] | None,
        KeyInfo("Decimal mark", "The decimal mark, if it is ambiguous.", Flag(FlagGroup.READING)),
    ] = None
    encoding: Annotated[
        str | None,
        KeyInfo(
            "Encoding",
            "The text's encoding, if it is detected wrongly.",
            Flag(FlagGroup.READING, "NAME"),
            requires_file=True,
        ),
    ] = None

    @property
    def features(self) -> tuple[str | int, ...]:
        return self.x if isinstance(self.x, tuple) else () if self.x is None else (self.x,)

    @property
    def has_trials(self) -> bool:
        return self.trials not in (None, "none")

    @property
    def has_success_counts(self) -> bool:
        """Whether column `y` holds each group's count or proportion of successes."""
        return self.has_trials or self.failures is not None

    @property
    def class_labels(self) -> list[str]:
        """The labels in `classes`, or else in `negative` and `positive`, in class order."""
        return [name for name in self.classes or (self.negative, self.positive) if name is not None]

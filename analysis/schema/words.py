"""The `[words]` section of a lesson file."""

from typing import Annotated, Self

from pydantic import model_validator

from analysis.schema.field_types import ClassNames, Text, Unit
from analysis.schema.metadata import THREE_CLASSES, TWO_CLASSES, TWO_FEATURES, KeyInfo
from analysis.schema.section import Section


class WordsSection(Section):
    row: Annotated[
        Text | None, KeyInfo("Row name", 'What one row is, such as "student".', is_descriptive=True)
    ] = None
    rows: Annotated[
        Text | None,
        KeyInfo("Row name, plural", 'The plural, such as "students".', is_descriptive=True),
    ] = None
    feature: Annotated[
        Text | None, KeyInfo("Feature name", "The feature's name on screen.", is_descriptive=True)
    ] = None
    outcome: Annotated[
        Text | None, KeyInfo("Outcome name", "The label's name on screen.", is_descriptive=True)
    ] = None
    positive: Annotated[
        Text | None,
        KeyInfo(
            "Positive class name", "The name of class 1.", scope=TWO_CLASSES, is_descriptive=True
        ),
    ] = None
    negative: Annotated[
        Text | None,
        KeyInfo(
            "Negative class name", "The name of class 0.", scope=TWO_CLASSES, is_descriptive=True
        ),
    ] = None
    unit: Annotated[
        Unit | None,
        KeyInfo("Unit", 'The number replaces {}, as in "${}k" or "{} km".', is_descriptive=True),
    ] = None
    measure: Annotated[
        Text | None, KeyInfo("Measurement name", "The name of the values that the cutoff splits.")
    ] = None
    spoken_unit: Annotated[
        Text | None, KeyInfo("Spoken unit", "The unit's plural, for the voice.")
    ] = None
    second_feature: Annotated[
        Text | None,
        KeyInfo(
            "Second feature name",
            "The second feature's name on screen.",
            scope=TWO_FEATURES,
            is_descriptive=True,
        ),
    ] = None
    second_unit: Annotated[
        Unit | None,
        KeyInfo(
            "Second unit", "The second feature's unit.", scope=TWO_FEATURES, is_descriptive=True
        ),
    ] = None
    classes: Annotated[
        ClassNames,
        KeyInfo(
            "Class names",
            "The three classes' names on screen, in the order of their labels.",
            scope=THREE_CLASSES,
            is_descriptive=True,
        ),
    ] = ()

    @model_validator(mode="after")
    def _check_distinct_class_names(self) -> Self:
        if self.positive and self.positive == self.negative:
            raise ValueError("words.positive and words.negative need to differ")
        return self

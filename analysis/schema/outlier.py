"""The `[outlier]` section of a lesson file."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from analysis.schema.field_types import Numbers
from analysis.schema.metadata import TWO_CLASSES, TWO_FEATURES, Flag, FlagGroup, KeyInfo
from analysis.schema.section import Section

MAX_OUTLIER_COUNT = 50_000

RequestedScenario = Literal["auto", "observed", "hypothetical", "typo", "none"]


class OutlierSection(Section):
    x: Annotated[
        Numbers,
        Field(max_length=MAX_OUTLIER_COUNT),
        KeyInfo(
            "Outlier position",
            "The feature value of each outlier.",
            # The lesson file's label and scenario were chosen for its own x values.
            Flag(FlagGroup.CHART, "X", keyword="outlier", resets=("label", "scenario")),
            scope=replace(TWO_CLASSES, error="a lesson with three classes has none. Remove it."),
        ),
    ] = ()
    second_x: Annotated[
        Numbers,
        Field(max_length=MAX_OUTLIER_COUNT),
        KeyInfo(
            "Outlier second position", "The second feature of each outlier.", scope=TWO_FEATURES
        ),
    ] = ()
    label: Annotated[
        Literal[0, 1] | None,
        KeyInfo(
            "Outlier class",
            "The outlier's class. By default it follows the trend.",
            Flag(FlagGroup.CHART, keyword="outlier_label"),
            scope=TWO_CLASSES,
        ),
    ] = None
    scenario: Annotated[
        RequestedScenario | None,
        KeyInfo(
            "Outlier scenario",
            "Where the outlier comes from. Any choice but auto replaces the lesson's own.",
            Flag(FlagGroup.CHART, keyword="outlier_scenario"),
            scope=TWO_CLASSES,
        ),
    ] = None

    @property
    def requested_kind(self) -> RequestedScenario:
        return self.scenario or "auto"

    @property
    def search_label(self) -> int | None:
        """The class of a searched scenario: `label`, unless that belongs to the `x` values."""
        return None if self.x else self.label

    @property
    def requested_label(self) -> int | None:
        """`label`, or `None` if it belongs to `x` values that `scenario` replaces."""
        return self.label if self.requested_kind == "auto" else self.search_label

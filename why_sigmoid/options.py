"""The options of a job that are not lesson keys. analysis/schema declares those that are."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from analysis.schema.field_types import AbsolutePath, resolve_path
from analysis.schema.lesson import LESSON_KEYS
from analysis.schema.metadata import Flag, FlagGroup, KeyInfo
from analysis.schema.section import Section

CaptionMode = Literal["burned", "track", "none"]
Quality = Literal["l", "m", "h", "p", "k"]


class OutputOptions(Section):
    """The options of `storyboard`."""

    output: Annotated[
        AbsolutePath,
        Field(default_factory=lambda: resolve_path("output")),
        KeyInfo(
            "Output directory",
            "Where to write (default: output).",
            Flag(FlagGroup.OUTPUT, "DIR", names=("-o", "--output")),
        ),
    ]

    @classmethod
    def split(cls, options: dict[str, Any]) -> tuple[Self, dict[str, Any]]:
        """Return an instance validated from the `options` that are fields of `cls`, and a dict of
        the remaining options. Options whose value is `None` are dropped.
        """
        options = {name: value for name, value in options.items() if value is not None}
        job_options = {name: options.pop(name) for name in cls.model_fields if name in options}
        return cls.parse(job_options), options


class VideoOptions(OutputOptions):
    """The options of `render`."""

    quality: Annotated[
        Quality,
        KeyInfo(
            "Quality",
            "480p15, 720p30, 1080p60 (default), 1440p60 or 2160p60.",
            Flag(FlagGroup.VIDEO, names=("-q", "--quality")),
        ),
    ] = "h"
    captions: Annotated[
        CaptionMode,
        KeyInfo(
            "Captions",
            "In the picture (default), as a subtitle track, or neither.",
            Flag(FlagGroup.VIDEO),
        ),
    ] = "burned"
    voice: Annotated[
        Annotated[bool, Field(strict=True)] | AbsolutePath,
        KeyInfo("Voice", "Speak the script with Piper.", Flag(FlagGroup.VIDEO)),
    ] = False
    """From Python, a path is equivalent to `recordings`."""
    recordings: Annotated[
        AbsolutePath | None,
        KeyInfo("Recordings", "Use your own recordings.", Flag(FlagGroup.VIDEO, "DIR")),
    ] = None
    no_cache: Annotated[
        bool,
        KeyInfo("No cache", "Neither read nor write the cache.", Flag(FlagGroup.VIDEO)),
    ] = False

    @model_validator(mode="after")
    def _reject_two_voices(self) -> Self:
        if self.voice and self.recordings:
            raise ValueError("Give --voice or --recordings, not both")
        return self


class PackOptions(VideoOptions):
    """The options of `pack`."""

    answers: Annotated[
        AbsolutePath | None,
        KeyInfo(
            "Answers",
            "Write the handout's worked answers to this PDF, outside the pack.",
            Flag(FlagGroup.OUTPUT, "FILE"),
        ),
    ] = None


DATA_GROUPS = FlagGroup.CHART, FlagGroup.COLUMNS, FlagGroup.READING
DATA_KEYS = [key for key in LESSON_KEYS if key.info.flag and key.info.flag.group in DATA_GROUPS]
"""The lesson keys whose flags affect the numbers."""
INIT_KEYS = [*DATA_KEYS, *(key for key in LESSON_KEYS if key.dotted_name == "language")]

"""The schema of a lesson file. docs/lessons.md describes each key."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from analysis.schema.brand import BrandSection
from analysis.schema.data import DataSection
from analysis.schema.field_types import (
    Names,
    Number,
    Numbers,
    Text,
    TextTable,
    resolve_path,
    wrap_in_list,
)
from analysis.schema.metadata import ONE_FEATURE_BINARY, Flag, FlagGroup, KeyInfo, list_keys
from analysis.schema.outlier import OutlierSection
from analysis.schema.section import Section
from analysis.schema.terms import TermsSection
from analysis.schema.words import WordsSection


class RequestedBeats(tuple[str, ...]):
    """The keys given to `--beat`. Unlike a lesson file's list, they may be in any order, each must
    be shown, and they name the video file.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        # Cache keys hash the repr, and must distinguish this from a lesson file's list.
        return f"RequestedBeats({super().__repr__()})"


def _convert_beat_argument(value: Any) -> RequestedBeats:
    return RequestedBeats(wrap_in_list(value))


def _preserve_requested_beats(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    keys = validate(value)
    return RequestedBeats(dict.fromkeys(keys)) if isinstance(value, RequestedBeats) else keys


def is_language_file(language: str) -> bool:
    return language.lower().endswith(".toml")


def _convert_chapter_argument(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _convert_scene_argument(value: Any) -> Any:
    """Return a `FILE.py:CLASS` string with an absolute path, or any other `value` unchanged."""
    if not isinstance(value, str) or ":" not in value:
        return value
    file_name, _, class_name = value.rpartition(":")
    return f"{resolve_path(file_name)}:{class_name}"


def _convert_language_argument(value: Any) -> Any:
    """Return the absolute path if `value` names a language file, and otherwise `value`."""
    is_file = isinstance(value, str | Path) and is_language_file(str(value))
    return str(resolve_path(value)) if is_file else value


class LessonConfig(Section):
    format: Annotated[Literal[1], KeyInfo("Format", "The version of the file format.")]
    based_on: Annotated[
        str | None,
        KeyInfo("Based on", "The built-in lesson that this is a copy of. Its cuts apply."),
    ] = None
    title: Annotated[Text | None, KeyInfo("Title", "The film's title.")] = None
    credit: Annotated[Text | None, KeyInfo("Credit", "The source of the data.")] = None
    chapters: Annotated[
        Annotated[tuple[str, ...], Field(min_length=1)] | None,
        KeyInfo(
            "Chapters",
            "Only these chapters, in this order.",
            Flag(FlagGroup.CONTENT, "NAME", keyword="chapter", convert=_convert_chapter_argument),
        ),
    ] = None
    cut: Annotated[
        Literal["teaser", "short", "standard", "full"],
        KeyInfo("Cut", "How much of the story to tell.", Flag(FlagGroup.CONTENT)),
    ] = "standard"
    skip: Annotated[
        Names,
        KeyInfo(
            "Skipped beats",
            "Beats to leave out, such as walls.clip.",
            Flag(FlagGroup.CONTENT, "KEY"),
            is_additive=True,
        ),
    ] = ()
    include: Annotated[
        Names,
        KeyInfo(
            "Included beats",
            "Beats or chapters to add from the full cut, such as odds.",
            Flag(FlagGroup.CONTENT, "KEY"),
            is_additive=True,
        ),
    ] = ()
    beats: Annotated[
        Names,
        WrapValidator(_preserve_requested_beats),
        KeyInfo(
            "Beats",
            "Only these beats, instead of a cut. The storyboard names each.",
            Flag(
                FlagGroup.CONTENT,
                "KEY",
                keyword="beat",
                convert=_convert_beat_argument,
                resets=("chapters",),
            ),
        ),
    ] = ()
    pace: Annotated[
        float,
        Field(strict=True, ge=0.5, le=1.5),
        KeyInfo(
            "Pace",
            "The speed, from 0.5 to 1.5. At 0.8 the film lasts a quarter longer.",
            Flag(FlagGroup.CONTENT, "FACTOR"),
        ),
    ] = 1.0
    describe: Annotated[
        bool,
        KeyInfo(
            "Audio description",
            "With a voice, also speak a description of each beat's picture.",
            Flag(FlagGroup.VIDEO),
        ),
    ] = False
    scene: Annotated[
        str | None,
        KeyInfo(
            "Scene",
            "Your own chapter or film.",
            Flag(FlagGroup.CONTENT, "FILE.py:CLASS", convert=_convert_scene_argument),
        ),
    ] = None
    theme: Annotated[
        Literal["dark", "light"], KeyInfo("Theme", "The colour theme.", Flag(FlagGroup.APPEARANCE))
    ] = "dark"
    aspect: Annotated[
        Literal["16:9", "4:3", "1:1", "9:16"] | None,
        KeyInfo("Aspect ratio", "The frame's shape.", Flag(FlagGroup.APPEARANCE)),
    ] = None
    language: Annotated[
        str,
        KeyInfo(
            "Language",
            "en, es, de, fr, zh, or your own language file.",
            Flag(FlagGroup.APPEARANCE, "CODE|FILE", convert=_convert_language_argument),
        ),
    ] = "en"
    notation: Annotated[
        Literal["b", "beta", "theta", "w"],
        KeyInfo("Notation", "The coefficients' symbol.", Flag(FlagGroup.APPEARANCE)),
    ] = "b"
    probes: Annotated[
        Numbers,
        Field(max_length=6),
        KeyInfo(
            "Probes",
            "Up to six values at which the line is read as a probability.",
            scope=ONE_FEATURE_BINARY,
        ),
    ] = ()
    threshold: Annotated[
        Annotated[Number, Field(gt=0, lt=1)] | None,
        KeyInfo("Threshold", "The threshold that is tried after 0.5.", scope=ONE_FEATURE_BINARY),
    ] = None
    picked_boundary: Annotated[
        Number | None,
        KeyInfo(
            "Picked boundary",
            "A boundary picked by eye, to compare with the line's.",
            scope=ONE_FEATURE_BINARY,
        ),
    ] = None
    data: DataSection
    words: WordsSection = Field(default_factory=WordsSection)
    terms: TermsSection = Field(default_factory=TermsSection)
    outlier: OutlierSection = Field(default_factory=OutlierSection)
    brand: BrandSection = Field(default_factory=BrandSection)
    sentences: Annotated[
        TextTable,
        KeyInfo("Sentences", "Replace any sentence. A {name} is filled in from the data."),
    ] = Field(default_factory=dict)


LESSON_KEYS = tuple(list_keys(LessonConfig))

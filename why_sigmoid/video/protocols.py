"""The interfaces between scenes, which `scene.py` defines, and the code that renders them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from manim import Scene

from why_sigmoid.context import RenderContext
from why_sigmoid.narration.script import Sentence
from why_sigmoid.narration.timeline import Beat


class ChapterScene(Protocol):
    """What a renderer requires of a chapter, in addition to being a Manim `Scene`."""

    name: ClassVar[str]
    number: ClassVar[int | None]
    kind: ClassVar[str | None]

    def __init__(self, renderer: "SceneRenderer", context: RenderContext) -> None: ...

    def validate_background(self, colour: str) -> None: ...


class FilmScene(Protocol):
    """What the pipeline requires of a scene to render. A chapter is a film of one chapter."""

    lesson: ClassVar[str | Path | None]
    theme: ClassVar[str | None]
    captions: ClassVar[str | None]
    voice: ClassVar[str | Path | None]
    default_lesson: ClassVar[str]

    @classmethod
    def get_chapter_classes(cls, context: RenderContext) -> Sequence[type[ChapterScene]]: ...

    @classmethod
    def list_omitted_chapters(cls, context: RenderContext) -> Sequence[str]: ...


@dataclass(frozen=True)
class SelectedChapter:
    """A chapter of the film, with the beats that the lesson's cut selects."""

    scene_class: type[ChapterScene]
    name: str
    number: int
    title: str
    sentences: Mapping[str, Sentence]
    """The sentence of each recorded beat, by key."""
    skipped_beat_keys: frozenset[str]
    """Keys of the script's beats that are not recorded."""


class SceneRenderer(Protocol):
    """What a chapter requires of its renderer, in addition to Manim's renderer interface."""

    chapter: SelectedChapter

    def allocate_beat_key(self) -> str:
        """Return a new key for a beat that is not in the script, such as `outlier.say-1`."""

    def begin_section(self, name: str, section_type: str, is_skipped: bool) -> None:
        """Start a Manim section at the next play. If `is_skipped`, its plays are not recorded."""

    def begin_beat(self, scene: Scene, beat: Beat) -> None:
        """End the current shot and start one for `beat`. Raises `InputError` inside a beat."""

    def compute_hold_seconds(self) -> float:
        """Return the seconds for which to hold the last frame, after the current beat's plays."""

    def end_shot(self, scene: Scene) -> None:
        """End the current shot, if there is one."""

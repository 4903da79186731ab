"""Base classes of chapters and films: Manim scenes with captions, narration and caching."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, Concatenate, Generic, ParamSpec, TypeVar, cast

from manim import CairoRenderer, DefaultSectionType, Scene, Wait, config

from analysis.errors import InputError
from analysis.kinds import FindingsT
from analysis.lessons.loading import DEFAULT_LESSON
from analysis.text import format_suggestion, normalise_text
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.script import Script
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.style.contrast import MIN_TEXT_CONTRAST, compute_contrast_ratio
from why_sigmoid.style.frame import Frame
from why_sigmoid.video.background import format_theme_hint
from why_sigmoid.video.pipeline.manim_command import prepare_manim_render, render_for_manim
from why_sigmoid.video.protocols import SceneRenderer

SceneT = TypeVar("SceneT", bound="NarratedScene")
P = ParamSpec("P")


class LessonScene(Scene, Generic[FindingsT]):
    """Base class of chapters and films.

    To render another lesson under `manim`, set `lesson`, `theme`, `captions` or `voice` in a
    subclass.
    """

    lesson: ClassVar[str | Path | None] = None
    theme: ClassVar[str | None] = None
    captions: ClassVar[str | None] = None
    voice: ClassVar[str | Path | None] = None
    default_lesson: ClassVar[str] = DEFAULT_LESSON
    """The lesson under `manim`, if neither `lesson` nor WHY_SIGMOID_LESSON is set."""

    def __init__(
        self,
        renderer: SceneRenderer | None = None,
        context: RenderContext | None = None,
        **kwargs: Any,
    ) -> None:
        """`kwargs` are passed to the next base class, which may be a `MovingCameraScene`."""
        # Only the `manim` command constructs a scene without a context.
        self.context = context or prepare_manim_render(type(self))
        # `select_chapters` rejects a lesson whose kind differs from the scene's.
        self.script = cast("Script[FindingsT]", self.context.script)
        self.findings = self.script.findings
        self.colours = self.context.brand.colours
        # Every process that renders part of the scene needs the same random sequence.
        kwargs.setdefault("random_seed", config.seed or 0)
        super().__init__(renderer=cast("CairoRenderer | None", renderer), **kwargs)
        self.frame = Frame.from_resolution(
            config.pixel_width, config.pixel_height, self.context.has_caption_band
        )

    @classmethod
    def get_chapter_classes(cls, context: RenderContext) -> list[type["NarratedScene"]]:
        """Return the chapter classes available for `context`'s lesson, in playing order."""
        raise NotImplementedError

    @classmethod
    def list_omitted_chapters(cls, context: RenderContext) -> list[str]:
        """Return the names of the chapters that show only the beats in the lesson's `include`."""
        return []

    def render(self, preview: bool = False) -> bool:
        """Render this scene for the `manim` command, and open the output file if `preview`.

        Always returns `False`, so that Manim does not rerun the scene.
        """
        render_for_manim(self, self.context, preview)
        return False


class NarratedScene(LessonScene[FindingsT]):
    """One chapter. Its `construct` is ordinary Manim, and is run again for each rendering pass."""

    name: ClassVar[str] = ""
    """The name of the chapter's table in the script. Optional for a user-defined scene."""
    number: ClassVar[int | None] = None
    """The chapter number in file names. By default, its position in the film."""
    kind: ClassVar[str | None] = None
    """The lesson kind that the scene requires, or `None` if it supports all kinds."""
    renderer: SceneRenderer  # type: ignore[assignment]

    @classmethod
    def get_chapter_classes(cls, context: RenderContext) -> list[type["NarratedScene"]]:
        return [cls]

    def validate_background(self, colour: str) -> None:
        """Raise `InputError` if the scene cannot be drawn on the camera's background `colour`.

        Called only if `colour` differs from the theme's background.
        """
        if (
            self.context.captions != "none"
            and compute_contrast_ratio(self.colours.ink, colour) < MIN_TEXT_CONTRAST
        ):
            raise InputError(
                f"{type(self).__name__} sets the camera's background_color to {colour}, on which"
                f" its captions are illegible. {format_theme_hint(colour)}"
            )

    def has_beat(self, name: str) -> bool:
        """Return whether the script has the beat `name` for this lesson's data.

        Raises `InputError` if no lesson has such a beat.
        """
        key = f"{self.name}.{name}"
        if not self.script.defines_beat(key):
            hint = format_suggestion(key, list(self.script.sentences))
            raise InputError(f"{type(self).__name__}: the script has no beat {key!r}. {hint}")
        return key in self.script.sentences

    def run_beat(self, name: str, action: Callable[[], None]) -> None:
        """Call `action` inside the scripted beat `name`, or do nothing unless `has_beat(name)`."""
        if self.has_beat(name):
            key = f"{self.name}.{name}"
            sentence = self.renderer.chapter.sentences.get(key, self.script.sentences[key])
            untimed_beat = Beat(
                sentence.key,
                self.name,
                0,
                0,
                sentence.text,
                sentence.picture,
                (),
                quiz=sentence.quiz,
                moment=sentence.moment,
                is_poster=sentence.is_poster,
            )
            with self.narrate_beat(untimed_beat):
                action()

    @contextmanager
    def say(self, template: str, picture: str = "") -> Iterator[None]:
        """Play the `with` block as a beat whose sentence is `template`, formatted with the facts.

        `picture` is the beat's text alternative in the transcript and the slides. It defaults to
        the sentence.
        """
        text, picture = (
            normalise_text(self.script.format_template(source)) for source in (template, picture)
        )
        key, chapter_name = self.renderer.allocate_beat_key(), self.renderer.chapter.name
        with self.narrate_beat(Beat(key, chapter_name, 0, 0, text, picture or text, ())):
            yield

    @contextmanager
    def narrate_beat(self, beat: Beat) -> Iterator[None]:
        self.renderer.begin_beat(self, beat)
        yield
        if hold_seconds := self.renderer.compute_hold_seconds():
            Scene.play(self, Wait(hold_seconds))
        self.renderer.end_shot(self)

    def next_section(
        self,
        name: str = "unnamed",
        section_type: str = DefaultSectionType.NORMAL,
        skip_animations: bool = False,
    ) -> None:
        self.renderer.begin_section(name, section_type, skip_animations)

    def add_sound(self, *args: Any, **kwargs: Any) -> None:
        raise InputError("These scenes take their sound from the `voice` option, not add_sound.")

    def add_subcaption(self, *args: Any, **kwargs: Any) -> None:
        raise InputError('These scenes take their captions from `with self.say("…"):`.')


class NarratedFilm(LessonScene):
    """A sequence of `chapters`, each of which runs as a separate scene."""

    chapters: ClassVar[Sequence[type[NarratedScene]]] = ()

    @classmethod
    def get_chapter_classes(cls, context: RenderContext) -> list[type[NarratedScene]]:
        return list(cls.chapters)


def beat(
    name: str,
) -> Callable[[Callable[Concatenate[SceneT, P], None]], Callable[Concatenate[SceneT, P], None]]:
    """Return a decorator that runs a method inside the scripted beat `name`.

    The method is not called unless `scene.has_beat(name)`.
    """

    def decorate(
        method: Callable[Concatenate[SceneT, P], None],
    ) -> Callable[Concatenate[SceneT, P], None]:
        @wraps(method)
        def run_as_beat(scene: SceneT, /, *args: P.args, **kwargs: P.kwargs) -> None:
            scene.run_beat(name, lambda: method(scene, *args, **kwargs))

        return run_as_beat

    return decorate

"""The base classes of chapters: narrated scenes that have a chart as their `stage`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from manim import Animation, Mobject, ValueTracker, Wait

from analysis.binary.findings import BinaryFindings
from analysis.errors import InputError
from analysis.kinds import FindingsT
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.chart import Chart
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.fades import OpacityFade, fade_out
from scenes.stage.core.heading import CHAPTER_TITLE, RUNNING_HEADER, ChapterHeading
from scenes.stage.core.label_placement import compute_note_offsets
from scenes.stage.core.logo import build_logo_images
from scenes.stage.core.occlusion import fade_occluded_labels
from scenes.stage.core.shapes import Shape
from why_sigmoid.i18n.message_format import MessageArgument
from why_sigmoid.narration.rules import load_script_rules
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.video.background import format_theme_hint
from why_sigmoid.video.scene import NarratedScene


class BaseChapter(NarratedScene[FindingsT]):
    """A narrated scene with a heading and automatic label placement, on any chart."""

    stage: Chart[FindingsT]
    sections: Sequence[object] = ()
    """Objects that implement some of the beats of a long chapter."""

    def create_stage(self) -> Chart[FindingsT]:
        raise NotImplementedError

    def set_the_stage(self) -> None:
        """Add the mobjects that are on screen in the chapter's first frame."""

    def tell(self) -> None:
        """Run the method `play_<beat>` of each of the chapter's beats, in the script's order."""
        if not self.context.is_scripted(self.name):
            raise InputError(f"{type(self).__name__} needs a method `tell` that plays its beats.")
        rules = load_script_rules().chapters[self.name].beats
        needed_names = set(filter(self.is_beat_shown, rules))
        for name, rule in reversed(list(rules.items())):
            if name in needed_names:
                needed_names.update(rule.needs)
        for name, rule in rules.items():
            if name in needed_names or not rule.is_optional:
                self.run_beat(name, self.get_beat_method(name))

    def get_beat_method(self, name: str) -> Callable[[], None]:
        """Return the method `play_<name>` of this chapter, or else of one of its `sections`."""
        methods = (getattr(owner, f"play_{name}", None) for owner in (self, *self.sections))
        method: Callable[[], None] = next(filter(None, methods))
        return method

    def construct(self) -> None:
        self._started_beat_count = 0
        self.stage = self.create_stage()
        is_scripted = self.context.is_scripted(self.name)
        title, brand = self.format_label("title") if is_scripted else "", self.context.brand
        logo_images = build_logo_images(brand, self.frame)
        self.heading = ChapterHeading(self.stage, title, brand.byline, *logo_images)
        self.add(self.heading, *logo_images)
        self.set_the_stage()
        self.update_mobjects(0)
        for note, offset in compute_note_offsets(self.frame, self.mobjects, []).items():
            note.offset.set_value(offset)
        self.tell()

    def validate_background(self, colour: str) -> None:
        raise InputError(
            f"{type(self).__name__} sets the camera's background_color to {colour}, but its chart"
            f" is coloured for {self.colours.background}. {format_theme_hint(colour)}"
        )

    def format_label(self, name: str, /, **values: MessageArgument) -> str:
        """Return this chapter's label `name` from the script, formatted with `values`."""
        key = name if name == "title" else f"labels.{name}"
        return self.script.format_text(f"{self.name}.{key}", **values)

    def format_shared_label(self, name: str, /, **values: MessageArgument) -> str:
        """Return the label `name` that all chapters share, formatted with `values`."""
        return self.script.format_text(f"labels.{name}", **values)

    def is_beat_shown(self, name: str) -> bool:
        """Return whether the beat `name` applies to the data and is included in the cut."""
        return (
            self.has_beat(name)
            and f"{self.name}.{name}" not in self.renderer.chapter.skipped_beat_keys
        )

    def find_hidden_parts(self, *parts: Mobject) -> list[Mobject]:
        """Return those of `parts` that are not on screen."""
        return [part for part in parts if part not in self.stage.visible_parts]

    def add(self, *mobjects: Any) -> Self:
        super().add(*mobjects)
        self._sync_stage_parts()
        return self

    def remove(self, *mobjects: Any) -> Self:
        super().remove(*mobjects)
        self._sync_stage_parts()
        return self

    def play(self, *args: Any, **kwargs: Any) -> None:
        animations = self.compile_animations(*args, **kwargs)
        if not all(isinstance(animation, Wait) for animation in animations):
            animations += self._build_layout_animations(animations)
        self._last_progress, self._cached_family = list[float](), list[Mobject]()
        root_mobjects: list[Any] = [
            *self.mobjects,
            *(animation.mobject for animation in animations),
        ]
        self._is_tracker_driven = (
            all(
                isinstance(animation, OpacityFade) or isinstance(animation.mobject, ValueTracker)
                for animation in animations
            )
            and not self.updaters
            and all(
                len(member.updaters) <= isinstance(member, Shape)
                for root in root_mobjects
                for member in root.get_family()
            )
        )
        # Tracker animations run first, or a fading shape would read their values one frame late.
        super().play(
            *sorted(
                animations, key=lambda animation: not isinstance(animation.mobject, ValueTracker)
            )
        )

    def update_to_time(self, t: float) -> None:
        """Advance to time `t`. If only trackers and fades are playing, skip frames in which none
        progresses.
        """
        if not self._is_tracker_driven:
            super().update_to_time(t)
            fade_occluded_labels(self.get_mobject_family_members())
            return
        animation_progress = [
            animation.rate_func(min(1, t / animation.run_time))
            for animation in self.animations or []
        ]
        if animation_progress != self._last_progress:
            self._last_progress = animation_progress
            self._cached_family = self._cached_family or self.get_mobject_family_members()
            super().update_to_time(t)
            fade_occluded_labels(self._cached_family)

    @contextmanager
    def narrate_beat(self, beat: Beat) -> Iterator[None]:
        self._started_beat_count += 1
        with super().narrate_beat(beat):
            yield

    def _build_layout_animations(self, animations: list[Animation]) -> list[Animation]:
        """Return the animations that accompany `animations`: notes moving to free space, and the
        title shrinking after the first beat.
        """
        target_by_tracker: dict[Any, complex] = {}
        if self._started_beat_count > 1 and self.heading.prominence.get_value() == CHAPTER_TITLE:
            target_by_tracker[self.heading.prominence] = RUNNING_HEADER
        visible_mobjects = self.get_mobject_family_members()
        for note, offset in compute_note_offsets(self.frame, self.mobjects, animations).items():
            if note not in visible_mobjects:
                note.offset.set_value(offset)
            elif offset != note.offset.get_value():
                target_by_tracker[note.offset] = offset
        run_time = min(2.0, self.get_run_time(animations))
        return [
            animate_tracker(tracker, value).set_run_time(run_time)
            for tracker, value in target_by_tracker.items()
        ]

    def _sync_stage_parts(self) -> None:
        """Make the on-screen parts the submobjects of `stage`, so that it can be moved or faded as
        one group.
        """
        stage, members = self.stage, dict[int, Mobject]()

        def collect_parts(mobjects: list[Mobject]) -> None:
            for mobject in mobjects:
                if mobject is not stage and getattr(mobject, "chart", None) is stage:
                    members[id(mobject)] = mobject
                else:
                    collect_parts(mobject.submobjects)

        collect_parts(self.mobjects)
        stage.visible_parts = list(members.values())
        # After `FadeOut(stage)` no part is visible. Keep the submobjects for a later `FadeIn`.
        stage.submobjects = [stage.basis, *(stage.visible_parts or stage.submobjects[1:])]


class Chapter(BaseChapter[BinaryFindings]):
    """A chapter on a `BinaryChart`. By default its first frame shows `stage.scenery`: the axes,
    walls and row marks.
    """

    kind = "line"
    stage: BinaryChart

    def create_stage(self) -> BinaryChart:
        return BinaryChart(self.script, self.colours, self.frame)

    def set_the_stage(self) -> None:
        self.add(*self.stage.scenery)

    def fade_out_except(self, *kept_parts: Mobject) -> list[Animation]:
        """Return fade-outs for every visible part other than `kept_parts` and the chart's
        `scenery`.
        """
        return fade_out(
            *(
                part
                for part in self.stage.visible_parts
                if part not in (*kept_parts, *self.stage.scenery)
            )
        )

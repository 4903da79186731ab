"""The base renderer: Manim's play loop, quantised to whole frames and divided into shots."""

import inspect
import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise
from typing import Any, cast

from manim import CairoRenderer, Camera, ManimColor, MovingCamera, Scene, Wait
from manim.utils.exceptions import EndSceneEarlyException

from analysis.errors import InputError
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.captions import round_up_to_tick
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.style.typefaces import use_typeface
from why_sigmoid.video.mobjects import compute_fingerprint, list_drawable_mobjects
from why_sigmoid.video.protocols import ChapterScene, SelectedChapter
from why_sigmoid.video.renderers.canvas import Canvas, DirtyRect
from why_sigmoid.video.renderers.captions import build_caption_mobjects
from why_sigmoid.video.shots import Motion, Section, Shot
from why_sigmoid.video.viewport import Viewport

MIN_HOLD_SECONDS = 1.2
"""Minimum time for which a beat's last frame is held."""
MOTION_SAMPLE_COUNT = 16


class ChapterRenderer(CairoRenderer):
    """Runs one chapter and lists its shots, without drawing.

    Implements `SceneRenderer`. A subclass requests frames in `select_frames`, and receives them in
    `capture_frame`.
    """

    hashes_mid_play_frame = True
    """Whether `Shot.sampled_frames_hash` includes one frame from within each play."""

    def __init__(self, chapter: SelectedChapter, context: RenderContext) -> None:
        super().__init__()
        self.chapter, self.context = chapter, context
        self.canvas = Canvas(self.camera)
        self.fps: float = self.camera.frame_rate
        self._scene_fps = self.fps / context.pace
        """Frames per second of scene time, which is the unit of every `run_time` and wait."""
        self.shots: list[Shot] = []
        """The recorded shots that have ended."""
        self.shot: Shot | None = None
        self.is_recording = False
        self._shot_indexes, self._custom_beat_numbers = count(), count(1)
        self._frame_index, self._min_beat_seconds = 0, 0.0
        self._was_recording = self._is_section_skipped = False
        self._pending_sections: list[tuple[str, str]] = []

    def init_scene(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        """Adopt the camera class of `scene`. Raises `InputError` if `Canvas` cannot imitate it."""
        if scene.camera_class is MovingCamera:
            self.camera = MovingCamera()
            self.canvas = Canvas(self.camera)
        elif scene.camera_class is not Camera:
            raise InputError(
                f"{type(scene).__name__} uses a {scene.camera_class.__name__}, and a chapter"
                " supports only the cameras of Scene and MovingCameraScene. Render it as a plain"
                " Manim scene, in which LessonChart from scenes.stage provides the chart."
            )
        super().init_scene(scene, *args, **kwargs)

    def run_chapter(self) -> list[Shot]:
        with use_typeface(self.context.brand.typeface):
            scene = cast(Scene, self.chapter.scene_class(renderer=self, context=self.context))
            scene.setup()
            with suppress(EndSceneEarlyException):
                scene.construct()
            self.end_shot(scene)
            scene.tear_down()
        return self.shots

    def select_frames(self, frame_count: int) -> Iterable[int]:
        """Return the indexes of the next play's frames to pass to `capture_frame`.

        A static wait has a `frame_count` of 1.
        """
        return ()

    @property
    def is_fingerprinting(self) -> bool:
        return self.is_recording

    def should_record(self, beat: Beat | None) -> bool:
        """Return whether to record the shot of `beat`, which is `None` for plays outside a beat."""
        is_beat_skipped = beat and beat.key in self.chapter.skipped_beat_keys
        return not (self._is_section_skipped or is_beat_skipped)

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        """Consume the current state of `scene`, which lasts for `repeat_count` frames."""

    def reuse_frame(self) -> bool:
        """Try to consume the current animated frame without the scene, and return whether it was.

        If so, the scene is not updated for it, and `capture_frame` is not called.
        """
        return False

    def sample_motion(self, scene: Scene, frame_count: int = 0) -> None:
        """Observe `scene` at a recorded shot's start, within each play, and at each play's end.

        `frame_count` is the length of the play for a sample within it, and otherwise 0.
        """

    def finish_recorded_shot(self, scene: Scene, shot: Shot) -> None:
        """Append `shot` to `shots`. Called once when each recorded shot ends."""
        self.shots.append(shot)

    def get_caption(self) -> str:
        """Return the text of the first cue ending after the current frame, or `""` if none."""
        cues = self.shot.beat.cues if self.shot and self.shot.beat else ()
        frame_index = self.shot.frame_count if self.shot else 0
        return next((cue.text for cue in cues if frame_index < round(cue.end * self.fps)), "")

    def draw_frame(self, scene: Any, caption: str | None = None) -> list[DirtyRect]:
        """Draw `scene` into the camera's pixel array, and return the repainted rectangles.

        `caption` overrides the current caption.
        """
        caption_mobjects = []
        if scene.frame.has_caption_band:
            text = self.get_caption() if caption is None else caption
            colours = scene.colours.ink, self._resolve_background_colour()
            caption_mobjects = build_caption_mobjects(text, scene.frame, *colours)
        return self.canvas.draw(list_drawable_mobjects(scene), caption_mobjects)

    def allocate_beat_key(self) -> str:
        return f"{self.chapter.name}.say-{next(self._custom_beat_numbers)}"

    def begin_section(self, name: str, section_type: str, is_skipped: bool) -> None:
        self._is_section_skipped = is_skipped
        self._pending_sections = [] if is_skipped else [(name, str(section_type))]

    def begin_beat(self, scene: Scene, beat: Beat) -> None:
        if self.shot and self.shot.beat:
            raise InputError(
                f"The beat {beat.key} starts inside {self.shot.beat.key}. End it first."
            )
        self.end_shot(scene)
        self._begin_shot(beat)
        if self.shot and self.is_recording:
            cues, self._min_beat_seconds = self.context.narrator.build_cues(beat)
            self.shot.beat = replace(beat, cues=cues)

    def compute_hold_seconds(self) -> float:
        """Record the current beat's `motion`, and return the scene time of its final hold."""
        assert self.shot
        self.shot.motion = Motion(self.shot.sampled_frames_hash, self.shot.frame_count)
        hold_frame_count = count_hold_frames(
            self.shot.frame_count, self._min_beat_seconds, self.fps, self.context.pace
        )
        return hold_frame_count / self._scene_fps if self.is_recording else 0.0

    def end_shot(self, scene: Scene) -> None:
        shot = self.shot
        if shot and self.is_recording and shot.frame_count:
            end_seconds = shot.frame_count / self.fps
            if beat := shot.beat:
                cues = tuple(
                    replace(cue, end=min(cue.end, end_seconds))
                    for cue in beat.cues
                    if cue.start < end_seconds
                )
                shot.beat = replace(beat, end=end_seconds, cues=cues)
                shot.sampled_frames_hash = compute_digest(
                    shot.sampled_frames_hash, self.context.has_caption_band and cues
                )
            self.finish_recorded_shot(scene, shot)
        if shot:
            self._was_recording = self.is_recording
        self.shot = None

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        if not self.shot or (not self.shot.beat and self.is_recording == self._is_section_skipped):
            self.end_shot(scene)
            self._begin_shot(None)
        shot = self.shot
        assert shot
        if self.is_recording:
            shot.sections += tuple(
                Section(shot.frame_count, *section) for section in self._pending_sections
            )
            self._pending_sections = []
        if not shot.start_fingerprint:
            scene.update_mobjects(0)
            if self.is_recording:
                self.sample_motion(scene)
            shot.start_fingerprint = self.fingerprint_scene(scene)
        scene.compile_animation_data(*args, **kwargs)
        animations = scene.animations or []
        for animation in animations:
            animation._setup_scene(scene)
            animation.begin()
        frame_count = max(1, round(scene.duration * self._scene_fps))
        is_static = scene.is_current_animation_frozen_frame()
        (self._play_static if is_static else self._play_animated)(scene, shot, frame_count)
        for animation in animations:
            animation.finish()
            animation.clean_up_from_scene(scene)
        if not is_static:
            scene.update_mobjects(0)
        if self.is_recording:
            self.sample_motion(scene)
        background_colour = self._resolve_background_colour()
        if background_colour != self.context.brand.colours.background.upper():
            cast(ChapterScene, scene).validate_background(background_colour)
        shot.end_fingerprint = self.fingerprint_scene(scene)
        shot.sampled_frames_hash = compute_digest(
            shot.sampled_frames_hash, shot.frame_count, shot.end_fingerprint, len(shot.sections)
        )
        self.num_plays += 1

    def _resolve_background_colour(self) -> str:
        """Convert the camera's `background_color` to a `ManimColor`, and return it in hex.

        Manim's setter stores a string unparsed.
        """
        colour: Any = self.camera.background_color
        if not isinstance(colour, ManimColor):
            self.camera.background_color = ManimColor(colour)
        return self.camera.background_color.to_hex()

    def _begin_shot(self, beat: Beat | None) -> None:
        self.shot = Shot(
            self.chapter.name,
            next(self._shot_indexes),
            beat,
            self._was_recording,
            pace=self.context.pace,
        )
        self.is_recording = self.should_record(beat)

    def _list_caption_changes(self, start_frame: int, end_frame: int) -> tuple[int, ...]:
        """Return the frames at which a cue ends, between the two frames and excluding both."""
        cues = self.shot.beat.cues if self.shot and self.shot.beat else ()
        change_frames = (round(cue.end * self.fps) for cue in cues)
        return tuple(frame for frame in change_frames if start_frame < frame < end_frame)

    def _play_static(self, scene: Scene, shot: Shot, frame_count: int) -> None:
        scene.update_mobjects(0)
        start_frame, end_frame = shot.frame_count, shot.frame_count + frame_count
        caption_changes = self._list_caption_changes(start_frame, end_frame)
        is_selected = self.is_recording and 0 in self.select_frames(1)
        for segment_start, segment_end in pairwise([start_frame, *caption_changes, end_frame]):
            if is_selected:
                self.capture_frame(scene, segment_end - segment_start)
            self._advance_to_frame(shot, segment_end)

    def _play_animated(self, scene: Scene, shot: Shot, frame_count: int) -> None:
        start_frame, sample_index = shot.frame_count, 3 * frame_count // 8
        selected_indexes = set(self.select_frames(frame_count) if self.is_recording else ())
        is_sequential = _has_sequential_frames(scene)
        if is_sequential:
            shot.sampled_frames_hash = compute_digest(shot.sampled_frames_hash, self._frame_index)
        sampled_indexes = (
            {sample_index} if self.is_fingerprinting and self.hashes_mid_play_frame else set()
        )
        for index in (
            range(frame_count) if is_sequential else sorted(sampled_indexes | selected_indexes)
        ):
            self._advance_to_frame(shot, start_frame + index)
            is_captured = index in selected_indexes and not self.reuse_frame()
            if is_captured or is_sequential or index in sampled_indexes:
                scene.update_to_time(index / self._scene_fps)
            if index in sampled_indexes:
                shot.sampled_frames_hash = compute_digest(
                    shot.sampled_frames_hash, self.fingerprint_scene(scene)
                )
                self.sample_motion(scene, frame_count)
            if is_captured:
                self.capture_frame(scene, 1)
            if scene.stop_condition and scene.stop_condition():
                frame_count = index + 1
                break
        self._advance_to_frame(shot, start_frame + frame_count)
        shot.moving_frame_count += (
            frame_count if is_sequential else round(frame_count * _estimate_moving_fraction(scene))
        )

    def _advance_to_frame(self, shot: Shot, frame_index: int) -> None:
        self._frame_index += frame_index - shot.frame_count
        shot.frame_count, self.time = frame_index, self._frame_index / self._scene_fps

    def fingerprint_scene(self, scene: Scene) -> str:
        if not self.is_fingerprinting:
            return "not computed"
        return compute_digest(
            compute_fingerprint(list_drawable_mobjects(scene)),
            self._resolve_background_colour(),
            Viewport.from_camera(self.camera).quantise(),
        )


def count_hold_frames(
    played_frame_count: int, min_beat_seconds: float, frame_rate: float, pace: float
) -> int:
    """Return the length in frames of the hold that follows a beat's `played_frame_count` frames."""
    min_end_seconds = played_frame_count / frame_rate + MIN_HOLD_SECONDS / pace
    end_seconds = round_up_to_tick(max(min_end_seconds, min_beat_seconds))
    return math.ceil(end_seconds * frame_rate - 1e-6) - played_frame_count


def _estimate_moving_fraction(scene: Scene) -> float:
    animations = [
        animation for animation in scene.animations or [] if not isinstance(animation, Wait)
    ]
    sample_times = (
        scene.duration * sample_index / MOTION_SAMPLE_COUNT
        for sample_index in range(MOTION_SAMPLE_COUNT + 1)
    )
    progress_samples = (
        [animation.rate_func(min(1, sample_time / animation.run_time)) for animation in animations]
        for sample_time in sample_times
    )
    return (
        sum(
            previous_progress != current_progress
            for previous_progress, current_progress in pairwise(progress_samples)
        )
        / MOTION_SAMPLE_COUNT
    )


def _has_sequential_frames(scene: Scene) -> bool:
    """Return whether each frame depends on the previous one, so that none can be skipped."""
    updaters = [
        mobject_updater
        for mobject in scene.get_mobject_family_members()
        for mobject_updater in mobject.updaters
    ]
    for updater in filter(inspect.isfunction, updaters):
        # Cache the signature. Manim inspects it on every frame, which is slower than most updaters.
        vars(updater)["__signature__"] = inspect.signature(updater)
    has_dt = any("dt" in inspect.signature(updater).parameters for updater in updaters)
    return has_dt or bool(scene.updaters or scene.stop_condition)

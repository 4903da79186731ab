"""Renderers that run a chapter for a preview, without the fingerprints that `render` needs."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from manim import Scene, config
from manim.utils.exceptions import EndSceneEarlyException

from why_sigmoid.editor.preview.clip_encoder import ClipEncoder
from why_sigmoid.editor.preview.film import PreviewFilm
from why_sigmoid.editor.preview.pictures import Picture
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.style.frame import compute_resolution
from why_sigmoid.video.codec.h264 import VideoFormat
from why_sigmoid.video.codec.yuv import YuvFrameBuffer
from why_sigmoid.video.manim_config import restore_config, use_lesson_frame
from why_sigmoid.video.mobjects import list_drawable_mobjects
from why_sigmoid.video.protocols import SelectedChapter
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.shots import Shot

Checkpoint = Callable[[], None]


@contextmanager
def use_preview_config(film: PreviewFilm, short_side: int, frame_rate: int) -> Iterator[None]:
    """Configure Manim for `film`. On exit, restore the global state of any pre-empted scene.

    The caller must have applied `use_default_config`, which is too slow to repeat per request.
    """
    random_state, numpy_random_state = random.getstate(), np.random.get_state()
    try:
        with restore_config():
            config.frame_size = compute_resolution(short_side, film.config.aspect)
            config.frame_rate = frame_rate
            with use_lesson_frame(film.context):
                yield
    finally:
        random.setstate(random_state)
        np.random.set_state(numpy_random_state)


class PreviewRenderer(ChapterRenderer):
    """Calls `run_checkpoint` before each play, and ends the chapter after `target_key`, if any."""

    hashes_mid_play_frame = False

    def __init__(
        self,
        film: PreviewFilm,
        chapter: SelectedChapter,
        run_checkpoint: Checkpoint,
        target_key: str | None = None,
    ) -> None:
        super().__init__(chapter, film.context)
        self._film, self._run_checkpoint, self._target_key = film, run_checkpoint, target_key

    @property
    def is_in_target_beat(self) -> bool:
        beat = self.shot and self.shot.beat
        return bool(beat and self._target_key in (None, beat.key))

    @property
    def is_fingerprinting(self) -> bool:
        return False

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        self._run_checkpoint()
        super().play(scene, *args, **kwargs)

    def should_record(self, beat: Beat | None) -> bool:
        # An unrecorded beat has no captions or hold. Only a user's scene can change during a hold.
        is_target = self._target_key in (None, beat and beat.key)
        return super().should_record(beat) and (is_target or not self._film.is_built_in)

    def end_shot(self, scene: Scene) -> None:
        is_last_shot = self._target_key and self.is_in_target_beat
        super().end_shot(scene)
        if is_last_shot:
            raise EndSceneEarlyException


class PictureRenderer(PreviewRenderer):
    """Draws the last frame of each target beat, without its caption, for `on_picture`.

    The beats in `shots` exclude their holds, whose lengths depend on the sentences.
    """

    def __init__(
        self,
        film: PreviewFilm,
        chapter: SelectedChapter,
        run_checkpoint: Checkpoint,
        target_key: str | None,
        on_picture: Callable[[str, Picture], object],
    ) -> None:
        super().__init__(film, chapter, run_checkpoint, target_key)
        self._on_picture = on_picture
        self._played_frame_count = 0
        self._needs_end_fingerprint = False

    @property
    def is_fingerprinting(self) -> bool:
        """Whether the timeline needs this fingerprint, to decide on a dissolve between shots."""
        shot = self.shot
        if not shot or self._target_key or not self.is_recording:
            return False
        is_discontinuous_start = not shot.start_fingerprint and not shot.is_contiguous
        return is_discontinuous_start or self._needs_end_fingerprint or not shot.beat

    def compute_hold_seconds(self) -> float:
        assert self.shot
        self._played_frame_count, self._needs_end_fingerprint = self.shot.frame_count, True
        return super().compute_hold_seconds()

    def finish_recorded_shot(self, scene: Any, shot: Shot) -> None:
        unheld_shot = replace(shot, frame_count=self._played_frame_count) if shot.beat else shot
        if shot.beat and self.is_in_target_beat:
            self.canvas.draw(list_drawable_mobjects(scene))
            self._on_picture(shot.beat.key, Picture.from_scene(scene, unheld_shot))
        super().finish_recorded_shot(scene, unheld_shot)

    def end_shot(self, scene: Scene) -> None:
        self._needs_end_fingerprint = False
        super().end_shot(scene)


class ClipRenderer(PreviewRenderer):
    """Encodes every frame of the beat `target_key` into `clip`, as an MP4 file."""

    def __init__(
        self,
        film: PreviewFilm,
        chapter: SelectedChapter,
        run_checkpoint: Checkpoint,
        target_key: str,
    ) -> None:
        super().__init__(film, chapter, run_checkpoint, target_key)
        width, height = self.camera.pixel_width, self.camera.pixel_height
        self._yuv_buffer = YuvFrameBuffer(width, height)
        self._encoder = ClipEncoder(VideoFormat(width, height, Fraction(self.fps)))
        self.clip: bytes | None = None

    def select_frames(self, frame_count: int) -> Iterable[int]:
        return range(frame_count) if self.is_in_target_beat else ()

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        assert self.shot
        self._run_checkpoint()
        dirty_rects = self.draw_frame(scene)
        if self._yuv_buffer.update_pixels(self.camera.pixel_array, dirty_rects):
            self._encoder.encode_frame(self._yuv_buffer.frame, self.shot.frame_count)

    def finish_recorded_shot(self, scene: Scene, shot: Shot) -> None:
        if self.is_in_target_beat:
            self.clip = self._encoder.finish_clip(self._yuv_buffer.frame, shot.frame_count)

"""Renderers that visit every frame of the shots that they claim, to hash or encode them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from manim import Scene, config
from manim.utils.exceptions import EndSceneEarlyException

from why_sigmoid.context import RenderContext
from why_sigmoid.storage.cache import compute_digest
from why_sigmoid.video.codec.h264 import Packets, ShotEncoder, VideoFormat
from why_sigmoid.video.codec.yuv import YuvFrameBuffer
from why_sigmoid.video.protocols import SelectedChapter
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.shot_queue import ShotQueue
from why_sigmoid.video.shots import Shot

TRAIL_MOTION_RATIO = 2
"""Size of the predicted frames, relative to a keyframe's, from which a play leaves a trail."""


class HashingRenderer(ChapterRenderer):
    """Computes `all_frames_hash` for each shot that it claims from `queue`, without drawing."""

    def __init__(self, chapter: SelectedChapter, context: RenderContext, queue: ShotQueue) -> None:
        super().__init__(chapter, context)
        self._queue = queue

    @property
    def is_fingerprinting(self) -> bool:
        return bool(self.shot and self._queue.claim_shot(self.shot.index))

    def select_frames(self, frame_count: int) -> Iterable[int]:
        return range(frame_count) if self.is_fingerprinting else ()

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        assert self.shot
        self.shot.all_frames_hash = compute_digest(
            self.shot.all_frames_hash, self.fingerprint_scene(scene)
        )

    def finish_recorded_shot(self, scene: Scene, shot: Shot) -> None:
        if self.is_fingerprinting:
            super().finish_recorded_shot(scene, shot)

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        if not (self.is_fingerprinting or self._queue.has_unclaimed_shots()):
            raise EndSceneEarlyException
        super().play(scene, *args, **kwargs)


class EncodingRenderer(HashingRenderer):
    """Draws and encodes each shot that it claims from `queue`, into `shot_packets`."""

    def __init__(
        self,
        chapter: SelectedChapter,
        context: RenderContext,
        queue: ShotQueue,
        video_format: VideoFormat,
        hashes_all_frames: bool,
        cached_motions: Mapping[int, Packets],
    ) -> None:
        """`cached_motions` maps a shot's index to the result of `ShotStore.fetch_motion`."""
        super().__init__(chapter, context, queue)
        self._cached_motions, self._play_index = cached_motions, 0
        self._hashes_all_frames = hashes_all_frames
        self._yuv_buffer = YuvFrameBuffer(video_format.width, video_format.height)
        self._video_format, self._caption = video_format, ""
        self._encoder: ShotEncoder | None = None
        self.shot_packets: list[Packets] = []
        """The encoded packets of each shot in `shots`."""

    def reuse_frame(self) -> bool:
        return bool(self._encoder and not self._needs_keyframe() and self._encoder.reuse_packet())

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        assert self.shot
        if self._hashes_all_frames:
            super().capture_frame(scene, repeat_count)
        changed_rows = self._yuv_buffer.update_pixels(
            self.camera.pixel_array, self.draw_frame(scene)
        )
        if not self._encoder:
            planned_shot = self._queue.shots[self.shot.index]
            self._encoder = ShotEncoder(
                self._video_format,
                planned_shot.is_high_motion,
                self._compute_moving_rows(planned_shot),
                self._cached_motions.get(self.shot.index, ()),
            )
        if self.canvas.has_removed_mobject:
            self._encoder.request_refresh()
        # `concatenate_shots` refreshes the final hold.
        elif self.num_plays != self._play_index and not self.shot.motion:
            self._encoder.request_refresh(TRAIL_MOTION_RATIO)
        self._encoder.encode_frame(
            self._yuv_buffer.frame, changed_rows, repeat_count, self._needs_keyframe()
        )
        self._caption, self._play_index = self.get_caption(), self.num_plays

    def finish_recorded_shot(self, scene: Scene, shot: Shot) -> None:
        if self._encoder:
            super().finish_recorded_shot(scene, shot)
            self.shot_packets.append(self._encoder.finish_shot(self._yuv_buffer.frame))
            self._encoder = None
            self._queue.mark_complete(shot.index)

    def _needs_keyframe(self) -> bool:
        """Return whether a section starts, or the burned caption changes, at the current frame."""
        assert self.shot
        return (self.context.has_caption_band and self.get_caption() != self._caption) or any(
            section.start_frame == self.shot.frame_count for section in self.shot.sections
        )

    def _compute_moving_rows(self, shot: Shot) -> range:
        """Return the pixel rows that `shot.moving_y_range` covers."""
        height = self._video_format.height
        bottom_row, top_row = (
            min(max(height * (0.5 - y / config.frame_height), 0), height)
            for y in shot.moving_y_range
        )
        return range(math.floor(top_row), math.ceil(bottom_row))

"""A renderer that passes the scene to callbacks, and draws only on request."""

from collections.abc import Callable, Iterable
from typing import Any

from manim import Scene
from PIL import Image

from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.video.protocols import SelectedChapter
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.shots import Shot, compute_start_frames

SceneCallback = Callable[[Any], object]


class DryRunRenderer(ChapterRenderer):
    def __init__(
        self,
        chapter: SelectedChapter,
        context: RenderContext,
        earlier_shots: list[Shot],
        on_beat_end: SceneCallback,
        on_sample: SceneCallback,
        samples_per_play: int,
    ) -> None:
        super().__init__(chapter, context)
        self._earlier_shots, self.hashes_mid_play_frame = earlier_shots, samples_per_play > 0
        self._on_beat_end, self._on_sample = on_beat_end, on_sample
        self._samples_per_play = samples_per_play

    @property
    def film_frame_index(self) -> int:
        """Index of the current frame in the film, or of the next frame during `on_beat_end`."""
        assert self.shot
        shots = [*self._earlier_shots, *self.shots, self.shot]
        return compute_start_frames(shots, self.fps)[-1] + self.shot.frame_count

    @property
    def beat(self) -> Beat | None:
        """The current beat with times in seconds from the film's start, or `None` outside a beat.

        Its `end` is valid only during `on_beat_end`.
        """
        assert self.shot
        start_seconds = (self.film_frame_index - self.shot.frame_count) / self.fps
        return self.shot.beat and self.shot.beat.shift_time(start_seconds)

    def render_still(self, scene: Scene, caption: str | None = None) -> Image.Image:
        self.draw_frame(scene, caption)
        pixels = self.camera.pixel_array
        return Image.frombytes("RGB", pixels.shape[1::-1], pixels.data, "raw", "RGBX")

    def get_caption(self) -> str:
        beat = self.shot and self.shot.beat
        return beat.cues[-1].text if beat and beat.end else super().get_caption()

    def select_frames(self, frame_count: int) -> Iterable[int]:
        frame_indexes = (
            frame_count * (sample_index + 1) // (self._samples_per_play + 1)
            for sample_index in range(self._samples_per_play)
        )
        return frame_indexes if frame_count > 1 else ()

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        self._on_sample(scene)

    def finish_recorded_shot(self, scene: Scene, shot: Shot) -> None:
        if shot.beat:
            self._on_beat_end(scene)
        super().finish_recorded_shot(scene, shot)

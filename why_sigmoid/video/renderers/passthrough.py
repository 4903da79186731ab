"""Output through Manim's own file writer, for stills, other codecs and ranges of plays."""

from collections.abc import Iterable
from typing import Any

from manim import CairoRenderer, Scene, config
from manim.utils.exceptions import EndSceneEarlyException

from why_sigmoid.context import RenderContext
from why_sigmoid.narration.subtitles import build_subtitle_files
from why_sigmoid.storage.files import write_files_atomically
from why_sigmoid.video.codec.dissolves import generate_dissolve_frames
from why_sigmoid.video.protocols import SelectedChapter
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.renderers.transparency import convert_alpha
from why_sigmoid.video.shots import Shot, build_timeline, count_dissolve_frames


class PassthroughWriter:
    """Forwards every chapter's frames to the file writer of the renderer that Manim created."""

    def __init__(self, renderer: CairoRenderer) -> None:
        self.renderer, self.writer = renderer, renderer.file_writer
        self.last_shot: Shot | None = None
        self.last_pixels: Any = None
        """Premultiplied RGBA pixels of the last frame of `last_shot`."""
        self.has_ended = False
        self._written_frame_count = 0

    def write_film(self, chapters: list[SelectedChapter], context: RenderContext) -> None:
        shots: list[Shot] = []
        for chapter in chapters:
            if not self.has_ended:
                self.writer.next_section(chapter.name, "default.normal", False)
                shots += _PassthroughRenderer(chapter, context, self).run_chapter()
        if self.writer.output_spec.is_still:
            self.writer.save_image(_copy_with_straight_alpha(self.last_pixels))
        elif self._written_frame_count and self.writer.output_spec.enabled:
            frame_rate, is_video = self.renderer.camera.frame_rate, self.writer.output_spec.is_video
            timeline = build_timeline(shots, chapters, context, frame_rate)
            end_seconds = timeline.chapters[-1].end
            timeline = timeline.extract_range(
                end_seconds - self._written_frame_count / frame_rate, end_seconds
            )
            for beat in timeline.beats:
                if is_video and beat.speech_path:
                    self.writer.add_sound(beat.speech_path, beat.start)
            self.writer.finish()
            if is_video:
                write_files_atomically(
                    build_subtitle_files(timeline.cues, self.writer.movie_file_path)
                )

    def begin_play(self) -> bool:
        """Start a play in the file writer, and return whether Manim's `-n` range includes it."""
        renderer, play_index = self.renderer, self.renderer.num_plays
        renderer.skip_animations = False
        try:
            renderer.update_skipping_status()
        except EndSceneEarlyException:
            self.has_ended = True
            raise
        is_included = not renderer.skip_animations
        self.writer.add_partial_movie_file(f"uncached_{play_index:05}" if is_included else None)
        self.writer.begin_animation(is_included, animation_index=play_index)
        return is_included

    def end_play(self) -> None:
        self.writer.end_animation(not self.renderer.skip_animations)
        self.renderer.num_plays += 1

    def write_pixels(self, pixels: Any, repeat_count: int = 1) -> None:
        # Manim writes a repeated frame of an image sequence only once.
        is_image_sequence = self.writer.output_spec.is_image_sequence
        for frame_count in [1] * repeat_count if is_image_sequence else [repeat_count]:
            self.writer.write_frame(_copy_with_straight_alpha(pixels), repeat=frame_count)
        self._written_frame_count += repeat_count


def _copy_with_straight_alpha(pixels: Any) -> Any:
    return convert_alpha(pixels, "RGBa", "RGBA") if config.transparent else pixels.copy()


class _PassthroughRenderer(ChapterRenderer):
    def __init__(
        self,
        chapter: SelectedChapter,
        context: RenderContext,
        passthrough_writer: PassthroughWriter,
    ) -> None:
        super().__init__(chapter, context)
        self._output = passthrough_writer

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        super().play(scene, *args, **kwargs)
        if self.is_recording:
            self._output.end_play()

    def select_frames(self, frame_count: int) -> Iterable[int]:
        assert self.shot
        for section in self.shot.sections:
            if section.start_frame == self.shot.frame_count:
                self._output.writer.next_section(section.name, section.section_type, False)
        return range(frame_count) if self._output.begin_play() else ()

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        assert self.shot
        passthrough_writer = self._output
        if not self.shot.frame_count and (
            dissolve_frame_count := count_dissolve_frames(
                passthrough_writer.last_shot, self.shot, self.fps
            )
        ):
            self.draw_frame(scene, "")
            for pixels in generate_dissolve_frames(
                passthrough_writer.last_pixels, self.camera.pixel_array, dissolve_frame_count
            ):
                passthrough_writer.write_pixels(pixels)
        self.draw_frame(scene)
        passthrough_writer.write_pixels(self.camera.pixel_array, repeat_count)

    def finish_recorded_shot(self, scene: Scene, shot: Shot) -> None:
        super().finish_recorded_shot(scene, shot)
        is_still = self._output.writer.output_spec.is_still
        self.draw_frame(scene, shot.beat.cues[-1].text if shot.beat and is_still else "")
        self._output.last_shot, self._output.last_pixels = shot, self.get_frame()

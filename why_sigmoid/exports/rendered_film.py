"""A rendered film and its metadata: the input of every export."""

from dataclasses import dataclass
from pathlib import Path

from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Beat, ChapterSpan, Timeline
from why_sigmoid.style.frame import Frame
from why_sigmoid.style.themes import Theme
from why_sigmoid.video.codec.h264 import VideoFormat


@dataclass(frozen=True)
class RenderedFilm:
    context: RenderContext
    path: Path
    timeline: Timeline
    video_format: VideoFormat

    @property
    def theme(self) -> Theme:
        return self.context.brand.colours

    @property
    def resolution(self) -> tuple[int, int]:
        return self.video_format.width, self.video_format.height

    @property
    def height_fraction_above_captions(self) -> float:
        frame = Frame.from_resolution(*self.resolution)
        return 0.5 - frame.caption_band.top / frame.height if self.timeline.captions_burned else 1.0

    def get_beats(self, chapter: ChapterSpan) -> list[Beat]:
        return [beat for beat in self.timeline.beats if beat.chapter == chapter.name]


def format_chapter_stem(chapter: ChapterSpan) -> str:
    """Return the file stem for `chapter`, such as `4-outlier`."""
    return f"{chapter.number}-{chapter.name}"

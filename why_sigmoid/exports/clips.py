"""One MP4 file per chapter, with its audio and subtitle files."""

from pathlib import Path

from why_sigmoid.exports.rendered_film import RenderedFilm, format_chapter_stem
from why_sigmoid.narration.subtitles import build_subtitle_files
from why_sigmoid.storage.files import write_files_atomically
from why_sigmoid.video.codec.mp4 import open_clip_writer


def write_clips(film: RenderedFilm, directory: Path) -> None:
    directory.mkdir()
    timeline = film.timeline
    with open_clip_writer(film.path) as write_clip:
        for chapter in timeline.chapters:
            clip_path, time_span = (
                directory / f"{format_chapter_stem(chapter)}.mp4",
                (chapter.start, chapter.end),
            )
            write_clip(clip_path, timeline, *time_span)
            write_files_atomically(
                build_subtitle_files(timeline.extract_range(*time_span).cues, clip_path)
            )

"""Entry point for the `manim` command: renders a chapter or a film as its flags specify."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from manim import CairoRenderer, RendererType, Scene, config
from manim.utils.file_ops import open_media_file

from analysis.errors import InputError, exit_on_input_error
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.subtitles import build_subtitle_files
from why_sigmoid.storage.files import write_atomically, write_files_atomically
from why_sigmoid.style.frame import compute_resolution
from why_sigmoid.video.background import apply_configured_background
from why_sigmoid.video.chapters import select_chapters
from why_sigmoid.video.codec.gif import write_gif
from why_sigmoid.video.codec.mp4 import open_clip_writer
from why_sigmoid.video.manim_config import use_lesson_frame
from why_sigmoid.video.manim_import import import_manim
from why_sigmoid.video.pipeline.render_pipeline import EncodedFilm, encode_film
from why_sigmoid.video.pipeline.worker_pool import WorkerPool
from why_sigmoid.video.protocols import FilmScene
from why_sigmoid.video.renderers.passthrough import PassthroughWriter
from why_sigmoid.video.shots import Section, compute_start_frames


def prepare_manim_render(film_class: type[FilmScene]) -> RenderContext:
    """Return the context for `film_class`, and apply its lesson's aspect ratio to `config`.

    Options come from the class's attributes, or else from the environment. A frame size that
    differs from 16:9 came from the `-r` flag, and is kept.
    """
    import_manim()
    with _exit_on_expected_error():
        if config.renderer != RendererType.CAIRO:
            raise InputError("These scenes are drawn with Cairo. Leave out --renderer.")
        options = film_class.lesson, film_class.theme, film_class.captions, film_class.voice
        context = RenderContext.from_environment(
            *options, film_class.default_lesson, use_cache=not config.disable_caching
        )
        context = apply_configured_background(context)
        # Both are loaded lazily, and can raise `InputError`.
        context.script, context.brand  # noqa: B018
    if config.frame_size == compute_resolution(config.pixel_height, None):
        config.frame_size = compute_resolution(config.pixel_height, context.lesson.config.aspect)
    return context


def render_for_manim(scene: Scene, context: RenderContext, preview: bool) -> None:
    """Render the class of `scene`, a `FilmScene`, to the paths that its file writer has planned."""
    assert isinstance(scene.renderer, CairoRenderer)
    with _exit_on_expected_error():
        _render_film(cast("type[FilmScene]", type(scene)), context, scene.renderer)
    presentation = scene.session_spec.presentation
    preview = preview or presentation.open_after_render
    if preview or presentation.show_in_file_browser:
        open_media_file(
            scene.renderer.file_writer,
            preview=preview,
            show_in_file_browser=presentation.show_in_file_browser,
        )


@contextmanager
def _exit_on_expected_error() -> Iterator[None]:
    """Exit without a traceback on `InputError`, `MemoryError` or `ChildProcessError`."""
    try:
        with exit_on_input_error():
            yield
    except MemoryError:
        sys.exit("Error: there is not enough memory. Free some, or choose a lower quality.")
    except ChildProcessError as error:
        sys.exit(f"Error: {error}.")


def _render_film(
    film_class: type[FilmScene], context: RenderContext, renderer: CairoRenderer
) -> None:
    file_writer = renderer.file_writer
    if file_writer.output_spec.is_video and (config.pixel_width % 2 or config.pixel_height % 2):
        raise InputError(
            f"A video cannot be {config.pixel_width} by {config.pixel_height} pixels."
            " Give -r an even width and height."
        )
    context.warn_about_unused_sentences()
    context.warn_about_fallback_entries()
    if _can_use_pipeline():
        with WorkerPool() as pool:
            _write_output_files(encode_film(film_class, context, pool), file_writer)
    else:
        if file_writer.output_spec.is_video:
            print(
                "These options need Manim's own writer, which is slower, is not cached, and adds no"
                " chapter marks or subtitle track.",
                file=sys.stderr,
            )
        try:
            with use_lesson_frame(context):
                chapters = select_chapters(film_class, context)
                context.prepare(chapter.sentences for chapter in chapters)
                PassthroughWriter(renderer).write_film(chapters, context)
        except BaseException:
            file_writer.abort_encode_jobs()
            raise


def _can_use_pipeline() -> bool:
    is_supported_format = (
        config.format in (None, "auto", "mp4", "gif") and not config.save_last_frame
    )
    has_custom_encoder = (config.video_codec, config.pixel_format) != ("auto", "auto")
    has_unsupported_option = config.transparent or config.dry_run or config.video_encoder_options
    is_partial = config.from_animation_number > 0 or 0 <= config.upto_animation_number < math.inf
    return is_supported_format and not (has_custom_encoder or has_unsupported_option or is_partial)


def _write_output_files(encoded_film: EncodedFilm, file_writer: Any) -> None:
    output_path = file_writer.movie_file_path
    with (
        TemporaryDirectory(prefix="why-sigmoid-") as temporary_directory,
        write_atomically(output_path) as temporary_path,
    ):
        mp4_path = (
            Path(temporary_directory, "film.mp4")
            if file_writer.output_spec.is_gif
            else temporary_path
        )
        encoded_film.write_file(mp4_path)
        if mp4_path != temporary_path:
            write_gif(mp4_path, temporary_path)
        if file_writer.output_spec.save_sections:
            _write_sections(encoded_film, mp4_path, file_writer)
        write_files_atomically(build_subtitle_files(encoded_film.timeline.cues, output_path))
    file_writer.print_file_ready_message(output_path)


def _write_sections(encoded_film: EncodedFilm, mp4_path: Path, file_writer: Any) -> None:
    """Write a video for each chapter and each `next_section` call, and Manim's JSON index."""
    timeline, frame_rate = encoded_film.timeline, config.frame_rate
    directory = file_writer.sections_output_dir
    section_starts = [
        Section(round(chapter.start * frame_rate), chapter.name, "default.normal")
        for chapter in timeline.chapters
    ]
    for shot_start, shot in zip(
        compute_start_frames(encoded_film.shots, frame_rate), encoded_film.shots, strict=True
    ):
        section_starts += [
            section._replace(start_frame=shot_start + section.start_frame)
            for section in shot.sections
        ]
    sections = sorted({section.start_frame: section for section in section_starts}.values())
    end_times = [
        *(section.start_frame / frame_rate for section in sections[1:]),
        timeline.chapters[-1].end,
    ]
    section_index = []
    with open_clip_writer(mp4_path) as write_clip:
        for (start_frame, name, section_type), end_time in zip(sections, end_times, strict=True):
            file_writer.next_section(name, section_type, False)
            # Manim drops a section that lists no file.
            file_writer.sections[-1].partial_movie_files.append(None)
            with write_atomically(directory / file_writer.sections[-1].video) as temporary_path:
                write_clip(temporary_path, timeline, start_frame / frame_rate, end_time)
            section_index.append(file_writer.sections[-1].get_dict(directory))
    write_files_atomically(
        {file_writer.output_plan.section_index: json.dumps(section_index, indent=4).encode()}
    )

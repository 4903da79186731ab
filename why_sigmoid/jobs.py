"""The operations that every interface calls.

A `source` is a built-in lesson's name, a path, a DataFrame or a pair of columns. `options` are the
keywords of the declared flags, and lesson keys; a value of `None` counts as absent. Invalid input
raises `InputError`, and notices go to stderr.

Modules that import Manim, Typst or Jinja are imported on use, so that a cached render is fast.
"""

import os
import sys
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.kinds import build_findings
from analysis.lessons.lesson import Lesson
from analysis.lessons.lesson_file import read_lesson_file
from analysis.lessons.loading import (
    create_lesson_from_frame,
    create_lesson_from_values,
    is_table_source,
    list_built_in_lessons,
    load_lesson,
    load_lesson_text,
)
from analysis.lessons.overrides import build_overrides
from analysis.report import build_report
from analysis.schema.lesson import LESSON_KEYS, is_language_file
from analysis.schema.selection import Selection
from why_sigmoid.context import PIPER, RenderContext
from why_sigmoid.options import OutputOptions, PackOptions, VideoOptions
from why_sigmoid.scaffolding.naming_hint import format_naming_hint
from why_sigmoid.storage.fit_cache import FitCache
from why_sigmoid.storage.output_directory.answers_file import check_answers_path, save_answers
from why_sigmoid.storage.output_directory.provenance import compute_provenance
from why_sigmoid.storage.output_directory.transaction import (
    choose_storyboard_directory,
    open_transaction,
)
from why_sigmoid.summary import format_data_summary, format_fit_summary
from why_sigmoid.video.manim_import import import_manim
from why_sigmoid.video.pipeline.film_files import FILM_SUFFIXES, write_film_files

PathArgument = str | os.PathLike[str]
NO_VOICE_ADVICE = "Add --voice or --recordings DIR."
NO_ANSWERS_MESSAGE = (
    "a lesson with two features or three classes has no handout, and so no answers."
)


@dataclass(frozen=True)
class LessonListing:
    name: str
    title: str
    credit: str


def list_lessons() -> list[LessonListing]:
    """Return the built-in lessons, sorted by name."""
    documents = {name: read_lesson_file(path) for name, path in list_built_in_lessons().items()}
    return [
        LessonListing(name, document["title"], document["credit"])
        for name, document in documents.items()
    ]


def open_lesson(source: Any, /, lesson_text: str | None = None, **options: Any) -> Lesson:
    """Load `source`, and report the selected columns on stderr.

    `lesson_text` is used in place of the content of the lesson file `source`.
    """
    _check_table_options(source, options)
    overrides = build_overrides(options)
    if lesson_text is not None:
        lesson = load_lesson_text(lesson_text, Path(source), overrides=overrides)
    elif isinstance(source, tuple):
        lesson = create_lesson_from_values(source[0], source[1], overrides)
    elif isinstance(source, str | Path):
        lesson = load_lesson(source, overrides)
    else:
        lesson = create_lesson_from_frame(source, overrides)
    print(format_data_summary(lesson.columns), file=sys.stderr)
    return lesson


def compute_report(source: Any, /, **options: Any) -> dict[str, Any]:
    """Return the fitted models and row counts of `source` as a JSON-serialisable dict."""
    return build_report(open_lesson(source, **options), FitCache())


def summarise_fits(source: Any, /, **options: Any) -> str:
    """Return a plain-text summary of the models fitted to `source`, and their scores."""
    return format_fit_summary(build_findings(open_lesson(source, **options), FitCache()))


def render_video(source: Any, /, **options: Any) -> Path:
    """Write the video and its subtitle files, and return the video's path."""
    job_options, lesson_options = VideoOptions.split(options)
    context = _create_context(open_lesson(source, **lesson_options), job_options)
    context.validate_voice(NO_VOICE_ADVICE)
    provenance = compute_provenance(source, context.lesson)
    with open_transaction(
        job_options.output, provenance, _list_video_files(context.file_stem)
    ) as staging_directory:
        video_path = write_film_files(context, staging_directory, job_options.quality)
    return job_options.output / video_path.name


def build_pack(source: Any, /, **options: Any) -> Path:
    """Write the lecture pack, and return its directory."""
    job_options, lesson_options = PackOptions.split(options)
    context = _create_context(open_lesson(source, **lesson_options), job_options)
    context.validate_voice(NO_VOICE_ADVICE)
    # This must precede the exports' own imports of Manim, which would read the user's manim.cfg.
    import_manim()
    from why_sigmoid.exports.disclosure import describe_published_data
    from why_sigmoid.exports.handout.document import compile_answers, has_handout
    from why_sigmoid.exports.pack import EXPORTS, STILL_EXPORTS, write_pack

    if job_options.answers:
        if not has_handout(context):
            raise InputError(f"--answers: {NO_ANSWERS_MESSAGE} Leave it out.")
        check_answers_path(job_options.answers, job_options.output)
    provenance = compute_provenance(source, context.lesson)
    expected_names = [*_list_video_files("film"), *EXPORTS, *STILL_EXPORTS]
    with open_transaction(job_options.output, provenance, expected_names) as staging_directory:
        write_pack(context, staging_directory, job_options.quality)
        answers_pdf = compile_answers(context) if job_options.answers else b""
    print(describe_published_data(context), file=sys.stderr)
    if job_options.answers:
        save_answers(answers_pdf, job_options.answers, provenance.source_digest)
        print(f"The handout's worked answers are in {job_options.answers}", file=sys.stderr)
    elif has_handout(context):
        print("For the handout's worked answers, add --answers FILE.", file=sys.stderr)
    return job_options.output


def write_answers(source: Any, path: Path, /, **options: Any) -> Path:
    """Write only the handout's worked answers to `path`, and return it. No film is rendered."""
    context = _create_context(open_lesson(source, **options), VideoOptions.parse({}))
    import_manim()
    from why_sigmoid.exports.handout.document import compile_answers, has_handout

    if not has_handout(context):
        raise InputError(f"--answers: {NO_ANSWERS_MESSAGE}")
    check_answers_path(path)
    context.prepare(())
    provenance = compute_provenance(source, context.lesson)
    save_answers(compile_answers(context), path, provenance.source_digest)
    return path


def render_storyboard(source: Any, /, **options: Any) -> list[Path]:
    """Write the contact sheets, and return their paths."""
    job_options, lesson_options = OutputOptions.split(options)
    context = _create_context(open_lesson(source, **lesson_options), VideoOptions.parse({}))
    from why_sigmoid.video.pipeline.storyboard import write_storyboard

    provenance = compute_provenance(source, context.lesson)
    output_directory = choose_storyboard_directory(job_options.output, provenance)
    with open_transaction(output_directory, provenance) as staging_directory:
        sheet_paths = write_storyboard(context, staging_directory)
    return [output_directory / path.name for path in sheet_paths]


def create_lesson_file(
    source: PathArgument,
    /,
    output: PathArgument | None = None,
    include_sentences: bool = False,
    **options: Any,
) -> Path:
    """Write a commented lesson file for a table or a built-in lesson, and return its path."""
    from why_sigmoid.scaffolding.lesson_file import write_lesson_file

    source = os.fspath(source)
    if source.lower().endswith(".toml"):
        raise InputError(f"{source} is a lesson file already. Give a table.")
    lesson = open_lesson(source, **options)
    return write_lesson_file(lesson, source, Path(output) if output else None, include_sentences)


def create_or_check_language_file(
    source: PathArgument, /, output: PathArgument | None = None
) -> Path | None:
    """Write a language file for the code or file `source`, and return its path.

    If `source` is a file and `output` is `None`, only check the file, and return `None`.
    """
    from why_sigmoid.scaffolding.language_file import check_language_file, write_language_file

    source = os.fspath(source)
    if is_language_file(source) and not output:
        check_language_file(source)
        return None
    return write_language_file(source, Path(output) if output else None)


def _check_table_options(source: object, options: dict[str, Any]) -> None:
    """Raise `InputError` for a `Selection` option that cannot apply to `source`."""
    selection_paths = {("data", field.name) for field in fields(Selection)}
    for key in LESSON_KEYS:
        if key.path not in selection_paths or options.get(key.keyword) is None:
            continue
        if not isinstance(source, str | Path):
            if key.info.requires_file:
                raise InputError(f"{key.keyword} is for a table in a file. Leave it out.")
        elif not is_table_source(source):
            raise InputError(
                f"{key.flag_names[-1]} is for a table. The words of the lesson {source} depend on"
                " its columns, so change both in a lesson file (see why-sigmoid init)."
            )


def _create_context(lesson: Lesson, job_options: VideoOptions) -> RenderContext:
    voice_source = (
        PIPER if job_options.voice is True else job_options.voice or job_options.recordings
    )
    context = RenderContext(
        lesson,
        lesson.config.theme,
        job_options.captions,
        voice_source,
        use_cache=not job_options.no_cache,
    )
    context.warn_about_unused_sentences()
    context.warn_about_fallback_entries()
    if naming_hint := format_naming_hint(lesson, lambda: context.script.nouns):
        print(naming_hint, file=sys.stderr)
    return context


def _list_video_files(file_stem: str) -> list[str]:
    return [file_stem + suffix for suffix in FILM_SUFFIXES]

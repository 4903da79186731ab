"""Runs an export request as one of the command's jobs."""

from pathlib import Path
from typing import Any

from analysis.binary.findings import BinaryFindings
from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import load_lesson_text
from why_sigmoid import jobs
from why_sigmoid.context import RenderContext
from why_sigmoid.editor.export.request import ExportRequest
from why_sigmoid.video.manim_import import import_manim


def run_export(lesson_path: Path, lesson_text: str, request_fields: dict[str, Any]) -> Path:
    """Export `lesson_text` as if it were saved at `lesson_path`, and return the result's path."""
    request = ExportRequest.parse(request_fields)
    output_path = request.get_output_path(lesson_path)
    if request.kind == "answers":
        return jobs.write_answers(lesson_path, output_path, lesson_text=lesson_text)
    options = request.model_dump(include={"quality", "captions", "voice"})
    if request.kind == "clip":
        options |= build_clip_options(load_lesson_text(lesson_text, lesson_path), request)
    run_job = jobs.build_pack if request.kind == "pack" else jobs.render_video
    return run_job(lesson_path, lesson_text=lesson_text, output=output_path, **options)


def build_clip_options(lesson: Lesson, request: ExportRequest) -> dict[str, Any]:
    """Return the options that select the beat or chapter of `request`, as the whole film has it."""
    context, config = RenderContext(lesson), lesson.config
    options: dict[str, Any] = {"beat": request.beat, "chapter": request.chapter}
    if isinstance(context.findings, BinaryFindings):
        # The lesson's `chapters`, which these options replace, may imply the scenario `none`.
        options["outlier_scenario"] = context.findings.requested_kind
    if request.chapter and not (context.lists_single_chapter or config.beats):
        # `chapter` alone would replace the standard cut with the full one.
        options["beats"] = _list_film_beats(context, request.chapter)
    return options


def _list_film_beats(context: RenderContext, chapter_name: str) -> list[str]:
    import_manim()
    from why_sigmoid.video.chapters import select_chapters
    from why_sigmoid.video.pipeline.scene_loading import load_film_class

    chapters = select_chapters(load_film_class(context), context)
    return [
        key for chapter in chapters if chapter.name == chapter_name for key in chapter.sentences
    ]

"""The lecture pack: one render, and the exports that derive from it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from analysis.errors import InputError
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.clips import write_clips
from why_sigmoid.exports.gifs import write_gifs
from why_sigmoid.exports.handout.document import write_handout
from why_sigmoid.exports.numbers import write_numbers
from why_sigmoid.exports.page.document import write_page
from why_sigmoid.exports.page.fonts import write_fonts
from why_sigmoid.exports.posters import open_poster_writer
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.exports.slides.pdf import open_pdf_writer
from why_sigmoid.exports.slides.powerpoint import open_powerpoint_writer
from why_sigmoid.exports.stills import StillExport, write_still_exports
from why_sigmoid.exports.transcript import write_transcript
from why_sigmoid.progress import Stage, report_progress
from why_sigmoid.tuning import release_memory
from why_sigmoid.video.pipeline.film_files import render_film, start_workers_early
from why_sigmoid.video.pipeline.worker_pool import WorkerPool
from why_sigmoid.video.shots import NO_BEAT_MESSAGE

FILM_FILE_NAME = Path("film.mp4")
EXPORTS: dict[str, Callable[[RenderedFilm, Path], None]] = {
    "index.html": write_page,
    "gifs": write_gifs,
    "handout.pdf": write_handout,
    "clips": write_clips,
    "fonts": write_fonts,
    "transcript.md": write_transcript,
    "numbers.json": write_numbers,
}
"""The writer of each file or directory, slowest first to balance the workers' load."""
STILL_EXPORTS: dict[str, StillExport] = {
    "slides.pptx": open_powerpoint_writer,
    "slides.pdf": open_pdf_writer,
    "stills": open_poster_writer,
}
"""The exports that share one dry run of the film."""


def write_pack(context: RenderContext, directory: Path, quality: str = "h") -> RenderedFilm:
    with WorkerPool() as worker_pool:
        start_workers_early(worker_pool, context, quality)
        encoded_film = render_film(context, directory / FILM_FILE_NAME, quality, worker_pool)
        film = RenderedFilm(
            context, directory / FILM_FILE_NAME, encoded_film.timeline, encoded_film.video_format
        )
        del encoded_film
        for chapter in film.timeline.chapters:
            if not film.get_beats(chapter):
                raise InputError(f"{chapter.title}: {NO_BEAT_MESSAGE}")
        still_exports = {directory / name: export for name, export in STILL_EXPORTS.items()}
        jobs = [
            partial(write_export, film, directory / name) for name, write_export in EXPORTS.items()
        ]
        # This process runs the first job. With `write_page` first, no worker imports scikit-learn.
        jobs.insert(1, partial(write_still_exports, film, still_exports))
        report_progress(Stage.EXPORTING)
        results = worker_pool.run_jobs([partial(_run_export, job) for job in jobs])
        for completed_count, _ in enumerate(results, 1):
            report_progress(Stage.EXPORTING, completed_count / len(jobs))
    return film


def _run_export(job: Callable[[], None]) -> None:
    release_memory()
    job()

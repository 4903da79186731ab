"""A PDF with a title page, and one captioned vector page per beat, for Beamer and printing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from why_sigmoid.exports.page_text import get_page_text
from why_sigmoid.exports.pdf import compile_pdf
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.exports.stills import StillCallback
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.style.frame import SHORT_SIDE, Frame
from why_sigmoid.video.renderers.pdf_pages import PdfPageWriter

POINTS_PER_UNIT = 540 / SHORT_SIDE
"""Points per Manim unit. A page is then the size of a PowerPoint slide."""


@contextmanager
def open_pdf_writer(film: RenderedFilm, path: Path) -> Iterator[StillCallback]:
    frame, context = Frame.from_resolution(*film.resolution), film.context
    page_writer, beats = PdfPageWriter(frame, POINTS_PER_UNIT), list[dict[str, Any]]()
    bookmarks = {
        film.get_beats(chapter)[0].key: chapter.title for chapter in film.timeline.chapters
    }

    def add_page(beat: Beat, scene: Any) -> None:
        beat_texts = {"sentence": beat.sentence, "picture": beat.picture}
        beats.append(
            page_writer.add_page(scene) | beat_texts | {"bookmark": bookmarks.get(beat.key)}
        )

    yield add_page
    # A film with a subtitle track has no caption band, so its content is scaled to make one.
    top_y = frame.height / 2
    track_scale = (top_y - frame.content_area.bottom) / (top_y - frame.safe_area.bottom)
    credit = context.lesson.config.credit
    document_content = {
        "subtitle": get_page_text(context.script, "kicker"),
        "credit": get_page_text(context.script, "credit", credit=credit) if credit else None,
        "size": page_writer.size,
        "background": film.theme.background,
        "ink": film.theme.ink,
        "muted": film.theme.muted,
        "caption_band": page_writer.to_page_rect(frame.caption_band),
        "caption_size": frame.caption_font_size * POINTS_PER_UNIT,
        "has_captions": context.captions != "none",
        "content_scale": track_scale if context.captions == "track" else 1,
        "beats": beats,
    }
    shape_files = {f"shapes-{index}.svg": svg for index, svg in enumerate(page_writer.svg_pages)}
    path.write_bytes(
        compile_pdf(
            film.context, "slides.typ", document_content, film.theme.background, shape_files
        )
    )

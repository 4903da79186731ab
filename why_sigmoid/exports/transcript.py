"""The Markdown transcript: each beat's sentence, visual description and recording name."""

from functools import partial
from pathlib import Path

from why_sigmoid.exports.page_text import get_page_text
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.voice.recordings import build_recording_name
from why_sigmoid.templates import render_template


def write_transcript(film: RenderedFilm, path: Path) -> None:
    translate = partial(get_page_text, film.context.script)
    text = render_template(
        "transcript.md.jinja",
        film=film,
        credit=film.context.lesson.config.credit,
        translate=translate,
        list_utterances=film.context.narrator.list_utterances,
        format_recording_name=build_recording_name,
    )
    path.write_text(text, encoding="utf-8")

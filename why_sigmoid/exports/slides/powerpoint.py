"""A PowerPoint deck in the film's aspect ratio, with one slide and one clip per beat."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED

import pptx
from PIL.Image import Image
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.serialized import PackageWriter
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Emu

from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.exports.stills import StillCallback
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.templates import render_template
from why_sigmoid.video.codec.mp4 import open_clip_writer

SHORT_SIDE_EMU = 6_858_000
"""7.5 inches, as in PowerPoint's 16:9 and 4:3 presets."""
SIZE_STEP_EMU = 76_200
"""A twelfth of an inch. Rounding to it makes 854 by 480 pixels exactly 16:9."""


@contextmanager
def open_powerpoint_writer(film: RenderedFilm, path: Path) -> Iterator[StillCallback]:
    step_counts = (
        round(side_length / min(film.resolution) * SHORT_SIDE_EMU / SIZE_STEP_EMU)
        for side_length in film.resolution
    )
    slide_size = [Emu(step_count * SIZE_STEP_EMU) for step_count in step_counts]
    deck = _create_deck(film.timeline.title, *slide_size)
    deck.core_properties.language = film.timeline.language
    titles = {
        beat.key: film.context.script.format_text(
            "page.slide", title=chapter.title, part=beat_number, whole=len(film.get_beats(chapter))
        )
        for chapter in film.timeline.chapters
        for beat_number, beat in enumerate(film.get_beats(chapter), 1)
    }
    # Chapter marks would add a text track to each clip, which a slide does not use.
    timeline_without_chapters = replace(film.timeline, chapters=[])
    clip_path = path.with_name("slide.mp4")

    def add_slide(beat: Beat, scene: Any) -> None:
        slide = _add_titled_slide(deck, titles[beat.key], film)
        # A quiz pause outlasts its caption, so the clip ends while the question is visible.
        # An audio description may outlast the caption too, and must not be cut.
        is_trimmed = beat.quiz == "question" and not film.context.lesson.config.describe
        trimmed_beat = replace(beat, end=beat.cues[-1].end) if is_trimmed else beat
        write_clip(clip_path, timeline_without_chapters, trimmed_beat.start, trimmed_beat.end)
        _add_clip(slide, clip_path, scene.renderer.render_still(scene), trimmed_beat, slide_size)
        notes_frame = slide.notes_slide.notes_text_frame
        notes_frame.text = beat.sentence
        _set_language(notes_frame, film.timeline.language)

    with open_clip_writer(film.path) as write_clip:
        yield add_slide
    clip_path.unlink()
    _register_notes_master(deck)
    _SelectiveZipWriter.write(
        str(path), deck.part.package._rels, list(deck.part.package.iter_parts())
    )


class _SelectiveZipWriter(PackageWriter):
    """Stores clips uncompressed. Deflating them takes 10% of a pack's time and saves 4%."""

    def _write_parts(self, archive: Any) -> None:
        for part in self._parts:
            is_clip = part.content_type == "video/mp4"
            archive._zipf.compression = ZIP_STORED if is_clip else ZIP_DEFLATED
            PackageWriter(self._pkg_file, self._pkg_rels, [part])._write_parts(archive)


def _create_deck(title: str, width: int, height: int) -> Any:
    """Return an empty presentation named `title`, with slides of `width` by `height` EMU.

    The template's extended properties, printer settings and thumbnail are removed.
    """
    deck: Any = pptx.Presentation()
    x_scale, y_scale = width / deck.slide_width, height / deck.slide_height
    for layout in deck.slide_master, *deck.slide_layouts:
        for offset_element in layout.element.xpath(".//p:spPr/a:xfrm/a:off"):
            offset_element.x, offset_element.y = (
                round(offset_element.x * x_scale),
                round(offset_element.y * y_scale),
            )
        for extent_element in layout.element.xpath(".//p:spPr/a:xfrm/a:ext"):
            extent_element.cx, extent_element.cy = (
                round(extent_element.cx * x_scale),
                round(extent_element.cy * y_scale),
            )
    deck.slide_width, deck.slide_height = width, height
    del deck.element.sldSz.attrib["type"]
    properties = deck.core_properties
    properties.title, properties.last_modified_by, properties.comments = title[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    removed_types = (
        RELATIONSHIP_TYPE.THUMBNAIL,
        RELATIONSHIP_TYPE.PRINTER_SETTINGS,
        RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
    )
    for relationships in deck.part.rels, deck.part.package._rels:
        for key in [
            key
            for key, relationship in relationships.items()
            if relationship.reltype in removed_types
        ]:
            relationships.pop(key)
    return deck


def _add_titled_slide(deck: Any, title: str, film: RenderedFilm) -> Any:
    """Append a slide to `deck` and return it.

    The clip covers `title`, which is for the outline view and screen readers.
    """
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = _parse_colour(film.theme.background)
    text_run = slide.shapes.title.text_frame.paragraphs[0].add_run()
    text_run.text, text_run.font.color.rgb = title, _parse_colour(film.theme.ink)
    _set_language(slide.shapes.title.text_frame, film.timeline.language)
    return slide


def _set_language(text_frame: Any, language_code: str) -> None:
    for paragraph in text_frame.paragraphs:
        for text_run in paragraph.runs:
            text_run.font._rPr.set("lang", language_code)


def _add_clip(
    slide: Any, clip_path: Path, still_image: Image, beat: Beat, slide_size: list[Emu]
) -> None:
    poster_buffer = io.BytesIO()
    still_image.save(poster_buffer, "jpeg", quality=90, subsampling=0)
    movie = slide.shapes.add_movie(str(clip_path), 0, 0, *slide_size, poster_buffer, "video/mp4")
    movie.name = beat.key
    movie.element.nvPicPr.cNvPr.set("descr", beat.picture)
    duration_ms = round(1000 * (beat.end - beat.start))
    timing_xml = render_template(
        "autoplay.xml.jinja", shape_id=movie.shape_id, duration_ms=duration_ms
    )
    slide.element.replace(slide.element.find(qn("p:timing")), parse_xml(timing_xml))


def _register_notes_master(deck: Any) -> None:
    """Add the notes master to `notesMasterIdLst`, which python-pptx omits."""
    relationship_id = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    entry_xml = f'<p:notesMasterId r:id="{relationship_id}"/>'
    id_list = f"<p:notesMasterIdLst {nsdecls('p', 'r')}>{entry_xml}</p:notesMasterIdLst>"
    deck.element.sldMasterIdLst.addnext(parse_xml(id_list))


def _parse_colour(hex_colour: str) -> Any:
    return RGBColor.from_string(hex_colour[1:])  # type: ignore[no-untyped-call]

"""Storyboards: one contact sheet per chapter, with a still of each beat and caption."""

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from analysis.errors import InputError
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.storage.files import write_files_atomically
from why_sigmoid.style.frame import compute_resolution
from why_sigmoid.style.themes import Theme
from why_sigmoid.style.typefaces import FONT_DIRECTORY
from why_sigmoid.video.manim_import import import_manim

STILL_RESOLUTION, SHEET_WIDTH = 432, 2400
CELL_GAP, LABEL_HEIGHT = 12, 34


def write_storyboard(context: RenderContext, directory: Path) -> list[Path]:
    """Write one PNG contact sheet per chapter to `directory`, and return their paths."""
    import_manim()
    from why_sigmoid.video.pipeline.dry_run import dry_run_film
    from why_sigmoid.video.shots import NO_BEAT_MESSAGE

    stills_by_path: dict[Path, list[tuple[Beat, Image.Image]]] = {}

    def collect_stills(scene: Any) -> None:
        chapter, beat = scene.renderer.chapter, scene.renderer.beat
        path = directory.absolute() / f"storyboard-{chapter.number}-{chapter.name}.png"
        beat_stills = ((beat, scene.renderer.render_still(scene, cue.text)) for cue in beat.cues)
        stills_by_path.setdefault(path, []).extend(beat_stills)

    still_size = compute_resolution(STILL_RESOLUTION, context.lesson.config.aspect)
    dry_run_film(context, collect_stills, pixel_size=still_size)
    if not stills_by_path:
        raise InputError(f"{context.lesson.config.scene}: {NO_BEAT_MESSAGE}")
    with ThreadPoolExecutor() as pool:
        contact_sheets = pool.map(
            lambda beat_stills: _render_contact_sheet(beat_stills, context.brand.colours),
            stills_by_path.values(),
        )
        content_by_path = dict(zip(stills_by_path, contact_sheets, strict=True))
    write_files_atomically(content_by_path)
    return list(content_by_path)


def _render_contact_sheet(beat_stills: list[tuple[Beat, Image.Image]], colours: Theme) -> bytes:
    still_width, still_height = beat_stills[0][1].size
    cell_width = still_width + CELL_GAP
    cell_height = still_height + LABEL_HEIGHT + CELL_GAP
    column_count = SHEET_WIDTH // cell_width
    row_count = -(-len(beat_stills) // column_count)
    sheet_size = column_count * cell_width + CELL_GAP, row_count * cell_height + CELL_GAP
    sheet_image = Image.new("RGB", sheet_size, colours.muted)
    image_draw = ImageDraw.Draw(sheet_image)
    font = ImageFont.truetype(FONT_DIRECTORY / "FiraSans-Medium.ttf", 20)
    for index, (beat, still_image) in enumerate(beat_stills):
        row, column = divmod(index, column_count)
        left, top = CELL_GAP + column * cell_width, CELL_GAP + row * cell_height
        minutes, seconds = divmod(int(beat.start), 60)
        image_draw.text(
            (left, top + 4), f"{minutes}:{seconds:02}  {beat.key}", colours.background, font
        )
        sheet_image.paste(still_image, (left, top + LABEL_HEIGHT))
    buffer = io.BytesIO()
    sheet_image.save(buffer, "png", compress_level=1)
    return buffer.getvalue()

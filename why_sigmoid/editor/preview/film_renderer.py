"""Stills, clips and shot timings, cached by picture key so that they outlive unrelated edits."""

from dataclasses import replace

from analysis.errors import InputError
from why_sigmoid.editor.preview.film import PreviewFilm
from why_sigmoid.editor.preview.lru_cache import LruCache
from why_sigmoid.editor.preview.pictures import Picture
from why_sigmoid.editor.preview.renderers import (
    Checkpoint,
    ClipRenderer,
    PictureRenderer,
    use_preview_config,
)
from why_sigmoid.narration.captions import build_cues
from why_sigmoid.narration.timeline import Cue
from why_sigmoid.style.typefaces import use_typeface
from why_sigmoid.video.protocols import SelectedChapter
from why_sigmoid.video.renderers.chapter_renderer import count_hold_frames
from why_sigmoid.video.shots import Shot

STILL_RESOLUTION, FILM_FRAME_RATE = 720, 60
CLIP_RESOLUTION, CLIP_FRAME_RATE = 540, 30
MAX_PICTURES, MAX_CHAPTERS, MAX_CLIPS = 600, 100, 20


class FilmRenderer:
    """Every `beat_key` must be included in its `film`."""

    def __init__(self, run_checkpoint: Checkpoint) -> None:
        self._run_checkpoint = run_checkpoint
        self._pictures = LruCache[Picture](MAX_PICTURES)
        self._shots = LruCache[list[Shot]](MAX_CHAPTERS)
        self._clips = LruCache[bytes](MAX_CLIPS)

    def render_still(self, film: PreviewFilm, beat_key: str) -> bytes:
        picture = self.get_picture(film, beat_key)
        with use_typeface(film.context.brand.typeface):
            cues, _ = _build_cues(film, picture.unheld_shot)
            return picture.render_still(cues[-1].text)

    def render_clip(self, film: PreviewFilm, beat_key: str) -> bytes:
        chapter = film.get_chapter(beat_key)
        key = film.compute_picture_key(chapter), beat_key, chapter.sentences.get(beat_key)
        return self._clips.get_or_compute(key, lambda: self._encode_clip(film, beat_key))

    def get_picture(self, film: PreviewFilm, beat_key: str) -> Picture:
        chapter = film.get_chapter(beat_key)
        cache_key = film.compute_picture_key(chapter), beat_key
        if not self._pictures.get(cache_key):
            self._draw_pictures(film, chapter, beat_key)
        if picture := self._pictures.get(cache_key):
            return picture
        raise InputError(f"The film has no beat {beat_key!r}.")

    def get_shot(self, film: PreviewFilm, beat_key: str) -> Shot:
        return _add_hold(film, self.get_picture(film, beat_key).unheld_shot)

    def list_shots(self, film: PreviewFilm, chapter: SelectedChapter) -> list[Shot]:
        """Return the shots of `chapter`, with their lengths at `FILM_FRAME_RATE`."""
        unheld_shots = self._shots.get_or_compute(
            film.compute_picture_key(chapter), lambda: self._draw_pictures(film, chapter)
        )
        return [_add_hold(film, shot) for shot in unheld_shots]

    def _draw_pictures(
        self, film: PreviewFilm, chapter: SelectedChapter, beat_key: str | None = None
    ) -> list[Shot]:
        """Cache the picture of `beat_key`, or of every beat, and return the unheld shots."""
        picture_key = film.compute_picture_key(chapter)
        with use_preview_config(film, STILL_RESOLUTION, FILM_FRAME_RATE):
            return PictureRenderer(
                film,
                chapter,
                self._run_checkpoint,
                beat_key,
                lambda key, picture: self._pictures.put((picture_key, key), picture),
            ).run_chapter()

    def _encode_clip(self, film: PreviewFilm, beat_key: str) -> bytes:
        with use_preview_config(film, CLIP_RESOLUTION, CLIP_FRAME_RATE):
            chapter = film.get_chapter(beat_key)
            renderer = ClipRenderer(film, chapter, self._run_checkpoint, beat_key)
            renderer.run_chapter()
        if not renderer.clip:
            raise InputError(f"The film has no beat {beat_key!r}.")
        return renderer.clip


def _build_cues(film: PreviewFilm, shot: Shot) -> tuple[tuple[Cue, ...], float]:
    """Return the cues and the minimum duration of `shot`, with its current sentence in `film`."""
    assert shot.beat
    sentence = film.get_chapter(shot.beat.key).sentences.get(shot.beat.key)
    text = sentence.text if sentence else shot.beat.sentence
    with use_typeface(film.context.brand.typeface):
        return build_cues(text, 0.0, film.context.language, film.context.pace)


def _add_hold(film: PreviewFilm, shot: Shot) -> Shot:
    if not shot.beat:
        return shot
    _, min_seconds = _build_cues(film, shot)
    hold_length = count_hold_frames(shot.frame_count, min_seconds, FILM_FRAME_RATE, shot.pace)
    return replace(shot, frame_count=shot.frame_count + hold_length)

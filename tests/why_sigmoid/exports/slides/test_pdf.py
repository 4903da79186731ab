import numpy as np
import pptx
import pytest
from PIL import Image, ImageFilter

from analysis.lessons.loading import load_lesson
from tests.support import pdfs
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.exports.slides.pdf import open_pdf_writer
from why_sigmoid.exports.stills import write_still_exports
from why_sigmoid.style.frame import Frame
from why_sigmoid.video.codec.h264 import VideoFormat
from why_sigmoid.video.pipeline.dry_run import dry_run_film

CUSTOM_SCENE_SOURCE = """
import numpy as np
from manim import BLUE, LEFT, RED, RIGHT, UP, ImageMobject, Square

from scenes.stage.chapter import Chapter


class Mine(Chapter):
    def tell(self):
        with self.say("Shapes of my own."):
            self.play(self.stage.animate.scale(0.6).to_edge(LEFT))
            self.add(Square(fill_opacity=1).set_color([RED, BLUE]).to_edge(RIGHT))
            self.add(ImageMobject(np.uint8([[[250, 200, 0]]])).set(height=1).shift(2 * UP))
"""


def render_slides_and_frames(directory, resolution, captions="burned", **lesson_overrides):
    render_context, frames = (
        RenderContext(load_lesson("loans", lesson_overrides), captions=captions),
        [],
    )
    timeline = dry_run_film(
        render_context,
        lambda scene: frames.append(scene.renderer.render_still(scene, "")),
        pixel_size=resolution,
    )
    film = RenderedFilm(render_context, None, timeline, VideoFormat(*resolution, 60))
    write_still_exports(film, {directory / "slides.pdf": open_pdf_writer})
    return directory / "slides.pdf", timeline, frames


def compute_max_difference(page, frame):
    """Return the maximum channel difference (0 to 255) between the images `page` and `frame` above
    the caption area, after a Gaussian blur that suppresses antialiasing differences.
    """
    layout = Frame.from_resolution(*frame.size)
    row_count = int(frame.height * (0.5 - layout.content_area.bottom / layout.height))
    blurred_images = (
        image.filter(ImageFilter.GaussianBlur(2))
        for image in (page.resize(frame.size, Image.Resampling.BOX), frame)
    )
    page_pixels, frame_pixels = (np.asarray(image, int)[:row_count] for image in blurred_images)
    return np.abs(page_pixels - frame_pixels).max()


def test_pdf_has_title_page_and_one_page_per_powerpoint_slide(pack, lesson):
    deck = pptx.Presentation(pack / "slides.pptx")
    title_page, *pages = pdfs.read_page_texts(pack / "slides.pdf")
    assert title_page.startswith(lesson.markup_text)
    assert title_page.endswith(f"Data: {lesson.markup_text}")
    sentences = [slide.notes_slide.notes_text_frame.text for slide in deck.slides]
    assert lesson.markup_text in sentences
    assert [
        sentence for sentence, page in zip(sentences, pages, strict=True) if sentence not in page
    ] == []
    assert pdfs.count_bitmaps(pack / "slides.pdf") == 0


@pytest.mark.parametrize("resolution", [(960, 540), (540, 960)])
def test_page_matches_film_frame_and_has_selectable_text(resolution, tmp_path):
    path, timeline, frames = render_slides_and_frames(tmp_path, resolution, beats=["walls.settle"])
    assert pdfs.read_page_size(path) == resolution
    _, page = pdfs.read_page_texts(path)
    for expected_text in timeline.beats[0].sentence, "Annual income", "defaulted", "0.01464":
        assert expected_text.replace(" ", "") in page.replace(" ", "")
    assert compute_max_difference(pdfs.render_page(path, 2, 1920), frames[0]) < 30


def test_formulas_prefixes_and_translucent_tints_match_film_frames(tmp_path):
    beat_keys = ["threshold.boundary", "sigmoid.ceiling", "likelihood.formula"]
    path, _, frames = render_slides_and_frames(tmp_path, (960, 540), "none", beats=beat_keys)
    assert len(frames) == len(beat_keys)
    for page_number, frame in enumerate(frames, 2):
        assert compute_max_difference(pdfs.render_page(path, page_number, 1920), frame) < 30
    assert "ln" in pdfs.read_page_texts(path)[-1]
    assert pdfs.count_bitmaps(path) == 0


def test_long_title_and_credit_fit_title_page(tmp_path):
    path, _, _ = render_slides_and_frames(
        tmp_path, (540, 960), beats=["question.plot"], title="W" * 300, credit="M " * 150
    )
    title_page, _ = pdfs.read_page_texts(path)
    assert (title_page.count("W"), title_page.count("M")) == (300, 150)
    word_boxes = pdfs.read_word_boxes(path)
    assert word_boxes.min() > 0
    assert (word_boxes[:, 2:] < (540, 960)).all()


def test_custom_scene_page_matches_film_frame(tmp_path):
    (tmp_path / "own_slides.py").write_text(CUSTOM_SCENE_SOURCE, "utf-8")
    path, _, frames = render_slides_and_frames(
        tmp_path, (960, 540), scene=f"{tmp_path}/own_slides.py:Mine"
    )
    assert "Annual income" in pdfs.read_page_texts(path)[1]
    assert compute_max_difference(pdfs.render_page(path, 2, 1920), frames[0]) < 30


@pytest.mark.parametrize("captions", ["track", "none"])
def test_caption_does_not_overlap_content_without_caption_band(captions, tmp_path):
    path, timeline, _ = render_slides_and_frames(
        tmp_path, (640, 480), captions, beats=["question.plot"]
    )
    assert (timeline.beats[0].sentence in pdfs.read_page_texts(path)[1]) == (captions == "track")
    caption_word_count = len(timeline.beats[0].sentence.split()) * (captions == "track")
    title_word_count = len(pdfs.read_page_texts(path)[0].split())
    word_boxes = pdfs.read_word_boxes(path)[title_word_count:]
    word_boxes = word_boxes[word_boxes[:, 1].argsort()]
    lowest_label = word_boxes[-caption_word_count - 1]
    assert lowest_label[3] <= (word_boxes[-caption_word_count, 1] if caption_word_count else 540)

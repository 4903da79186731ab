"""A page built without a render, and DOM queries and input actions for either browser."""

import json

import av
import numpy as np

from why_sigmoid.context import RenderContext
from why_sigmoid.exports.page.document import write_page
from why_sigmoid.exports.page.fonts import write_fonts
from why_sigmoid.exports.rendered_film import RenderedFilm, format_chapter_stem
from why_sigmoid.narration.timeline import Beat, ChapterSpan, Cue, Timeline
from why_sigmoid.video.codec.h264 import VideoFormat

CAPTION = "A caption may well fill two whole lines of\nforty-two characters, as this one does now."
DURATION_SECONDS, FRAME_RATE = 60, 2


def write_blank_pack(lesson, directory, resolution=(320, 180), captions_burned=False):
    """Write index.html and its fonts for `lesson` to `directory`, with a black film.mp4 of
    five-second beats. `resolution` is (width, height) in pixels.
    """
    with av.open(str(directory / "film.mp4"), "w") as container:
        stream = container.add_stream(
            "h264", rate=FRAME_RATE, width=resolution[0], height=resolution[1]
        )
        blank_frame = av.VideoFrame.from_ndarray(
            np.zeros((resolution[1], resolution[0], 3), np.uint8)
        )
        for frame in [blank_frame] * FRAME_RATE * DURATION_SECONDS + [None]:
            blank_frame.pts = None
            container.mux(stream.encode(frame))
    beats = [
        Beat(
            f"question.{start_seconds}",
            "question",
            start_seconds,
            start_seconds + 5,
            CAPTION,
            "Black.",
            cues,
        )
        for start_seconds in range(0, DURATION_SECONDS, 5)
        for cues in [(Cue(start_seconds, start_seconds + 5, CAPTION),)]
    ]
    chapter = ChapterSpan("question", "A question", 0, DURATION_SECONDS)
    timeline = Timeline("Title", [chapter], beats, captions_burned=captions_burned)
    film = RenderedFilm(
        RenderContext(lesson),
        directory / "film.mp4",
        timeline,
        VideoFormat(*resolution, FRAME_RATE),
    )
    write_page(film, directory / "index.html")
    write_fonts(film, directory / "fonts")
    (directory / "stills").mkdir()
    blank_frame.to_image().save(directory / f"stills/{format_chapter_stem(chapter)}.png")
    return directory


def evaluate_all(page, selector, expression):
    elements_expression = f"[...document.querySelectorAll({json.dumps(selector)})]"
    return page.evaluate(f"Promise.all({elements_expression}.map(it => {expression}))")


def evaluate_one(page, selector, expression):
    (value,) = evaluate_all(page, selector, expression)
    return value


def get_text(page, selector):
    return evaluate_one(page, selector, "it.textContent")


def get_boxes(page, selector):
    return evaluate_all(page, selector, "it.getBoundingClientRect().toJSON()")


def get_box(page, selector):
    (only_box,) = get_boxes(page, selector)
    return only_box


def get_centre(page, selector):
    box = get_box(page, selector)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def boxes_overlap(first_box, second_box):
    edge_pairs = ("left", "right"), ("top", "bottom")
    return all(
        first_box[min_edge] < second_box[max_edge] - 0.5
        and second_box[min_edge] < first_box[max_edge] - 0.5
        for min_edge, max_edge in edge_pairs
    )


def is_in_viewport(page, selector):
    viewport_width, viewport_height = page.evaluate("[innerWidth, innerHeight]")
    boxes = get_boxes(page, selector)
    return bool(boxes) and all(
        -1 < box["left"] < box["right"] < viewport_width + 1
        and -1 < box["top"] < box["bottom"] < viewport_height + 1
        for box in boxes
    )


def wait_for_next_frame(page):
    page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(() => done())))")


def drag_pointer(page, start_point, *path, button="left"):
    page.mouse.move(*start_point)
    page.mouse.down(button=button)
    for point in path:
        page.mouse.move(*point)
    page.mouse.up(button=button)
    wait_for_next_frame(page)


def click_element(page, selector):
    evaluate_one(page, selector, "it.scrollIntoView({block: 'nearest'})")
    drag_pointer(page, get_centre(page, selector))


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    wait_for_next_frame(page)

"""Helpers that render a film and decode its frames."""

from dataclasses import replace

import av
import numpy as np

from why_sigmoid.video.pipeline.film_files import write_film_files


def decode_frames(path):
    with av.open(str(path)) as container:
        yield from container.decode(video=0)


def convert_to_rgb(frame):
    return frame.to_ndarray(format="rgb24", src_colorspace="itu709").astype(int)


def hash_frames(path):
    """Return a hash of each decoded frame of the video at `path`."""
    return [
        hash(np.ascontiguousarray(frame.to_ndarray()).tobytes()) for frame in decode_frames(path)
    ]


def render_chapter(context, directory, chapter="question", quality="l", use_cache=True):
    if chapter:
        lesson_config = context.lesson.config.model_copy(update={"chapters": (chapter,)})
        context = replace(context, lesson=replace(context.lesson, config=lesson_config))
    return write_film_files(replace(context, use_cache=use_cache), directory, quality)

from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageSequence

from why_sigmoid.exports.gifs import FINAL_HOLD_SECONDS, MAX_HOLD_SECONDS, write_loop
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.video.codec.gif import GifOptions, write_gif
from why_sigmoid.video.codec.h264 import ShotEncoder, VideoFormat
from why_sigmoid.video.codec.mp4 import write_mp4
from why_sigmoid.video.codec.yuv import YuvFrameBuffer

WIDTH, HEIGHT = 320, 180
ORANGE, GREEN, WHITE = (255, 160, 64), (79, 217, 166), (255, 255, 255)


def write_test_film(directory, frame_rate, shots):
    video_format = VideoFormat(WIDTH, HEIGHT, Fraction(frame_rate))
    encoder, yuv_buffer, frames = ShotEncoder(video_format), YuvFrameBuffer(WIDTH, HEIGHT), []
    for colours, frame_count in shots:
        pixels = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
        pixels[:144, :, :3] = colours
        yuv_buffer.update_pixels(pixels, [(0, 0, WIDTH, HEIGHT)])
        encoder.encode_frame(yuv_buffer.frame, repeat_count=frame_count)
        frames += [
            (packet, index == 0)
            for index, packet in enumerate(encoder.finish_shot(yuv_buffer.frame)[:-1])
        ]
    write_mp4(directory / "film.mp4", video_format, frames, len(frames), Timeline(""))
    return directory / "film.mp4"


def measure_colour_duration(colour, gif_path):
    with Image.open(gif_path) as image:
        assert image.info["loop"] == 0
        return sum(
            frame.info["duration"] / 1000
            for frame in ImageSequence.Iterator(image)
            if frame.convert("RGB").getpixel((20, 20)) == pytest.approx(colour, abs=4)
        )


@pytest.mark.parametrize("frame_rate", [15, 30, 60])
def test_full_film_gif_preserves_colours_and_timing(tmp_path, frame_rate):
    write_gif(
        write_test_film(tmp_path, frame_rate, [(ORANGE, 3 * frame_rate), (GREEN, 2 * frame_rate)]),
        tmp_path / "a.gif",
    )
    assert measure_colour_duration(ORANGE, tmp_path / "a.gif") == pytest.approx(3)
    assert measure_colour_duration(GREEN, tmp_path / "a.gif") == pytest.approx(2)


def test_loop_trims_to_excerpt_shortens_holds_and_crops_captions(tmp_path):
    film_path = write_test_film(
        tmp_path, 15, [(WHITE, 31), (ORANGE, 300), (GREEN, 300), (WHITE, 30)]
    )
    gif_path = tmp_path / "a.gif"
    write_loop(film_path, GifOptions(31 / 15, 631 / 15, height_fraction=0.75), gif_path)
    colour_durations = [
        measure_colour_duration(colour, gif_path) for colour in (WHITE, ORANGE, GREEN)
    ]
    assert colour_durations == pytest.approx([0, MAX_HOLD_SECONDS, FINAL_HOLD_SECONDS])
    with Image.open(gif_path) as image:
        assert image.size == (WIDTH, 0.75 * HEIGHT)


def test_loop_is_downscaled_to_fit_max_bytes(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (12, 144, WIDTH, 3))
    film_path = write_test_film(tmp_path, 15, [(colours, 1) for colours in noise])
    write_loop(film_path, GifOptions(), tmp_path / "free.gif")
    write_loop(film_path, GifOptions(), tmp_path / "bound.gif", max_bytes=60_000)
    assert (tmp_path / "bound.gif").stat().st_size < 60_000 < (tmp_path / "free.gif").stat().st_size

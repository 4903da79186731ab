"""Format and decoded content of a rendered MP4 and its subtitle files."""

from dataclasses import replace
from itertools import pairwise

import av
import numpy as np
import pytest
import srt
import statsmodels.api as sm
from PIL import ImageColor

from benchmarks.quality import measure_quality
from tests.support.scene_capture import build_context
from tests.support.video_files import convert_to_rgb, decode_frames
from why_sigmoid.style.themes import THEMES
from why_sigmoid.video.pipeline.film_files import render_film
from why_sigmoid.video.pipeline.worker_pool import WorkerPool

BEATS = ["threshold.boundary", *(f"outlier.{b}" for b in ("stretch", "arrive", "refit", "jump"))]


@pytest.fixture(scope="module")
def rendered_film(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    with WorkerPool() as pool:
        return path, render_film(
            replace(build_context(beats=BEATS), use_cache=False), path, "m", pool
        ).timeline


def decode_last_beat_frame(rendered_film, key):
    path, timeline = rendered_film
    end_seconds = next(beat.end for beat in timeline.beats if beat.key == key)
    return convert_to_rgb(
        next(frame for frame in decode_frames(path) if frame.time > end_seconds - 0.1)
    )


def test_mp4_has_bt709_h264_chapters_and_faststart(rendered_film):
    path, timeline = rendered_film
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            1280,
            720,
        )
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (
            1,
            1,
            1,
            1,
        )
        chapter_marks = [
            (
                chapter_mark["metadata"]["title"],
                float(chapter_mark["start"] * chapter_mark["time_base"]),
            )
            for chapter_mark in container.chapters()
        ]
        assert chapter_marks == [
            (chapter.title, pytest.approx(chapter.start, abs=1e-3)) for chapter in timeline.chapters
        ]
        frame_indexes = [
            packet.pts * packet.time_base * 30 for packet in container.demux(stream) if packet.size
        ]
    assert frame_indexes == list(range(round(30 * timeline.beats[-1].end)))
    file_bytes = path.read_bytes()
    assert file_bytes.index(b"moov") < file_bytes.index(b"colrnclx") < file_bytes.index(b"mdat")


def test_subtitle_files_contain_every_sentence(rendered_film):
    path, timeline = rendered_film
    cues = list(srt.parse(path.with_suffix(".srt").read_text(encoding="utf-8")))
    assert (
        " ".join(cue.content for cue in cues).split()
        == " ".join(beat.sentence for beat in timeline.beats).split()
    )
    assert all(previous_cue.end <= next_cue.start for previous_cue, next_cue in pairwise(cues))
    assert path.with_suffix(".vtt").read_text(encoding="utf-8").count(" --> ") == len(cues)


def test_seeking_matches_strict_sequential_decoding(rendered_film):
    path, _ = rendered_film
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.codec_context.options = {"err_detect": "explode+bitstream+buffer"}
        expected_frames = {
            index: frame.to_ndarray()
            for index, frame in enumerate(container.decode(stream))
            if index % 173 == 0
        }
        for index in sorted(expected_frames, reverse=True):
            container.seek(int(index / 30 / stream.time_base), stream=stream)
            frame = next(
                frame for frame in container.decode(stream) if round(30 * frame.time) == index
            )
            assert np.array_equal(frame.to_ndarray(), expected_frames[index])


def test_decoded_colours_match_theme(rendered_film):
    pixels = decode_last_beat_frame(rendered_film, "outlier.jump")
    class_colour = np.array(ImageColor.getrgb(THEMES["dark"].classes[1]))
    assert np.abs(pixels - class_colour).max(axis=2).min() <= 3
    assert np.abs(pixels[5, 5] - ImageColor.getrgb(THEMES["dark"].background)).max() <= 3


def test_boundary_pixel_column_matches_ols_fit(rendered_film):
    income, defaulted = [25, 32, 45, 60, 75, 85, 95, 110], [1, 1, 1, 0, 0, 0, 0, 0]

    def find_run_centres(mask):
        columns = np.flatnonzero(mask)
        return [run.mean() for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)]

    for key, x, y in (
        ("outlier.arrive", income, defaulted),
        ("outlier.jump", [*income, 500], [*defaulted, 0]),
    ):
        pixels = decode_last_beat_frame(rendered_film, key)
        # The x ticks ($0 to $500k) are below the chart; the boundary is the long vertical line.
        tick_columns = find_run_centres(pixels[569:572].mean(axis=(0, 2)) > 60)
        assert len(tick_columns) == 6
        (boundary_column,) = find_run_centres(
            (pixels[170:460, :, :2].min(axis=2) > 150).mean(axis=0) > 0.8
        )
        intercept, slope = sm.OLS(y, sm.add_constant(x)).fit().params
        expected_column = np.polyval(
            np.polyfit(range(0, 501, 100), tick_columns, 1), (0.5 - intercept) / slope
        )
        assert boundary_column == pytest.approx(expected_column, abs=1)


def test_psnr_and_size_meet_targets(rendered_film):
    quality = measure_quality(rendered_film[0], build_context(beats=BEATS))
    assert quality.min_psnr >= 45
    assert quality.moving_fraction >= 1 / 3
    assert quality.megabytes_per_minute < 6

"""The scene authoring interface: beats, chapters and films."""

from itertools import pairwise

import numpy as np
import pytest
from manim import RIGHT, Dot, Rectangle, Square, config

from analysis.errors import InputError
from tests.support.scene_capture import build_context
from tests.support.video_files import convert_to_rgb, decode_frames
from why_sigmoid.video.codec import h264
from why_sigmoid.video.manim_config import use_default_config
from why_sigmoid.video.pipeline import worker_pool
from why_sigmoid.video.pipeline.dry_run import dry_run_film
from why_sigmoid.video.pipeline.render_pipeline import encode_film
from why_sigmoid.video.scene import NarratedFilm, NarratedScene, beat

BEAT_KEYS = [key for key in build_context().script.sentences if key.startswith("outlier.")][:3]


class SteppingScene(NarratedScene):
    """Moves a square right by `steps`, one step in each of three scripted beats."""

    name = "outlier"
    steps = 1, 1, 1

    def construct(self):
        square = Square(fill_opacity=1)
        self.add(square)
        for key, step in zip(BEAT_KEYS, self.steps, strict=True):
            play_step = beat(key.partition(".")[2])(
                lambda scene, x: scene.play(square.animate.shift(x * RIGHT))
            )
            play_step(self, step)


def create_scene_class(construct, name="Own", **attributes):
    return type(name, (NarratedScene,), {"construct": construct, **attributes})


def create_say_construct(text, seconds=1, mobject_class=Square):
    def construct(scene):
        scene.add(mobject_class())
        with scene.say(text):
            scene.wait(seconds)

    return construct


def render_and_decode(scene_class, path, context=None):
    with (
        use_default_config("l", pixel_size=(320, 180), use_cache=False),
        worker_pool.WorkerPool() as pool,
    ):
        encoded_film = encode_film(scene_class, context or build_context(), pool)
    encoded_film.write_file(path)
    return encoded_film.timeline, np.array([convert_to_rgb(frame) for frame in decode_frames(path)])


def test_beat_duration_covers_plays_hold_and_reading_time():
    (long_play_beat,) = dry_run_film(
        build_context(), scene_class=create_scene_class(create_say_construct("Short.", 4.01))
    ).beats
    assert long_play_beat.end == pytest.approx(4 + 1.2 + 1 / 15)
    text = "It ends at {new_boundary}, " + "and there it stays " * 6
    (long_text_beat,) = dry_run_film(
        build_context(), scene_class=create_scene_class(create_say_construct(text))
    ).beats
    assert long_text_beat.key == "own.say-1" and long_text_beat.sentence.startswith(
        "It ends at −$6.6k, and"
    )
    assert (
        long_text_beat.end >= len(long_text_beat.sentence) / 17
        and long_text_beat.cues[-1].end == long_text_beat.end
    )


def test_unknown_beat_or_fact_raises_input_error():
    with pytest.raises(InputError, match=r"Did you mean 'outlier\.jump'"):
        dry_run_film(
            build_context(),
            scene_class=type("Misspelt", (SteppingScene,), {"construct": beat("jumb")(id)}),
        )
    with pytest.raises(InputError, match="Did you mean 'new_boundary'"):
        dry_run_film(
            build_context(), scene_class=create_scene_class(create_say_construct("{new_boundry}"))
        )


def test_skipped_beat_runs_and_is_replaced_by_dissolve(tmp_path):
    timeline, video_frames = render_and_decode(
        SteppingScene, tmp_path / "film.mp4", build_context(skip=[BEAT_KEYS[1]])
    )
    first_beat, last_beat = timeline.beats
    assert (first_beat.key, last_beat.key) == (BEAT_KEYS[0], BEAT_KEYS[2])
    assert last_beat.start - first_beat.end == pytest.approx(0.6) and len(video_frames) == round(
        15 * last_beat.end
    )
    # The square's left half, before the skipped move: 0.5 units right of the middle.
    pixel_values = video_frames[
        round(15 * first_beat.end) - 1 : round(15 * last_beat.start) + 1, 90, 171, 0
    ]
    assert pixel_values[0] > 240 and pixel_values[-1] < 30
    assert all(
        -3 <= previous_value - current_value < 50
        for previous_value, current_value in pairwise(pixel_values)
    )


def test_skipped_beat_without_visible_change_adds_no_dissolve():
    scene_class = type("Still", (SteppingScene,), {"steps": (1, 0, 1)})
    first_beat, last_beat = dry_run_film(
        build_context(skip=[BEAT_KEYS[1]]), scene_class=scene_class
    ).beats
    assert first_beat.end == last_beat.start


def test_film_selects_orders_and_numbers_chapters():
    class FourChapterFilm(NarratedFilm):
        chapters = (
            create_scene_class(create_say_construct("A."), "A"),
            create_scene_class(create_say_construct("B."), "B", number=9),
            create_scene_class(create_say_construct("C.", mobject_class=Dot), "C"),
            SteppingScene,
        )

    def list_chapters(**overrides):
        return [
            (chapter.name, chapter.number)
            for chapter in dry_run_film(
                build_context(**overrides), scene_class=FourChapterFilm
            ).chapters
        ]

    assert list_chapters() == [("a", 1), ("b", 9), ("c", 2), ("outlier", 3)]
    assert list_chapters(chapters=["c", "a"]) == [("c", 2), ("a", 1)]
    outlier_beat_keys = [
        key for key in build_context().script.sentences if key.startswith("outlier.")
    ]
    assert list_chapters(skip=outlier_beat_keys) == list_chapters()[:3]
    first_chapter, second_chapter, third_chapter, _ = dry_run_film(
        build_context(), scene_class=FourChapterFilm
    ).chapters
    assert (
        second_chapter.start - first_chapter.end,
        third_chapter.start - second_chapter.end,
    ) == pytest.approx((0, 0.6))
    with pytest.raises(InputError, match="Did you mean 'outlier'"):
        list_chapters(chapters=["outleir"])


@pytest.mark.parametrize("size", [(640, 360), (480, 360), (360, 360), (360, 640)])
def test_scene_fills_frame_and_captions_cover_band(size):
    def construct(scene):
        assert min(config.frame_width, config.frame_height) == 8
        dimensions = {"width": config.frame_width, "height": config.frame_height}
        scene.add(Rectangle("#FF0000", **dimensions, fill_opacity=1, stroke_width=0, z_index=99))
        with scene.say("Here are some words, and enough of them to take two lines."):
            pass
        assert len(scene.mobjects) == 2, "the rectangle, and what Manim adds for a wait"

    def check_still(scene):
        still_pixels, caption_band = (
            np.asarray(scene.renderer.render_still(scene)),
            scene.frame.caption_band,
        )
        top, bottom = (round(size[1] / 2 - 45 * y) for y in (caption_band.top, caption_band.bottom))
        assert (still_pixels[: top - 1] == (255, 0, 0)).all()
        rows, columns = np.nonzero(still_pixels[top + 1 :, :, 1] > 128)
        assert rows.max() + top <= bottom and rows.max() - rows.min() > 24
        assert (columns.min() + columns.max()) / 2 == pytest.approx(size[0] / 2, abs=2)

    assert dry_run_film(
        build_context(), check_still, scene_class=create_scene_class(construct), pixel_size=size
    ).beats


def test_unknown_slice_header_falls_back_to_full_frames(tmp_path, monkeypatch, capsys):
    _, expected = render_and_decode(SteppingScene, tmp_path / "spliced.mp4")
    assert h264.ShotEncoder(
        video_format := h264.VideoFormat(320, 180, h264.Fraction(15))
    )._can_splice
    assert "slower" not in capsys.readouterr().err
    # More reference frames widen the `frame_num` field.
    monkeypatch.setattr(h264, "SPLICING_PARAMETERS", h264.SPLICING_PARAMETERS + ":ref=16")
    monkeypatch.setattr(h264, "_encode_skip_slice", h264._encode_skip_slice.__wrapped__)
    assert not h264.ShotEncoder(video_format)._can_splice
    _, video_frames = render_and_decode(SteppingScene, tmp_path / "plain.mp4")
    assert "Encoding every frame in full" in capsys.readouterr().err
    assert np.abs(video_frames - expected).mean(axis=(1, 2, 3)).max() < 1

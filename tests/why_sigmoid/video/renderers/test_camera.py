"""A chapter's camera: movement, unsupported classes, background colour and transparency."""

import numpy as np
import pytest
from manim import (
    BLUE,
    RED,
    RIGHT,
    UP,
    WHITE,
    Circle,
    ImageMobject,
    MovingCameraScene,
    Square,
    ThreeDScene,
    ZoomedScene,
    config,
)
from PIL import Image

from analysis.errors import InputError
from scenes.stage.chapter import Chapter
from tests.support.scene_capture import build_context
from tests.support.video_files import convert_to_rgb, decode_frames
from tests.why_sigmoid.video.renderers.test_canvas import PIXEL_TOLERANCE
from why_sigmoid.video.background import apply_configured_background
from why_sigmoid.video.manim_config import use_default_config
from why_sigmoid.video.pipeline.dry_run import dry_run_film
from why_sigmoid.video.pipeline.render_pipeline import encode_film
from why_sigmoid.video.pipeline.scene_loading import load_film_class
from why_sigmoid.video.pipeline.worker_pool import WorkerPool
from why_sigmoid.video.renderers.pdf_pages import PdfPageWriter
from why_sigmoid.video.scene import NarratedScene

SIZE, FRAME_RATE = (320, 180), 8


class ChartChapter(Chapter):
    def set_the_stage(self):
        self.add(*self.stage.scenery, self.stage.line, self.stage.boundary)

    def tell(self):
        with self.say("Here is the chart."):
            self.wait(0.25)


def collect_beat_results(scene_class, inspect_scene, pixel_size=SIZE):
    results = []
    dry_run_film(
        build_context(),
        lambda scene: results.append(inspect_scene(scene)),
        scene_class=scene_class,
        pixel_size=pixel_size,
    )
    return results


def render_still(scene):
    return np.asarray(scene.renderer.render_still(scene), int)


@pytest.mark.parametrize("pixel_size", [SIZE, SIZE[::-1]])
@pytest.mark.parametrize("base_order", [1, -1])
def test_zoom_matches_stock_camera_and_caption_is_fixed(base_order, pixel_size):
    class Zoom(*(NarratedScene, MovingCameraScene)[::base_order]):
        def construct(self):
            image = ImageMobject(np.full((4, 4, 4), 255, np.uint8)).set(height=0.5)
            self.add(Square(3, color=RED, fill_opacity=1), Circle(color=BLUE), image)
            for scale_factor in 1, 0.3:
                with self.say("Look closer."):
                    self.play(self.camera.frame.animate.scale(scale_factor).shift(0.2 * UP))

    def render_both_stills(scene):
        still, stock_camera = render_still(scene), type(scene.camera)()
        stock_camera.frame.replace(scene.camera.frame)
        stock_camera.capture_mobjects(scene.mobjects)
        band_row = round((0.5 - scene.frame.caption_band.top / scene.frame.height) * len(still))
        error = np.abs(still - stock_camera.pixel_array[..., :3])[: band_row - 1].max()
        return error, still[: band_row - 1], still[band_row + 1 :]

    errors, pictures, captions = zip(
        *collect_beat_results(Zoom, render_both_stills, pixel_size), strict=True
    )
    assert max(errors) <= PIXEL_TOLERANCE and np.abs(pictures[0] - pictures[1]).mean() > 20
    assert np.array_equal(*captions) and captions[0].max() > 128


def test_camera_position_is_encoded_and_part_of_cache_key(tmp_path, encoded_shots, capsys):
    def measure_square_edges(offset):
        class AnimatedZoom(NarratedScene, MovingCameraScene):
            def construct(self):
                self.add(Square(2, fill_opacity=1, stroke_width=0))
                self.camera.frame.shift(offset * RIGHT)
                self.wait(0.25)
                self.play(self.camera.frame.animate.scale(0.5), run_time=0.5)
                self.remove(self.camera.frame)
                self.wait(0.25)

        class StaticPan(NarratedScene, MovingCameraScene):
            def construct(self):
                self.add(Square(2, fill_opacity=1, stroke_width=0))
                self.camera.frame.shift(offset * RIGHT)
                self.wait(0.25)

        edges = []
        for scene_class in AnimatedZoom, StaticPan:
            with use_default_config(pixel_size=SIZE, frame_rate=FRAME_RATE), WorkerPool() as pool:
                film = encode_film(scene_class, build_context(captions="none"), pool)
            film.write_file(tmp_path / "film.mp4")
            *_, last_frame = decode_frames(tmp_path / "film.mp4")
            edges.append((convert_to_rgb(last_frame)[SIZE[1] // 2, :, 0] > 128).argmax())
        return edges

    for offset, encoded_count in (0, 2), (1, 4), (0, 4):
        expected = [160 - (1 + offset) * pixels_per_unit for pixels_per_unit in (45, 22.5)]
        assert measure_square_edges(offset) == pytest.approx(expected, abs=1)
        assert len(encoded_shots) == encoded_count
    assert "builds on the last" not in capsys.readouterr().err


def test_pdf_page_follows_camera_and_omits_cropped_text():
    class Zoom(ChartChapter, MovingCameraScene):
        def tell(self):
            super().tell()
            with self.say("Look closer."):
                self.play(self.camera.frame.animate.scale(0.5))

    def extract_lines(scene):
        page_writer = PdfPageWriter(scene.frame, 67.5)
        lines = page_writer.add_page(scene)["lines"]
        caption_rect = page_writer.to_page_rect(scene.frame.caption_band)
        return {line["words"]: line for line in lines}, caption_rect

    (lines, caption_rect), (zoomed_lines, zoomed_rect) = collect_beat_results(Zoom, extract_lines)
    assert zoomed_rect == caption_rect and 0 < len(zoomed_lines) < len(lines)
    page_centre = np.array([480, 270])
    for text, line in zoomed_lines.items():
        assert line["size"] == pytest.approx(2 * lines[text]["size"])
        assert line["middle"] - page_centre == pytest.approx(
            2 * (lines[text]["middle"] - page_centre)
        )


@pytest.mark.parametrize("base_class", [ThreeDScene, ZoomedScene])
def test_other_cameras_are_refused(base_class):
    with pytest.raises(InputError, match="only the cameras of Scene and MovingCameraScene"):
        collect_beat_results(type("Custom", (ChartChapter, base_class), {}), id)


def create_recoloured_class(base_class, colour):
    def set_background(scene):
        scene.camera.background_color = colour

    def play_beat(scene):
        with scene.say("A sentence."):
            scene.wait(0.25)

    method_name = "tell" if issubclass(base_class, Chapter) else "construct"
    return type("Recoloured", (base_class,), {"setup": set_background, method_name: play_beat})


@pytest.mark.parametrize("base_class", [NarratedScene, Chapter])
def test_illegible_camera_background_is_refused(base_class):
    with pytest.raises(InputError, match='theme = "light"'):
        collect_beat_results(create_recoloured_class(base_class, WHITE), id)


def test_legible_camera_background_is_drawn_without_chart():
    (still,) = collect_beat_results(create_recoloured_class(NarratedScene, "#202040"), render_still)
    assert still[0, 0].tolist() == still[-1, 0].tolist() == [0x20, 0x20, 0x40]


def test_configured_background_is_applied_if_legible():
    with use_default_config():
        context = build_context()
        assert apply_configured_background(context) is context
        config.background_color = WHITE
        light_context = apply_configured_background(build_context(theme="light"))
        assert light_context.brand.colours.background == "#FFFFFF"
        with pytest.raises(InputError, match='theme = "light"'):
            apply_configured_background(context)


def test_scene_file_that_configures_background_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [])
    path = tmp_path / "white.py"
    path.write_text("from manim import config\nconfig.background_color = '#FFFFFF'\n", "utf-8")
    with use_default_config(), pytest.raises(InputError, match='theme = "light"'):
        load_film_class(build_context(scene=f"{path}:Scene"))


def test_transparent_still_has_no_opaque_background_and_composites_to_opaque_still(tmp_path):
    def render_png(is_transparent):
        with use_default_config(pixel_size=(640, 360)):
            config.transparent, config.save_last_frame = is_transparent, True
            scene = ChartChapter(context=build_context())
            scene.render()
            with Image.open(scene.renderer.file_writer.image_file_path) as image:
                return image.convert("RGBA")

    opaque_image, transparent_image = render_png(False), render_png(True)
    opaque_pixels, background = np.asarray(opaque_image, int), opaque_image.getpixel((0, 0))
    is_background = (opaque_pixels == background).all(axis=2)
    assert is_background.mean() > 0.5 and np.asarray(transparent_image)[is_background, 3].max() <= 8
    composite = Image.alpha_composite(Image.new("RGBA", (640, 360), background), transparent_image)
    assert np.abs(opaque_pixels - composite).max() <= PIXEL_TOLERANCE

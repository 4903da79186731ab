import os
import re
import shutil
import tomllib

import av
import numpy as np
import pptx
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageColor

import why_sigmoid
from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from assets import ASSETS_DIRECTORY
from tests.support import browser, pdfs
from why_sigmoid.context import RenderContext
from why_sigmoid.scaffolding.lesson_file import write_lesson_file
from why_sigmoid.style.brand import get_colours_by_role
from why_sigmoid.style.frame import compute_resolution
from why_sigmoid.style.themes import THEMES
from why_sigmoid.style.typefaces import FONT_DIRECTORY, use_typeface
from why_sigmoid.style.typesetting import typeset_text
from why_sigmoid.video.pipeline.cache_keys import CacheKeys
from why_sigmoid.video.pipeline.dry_run import dry_run_film

MAGENTA = 255, 0, 255
LOGO_SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 300"><!-- private-note -->
<rect x="100" y="100" width="600" height="100" fill="#FF00FF"/></svg>"""
BYLINE = "Statistics <b>101</b> #1 *a*"


def create_production(theme="dark", **brand):
    return RenderContext(load_lesson("loans", {"brand": brand}), theme)


def get_error_message(theme="dark", **brand):
    with pytest.raises(InputError) as error_info:
        create_production(theme, **brand).brand  # noqa: B018
    return str(error_info.value)


def compute_reference_contrast(first_colour, second_colour):
    """Return the WCAG 2 contrast ratio of `first_colour` and `second_colour`."""

    def compute_luminance(colour):
        srgb_channels = np.array(ImageColor.getrgb(colour)) / 255
        linear_channels = np.where(
            srgb_channels <= 0.04045,
            srgb_channels / 12.92,
            ((srgb_channels + 0.055) / 1.055) ** 2.4,
        )
        return linear_channels @ [0.2126, 0.7152, 0.0722]

    min_luminance, max_luminance = sorted(map(compute_luminance, (first_colour, second_colour)))
    return (max_luminance + 0.05) / (min_luminance + 0.05)


def write_renamed_font(path, source="FiraSans-Black.ttf"):
    font = TTFont(FONT_DIRECTORY / source)
    for record in font["name"].names:
        if record.nameID in (1, 4, 6, 16):
            record.string = "OwnFace"
    font.save(path)
    return path


def find_magenta_pixels(image):
    return (np.abs(np.asarray(image, int) - MAGENTA) < 40).all(axis=2)


@pytest.fixture(scope="module")
def brand_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("private-brand")
    (directory / "private-logo.svg").write_text(LOGO_SVG, "utf-8")
    write_renamed_font(directory / "private-font.ttf")
    return directory


@pytest.fixture(scope="module")
def branded_pack(brand_directory):
    """A pack from a lesson file outside the working directory, with a colour set from Python."""
    shutil.copy(ASSETS_DIRECTORY / "lessons/loans.csv", brand_directory)
    brand = f'[brand]\nlogo = "private-logo.svg"\nfont = "private-font.ttf"\nbyline = "{BYLINE}"'
    (brand_directory / "lesson.toml").write_text(
        f"{(ASSETS_DIRECTORY / 'lessons/loans.toml').read_text('utf-8')}\n{brand}", "utf-8"
    )
    return why_sigmoid.pack(
        brand_directory / "lesson.toml",
        output=brand_directory / "pack",
        answers=brand_directory / "answers.pdf",
        quality="l",
        aspect="9:16",
        beats=["question.opening", "sigmoid.floor"],
        brand={"background": "#102040"},
    )


@pytest.mark.parametrize(
    ("theme", "role", "colour", "min_contrast"),
    [
        ("dark", "line", "#8C1515", 4.5),
        ("dark", "wall", "#003262", 3),
        ("light", "positive", "#FFCB05", 4.5),
        ("light", "muted", "#777", 4.5),
    ],
)
def test_low_contrast_colour_is_rejected_with_nearest_passing_colour(
    theme, role, colour, min_contrast
):
    message = get_error_message(theme, **{role: colour})
    suggested_colour = re.search(r"passes is (#\w{6})", message)[1]
    assert f"brand.{role}:" in message
    assert (
        min_contrast
        <= compute_reference_contrast(suggested_colour, THEMES[theme].background)
        < 1.03 * min_contrast
    )
    hues = [
        Image.new("RGB", (1, 1), hex_colour).convert("HSV").getpixel((0, 0))
        for hex_colour in (colour, suggested_colour)
    ]
    assert hues[0][1] == 0 or abs((hues[0][0] - hues[1][0] + 128) % 256 - 128) < 10
    assert (
        get_colours_by_role(create_production(theme, **{role: suggested_colour}).brand.colours)[
            role
        ]
        == suggested_colour
    )


def test_contrast_uses_overridden_background():
    assert (
        create_production("light", line="#767676", background="#FFFFFF").brand.colours.line
        == "#767676"
    )
    assert "4.47:1" in get_error_message("light", line="#777777", background="#FFFFFF")
    assert "brand.line" in get_error_message("light", line="#767676")


def test_background_must_contrast_with_theme_colours():
    suggested_colour = re.search(r"passes is (#\w{6})", get_error_message(background="#8C1515"))[1]
    colours = create_production(background=suggested_colour).brand.colours
    assert (
        min(
            compute_reference_contrast(theme_colour, suggested_colour)
            for theme_colour in get_colours_by_role(colours).values()
        )
        >= 4.5
    )
    assert compute_reference_contrast(colours.muted, colours.caption_background) >= 4.5


def test_init_lists_default_brand_values(tmp_path):
    text = write_lesson_file(load_lesson("loans"), "loans", tmp_path / "a.toml").read_text("utf-8")
    lines = text.partition("[brand]")[2].partition("\n[")[0]
    brand_defaults = tomllib.loads("\n".join(re.findall(r'(?m)^# (\w+ = "[^"]*")', lines)))
    assert {"font", "background", "line", "positive"} < brand_defaults.keys()
    assert create_production(**brand_defaults).brand == create_production().brand


@pytest.mark.parametrize(
    ("key", "name", "content", "expected_message"),
    [
        ("logo", "absent.svg", None, "No such file"),
        ("logo", "a.jpg", b"", "an SVG or a PNG"),
        ("logo", "a.png", b"words", "not a whole PNG"),
        ("logo", "a.png", b"\x89PNG" + b"\x7f" * 30, "pixels"),
        ("logo", "a.svg", b"<svg", "cannot be drawn"),
        ("logo", "a.svg", b" " * 5_000_001, "at most"),
        ("logo", "a.svg", LOGO_SVG.replace("#FF00FF", "none").encode(), "blank"),
        ("font", "absent.ttf", None, "No such file"),
        ("font", "a.woff2", b"wOF2", "TTF or OTF"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_invalid_file_error_names_key_and_file(key, name, content, expected_message, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert re.search(
        f"brand.{key}: .*{name}: .*{expected_message}",
        get_error_message(**{key: str(tmp_path / name)}),
    )


@pytest.mark.parametrize(
    ("brand", "expected_message"),
    [
        ({"font": "Libertinus Serf"}, "Did you mean 'Libertinus Serif'"),
        ({"line": "red"}, "'red' is not a colour"),
        ({"logo": 3}, "expected a path, not 3"),
        ({"byline": "a" * 101}, "at most 100"),
        ({"lin": "#FFF"}, "Did you mean 'line'"),
    ],
)
def test_invalid_value_error_states_the_cause(brand, expected_message):
    assert expected_message in get_error_message(**brand)


def test_file_edit_changes_cache_keys_despite_equal_size_and_mtime(tmp_path):
    logo_path, font_path = tmp_path / "logo.svg", write_renamed_font(tmp_path / "font.ttf")
    logo_path.write_text(LOGO_SVG, "utf-8")

    def compute_keys():
        for file in logo_path, font_path:
            os.utime(file, (0, 0))
        cache_keys = CacheKeys(create_production(logo=logo_path, font=font_path))
        return {cache_keys.compute_film_key(), cache_keys.compute_chapter_key(object)}

    original_keys = compute_keys()
    assert compute_keys() == original_keys
    logo_path.write_text(LOGO_SVG.replace("FF00FF", "FF00FE"), "utf-8")
    keys_after_edit = compute_keys()
    font_path.write_bytes(
        font_path.read_bytes().replace("OwnFace".encode("utf-16-be"), "OwnFact".encode("utf-16-be"))
    )
    assert len(original_keys | keys_after_edit | compute_keys()) == 6


def test_typesetting_uses_active_typeface(brand_directory):
    def measure_width(font):
        with use_typeface(create_production(font=font).brand.typeface):
            return typeset_text("m").width

    for font, file in (
        (None, "FiraSans-Regular.ttf"),
        (brand_directory / "private-font.ttf", "FiraSans-Black.ttf"),
    ):
        face = TTFont(FONT_DIRECTORY / file)
        assert measure_width(font) == pytest.approx(face["hmtx"]["m"][0] / face["head"].unitsPerEm)
    assert measure_width("libertinus serif") != measure_width(None)


@pytest.mark.parametrize(("background", "backdrop_value"), [("#0F131B", 255), ("#FFFFFF", None)])
def test_logo_is_cropped_and_gets_backdrop_only_at_low_contrast(
    background, backdrop_value, tmp_path
):
    ring_pixels = np.zeros((200, 200, 4), np.uint8)
    ring_pixels[50:90, 20:100], ring_pixels[60:80, 30:90] = (10, 20, 60, 255), 0
    Image.fromarray(ring_pixels).save(tmp_path / "logo.png")
    image = create_production(logo=tmp_path / "logo.png").brand.logo.render_image(
        background, 500, 50
    )
    centre_pixel = image.getpixel((image.width // 2, 25))
    assert image.height in (49, 50)
    assert image.width == pytest.approx(89 if backdrop_value else 100, abs=4)
    assert centre_pixel == (backdrop_value or 0,) * 4


@pytest.mark.parametrize("aspect", ["16:9", "1:1", "9:16"])
def test_logo_has_fixed_position_and_clear_margin(aspect, brand_directory):
    brand = {"logo": brand_directory / "private-logo.svg", "byline": "A long byline " * 7}
    lesson_overrides = {
        "brand": brand,
        "title": "A title that runs on " * 9,
        "chapters": ["question"],
    }
    logo_boxes = set()

    def check_frame(scene):
        image = np.asarray(scene.renderer.render_still(scene))
        rows, columns = np.nonzero(find_magenta_pixels(image))
        top, bottom, left, right = rows.min(), rows.max(), columns.min(), columns.max()
        logo_boxes.add((top, bottom, left, right))
        is_other_content = (image != image[0, 0]).any(axis=2)
        is_other_content[top - 1 : bottom + 2, left - 1 : right + 2] = False
        assert not is_other_content[top - 4 : bottom + 4, left - 8 : right + 8].any()

    dry_run_film(
        RenderContext(load_lesson("loans", lesson_overrides)),
        check_frame,
        check_frame,
        1,
        pixel_size=compute_resolution(360, aspect),
    )
    ((top, _, left, right),) = logo_boxes
    width, height = compute_resolution(360, aspect)
    assert top >= (0.1 if aspect == "9:16" else 0.03) * height
    assert 0.7 * width < left < right < 0.97 * width


def test_brand_applies_to_film_and_pdfs(branded_pack):
    with av.open(branded_pack / "film.mp4") as film:
        frame = next(film.decode(video=0)).to_image()
    slides_path, handout_path = branded_pack / "slides.pdf", branded_pack / "handout.pdf"
    assert find_magenta_pixels(pdfs.render_page(slides_path, 1, 854)).sum() > 100
    for image in frame, pdfs.render_page(slides_path, 2, 854):
        assert image.getpixel((4, 4)) == pytest.approx((0x10, 0x20, 0x40), abs=3)
        assert find_magenta_pixels(image)[:130].sum() > 1000
    assert find_magenta_pixels(pdfs.render_page(handout_path, 2, 400))[:50].sum() > 100
    for path in slides_path, handout_path, branded_pack.with_name("answers.pdf"):
        assert BYLINE in pdfs.read_page_texts(path)[0]
        assert b"OwnFace" in pdfs.run_poppler("pdffonts", path)
        assert pdfs.count_bitmaps(path) == 0
    contents = [file.read_bytes() for file in branded_pack.rglob("*") if file.is_file()]
    assert not any(b"private-" in content for content in contents)


def test_brand_applies_to_page(branded_pack, open_in_chromium):
    page = open_in_chromium(branded_pack)
    assert browser.get_text(page, "#byline") == BYLINE
    assert browser.evaluate_one(
        page, "#logo", "it.naturalWidth / it.naturalHeight"
    ) == pytest.approx(6, 0.03)
    assert (
        browser.evaluate_one(page, "body", "getComputedStyle(it).backgroundColor")
        == "rgb(16, 32, 64)"
    )
    loaded_families = "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"
    assert "OwnFace" in page.evaluate(loaded_families)


def test_deck_gifs_and_posters_use_film_aspect_ratio(branded_pack):
    deck = pptx.Presentation(branded_pack / "slides.pptx")
    clip = deck.slides[0].shapes[-1]
    assert 16 * deck.slide_width == 9 * deck.slide_height
    assert (clip.width, clip.height) == (deck.slide_width, deck.slide_height)
    assert {Image.open(file).convert("L").size for file in branded_pack.glob("stills/*")} == {
        (480, 854)
    }
    with Image.open(branded_pack / "gifs/bend.gif") as gif_image:
        assert gif_image.width == 480 < gif_image.height < 854

"""Browser tests of the page's player and transcript."""

import io
import re
import shutil

import pytest
from fontTools.ttLib import TTFont
from lxml import html
from PIL import Image
from playwright.sync_api import expect

from analysis.lessons.loading import load_lesson
from tests.support import playback
from tests.support.browser import (
    CAPTION,
    boxes_overlap,
    click_element,
    evaluate_all,
    evaluate_one,
    get_box,
    get_boxes,
    get_centre,
    get_text,
    is_in_viewport,
    press_keys,
    wait_for_next_frame,
    write_blank_pack,
)
from why_sigmoid.style.typefaces import FONT_DIRECTORY

VIDEO = "document.querySelector('video')"
PLAYER_PARTS = "video, #caption, #player-controls"
THIRD_SENTENCE = "#transcript li:nth-child(3) a"
"""In a blank pack, this link's beat starts at 10 seconds."""


@pytest.fixture(params=["shared_tab", pytest.param("firefox", marks=pytest.mark.thorough)])
def open_in_each_browser(request):
    """For behaviour that differs by browser: layout, fullscreen, focus, history and media."""
    return request.getfixturevalue(f"open_in_{request.param}")


def write_two_feature_pack(directory, **lesson_options):
    table_path = directory / "table.csv"
    table_path.write_text("a,b,y\n1,5,0\n2,3,1\n3,8,0\n4,2,1\n5,4,0\n6,7,1\n", "utf-8")
    lesson = load_lesson(table_path, {"data": {"x": ["a", "b"], "y": "y"}, **lesson_options})
    return write_blank_pack(lesson, directory)


def seek_to_caption(page):
    page.evaluate(f"{VIDEO}.currentTime = 1")
    page.wait_for_function("document.getElementById('caption').textContent.length > 0")


def get_current_time(page):
    return page.evaluate(f"{VIDEO}.currentTime")


def assert_playback_starts_at(page, start_seconds):
    page.wait_for_function(f"{VIDEO}.played.length > 0")
    assert page.evaluate(f"{VIDEO}.played.start(0)") == pytest.approx(start_seconds, abs=0.1)


def assert_player_is_unobstructed(page):
    # One evaluation, since Firefox can adjust the scroll position between two.
    video_box, caption_box, controls_box = get_boxes(page, PLAYER_PARTS)
    assert is_in_viewport(page, PLAYER_PARTS)
    assert not boxes_overlap(video_box, caption_box)
    assert not boxes_overlap(video_box, controls_box)
    assert not boxes_overlap(caption_box, controls_box)
    assert not page.evaluate(f"{VIDEO}.controls")


def test_user_text_is_escaped_and_fonts_load(open_in_shared_tab, pack, lesson):
    page = open_in_shared_tab(pack)
    assert get_text(page, "title") == get_text(page, "h1") == lesson.markup_text
    assert lesson.markup_text in evaluate_all(page, ".sentence", "it.textContent")
    assert (
        get_text(page, ".choice.class-1 span")
        == get_text(page, "#plot .class-1 span")
        == "<i>bad</i>"
    )
    assert evaluate_all(page, "h1 *, i", "it.tagName") == []
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded", "loaded"]


def test_page_has_no_hard_coded_text(lesson, tmp_path, monkeypatch):
    for module in "document", "playground":
        monkeypatch.setattr(
            f"why_sigmoid.exports.page.{module}.get_page_text", lambda *_, **__: "…"
        )
    source = (write_blank_pack(load_lesson(lesson.path), tmp_path) / "index.html").read_text(
        "utf-8"
    )
    visible_text_xpath = (
        "//text()[not(parent::script or parent::style)] | //@*[contains(name(), '-label')]"
        "[name() != 'aria-labelledby']"
    )
    words = set(
        re.findall(r"[^\W\d]+", " ".join(html.fromstring(source).xpath(visible_text_xpath)))
    )
    lesson_text = f"{CAPTION} Title A question income repaid <i>bad</i> {lesson.markup_text}"
    assert words <= set(re.findall(r"\w+", lesson_text))


@pytest.mark.parametrize(
    ("brand", "expected_start"),
    [({}, "Gesetzt in Fira Sans"), ({"font": ["brand.ttf"]}, "Enthält Fira Sans")],
)
def test_translated_footer_links_to_font_licence(tmp_path, monkeypatch, brand, expected_start):
    font = TTFont(FONT_DIRECTORY / "FiraSans-Regular.ttf")
    for record in font["name"].names:
        record.string = record.toUnicode().replace("Fira", "Brand")
    font.save(tmp_path / "brand.ttf")
    monkeypatch.chdir(tmp_path)
    write_two_feature_pack(tmp_path, language="de", brand=brand)
    (link,) = html.fromstring((tmp_path / "index.html").read_text("utf-8")).xpath("//footer//a")
    assert link.text.startswith(expected_start)
    assert "SIL OPEN FONT LICENSE" in (tmp_path / link.get("href")).read_text("utf-8")


@pytest.mark.parametrize(
    ("resolution", "captions_burned", "expected_aspect_ratio"),
    [
        # At 1080p, the burned-in captions and their margin are 135 px high, or 308 px in portrait.
        ((320, 180), True, 1920 / (1080 - 135)),
        ((180, 320), True, 1080 / (1920 - 308)),
        pytest.param((180, 320), False, 1080 / 1920, marks=pytest.mark.thorough),
    ],
)
def test_one_legible_caption_fits_viewport_with_video(
    open_in_each_browser, lesson, tmp_path, resolution, captions_burned, expected_aspect_ratio
):
    write_blank_pack(load_lesson(lesson.path), tmp_path, resolution, captions_burned)
    page = open_in_each_browser(tmp_path)
    seek_to_caption(page)
    assert page.evaluate(f"{VIDEO}.textTracks.length") == (0 if captions_burned else 1)
    assert evaluate_one(page, "video", "getComputedStyle(it).objectFit") == "cover"
    assert evaluate_one(page, "video", "getComputedStyle(it).objectPosition") == "50% 0%"
    for width, height in (844, 390), (1366, 650), (390, 844), (320, 568):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        if width < height:
            evaluate_one(page, "#player", "it.scrollIntoView()")
        assert_player_is_unobstructed(page)
        video_box = get_box(page, "video")
        assert video_box["width"] / video_box["height"] == pytest.approx(
            expected_aspect_ratio, rel=0.005
        )
        assert max(video_box["width"] / width, video_box["height"] / height) > 0.6
        assert evaluate_one(page, "#caption", "parseFloat(getComputedStyle(it).fontSize)") >= 16


def test_fullscreen_keeps_caption_and_controls_below_video(open_in_each_browser, blank_pack):
    page = open_in_each_browser(blank_pack)
    seek_to_caption(page)
    click_element(page, "#fullscreen-button")
    page.wait_for_function("!!document.querySelector('#player:fullscreen [aria-pressed=true]')")
    assert_player_is_unobstructed(page)
    assert page.evaluate(f"{VIDEO}.textTracks[0].mode") == "hidden"
    press_keys(page, "Space")
    assert page.evaluate(f"!{VIDEO}.paused && document.fullscreenElement !== null")
    click_element(page, "#fullscreen-button")
    page.wait_for_function("document.fullscreenElement === null")


def test_native_captions_replace_page_caption(open_in_shared_tab, blank_pack):
    page = open_in_shared_tab(blank_pack, fragment="#t=1")
    expect(page.locator("#caption")).to_have_text(CAPTION)
    page.evaluate(f"{VIDEO}.requestFullscreen()")
    page.wait_for_function(f"{VIDEO}.textTracks[0].mode === 'showing'")
    expect(page.locator("#caption")).to_be_hidden()
    page.evaluate("document.exitFullscreen()")
    expect(page.locator("#caption")).to_be_visible()


def test_text_track_matches_subtitle_file(open_in_each_browser, voiced_pack):
    page = open_in_each_browser(voiced_pack)
    cue_texts = page.evaluate(
        f"[...{VIDEO}.textTracks[0].cues].map(cue => cue.getCueAsHTML().textContent)"
    )
    assert cue_texts == [text for _, _, text in playback.read_srt_cues(voiced_pack / "film.srt")]


def test_page_without_javascript_has_native_controls(chromium, pack):
    with chromium.new_page(java_script_enabled=False) as page:
        page.goto((pack / "index.html").as_uri())
        video_box = page.locator("video[controls]").bounding_box()
        assert video_box["width"] / video_box["height"] == pytest.approx(16 / 9, rel=0.005)
        expect(page.locator("#player-controls")).to_be_hidden()
        expect(page.locator("nav a").first).to_have_attribute("href", re.compile("^film.mp4#t=0"))


def test_chapter_link_plays_from_chapter_start(open_in_each_browser, pack):
    page = open_in_each_browser(pack)
    title, start_seconds = playback.read_chapter_marks(pack / "film.mp4")[1]
    click_element(page, "nav li:nth-child(2) a")
    assert_playback_starts_at(page, start_seconds)
    page.wait_for_function(f"{VIDEO}.getVideoPlaybackQuality().totalVideoFrames > 0")
    assert title in get_text(page, "nav a[aria-current]")
    assert evaluate_all(page, "#mute-button", "it.id") == []


def test_space_toggles_playback_without_scrolling(open_in_each_browser, blank_pack):
    page = open_in_each_browser(blank_pack, (1366, 650))
    for selector in None, "#seek-bar", "nav a", "video", "#play-button", "h1":
        if selector:
            click_element(page, selector)
        was_paused = page.evaluate(f"{VIDEO}.paused")
        press_keys(page, "Space")
        assert page.evaluate(f"[{VIDEO}.paused, scrollY]") == [not was_paused, 0], selector


def test_space_keeps_default_action_outside_player(open_in_shared_tab, blank_pack):
    page = open_in_shared_tab(blank_pack, (1366, 650))
    page.evaluate("scrollTo(0, 700)")
    press_keys(page, "Space")
    page.wait_for_function("scrollY > 700")
    page.locator("#transcript summary").press("Space")
    assert not evaluate_one(page, "#transcript details", "it.open")
    assert page.evaluate(f"{VIDEO}.paused")


def test_controls_seek_and_set_playback_rate(open_in_shared_tab, blank_pack):
    page = open_in_shared_tab(blank_pack)
    click_element(page, "#seek-bar")
    assert get_current_time(page) == pytest.approx(30, abs=0.5)
    press_keys(page, "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    expect(page.get_by_label("Position in the film")).to_have_attribute(
        "aria-valuetext", "0:10 / 1:00"
    )
    page.get_by_label("Speed").select_option("1.5")
    assert page.evaluate(f"{VIDEO}.playbackRate") == 1.5
    page.get_by_role("button", name="Play", exact=True).click()
    page.get_by_role("button", name="Pause", exact=True).click()
    assert page.evaluate(f"{VIDEO}.paused")


def test_transcript_link_plays_and_back_returns_to_it(open_in_each_browser, blank_pack):
    page = open_in_each_browser(blank_pack, (1366, 650))
    evaluate_one(page, THIRD_SENTENCE, "(it.scrollIntoView({block: 'center'}), it.focus())")
    transcript_scroll_y = page.evaluate("scrollY")
    press_keys(page, "Enter")
    assert_playback_starts_at(page, 10)
    assert page.evaluate("[location.hash, document.activeElement.id]") == ["#t=10", "play-button"]
    assert get_text(page, "#caption") == CAPTION
    assert_player_is_unobstructed(page)
    page.evaluate("history.back()")
    page.wait_for_function(f"{VIDEO}.paused && Math.abs(scrollY - {transcript_scroll_y}) < 2")
    assert is_in_viewport(page, f"{THIRD_SENTENCE}:focus")


def test_double_tap_on_sentence_activates_only_that_sentence(open_in_chromium, blank_pack):
    page = open_in_chromium(blank_pack, (390, 844), has_touch=True)
    evaluate_one(page, THIRD_SENTENCE, "it.scrollIntoView()")
    wait_for_next_frame(page)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.touchscreen.tap(*get_centre(page, THIRD_SENTENCE))
    page.clock.run_for(300)
    page.touchscreen.tap(*get_centre(page, "nav a"))
    assert page.evaluate(f"[location.hash, {VIDEO}.paused]") == ["#t=10", False]
    page.clock.run_for(300)
    page.touchscreen.tap(*get_centre(page, "nav a"))
    assert page.evaluate("location.hash") == "#t=0"


def test_url_fragment_sets_and_follows_current_time(open_in_shared_tab, blank_pack):
    page = open_in_shared_tab(blank_pack, fragment="#t=12.5")
    expect(page.locator(THIRD_SENTENCE)).to_have_attribute("aria-current", "true")
    expect(page.locator(THIRD_SENTENCE)).to_have_attribute("href", "#t=10")
    assert get_current_time(page) == pytest.approx(12.5, abs=0.01)
    page.locator("#play-button").press("ArrowRight")
    page.wait_for_function("location.hash === '#t=17.5'")
    for fragment in "#t=0:42", "#t=-1", "#t=abc", "#transcript":
        page.evaluate("fragment => { location.hash = fragment }", fragment)
        wait_for_next_frame(page)
        assert get_current_time(page) == pytest.approx(42, abs=0.01), fragment
    assert page.evaluate(f"{VIDEO}.paused")


def test_missing_film_shows_error(open_in_each_browser, blank_pack, tmp_path):
    page = open_in_each_browser(blank_pack)
    assert not evaluate_one(page, "#video-error", "it.checkVisibility()")
    shutil.copytree(blank_pack, tmp_path / "copy", ignore=shutil.ignore_patterns("film.mp4"))
    page = open_in_each_browser(tmp_path / "copy")
    page.wait_for_function("document.getElementById('video-error').checkVisibility()")
    click_element(page, "#transcript li:first-child a")
    assert is_in_viewport(page, "#video-error")
    assert "film.mp4" in get_text(page, "#video-error")


def test_two_feature_page_works_without_playground(open_in_shared_tab, tmp_path):
    page = open_in_shared_tab(write_two_feature_pack(tmp_path))
    assert evaluate_all(page, "h2", "it.textContent") == ["Transcript"]
    click_element(page, THIRD_SENTENCE)
    assert_playback_starts_at(page, 10)


def test_voiced_film_plays_to_end_with_audio(open_in_shared_tab, voiced_pack):
    page = open_in_shared_tab(voiced_pack)
    page.get_by_label("Mute").click()
    expect(page.get_by_label("Mute")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate(f"{VIDEO}.muted")
    page.get_by_label("Mute").click()
    page.evaluate(f"{VIDEO}.playbackRate = 4")
    page.locator("#transcript a").last.click()
    page.wait_for_function(f"{VIDEO}.ended")
    assert page.evaluate(f"!{VIDEO}.muted && {VIDEO}.webkitAudioDecodedByteCount > 0")


def test_seeking_shows_the_sequentially_decoded_frame(open_in_shared_tab, pack):
    with playback.open_video(pack / "film.mp4") as container:
        frames = {
            (index + 0.5) / 15: frame.to_ndarray(format="rgb24")
            for index, frame in enumerate(container.decode(video=0))
            if index % 199 == 60
        }
    page = open_in_shared_tab(pack)
    page.add_style_tag(
        content="video { position: fixed; inset: 0; z-index: 1; margin: 0;"
        " width: 854px; height: 480px }"
    )
    video = page.locator("video")
    for frame_time in sorted(frames, reverse=True):
        video.evaluate(
            """(video, time) => new Promise(shown => {
                video.requestVideoFrameCallback(shown);
                video.currentTime = time;
            })""",
            frame_time,
        )
        expect(video).to_have_js_property("seeking", False)
        screenshot = page.screenshot(clip={"x": 0, "y": 0, "width": 854, "height": 480})
        image = Image.open(io.BytesIO(screenshot)).convert("RGB")
        assert playback.compute_mismatch_fraction(image, frames[frame_time]) < 0.001

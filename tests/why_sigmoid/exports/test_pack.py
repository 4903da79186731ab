import json
import re
import sys
import zipfile

import numpy as np
import pytest
from lxml import html
from markdown_it import MarkdownIt
from PIL import Image

from analysis.lessons.loading import load_lesson
from tests.support import playback
from tests.support.commands import invoke_cli
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.numbers import round_report

CHAPTER_STEMS = "1-question", "4-outlier", "8-recap"
COMMON_FILES = {
    *("film.mp4", "film.srt", "film.vtt"),
    *("slides.pptx", "index.html", "transcript.md", "numbers.json"),
    *("slides.pdf", "handout.pdf"),
    *("fonts/FiraSans-Regular.ttf", "fonts/FiraSans-SemiBold.ttf", "fonts/OFL.txt"),
    *(".why-sigmoid/checksums.json", ".why-sigmoid/lock"),
}


def list_files(directory):
    return {
        path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()
    }


def list_chapter_files(*stems):
    patterns = "clips/{}.mp4", "clips/{}.srt", "clips/{}.vtt", "stills/{}.png"
    return {pattern.format(stem) for pattern in patterns for stem in stems}


def test_pack_has_files_for_each_chapter_and_moment(pack):
    assert list_files(pack) == COMMON_FILES | list_chapter_files(*CHAPTER_STEMS) | {"gifs/jump.gif"}


def test_single_chapter_pack_omits_other_chapters(voiced_pack):
    assert list_files(voiced_pack) == COMMON_FILES | list_chapter_files("1-question")


@pytest.mark.parametrize("pack_fixture", ["pack", "voiced_pack"])
def test_pack_contains_no_private_strings(request, pack_fixture):
    directory = request.getfixturevalue(pack_fixture)
    contents = {name: (directory / name).read_bytes() for name in list_files(directory)}
    with zipfile.ZipFile(directory / "slides.pptx") as deck:
        contents |= {name: name.encode() + deck.read(name) for name in deck.namelist()}
    private_strings = b"private-", b"pytest-", b"unfinished", sys.prefix.encode(), b"Steve Canny"
    assert [
        (file_name, private_string)
        for file_name, content in contents.items()
        for private_string in private_strings
        if private_string in content
    ] == []


def test_clips_match_chapter_packets_and_cues(pack):
    film_packets, film_cues = (
        playback.read_video_packets(pack / "film.mp4"),
        playback.read_srt_cues(pack / "film.srt"),
    )
    chapter_marks, clip_cues = playback.read_chapter_marks(pack / "film.mp4"), []
    for stem, (_, start_seconds) in zip(CHAPTER_STEMS, chapter_marks, strict=True):
        clip_packets = playback.read_video_packets(pack / f"clips/{stem}.mp4")
        assert clip_packets == film_packets[round(15 * start_seconds) :][: len(clip_packets)]
        cues = playback.read_srt_cues(pack / f"clips/{stem}.srt")
        assert cues[-1][1] <= len(clip_packets) / 15 + 0.001
        clip_cues += [
            (pytest.approx(start_seconds + cue_start, abs=0.002), text)
            for cue_start, _, text in cues
        ]
    assert [(start_seconds, text) for start_seconds, _, text in film_cues] == clip_cues


@pytest.mark.parametrize("name", ["film", "clips/1-question"])
def test_voiced_video_has_audio_and_subtitle_tracks(voiced_pack, name):
    video, cues = voiced_pack / f"{name}.mp4", playback.read_srt_cues(voiced_pack / f"{name}.srt")
    assert playback.read_subtitle_track(video) == cues
    assert playback.find_audio_onsets(video) == pytest.approx(
        [start_seconds for start_seconds, _, _ in cues], abs=0.05
    )


def test_gif_is_animated_cropped_and_under_size_limit(pack):
    assert (pack / "gifs/jump.gif").stat().st_size < 3_000_000
    with Image.open(pack / "gifs/jump.gif") as gif:
        assert gif.n_frames > 30
        gif.seek(gif.n_frames - 1)
        bottom_row = np.asarray(gif.convert("RGB"), int)[-1]
        assert gif.height < 0.9 * gif.width * 9 / 16
        assert abs(bottom_row - gif.convert("RGB").getpixel((0, 0))).max() < 6


@pytest.mark.parametrize("stem", CHAPTER_STEMS)
def test_poster_has_content_and_no_caption(pack, stem):
    with Image.open(pack / f"stills/{stem}.png") as poster:
        pixels = np.asarray(poster)
    is_foreground = (pixels != pixels[0, 0]).any(axis=2)
    assert is_foreground.shape == (480, 854)
    assert is_foreground[60:400].mean() > 0.01
    assert not is_foreground[420:].any()


def test_transcript_preserves_text_verbatim(pack, lesson):
    markdown_parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = html.fromstring(markdown_parser.render((pack / "transcript.md").read_text("utf-8")))
    assert {element.tag for element in page.iterdescendants()} == {
        *("h1", "h2", "p", "strong", "ul", "li", "code")
    }
    assert page.findtext("h1") == lesson.markup_text
    sentences = [timestamp_element.tail.strip() for timestamp_element in page.iter("strong")]
    captions = " ".join(text for _, _, text in playback.read_srt_cues(pack / "film.srt"))
    assert " ".join(sentences) == captions.replace("\n", " ")
    assert lesson.markup_text in sentences
    descriptions = [item for item in page.iter("li") if re.match(r"Picture: \w+ \S", item.text)]
    recording_names = {
        code_element.text
        for code_element in page.iter("code")
        if re.fullmatch(r"[\w-]+", code_element.text)
    }
    assert len(descriptions) == len(recording_names) == len(sentences)


def test_numbers_json_equals_rounded_command_output(pack, lesson):
    stdout, _ = invoke_cli("numbers", lesson.path, "--json")
    expected = round_report(json.loads(stdout), RenderContext(load_lesson(lesson.path)).findings)
    assert json.loads((pack / "numbers.json").read_text("utf-8")) == expected

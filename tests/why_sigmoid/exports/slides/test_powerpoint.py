import io

import pptx
import pytest
from PIL import Image

from analysis.binary.findings import BinaryFindings
from analysis.lessons.loading import load_lesson
from tests.support import playback
from tests.support.packs import BEAT_KEYS
from why_sigmoid.narration.continuity import narrate_beats
from why_sigmoid.narration.script import Script


@pytest.fixture(scope="module")
def deck(pack):
    return pptx.Presentation(pack / "slides.pptx")


def get_movie_shape(slide):
    _, movie = slide.shapes
    return movie


def read_clip_bytes(slide):
    (relationship_id,) = slide.element.xpath(".//a:videoFile/@r:link")
    assert slide.part.related_part(relationship_id).content_type == "video/mp4"
    return slide.part.related_part(relationship_id).blob


def test_each_sentence_has_a_slide_with_notes_and_alt_text(deck, lesson):
    script = Script(BinaryFindings(load_lesson(lesson.path)))
    expected_sentences = list(narrate_beats(script, BEAT_KEYS).values())
    notes = [slide.notes_slide.notes_text_frame.text for slide in deck.slides]
    assert notes == [sentence.text for sentence in expected_sentences]
    assert lesson.markup_text in notes
    for slide in deck.slides:
        assert slide.notes_slide.element.xpath(".//a:r/a:rPr/@lang") == ["en"]
    descriptions = [slide.element.xpath(".//p:pic//@descr") for slide in deck.slides]
    assert descriptions == [[sentence.picture] for sentence in expected_sentences]
    indexed_quizzes = [
        (slide_index, sentence.quiz)
        for slide_index, sentence in enumerate(expected_sentences)
        if sentence.quiz
    ]
    assert (
        indexed_quizzes[1::2]
        == [(slide_index + 1, "answer") for slide_index, _ in indexed_quizzes[::2]]
        != []
    )


def test_slide_titles_are_unique_and_verbatim(deck, lesson):
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert len(set(titles)) == len(titles)
    assert titles[0].startswith(lesson.markup_text)
    assert deck.core_properties.title == lesson.markup_text


def test_clips_fill_16_9_slide(deck):
    assert deck.slide_width * 9 == deck.slide_height * 16
    boxes = {
        (movie_shape.left, movie_shape.top, movie_shape.width, movie_shape.height)
        for movie_shape in map(get_movie_shape, deck.slides)
    }
    assert boxes == {(0, 0, deck.slide_width, deck.slide_height)}


def test_clips_cover_all_chapter_frames_except_quiz_pauses(deck, pack):
    remaining_packets = [
        packet
        for clip in sorted(pack.glob("clips/*.mp4"))
        for packet in playback.read_video_packets(clip)
    ]
    follows_quiz = False
    for slide in deck.slides:
        packets = playback.read_video_packets(read_clip_bytes(slide))
        start_index = remaining_packets.index(packets[0]) if follows_quiz else 0
        assert remaining_packets[start_index : start_index + len(packets)] == packets
        remaining_packets, follows_quiz = (
            remaining_packets[start_index + len(packets) :],
            ".ask_" in get_movie_shape(slide).name,
        )
    assert remaining_packets == []


def test_poster_frame_equals_last_clip_frame(deck):
    for slide in deck.slides:
        poster = Image.open(io.BytesIO(get_movie_shape(slide).poster_frame.blob))
        blank_image = Image.new("RGB", poster.size, poster.getpixel((0, 0)))
        assert (
            playback.compute_mismatch_fraction(
                poster, playback.read_last_frame(read_clip_bytes(slide))
            )
            < 0.001
        )
        assert playback.compute_mismatch_fraction(poster, blank_image) > 0.01


def test_clips_autoplay_and_hold_last_frame(deck):
    for slide in deck.slides:
        xpath, shape_id = slide.element.xpath, str(get_movie_shape(slide).shape_id)
        (sequence_id,) = xpath("p:timing//p:cTn[@nodeType='mainSeq']/@id")
        assert xpath(".//p:cond[@evt='onBegin']/p:tn/@val") == [sequence_id]
        assert xpath(".//p:cTn[@presetClass='mediacall']/@nodeType") == ["afterEffect"]
        assert xpath(".//p:cmd[@cmd='playFrom(0.0)']//p:spTgt/@spid") == [shape_id]
        assert xpath(".//p:cMediaNode[p:cTn/@fill='hold']//p:spTgt/@spid") == [shape_id]
        (duration_ms,) = xpath(".//p:cmd//p:cTn/@dur")
        assert int(duration_ms) == round(
            1000 * len(playback.read_video_packets(read_clip_bytes(slide))) / 15
        )


def test_presentation_elements_follow_schema_order(deck):
    tags = [child.tag.partition("}")[2] for child in deck.element]
    assert tags[:5] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst", "sldSz", "notesSz"]


def test_voiced_slide_audio_starts_immediately(voiced_pack):
    slides = pptx.Presentation(voiced_pack / "slides.pptx").slides
    audio_onsets = [playback.find_audio_onsets(read_clip_bytes(slide)) for slide in slides]
    sentence_count = (voiced_pack / "transcript.md").read_text("utf-8").count("- Recording:")
    assert audio_onsets == [[pytest.approx(0, abs=0.05)]] * sentence_count != []

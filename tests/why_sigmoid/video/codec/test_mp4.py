from fractions import Fraction

import av
import numpy as np
import pytest

from tests.support import playback
from tests.support.tones import write_beep
from why_sigmoid.narration.timeline import Beat, ChapterSpan, Cue, Timeline
from why_sigmoid.video.codec.h264 import ShotEncoder, VideoFormat
from why_sigmoid.video.codec.mp4 import open_clip_writer, write_mp4

FRAME_RATE, FRAMES_PER_BEAT, BEAT_COUNT = 15, 71, 64
BEAT_SECONDS = FRAMES_PER_BEAT / FRAME_RATE
MARKUP = "<b>{\\an8}é\nΩ \\N &amp;"


def create_grey_frame(grey_level):
    frame = av.VideoFrame.from_ndarray(np.full((64, 64, 3), grey_level, np.uint8), "rgb24")
    return frame.reformat(format="yuv420p")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Return the path and `Timeline` of a 64×64 MP4 of `BEAT_COUNT` beats. Beat n has grey level
    `37 * n % 256` and starts with a 0.5 s beep.
    """
    directory = tmp_path_factory.mktemp("mp4")
    beep, video_format = (
        write_beep(directory / "beep.wav", 0.5),
        VideoFormat(64, 64, Fraction(FRAME_RATE)),
    )
    encoder, frames, beats = ShotEncoder(video_format), [], []
    for beat_index in range(BEAT_COUNT):
        encoder.encode_frame(create_grey_frame(37 * beat_index % 256), repeat_count=FRAMES_PER_BEAT)
        frames += [
            (packet, index == 0)
            for index, packet in enumerate(encoder.finish_shot(create_grey_frame(0))[:-1])
        ]
        cue = Cue(
            beat_index * BEAT_SECONDS, beat_index * BEAT_SECONDS + 2, f"{beat_index} {MARKUP}"
        )
        beats.append(
            Beat(
                f"a.{beat_index}",
                "a",
                beat_index * BEAT_SECONDS,
                (beat_index + 1) * BEAT_SECONDS,
                "",
                "",
                (cue,),
                beep,
            )
        )
    chapters = [
        ChapterSpan("a", MARKUP, 0, 59 * BEAT_SECONDS),
        ChapterSpan("b", "Second", 60 * BEAT_SECONDS, BEAT_COUNT * BEAT_SECONDS),
    ]
    timeline = Timeline("Title", chapters, beats, has_subtitle_track=True, language="de")
    write_mp4(directory / "film.mp4", video_format, frames, len(frames), timeline)
    return directory / "film.mp4", timeline


@pytest.fixture(scope="module", params=[(0, BEAT_COUNT), (0, 1), (37, 38), (60, BEAT_COUNT)])
def excerpt(request, film):
    (path, timeline), (first_beat_index, end_beat_index) = film, request.param
    if end_beat_index - first_beat_index < BEAT_COUNT:
        film_path, path = path, path.with_name(f"{first_beat_index}.mp4")
        with open_clip_writer(film_path) as write_clip:
            write_clip(
                path, timeline, first_beat_index * BEAT_SECONDS, end_beat_index * BEAT_SECONDS
            )
    return path, range(first_beat_index, end_beat_index)


def test_video_audio_and_subtitles_are_synchronised(excerpt):
    path, beat_indexes = excerpt
    expected_start_times = pytest.approx(
        [(beat_index - beat_indexes[0]) * BEAT_SECONDS for beat_index in beat_indexes], abs=0.01
    )
    with playback.open_video(path) as container:
        timed_grey_levels = [
            (frame.time, int(frame.to_ndarray()[0, 0])) for frame in container.decode(video=0)
        ]
    change_times = [
        frame_time
        for i, (frame_time, grey_level) in enumerate(timed_grey_levels)
        if not i or abs(grey_level - timed_grey_levels[i - 1][1]) > 9
    ]
    assert change_times == expected_start_times
    assert playback.find_audio_onsets(path) == expected_start_times
    assert [
        start_seconds for start_seconds, _, _ in playback.read_subtitle_track(path)
    ] == expected_start_times


def test_clip_copies_exactly_its_packets(film, excerpt):
    path, beat_indexes = excerpt
    frame_range = slice(beat_indexes.start * FRAMES_PER_BEAT, beat_indexes.stop * FRAMES_PER_BEAT)
    assert playback.read_video_packets(path) == playback.read_video_packets(film[0])[frame_range]


def test_audio_and_video_have_equal_duration(excerpt):
    path, beat_indexes = excerpt
    with playback.open_video(path) as container:
        for stream in *container.streams.video, *container.streams.audio:
            duration_seconds = float(stream.duration * stream.time_base)
            assert duration_seconds == pytest.approx(len(beat_indexes) * BEAT_SECONDS, abs=0.03)


def test_subtitles_preserve_text_and_duration(excerpt):
    path, beat_indexes = excerpt
    track = playback.read_subtitle_track(path)
    assert [text for _, _, text in track] == [
        f"{beat_index} {MARKUP}" for beat_index in beat_indexes
    ]
    assert [
        end_seconds - start_seconds for start_seconds, end_seconds, _ in track
    ] == pytest.approx([2] * len(beat_indexes), abs=0.002)


def test_subtitle_markup_is_escaped(film):
    with playback.open_video(film[0]) as container:
        stream = container.streams.subtitles[0]
        (subtitle,) = stream.decode(next(container.demux(stream)))
    assert b"<b>" not in subtitle.ass
    assert b"{\\an8}" not in subtitle.ass
    assert playback.unescape_subtitle(subtitle.dialogue.decode()) == f"0 {MARKUP}"


@pytest.mark.parametrize("frame_rate", [15, 30, 60])
def test_adjacent_cues_have_no_empty_sample_between(tmp_path, frame_rate):
    video_format, cue_seconds = VideoFormat(64, 64, Fraction(frame_rate)), 71 / frame_rate
    encoder = ShotEncoder(video_format)
    encoder.encode_frame(create_grey_frame(0), repeat_count=71 * 20)
    frames = [
        (packet, index == 0)
        for index, packet in enumerate(encoder.finish_shot(create_grey_frame(0))[:-1])
    ]
    cues = tuple(
        Cue(cue_index * cue_seconds, (cue_index + 1) * cue_seconds, str(cue_index))
        for cue_index in range(20)
    )
    beat = Beat("a.a", "a", 0, 20 * cue_seconds, "", "", cues)
    timeline = Timeline("", [ChapterSpan("a", "A", 0, beat.end)], [beat], has_subtitle_track=True)
    write_mp4(tmp_path / "film.mp4", video_format, frames, len(frames), timeline)
    with playback.open_video(tmp_path / "film.mp4") as container:
        samples = [bytes(packet)[2:] for packet in container.demux(subtitles=0) if packet.size]
    assert samples[:20] == [cue.text.encode() for cue in cues] and len(samples) <= 21


def test_each_track_has_language_tag(excerpt):
    with playback.open_video(excerpt[0]) as container:
        streams = container.streams
        assert [
            stream.language for stream in (*streams.video, *streams.audio, *streams.subtitles)
        ] == ["deu"] * 3


def test_chapter_marks_have_title_and_start(film):
    assert playback.read_chapter_marks(film[0]) == [
        (MARKUP, 0),
        ("Second", pytest.approx(60 * BEAT_SECONDS)),
    ]


def test_moov_precedes_mdat_and_colour_space_is_tagged(excerpt):
    file_bytes = excerpt[0].read_bytes()
    assert file_bytes.index(b"moov") < file_bytes.index(b"mdat")
    assert b"colrnclx\x00\x01\x00\x01\x00\x01" in file_bytes

"""`describe`, with recordings of known durations as the voice."""

import wave
from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.lessons.loading import load_lesson
from tests.support.tones import write_beep
from why_sigmoid import jobs
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Beat
from why_sigmoid.narration.voice import SAMPLE_RATE, build_recording_name
from why_sigmoid.video.pipeline.cache_keys import CacheKeys
from why_sigmoid.video.pipeline.dry_run import dry_run_film

KEY = "question.plot"
SENTENCE_SECONDS, PICTURE_SECONDS, PAUSE_SECONDS = 2, 9, 0.6


def create_context(recordings_directory, describe):
    lesson = load_lesson("loans", {"describe": describe, "beats": [KEY]})
    return RenderContext(lesson, voice_source=recordings_directory)


@pytest.fixture
def beat(tmp_path):
    """Return the beat `KEY`, after recording its sentence and its picture in `tmp_path`."""
    sentence = create_context(None, False).script.sentences[KEY]
    for key, text, seconds in (
        (KEY, sentence.text, SENTENCE_SECONDS),
        (f"{KEY}.picture", sentence.picture, PICTURE_SECONDS),
    ):
        write_beep(tmp_path / f"{build_recording_name(key, text)}.wav", seconds)
    return Beat(KEY, "question", 0, 0, sentence.text, sentence.picture, ())


def test_description_follows_the_sentence_after_a_pause(beat, tmp_path):
    context = create_context(tmp_path, True)
    with wave.open(str(context.narrator.get_speech(beat).path)) as reader:
        samples = np.frombuffer(reader.readframes(reader.getnframes()), "<i2")
    expected_seconds = SENTENCE_SECONDS + PAUSE_SECONDS + PICTURE_SECONDS
    assert len(samples) / SAMPLE_RATE == pytest.approx(expected_seconds, abs=0.2)
    assert not samples[round(2.2 * SAMPLE_RATE) : round(2.5 * SAMPLE_RATE)].any()
    assert samples[3 * SAMPLE_RATE : 4 * SAMPLE_RATE].any()


def test_description_leaves_the_cues_unchanged(beat, tmp_path):
    long_beat = replace(beat, sentence="This sentence needs several captions. " * 6)
    write_beep(tmp_path / f"{build_recording_name(KEY, long_beat.sentence)}.wav", 16)
    plain_cues, described_cues = (
        create_context(tmp_path, describe).narrator.build_cues(long_beat)[0]
        for describe in (False, True)
    )
    assert len(plain_cues) > 1
    assert described_cues == plain_cues


def test_beat_waits_for_its_description(beat, tmp_path):
    context = create_context(tmp_path, True)
    (timed_beat,) = dry_run_film(context).beats
    with wave.open(str(timed_beat.speech_path)) as reader:
        speech_seconds = reader.getnframes() / SAMPLE_RATE
    assert SENTENCE_SECONDS + PICTURE_SECONDS < speech_seconds < timed_beat.end - timed_beat.start


def test_picture_that_repeats_the_sentence_is_not_spoken(beat, tmp_path):
    context = create_context(tmp_path, True)
    speech = context.narrator.get_speech(replace(beat, picture=beat.sentence))
    assert speech.seconds == pytest.approx(SENTENCE_SECONDS, abs=0.1)


def test_missing_description_recording_is_listed_only_with_describe(beat, tmp_path):
    name = build_recording_name(f"{KEY}.picture", beat.picture)
    (tmp_path / f"{name}.wav").unlink()
    plain_context, described_context = (create_context(tmp_path, flag) for flag in (False, True))
    sentences = [{KEY: plain_context.script.sentences[KEY]}]
    plain_context.prepare(sentences)
    with pytest.raises(InputError, match=f"{name} is missing"):
        described_context.prepare(sentences)


def test_film_cache_key_depends_on_describe(tmp_path):
    keys = {CacheKeys(create_context(tmp_path, flag)).compute_film_key() for flag in (False, True)}
    assert len(keys) == 2


@pytest.mark.parametrize("run_job", [jobs.render_video, jobs.build_pack])
def test_describe_without_a_voice_is_rejected(run_job, tmp_path):
    with pytest.raises(InputError, match=r"needs a voice\. Add --voice or --recordings"):
        run_job("loans", describe=True, output=tmp_path / "output")
    assert not (tmp_path / "output").exists()

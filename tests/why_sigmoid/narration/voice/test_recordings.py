import gc
import subprocess
import sys

import av
import numpy as np
import psutil
import pytest

from analysis.errors import InputError
from why_sigmoid.narration.voice.recordings import RecordedVoice, build_recording_name

KEY, SENTENCE = "outlier.jump", "The boundary jumps."
RECORDING_NAME = build_recording_name(KEY, SENTENCE)
CODECS = {".wav": "pcm_s16le", ".mp3": "mp3", ".m4a": "aac", ".flac": "flac", ".ogg": "libopus"}


@pytest.fixture
def recordings_directory(tmp_path):
    path = tmp_path / "my “takes”: 録音"
    path.mkdir()
    return path


def generate_tone(seconds=1.0, amplitude=0.3, sample_rate=48000):
    """Return a 220 Hz tone of `seconds`, amplitude-modulated at syllable rate, with 0.5 s of
    silence on each side.
    """
    sample_times = np.arange(round(seconds * sample_rate)) / sample_rate
    tone = np.sin(2 * np.pi * 220 * sample_times) * (
        0.7 + 0.3 * np.cos(2 * np.pi * 5 * sample_times)
    )
    return np.pad(amplitude * tone, sample_rate // 2)


def write_audio(path, samples, sample_rate=48000, layout="mono"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix.lower()], sample_rate, layout=layout)
        channels = np.tile(samples.astype(np.float32), (av.AudioLayout(layout).nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
        frame.sample_rate = sample_rate
        container.mux([*stream.encode(frame), *stream.encode(None)])


def test_recording_name_depends_on_words_but_not_whitespace():
    assert RECORDING_NAME == "outlier-jump-921d9f"
    assert build_recording_name(KEY, "The\u00a0boundary\njumps.") == RECORDING_NAME
    assert build_recording_name(KEY, "The boundary leaps.") != RECORDING_NAME


@pytest.mark.parametrize(
    ("file_name", "sample_rate", "layout", "amplitude"),
    [
        (f"{RECORDING_NAME}.wav", 8000, "mono", 0.01),
        (f"{RECORDING_NAME.upper()}.WAV", 96000, "stereo", 1.0),
        (f"{RECORDING_NAME}.mp3", 44100, "stereo", 0.3),
        (f"{RECORDING_NAME}.m4a", 44100, "mono", 0.05),
        (f"{RECORDING_NAME}.flac", 22050, "stereo", 0.9),
        (f"{RECORDING_NAME}.ogg", 48000, "stereo", 0.3),
    ],
)
def test_all_audio_formats_yield_equivalent_speech(
    recordings_directory, assert_mastered, file_name, sample_rate, layout, amplitude
):
    write_audio(
        recordings_directory / file_name,
        generate_tone(amplitude=amplitude, sample_rate=sample_rate),
        sample_rate,
        layout,
    )
    voice = RecordedVoice(recordings_directory)
    speech = voice.get_speech(KEY, SENTENCE)
    assert_mastered(speech)
    assert speech.seconds == pytest.approx(1.07, abs=0.03)


@pytest.mark.parametrize("pace", [0.5, 1.5])
def test_pace_changes_duration_but_not_pitch(recordings_directory, assert_mastered, pace):
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone())
    default_voice, voice = (RecordedVoice(recordings_directory, value) for value in (1.0, pace))
    default_voice.get_speech(KEY, SENTENCE)
    speech = voice.get_speech(KEY, SENTENCE)
    assert_mastered(speech)
    # atempo overlaps windows of about 0.04 s, which can blur each end of the tone by that much.
    assert speech.seconds == pytest.approx(1 / pace + 0.07, abs=0.08)
    spectrum = abs(np.fft.rfft(np.frombuffer(speech.path.read_bytes()[44:], "<i2")))
    assert spectrum.argmax() / speech.seconds == pytest.approx(220, abs=3)
    assert voice.compute_fingerprint() != default_voice.compute_fingerprint()


def test_non_utf_8_metadata_is_accepted(recordings_directory):
    path = recordings_directory / f"{RECORDING_NAME}.wav"
    write_audio(path, generate_tone())
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Andé".encode("latin-1")))
    assert RecordedVoice(recordings_directory).get_speech(KEY, SENTENCE).seconds == pytest.approx(
        1.07, abs=0.03
    )


def test_trimming_ignores_noise_dc_offset_and_clicks(recordings_directory, assert_mastered):
    samples = generate_tone(amplitude=0.05) + np.random.default_rng(0).normal(0.02, 0.001, 96000)
    samples[[2000, 2001, 48000, 48001, 94000, 94001]] = 0.95
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", samples)
    voice = RecordedVoice(recordings_directory)
    speech = voice.get_speech(KEY, SENTENCE)
    assert_mastered(speech)
    assert speech.seconds == pytest.approx(1.07, abs=0.03)


def test_short_recording_is_normalised(recordings_directory, assert_mastered):
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone(seconds=0.2))
    voice = RecordedVoice(recordings_directory)
    assert_mastered(voice.get_speech(KEY, SENTENCE))


def test_prepare_leaks_no_thread(recordings_directory):
    write_audio(
        recordings_directory / f"{RECORDING_NAME}.flac",
        generate_tone(sample_rate=44100),
        44100,
        "stereo",
    )
    gc.collect()
    thread_count = psutil.Process().num_threads()
    RecordedVoice(recordings_directory).prepare({KEY: SENTENCE})
    assert psutil.Process().num_threads() <= thread_count


def test_prepare_reports_all_errors_together(recordings_directory):
    expected_errors = {
        "a.gone": "is missing\n",
        "a.stale": f"has changed since {build_recording_name('a.stale', 'Old words.')}.wav",
        "a.silent": "is silent",
        "a.hiss": "is silent",
        "a.blip": "is silent",
        "a.twice": "more than once",
        "a.junk": "cannot be read",
        "a.empty": "cannot be read",
    }
    sentences = {key: f"Words of {key}." for key in [*expected_errors, "a.gone-by"]}
    recording_names = {
        key: build_recording_name(key, sentence) for key, sentence in sentences.items()
    }
    write_audio(recordings_directory / f"{recording_names['a.gone-by']}.wav", generate_tone())
    write_audio(
        recordings_directory / f"{build_recording_name('a.stale', 'Old words.')}.wav",
        generate_tone(),
    )
    write_audio(
        recordings_directory / f"{recording_names['a.silent']}.wav", generate_tone(amplitude=0)
    )
    write_audio(
        recordings_directory / f"{recording_names['a.hiss']}.wav",
        np.random.default_rng(0).normal(0, 3e-4, 48000),
    )
    write_audio(recordings_directory / f"{recording_names['a.blip']}.wav", np.ones(100))
    write_audio(recordings_directory / f"{recording_names['a.twice']}.wav", generate_tone())
    write_audio(recordings_directory / f"{recording_names['a.twice']}.flac", generate_tone())
    (recordings_directory / f"{recording_names['a.junk']}.mp3").write_text(
        "not sound " * 100, "utf-8"
    )
    (recordings_directory / f"{recording_names['a.empty']}.wav").touch()

    with pytest.raises(InputError) as error_info:
        RecordedVoice(recordings_directory).prepare(sentences)

    heading, *error_entries = str(error_info.value).split("\n  a-")
    assert heading == f"{recordings_directory}: 8 sentences have no usable recording."
    for entry, (key, expected_error) in zip(error_entries, expected_errors.items(), strict=True):
        assert f"a-{entry}".startswith(recording_names[key])
        assert expected_error in entry
        assert sentences[key] in entry


def test_stale_recordings_and_non_audio_files_are_ignored(recordings_directory):
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone())
    write_audio(
        recordings_directory / f"{build_recording_name(KEY, 'Old words.')}.wav",
        generate_tone(seconds=2),
    )
    (recordings_directory / f"{RECORDING_NAME}.aup3").write_text("a project")
    (recordings_directory / f"._{RECORDING_NAME}.wav").write_text("a resource fork")
    assert RecordedVoice(recordings_directory).get_speech(KEY, SENTENCE).seconds == pytest.approx(
        1.07, abs=0.03
    )


def test_missing_directory_is_named_in_error(recordings_directory):
    with pytest.raises(InputError, match=r"nowhere.*Name the folder"):
        RecordedVoice(recordings_directory / "nowhere").compute_fingerprint()


def test_new_recording_changes_fingerprint_and_speech(recordings_directory):
    voice = RecordedVoice(recordings_directory)
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone())
    fingerprint, first_speech = voice.compute_fingerprint(), voice.get_speech(KEY, SENTENCE)
    (recordings_directory / "film.mp4").touch()
    assert voice.compute_fingerprint() == fingerprint
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone(seconds=2))
    assert voice.compute_fingerprint() != fingerprint
    assert voice.get_speech(KEY, SENTENCE).seconds == pytest.approx(
        first_speech.seconds + 1, abs=0.02
    )


@pytest.mark.parametrize(
    "corrupt_content",
    [
        lambda content: b"",
        lambda content: content[:5000],
        lambda content: content[:5000] + bytes(100) + content[5100:],
        lambda content: content[:24] + bytes(4) + content[28:],
    ],
    ids=["emptied", "cut short", "samples lost", "header lost"],
)
def test_corrupt_cache_entry_is_rebuilt(recordings_directory, corrupt_content, cache_directory):
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone())
    first_voice, second_voice = (
        RecordedVoice(recordings_directory),
        RecordedVoice(recordings_directory),
    )
    expected_wav = first_voice.get_speech(KEY, SENTENCE).path.read_bytes()
    (entry,) = cache_directory.rglob("speech-*")
    expected_entry = entry.read_bytes()
    entry.write_bytes(corrupt_content(expected_entry))
    assert second_voice.get_speech(KEY, SENTENCE).path.read_bytes() == expected_wav
    assert entry.read_bytes() == expected_entry


def test_recorded_voice_needs_no_extra_and_imports_lazily(recordings_directory):
    write_audio(recordings_directory / f"{RECORDING_NAME}.wav", generate_tone())
    program = f"""
import pathlib, sys
sys.modules.update(piper=None, num2words=None, huggingface_hub=None, onnxruntime=None)
from why_sigmoid.narration.voice import RecordedVoice
print(sorted({{"av", "manim", "numpy"}} & set(sys.modules)))
voice = RecordedVoice(pathlib.Path(sys.argv[1]))
print(round(voice.get_speech({KEY!r}, {SENTENCE!r}).seconds))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", program, recordings_directory], text=True
    )
    assert output.splitlines() == ["[]", "1"]

import multiprocessing
import subprocess
import sys

import pytest

from analysis.errors import InputError
from why_sigmoid.narration.voice import synthesis
from why_sigmoid.narration.voice.piper_voice import PiperVoice

SENTENCES = {
    "outlier.jump": "The boundary jumps from $57.3k to −$6.6k.",
    "walls.short": "No.",
    "threshold.slide": "Few learned that. Slide it to 0.3!",
    "sigmoid.name": "This curve is the sigmoid.",
}
QUESTION = "question.ask", "Can a line do it?"


def test_synthesised_speech_is_mastered_and_cached(assert_mastered, monkeypatch):
    voice = PiperVoice({})
    voice.prepare(SENTENCES)
    monkeypatch.delattr(synthesis, "Synthesiser")
    voice.prepare(SENTENCES)
    speeches = {key: voice.get_speech(key, sentence) for key, sentence in SENTENCES.items()}
    for speech in speeches.values():
        assert_mastered(speech)
    assert speeches["walls.short"].seconds < 1
    assert 4 < speeches["outlier.jump"].seconds < 9


@pytest.mark.thorough
def test_concurrent_offline_processes_rebuild_corrupt_entry_identically(
    cache_directory, monkeypatch, capfd
):
    voice = PiperVoice({})
    original_bytes = voice.get_speech(*QUESTION).path.read_bytes()
    (cache_entry,) = cache_directory.rglob("speech-*")
    cache_entry.write_bytes(cache_entry.read_bytes()[:-1000])
    voice = PiperVoice({})
    capfd.readouterr()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        speeches = pool.starmap_async(voice.get_speech, [QUESTION, QUESTION]).get(60)
    assert [speech.path.read_bytes() for speech in speeches] == [original_bytes, original_bytes]
    assert [path for path in cache_directory.rglob("*") if path.is_file()] == [cache_entry]
    assert "Downloading" not in capfd.readouterr().err


def test_fingerprint_loads_no_model_and_prepare_leaks_no_thread():
    program = """
import gc, sys, numpy, psutil
from why_sigmoid.narration.voice import PiperVoice
thread_count = psutil.Process().num_threads()
voice = PiperVoice({})
voice.compute_fingerprint()
assert not {"piper", "onnxruntime", "huggingface_hub"} & set(sys.modules)
voice.prepare({"a": "Yes.", "b": "No."})
from onnxruntime import InferenceSession
sessions = [item for item in gc.get_objects() if issubclass(type(item), InferenceSession)]
print(psutil.Process().num_threads() - thread_count, len(sessions))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "0 0\n"


def test_fingerprint_depends_on_units():
    assert (
        PiperVoice({"h": "hours"}).compute_fingerprint()
        == PiperVoice({"h": "hours"}).compute_fingerprint()
    )
    assert (
        PiperVoice({"h": "hours"}).compute_fingerprint()
        != PiperVoice({"h": "hands"}).compute_fingerprint()
    )


def test_sentence_without_words_raises_error():
    with pytest.raises(InputError, match="nothing to say"):
        PiperVoice({}).get_speech("question.ask", "“”")


@pytest.mark.parametrize("module", ["piper", "num2words", "huggingface_hub"])
def test_missing_dependency_error_lists_install_commands(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError) as error_info:
        PiperVoice({})
    assert "./run render --voice" in str(error_info.value)
    assert 'pip install ".[voice]"' in str(error_info.value)

"""Speech as WAV files: in a temporary directory for one render, and in the cache between them."""

import wave
from pathlib import Path

from why_sigmoid.narration.voice.speech import SAMPLE_RATE, Speech
from why_sigmoid.storage.cache import Cache, compute_digest
from why_sigmoid.storage.files import write_atomically
from why_sigmoid.temporary import SharedTemporaryDirectory

BYTES_PER_SAMPLE = 2


class SpeechStore:
    """WAV files by key. A pickled copy shares the files, which exist as long as the original
    object.
    """

    def __init__(self) -> None:
        self.cache = Cache()
        self._directory = SharedTemporaryDirectory()

    def find_speech(self, key: str) -> Speech | None:
        """Return the speech for `key` from the temporary directory or else the cache, or `None` if
        neither has a valid entry.
        """
        path = self._get_path(key)
        if path.exists():
            return _open_speech(path)
        cache_entry = self.cache.fetch(f"speech-{key}")
        return self._write_wav(key, cache_entry[0]) if cache_entry else None

    def save_speech(self, key: str, pcm_bytes: bytes) -> Speech:
        """Save `pcm_bytes`, which is mono 16-bit samples at `SAMPLE_RATE`, under `key`."""
        self.cache.store(f"speech-{key}", [pcm_bytes])
        return self._write_wav(key, pcm_bytes)

    def concatenate_speech(self, first: Speech, second: Speech, pause_seconds: float) -> Speech:
        """Return `first`, `pause_seconds` of silence and `second` as one file, which is not cached.

        Both must come from this store, whose file names identify their content.
        """
        key = compute_digest(first.path.name, second.path.name, pause_seconds)
        if self._get_path(key).exists():
            return _open_speech(self._get_path(key))
        silence = bytes(BYTES_PER_SAMPLE * round(pause_seconds * SAMPLE_RATE))
        return self._write_wav(key, _read_pcm(first.path) + silence + _read_pcm(second.path))

    def _write_wav(self, key: str, pcm_bytes: bytes) -> Speech:
        path = self._get_path(key)
        with (
            write_atomically(path) as temporary_path,
            wave.open(str(temporary_path), "wb") as writer,
        ):
            writer.setparams((1, BYTES_PER_SAMPLE, SAMPLE_RATE, 0, "NONE", ""))
            writer.writeframes(pcm_bytes)
        return Speech(path, len(pcm_bytes) // BYTES_PER_SAMPLE / SAMPLE_RATE)

    def _get_path(self, key: str) -> Path:
        return self._directory.path / f"{key}.wav"


def _open_speech(path: Path) -> Speech:
    with wave.open(str(path), "rb") as reader:
        return Speech(path, reader.getnframes() / SAMPLE_RATE)


def _read_pcm(path: Path) -> bytes:
    with wave.open(str(path), "rb") as reader:
        return reader.readframes(reader.getnframes())

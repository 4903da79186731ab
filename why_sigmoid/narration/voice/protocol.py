"""The interface through which a render obtains speech."""

from collections.abc import Mapping
from typing import Protocol

from why_sigmoid.narration.voice.speech import Speech
from why_sigmoid.narration.voice.store import SpeechStore


class Voice(Protocol):
    store: SpeechStore

    def prepare(self, sentences: Mapping[str, str]) -> None:
        """Synthesise or validate the speech for `sentences`, by beat key, before rendering."""

    def get_speech(self, key: str, sentence: str) -> Speech:
        """Return the speech for `sentence`. It is deterministic, and safe across processes."""

    def compute_fingerprint(self) -> str:
        """Return a digest of the inputs, other than the sentence, that determine the audio. It is
        computed without loading a model.
        """

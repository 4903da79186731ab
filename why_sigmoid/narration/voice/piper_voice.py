"""A `Voice` that synthesises speech with Piper, and caches it."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from analysis.errors import InputError
from why_sigmoid.i18n.bidi import strip_isolates
from why_sigmoid.narration.voice.code_digest import compute_code_digest
from why_sigmoid.narration.voice.dependencies import require_voice_extra
from why_sigmoid.narration.voice.speech import Speech, UnusableAudioError
from why_sigmoid.narration.voice.store import SpeechStore
from why_sigmoid.narration.voice.text_normalisation import normalise_text
from why_sigmoid.storage.cache import compute_digest

LIBRARIES = ("num2words", "onnxruntime", "piper-tts")
# Each concurrent inference uses a few hundred megabytes.
MAX_THREADS = 8


class PiperVoice:
    """Text-to-speech with Piper.

    `units` maps a written unit, such as `h` or `{} h`, to its spoken plural. `model_path` replaces
    the default English model, and disables text normalisation. `pace` multiplies the speed.
    """

    def __init__(
        self, units: Mapping[str, str], model_path: Path | None = None, pace: float = 1.0
    ) -> None:
        require_voice_extra()
        self._pace = pace
        self._units, self._model_path, file_stats = dict(units), model_path, []
        for path in (model_path, Path(f"{model_path}.json")) if model_path else ():
            if not path.is_file():
                raise InputError(f"voice: there is no {path}. Piper needs NAME.onnx and its .json.")
            file_stats.append((str(path), path.stat().st_size, path.stat().st_mtime_ns))
        self._model_digest = compute_digest(compute_code_digest(*LIBRARIES), file_stats, pace)
        self.store = SpeechStore()

    def compute_fingerprint(self) -> str:
        return compute_digest(self._model_digest, sorted(self._units.items()))

    def prepare(self, sentences: Mapping[str, str]) -> None:
        texts = dict.fromkeys(map(self._normalise_text, sentences.values()))
        if missing_texts := [
            text for text in texts if not self.store.find_speech(self._compute_cache_key(text))
        ]:
            self._synthesise_all(missing_texts)

    def get_speech(self, key: str, sentence: str) -> Speech:
        text = self._normalise_text(sentence)
        return (
            self.store.find_speech(self._compute_cache_key(text)) or self._synthesise_all([text])[0]
        )

    def _normalise_text(self, sentence: str) -> str:
        return (
            strip_isolates(sentence) if self._model_path else normalise_text(sentence, self._units)
        )

    def _compute_cache_key(self, text: str) -> str:
        return compute_digest(self._model_digest, text)

    def _synthesise_all(self, texts: Iterable[str]) -> list[Speech]:
        """Synthesise and cache each of `texts`. The model and the thread pool are released on
        return.
        """
        from concurrent.futures import ThreadPoolExecutor

        from why_sigmoid.narration.voice.mastering import master_speech
        from why_sigmoid.narration.voice.synthesis import Synthesiser

        synthesiser = Synthesiser(self._model_path, self._pace)

        def synthesise_one(text: str) -> Speech:
            try:
                return self.store.save_speech(
                    self._compute_cache_key(text), master_speech(synthesiser.synthesise_text(text))
                )
            except UnusableAudioError as error:
                message = f"The voice finds nothing to say in “{text}”. Reword it."
                raise InputError(message) from error

        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
            return list(pool.map(synthesise_one, texts))

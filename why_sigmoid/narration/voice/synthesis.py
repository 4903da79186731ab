"""Deterministic speech synthesis with Piper."""

import json
import os
import re
from pathlib import Path

import numpy as np

from analysis.errors import InputError
from why_sigmoid.narration.voice.audio import Samples, build_audio_frame, concatenate_frames
from why_sigmoid.narration.voice.download import CONFIG_FILE, MODEL_FILE, fetch_voice_files

PAUSE_SECONDS = 0.25
# Words that the English model mispronounces in their normal spelling.
RESPELLINGS = {r"(?i)\b(sig)(moid)": r"\1-\2"}


class Synthesiser:
    """Runs inference on the calling thread only. Several threads may share one instance."""

    def __init__(self, model_path: Path | None = None, pace: float = 1.0) -> None:
        # Unless this is set first, ONNX Runtime starts a thread that reports usage to Microsoft.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime  # type: ignore[import-untyped]
        import piper

        paths = (
            {MODEL_FILE: model_path, CONFIG_FILE: Path(f"{model_path}.json")}
            if model_path
            else fetch_voice_files()
        )
        self._respellings = {} if model_path else RESPELLINGS
        options = onnxruntime.SessionOptions()
        # A thread pool would make the summation order, and so the output, depend on the core count.
        options.intra_op_num_threads = 1
        try:
            self._voice = piper.PiperVoice(
                onnxruntime.InferenceSession(paths[MODEL_FILE], options, ["CPUExecutionProvider"]),
                piper.PiperConfig.from_dict(json.loads(paths[CONFIG_FILE].read_bytes())),
            )
        # ONNX Runtime's exceptions have no more specific common base class.
        except Exception as error:
            raise InputError(f"voice: {paths[MODEL_FILE]} is not a Piper model: {error}") from error
        self._pause_seconds = PAUSE_SECONDS / pace
        self._synthesis_config = piper.SynthesisConfig(
            length_scale=self._voice.config.length_scale / pace,
            noise_scale=0,
            noise_w_scale=0,
            normalize_audio=False,
        )

    def synthesise_text(self, text: str) -> Samples:
        for pattern, respelling in self._respellings.items():
            text = re.sub(pattern, respelling, text)
        sample_rate = self._voice.config.sample_rate
        pause_samples = np.zeros(round(self._pause_seconds * sample_rate), np.float32)
        chunks = [pause_samples]
        for sentence_audio in self._voice.synthesize(text, self._synthesis_config):
            chunks += [sentence_audio.audio_float_array, pause_samples]
        return concatenate_frames([build_audio_frame(np.concatenate(chunks), sample_rate)])

"""Generation of 440 Hz mono WAV files that substitute for narration recordings."""

import wave

import numpy as np

from why_sigmoid.narration.voice.speech import SAMPLE_RATE


def write_beep(path, duration_seconds):
    tone_samples = 8000 * np.sin(
        2 * np.pi * 440 * np.arange(int(duration_seconds * SAMPLE_RATE)) / SAMPLE_RATE
    )
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(tone_samples.astype("<i2").tobytes())
    return path

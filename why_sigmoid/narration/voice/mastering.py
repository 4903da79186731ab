"""Mastering of speech: silence trimming, loudness normalisation and peak limiting."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from why_sigmoid.narration.voice.audio import Samples, apply_filter, concatenate_frames
from why_sigmoid.narration.voice.speech import SAMPLE_RATE, UnusableAudioError

TARGET_LUFS = -19.0
SILENT_LUFS = -55.0
# -2 dBFS, which leaves headroom for the overshoot of AAC encoding.
PEAK_LIMIT = 10 ** (-2 / 20)

BLOCK_SIZE = SAMPLE_RATE // 100
SYLLABLE_BLOCKS = 6
CONSONANT_BLOCKS = 15
TAIL_BLOCKS = 6


def master_speech(samples: Samples) -> bytes:
    """Return `samples` trimmed and normalised to `TARGET_LUFS`, as 16-bit little-endian PCM."""
    if len(samples) < SYLLABLE_BLOCKS * BLOCK_SIZE:
        raise UnusableAudioError("is silent")
    samples = concatenate_frames(apply_filter(samples, "highpass", "frequency=60"))
    if _measure_loudness(samples) < SILENT_LUFS:
        raise UnusableAudioError("is silent")
    # Normalise twice, because peak limiting reduces the loudness.
    samples = _normalise_loudness(_normalise_loudness(_trim_silence(samples)))
    return np.round(samples * 32767).astype("<i2").tobytes()


def _measure_loudness(samples: Samples) -> float:
    """Return the EBU R 128 integrated loudness in LUFS. The meter needs at least 0.4 s, so short
    `samples` are repeated.
    """
    repeated_samples = np.resize(samples, max(len(samples), SAMPLE_RATE))
    frame_metadata = [
        frame.metadata for frame in apply_filter(repeated_samples, "ebur128", "metadata=1")
    ]
    return [float(tags["lavfi.r128.I"]) for tags in frame_metadata if "lavfi.r128.I" in tags][-1]


def _normalise_loudness(samples: Samples) -> Samples:
    gain = np.float32(10 ** ((TARGET_LUFS - _measure_loudness(samples)) / 20))
    return concatenate_frames(
        apply_filter(samples * gain, "alimiter", f"limit={PEAK_LIMIT}:level=0:latency=1")
    )


def _trim_silence(samples: Samples) -> Samples:
    first_block, last_block = _detect_speech_range(samples)
    trimmed_samples = samples[
        max(first_block - 1, 0) * BLOCK_SIZE : (last_block + 1 + TAIL_BLOCKS) * BLOCK_SIZE
    ].copy()
    fade_in_gains = np.linspace(0, 1, BLOCK_SIZE // 2, dtype=np.float32)
    trimmed_samples[: len(fade_in_gains)] *= fade_in_gains
    trimmed_samples[-len(fade_in_gains) :] *= fade_in_gains[::-1]
    return trimmed_samples


def _detect_speech_range(samples: Samples) -> tuple[int, int]:
    """Return the indices of the first and last block of `samples` that contain speech, ignoring
    background noise and short clicks.
    """
    block_rms = (
        samples[: len(samples) // BLOCK_SIZE * BLOCK_SIZE].reshape(-1, BLOCK_SIZE).std(axis=1)
    )
    sustained_rms = sliding_window_view(block_rms, SYLLABLE_BLOCKS).min(axis=1)
    speech_rms, noise_floor = sustained_rms.max(), np.percentile(block_rms, 5)
    if speech_rms < 10 ** (SILENT_LUFS / 20):
        raise UnusableAudioError("is silent")
    threshold = np.clip(2 * noise_floor, speech_rms / 30, speech_rms / 4)
    syllable_blocks = np.flatnonzero(sustained_rms > threshold)
    audible_blocks = np.flatnonzero(block_rms > threshold)
    min_block = syllable_blocks[0] - CONSONANT_BLOCKS
    max_block = syllable_blocks[-1] + SYLLABLE_BLOCKS + CONSONANT_BLOCKS
    speech_blocks = audible_blocks[(audible_blocks >= min_block) & (audible_blocks <= max_block)]
    return int(speech_blocks[0]), int(speech_blocks[-1])

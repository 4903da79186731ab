"""The speech of one sentence, and the error for audio that contains none."""

from dataclasses import dataclass
from pathlib import Path

SAMPLE_RATE = 48_000


@dataclass(frozen=True)
class Speech:
    path: Path
    """A mono 16-bit WAV file at `SAMPLE_RATE`, with silence trimmed and loudness normalised."""
    seconds: float


class UnusableAudioError(Exception):
    """Audio is missing, undecodable or silent. The message is a predicate, such as "is silent",
    that follows the file's name.
    """

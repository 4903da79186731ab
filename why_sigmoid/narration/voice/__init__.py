"""Speech for sentences: synthesised by Piper, or read from the user's recordings.

NumPy, PyAV and the `voice` extra are imported only when audio must be processed, so that a silent
or cached film does not pay for the imports.
"""

from why_sigmoid.narration.voice.piper_voice import PiperVoice
from why_sigmoid.narration.voice.protocol import Voice
from why_sigmoid.narration.voice.recordings import RecordedVoice, build_recording_name
from why_sigmoid.narration.voice.speech import SAMPLE_RATE, Speech
from why_sigmoid.narration.voice.text_normalisation import normalise_text

__all__ = [
    "SAMPLE_RATE",
    "PiperVoice",
    "RecordedVoice",
    "Speech",
    "Voice",
    "build_recording_name",
    "normalise_text",
]

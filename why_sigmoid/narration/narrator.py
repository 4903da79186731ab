"""The speech and caption timing of a beat: its sentence, then any audio description."""

from collections.abc import Iterable
from dataclasses import dataclass

from why_sigmoid.i18n.language import Language
from why_sigmoid.narration.captions import SPEECH_PAUSE_SECONDS, build_cues, round_up_to_tick
from why_sigmoid.narration.script import Sentence
from why_sigmoid.narration.timeline import Beat, Cue
from why_sigmoid.narration.voice.protocol import Voice
from why_sigmoid.narration.voice.speech import Speech

DESCRIPTION_PAUSE_SECONDS = 0.6
"""The silence between a sentence and its audio description, at pace 1."""


@dataclass(frozen=True)
class Narrator:
    voice: Voice | None
    language: Language
    pace: float
    describes_pictures: bool

    def list_utterances(self, key: str, sentence: str, picture: str) -> dict[str, str]:
        """Return the texts to speak for the beat `key`, in order, by message key.

        A `picture` that is blank or repeats `sentence` is omitted.
        """
        has_description = self.describes_pictures and picture.strip() not in ("", sentence.strip())
        return {key: sentence} | ({f"{key}.picture": picture} if has_description else {})

    def prepare_speech(self, sentences: Iterable[Sentence]) -> None:
        """Synthesise or validate every utterance of `sentences`."""
        if self.voice:
            utterances: dict[str, str] = {}
            for sentence in sentences:
                utterances |= self.list_utterances(sentence.key, sentence.text, sentence.picture)
            self.voice.prepare(utterances)

    def get_speech(self, beat: Beat) -> Speech | None:
        """Return the whole audio of `beat`, or `None` if there is no voice."""
        if not self.voice:
            return None
        utterances = self.list_utterances(beat.key, beat.sentence, beat.picture)
        speech, *descriptions = (self.voice.get_speech(*item) for item in utterances.items())
        for description in descriptions:
            pause_seconds = DESCRIPTION_PAUSE_SECONDS / self.pace
            speech = self.voice.store.concatenate_speech(speech, description, pause_seconds)
        return speech

    def build_cues(self, beat: Beat) -> tuple[tuple[Cue, ...], float]:
        """Return the cues of `beat`, timed to its sentence alone, and the beat's minimum duration
        in seconds, which includes the audio description.
        """
        seconds = self.voice.get_speech(beat.key, beat.sentence).seconds if self.voice else 0.0
        cues, min_seconds = build_cues(beat.sentence, seconds, self.language, self.pace)
        if self.describes_pictures and (speech := self.get_speech(beat)):
            speech_end_seconds = speech.seconds + SPEECH_PAUSE_SECONDS / self.pace
            min_seconds = max(min_seconds, round_up_to_tick(speech_end_seconds))
        return cues, min_seconds

"""Times a sentence's captions by the reading speed and the speech's duration."""

import math
from functools import lru_cache
from itertools import accumulate, pairwise

from why_sigmoid.i18n.bidi import strip_isolates
from why_sigmoid.i18n.language import Language
from why_sigmoid.narration.caption_layout import split_into_captions
from why_sigmoid.narration.timeline import Cue

MAX_CUE_SECONDS = 7.0
MIN_CUE_SECONDS = 1.4
SPEECH_PAUSE_SECONDS = 0.3
TICK_SECONDS = 1 / 15
"""Durations are multiples of this, so that 15, 30 and 60 fps share one timeline."""


def round_up_to_tick(seconds: float) -> float:
    return math.ceil(seconds / TICK_SECONDS - 1e-6) * TICK_SECONDS


@lru_cache(maxsize=256)
def build_cues(
    sentence: str, speech_seconds: float, language: Language, pace: float = 1.0
) -> tuple[tuple[Cue, ...], float]:
    """Return the cues of `sentence`, timed from the start of its beat, and the beat's minimum
    duration in seconds.

    The captions are split and timed at pace 1, and their times divided by `pace`. `speech_seconds`
    is the duration of speech that is already at `pace`.
    """
    captions = build_timed_captions(
        sentence, speech_seconds and speech_seconds * pace + SPEECH_PAUSE_SECONDS, language
    )
    unscaled_times = accumulate((duration_seconds for _, duration_seconds in captions), initial=0.0)
    *start_times, min_duration = (round_up_to_tick(seconds / pace) for seconds in unscaled_times)
    end_times = [*start_times[1:], start_times[-1] + round_up_to_tick(MAX_CUE_SECONDS / pace)]
    return tuple(map(Cue, start_times, end_times, (text for text, _ in captions))), min_duration


def build_timed_captions(
    sentence: str, speech_seconds: float, language: Language
) -> list[tuple[str, float]]:
    """Return each caption of `sentence` with its minimum duration in seconds. The durations total
    at least `speech_seconds`.
    """
    # An override such as `{flat||}` can expand to an empty string.
    sentence, reading_speed = sentence.strip() or " ", language.settings.reading_speed
    seconds_per_character = max(1 / reading_speed, speech_seconds / _count_characters(sentence))
    max_characters = (MAX_CUE_SECONDS - TICK_SECONDS) / seconds_per_character
    captions = split_into_captions(sentence, max_characters, language)
    speech_durations = _distribute_duration(speech_seconds, [*map(_count_characters, captions)])
    timed_captions = []
    for text, speech_duration in zip(captions, speech_durations, strict=True):
        reading_seconds = max(_count_characters(text) / reading_speed, MIN_CUE_SECONDS)
        min_duration = round_up_to_tick(reading_seconds)
        # A line whose speech exceeds MAX_CUE_SECONDS is repeated in several cues, and not split.
        cue_count = max(1, math.ceil(speech_duration / MAX_CUE_SECONDS - 1e-6))
        for duration in _distribute_duration(speech_duration, [1] * cue_count):
            timed_captions.append((text, min(MAX_CUE_SECONDS, max(min_duration, duration))))
    return timed_captions


def _count_characters(text: str) -> int:
    return max(1, len(strip_isolates(text)))


def _distribute_duration(total_seconds: float, weights: list[int]) -> list[float]:
    """Return one duration in seconds per weight, in proportion to `weights`.

    Each end time is rounded up to a clock tick, so rounding errors do not accumulate.
    """
    end_times = [
        round_up_to_tick(total_seconds * cumulative_weight / sum(weights))
        for cumulative_weight in accumulate(weights, initial=0)
    ]
    return [end_time - start_time for start_time, end_time in pairwise(end_times)]

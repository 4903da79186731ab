"""The timing of chapters, beats and cues, in seconds from the video's start, on frame
boundaries.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeVar


@dataclass(frozen=True)
class Cue:
    """One timed caption, as plain text of at most two lines."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Beat:
    """One sentence and its animations. It starts on a keyframe and ends on a held frame."""

    key: str
    """The sentence's key in the script, such as `outlier.jump`."""
    chapter: str
    start: float
    end: float
    sentence: str
    picture: str
    """The alt text of the beat's picture."""
    cues: tuple[Cue, ...]
    speech_path: Path | None = None
    """A mono WAV file that starts at `start` and ends no later than `end`."""
    quiz: Literal["question", "answer"] | None = None
    moment: str | None = None
    """The looping clip that includes this beat: `pierce`, `jump` or `bend`."""
    is_poster: bool = False
    """Whether the beat's last frame can be its chapter's poster image."""

    def shift_time(self, offset_seconds: float) -> "Beat":
        cues = (
            Cue(cue.start + offset_seconds, cue.end + offset_seconds, cue.text) for cue in self.cues
        )
        return replace(
            self, start=self.start + offset_seconds, end=self.end + offset_seconds, cues=tuple(cues)
        )


@dataclass(frozen=True)
class ChapterSpan:
    """A chapter's time range. It excludes the dissolve to the next chapter, which starts
    at `end`.
    """

    name: str
    title: str
    start: float
    end: float
    number: int = 1
    """The number in the chapter's file names. It is the same in every cut, so that links stay
    valid.
    """


Span = TypeVar("Span", Cue, Beat, ChapterSpan)


@dataclass
class Timeline:
    title: str
    chapters: list[ChapterSpan] = field(default_factory=list)
    beats: list[Beat] = field(default_factory=list)
    has_subtitle_track: bool = False
    """Whether the captions are embedded in the video as a track."""
    captions_burned: bool = False
    """Whether the captions are drawn in the picture."""
    language: str = "en"
    """The code of the sentences' language, such as `en` or `zh-CN`."""

    @property
    def cues(self) -> list[Cue]:
        return [cue for beat in self.beats for cue in beat.cues]

    def extract_range(self, start_seconds: float, end_seconds: float) -> "Timeline":
        """Return the timeline clipped to `start_seconds` and `end_seconds` seconds, with times
        relative to `start_seconds`.
        """

        def clip_spans(spans: Iterable[Span]) -> list[Span]:
            return [
                replace(
                    span,
                    start=max(span.start, start_seconds) - start_seconds,
                    end=min(span.end, end_seconds) - start_seconds,
                )
                for span in spans
                if min(span.end, end_seconds) - max(span.start, start_seconds) > 1e-6
            ]

        # Speech cannot start at an offset, so a beat that begins before `start` loses its speech.
        beats = (
            replace(
                beat,
                cues=tuple(clip_spans(beat.cues)),
                speech_path=beat.speech_path if beat.start > start_seconds - 1e-6 else None,
            )
            for beat in self.beats
        )
        return replace(self, chapters=clip_spans(self.chapters), beats=clip_spans(beats))

"""Shots, the units that are rendered and cached independently, and the timeline built from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Beat, ChapterSpan, Timeline
from why_sigmoid.video.protocols import SelectedChapter

NO_BEAT_MESSAGE = 'there is no beat to show. Put its moves under `with self.say("…"):`.'
DISSOLVE_SECONDS = 0.6
HIGH_MOTION_PATH_LENGTH = 35
"""Moving path length per frame, in scene units, above which a shot counts as high-motion. With
full-pixel motion estimation, this length takes about 8 MB a minute at 1080p60.
"""
PATH_LENGTH_PER_FRAME_COST = 165
"""Moving path length, in scene units, that takes as long to draw as the rest of one frame."""


class Section(NamedTuple):
    start_frame: int
    name: str
    section_type: str


class Motion(NamedTuple):
    """The part of a beat that precedes its final hold."""

    frames_hash: str
    """The shot's `sampled_frames_hash` at the start of the hold, which covers no caption."""
    frame_count: int


@dataclass
class Shot:
    """The unit of rendering and caching: one beat, or consecutive `play` calls outside any beat."""

    chapter_name: str
    index: int
    """Index within the chapter, counting the shots that are not recorded."""
    beat: Beat | None
    """The beat, with times relative to the start of the shot and without `speech_path`."""
    is_contiguous: bool
    """Whether the shot directly follows the previous recorded shot, with none skipped."""
    frame_count: int = 0
    moving_frame_count: int = 0
    """Estimated number of frames in which some animation progresses."""
    moving_path_length: float = 0
    """Length of the moving paths in scene units, summed over frames. Estimated from one frame of
    each play.
    """
    moving_y_range: tuple[float, float] = math.inf, -math.inf
    """Minimum and maximum y of any change, in the scene units of an unmoved camera. Estimated from
    one frame of each play, and its end.
    """
    start_fingerprint: str = ""
    end_fingerprint: str = ""
    """Fingerprints of the scene before the shot's first play and after its last."""
    sampled_frames_hash: str = ""
    """Hash of the frame count, the captions, and fingerprints of a few frames of each play."""
    all_frames_hash: str = ""
    """Hash of every frame's fingerprint. Computed only for user-defined chapters."""
    motion: Motion | None = None
    """`None` outside a beat."""
    sections: tuple[Section, ...] = ()
    pace: float = 1.0
    """The lesson's pace, which scales the dissolve into this shot."""

    @property
    def is_high_motion(self) -> bool:
        """Whether the mean moving path length per frame exceeds `HIGH_MOTION_PATH_LENGTH`.

        Such a shot uses subpixel motion estimation, which is slower but gives a third fewer bytes.
        """
        return self.moving_path_length > HIGH_MOTION_PATH_LENGTH * self.frame_count

    @property
    def render_cost(self) -> int:
        """Estimated render time, in frames. The constant term covers keyframes and captions."""
        path_cost = round(self.moving_path_length / PATH_LENGTH_PER_FRAME_COST)
        return self.moving_frame_count + path_cost + 10


def count_dissolve_frames(previous_shot: Shot | None, shot: Shot, frame_rate: float) -> int:
    """Return the length in frames of the dissolve between `previous_shot` and `shot`.

    Returns 0 if `previous_shot` is `None`, `shot` is contiguous with it, or their fingerprints
    match at the cut.
    """
    needs_dissolve = (
        previous_shot is not None
        and not shot.is_contiguous
        and previous_shot.end_fingerprint != shot.start_fingerprint
    )
    return round(DISSOLVE_SECONDS / shot.pace * frame_rate) * needs_dissolve


def compute_start_frames(shots: Sequence[Shot], frame_rate: float) -> list[int]:
    """Return the index in the film of each shot's first frame, including dissolves."""
    start_frames, frame_index = [], 0
    for previous_shot, shot in zip([None, *shots], shots, strict=False):
        frame_index += count_dissolve_frames(previous_shot, shot, frame_rate)
        start_frames.append(frame_index)
        frame_index += shot.frame_count
    return start_frames


def build_timeline(
    shots: Sequence[Shot],
    chapters: list[SelectedChapter],
    context: RenderContext,
    frame_rate: float,
) -> Timeline:
    timeline = Timeline(
        context.script.nouns.title,
        has_subtitle_track=context.captions == "track",
        captions_burned=context.has_caption_band,
        language=context.language.code,
    )
    timed_shots = list(zip(compute_start_frames(shots, frame_rate), shots, strict=True))
    for name, shot_group in groupby(timed_shots, lambda timed_shot: timed_shot[1].chapter_name):
        chapter_shots = list(shot_group)
        chapter = next(
            candidate_chapter for candidate_chapter in chapters if candidate_chapter.name == name
        )
        start_seconds = chapter_shots[0][0] / frame_rate
        end_seconds = (chapter_shots[-1][0] + chapter_shots[-1][1].frame_count) / frame_rate
        timeline.chapters.append(
            ChapterSpan(name, chapter.title, start_seconds, end_seconds, chapter.number)
        )
    for start_frame, shot in timed_shots:
        if beat := shot.beat:
            speech = context.narrator.get_speech(beat)
            spoken_beat = replace(beat, speech_path=speech.path if speech else None)
            timeline.beats.append(spoken_beat.shift_time(start_frame / frame_rate))
    return timeline

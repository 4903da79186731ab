"""Serialisation of cues as SRT and WebVTT."""

import html
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

import srt

from why_sigmoid.narration.timeline import Cue

WORD_JOINER = "\u2060"
FULLWIDTH_BRACES = str.maketrans("{}", "｛｝")
"""FFmpeg-based players hide any text between ASCII braces."""


def neutralise_markup(text: str) -> str:
    """Return `text` altered so that players cannot parse any of it as markup. SRT has no escape
    syntax, so invisible word joiners are inserted.
    """
    for tag_start in "<", "\\":
        text = text.replace(tag_start, tag_start + WORD_JOINER)
    return text.replace("-->", f"--{WORD_JOINER}>").translate(FULLWIDTH_BRACES)


def format_srt(cues: Iterable[Cue]) -> str:
    subtitles = (
        srt.Subtitle(
            0, _to_timedelta(cue.start), _to_timedelta(cue.end), neutralise_markup(cue.text)
        )
        for cue in cues
    )
    return str(srt.compose(subtitles))


def format_vtt(cues: Iterable[Cue]) -> str:
    def format_timestamp(seconds: float) -> str:
        return str(srt.timedelta_to_srt_timestamp(_to_timedelta(seconds))).replace(",", ".")

    def format_cue(cue: Cue) -> str:
        start_timestamp, end_timestamp = format_timestamp(cue.start), format_timestamp(cue.end)
        return f"{start_timestamp} --> {end_timestamp}\n{html.escape(cue.text, quote=False)}\n"

    return "\n".join(["WEBVTT\n", *map(format_cue, cues)])


def build_subtitle_files(cues: list[Cue], video_path: Path) -> dict[Path, bytes]:
    text_by_suffix = {".srt": format_srt(cues), ".vtt": format_vtt(cues)}
    return {
        video_path.with_suffix(suffix): text.encode() for suffix, text in text_by_suffix.items()
    }


def _to_timedelta(seconds: float) -> timedelta:
    return timedelta(milliseconds=round(1000 * seconds))

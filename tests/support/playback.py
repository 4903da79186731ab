"""Readers for a video file's packets, frames, chapters, audio and subtitles."""

import io

import av
import numpy as np
import srt


def open_video(video_source):
    return av.open(
        io.BytesIO(video_source if isinstance(video_source, bytes) else video_source.read_bytes())
    )


def read_video_packets(video_source):
    with open_video(video_source) as container:
        return [bytes(packet) for packet in container.demux(video=0) if packet.size]


def read_last_frame(video_source):
    with open_video(video_source) as container:
        for frame in container.decode(video=0):
            last_frame = frame
        return last_frame.to_ndarray(format="rgb24")


def read_chapter_marks(video_source):
    with open_video(video_source) as container:
        return [
            (
                chapter_mark["metadata"]["title"],
                float(chapter_mark["start"] * chapter_mark["time_base"]),
            )
            for chapter_mark in container.chapters()
        ]


def find_audio_onsets(video_source):
    """Return the times, in seconds, at which the audio amplitude of `video_source` exceeds 0.03 for
    the first time or after a gap of more than 0.2 s.
    """
    with open_video(video_source) as container:
        audible_times = np.concatenate(
            [
                frame.time + np.flatnonzero(abs(frame.to_ndarray()[0]) > 0.03) / frame.sample_rate
                for frame in container.decode(audio=0)
            ]
        )
    return audible_times[np.diff(audible_times, prepend=-1) > 0.2].tolist()


def read_subtitle_track(video_source):
    with open_video(video_source) as container:
        return [
            (
                float(packet.pts * packet.time_base),
                float((packet.pts + packet.duration) * packet.time_base),
                text,
            )
            for packet in container.demux(subtitles=0)
            if (text := unescape_subtitle(bytes(packet)[2:].decode()))
        ]


def read_srt_cues(path):
    return [
        (cue.start.total_seconds(), cue.end.total_seconds(), unescape_subtitle(cue.content))
        for cue in srt.parse(path.read_text("utf-8"))
    ]


def unescape_subtitle(text):
    return text.translate(str.maketrans("｛｝", "{}", "\u2060"))


def compute_mismatch_fraction(first_image, second_image):
    return (
        abs(np.asarray(first_image, int) - np.asarray(second_image, int)).max(axis=2) > 90
    ).mean()

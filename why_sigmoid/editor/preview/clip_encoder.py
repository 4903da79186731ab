"""Encoding of one beat as an in-memory MP4 file, for latency and not for size."""

import io

import av

from why_sigmoid.video.codec.h264 import VideoFormat

X264_OPTIONS = {"preset": "ultrafast", "qp": "20", "bf": "0"}
THREAD_COUNT = 2
"""With more than one thread, x264 encodes in the background while the next frame is drawn."""


class ClipEncoder:
    """Writes at a variable frame rate: a frame lasts until the index of the next one."""

    def __init__(self, video_format: VideoFormat) -> None:
        self._buffer, self._time_base = io.BytesIO(), 1 / video_format.frame_rate
        self._container = av.open(self._buffer, "w", format="mp4")
        self._stream = self._container.add_stream("libx264", rate=video_format.frame_rate)
        codec = self._stream.codec_context
        video_format.configure_codec(codec)
        codec.options, codec.thread_type, codec.thread_count = X264_OPTIONS, "FRAME", THREAD_COUNT
        self._last_index = -1

    def encode_frame(self, frame: av.VideoFrame, frame_index: int) -> None:
        frame.pts, frame.time_base, self._last_index = frame_index, self._time_base, frame_index
        self._container.mux(self._stream.encode(frame))

    def finish_clip(self, last_frame: av.VideoFrame, frame_count: int) -> bytes:
        """Hold `last_frame` until the clip is `frame_count` frames long, and return the file."""
        if self._last_index < frame_count - 1:
            self.encode_frame(last_frame, frame_count - 1)
        self._container.mux(self._stream.encode())
        self._container.close()
        return self._buffer.getvalue()

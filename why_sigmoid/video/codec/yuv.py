"""Incremental conversion from RGBA to BT.709 YUV 4:2:0, of only the tiles whose pixels changed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

PixelRect = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

TILES_PER_ATLAS_ROW = 64
"""Changed tiles are packed into an atlas of this many columns, which is converted in one call."""


class YuvFrameBuffer:
    def __init__(self, width: int, height: int) -> None:
        samples = np.full(width * height * 3 // 2, 128, np.uint8)
        self.frame = av.VideoFrame.from_numpy_buffer(samples.reshape(-1, width), "yuv420p")
        self._planes = np.split(samples, [width * height, width * height * 5 // 4])
        self._tile_height, self._tile_width = math.gcd(height, 8), math.gcd(width, 16)
        self._previous_pixels = np.zeros((height, width), np.uint32)
        self._reformatters = defaultdict[int, VideoReformatter](VideoReformatter)
        """One per atlas height, because FFmpeg reinitialises its scaler when the size changes."""

    def update_pixels(self, rgba_pixels: NDArray[Any], dirty_rects: Sequence[PixelRect]) -> range:
        """Update `frame` from `rgba_pixels`, and return the range of pixel rows spanning the
        changed tiles.

        `rgba_pixels` has shape (height, width, 4), and must be unchanged outside `dirty_rects`.
        """
        pixels = rgba_pixels.view(np.uint32)[:, :, 0]
        tile_height = self._tile_height
        tile_width = self._tile_width
        is_tile_changed = np.zeros(
            (len(pixels) // tile_height, pixels.shape[1] // tile_width), bool
        )
        for left, top, right, bottom in dirty_rects:
            rows = slice(top // tile_height, -(-bottom // tile_height))
            tile_columns = slice(left // tile_width, -(-right // tile_width))
            region = np.s_[
                rows.start * tile_height : rows.stop * tile_height,
                tile_columns.start * tile_width : tile_columns.stop * tile_width,
            ]
            with np.errstate():
                # With the default buffer size, NumPy copies both arrays before comparing them.
                np.setbufsize(256)
                is_different = pixels[region].view(np.uint64) != self._previous_pixels[region].view(
                    np.uint64
                )
            is_different_by_tile_row = is_different.reshape(
                -1, tile_height, is_different.shape[1]
            ).any(axis=1)
            is_tile_changed[rows, tile_columns] = (
                is_different_by_tile_row.view(f"u{tile_width // 2}") != 0
            )
        tile_indexes = np.flatnonzero(is_tile_changed)
        if not len(tile_indexes):
            return range(0)
        self._convert_tiles(pixels, tile_indexes)
        first_tile_row, last_tile_row = (
            tile_indexes.item(endpoint_index) // is_tile_changed.shape[1]
            for endpoint_index in (0, -1)
        )
        return range(first_tile_row * tile_height, (last_tile_row + 1) * tile_height)

    def _convert_tiles(self, pixels: NDArray[np.uint32], tile_indexes: NDArray[np.intp]) -> None:
        """Convert the tiles at `tile_indexes`, in one atlas that is padded with the last tile."""
        tile_height = self._tile_height
        tile_width = self._tile_width
        tiles_per_row = pixels.shape[1] // self._tile_width
        # FFmpeg subsamples chroma incorrectly in an image that is only two pixels tall.
        atlas_row_count = max(-(-len(tile_indexes) // TILES_PER_ATLAS_ROW), 8 // tile_height)
        tile_indexes = tile_indexes.take(
            np.arange(atlas_row_count * TILES_PER_ATLAS_ROW), mode="clip"
        )
        rows, columns = np.divmod(
            tile_indexes.reshape(atlas_row_count, 1, TILES_PER_ATLAS_ROW), tiles_per_row
        )
        luma_indexes, chroma_indexes = (
            rows * (line_count * tiles_per_row)
            + columns
            + tiles_per_row * np.arange(line_count)[:, None]
            for line_count in (tile_height, tile_height // 2)
        )
        atlas = _view_as_runs(pixels, tile_width).take(luma_indexes)
        _view_as_runs(self._previous_pixels, tile_width).put(luma_indexes, atlas)
        atlas_rgba = atlas.view(np.uint8).reshape(
            atlas_row_count * tile_height, TILES_PER_ATLAS_ROW * tile_width, 4
        )
        converted_frame = self._reformatters[atlas_row_count].reformat(
            av.VideoFrame.from_numpy_buffer(atlas_rgba, "rgba"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            # Averages exactly each 2×2 block, so that chroma does not bleed between tiles.
            interpolation="AREA",
            threads=1,
        )
        plane_layouts = (
            (luma_indexes, tile_width),
            (chroma_indexes, tile_width // 2),
            (chroma_indexes, tile_width // 2),
        )
        for plane, converted_plane, (run_indexes, run_length) in zip(
            self._planes, get_planes(converted_frame), plane_layouts, strict=True
        ):
            _view_as_runs(plane, run_length)[run_indexes] = _view_as_runs(
                converted_plane, run_length
            ).reshape(run_indexes.shape)


def _view_as_runs(plane: NDArray[Any], run_length: int) -> NDArray[Any]:
    """Return a view of `plane` with each `run_length` pixels as one item, for fast copying."""
    return plane.view(f"V{run_length * plane.itemsize}")


def get_planes(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    return [
        np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]

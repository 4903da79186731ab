"""A renderer that draws nothing, and estimates the extent and amount of each shot's motion."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from manim import Scene, config

from why_sigmoid.style.frame import PX
from why_sigmoid.video.mobjects import (
    STROKE_UNIT,
    compute_bounding_box,
    get_style_arrays,
    list_drawable_mobjects,
)
from why_sigmoid.video.renderers.chapter_renderer import ChapterRenderer
from why_sigmoid.video.viewport import Viewport

MOTION_MARGIN = 4 * PX


class MobjectState(NamedTuple):
    """A hashable snapshot of one mobject's points and style."""

    point_bytes: bytes
    style: tuple[bytes, ...]
    margin: float

    def iter_y_limits(self) -> Iterator[float]:
        _, bottom_y, _, top_y = box = compute_bounding_box(self.point_array)
        if self.style and (box.width or box.height):
            yield from (bottom_y - self.margin, top_y + self.margin)

    @property
    def point_array(self) -> Any:
        return np.frombuffer(self.point_bytes).reshape(-1, 3)


class PlanningRenderer(ChapterRenderer):
    _states: dict[int, MobjectState]
    _viewport: Viewport

    def sample_motion(self, scene: Scene, frame_count: int = 0) -> None:
        shot = self.shot
        current_states = {
            id(mobject): _snapshot_mobject(mobject) for mobject in list_drawable_mobjects(scene)
        }
        assert shot
        previous_states = self._states if shot.start_fingerprint else current_states
        viewport = Viewport.from_camera(self.camera)
        has_camera_moved = bool(shot.start_fingerprint) and viewport != self._viewport
        self._states, self._viewport = current_states, viewport
        zoom_factor = config.frame_height / viewport.height
        y_limits = [
            (y - viewport.centre_y) * zoom_factor
            for _, state in previous_states.items() ^ current_states.items()
            for y in state.iter_y_limits()
        ]
        if has_camera_moved:
            y_limits += -config.frame_height / 2, config.frame_height / 2
        min_y, max_y = shot.moving_y_range
        shot.moving_y_range = min([min_y, *y_limits]), max([max_y, *y_limits])
        for key in previous_states.keys() & current_states.keys() if frame_count else ():
            if (
                has_camera_moved
                or previous_states[key].point_bytes != current_states[key].point_bytes
            ):
                # A camera movement leaves no point at its previous position in the frame.
                previous_points = (
                    np.empty((0, 3)) if has_camera_moved else previous_states[key].point_array
                )
                shot.moving_path_length += frame_count * _estimate_moved_length(
                    previous_points, current_states[key].point_array
                )


def _snapshot_mobject(mobject: Any) -> MobjectState:
    margin = MOTION_MARGIN + getattr(mobject, "stroke_width", 0) * STROKE_UNIT / 2
    style = tuple(style_array.tobytes() for style_array in get_style_arrays(mobject))
    return MobjectState(np.asarray(mobject.points, float).tobytes(), style, margin)


def _estimate_moved_length(previous_points: Any, points: Any) -> float:
    """Return the total chord length, in scene units, of the Bézier curves that moved.

    Both arrays have shape (4 * curve_count, 3). A curve of `points` has moved if no curve of
    `previous_points` has the same start point.
    """
    start_points, end_points = points[:-3:4], points[3::4]
    has_moved = ~np.isin(start_points[:, :2] @ (1, 1j), previous_points[::4, :2] @ (1, 1j))
    return float(np.hypot(*(end_points - start_points)[has_moved, :2].T).sum())

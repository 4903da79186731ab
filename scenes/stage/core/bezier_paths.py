"""2D geometry for chart parts, in Manim units.

Line segments have shape (count, 2 endpoints, 2). A path is a sequence of cubic Bézier curves, with
shape (count, 4 control points, 2).
"""

from functools import cache

import numpy as np

from analysis.types import Floats
from why_sigmoid.style.frame import PX

Point = tuple[float, float]
EMPTY_PATH: Floats = np.zeros((0, 4, 2))
_CONTROL_POINT_WEIGHTS = np.array([[1, 0], [2 / 3, 1 / 3], [1 / 3, 2 / 3], [0, 1]])
_SEGMENT_TO_BEZIER = np.kron(_CONTROL_POINT_WEIGHTS.T, np.eye(2))


def clip_values(values: Floats, lower_bound: Floats | float, upper_bound: Floats | float) -> Floats:
    """Return `np.clip(values, low, high)`, without its argument checks, which dominate on small
    arrays.
    """
    return np.asarray(np.minimum(np.maximum(values, lower_bound), upper_bound))


def stack_points(x: Floats, y: Floats) -> Floats:
    """Return the coordinates `x` and `y` as points of shape (*x.shape, 2)."""
    points = np.empty((*x.shape, 2))
    points[..., 0], points[..., 1] = x, y
    return points


def concatenate_paths(*paths: Floats) -> Floats:
    return paths[0] if len(paths) == 1 else np.concatenate([EMPTY_PATH, *paths])


def build_segments(points: Floats) -> Floats:
    """Return the segments, of shape (count - 1, 2, 2), between consecutive `points`, of shape
    (count, 2).
    """
    return np.concatenate([points[:-1, None], points[1:, None]], axis=1)


def segments_to_path(segments: Floats) -> Floats:
    return np.asarray(segments.reshape(-1, 4).dot(_SEGMENT_TO_BEZIER)).reshape(-1, 4, 2)


def build_polyline(*points: Point) -> Floats:
    """Return the open path through `points`, with shape (len(points) - 1, 4, 2)."""
    return segments_to_path(build_segments(np.array(points, dtype=float)))


def build_polygon(*points: Point) -> Floats:
    return build_polyline(*points, points[0])


def build_rectangle(left: float, bottom: float, right: float, top: float) -> Floats:
    return build_polygon((left, bottom), (right, bottom), (right, top), (left, top))


def clip_segments(segments: Floats, bottom: float, top: float) -> Floats:
    """Return the parts of `segments` whose y lies between `bottom` and `top`."""
    clipped_y = clip_values(segments[..., 1], bottom, top)
    y_offsets = clipped_y - segments[..., 1]
    if not y_offsets.any():
        return segments
    run, rise = (segments[:, 1] - segments[:, 0]).T
    clipped_x = segments[..., 0] + y_offsets * (run / (rise + (rise == 0)))[:, None]
    return stack_points(clipped_x, clipped_y)[y_offsets[:, 0] * y_offsets[:, 1] <= 0]


def dash_path(path: Floats, dash_length: float = 13 * PX, gap_length: float = 10 * PX) -> Floats:
    """Return a path of dashes `dash_length` long and `gap_length` apart, in Manim units, along
    `path`, which must be one continuous polyline.
    """
    if not len(path):
        return path
    points = np.concatenate([path[:, 0], path[-1:, 3]])
    arc_lengths = np.zeros(len(points))
    np.hypot(*(points[1:] - points[:-1]).T).cumsum(out=arc_lengths[1:])
    dash_intervals = np.arange(0, arc_lengths[-1], dash_length + gap_length)[:, None] + [
        0,
        dash_length,
    ]
    return segments_to_path(
        stack_points(
            *(np.interp(dash_intervals, arc_lengths, coordinates) for coordinates in points.T)
        )
    )


def transform_path(path: Floats, scale_rotation: complex, origin: Point = (0, 0)) -> Floats:
    """Return `path` rotated and scaled by the complex number `scale_rotation`, then translated to
    `origin`.
    """
    points = np.ascontiguousarray(path).view(complex)
    return np.asarray((points * scale_rotation + complex(*origin)).view(float))


def replicate_path(unit_path: Floats, centres: Floats, radii: Floats | float) -> Floats:
    """Return a copy of `unit_path` at each of `centres`.

    `radii` is a scalar, or has one row per centre: a radius, or an (x, y) pair of radii.
    """
    x_radii, y_radii = (
        (radii[:, :1], radii[:, -1:]) if isinstance(radii, np.ndarray) else (radii, radii)
    )
    # Compute x and y separately, because NumPy is slow on a last axis of length 2.
    x, y = unit_path.reshape(-1, 2).T
    return stack_points(x * x_radii + centres[:, :1], y * y_radii + centres[:, 1:]).reshape(
        -1, 4, 2
    )


def _build_unit_circle(arc_count: int) -> Floats:
    """Return the unit circle, approximated by `arc_count` Bézier curves."""
    rotation, handle_offset = np.exp(2j * np.pi / arc_count), 4j / 3 * np.tan(np.pi / 2 / arc_count)
    arc = np.array([1, 1 + handle_offset, rotation * (1 - handle_offset), rotation])
    return np.outer(rotation ** np.arange(arc_count), arc).view(float).reshape(-1, 4, 2)


CIRCLE = _build_unit_circle(4)
COARSE_CIRCLE = _build_unit_circle(3)
"""A unit circle with a radial error of 1/600 that draws 25% faster, for plots with hundreds of
marks.
"""
DIAMOND = 1.12 * build_polygon((1, 0), (0, 1), (-1, 0), (0, -1))
SQUARE = build_rectangle(-1, -1, 1, 1)


def build_circle(centre: Point, radius: float) -> Floats:
    """Return a closed path of shape (4, 4, 2). `centre` and `radius` are in Manim units."""
    return CIRCLE * radius + centre


def build_arrowhead(tail: Point, tip: Point, length: float = 16 * PX) -> Floats:
    """Return two strokes that meet at `tip`, or an empty path if `tail` is within 2 px of it."""
    direction = complex(*tip) - complex(*tail)
    if abs(direction) < 2 * PX:
        return EMPTY_PATH
    head_length = min(length, abs(direction) / 2)
    return transform_path(
        build_polyline(
            (-head_length, 0.7 * head_length), (0, 0), (-head_length, -0.7 * head_length)
        ),
        direction / abs(direction),
        tip,
    )


def build_arrow(tail: Point, tip: Point, head_length: float = 16 * PX) -> Floats:
    return concatenate_paths(build_polyline(tail, tip), build_arrowhead(tail, tip, head_length))


def build_springs(
    x: Floats, start_y: Floats, end_y: Floats, spring_width: float, coil_count: int
) -> Floats:
    """Return a vertical spring at each `x`, from `start_y` to `end_y`.

    Every spring has `coil_count` coils, so a long one looks stretched.
    """
    fractions, lateral_offsets = _build_unit_spring(coil_count)
    lengths = (end_y - start_y)[:, None, None]
    control_x = x[:, None, None] + lateral_offsets * np.minimum(spring_width, np.abs(lengths) / 5)
    return stack_points(control_x, start_y[:, None, None] + fractions * lengths).reshape(-1, 4, 2)


@cache
def _build_unit_spring(coil_count: int) -> tuple[Floats, Floats]:
    """Return the fraction of the spring's length and the lateral offset, in amplitudes, of each
    control point. Both arrays have shape (2 × `coil_count` + 2, 4).
    """
    knots = np.concatenate([[0], np.linspace(0.12, 0.88, 2 * coil_count + 1), [1]])
    lateral_offsets = np.outer([0, *(-1) ** np.arange(2 * coil_count), 0], [0, 4 / 3, 4 / 3, 0])
    return (_CONTROL_POINT_WEIGHTS @ np.stack([knots[:-1], knots[1:]])).T, lateral_offsets

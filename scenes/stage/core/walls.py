"""The brick walls at y = 0 and y = 1, with a hole wherever a curve crosses one."""

import cmath
import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from manim import ValueTracker
from numpy.typing import NDArray

from analysis.types import Floats
from scenes.stage.core.bezier_paths import (
    SQUARE,
    clip_values,
    concatenate_paths,
    replicate_path,
    segments_to_path,
    stack_points,
    transform_path,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.curves import CurveExtent, ModelCurve, compute_overflow_segments
from scenes.stage.core.easing import inverse_lerp
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.transform import DataTransform
from why_sigmoid.chart.limits import AxisLimits
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import mix_colours

BRICK_LENGTH, COURSE_HEIGHT, BRICK_GAP = 58 * PX, 15 * PX, 3 * PX
HOLE_RADIUS = 32 * PX
"""Bricks within this distance of the curve are removed."""
FULL_HOLE_DEPTH = 0.014
FACE_SAMPLES = np.linspace(-0.5, 0.5, 400)
ROTATED_LIMITS = AxisLimits(-0.32, 1.62, 0, 1)
"""The range of predictions on the x axis when the walls are vertical."""


class WallPose(NamedTuple):
    build_progress: float
    rotation_progress: float
    squash: float


WallPlacement = tuple[complex, complex, float]
"""The centre, unit direction and length of a wall's face."""


class WallState(NamedTuple):
    wall: int
    build_progress: float
    placement: WallPlacement
    brick_scales: tuple[bytes, ...]
    """For each course, the scale of each brick in [0, 1], as the bytes of a float array."""
    face_endpoints: tuple[float, ...]
    """The start and end of each intact interval of the face, measured from its centre."""


class BrickWalls(ShapeGroup):
    def __init__(
        self,
        chart: Chart,
        crossing_curve: ModelCurve,
        course_count: int = 2,
        build_progress: ValueTracker | None = None,
    ) -> None:
        super().__init__(chart)
        self.crossing_curve = crossing_curve
        self.build_progress = build_progress or ValueTracker(1)
        self.rotation_progress = ValueTracker(0)
        self.squash = ValueTracker(1)
        """The walls are 1 / `squash` apart, so they recede to infinity as it approaches 0."""
        colours, get_pose = chart.colours, self._get_pose

        def get_face_colour() -> str:
            return mix_colours(
                colours.background, colours.wall, _compute_wall_opacity(chart.transform, get_pose())
            )

        for wall_index in 0, 1:
            get_state = partial(self._get_state, wall_index)
            for course_index, colour in enumerate(colours.bricks[:course_count]):
                self.add_shape(
                    _build_course_path,
                    course_index,
                    get_state,
                    colour=colour,
                    role="mark",
                    z_offset=-5,
                )
            self.add_shape(
                _build_face_path,
                get_state,
                colour=get_face_colour,
                stroke_width=3,
                role="mark",
                z_offset=-4.5,
            )

    def _get_state(self, wall_index: int) -> WallState:
        return _compute_wall_state(
            self.chart.transform, wall_index, self._get_pose(), self.crossing_curve.get_extent()
        )

    def get_placement(self, transform: DataTransform, wall_index: int) -> WallPlacement:
        return _compute_placement(transform, wall_index, self._get_pose())

    def _get_pose(self) -> WallPose:
        return WallPose(
            self.build_progress.get_value(),
            self.rotation_progress.get_value(),
            self.squash.get_value(),
        )


class BrickDebris(ShapeGroup):
    """Bricks ejected from `wall` at `x`, animated as `progress` goes from 0 to 1.

    They shrink in flight, and have zero size at 1.
    """

    def __init__(
        self, chart: Chart, x: float, wall_index: int, x_sign: float, progress: ValueTracker
    ) -> None:
        super().__init__(chart)
        outward_sign, rng = 2 * wall_index - 1, np.random.default_rng(wall_index)
        trajectories = [
            (complex(x_sign * dx, outward_sign * dy) * PX, angle, scale)
            for dx, dy, angle, scale in rng.uniform((-110, 45, -7, 0.4), (40, 125, 7, 1), (9, 4))
        ]

        def build_bricks(transform: DataTransform, progress: float) -> Floats:
            start_position = complex(*transform.map_point(x, float(wall_index)))
            eased_progress = 1 - (1 - progress) ** 2
            positions = [
                (start_position + displacement * eased_progress, angle, scale)
                for displacement, angle, scale in trajectories
            ]
            return concatenate_paths(
                *(
                    transform_path(
                        SQUARE
                        * (scale * BRICK_LENGTH / 3, COURSE_HEIGHT / 2.4)
                        * inverse_lerp(progress, 0, 0.03)
                        * inverse_lerp(progress, 1, 0.45),
                        cmath.exp(1j * angle * eased_progress),
                        (position.real, position.imag),
                    )
                    for position, angle, scale in positions
                    if transform.box.left < position.real < transform.box.right
                )
            )

        self.add_shape(build_bricks, progress, colour=chart.colours.bricks[0], role="guide")


def _compute_wall_y(wall_index: int, pose: WallPose) -> float:
    return 0.5 + (wall_index - 0.5) / max(pose.squash, 1e-3)


def _compute_wall_opacity(transform: DataTransform, pose: WallPose) -> float:
    """Return the walls' opacity, which falls to 0 as they reach the edge of the chart."""
    return inverse_lerp(
        transform.box.top - transform.map_y(_compute_wall_y(1, pose)), 0, 3 * COURSE_HEIGHT
    )


def _compute_placement(transform: DataTransform, wall_index: int, pose: WallPose) -> WallPlacement:
    box = transform.box
    horizontal_centre = complex(box.centre[0], transform.map_y(_compute_wall_y(wall_index, pose)))
    vertical_centre = complex(
        DataTransform(ROTATED_LIMITS, box).map_x(float(wall_index)), box.centre[1]
    )
    min_length = 0.6 * min(box.width, box.height)
    wall_length = min_length + (box.width - min_length) * inverse_lerp(
        pose.rotation_progress, 0.4, 0
    )
    wall_length += (box.height - min_length) * inverse_lerp(pose.rotation_progress, 0.6, 1)
    return (
        horizontal_centre + pose.rotation_progress * (vertical_centre - horizontal_centre),
        cmath.exp(-0.5j * math.pi * pose.rotation_progress),
        wall_length,
    )


def _compute_clearance(
    transform: DataTransform, extent: CurveExtent, wall_index: int, points: NDArray[np.complex128]
) -> Floats:
    """Return the distance in Manim units from each of the complex `points` to the curve beyond
    `wall_index`, plus up to 2 × `HOLE_RADIUS` while the curve's depth is below `FULL_HOLE_DEPTH`.
    """
    segments = compute_overflow_segments(transform, extent, wall_index)
    start_points, end_points = segments.view(complex)[..., 0].T[..., None]
    offsets, chords = points - start_points, end_points - start_points
    fractions = clip_values((offsets / (chords + 1e-12)).real, 0, 1)
    distances = np.abs(offsets - fractions * chords).min(axis=0)
    # The hole grows with the curve's depth beyond the wall, up to `FULL_HOLE_DEPTH`.
    overflow_depth = np.abs(segments[..., 1] - transform.map_y(float(wall_index))).max()
    return np.asarray(
        distances
        + 2
        * HOLE_RADIUS
        * (
            1
            - inverse_lerp(
                overflow_depth, 0, FULL_HOLE_DEPTH * (transform.map_y(1.0) - transform.map_y(0.0))
            )
        )
    )


@lru_cache(maxsize=8)
def _layout_course(
    wall_length: float, course_index: int, wall_index: int, build_progress: float
) -> tuple[Floats, Floats, Floats]:
    """Return the bricks' centres relative to the wall's centre and their half-extents, both in
    Manim units with shape (count, 2), and their build progress in [0, 1], with shape (count,).
    """
    half_count = math.ceil(wall_length / BRICK_LENGTH / 2) + 1
    joints = (np.arange(-half_count, half_count + 1) + course_index / 2) * BRICK_LENGTH
    joints = np.clip(joints, -wall_length / 2 - BRICK_GAP / 2, wall_length / 2 + BRICK_GAP / 2)
    axial_offsets, widths = (joints[:-1] + joints[1:]) / 2, np.diff(joints) - BRICK_GAP
    brick_progress = np.clip(
        (1.5 * build_progress - 0.15 * course_index - (axial_offsets / wall_length + 0.5)) / 0.3,
        0,
        1,
    )
    normal_offsets = (
        (2 * wall_index - 1)
        * (course_index + 0.6)
        * COURSE_HEIGHT
        * (1 + 3 * (1 - brick_progress) ** 2)
    )
    radii = np.column_stack([widths, np.full(len(axial_offsets), COURSE_HEIGHT - BRICK_GAP)]) / 2
    is_visible = widths > 2 * PX
    return (
        np.column_stack([axial_offsets, normal_offsets])[is_visible],
        radii[is_visible],
        brick_progress[is_visible],
    )


@lru_cache(maxsize=8)
def _compute_wall_state(
    transform: DataTransform, wall_index: int, pose: WallPose, extent: CurveExtent
) -> WallState:
    centre, _, wall_length = placement = _compute_placement(transform, wall_index, pose)
    courses = [
        _layout_course(wall_length, course_index, wall_index, pose.build_progress)
        for course_index in (0, 1)
    ]
    brick_scales = [
        brick_progress * _compute_wall_opacity(transform, pose) for *_, brick_progress in courses
    ]
    endpoints = [-wall_length / 2, wall_length / 2]
    if len(compute_overflow_segments(transform, extent, wall_index)):
        face_offsets = FACE_SAMPLES * wall_length
        positions = np.concatenate(
            [*(centres.view(complex)[:, 0] for centres, *_ in courses), face_offsets]
        )
        clearance = _compute_clearance(transform, extent, wall_index, positions + centre)
        inner_brick_count = len(brick_scales[0])
        intact_fraction = clip_values(
            (clearance[: -len(face_offsets)] - HOLE_RADIUS) / (12 * PX), 0, 1
        )
        brick_scales = [
            brick_scales[0] * intact_fraction[:inner_brick_count],
            brick_scales[1] * intact_fraction[inner_brick_count:],
        ]
        is_intact = clearance[-len(face_offsets) :] > 0.6 * HOLE_RADIUS * pose.build_progress
        transition_offsets = face_offsets[1:][is_intact[1:] != is_intact[:-1]].tolist()
        endpoints = (
            endpoints[:1] * int(is_intact[0])
            + transition_offsets
            + endpoints[1:] * int(is_intact[-1])
        )
    is_visible = bool(_compute_wall_opacity(transform, pose))
    return WallState(
        wall_index,
        pose.build_progress,
        placement,
        tuple(map(bytes, brick_scales)),
        tuple(endpoints * is_visible),
    )


def _build_course_path(_: DataTransform, course_index: int, wall_state: WallState) -> Floats:
    return _build_brick_paths(
        course_index,
        wall_state.wall,
        wall_state.build_progress,
        wall_state.placement,
        wall_state.brick_scales[course_index],
    )


@lru_cache(maxsize=8)
def _build_brick_paths(
    course_index: int,
    wall_index: int,
    build_progress: float,
    placement: WallPlacement,
    scale_bytes: bytes,
) -> Floats:
    (centre, direction, wall_length), brick_scales = placement, np.frombuffer(scale_bytes)
    centres, radii, _ = _layout_course(wall_length, course_index, wall_index, build_progress)
    path = replicate_path(SQUARE, centres, radii * brick_scales[:, None])[
        (brick_scales > 0).repeat(4)
    ]
    return transform_path(path, direction, (centre.real, centre.imag))


def _build_face_path(_: DataTransform, wall_state: WallState) -> Floats:
    (centre, direction, _length), endpoints = (
        wall_state.placement,
        np.array(wall_state.face_endpoints),
    )
    path = segments_to_path(stack_points(endpoints, 0 * endpoints).reshape(-1, 2, 2))
    return transform_path(path, direction, (centre.real, centre.imag))

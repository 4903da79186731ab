"""Runs real scenes without rendering, and captures their geometry from the points that Manim would
draw.

    capture = capture_beats("outlier.jump", lesson="loans")
    snapshot = capture.beat_ends["outlier.jump"]
    snapshot.texts, snapshot.select_shapes(BoundaryMarker)  # in pixels

`scene_checks.chart_reader` converts a snapshot to data coordinates. Classes match exactly: `Note`
does not select a `Score`, which is its subclass.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# isort: split
from manim import config

from analysis.lessons.loading import create_lesson_from_frame, load_lesson
from scenes.stage.binary.chart import BinaryChart
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.video.pipeline.dry_run import dry_run_film

PIXELS_PER_UNIT = 135
"""Pixels per Manim unit, when the frame's shorter side is 1080 pixels."""
FRAME_SIZES = {"16:9": (1920, 1080), "4:3": (1440, 1080), "1:1": (1080, 1080), "9:16": (1080, 1920)}
MIN_VISIBLE_OPACITY = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class DrawnPath:
    """One captured single-colour path, or one line of text."""

    ancestors: tuple[tuple[type, int], ...]
    """The class and `id` of each mobject that contains the path, from the root to the shape
    itself.
    """
    chart_id: int
    role: str
    curves: np.ndarray
    """Cubic Bézier curves of shape (count, 4, 2), in pixels from the frame's lower left corner."""
    opacity: float
    colour: str
    stroke_width: float
    z_index: float
    text: str = ""
    font_size: float = 0
    is_bold: bool = False
    direction: complex = 1
    anchor: tuple[float, float] | None = None
    """The point on a text's baseline to which it is aligned, in pixels."""
    align: float = 0
    """The fraction of a text's width that precedes `anchor`."""

    def find_ancestor(self, *ancestor_classes):
        """Return the `id` of the innermost ancestor whose type is in `ancestor_classes`, or
        `None`.
        """
        return next(
            (
                ancestor_id
                for ancestor_class, ancestor_id in self.ancestors[::-1]
                if ancestor_class in ancestor_classes
            ),
            None,
        )

    @property
    def part_class(self):
        """The class of the outermost ancestor other than a `BinaryChart`."""
        return next(
            ancestor_class
            for ancestor_class, _ in self.ancestors
            if ancestor_class is not BinaryChart
        )

    @cached_property
    def endpoints(self):
        return self.curves[:, ::3].reshape(-1, 2)

    @cached_property
    def box(self):
        return np.concatenate([self.endpoints.min(axis=0), self.endpoints.max(axis=0)])

    @property
    def centre(self):
        return (self.box[:2] + self.box[2:]) / 2


@dataclass(frozen=True, repr=False)
class FrameSnapshot:
    key: str
    is_beat_end: bool
    frame_index: int
    visible_paths: list[DrawnPath]
    transparent_paths: list[DrawnPath]
    """The paths in the scene whose opacity is at most `MIN_VISIBLE_OPACITY`."""

    @property
    def texts(self):
        return [path.text for path in self.visible_paths if path.text]

    def select_shapes(self, part_class):
        """Return the visible non-text paths whose `part_class` attribute is `part_class`."""
        return [
            path for path in self.visible_paths if path.part_class is part_class and not path.text
        ]

    def __str__(self):
        return f"{'at' if self.is_beat_end else 'in'} {self.key} (frame {self.frame_index})"


@dataclass(frozen=True, repr=False)
class SceneCapture:
    context: RenderContext
    frame_size: tuple[int, int]
    timeline: Timeline
    snapshots: list[FrameSnapshot]
    animated_frame_counts: dict[str, int]

    @cached_property
    def beat_ends(self):
        return {snapshot.key: snapshot for snapshot in self.snapshots if snapshot.is_beat_end}

    @property
    def duration(self):
        """The end time of the last beat, in seconds."""
        return self.timeline.beats[-1].end

    def get_sentence(self, key):
        return self.context.script.sentences[key].text

    def select_snapshots(self, *beat_keys):
        return [snapshot for snapshot in self.snapshots if snapshot.key in beat_keys]


def capture_snapshot(mobjects, key="", is_beat_end=False, frame_index=0):
    """Return a `FrameSnapshot` of the current state of `mobjects`."""
    paths = _extract_paths(mobjects)
    visible_paths = [path for path in paths if path.opacity > MIN_VISIBLE_OPACITY]
    transparent_paths = [path for path in paths if not path.opacity > MIN_VISIBLE_OPACITY]
    return FrameSnapshot(key, is_beat_end, frame_index, visible_paths, transparent_paths)


def _extract_paths(mobjects):
    """Return a `DrawnPath` for each shape and each text line in `mobjects` and their descendants.
    Mobjects without a `role` attribute yield none.
    """
    paths_by_id = {}

    def visit_mobject(mobject, ancestors):
        ancestors = (*ancestors, (type(mobject), id(mobject)))
        if hasattr(mobject, "role") and id(mobject) not in paths_by_id:
            paths_by_id[id(mobject)] = list(_extract_shape_paths(mobject, ancestors))
        for submobject in mobject.submobjects:
            visit_mobject(submobject, ancestors)

    for mobject in mobjects:
        visit_mobject(mobject, ())
    return [path for shape_paths in paths_by_id.values() for path in shape_paths]


def _extract_shape_paths(shape, ancestors):
    points = shape.points[:, :2]
    if not (points != points[:1]).any():
        return
    origin_offset = config.frame_width / 2, config.frame_height / 2
    curves = ((points + origin_offset) * PIXELS_PER_UNIT).reshape(-1, 4, 2)
    *channels, opacity = (shape.stroke_rgbas if shape.stroke_width else shape.fill_rgbas)[
        0
    ].tolist()
    colour = "#" + bytes(round(255 * channel) for channel in channels).hex().upper()
    style = opacity, colour, shape.stroke_width * PIXELS_PER_UNIT / 100, shape.z_index
    if shape.role != "text":
        if (has_length := (curves != curves[:, :1]).any(axis=(1, 2))).any():
            # Drop the zero-length curves of marks only: a spring of zero extension has some.
            curve_mask = has_length if shape.role == "mark" else slice(None)
            yield DrawnPath(ancestors, id(shape.chart), shape.role, curves[curve_mask], *style)
        return
    for line in shape.lines():
        line_curves, curves = np.split(curves, [len(line.glyphs.curves)])
        assert len(line_curves) == len(line.glyphs.curves), (
            f"{line.text!r} has more curves than its shape"
        )
        if len(line_curves):
            text_fields = line.text, line.size * PIXELS_PER_UNIT, line.is_bold, line.direction
            anchor = tuple(np.add(line.position, origin_offset) * PIXELS_PER_UNIT)
            yield DrawnPath(
                ancestors,
                id(shape.chart),
                "text",
                line_curves,
                *style,
                *text_fields,
                anchor,
                line.align,
            )
    assert not len(curves), "the shape has more curves than its text lines"


def build_context(lesson="loans", theme="dark", captions="burned", **overrides):
    loaded_lesson = load_lesson(lesson, overrides) if isinstance(lesson, str) else lesson
    return RenderContext(loaded_lesson, theme, captions)


def build_lesson_from_columns(columns, data_keys, **overrides):
    """Return a lesson of any kind on `columns`. `data_keys` is the `[data]` table of a
    lesson file.
    """
    return create_lesson_from_frame(
        columns, {"data": {"missing": ["none"], **data_keys}, **overrides}
    )


def get_sentences(lesson, chapter):
    """Return the sentence of each beat of `chapter` by beat name, without running a scene."""
    return {
        key.partition(".")[2]: sentence.text
        for key, sentence in RenderContext(lesson).script.sentences.items()
        if key.startswith(f"{chapter}.")
    }


def capture_beats(*beat_keys, samples_per_animation=0, aspect="16:9", **options):
    """Return a capture of only the beats `beat_keys` of a built-in lesson. `options` are passed to
    `build_context`.
    """
    return capture_scene(
        build_context(beats=list(beat_keys), **options), samples_per_animation, aspect
    )


def capture_scene(context, samples_per_animation=0, aspect="16:9", scene=None):
    """Dry-run the film of `context`, or the class `scene`, and return a `SceneCapture` with a
    snapshot of each beat's last frame and of `samples_per_animation` frames per animation.
    """
    snapshots, animated_frame_counts, frame_size = [], {}, FRAME_SIZES[aspect]

    def record_snapshot(scene, is_beat_end=False):
        renderer = scene.renderer
        key = renderer.beat.key if renderer.beat else ""
        if is_beat_end:
            family_mobjects = scene.get_mobject_family_members()
            assert all(np.isfinite(mobject.points).all() for mobject in family_mobjects), key
        snapshots.append(
            capture_snapshot(scene.mobjects, key, is_beat_end, renderer.film_frame_index)
        )
        animated_frame_counts[key] = renderer.shot.moving_frame_count

    reduced_size = frame_size[0] // 6, frame_size[1] // 6
    timeline = dry_run_film(
        context,
        lambda current_scene: record_snapshot(current_scene, True),
        record_snapshot,
        samples_per_animation,
        scene_class=scene,
        pixel_size=reduced_size,
    )
    return SceneCapture(context, frame_size, timeline, snapshots, animated_frame_counts)

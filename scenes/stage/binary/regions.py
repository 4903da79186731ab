"""The two decision regions of a binary model, and the strip in which its prediction changed."""

import numpy as np
from manim import ValueTracker

from analysis.binary.findings import BinaryFindings
from analysis.models.regression import DEFAULT_THRESHOLD, PREDICTION_TOLERANCE, BinaryModel
from analysis.types import Floats
from scenes.stage.core.annotations import Note, NoteLayout, NoteRow
from scenes.stage.core.bezier_paths import (
    EMPTY_PATH,
    Point,
    build_rectangle,
    clip_segments,
    concatenate_paths,
    segments_to_path,
    stack_points,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import MEDIUM_FONT, SMALL_FONT, measure_text_width
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import parse_hex_colour

DARK_TINT_OPACITY, LIGHT_TINT_OPACITY = 0.15, 0.1
"""By the theme's background. Text keeps a contrast of 4.5:1 on either tint."""
TINT_Z_OFFSET = 3.6
"""Draws the tint over the notes' opaque backgrounds, which would otherwise cut holes in it."""
NAME_FONT, NAME_MARGIN = 0.8 * MEDIUM_FONT, 24 * PX
NAME_POSITION = 0.56
"""The height of a region's name, from the other class's wall (0) to the threshold (1). The model's
curve is beyond the threshold there.
"""
MAX_NAME_SHIFT = 150 * PX
"""Moves a name away from the boundary, so that it does not read as part of the boundary's note."""
HATCH_SPACING = 22 * PX


def compute_region(
    transform: DataTransform, model: BinaryModel, threshold: float, label: int
) -> tuple[float, float]:
    """Return the left and right edge, in chart units, of the region predicted as `label`."""
    left, _, right, _ = transform.box
    if (x := model.find_crossing(threshold)) is None:
        prediction = model.evaluate(np.zeros(1))[0] > threshold + PREDICTION_TOLERANCE
        return left, right if prediction == label else left
    boundary_x = transform.map_clamped(x, threshold)[0]
    is_right = (model.linear_predictor.slope > 0) == label
    return (boundary_x, right) if is_right else (left, boundary_x)


class RegionName(Note):
    """A note that is hidden while label placement puts it beyond a wall, among the rows' marks."""

    def _update_layout(self) -> NoteLayout:
        layout, transform = super()._update_layout(), self.chart.transform
        if not transform.map_y(0.0) <= layout.box.centre[1] <= transform.map_y(1.0):
            self.layout = layout._replace(lines=((),) * len(layout.lines))
        return self.layout


class TintedRegions(ShapeGroup):
    """Fills each decision region between the walls with the colour of its class.

    `name_notes` are separate mobjects. As its region narrows, each shrinks to `SMALL_FONT`, then
    shows only the class name, and then is empty. `name_sizes` holds their maximum font sizes.
    """

    def __init__(
        self,
        chart: Chart[BinaryFindings],
        model: Source[BinaryModel],
        threshold: Source[float] = DEFAULT_THRESHOLD,
    ) -> None:
        super().__init__(chart)
        get_model, get_threshold = make_getter(model), make_getter(threshold)
        is_light_theme = min(parse_hex_colour(chart.colours.background)) > 0.5
        self.name_sizes = ValueTracker(NAME_FONT), ValueTracker(NAME_FONT)

        def get_region(label: int) -> tuple[float, float]:
            return compute_region(chart.transform, get_model(), get_threshold(), label)

        def build_tint(transform: DataTransform, region: tuple[float, float]) -> Floats:
            left, right = region
            bottom, top = transform.map_y(0.0), transform.map_y(1.0)
            return build_rectangle(left, bottom, right, top) if left < right else EMPTY_PATH

        def add_region(label: int) -> Note:
            colour, class_name = chart.colours.classes[label], chart.script.nouns.classes[label]
            name = chart.script.format_text("labels.predict", name=class_name)
            unit_widths = {text: measure_text_width(text, 1) for text in (name, class_name)}

            def fit_name() -> tuple[str, float]:
                left, right = get_region(label)
                for text, unit_width in unit_widths.items():
                    font_size = (right - left - 2 * NAME_MARGIN) / unit_width
                    if font_size >= SMALL_FONT:
                        return text, min(font_size, self.name_sizes[label].get_value())
                return "", SMALL_FONT

            def get_anchor(transform: DataTransform) -> Point:
                (left, right), (text, font_size) = get_region(label), fit_name()
                slack = (right - left - unit_widths.get(text, 0) * font_size) / 2 - NAME_MARGIN
                is_left, is_right = left <= transform.box.left, right >= transform.box.right
                shift = (int(is_right) - int(is_left)) * min(MAX_NAME_SHIFT, 0.6 * max(0, slack))
                y = 1 - label + NAME_POSITION * (get_threshold() - (1 - label))
                return (left + right) / 2 + shift, transform.map_y(y)

            self.add_shape(
                build_tint,
                lambda: get_region(label),
                colour=colour,
                role="backdrop",
                opacity=LIGHT_TINT_OPACITY if is_light_theme else DARK_TINT_OPACITY,
                z_offset=TINT_Z_OFFSET,
            )
            return RegionName(
                chart,
                get_anchor,
                NoteRow(lambda: fit_name()[0], size=lambda: fit_name()[1]),
                colour=colour,
                direction=(0, 0),
                has_leader=False,
                get_region=lambda: get_region(label),
            )

        self.name_notes = [add_region(label) for label in (0, 1)]


class ChangedStrip(ShapeGroup):
    """Hatches the x intervals in which `model` at `threshold` predicts a different class from
    `previous_model` at the default threshold.
    """

    def __init__(
        self,
        chart: Chart[BinaryFindings],
        previous_model: BinaryModel,
        model: Source[BinaryModel],
        threshold: Source[float] = DEFAULT_THRESHOLD,
    ) -> None:
        super().__init__(chart)

        def build_strips(transform: DataTransform, model: BinaryModel, threshold: float) -> Floats:
            paths = []
            for label in 0, 1:
                lefts, rights = zip(
                    compute_region(transform, previous_model, DEFAULT_THRESHOLD, label),
                    compute_region(transform, model, threshold, 1 - label),
                    strict=True,
                )
                paths.append(_build_hatching(transform, max(lefts), min(rights)))
            return concatenate_paths(*paths)

        self.add_shape(
            build_strips,
            model,
            threshold,
            colour=chart.colours.muted,
            stroke_width=2,
            role="backdrop",
            opacity=0.6,
        )


def _build_hatching(transform: DataTransform, left: float, right: float) -> Floats:
    """Return 45° lines that fill the area between the walls from `left` to `right`.

    Their phase is fixed to `transform.box`, so they stay still while an edge moves.
    """
    if right - left < PX:
        return EMPTY_PATH
    bottom, top = transform.map_y(0.0), transform.map_y(1.0)
    start_x = np.arange(transform.box.left - (top - bottom), right, HATCH_SPACING)
    x = start_x[:, None] + [0, top - bottom]
    # `clip_segments` clips the second coordinate, so pass (y, x) and swap the result back.
    segments = clip_segments(stack_points(np.broadcast_to([bottom, top], x.shape), x), left, right)
    return segments_to_path(segments[..., ::-1])

"""The predicted class at each x, shown as shaded regions and as the upper envelope of the
curves.
"""

import numpy as np

from analysis.types import Floats
from scenes.stage.core.bezier_paths import (
    build_rectangle,
    build_segments,
    clip_segments,
    concatenate_paths,
    segments_to_path,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.trackers import Source
from scenes.stage.core.transform import DataTransform
from scenes.stage.multiclass.chart import MulticlassChart
from scenes.stage.multiclass.models import BlendedModel, PiecewiseClassifier, predict_intervals
from why_sigmoid.style.themes import mix_colours


class DecisionRegions(ShapeGroup):
    """Shades each x interval of `chart` in the colour of the class that `model` predicts there."""

    def __init__(
        self, chart: Chart, class_colours: tuple[str, ...], model: Source[PiecewiseClassifier]
    ) -> None:
        super().__init__(chart)

        def build_path(
            transform: DataTransform, model: PiecewiseClassifier, class_index: int
        ) -> Floats:
            x, predicted_classes = predict_intervals(*transform.view[:2], model)
            edge_indices = np.flatnonzero(
                np.diff(predicted_classes == class_index, prepend=False, append=False)
            )
            intervals = transform.map_x(x[edge_indices]).reshape(-1, 2)
            return concatenate_paths(
                *(
                    build_rectangle(left, transform.box.bottom, right, transform.box.top)
                    for left, right in intervals
                )
            )

        for class_index, colour in enumerate(class_colours):
            fill_colour = mix_colours(chart.colours.background, colour, 0.14)
            self.add_shape(build_path, model, class_index, colour=fill_colour, role="backdrop")


class UpperEnvelope(ShapeGroup):
    """A thick stroke along the highest class curve at each x."""

    def __init__(self, chart: MulticlassChart) -> None:
        super().__init__(chart)

        def build_path(transform: DataTransform, model: BlendedModel, class_index: int) -> Floats:
            x, predicted_classes = predict_intervals(*transform.view[:2], model)
            curve_segments = build_segments(
                np.column_stack(
                    [transform.map_x(x), transform.map_y(model.evaluate(x)[class_index])]
                )
            )
            return segments_to_path(
                clip_segments(
                    curve_segments[predicted_classes == class_index],
                    transform.box.bottom,
                    transform.box.top,
                )
            )

        for class_index, colour in enumerate(chart.class_colours):
            self.add_shape(
                build_path,
                chart.get_model,
                class_index,
                colour=colour,
                stroke_width=9,
                z_offset=0.1,
            )

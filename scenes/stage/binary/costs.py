"""The expected costs of a false negative and a false positive, drawn as areas."""

from manim import ValueTracker

from analysis.models.regression import LogisticModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.regions import compute_region
from scenes.stage.core.annotations import Note, NoteRow
from scenes.stage.core.bezier_paths import Point, build_circle, build_rectangle
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import MEDIUM_FONT
from scenes.stage.core.trackers import Source
from scenes.stage.core.transform import DataTransform
from why_sigmoid.style.frame import PX, BoundingBox

MAX_WIDTH_FRACTION = 0.12
"""The width of the wider rectangle, as a fraction of the chart's width."""
MIN_WIDTH_SCALE = 0.25
"""How far both rectangles narrow to fit between their corner and the chart's edges."""
RECTANGLE_OPACITY = 0.5
EXPECTED_COST_FORMULAS = "k times p", "1 times (1 - p)"


class ExpectedCostRectangles(ShapeGroup):
    """The expected cost of each prediction where `model` equals `threshold`, at the probability p.

    Each rectangle has its prediction's colour, and lies in its decision region. Prediction 0's has
    height p and a width of `cost_ratio` units. Prediction 1's has height 1 - p and a width of 1
    unit. `notes` are separate mobjects, indexed by prediction like `cost_texts`.
    """

    def __init__(
        self,
        chart: BinaryChart,
        model: LogisticModel,
        threshold: ValueTracker,
        cost_ratio: ValueTracker,
        cost_texts: tuple[Source[str], Source[str]],
    ) -> None:
        super().__init__(chart)
        self._model, self._threshold, self._cost_ratio = model, threshold, cost_ratio
        self._final_threshold = chart.findings.line.cost_threshold
        self.notes = [self._add_rectangle(*item) for item in enumerate(cost_texts)]
        self.add_shape(
            lambda transform, *_: build_circle(self._compute_layout(transform)[0], 11 * PX),
            threshold,
            cost_ratio,
            colour=chart.colours.ink,
            role="mark",
        )

    def compute_bounds(self, transform: DataTransform, prediction: int) -> BoundingBox:
        """Return the rectangle of `prediction`, in chart coordinates."""
        (x, y), x_offsets = self._compute_layout(transform)
        left, right = sorted((x, x + x_offsets[prediction]))
        bottom, top = sorted((y, transform.map_y(float(prediction))))
        return BoundingBox(left, bottom, right, top)

    def _add_rectangle(self, prediction: int, cost_text: Source[str]) -> Note:
        colour, x_sign = self.chart.colours.classes[prediction], self._get_x_sign(prediction)

        def build_path(transform: DataTransform, *_: float) -> Floats:
            return build_rectangle(*self.compute_bounds(transform, prediction))

        def get_anchor(transform: DataTransform) -> Point:
            bounds = self.compute_bounds(transform, prediction)
            y = min(max(transform.map_y(0.5), bounds.bottom), bounds.top)
            return bounds.right if x_sign > 0 else bounds.left, y

        self.add_shape(
            build_path,
            self._threshold,
            self._cost_ratio,
            colour=colour,
            opacity=RECTANGLE_OPACITY,
            z_offset=-0.5,
        )
        return Note(
            self.chart,
            get_anchor,
            NoteRow(EXPECTED_COST_FORMULAS[prediction], size=MEDIUM_FONT, is_formula=True),
            NoteRow(cost_text),
            colour=colour,
            direction=(x_sign, 1 - 2 * prediction),
            get_region=lambda: compute_region(
                self.chart.transform, self._model, self._threshold.get_value(), prediction
            ),
        )

    def _get_x_sign(self, prediction: int) -> int:
        """Return the side of the boundary on which the model predicts `prediction`."""
        return 1 if (self._model.z.slope > 0) == prediction else -1

    def _compute_layout(self, transform: DataTransform) -> tuple[Point, list[float]]:
        """Return the shared corner, and each rectangle's signed width.

        If a rectangle would leave the chart, both narrow to `MIN_WIDTH_SCALE`, and then the corner
        moves along the threshold. If the boundary at `DEFAULT_THRESHOLD` is out of view, the corner
        stays at the final x.
        """
        threshold, box = self._threshold.get_value(), transform.box
        is_in_view = transform.view.contains_x
        crossing_x = self._model.find_crossing(
            threshold if is_in_view(self._model.boundary) else self._final_threshold
        )
        x = box.centre[0]
        if crossing_x is not None and (is_in_view(crossing_x) or is_in_view(self._model.boundary)):
            x = transform.map_x(crossing_x)
        costs = self._cost_ratio.get_value(), 1.0
        unit_width = MAX_WIDTH_FRACTION * box.width / max(costs)
        x_offsets = [self._get_x_sign(index) * unit_width * costs[index] for index in (0, 1)]
        left_offset, right_offset = sorted(x_offsets)
        scale = min(1.0, (box.left - x) / left_offset, (box.right - x) / right_offset)
        scale = max(scale, MIN_WIDTH_SCALE)
        x = min(max(x, box.left - scale * left_offset), box.right - scale * right_offset)
        return (x, transform.map_y(threshold)), [scale * offset for offset in x_offsets]

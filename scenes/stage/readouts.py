"""Readouts of a model: its count of correct predictions, its equation, and its prediction at a
probe.
"""

from collections.abc import Callable

from manim import ValueTracker

from analysis.binary.findings import BinaryFindings
from analysis.models.metrics import compute_confusion_matrix
from analysis.models.regression import DEFAULT_THRESHOLD, BinaryModel, LinearModel
from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.marks import HighlightedMarks
from scenes.stage.core.annotations import Note, NoteRow, build_label_row, build_value_row
from scenes.stage.core.bezier_paths import (
    Point,
    build_circle,
    build_polyline,
    clip_segments,
    dash_path,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.curves import sample_curve
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import (
    CAP_HEIGHT,
    LARGE_FONT,
    SMALL_FONT,
    TextLine,
    TextShape,
    measure_text_width,
)
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_percent, format_probability
from why_sigmoid.style.frame import MIN_FONT_SIZE, PX

MAX_SCORE_WIDTH = 430 * PX
EQUATION_FONT = 42 * PX


def make_corner_anchor(
    stage: BinaryChart, is_upper: bool | None = None
) -> Callable[[DataTransform], Point]:
    """Return an anchor between the walls, in the upper or lower corner that the line leaves empty.

    If `is_upper` is `None`, it is the empty corner on the right.
    """
    is_upper = not stage.script.claims["rises"] if is_upper is None else is_upper
    is_right = is_upper != (stage.findings.fits.without_outlier.linear.slope > 0)
    return lambda transform: (
        transform.box.left + transform.box.width * (0.84 if is_right else 0.16),
        transform.map_y(0.75 if is_upper else 0.25),
    )


def make_overhead_anchor(is_right: bool) -> Callable[[DataTransform], Point]:
    """Return an anchor above the wall at y = 1, on the right if `is_right`, or else the left."""
    x_fraction = 0.75 if is_right else 0.25
    return lambda transform: (
        transform.box.left + x_fraction * transform.box.width,
        0.4 * transform.map_y(1.0) + 0.6 * transform.box.top,
    )


class Score(Note):
    """A note with the number of rows on the chart that `model` classifies correctly."""

    def __init__(
        self,
        stage: BinaryChart,
        model: Source[BinaryModel],
        colour: str,
        name: str = "",
        is_upper: bool | None = None,
        threshold: Source[float] = DEFAULT_THRESHOLD,
        is_overhead: bool = False,
    ) -> None:
        """With `is_overhead`, the note is one row above the walls, and otherwise in a corner."""
        text_key = "labels.right" if is_overhead else "labels.out_of"
        script, get_model, get_threshold = stage.script, make_getter(model), make_getter(threshold)
        self.font_size = ValueTracker(LARGE_FONT)

        def format_score() -> str:
            dataset = stage.get_dataset()
            correct_count = compute_confusion_matrix(
                get_model(), dataset, get_threshold()
            ).correct_count
            return script.format_text(text_key, part=correct_count, whole=len(dataset))

        def compute_font_size() -> float:
            row_count = len(stage.findings.fits.with_outlier.dataset)
            longest_text = script.format_text(text_key, part=row_count, whole=row_count)
            max_width = min(MAX_SCORE_WIDTH, 0.4 * stage.transform.box.width)
            return max(
                SMALL_FONT,
                min(
                    self.font_size.get_value(),
                    max_width / measure_text_width(longest_text, 1, is_bold=True),
                ),
            )

        rows = (
            NoteRow(name),
            build_value_row(format_score, font_size=compute_font_size),
            NoteRow("" if is_overhead else script.format_text("labels.correct")),
        )
        super().__init__(
            stage,
            make_overhead_anchor(script.claims["outlier_is_high"])
            if is_overhead
            else make_corner_anchor(stage, is_upper),
            *rows,
            colour=colour,
            direction=(0, 0),
            has_leader=False,
        )


def build_count_note(stage: BinaryChart, marks: HighlightedMarks, *rows: NoteRow) -> Note:
    """Return a note with `rows`, which count the rows that `marks` highlights.

    It is beside them if they are on one wall, and otherwise in an empty corner.
    """
    colour = stage.colours.danger
    if (point := marks.find_median_mark()) is None:
        anchor = make_corner_anchor(stage)
        return Note(stage, anchor, *rows, colour=colour, direction=(0, 0), has_leader=False)
    return Note(
        stage,
        lambda transform: transform.map_clamped(*point),
        *rows,
        colour=colour,
        direction=(0, 1 - 2 * point[1]),
    )


class Probe(ShapeGroup):
    """A marker on the curve of `model` at `x`, with a note that shows the prediction as a
    percentage.
    """

    def __init__(
        self,
        chart: Chart[BinaryFindings],
        model: Source[BinaryModel],
        x: ValueTracker,
        colour: str,
        name: str = "",
        is_note_above: bool | None = None,
    ) -> None:
        """If `is_note_above` is `None`, the note is above a prediction under 0.5."""
        super().__init__(chart)
        get_model, script = make_getter(model), chart.script

        def get_prediction() -> float:
            return float(get_model().evaluate(x.get_value()))

        def get_colour() -> str:
            return colour if -1e-9 <= get_prediction() <= 1 + 1e-9 else chart.colours.danger

        def format_prediction() -> str:
            if isinstance(get_model(), LinearModel):
                return format_percent(get_prediction())
            return format_probability(get_prediction())

        def format_position() -> str:
            position_text = script.format_text(
                "labels.at", value=script.formatter.format_cell(x.get_value())
            )
            return f"{name} {position_text}".lstrip()

        def get_direction() -> Point:
            is_above = get_prediction() < 0.5 if is_note_above is None else is_note_above
            y_sign = 1 if is_above else -1
            return y_sign * (-1 if script.claims["rises"] else 1), y_sign

        self.add_shape(
            _build_drop_line, x, get_prediction, colour=get_colour, stroke_width=2, role="guide"
        )
        self.add_shape(
            _build_ring, x, get_prediction, colour=chart.colours.background, z_offset=0.6
        )
        self.add_shape(
            _build_ring,
            x,
            get_prediction,
            colour=get_colour,
            stroke_width=4.5,
            role="mark",
            z_offset=0.7,
        )
        self.add(
            Note(
                chart,
                lambda transform: transform.map_clamped(x.get_value(), get_prediction()),
                build_value_row(format_prediction),
                NoteRow(format_position),
                colour=get_colour,
                direction=get_direction,
            )
        )


def build_equation_label(stage: BinaryChart) -> TextShape:
    """Return a text shape with the equation of `stage.model()`, parallel to that line and centred
    on its segment between y = 0 and y = 1.
    """

    def build_lines(transform: DataTransform, line: LinearModel) -> list[TextLine]:
        text = f"ŷ = {' '.join(stage.script.formatter.format_equation(line))}".rstrip()
        ((start_point, end_point),) = clip_segments(
            sample_curve(transform, line), transform.map_y(0.0), transform.map_y(1.0)
        )
        direction, midpoint = (
            complex(*(end_point - start_point)),
            complex(*(start_point + end_point) / 2),
        )
        font_size = max(
            MIN_FONT_SIZE, min(EQUATION_FONT, 0.72 * abs(direction) / measure_text_width(text, 1))
        )
        is_below = midpoint.imag > transform.map_y(0.7)
        normal_offset = -(22 * PX + CAP_HEIGHT * font_size) if is_below else 22 * PX
        position = midpoint + 1j * direction / abs(direction) * normal_offset
        return [
            TextLine(
                text,
                (position.real, position.imag),
                font_size,
                direction=direction / abs(direction),
            )
        ]

    return TextShape(stage, build_lines, stage.model, colour=stage.colours.line)


def build_outlier_note(stage: BinaryChart, text: str = "") -> Note:
    """Return a note that follows the outlier and shows `text`, or by default its current value and
    class.
    """
    script, outlier = stage.script, stage.findings.outlier

    def format_outlier() -> str:
        x, label = stage.outlier_x.get_value(), round(stage.outlier_label.get_value())
        if x == outlier.mean:
            return script.format_text(
                "labels.newcomer" if label == outlier.label else "labels.flipped"
            )
        range_labels = dict.fromkeys(
            script.formatter.format_cell(x + endpoint_x - outlier.mean)
            for endpoint_x in outlier.x[[0, -1]]
        )
        first_label, *remaining_labels = range_labels
        phrase_key = "pair" if len(outlier) == 2 else "range"
        position_text = (
            script.format_phrase(phrase_key, first=first_label, second=remaining_labels[0])
            if remaining_labels
            else first_label
        )
        return script.format_text(
            "labels.newcomer", outlier_tag=position_text, outlier_class=script.nouns.classes[label]
        )

    return Note(
        stage,
        stage.newcomer.get_position,
        build_label_row(text or format_outlier),
        colour=lambda: stage.colours.classes[round(stage.outlier_label.get_value())],
        direction=stage.newcomer.inward_direction,
    )


def _build_ring(transform: DataTransform, x: float, prediction: float) -> Floats:
    return build_circle(transform.map_clamped(x, prediction), 12 * PX)


def _build_drop_line(transform: DataTransform, x: float, prediction: float) -> Floats:
    chart_x, chart_y = transform.map_clamped(x, prediction)
    return dash_path(
        build_polyline((chart_x, transform.box.bottom), (chart_x, chart_y + 1e-6)), 4 * PX, 7 * PX
    )

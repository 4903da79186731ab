"""The opening data table, whose rows are animated into the dot plot."""

from collections.abc import Callable

import numpy as np
from manim import ValueTracker, VGroup

from analysis.types import Floats
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.binary.marks import CLASS_MARKERS, MARK_RADIUS
from scenes.stage.core.bezier_paths import build_polyline, replicate_path
from scenes.stage.core.shapes import Shape, ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, TextLine, TextShape, fit_text, measure_text_width
from scenes.stage.core.transform import DataTransform
from why_sigmoid.i18n.number_format import format_exact, format_significant
from why_sigmoid.style.frame import PX

MAX_LISTED_ROWS, SAMPLED_ROW_COUNT = 12, 8


class DataTable:
    """Builds each column as a separate mobject, which a chapter adds and removes individually."""

    def __init__(self, stage: BinaryChart) -> None:
        self._stage, script, colours = stage, stage.script, stage.colours
        columns = stage.findings.lesson.columns
        dataset = stage.findings.dataset
        content_area = stage.frame.content_area
        self._row_indices = row_indices = _select_listed_rows(stage)
        self._x, self._labels = columns.x[row_indices], columns.y[row_indices].astype(int).tolist()
        omitted_count = len(dataset) - len(row_indices)
        line_count = (
            len(row_indices) + 1.4 + bool(omitted_count) + script.claims["outlier_held_back"]
        )
        self._row_height = min(78 * PX, (content_area.height - 70 * PX) / line_count)
        self._top = content_area.centre[1] - 30 * PX + self._row_height * (line_count / 2 - 0.7)
        self._font_size = font_size = min(52 * PX, 0.72 * self._row_height)
        column_width = min(content_area.width / 2 - 140 * PX, 560 * PX)
        class_names = [
            fit_text(script.nouns.cell_labels[label], font_size, column_width - 60 * PX)
            for label in (0, 1)
        ]
        max_name_width = max(measure_text_width(*class_name) for class_name in class_names)

        def build_header(text: str, x: float, alignment: float) -> TextShape:
            text, fitted_font_size = fit_text(text, 0.8 * font_size, column_width + 60 * PX)
            return self._build_text(
                [TextLine(text, (x, self._top), fitted_font_size, alignment)], colours.muted
            )

        def build_class_column(
            get_cell: Callable[[int], tuple[str, float]], x: float, is_bold: bool = False
        ) -> VGroup:
            def build_cells(label: int) -> list[TextLine]:
                text, fitted_font_size = get_cell(label)
                rows = (row for row, row_label in enumerate(self._labels) if row_label == label)
                return [
                    TextLine(text, (x, self._get_baseline(row)), fitted_font_size, 0, is_bold)
                    for row in rows
                ]

            return VGroup(
                *(self._build_text(build_cells(label), colours.classes[label]) for label in (0, 1))
            )

        are_values_short = all(
            script.formatter.format_cell(x) == script.formatter.format_exact(x) for x in self._x
        )
        format_value = (
            script.formatter.format_exact if are_values_short else script.formatter.format_computed
        )
        header_line = build_polyline(
            *((sign * 3.2, self._top - 0.35 * self._row_height) for sign in (-1, 1))
        )
        self.feature_column = VGroup(
            build_header(script.nouns.feature, -50 * PX, 1),
            Shape(stage, lambda _: header_line, colour=colours.muted, stroke_width=2, role="guide"),
            self._build_column([format_value(x) for x in self._x], -50 * PX, 1),
            self.build_footnote(
                script.format_text("labels.more", value=omitted_count) if omitted_count else "", 0
            ),
        )
        self.outcome_column = VGroup(
            build_header(script.nouns.outcome, 50 * PX, 0),
            build_class_column(class_names.__getitem__, 96 * PX),
        )
        self.label_column = build_class_column(
            lambda label: (f"→ {label}", font_size), max_name_width + 126 * PX, is_bold=True
        )
        self.measure_column = VGroup()
        if columns.measure is not None:
            measure_texts = (
                min(format_exact(measured_value), format_significant(measured_value, 4), key=len)
                for measured_value in columns.measure[row_indices]
            )
            cells = [*map(script.format_value, measure_texts)]
            self.measure_column.add(
                build_header(script.nouns.measure, 50 * PX, 0),
                self._build_column(cells, 50 * PX, 0),
            )
        self.transition_progress = ValueTracker(0)
        self.marks = ShapeGroup(stage)
        for label, colour in enumerate(colours.classes):
            self.marks.add_shape(
                self._make_transition_builder(label),
                self.transition_progress,
                colour=colour,
                role="mark",
            )

    def build_footnote(self, text: str, line_index: int) -> TextShape:
        position = 0.0, self._get_baseline(len(self._row_indices) + line_index)
        return self._build_text(
            [TextLine(text, position, 0.8 * self._font_size)], self._stage.colours.muted
        )

    def _get_baseline(self, row: int) -> float:
        return float(self._top - (row + 1.3) * self._row_height)

    def _build_text(self, lines: list[TextLine], colour: str) -> TextShape:
        return TextShape(self._stage, lambda _: lines, colour=colour)

    def _build_column(self, cells: list[str], x: float, alignment: float) -> TextShape:
        lines = [
            TextLine(cell, (x, self._get_baseline(row)), self._font_size, alignment)
            for row, cell in enumerate(cells)
        ]
        return self._build_text(lines, self._stage.colours.ink)

    def _make_transition_builder(self, label: int) -> Callable[[DataTransform, float], Floats]:
        """Return the path builder that moves the marks of class `label` from the table to the dot
        plot.

        Listed rows start on their own lines, and the others at the bottom of the table.
        """
        stage = self._stage
        rows = [row for row, row_label in enumerate(self._labels) if row_label == label]
        if stage.rows.dot_plot.pitch:
            end_centres, end_radii = stage.rows.compute_mark_geometry(stage.transform, label)
            mark_indices = stage.rows.dot_plot.classes[label].x.searchsorted(self._x[rows])
            mark_indices += [
                int(np.sum(mark_indices[:index] == mark_index))
                for index, mark_index in enumerate(mark_indices)
            ]
        else:
            end_centres = np.array(
                [stage.transform.map_point(x, float(label)) for x in self._x[rows]]
            )
            end_radii, mark_indices = np.zeros_like(end_centres), np.arange(len(rows))
        start_centres = np.tile(
            [0, self._get_baseline(len(self._row_indices))], (len(end_centres), 1)
        )
        start_radii = np.zeros_like(end_radii)
        start_centres[mark_indices] = [
            (66 * PX, self._get_baseline(row) + CAP_HEIGHT * self._font_size / 2) for row in rows
        ]
        start_radii[mark_indices] = MARK_RADIUS
        delays = np.random.default_rng(label).random(len(end_centres))
        delays[mark_indices] = np.array(rows) / len(self._row_indices)
        box = stage.transform.box
        end_radii = end_radii * (
            (end_centres[:, :1] >= box.left) & (end_centres[:, :1] <= box.right)
        )
        end_centres[:, 0] = np.clip(end_centres[:, 0], box.left, box.right)

        def build_marks(_: DataTransform, progress: float) -> Floats:
            alpha = np.clip((progress - 0.45 * delays) / 0.55, 0, 1)[:, None]
            alpha = alpha * alpha * (3 - 2 * alpha)
            return replicate_path(
                CLASS_MARKERS[label],
                start_centres + alpha * (end_centres - start_centres),
                start_radii + alpha * (end_radii - start_radii),
            )

        return build_marks


def _select_listed_rows(stage: BinaryChart) -> list[int]:
    """Return the sorted indices of the table rows to list: all in the dataset's x range if it has
    at most `MAX_LISTED_ROWS` rows, otherwise up to `SAMPLED_ROW_COUNT` inliers, evenly spaced by
    row index within each class.
    """
    columns, (inlier_min, inlier_max) = (
        stage.findings.lesson.columns,
        stage.findings.dataset.inlier_range,
    )
    dataset = stage.findings.dataset
    if len(dataset) <= MAX_LISTED_ROWS:
        return np.flatnonzero((columns.x >= dataset.x_min) & (columns.x <= dataset.x_max)).tolist()
    row_indices = []
    for label in 0, 1:
        rows = np.flatnonzero(
            (columns.x >= inlier_min) & (columns.x <= inlier_max) & (columns.y == label)
        )
        row_indices += rows[
            np.unique(np.linspace(0, len(rows) - 1, SAMPLED_ROW_COUNT // 2).astype(int))
        ].tolist()
    return sorted(row_indices)

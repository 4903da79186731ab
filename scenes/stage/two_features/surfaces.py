"""A model's prediction surface, decision boundary and reference planes on a scatter chart."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from analysis.types import Floats
from scenes.stage.core.axes import CLASS_DIGIT_FONT
from scenes.stage.core.bezier_paths import (
    EMPTY_PATH,
    Point,
    build_segments,
    concatenate_paths,
    dash_path,
    segments_to_path,
    stack_points,
)
from scenes.stage.core.curves import LOGIT_SAMPLES
from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.core.text import CAP_HEIGHT, TextLine, TextShape
from scenes.stage.core.trackers import Source, make_getter
from scenes.stage.core.transform import DataTransform
from scenes.stage.two_features.chart import ScatterChart, get_view_corners
from scenes.stage.two_features.models import UNBOUNDED, SurfaceModel
from why_sigmoid.i18n.number_format import format_exact
from why_sigmoid.style.contrast import compute_contrast_ratio
from why_sigmoid.style.frame import PX
from why_sigmoid.style.themes import Theme, mix_colours

BAND_EDGES = np.linspace(0, 1, 7).tolist()
SURFACE_OVERHANG = 0.32
"""How far below 0 and above 1 a fully tilted surface is drawn."""


class PredictionSurface(ShapeGroup):
    """Bands of predictions, shaded by predicted class within [0, 1] and in the warning colour
    outside it.
    """

    def __init__(
        self, chart: ScatterChart, surface: Source[SurfaceModel], colour: Source[str]
    ) -> None:
        super().__init__(chart)
        self._scatter_chart, colours, sources = chart, chart.colours, (chart.tilt, surface)

        max_tint = _find_max_tint(colours)
        for min_height, max_height in pairwise(BAND_EDGES):
            signed_confidence = min_height + max_height - 1
            band_colour = mix_colours(
                colours.background,
                colours.classes[signed_confidence > 0],
                max_tint * (1 / 6 + abs(signed_confidence)),
            )
            self.add_shape(
                self._build_band,
                *sources,
                min_height,
                max_height,
                colour=band_colour,
                role="backdrop",
            )
        for interval in (-UNBOUNDED, 0), (1, UNBOUNDED):
            self.add_shape(
                self._build_band,
                *sources,
                *interval,
                colour=mix_colours(colours.background, colours.danger, 0.75 * max_tint),
                role="backdrop",
            )
        self.add_shape(
            self._build_limit_contours,
            *sources,
            colour=colours.danger,
            stroke_width=2.5,
            opacity=0.85,
            z_offset=-0.5,
        )
        self.border = ShapeGroup(chart)
        self.border.add_shape(
            self._build_band, *sources, -UNBOUNDED, UNBOUNDED, colour=colour, stroke_width=4
        )

    def _build_band(
        self,
        transform: DataTransform,
        tilt: float,
        surface: SurfaceModel,
        min_height: float,
        max_height: float,
    ) -> Floats:
        overhang = _compute_overhang(tilt)
        min_margin, max_margin = map(
            surface.compute_margin, (max(min_height, -overhang), min(max_height, 1 + overhang))
        )
        vertices = surface.margin.find_band_polygon(
            min_margin, max_margin, *get_view_corners(transform.view)
        )
        if len(vertices) < 3:
            return EMPTY_PATH
        vertices = np.concatenate([vertices, vertices[:1]])
        if tilt and surface.sigmoid_alpha:
            vertices = _subdivide_edges(surface, vertices)
        return _project_polyline(self._scatter_chart, transform, tilt, surface, vertices)

    def _build_limit_contours(
        self, transform: DataTransform, tilt: float, surface: SurfaceModel
    ) -> Floats:
        margins = map(surface.compute_margin, (0, 1))
        return concatenate_paths(
            *(
                _build_contour(self._scatter_chart, transform, tilt, surface, margin)
                for margin in margins
            )
        )


class BoundaryContour(ShapeGroup):
    """The decision boundary: the contour on which `surface` equals 0.5."""

    def __init__(
        self,
        chart: ScatterChart,
        surface: Source[SurfaceModel],
        colour: str,
        is_dashed: bool = False,
    ) -> None:
        super().__init__(chart)
        self._scatter_chart, self._get_surface = chart, make_getter(surface)

        def build_path(transform: DataTransform, tilt: float, surface: SurfaceModel) -> Floats:
            path = _build_contour(chart, transform, tilt, surface, 0)
            return dash_path(path) if is_dashed else path

        self.add_shape(
            build_path, chart.tilt, surface, colour=colour, stroke_width=3 if is_dashed else 6
        )

    def compute_anchor_point(self, transform: DataTransform, alpha: float) -> Point:
        """Return the point at the fraction `alpha` along the boundary from its lower end, or along
        the chart's right edge if it is out of view.
        """
        path = _build_contour(self._scatter_chart, transform, 0, self._get_surface(), 0)
        right_edge = np.array(
            [(transform.box.right, transform.box.bottom), (transform.box.right, transform.box.top)]
        )
        endpoints = path[0, ::3] if len(path) else right_edge
        lower_endpoint, upper_endpoint = endpoints[np.argsort(endpoints[:, 1])]
        x, y = lower_endpoint + alpha * (upper_endpoint - lower_endpoint)
        return x, y


class ReferencePlanes(ShapeGroup):
    """The outlines of the planes at height 0 and at `upper_height`, for the tilted chart."""

    def __init__(self, chart: ScatterChart, upper_height: Source[float]) -> None:
        super().__init__(chart)

        def project_corners(transform: DataTransform, tilt: float, height: float) -> Floats:
            min_corner, max_corner = get_view_corners(transform.view)
            vertices = np.array(
                [
                    min_corner,
                    [max_corner[0], min_corner[1]],
                    max_corner,
                    [min_corner[0], max_corner[1]],
                    min_corner,
                ]
            )
            return chart.project_points(transform, tilt, vertices, height)

        def build_edges(transform: DataTransform, tilt: float, height: float) -> Floats:
            return segments_to_path(build_segments(project_corners(transform, tilt, height)))

        def build_plane_label(
            transform: DataTransform, tilt: float, height: float, label: int
        ) -> Iterator[TextLine]:
            x, y = min(project_corners(transform, tilt, height).tolist())
            if tilt * (height if label else 1) > 0.25:
                position = x - 18 * PX, y - CAP_HEIGHT * CLASS_DIGIT_FONT / 2
                yield TextLine(
                    chart.script.format_value(format_exact(label)),
                    position,
                    CLASS_DIGIT_FONT,
                    1,
                    is_bold=True,
                )

        for label, height in enumerate((0.0, upper_height)):
            colour = chart.colours.classes[label]
            self.add_shape(
                build_edges,
                chart.tilt,
                height,
                colour=chart.colours.wall,
                stroke_width=2.5,
                role="guide",
            )
            self.add(TextShape(chart, build_plane_label, chart.tilt, height, label, colour=colour))


def _build_contour(
    chart: ScatterChart, transform: DataTransform, tilt: float, surface: SurfaceModel, margin: float
) -> Floats:
    endpoints = surface.margin.find_contour(margin, *get_view_corners(transform.view))
    return (
        _project_polyline(chart, transform, tilt, surface, endpoints)
        if len(endpoints)
        else EMPTY_PATH
    )


def _project_polyline(
    chart: ScatterChart,
    transform: DataTransform,
    tilt: float,
    surface: SurfaceModel,
    points: Floats,
) -> Floats:
    heights = surface.compute_height(surface.margin.evaluate(points))
    return segments_to_path(build_segments(chart.project_points(transform, tilt, points, heights)))


def _subdivide_edges(surface: SurfaceModel, vertices: Floats) -> Floats:
    """Return the polyline `vertices`, of shape (count, 2), with a vertex inserted wherever the
    logit of `surface` crosses one of `LOGIT_SAMPLES`.
    """
    margins = surface.margin.evaluate(vertices)
    sample_margins = LOGIT_SAMPLES / surface.gain
    path_parameters = [np.arange(len(vertices), dtype=float)]
    for edge_index, (start_margin, end_margin) in enumerate(pairwise(margins.tolist())):
        crossed_margins = sample_margins[
            (sample_margins - start_margin) * (sample_margins - end_margin) < 0
        ]
        path_parameters.append(
            edge_index + (crossed_margins - start_margin) / (end_margin - start_margin or 1)
        )
    sorted_parameters = np.sort(np.concatenate(path_parameters))
    return stack_points(
        *(
            np.interp(sorted_parameters, path_parameters[0], coordinates)
            for coordinates in vertices.T
        )
    )


def _find_max_tint(colours: Theme) -> float:
    """Return the largest candidate blend fraction from the background to a class or warning colour
    that keeps a text contrast ratio of at least 4.5, or 0.05 if none does.
    """
    tint_colours = *colours.classes, colours.danger
    for fraction in 0.2, 0.17, 0.14, 0.11, 0.08, 0.05:
        backgrounds = [mix_colours(colours.background, tint, fraction) for tint in tint_colours]
        text_colours = *tint_colours, colours.line, colours.sigmoid
        if all(
            compute_contrast_ratio(text_colour, background) >= 4.5
            for text_colour in text_colours
            for background in backgrounds
        ):
            break
    return fraction


def _compute_overhang(tilt: float) -> float:
    return SURFACE_OVERHANG / math.sqrt(max(tilt, 1e-18))

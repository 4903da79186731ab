"""A lesson's chart as a standalone mobject, for use in any Manim scene."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from manim import config

from analysis.binary.findings import BinaryFindings
from analysis.errors import InputError
from analysis.kinds import require_kind
from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import DEFAULT_LESSON, load_lesson
from analysis.models.regression import LinearModel
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.easing import inverse_lerp
from scenes.stage.core.independent_copy import (
    copy_component_state,
    is_copied_by_manim,
    list_components,
)
from scenes.stage.core.transform import DataTransform
from why_sigmoid.narration.script import Script
from why_sigmoid.storage.fit_cache import FitCache
from why_sigmoid.style.brand import resolve_colours
from why_sigmoid.style.contrast import MIN_TEXT_CONTRAST, compute_contrast_ratio
from why_sigmoid.style.frame import Frame
from why_sigmoid.style.themes import Theme
from why_sigmoid.video.background import choose_theme_name


class LessonChart(BinaryChart):
    """A lesson's chart for any scene. Animating `outlier_x` refits the line on every frame.

    The outlier starts hidden, at a position where it has no influence. The x limits expand to keep
    it in view. A copy has its own trackers.
    """

    def __init__(self, lesson: str | Path | Lesson = DEFAULT_LESSON, theme: str | None = None):
        lesson = lesson if isinstance(lesson, Lesson) else load_lesson(lesson)
        require_kind(lesson, "line", type(self).__name__)
        self._initialise_chart(
            Script(BinaryFindings(lesson, FitCache())),
            _resolve_chart_colours(lesson, theme),
            Frame(config.frame_width, config.frame_height, False),
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # An animation's copies share the trackers, which may be animated in the same play.
        if is_copied_by_manim() or self._components[0] is not self:
            return super().__deepcopy__(memo)
        chart_copy = type(self).__new__(type(self))
        chart_copy._initialise_chart(self.script, self.colours, self.frame)
        copy_component_state(self._components, chart_copy._components, memo)
        return chart_copy.update()

    def _initialise_chart(
        self, script: Script[BinaryFindings], colours: Theme, frame: Frame
    ) -> None:
        findings = script.findings
        # Manim's camera would draw them as opaque boxes.
        self.has_note_backgrounds = not config.transparent
        # A row with a residual of 0 does not change the fit.
        zero_residual_x = findings.fits.without_outlier.linear.find_crossing(findings.outlier.label)
        self._initial_outlier_x = (
            zero_residual_x
            if zero_residual_x and findings.line.nearby_range.contains(zero_residual_x)
            else findings.influence.nearest_edge
        )
        self._is_initialised = False
        super().__init__(script, colours, frame)
        self._is_initialised = True
        self.outlier_x.set_value(self._initial_outlier_x)
        self.pull.set_value(1)
        self.add(*self.scenery, self.line, self.boundary, self.newcomer)
        self.update()
        self._components = list_components(self)

    @property
    def transform(self) -> DataTransform:
        axis_limits, box = super().transform
        return DataTransform(
            axis_limits.expand_to_x(self.outlier_x.get_value())
            if self._is_initialised
            else axis_limits,
            box,
        )

    def _compute_line(
        self, base_line: LinearModel, x: float, label: float, refit_progress: float
    ) -> LinearModel:
        return super()._compute_line(
            base_line, x, label, refit_progress * (x != self._initial_outlier_x)
        )

    def _get_outlier_scale(self) -> float:
        return inverse_lerp(
            abs(self.outlier_x.get_value() - self._initial_outlier_x),
            0,
            1e-3 * self.findings.dataset.span,
        )


def _resolve_chart_colours(lesson: Lesson, theme_name: str | None) -> Theme:
    """Return the colours of `theme_name` on `config.background_color`.

    `theme_name` defaults to the theme that suits that background. Raises `InputError` if its text
    would be illegible.
    """
    background_colour = config.background_color.to_hex()
    suitable_name = choose_theme_name(background_colour)
    colours = resolve_colours(lesson, theme_name or suitable_name)
    if compute_contrast_ratio(colours.ink, background_colour) < MIN_TEXT_CONTRAST:
        raise InputError(
            f"LessonChart: the text of theme {theme_name or suitable_name!r} is illegible on"
            f" {background_colour}. Change `theme`, or set config.background_color ="
            f' "{colours.background}" before the scene is created.'
        )
    return replace(colours, background=background_colour)

"""The JSON data of the page's interactive chart, which assets/page/playground.js reads."""

from typing import Literal, TypedDict

Column = tuple[float, int, int]
"""A column's x, its row count, and the rank by x of its first row within the class."""
Verdict = Literal["lower", "tied", "higher"]
"""A likelihood compared with the fit's. It is tied if both are formatted alike."""


class ModelData(TypedDict):
    """A model's linear predictor, and the formatted text of its readout."""

    centre: float
    value_at_centre: float
    slope: float
    boundary: str
    score: str


class FitsData(TypedDict):
    line: ModelData
    sigmoid: ModelData
    is_capped: bool
    """Whether the classes are separable, so that the sigmoid's slope is penalised."""
    error_ranges: list[tuple[int, int]]
    """Per class, the half-open range of ranks by x that the line misclassifies."""
    outlier_error_range: tuple[int, int]
    """The same for the rows of the outlier."""


class PositionData(TypedDict):
    """One selectable x of the outlier, with the `fits` for labels 0 and 1."""

    x: float
    text: str
    fits: list[FitsData]


class DotPlotData(TypedDict):
    has_markers: bool
    bin_width: float
    columns: list[list[Column]]
    """Per class, the columns inside the view."""


class ViewData(TypedDict):
    """Axis limits, with alternative ticks and dot plots from which the page selects by size."""

    x_min: float
    x_max: float
    tick_sets: list[list[tuple[float, str]]]
    dot_plots: list[DotPlotData]
    overflow_texts: list[str]
    """The formatted row counts left and right of the view, or empty strings."""


class ThresholdData(TypedDict):
    value: float
    text: str


class ThresholdStepData(ThresholdData):
    """One selectable threshold, with both models' boundaries and scores at it."""

    fits: FitsData


class InitialState(TypedDict):
    position_index: int
    """An index into `positions` or, if that is empty, into `threshold_steps`."""
    label: int
    is_close_up: bool


class ManualFitData(TypedDict):
    """The selectable sigmoids, with the logit `pivot_logit + slope * (x - pivot)`."""

    view: ViewData
    pivots: list[tuple[float, str]]
    slopes: list[tuple[float, str]]
    pivot_logit: float
    scores: list[list[tuple[str, Verdict]]]
    """The formatted likelihood and its verdict, indexed by pivot and then slope."""
    fitted_likelihood: str
    initial_index: tuple[int, int]


class Playground(TypedDict):
    views: list[ViewData]
    """The full view, then an optional close-up."""
    threshold: ThresholdData
    baseline: FitsData
    """The fits without the outlier."""
    positions: list[PositionData]
    """Empty if the lesson has no outlier."""
    threshold_steps: list[ThresholdStepData]
    """Empty if the lesson has an outlier."""
    has_capped_fit: bool
    group_columns: list[tuple[float, int]]
    """An outlier group's bins: the x offset from its first row, and the row count.

    Empty for a single outlier.
    """
    initial: InitialState
    region_names: list[list[str]]
    """Per class, the names of its decision region. The page uses the first that fits."""
    manual_fit: ManualFitData

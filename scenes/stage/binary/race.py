"""One sigmoid's gradient descent run, as a curve and a step counter on its own chart."""

from collections.abc import Callable

from manim import ValueTracker

from analysis.binary.loss_comparison import DescentRun
from analysis.models.regression import LogisticModel
from scenes.stage.binary.chart import BinaryChart
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.bezier_paths import dash_path
from scenes.stage.core.curves import CURVE_STROKE_WIDTH, build_curve_path
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import MEDIUM_FONT
from why_sigmoid.style.frame import PX

COUNTER_HEIGHT = 140 * PX


class DescentDisplay:
    """The `curve` and `counter` of `run` after `step_count` steps, as separate mobjects.

    Squared error is muted and dashed, and cross-entropy is ink and solid. `start_text` names the
    initial model.
    """

    def __init__(
        self,
        chart: BinaryChart,
        run: DescentRun,
        step_count: ValueTracker,
        format_label: Callable[..., str],
        *,
        is_squared_error: bool,
        start_text: str,
    ) -> None:
        self._run, self._step_count = run, step_count
        script = chart.script
        colour = chart.colours.muted if is_squared_error else chart.colours.ink
        loss_name = script.format_text(
            "labels.squared_error" if is_squared_error else "labels.cross_entropy"
        )
        final_title = script.format_text(
            "labels.named_value",
            label=loss_name,
            value=format_label("finished" if run.has_converged else "unfinished"),
        )

        def count_steps() -> int:
            return run.count_completed_steps(step_count.get_value())

        self.curve = Shape(
            chart,
            (lambda transform, model: dash_path(build_curve_path(transform, model)))
            if is_squared_error
            else build_curve_path,
            self.get_model,
            colour=colour,
            stroke_width=CURVE_STROKE_WIDTH,
        )
        self.counter = Note(
            chart,
            lambda transform: (transform.box.centre[0], transform.box.top),
            NoteRow(lambda: final_title if count_steps() == run.step_count else loss_name),
            build_value_row(
                lambda: format_label("steps", value=count_steps()), font_size=MEDIUM_FONT
            ),
            NoteRow(start_text),
            colour=colour,
            direction=(0, 0),
            has_leader=False,
            max_width=0.95 * chart.split_box(0)[0].width,
        )

    def get_model(self) -> LogisticModel:
        return self._run.interpolate_model(self._step_count.get_value())

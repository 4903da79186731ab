"""The quiz section of the Recap chapter: three questions, each followed by its answer."""

from manim import Animation, Mobject, rate_functions

from analysis.models.regression import LinearModel
from scenes.sections.section import Section
from scenes.stage.binary.marks import MisclassifiedMarks
from scenes.stage.binary.springs import ResidualSprings
from scenes.stage.chapter import Chapter
from scenes.stage.core.annotations import Note, NoteRow, build_value_row
from scenes.stage.core.curves import DashedCurve, ModelCurve
from scenes.stage.core.easing import animate_tracker
from scenes.stage.core.fades import fade_in, fade_out
from scenes.stage.readouts import Score, build_outlier_note
from why_sigmoid.views import compute_near_view, far_view

QUESTION_PAUSE_SECONDS = 4


class QuizSection(Section):
    def __init__(self, chapter: Chapter, curve: ModelCurve) -> None:
        super().__init__(chapter)
        self.curve = curve

    def play_ask_farther(self) -> None:
        self.question_note = build_outlier_note(self.stage, self.format_label("far"))
        curves = [self.curve] if self.script.claims["far_spares_sigmoid"] else []
        self.ask_question(
            *self.animate_outlier_setup(*curves), *fade_in(self.question_note, start_fraction=0.5)
        )

    def play_farther(self) -> None:
        stage, distant_outlier = self.stage, self.findings.fits.with_far_outlier.outliers[0]
        self.add(DashedCurve(stage, stage.model(), self.colours.line))
        self.play(
            *fade_out(self.question_note),
            *fade_in(build_outlier_note(stage), start_fraction=0.2),
            animate_tracker(stage.outlier_x, distant_outlier.mean, rate_functions.ease_in_quad),
            run_time=2.4,
        )

    def play_ask_absolute(self) -> None:
        stage = self.stage
        self.ask_question(
            *self.animate_outlier_setup(),
            *fade_in(ResidualSprings(stage, stage.model), start_fraction=0.5),
        )

    def play_absolute(self) -> None:
        stage = self.stage
        stage.freeze_line()
        self.add(DashedCurve(stage, stage.model(), self.colours.line))
        score = Score(stage, stage.model, self.colours.line, self.format_label("absolute"))
        self.play(
            animate_tracker(stage.fit, self.findings.influence.least_absolute_model),
            *fade_in(score, start_fraction=0.5),
            run_time=2.4,
        )

    def play_ask_accuracy(self) -> None:
        accuracy_note = self.build_centre_note(
            -1,
            NoteRow(self.format_shared_label("always")),
            build_value_row(self.script.format_template("{majority_share}")),
            NoteRow(self.format_label("accuracy")),
            colour=self.colours.line,
        )
        self.ask_question(
            *self.animate_table_setup(self.findings.line.baseline_model),
            *fade_in(accuracy_note, start_fraction=0.5),
        )

    def play_accuracy(self) -> None:
        stage = self.stage
        recall_note = self.build_centre_note(
            1,
            build_value_row(self.format_label("none_caught")),
            NoteRow(self.format_label("caught")),
            colour=self.colours.danger,
        )
        self.play(
            *fade_in(
                MisclassifiedMarks(stage.rows, self.findings.line.baseline_model), recall_note
            ),
            run_time=1.6,
        )

    def ask_question(self, *setup_animations: Animation) -> None:
        self.play(
            self.heading.animate_title(self.format_label("think")), *setup_animations, run_time=1.6
        )
        self.wait(QUESTION_PAUSE_SECONDS)

    def animate_outlier_setup(self, *kept_parts: Mobject) -> list[Animation]:
        stage = self.stage
        return [
            *self.fade_out_except(stage.line, stage.newcomer, *kept_parts),
            *fade_in(*self.find_hidden_parts(stage.newcomer), start_fraction=0.5),
            animate_tracker(stage.view, far_view(self.findings)),
            animate_tracker(stage.outlier_x, self.findings.outlier.mean),
            animate_tracker(stage.pull, 1),
        ]

    def animate_table_setup(self, line: LinearModel) -> list[Animation]:
        stage = self.stage
        stage.freeze_line()
        return [
            *self.fade_out_except(stage.line),
            animate_tracker(stage.view, compute_near_view(self.findings)),
            animate_tracker(stage.fit, line),
        ]

    def build_centre_note(self, x_sign: int, *rows: NoteRow, colour: str) -> Note:
        return Note(
            self.stage,
            lambda transform: transform.box.centre,
            *rows,
            colour=colour,
            direction=(1.4 * x_sign, 0),
            has_leader=False,
        )

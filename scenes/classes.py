"""The multiclass chapter: a single line needs an arbitrary class order, and one-vs-rest lines can
mask a class.
"""

from collections.abc import Iterator

from manim import DOWN, Animation, Create, FadeIn, Mobject

from analysis.multiclass.findings import MulticlassFindings
from analysis.multiclass.fits import ClassScore
from analysis.multiclass.models import CLASS_INDICES
from scenes.stage.chapter import BaseChapter
from scenes.stage.core.annotations import (
    MAX_NOTE_WIDTH,
    Note,
    NoteRow,
    build_label_row,
    build_value_row,
)
from scenes.stage.core.chart import Chart
from scenes.stage.core.curves import CURVE_STROKE_WIDTH, build_curve_path
from scenes.stage.core.easing import animate_tracker, ease_and_hold
from scenes.stage.core.fades import fade_in, fade_out, fade_to
from scenes.stage.core.shapes import Shape
from scenes.stage.core.text import MEDIUM_FONT, SMALL_FONT, TextLine, TextShape, fit_text
from scenes.stage.core.trackers import ObjectTracker
from scenes.stage.core.transform import DataTransform
from scenes.stage.multiclass.axes import YAxisTick
from scenes.stage.multiclass.chart import STRIP_FRACTION, MulticlassChart
from scenes.stage.multiclass.regions import DecisionRegions, UpperEnvelope
from why_sigmoid.style.frame import PX

CODES_Y_LIMITS, WALLS_Y_LIMITS, CURVES_Y_LIMITS = (-0.55, 2.75), (-0.52, 1.52), (-0.17, 1.2)
STACK_HEIGHT_FRACTION = 0.235
"""The maximum height of a stack of rows, as a fraction of the chart's height."""
DIMMED_OPACITY = 0.55
WIDE_PANEL_WIDTH = 760 * PX
BEST_CODING_HEIGHT = 64 * PX


class Classes(BaseChapter[MulticlassFindings]):
    name = "classes"
    default_lesson = "iris"
    stage: MulticlassChart

    def create_stage(self) -> MulticlassChart:
        return MulticlassChart(self.script, self.colours, self.frame)

    def set_the_stage(self) -> None:
        stage = self.stage
        self.class_notes = self.build_class_notes(stage)
        self.wall_ticks = [YAxisTick(stage, tick_value) for tick_value in (0, 1)]
        self.add(stage.axis)

    def play_plot(self) -> None:
        for marks, note in zip(self.stage.rows.submobjects, self.class_notes, strict=True):
            self.play(
                FadeIn(marks, shift=0.6 * DOWN, rate_func=ease_and_hold),
                *fade_in(note),
                run_time=0.9,
            )
        self.remove(*self.stage.rows.submobjects).add(self.stage.rows)

    def play_code(self) -> None:
        stage, coded_model = self.stage, next(iter(self.findings.fits.ordinal_scores))
        self.code_ticks = [
            YAxisTick(stage, tick_value, has_gridline=True) for tick_value in CLASS_INDICES
        ]
        self.line_tracker = ObjectTracker(coded_model.linear)
        self.line = Shape(
            stage,
            build_curve_path,
            self.line_tracker,
            colour=self.colours.line,
            stroke_width=CURVE_STROKE_WIDTH,
        )
        stage.view.set_value(self.build_transform(CODES_Y_LIMITS).view)
        self.play(
            self.animate_mark_layout(coded_model.codes), *fade_in(*self.code_ticks), run_time=2.2
        )
        self.play(Create(self.line, rate_func=ease_and_hold), run_time=1.6)

    def play_round(self) -> None:
        self.show_coding_score(0)

    def play_swap(self) -> None:
        self.switch_coding(1)

    def play_swap_again(self) -> None:
        self.switch_coding(2)

    def play_first_line(self) -> None:
        stage = self.stage
        self.play(*fade_out(self.line, *self.code_ticks, *self.coding_result), run_time=0.6)
        stage.view.set_value(self.build_transform(WALLS_Y_LIMITS).view)
        stage.walls.build_progress.set_value(0)
        self.add(stage.walls)
        self.show_one_vs_rest_line(
            0, animate_tracker(stage.walls.build_progress, 1), *fade_in(*self.wall_ticks)
        )

    def play_second_line(self) -> None:
        self.show_one_vs_rest_line(2)

    def play_third_line(self) -> None:
        self.show_one_vs_rest_line(1)

    def play_highest(self) -> None:
        stage = self.stage
        self.play(
            animate_tracker(stage.mark_layout, stage.compute_strip_layout(stage.full_box)),
            *fade_out(*self.class_notes),
            animate_tracker(stage.strip_fraction, STRIP_FRACTION),
            animate_tracker(stage.view, self.build_transform(CURVES_Y_LIMITS).view),
            run_time=1.8,
        )
        self.class_notes = self.build_class_notes(stage.strip_chart)
        self.play(
            *fade_in(
                *self.class_notes,
                UpperEnvelope(stage),
                DecisionRegions(stage.strip_chart, stage.class_colours, stage.get_model),
            ),
            *fade_to(DIMMED_OPACITY, *stage.curves),
            run_time=1.6,
        )

    def play_lost(self) -> None:
        self.recall_note = self.build_recall_note(self.findings.fits.one_vs_rest_score)
        masked_curve = self.stage.curves[self.findings.weakest_class]
        self.play(*fade_in(self.recall_note), *fade_to(1, masked_curve))
        self.wait(4)

    def play_bend(self) -> None:
        stage = self.stage
        self.play(
            *fade_out(self.recall_note), animate_tracker(stage.softmax_alpha, 1), run_time=4.5
        )

    def play_found(self) -> None:
        self.recall_note = self.build_recall_note(self.findings.fits.softmax_score)
        self.play(FadeIn(self.recall_note), run_time=0.5)

    def play_capped(self) -> None:
        self.regularisation_note = Note(
            self.stage,
            lambda transform: (transform.box.right, transform.map_y(0.5)),
            NoteRow(self.format_label("cap")),
            colour=self.colours.muted,
            direction=(-1, 0),
            has_leader=False,
        )
        self.play(FadeIn(self.regularisation_note), run_time=0.5)

    def play_verdict(self) -> None:
        stage, findings = self.stage, self.findings
        is_wide = stage.split_box(0)[0].width > WIDE_PANEL_WIDTH
        shows_best_coding = "best_coding" in self.script.sentences["classes.verdict"].variant
        header_height = (110 if is_wide else 210) * PX + shows_best_coding * BEST_CODING_HEIGHT
        one_vs_rest_box, softmax_box = stage.split_box(header_height)
        self.play(
            *fade_out(
                self.recall_note, self.regularisation_note, *self.class_notes, *self.wall_ticks
            ),
            animate_tracker(stage.box, softmax_box),
            animate_tracker(stage.mark_layout, stage.compute_strip_layout(softmax_box)),
            run_time=1.8,
        )
        one_vs_rest_chart = self.create_stage()
        one_vs_rest_chart.view.set_value(stage.transform.view)
        one_vs_rest_chart.box.set_value(one_vs_rest_box)
        one_vs_rest_chart.strip_fraction.set_value(STRIP_FRACTION)
        one_vs_rest_chart.mark_layout.set_value(
            one_vs_rest_chart.compute_strip_layout(one_vs_rest_box)
        )
        for class_index, curve in enumerate(one_vs_rest_chart.curves):
            curve.set_opacity(1 if class_index == findings.weakest_class else DIMMED_OPACITY)
        parts: list[Mobject] = [
            one_vs_rest_chart.axis,
            one_vs_rest_chart.walls,
            one_vs_rest_chart.rows,
            *one_vs_rest_chart.curves,
            UpperEnvelope(one_vs_rest_chart),
        ]
        parts.append(
            DecisionRegions(
                one_vs_rest_chart.strip_chart,
                one_vs_rest_chart.class_colours,
                one_vs_rest_chart.get_model,
            )
        )
        parts += self.build_panel_header(
            one_vs_rest_chart, "lines", findings.fits.one_vs_rest_score
        )
        parts += self.build_panel_header(stage, "capped", findings.fits.softmax_score)
        self.play(*fade_in(*(part.update() for part in parts)), run_time=1.6)
        if shows_best_coding:
            self.play(*fade_in(self.build_best_coding_label()), run_time=2.4)
        else:
            self.wait(2.4)

    def build_best_coding_label(self) -> TextShape:
        """Return a line above both panels with the highest correct count of any class coding."""
        findings, box = self.findings, self.stage.full_box
        best_count = max(score.correct_count for score in findings.fits.ordinal_scores.values())
        text = self.format_shared_label(
            "named_value",
            label=self.format_label("best_coding"),
            value=self.format_shared_label("right", part=best_count, whole=len(findings.x)),
        )
        text, font_size = fit_text(text, 0.8 * MEDIUM_FONT, box.width)
        line = TextLine(text, (box.centre[0], box.top - font_size), font_size)
        return TextShape(self.stage, lambda _: [line], colour=self.colours.line)

    def build_class_notes(self, chart: Chart) -> list[Note]:
        stage, class_names = self.stage, self.script.nouns.classes
        return [
            Note(
                chart,
                stage.make_stack_anchor(class_index),
                build_label_row(class_names[class_index]),
                colour=stage.class_colours[class_index],
                direction=(0, 0.8),
                has_leader=False,
                has_background=False,
                max_width=min(MAX_NOTE_WIDTH, stage.full_box.width / 3),
            )
            for class_index in CLASS_INDICES
        ]

    def build_transform(self, y_limits: tuple[float, float]) -> DataTransform:
        axis_limits, box = self.stage.transform
        return DataTransform(axis_limits._replace(y_min=y_limits[0], y_max=y_limits[1]), box)

    def animate_mark_layout(
        self, baselines: tuple[int, ...], directions: tuple[int, ...] = (0, 0, 0)
    ) -> Animation:
        stage = self.stage
        return animate_tracker(
            stage.mark_layout,
            stage.compute_mark_layout(
                stage.transform, baselines, directions, STACK_HEIGHT_FRACTION
            ),
        )

    def switch_coding(self, coding_index: int) -> None:
        coded_model = list(self.findings.fits.ordinal_scores)[coding_index]
        self.play(
            *fade_out(*self.coding_result),
            self.animate_mark_layout(coded_model.codes),
            animate_tracker(self.line_tracker, coded_model.linear),
            run_time=2.2,
        )
        self.show_coding_score(coding_index)

    def show_coding_score(self, coding_index: int) -> None:
        stage, codings = self.stage, list(self.findings.fits.ordinal_scores.items())
        coded_model, score = codings[coding_index]
        rows = [
            build_value_row(self.format_fraction(score.correct_count, len(self.findings.x))),
            NoteRow(self.format_shared_label("correct")),
        ]
        rows.append(
            self.build_previous_row(
                codings[max(0, coding_index - 1)][1].correct_count, score.correct_count
            )
        )
        is_increasing = coded_model.linear.slope > 0
        note = Note(
            stage,
            lambda transform: transform.map_point(
                transform.view.x_min if is_increasing else transform.view.x_max, 2.4
            ),
            *rows,
            colour=self.colours.line,
            direction=(1 if is_increasing else -1, 0),
            has_leader=False,
            has_background=False,
        )
        self.coding_result = DecisionRegions(stage, stage.class_colours, coded_model), note
        self.play(*fade_in(self.coding_result[0]), *fade_in(note, start_fraction=0.4), run_time=1.2)

    def show_one_vs_rest_line(self, rank: int, *animations: Animation) -> None:
        """Move the class with the `rank`-th smallest mean to 1 and the others to 0, then draw its
        line.
        """
        positive_class = self.findings.classes_by_mean[rank]
        baselines = tuple(int(class_index == positive_class) for class_index in CLASS_INDICES)
        directions = tuple(2 * baseline - 1 for baseline in baselines)
        self.play(self.animate_mark_layout(baselines, directions), *animations, run_time=1.5)
        self.play(Create(self.stage.curves[positive_class], rate_func=ease_and_hold), run_time=1.1)

    def format_fraction(self, numerator: int, denominator: int) -> str:
        return self.format_shared_label("out_of", part=numerator, whole=denominator)

    def build_previous_row(self, previous_count: int, current_count: int) -> NoteRow:
        return NoteRow(
            self.format_shared_label("was", value=previous_count)
            * (previous_count != current_count),
            self.colours.muted,
        )

    def build_recall_note(self, score: ClassScore) -> Note:
        stage, class_index = self.stage, self.findings.weakest_class
        return Note(
            stage,
            lambda transform: (
                stage.make_stack_anchor(class_index)(transform)[0],
                transform.map_y(0.75),
            ),
            build_value_row(
                self.format_fraction(
                    score.correct_by_class[class_index], self.findings.class_sizes[class_index]
                )
            ),
            NoteRow(self.format_label("found")),
            self.build_previous_row(
                self.findings.fits.one_vs_rest_score.correct_by_class[class_index],
                score.correct_by_class[class_index],
            ),
            colour=stage.class_colours[class_index],
            direction=(0, 0),
            has_leader=False,
        )

    def build_panel_header(
        self, chart: MulticlassChart, label_key: str, score: ClassScore
    ) -> list[TextShape]:
        """Return two text shapes above `chart`: the label `label_key` with the correct count of
        `score`, and the correct count for `findings.weakest_class`.
        """
        findings, class_index = self.findings, self.findings.weakest_class
        accuracy_text = self.format_shared_label(
            "right", part=score.correct_count, whole=len(findings.x)
        )
        recall_text = self.format_fraction(
            score.correct_by_class[class_index], findings.class_sizes[class_index]
        )

        def build_lines(
            transform: DataTransform, title: str, subtitle: str, column_index: int
        ) -> Iterator[TextLine]:
            box, is_wide = transform.box, transform.box.width > WIDE_PANEL_WIDTH
            x, alignment = (box.right, 1) if column_index and is_wide else (box.left, 0)
            y = box.top + (14 if column_index or is_wide else 114) * PX
            max_width = box.width / (2.05 if is_wide else 1)
            text, font_size = fit_text(title, MEDIUM_FONT, max_width, True)
            yield TextLine(text, (x, y + 42 * PX), font_size, alignment, is_bold=True)
            text, font_size = fit_text(subtitle, SMALL_FONT, max_width)
            yield TextLine(text, (x, y), font_size, alignment)

        return [
            TextShape(
                chart,
                build_lines,
                self.format_label(label_key),
                accuracy_text,
                0,
                colour=self.colours.ink,
            ),
            TextShape(
                chart,
                build_lines,
                recall_text,
                self.format_label("found"),
                1,
                colour=chart.class_colours[class_index],
            ),
        ]

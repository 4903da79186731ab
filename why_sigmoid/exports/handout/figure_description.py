"""Sentences for a figure's alt text, computed from the data and models that it plots."""

from collections.abc import Iterable, Sequence

from analysis.binary.findings import BinaryFindings
from analysis.models.dataset import Dataset
from analysis.models.regression import DEFAULT_THRESHOLD, BinaryModel, LinearModel
from why_sigmoid.exports.handout.figure_builder import FigureBuilder
from why_sigmoid.exports.handout.text import HandoutText
from why_sigmoid.i18n.message_format import MessageArgument
from why_sigmoid.i18n.number_format import format_exact, format_fixed, format_probability
from why_sigmoid.narration.script import Script


class FigureDescriber:
    """Appends sentences to the `alt_sentences` of `figure`."""

    def __init__(
        self, figure: FigureBuilder, script: Script[BinaryFindings], text: HandoutText
    ) -> None:
        self._figure, self._script, self._text = figure, script, text

    def describe_dataset(self, dataset: Dataset) -> None:
        """Describe the axes, and the row count and rounded mean x of each class of `dataset`."""
        self._add_sentence("chart")
        for label in 1, 0:
            class_x = dataset.x[dataset.y == label]
            self._add_sentence(
                "class",
                name=self._script.nouns.classes[label],
                label=label,
                part=len(class_x),
                whole=len(dataset),
                value=self._script.formatter.format_computed(float(class_x.mean())),
            )

    def describe_model(self, name: str, model: BinaryModel) -> None:
        """Describe the prediction of `model` at each x tick, and its boundary if in the view."""
        formatter = self._script.formatter
        points = (
            (formatter.format_exact(x), self._format_prediction(model, x))
            for x in self._figure.x_tick_values
        )
        self._add_series(name, points)
        if (x := model.boundary) is not None and self._figure.view.contains_x(x):
            threshold = format_exact(DEFAULT_THRESHOLD)
            self._add_sentence("crossing", threshold=threshold, x=formatter.format_computed(x))

    def describe_fractions(self, name: str, points: Sequence[tuple[float, float]]) -> None:
        """Describe `points`, each an x and a fraction from 0 to 1."""
        format_x = self._script.formatter.format_computed
        self._add_series(name, ((format_x(x), format_fixed(y, 2)) for x, y in points))

    def describe_outlier(self, name: str) -> None:
        label = self._script.findings.outlier.label
        self._add_series(name, [(self._script.format_template("{outlier}"), f"y = {label}")])

    def _format_prediction(self, model: BinaryModel, x: float) -> MessageArgument:
        if isinstance(model, LinearModel):
            return format_fixed(model.evaluate(x), 2)
        probability_text = format_probability(model.evaluate(x))
        return self._script.fact_formatter.spell_out_inequality(probability_text)

    def _add_series(
        self, name: str, points: Iterable[tuple[MessageArgument, MessageArgument]]
    ) -> None:
        point_texts = (self._text.format_alt_text("point", x=x, value=y) for x, y in points)
        self._add_sentence("series", name=name, values="; ".join(point_texts))

    def _add_sentence(self, key: str, /, **arguments: MessageArgument) -> None:
        self._figure.data.alt_sentences.append(self._text.format_alt_text(key, **arguments))

"""Checks the likelihood bars, and the factors, costs and totals that are printed with them."""

import math

import numpy as np
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit

from scenes.stage.binary.likelihood import LikelihoodBars, SampleMarks, TermRow, TotalReadout
from tests.support.oracle import count_rows
from tests.support.scene_checks.beat_checker import BeatChecker
from tests.support.scene_checks.chart_reader import split_subpaths
from tests.support.scene_checks.drawn_text import assert_text_shows, assert_text_shows_exponential
from tests.support.scene_checks.expected_state import evaluate_line

TRIAL_BEATS = tuple(
    f"likelihood.{name}"
    for name in ("ask", "ones", "zeros", "multiply", "all_rows", "formula", "pull")
)
"""Beats that end on a sigmoid with the fitted slope and a worse intercept."""
SINGLE_ROW_BEATS = "likelihood.cost_one", "likelihood.cost_zero"
SAMPLE_BEATS = "likelihood.ones", "likelihood.zeros", "likelihood.multiply"
GROWTH_BEATS = "likelihood.ones", "likelihood.zeros", "likelihood.all_rows"
SHIFTED_BEATS = *TRIAL_BEATS, *SINGLE_ROW_BEATS, "likelihood.slide"
MAX_BAR_OFFSET = 4.01
"""The maximum distance in pixels from a row to the bar that it shares with its neighbours."""


def compute_row_losses(logits, y):
    return -log_expit((2 * y - 1) * logits)


def read_bars(chart, label):
    """Return an array of shape (count, 3): the x, lower y and upper y of each bar of `label`."""
    corners = [
        bar[:, ::3].reshape(-1, 2)
        for path in chart.select_paths(LikelihoodBars)
        if path.colour == chart.colours.classes[label] and not path.find_ancestor(SampleMarks)
        for bar in split_subpaths(path)
    ]
    boxes = np.array([(*bar.min(axis=0), *bar.max(axis=0)) for bar in corners]).reshape(-1, 4)
    return np.column_stack([chart.map_x(boxes[:, ::2].mean(axis=1)), chart.map_y(boxes[:, 1::2])])


class LikelihoodChecker(BeatChecker):
    """Compares the bars and totals with the drawn sigmoid, and that with the oracle's fit."""

    def run_checks(self):
        if not self.key.startswith("likelihood.") or not self.chart.sigmoid:
            return
        self.z = self.chart.sigmoid.z
        assert self.z is not None, "the sigmoid's logit cannot be recovered"
        sample = self.expected.findings.likelihood.sample
        assert count_rows(sample.x, sample.y) <= self.expected.table_rows
        sort_indices = np.argsort(sample.x, kind="stable")
        self.sample_x, self.sample_y = sample.x[sort_indices], sample.y[sort_indices]
        if self.is_beat_end and self.key in SHIFTED_BEATS:
            self.check_shifted_model()
        for label in 0, 1:
            self.check_bars(label)
        self.check_sample_marks()
        self.check_terms()
        self.check_totals()

    def compute_loss(self, logits):
        return compute_row_losses(logits, self.y).sum()

    def check_shifted_model(self):
        fitted_logits = evaluate_line(self.expected.logistic, self.x)
        offsets = self.z(self.x) - fitted_logits
        assert np.ptp(offsets) < 1e-5 * (1 + np.ptp(fitted_logits)), "the slope is not the fit's"
        if self.key in TRIAL_BEATS:
            assert self.compute_loss(self.z(self.x)) > self.compute_loss(fitted_logits)
        if self.key == "likelihood.slide":
            optimum = minimize_scalar(lambda offset: self.compute_loss(fitted_logits + offset))
            assert np.median(offsets) == approx(optimum.x, abs=0.006)

    def check_bars(self, label):
        bars = read_bars(self.chart, label)
        if not len(bars):
            return
        x, lower_y, upper_y = bars.T
        label_probabilities = expit((2 * label - 1) * self.z(x))
        assert (lower_y if label else upper_y) == approx(1 - label, abs=1e-6)
        lengths = upper_y - lower_y
        # A class's bars grow together, so one factor scales them all.
        is_growing = self.key in GROWTH_BEATS and not self.is_beat_end
        growth = lengths.max() / label_probabilities.max() if is_growing else 1
        assert growth < 1 + 1e-6 and lengths == approx(growth * label_probabilities, abs=1e-5)
        row_x = (
            self.sample_x[self.sample_y == label]
            if self.key in SAMPLE_BEATS
            else np.unique(self.x[self.y == label])
        )
        distances = np.abs(x[:, None] - row_x) / (self.chart.map_x(1) - self.chart.map_x(0))
        assert distances.min(axis=1).max() < MAX_BAR_OFFSET, "a bar has no row"
        if self.is_beat_end and self.key in SINGLE_ROW_BEATS:
            assert len(bars) == 1 and label == (self.key == "likelihood.cost_one")
        elif self.is_beat_end:
            curve_x = self.chart.sigmoid.x
            is_in_view = (curve_x[0] <= row_x) & (row_x <= curve_x[-1])
            assert distances.min(axis=0)[is_in_view].max() < MAX_BAR_OFFSET, "a row has no bar"

    def check_sample_marks(self):
        for x, y, label, _ in self.chart.read_marks(SampleMarks):
            assert y == approx(label, abs=1e-6)
            assert np.abs(self.x[self.y == label] - x).min() < self.x_tolerance

    def check_terms(self):
        losses = compute_row_losses(self.z(self.sample_x), self.sample_y)
        for paths in self.chart.group_paths(TermRow):
            operators = [path.text for path in paths if path.text in ("×", "+")]
            terms = sorted(
                (path for path in paths if path.text not in operators),
                key=lambda path: path.anchor[0],
            )
            assert len(operators) == len(terms) - 1
            is_product = operators[0] == "×"
            assert is_product or len(terms) == len(self.x), "the sum omits rows"
            for term, loss, label in zip(terms, losses, self.sample_y, strict=True):
                assert_text_shows(term.text, math.exp(-loss) if is_product else loss)
                assert term.colour == self.colours.classes[int(label)]

    def check_totals(self):
        for name, value in self.chart.group_paths(TotalReadout):
            loss = self.compute_loss(self.z(self.x))
            if name.text != self.script.format_text("likelihood.labels.likelihood") + " ≈":
                assert_text_shows(value.text, loss)
                continue
            if self.key != "likelihood.logs" and self.chart.select_paths(TermRow):
                loss = compute_row_losses(self.z(self.sample_x), self.sample_y).sum()
            assert_text_shows_exponential(value.text, -loss)

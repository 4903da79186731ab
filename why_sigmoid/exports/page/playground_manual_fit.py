"""The data of the page's second chart, on which a student fits a sigmoid manually."""

from analysis.binary.findings import BinaryFindings
from analysis.binary.likelihood_grid import compute_likelihood_grid
from why_sigmoid.exports.page.playground_schema import ManualFitData, Verdict, ViewData
from why_sigmoid.i18n.locales import NumberText
from why_sigmoid.i18n.number_format import format_coefficient, format_likelihood
from why_sigmoid.narration.script import Script

LOG_LIKELIHOOD_TOLERANCE = 1e-9


def build_manual_fit(script: Script[BinaryFindings], view: ViewData) -> ManualFitData:
    """Return the selectable sigmoids and their likelihoods, without the outlier as in the film.

    The page cannot compute these: on its binned rows, the fit is not the maximum.
    """
    fits = script.findings.fits.without_outlier
    grid = compute_likelihood_grid(fits)
    fit_log_likelihood = grid.log_likelihoods[grid.fit_index]
    fit_text = _format_score(fit_log_likelihood)

    def build_score(log_likelihood: float) -> tuple[str, Verdict]:
        text = _format_score(log_likelihood)
        verdict: Verdict = "tied" if text == fit_text else "lower"
        if log_likelihood > fit_log_likelihood + LOG_LIKELIHOOD_TOLERANCE:
            verdict = "higher" if fits.logistic.is_separable else "tied"
        return script.format_value(text), verdict

    return {
        "view": view,
        "pivots": [(x, script.formatter.format_computed(x)) for x in grid.pivots.tolist()],
        "slopes": [
            (slope, script.format_value(format_coefficient(slope, 3)))
            for slope in grid.slopes.tolist()
        ],
        "pivot_logit": grid.pivot_logit,
        "scores": [list(map(build_score, row)) for row in grid.log_likelihoods.tolist()],
        "fitted_likelihood": script.format_value(fit_text),
        "initial_index": (
            _choose_initial_index(grid.fit_index[0], len(grid.pivots)),
            _choose_initial_index(grid.fit_index[1], len(grid.slopes)),
        ),
    }


def _format_score(log_likelihood: float) -> NumberText:
    """Return the formatted likelihood, never rounded up to 1, which no sigmoid reaches."""
    text = format_likelihood(log_likelihood)
    return NumberText("> 0.99") if text == "1.0" else text


def _choose_initial_index(fit_index: int, value_count: int) -> int:
    """Return an index a quarter of `value_count` from `fit_index`: below it, if there is room."""
    distance = value_count // 4
    return fit_index - distance if fit_index >= 1.5 * distance else fit_index + distance

import math
import re
import tomllib
import unicodedata

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, log_expit, logit

from analysis.lessons.loading import load_lesson
from assets import ASSETS_DIRECTORY
from tests.support import pdfs
from tests.support.datasets import (
    DATASET_GENERATORS,
    build_lesson,
    format_seed_id,
    generate_random_lesson,
)
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.handout.document import compile_answers, write_handout
from why_sigmoid.exports.handout.text import HandoutText, load_handout_rules
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.timeline import Timeline
from why_sigmoid.storage.output_directory.answers_file import save_answers

MARKUP = '#read("x") $a_b$ <b>&{0} *c* @d \\u{41}'
NUMBER_PATTERN = r"−?\d[\d,]*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
TO_PYTHON_SYNTAX = str.maketrans("−×⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-*-0123456789", ",")


def evaluate_expression(expression):
    """Return the value of the printed arithmetic `expression`."""
    return eval(re.sub("×10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "e", expression).translate(TO_PYTHON_SYNTAX))


def extract_values(text, pattern):
    """Return the values in `text` that match each `#` (number) and `…` (expression) of
    `pattern`.
    """
    pattern = re.escape(pattern).replace("\\#", f"({NUMBER_PATTERN})").replace("…", "(.+?)")
    return [evaluate_expression(group) for group in re.search(pattern, text).groups()]


def create_paragraph_reader(lesson):
    handout_text = HandoutText(RenderContext(lesson).script)
    return lambda name: " ".join(handout_text.format_paragraph(name))


def write_pdfs(lesson, directory):
    render_context = RenderContext(lesson)
    film = RenderedFilm(render_context, None, Timeline(render_context.script.nouns.title), None)
    write_handout(film, directory / "handout.pdf")
    save_answers(compile_answers(film.context), directory / "answers.pdf", "source")
    return directory / "handout.pdf", directory / "answers.pdf"


@pytest.fixture(scope="module", params=range(2 * len(DATASET_GENERATORS)), ids=format_seed_id)
def handout_case(request):
    """Return (paragraph reader, x, y, least-squares prediction function) for the random lesson with
    seed `request.param`.
    """
    lesson = generate_random_lesson(request.param)
    dataset = RenderContext(lesson).findings.dataset
    x, y = dataset.x, dataset.y
    slope, intercept = np.polyfit((x - x.mean()) / x.std(), y, 1)
    return (
        create_paragraph_reader(lesson),
        x,
        y,
        lambda x_value: intercept + slope * (x_value - x.mean()) / x.std(),
    )


def test_linear_answers_match_numpy(handout_case):
    get_paragraph, x, y, line = handout_case
    (probe_x,) = extract_values(get_paragraph("read_line"), "x = #?")
    expression_value, percent = extract_values(get_paragraph("read_line_answer"), "ŷ = … ≈ #%")
    assert percent / 100 == pytest.approx(line(probe_x), abs=0.0051)
    assert expression_value == pytest.approx(line(probe_x), abs=0.01)
    assert ("No:" in get_paragraph("read_line_answer")) == (not 0 <= round(line(probe_x), 5) <= 1)

    (threshold,) = extract_values(get_paragraph("threshold"), "above #. Is")
    is_predicted_positive = line(x) > threshold + 1e-7
    if np.ptp(line(x)) < 1e-7:
        assert "flat" in get_paragraph("threshold_answer")
    else:
        (boundary,) = extract_values(get_paragraph("threshold_answer"), "x ≈ #.")
        assert line(boundary) == pytest.approx(threshold, abs=0.005)
        side_phrase = "above that" if line(x.max()) > line(x.min()) else "below that"
        assert (
            side_phrase if 0 < is_predicted_positive.sum() < len(x) else "same answer"
        ) in get_paragraph("threshold_answer")

    correct_count, recall = (is_predicted_positive == y).sum(), is_predicted_positive[y == 1].mean()
    printed_rates = extract_values(
        get_paragraph("accuracy_answer"), "Right: … ≈ #%. Caught: … ≈ #%"
    )
    assert printed_rates[::2] == pytest.approx([correct_count / len(x), recall])
    assert printed_rates[1::2] == pytest.approx(
        [100 * correct_count / len(x), 100 * recall], abs=0.051
    )
    majority_count = max(y.sum(), len(y) - y.sum())
    assert extract_values(get_paragraph("accuracy_answer"), "gets # right") == [majority_count]
    comparison_phrase = {1: "beats it", 0: "they tie", -1: "which beats"}[
        np.sign(correct_count - majority_count)
    ]
    assert comparison_phrase in get_paragraph("accuracy_answer")

    outlier_x, label = extract_values(get_paragraph("pulls"), "x = # and y = #")
    expression_value, prediction, residual = extract_values(
        get_paragraph("pulls_answer"), "ŷ = … ≈ #, so that pull is #"
    )
    assert [prediction, residual] == pytest.approx(
        [line(outlier_x), abs(label - line(outlier_x))], rel=0.005, abs=0.0051
    )
    assert expression_value == pytest.approx(prediction, rel=0.01, abs=0.015)


def assert_value_or_bound(text, prefix, unit, expected, tolerance):
    qualifier, number_text = re.search(
        rf"{prefix} (under |over |)({NUMBER_PATTERN})", text
    ).groups()
    value = evaluate_expression(number_text) * unit
    result_by_qualifier = {
        "under ": expected < value + tolerance,
        "over ": expected > value - tolerance,
    }
    assert result_by_qualifier.get(qualifier, abs(expected - value) <= tolerance), text


def test_logistic_answers_match_statsmodels(handout_case):
    get_paragraph, x, y, _ = handout_case
    negative_x, positive_x = x[y == 0], x[y == 1]
    is_capped = negative_x.max() <= positive_x.min() or positive_x.max() <= negative_x.min()
    assert ("we cap" in get_paragraph("sigmoid")) == is_capped
    (probe_x,), (outlier_x, label) = (
        extract_values(get_paragraph("read_curve"), "x = #."),
        extract_values(get_paragraph("pulls"), "x = # and y = #"),
    )
    expression_value, score = extract_values(get_paragraph("read_curve_answer"), "z = … ≈ #,")
    (outlier_score,) = extract_values(get_paragraph("pulls_answer"), "z ≈ #,")
    worst_label, worst_score = extract_values(get_paragraph("costs"), "y = # and z = #")
    assert expression_value == pytest.approx(score, rel=0.006, abs=0.016)
    assert_value_or_bound(get_paragraph("read_curve_answer"), "p is", 0.01, expit(score), 0.007)
    assert_value_or_bound(
        get_paragraph("pulls_answer"),
        "and that pull is",
        1,
        abs(label - expit(outlier_score)),
        0.007,
    )
    margin = worst_score if worst_label else -worst_score
    losses = extract_values(
        get_paragraph("costs_answer"),
        "q ≈ #. Squared error is (1 − q)² ≈ #, and cross-entropy is −ln q ≈ #.",
    )
    assert losses == pytest.approx(
        [expit(margin), expit(-margin) ** 2, -log_expit(margin)], rel=0.005
    )
    confident_losses = extract_values(get_paragraph("costs_answer"), "At #, they are # and #")
    assert confident_losses[1:] == pytest.approx(
        [(1 - confident_losses[0]) ** 2, -math.log(confident_losses[0])], rel=0.001
    )
    probability = confident_losses[0]
    gradients = extract_values(
        get_paragraph("costs_answer"), "pulls with only #, and cross-entropy with #."
    )
    scores = logit(probability) + np.array([1e-5, -1e-5])
    loss_pairs = [expit(-scores) ** 2 / 2, -log_expit(scores)]
    assert gradients == pytest.approx(np.diff(loss_pairs).ravel() / 2e-5, rel=0.005)
    assert ("our cap" in get_paragraph("slope_answer")) == is_capped
    assert ("our cap" in get_paragraph("weigh_answer")) == is_capped
    if is_capped:
        # Only rows at a value that both classes share can be on the wrong side.
        tied_labels = y[np.isin(x, np.intersect1d(negative_x, positive_x))]
        assert margin >= (
            logit(min(tied_labels.mean(), 1 - tied_labels.mean())) - 0.0051
            if len(tied_labels)
            else 0
        )
        return
    design_matrix = sm.add_constant((x - x.mean()) / x.std())
    intercept, slope = sm.Logit(y, design_matrix).fit(disp=False, maxiter=200).params
    scores = intercept + slope * (np.array([probe_x, outlier_x, *x]) - x.mean()) / x.std()
    assert [score, outlier_score] == pytest.approx(scores[:2], rel=0.006, abs=0.0051)
    assert margin == pytest.approx((scores[2:] * (2 * y - 1)).min(), abs=0.0051)


def test_slope_and_cost_answers_match_statsmodels(handout_case):
    get_paragraph, x, y, line = handout_case
    slope_answer, cost_answer = get_paragraph("slope_answer"), get_paragraph("weigh_answer")
    (miss_cost,) = extract_values(get_paragraph("weigh"), "costs # times")
    expression_value, threshold = extract_values(cost_answer, "threshold is … = #.")
    # At the optimal threshold, both predictions have the same expected cost.
    assert [expression_value, miss_cost * threshold] == pytest.approx([threshold, 1 - threshold])
    if np.ptp(line(x)) < 1e-7:
        assert "stay the same" in slope_answer and "no boundary" in cost_answer
        return
    (x_step,) = extract_values(get_paragraph("slope"), "Add # to x")
    expression_value, score_change = extract_values(slope_answer, "changes by b₁Δx = … ≈ #,")
    exponent, odds_ratio = extract_values(slope_answer, "exp(#) ≈ #.")
    assert [expression_value, exponent] == pytest.approx([score_change] * 2, rel=0.002)
    assert odds_ratio == pytest.approx(math.exp(score_change), rel=0.006)
    (even_boundary,) = extract_values(cost_answer, "= 0, which gives x ≈ #.")
    _, score, cost_boundary = extract_values(cost_answer, "−ln # ≈ #, which gives x ≈ #.")
    assert score == pytest.approx(logit(threshold), abs=0.00051)
    if "our cap" in slope_answer:
        return
    fit = sm.Logit(y, sm.add_constant((x - x.mean()) / x.std())).fit(disp=False, maxiter=200)
    intercept, slope = fit.params
    assert score_change == pytest.approx(slope * x_step / x.std(), rel=0.001)
    boundaries = x.mean() + x.std() * (logit([0.5, threshold]) - intercept) / slope
    assert [even_boundary, cost_boundary] - x.mean() == pytest.approx(
        boundaries - x.mean(), rel=0.005, abs=0.005 * np.ptp(x)
    )
    is_in_data = x.min() <= boundaries.min() and boundaries.max() <= x.max()
    assert ("beyond our data" in cost_answer) != is_in_data


def test_both_pages_have_the_formulas(tmp_path):
    handout_path, _ = write_pdfs(load_lesson("loans"), tmp_path)
    summary_text, exercises_text = (
        unicodedata.normalize("NFKC", page).replace(" ", "")
        for page in pdfs.read_page_texts(handout_path)
    )
    shared_formulas = (
        *("p=ez/(1+ez)=1/(1+e−z)", "−ylnp−(1−y)ln(1−p)"),
        *("(y−p)⋅p(1−p)", "p>1/(1+k)", "z>−lnk"),
    )
    for formula in (*shared_formulas, "y=1:−lnp", "y=0:−ln(1−p)", "∏"):
        assert formula in summary_text
    for formula in (*shared_formulas, "(y−p)2"):
        assert formula in exercises_text


def test_loss_comparison_states_both_starts():
    text = create_paragraph_reader(load_lesson("loans"))("loss")
    assert "sure, wrong start, gradient descent takes 10 steps with cross-entropy, and 727" in text
    assert "From a flat start" in text


def test_summary_matches_dataset(handout_case):
    get_paragraph, x, y, line = handout_case
    correct_count = ((line(x) > 0.5 + 1e-7) == y).sum()
    assert extract_values(get_paragraph("intro"), "have # rows") == [len(x)]
    if "always predicts" in get_paragraph("walls"):
        assert len(set(line(x) > 0.5 + 1e-7)) == 1
    else:
        assert extract_values(get_paragraph("walls"), "gets # of #") == [correct_count, len(x)]
    if "the line says" in get_paragraph("walls"):
        probe_x, percent = extract_values(get_paragraph("walls"), "at #, the line says #%")
        assert not 0 <= percent <= 100
        assert percent / 100 == pytest.approx(line(probe_x), abs=0.0051)
    if "answer between them" in get_paragraph("walls"):
        assert np.abs(line(x) - 0.5).max() <= 0.5 + 1e-7
    assert not re.search(r"\bnone\b", " ".join(map(get_paragraph, load_handout_rules().chapters)))


def test_loans_outlier_paragraph_quotes_its_values():
    text = create_paragraph_reader(load_lesson("loans"))("outlier")
    assert "from $57.3k to an impossible −$6.6k" in text
    assert "5 of the original applicants right, down from 8" in text


def test_zero_recall_model_is_not_described_as_robust():
    x = np.arange(100.0)
    get_paragraph = create_paragraph_reader(build_lesson(x, np.isin(x, [30, 55, 70, 90])))
    assert "never catching" in get_paragraph("outlier")
    assert "never catches" in get_paragraph("sigmoid")
    assert "holds" not in get_paragraph("sigmoid")


def test_rules_and_english_text_have_the_same_keys():
    english_messages = tomllib.loads((ASSETS_DIRECTORY / "languages/en.toml").read_text("utf-8"))[
        "handout"
    ]
    rules = load_handout_rules()
    for name, paragraph in rules.chapters.items():
        keys = paragraph.beats
        expected = {key: set(rules.get_variants(f"handout.{name}.{key}")) for key in keys}
        assert {key: set(forms) for key, forms in english_messages[name].items()} == expected


def build_long_text_lesson():
    words = dict.fromkeys(("feature", "outcome", "row", "rows"), "Wide words " * 27)
    words |= {"positive": "W" * 300, "negative": "M " * 150, "unit": "{} kilowatt-hours a day"}
    brand = {"byline": "W" * 100}
    return load_lesson(
        "spam", {"title": "W" * 300, "credit": "W " * 150, "words": words, "brand": brand}
    )


def build_large_lesson():
    rng = np.random.default_rng(0)
    x = rng.exponential(500, 10_000)
    return build_lesson(x, rng.random(len(x)) < expit(x / 400 - 6))


@pytest.mark.parametrize(
    "create_lesson",
    [
        build_long_text_lesson,
        build_large_lesson,
        *(lambda seed=seed: generate_random_lesson(seed) for seed in (4, 11, 12)),
    ],
)
def test_handout_has_two_greyscale_pages_within_margins(create_lesson, tmp_path):
    handout_path, answers_path = write_pdfs(create_lesson(), tmp_path)
    assert (len(pdfs.read_page_texts(handout_path)), len(pdfs.read_page_texts(answers_path))) == (
        2,
        1,
    )
    for path in handout_path, answers_path:
        boxes, page_size = pdfs.read_word_boxes(path), np.array(pdfs.read_page_size(path))
        assert boxes[:, :2].min() > 20
        assert (page_size - boxes[:, 2:]).min() > 20
        assert pdfs.count_bitmaps(path) == 0
    assert not np.ptp(pdfs.render_page(handout_path, 1, 400), axis=2).any()


def test_markup_is_printed_verbatim(tmp_path):
    words = {"feature": MARKUP, "positive": MARKUP[:20]}
    keys = {"title": MARKUP, "credit": MARKUP, "words": words, "brand": {"byline": MARKUP}}
    handout_path, answers_path = write_pdfs(load_lesson("loans", keys), tmp_path)
    summary_text, exercises_text = pdfs.read_page_texts(handout_path)
    # The title, the byline, the introduction, three axes and the credit.
    assert summary_text.count(MARKUP) == 7
    assert f"Predict “{MARKUP[:20]}”" in exercises_text
    assert "119%" in pdfs.read_page_texts(answers_path)[0]
    assert "119%" not in summary_text + exercises_text


def test_multiclass_lesson_has_no_handout(tmp_path):
    film = RenderedFilm(RenderContext(load_lesson("iris")), None, Timeline("Iris"), None)
    write_handout(film, tmp_path / "handout.pdf")
    assert list(tmp_path.iterdir()) == []

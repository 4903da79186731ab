"""The multiclass chapter's text and shading, against NumPy and scikit-learn fits."""

from itertools import permutations

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from scenes.stage.core.shapes import ShapeGroup
from scenes.stage.multiclass.regions import DecisionRegions
from tests.support.scene_capture import (
    build_context,
    build_lesson_from_columns,
    capture_scene,
    get_sentences,
)
from tests.support.scene_checks.chart_reader import fit_tick_label_scale
from tests.support.scene_checks.drawn_text import parse_numbers
from tests.support.scene_checks.film_captures import capture_film

CLASS_NAMES = np.array(["ash", "beech", "cedar"])


def build_multiclass_lesson(x, class_indices, **overrides):
    data_keys = {"x": "x", "y": "y", "classes": CLASS_NAMES.tolist()}
    return build_lesson_from_columns(
        {"x": x, "y": CLASS_NAMES[class_indices]}, data_keys, **overrides
    )


def count_coded_correct(x, class_indices, class_order):
    targets = np.array(class_order)[class_indices]
    return int((np.polyval(np.polyfit(x, targets, 1), x).round().clip(0, 2) == targets).sum())


def fit_reference_models(x, class_indices):
    """Return the one-vs-rest lines and softmax, each as a function from x values to predicted
    classes.
    """
    lines = [np.polyfit(x, class_indices == class_index, 1) for class_index in range(3)]

    def standardise_x(query_x):
        return (query_x[:, None] - x.mean()) / x.std()

    softmax_model = LogisticRegression(C=100, tol=1e-10, max_iter=10_000).fit(
        standardise_x(x), class_indices
    )
    return (
        lambda query_x: np.argmax([np.polyval(line, query_x) for line in lines], axis=0),
        lambda query_x: softmax_model.predict(standardise_x(query_x)),
    )


def test_scores_and_decision_regions_match_reference_fits():
    x, class_indices = load_iris().data[:, 2], load_iris().target
    capture = capture_film("classes")
    assert 60 <= capture.duration <= 90
    for name, class_order in ("round", (0, 1, 2)), ("swap", (1, 0, 2)), ("swap_again", (0, 2, 1)):
        assert (
            f"{count_coded_correct(x, class_indices, class_order)} of 150"
            in capture.beat_ends[f"classes.{name}"].texts
        )
        assert parse_numbers(capture.get_sentence(f"classes.{name}")) == [
            count_coded_correct(x, class_indices, class_order)
        ]
    # Softmax predicts every class, so this beat has one region per class, in class order.
    softmax_regions = capture.beat_ends["classes.found"].select_shapes(DecisionRegions)
    class_colours = [region.colour for region in softmax_regions]
    for name, model in zip(("lost", "found"), fit_reference_models(x, class_indices), strict=True):
        snapshot, is_correct = capture.beat_ends[f"classes.{name}"], model(x) == class_indices
        assert f"{is_correct[class_indices == 1].sum()} of 50" in snapshot.texts
        assert f"{is_correct.sum()} of 150 right" in capture.beat_ends["classes.verdict"].texts
        grid_x = np.linspace(1.01, 6.89, 60)
        regions = snapshot.select_shapes(DecisionRegions)
        assert [class_colours.index(region.colour) for region in regions] == sorted(
            set(model(grid_x))
        )
        for region in regions:
            index = class_colours.index(region.colour)
            start_x, end_x = fit_tick_label_scale(snapshot, 0)(region.box[::2])
            assert np.array_equal((start_x < grid_x) & (grid_x < end_x), model(grid_x) == index)


@pytest.mark.parametrize(
    ("class_sizes", "expected_phrase"),
    [((60, 30, 60), "never on top"), ((60, 75, 60), "for only"), ((40, 80, 40), "some of each")],
)
def test_masking_sentence_matches_recall(class_sizes, expected_phrase):
    class_indices = np.repeat([0, 1, 2], class_sizes)
    x = 10 + 4 * class_indices + np.random.default_rng(0).normal(0, 0.6, len(class_indices))
    is_lines_correct, is_softmax_correct = (
        model(x) == class_indices for model in fit_reference_models(x, class_indices)
    )
    sentences = get_sentences(build_multiclass_lesson(x, class_indices), "classes")
    assert expected_phrase in sentences["lost"]
    recalled_count = is_lines_correct[class_indices == 1].sum()
    assert (expected_phrase == "never on top") == (recalled_count == 0)
    assert parse_numbers(sentences["lost"]) == [recalled_count, class_sizes[1]] * (
        expected_phrase == "for only"
    )
    expected_counts = {is_softmax_correct.sum()}
    if "luckiest numbering" in sentences["verdict"]:
        best_count = max(
            count_coded_correct(x, class_indices, order) for order in permutations(range(3))
        )
        assert best_count >= is_softmax_correct.sum() > is_lines_correct.sum()
        assert ("ties" in sentences["verdict"]) == (best_count == is_softmax_correct.sum())
    else:
        expected_counts.add(is_lines_correct.sum())
    assert set(parse_numbers(sentences["verdict"])) == expected_counts


def test_large_table_is_drawn_as_bars():
    rng = np.random.default_rng(0)
    class_indices = rng.integers(0, 3, 20_000)
    x = rng.normal(3 * class_indices, 1)
    capture = capture_scene(
        build_context(build_multiclass_lesson(x, class_indices, beats=["classes.round"])),
        aspect="1:1",
    )
    bar_paths = capture.beat_ends["classes.round"].select_shapes(ShapeGroup)
    assert 0 < sum(len(path.curves) for path in bar_paths) < 200 * 4
    assert (
        f"{count_coded_correct(x, class_indices, (0, 1, 2)):,} of 20,000"
        in capture.beat_ends["classes.round"].texts
    )

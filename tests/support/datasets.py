"""Seeded random lessons that combine each numerically difficult dataset with each outlier style."""

import numpy as np

from analysis.lessons.lesson import Lesson
from analysis.lessons.loading import list_built_in_lessons, load_lesson
from analysis.schema.lesson import LessonConfig
from analysis.schema.section import FORMAT_VERSION
from analysis.tables.columns import Columns

BINARY_LESSON_NAMES = [name for name in list_built_in_lessons() if load_lesson(name).kind == "line"]


def build_lesson(x, y, **lesson_overrides) -> Lesson:
    """Return a lesson on the rows (`x`, `y`). `lesson_overrides` are the keys of a lesson file."""
    columns = Columns(np.array(x, float), np.array(y, bool), "Dose", "Result", "cured", "ill")
    lesson_config = LessonConfig.parse(
        {"format": FORMAT_VERSION, "data": {"table": ""}, **lesson_overrides}, "test"
    )
    return Lesson("test", lesson_config, columns)


def _sample_labels(rng, x, slope, boundary=0.0):
    logits = slope * ((x - x.mean()) / x.std() - boundary)
    y = logits + rng.logistic(size=len(x)) > 0
    if y.all() or not y.any():
        y[rng.integers(len(y))] ^= True
    return y


def _sample_distinct_values(rng, value_count):
    return np.sort(rng.choice(np.arange(5.0, 120), value_count, replace=False))


def generate_separable(rng):
    x = _sample_distinct_values(rng, rng.integers(5, 25))
    return x, x > x[rng.integers(len(x) - 1)]


def generate_quasi_separable(rng):
    x, y = generate_separable(rng)
    return np.append(x, x[y][0]), np.append(y, False)


def generate_overlapping(rng):
    x = rng.normal(50, 12, rng.integers(12, 150)).round(1)
    return x, _sample_labels(rng, x, rng.uniform(0.7, 4))


def generate_barely_overlapping(rng):
    x, y = generate_separable(rng)
    return np.append(x, x[y][0] + 10.0 ** -rng.integers(1, 6)), np.append(y, False)


def generate_zero_slope(rng):
    """Return (x, y) with each class symmetric about x = 20, so the least-squares slope is 0."""
    offsets = rng.choice(np.arange(1.0, 20), rng.integers(2, 8), replace=False)
    y = np.arange(len(offsets)) < rng.integers(1, len(offsets))
    return np.concatenate([20 - offsets, 20 + offsets]), np.concatenate([y, y])


def generate_boundary_ties(rng):
    """Return (x, y) with the classes reflected about x = 1.3, and one row of each class at 1.3,
    where both models predict 0.5.
    """
    offsets = rng.integers(1, 10, rng.integers(2, 9)) / 10
    offsets[0] *= rng.choice([1, -0.5])
    x = np.concatenate([1.3 - offsets, [1.3, 1.3], 1.3 + offsets]).round(2)
    return x, np.arange(len(x)) > len(offsets)


def generate_rare_positives(rng):
    x = rng.gamma(4, 200, rng.integers(100, 600)).round()
    risk_score = x / x.std() + rng.logistic(size=len(x)) / 2
    return x, risk_score > np.quantile(risk_score, 0.97)


def generate_far_boundary(rng):
    x = rng.integers(0, 21, rng.integers(40, 300)).astype(float)
    return x, _sample_labels(rng, x, 0.15, boundary=12)


def generate_heavy_skew(rng):
    x = rng.lognormal(3, rng.uniform(1.2, 2.5), rng.integers(30, 400)).round(2)
    return x, _sample_labels(rng, np.log1p(x), 2)


def generate_two_values(rng):
    x = np.repeat([2.0, 7.0], rng.integers(2, 20, 2))
    return x, _sample_labels(rng, x, rng.uniform(0.5, 4))


def generate_negative_x(rng):
    x, y = rng.choice([generate_separable, generate_overlapping])(rng)
    return (x - rng.choice([50, 150])).round(1), y


def generate_huge_x(rng):
    x, y = rng.choice([generate_separable, generate_overlapping])(rng)
    return x + 1e9 if rng.integers(2) else (x * 2e7).round(), y


def generate_tiny_x(rng):
    x, y = rng.choice([generate_separable, generate_overlapping])(rng)
    return np.array([float(f"{value}e-11") for value in x]), y


def generate_four_rows(rng):
    return _sample_distinct_values(rng, 4), rng.permutation([True, False, *(rng.random(2) < 0.5)])


def generate_no_trend(rng):
    x = _sample_distinct_values(rng, rng.integers(6, 40))
    return x, _sample_labels(rng, x, 0)


def generate_percentages(rng):
    x = rng.uniform(0, 100, rng.integers(8, 80)).round()
    return x, _sample_labels(rng, x, 3, boundary=rng.uniform(-1, 1))


def generate_thousands_of_rows(rng):
    x = rng.normal(170, 10, rng.integers(2000, 5000)).round(rng.integers(3))
    return x, _sample_labels(rng, x, rng.uniform(1, 4), boundary=rng.uniform(-1, 1))


DATASET_GENERATORS = (
    generate_separable,
    generate_quasi_separable,
    generate_overlapping,
    generate_barely_overlapping,
    generate_zero_slope,
    generate_boundary_ties,
    generate_rare_positives,
    generate_far_boundary,
    generate_heavy_skew,
    generate_two_values,
    generate_negative_x,
    generate_huge_x,
    generate_tiny_x,
    generate_four_rows,
    generate_no_trend,
    generate_percentages,
    generate_thousands_of_rows,
)
OUTLIER_STYLES = ("automatic", "wrong side", "several", "inside", "very far", "just outside", "low")
"""The length is coprime with `len(DATASET_GENERATORS)`, so seeds cycle through every pair."""


def _generate_outlier_keys(rng, outlier_style, x, y):
    min_x, max_x = x.min(), x.max()
    high_x_label = int(x[y].mean() > x[~y].mean())

    def offset_from_max(*span_multiples):
        decimal_places = 1 - int(np.floor(np.log10(max_x - min_x)))
        return [
            round(float(max_x + span_multiple * (max_x - min_x)), decimal_places)
            for span_multiple in span_multiples
        ]

    return {
        "automatic": {},
        "wrong side": {"x": offset_from_max(rng.uniform(1, 8)), "label": 1 - high_x_label},
        "several": {"x": offset_from_max(*rng.uniform(2, 9, rng.integers(2, 5)))},
        "inside": {"x": offset_from_max(-rng.uniform(0.1, 0.9)), "label": int(rng.integers(2))},
        "very far": {"x": offset_from_max(10.0 ** rng.integers(2, 6))},
        "just outside": {"x": offset_from_max(rng.uniform(0.1, 0.4))},
        "low": {"x": offset_from_max(-rng.uniform(2, 8))},
    }[outlier_style]


def format_seed_id(seed) -> str:
    if seed < 0:
        return f"{seed}-{_get_generator_name(REALISTIC_GENERATORS, -seed)}"
    outlier_style = OUTLIER_STYLES[seed % len(OUTLIER_STYLES)]
    return f"{seed}-{_get_generator_name(DATASET_GENERATORS, seed)}-{outlier_style}"


def _get_generator_name(generators, seed):
    return generators[seed % len(generators)].__name__.removeprefix("generate_")


def generate_random_lesson(seed) -> Lesson:
    """Return a lesson whose dataset generator and outlier style are `DATASET_GENERATORS` and
    `OUTLIER_STYLES` indexed by `seed`, modulo their lengths.

    17 consecutive seeds cover every generator, and 119 cover every (generator, style) pair.
    """
    rng = np.random.default_rng(seed)
    x, y = DATASET_GENERATORS[seed % len(DATASET_GENERATORS)](rng)
    y = y ^ bool(rng.integers(2))
    row_order = rng.permutation(len(x))
    outlier_keys = _generate_outlier_keys(rng, OUTLIER_STYLES[seed % len(OUTLIER_STYLES)], x, y)
    return build_lesson(x[row_order], y[row_order], outlier=outlier_keys)


def generate_u_shaped(rng):
    x = rng.integers(18, 80, rng.integers(20, 160)).astype(float)
    return x, _sample_labels(rng, np.abs(x - rng.uniform(42, 56)), 4)


def generate_years(rng):
    x = rng.integers(1990, 2025, rng.integers(10, 90)).astype(float)
    return x, _sample_labels(rng, x, rng.uniform(0.3, 4))


def generate_natural_outliers(rng):
    x, y = rng.choice([generate_separable, generate_percentages])(rng)
    outlier_x = rng.integers(300, 2000, 1 + len(x) // 60)
    return np.append(x, outlier_x), np.append(y, [rng.random() < 0.8] * len(outlier_x))


def generate_imbalanced(rng):
    x = rng.gamma(2, 10, rng.integers(25, 120)).round()
    return x, _sample_labels(rng, x, rng.uniform(0.5, 2), boundary=rng.uniform(1.5, 3.5))


def generate_ratings(rng):
    x = np.append([1.0, 5.0], rng.integers(1, 6, rng.integers(8, 120)))
    return x, _sample_labels(rng, x, rng.uniform(0, 3), boundary=rng.uniform(-1.5, 1.5))


REALISTIC_GENERATORS = (
    *(
        generate_u_shaped,
        generate_years,
        generate_natural_outliers,
        generate_imbalanced,
        generate_ratings,
    ),
    *(
        generate_separable,
        generate_no_trend,
        generate_zero_slope,
        generate_negative_x,
        generate_percentages,
        generate_heavy_skew,
    ),
)


def generate_realistic_lesson(seed) -> Lesson:
    """Return a lesson on data from the entry of `REALISTIC_GENERATORS` that `seed` selects.

    `data.range` is set unless `seed % 3 == 0`. The outlier's x and label are set if
    `seed % 4 == 0`, and only its label if `seed % 20 == 1`.
    """
    rng = np.random.default_rng([1, seed])
    x, y = REALISTIC_GENERATORS[seed % len(REALISTIC_GENERATORS)](rng)
    y = y ^ bool(rng.integers(2))
    range_margins = [(rng.integers(1, 4), 12), (0, 0), rng.choice([0, 0.25, 1, 5], 2)][seed % 3]
    min_valid_x, max_valid_x = (
        np.array([x.min(), x.max()]) + np.ptp(x) * np.multiply([-1, 1], range_margins)
    ).round(4)
    lesson_overrides = (
        {"data": {"table": "", "range": [float(min_valid_x), float(max_valid_x)]}}
        if seed % 3
        else {}
    )
    if seed % 4 == 0:
        outlier_x = min(max(round(rng.uniform(min_valid_x, max_valid_x)), min_valid_x), max_valid_x)
        lesson_overrides["outlier"] = {"x": [float(outlier_x)], "label": int(rng.integers(2))}
    elif seed % 20 == 1:
        lesson_overrides["outlier"] = {"label": int(rng.integers(2))}
    return build_lesson(x, y, **lesson_overrides)

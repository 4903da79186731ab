"""Encodes a label column as class indexes."""

from collections import Counter

import numpy as np

from analysis.schema.selection import Selection
from analysis.tables.cells import (
    MISSING_MARKERS,
    Cell,
    format_cell,
    format_list,
    normalise_cell,
    quote_cell,
)
from analysis.tables.numerals import parse_numeral
from analysis.tables.sampling import is_numeric
from analysis.tables.table import Column
from analysis.types import Integers

LabelKey = str | float
"""A label's numeric value, or else its normalised text."""

UNLABELLED, OTHER_LABEL = -1, -2
MAX_LABEL_LENGTH = 100
_MAX_DISTINCT_CELLS = 10_000
_TRUTH_VALUES = ("true", "false", "yes", "no", "y", "n")
_POSITIVE_WORDS = frozenset(
    {"yes", "y", "true", "t", "+", "positive", "pos", "present", "success", "pass", "passed"}
    | {"malignant", "spam", "approved", "accepted", "admitted", "win", "won", "on", "✓", "✔"}
    | {"ja", "oui", "sí", "si", "sì", "sim", "tak", "ano", "evet", "да", "так", "ναι", "نعم"}
    | {"是", "はい", "예", "wahr", "vrai", "verdadero", "vero", "waar", "истина"}
)
_NEGATIVE_WORDS = frozenset(
    {"no", "n", "false", "-", "−", "negative", "neg", "absent", "none", "benign", "✗", "✘"}
    | {"nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "hayır", "нет", "ні", "όχι", "لا"}
    | {"否", "いいえ", "아니오", "falsch", "faux", "falso", "onwaar", "ложь"}
)
_MAX_CLASS_CODES = 10
_NUMERIC_ADVICE = (
    "If the column is a measurement, split it with --cutoff VALUE. If it counts the 1s, name the "
    "column that counts the 0s with --failures, or the column of totals with --trials, which also "
    "takes proportions and percentages."
)
_NEGATION_PREFIXES = ("not", "no", "non", "un", "nicht", "не", "不")


def normalise_label(cell: Cell, column: Column) -> LabelKey:
    numeral = parse_numeral(format_cell(cell))
    if numeral and numeral.unit == "{}":
        value = numeral.to_float("," if "," in numeral.digits else ".")
        if value is not None:
            return normalise_cell(column.value_labels.get(value, "")) or value
    return normalise_cell(column.value_labels.get(cell, cell))


def count_labels(
    cell_counts: Counter[Cell], column: Column, declared_labels: list[str]
) -> Counter[LabelKey]:
    """Return the frequency of each label in `cell_counts`.

    Missing-value markers are excluded, unless they are among `declared_labels`.
    """
    label_counts: Counter[LabelKey] = Counter()
    for cell, count in cell_counts.items():
        label_counts[normalise_label(cell, column)] += count
    nonmissing_keys = {key for key in label_counts if key not in MISSING_MARKERS}
    label_keys = nonmissing_keys | {normalise_label(name, column) for name in declared_labels}
    # Two missing-value markers can be labels: "-" with "+", and "none" with words such as "mild".
    if nonmissing_keys == {"+"}:
        label_keys |= {"-", "−", "–"}
    if nonmissing_keys and all(
        isinstance(key, str) and key not in _TRUTH_VALUES for key in nonmissing_keys
    ):
        label_keys.add("none")
    return Counter(
        {key: count for key, count in label_counts.items() if key in label_keys and key != ""}
    )


def list_labels(column: Column, max_count: int) -> list[str]:
    """Return the names of the labels in `column`, sorted, or `[]` if it has over `max_count`."""
    # The head alone rules out most columns, without loading them.
    if len(count_labels(Counter(column.head), column, [])) > max_count:
        return []
    cell_counts = Counter(column.load_cells())
    if len(cell_counts) > _MAX_DISTINCT_CELLS:
        return []
    keys = sorted(count_labels(cell_counts, column, []), key=lambda key: (type(key) is str, key))
    cell_by_key = _find_commonest_spellings(cell_counts, column)
    return [_format_label(cell_by_key[key], column) for key in keys if len(keys) <= max_count]


def encode_labels(column: Column, selection: Selection) -> tuple[Integers, list[str]]:
    """Return each row's class index (or `UNLABELLED` or `OTHER_LABEL`), and the class names."""
    cell_counts = Counter(column.cells)
    if len(cell_counts) > _MAX_DISTINCT_CELLS:
        advice = _NUMERIC_ADVICE if is_numeric(column) else "Choose another label with --y."
        raise column.build_error(f"it has {len(cell_counts):,} values. {advice}")
    key_by_cell = {cell: normalise_label(cell, column) for cell in cell_counts}
    label_counts = count_labels(cell_counts, column, selection.class_labels)
    cell_by_key = _find_commonest_spellings(cell_counts, column)
    display_names = {key: _format_label(cell, column) for key, cell in cell_by_key.items()}
    if not label_counts:
        raise column.build_error("it holds no labels. Fill it in, or choose another with --y.")
    ranked_keys = sorted(label_counts, key=lambda key: (-label_counts[key], display_names[key]))
    label_summary = format_list(
        [f"{quote_cell(display_names[key])} ({label_counts[key]:,})" for key in ranked_keys]
    )
    class_keys = [normalise_label(name, column) for name in selection.class_labels]
    for name, key in zip(selection.class_labels, class_keys, strict=True):
        option = {selection.positive: "--positive", selection.negative: "--negative"}.get(name)
        if key not in label_counts:
            raise column.build_error(
                f"no row has the label {quote_cell(name)}. "
                f"Give {option or '--class'} one of: {label_summary}."
            )
        if class_keys.count(key) > 1:
            raise column.build_error(
                f"two options name the same label, {quote_cell(name)}. Name each once."
            )
    if len(label_counts) == 1:
        advice = "Choose another label with --y, or add rows of the other class."
        if missing_count := len(column.cells) - label_counts.total():
            advice = f"If the {missing_count:,} with no label are the other class, label them."
        raise column.build_error(f"there is only one class: {label_summary}. {advice}")
    if len(class_keys) < 2 < len(label_counts) and not selection.against_rest:
        numeric_keys = sorted(key for key in label_counts if isinstance(key, float))
        is_nearly_binary = (
            label_counts[ranked_keys[0]] + label_counts[ranked_keys[1]]
            >= 0.8 * label_counts.total()
        )
        is_quantity = len(numeric_keys) == len(label_counts) and not is_nearly_binary
        if is_quantity and len(numeric_keys) > min(_MAX_CLASS_CODES, label_counts.total() / 2):
            raise column.build_error(
                f"it holds {len(numeric_keys):,} different numbers, "
                f"from {display_names[numeric_keys[0]]} to "
                f"{display_names[numeric_keys[-1]]}, and a label has two values. {_NUMERIC_ADVICE}"
            )
        raise column.build_error(
            f"{quote_cell(display_names[ranked_keys[2]])} is a third label. "
            f"The values are {label_summary}. "
            "If it is a typing error, correct it. "
            + (f"{_NUMERIC_ADVICE} " if len(numeric_keys) == len(label_counts) else "")
            + "If each value is a class, keep two with --positive and --negative, set one against "
            "the others with --positive and --against-rest, or name each of three with --class.",
            column.cells.index(cell_by_key[ranked_keys[2]]),
        )
    if len(class_keys) < 2:
        chosen_key = class_keys[0] if class_keys else _infer_positive_label(label_counts)
        other_key = next(key for key in label_counts if key != chosen_key)
        class_keys = (
            [other_key, chosen_key] if selection.negative is None else [chosen_key, other_key]
        )
    for key in class_keys:
        if len(display_names[key]) > MAX_LABEL_LENGTH:
            raise column.build_error(
                f"the label {quote_cell(display_names[key])} is longer than "
                f"{MAX_LABEL_LENGTH} characters.",
                column.cells.index(cell_by_key[key]),
            )
    class_names = [display_names[key] for key in class_keys]
    if selection.against_rest and len(label_counts) > 2:
        class_names[0] = f"not {class_names[1]}"
    code_by_key = dict.fromkeys(label_counts, 0 if selection.against_rest else OTHER_LABEL)
    code_by_key |= {key: code for code, key in enumerate(class_keys)}
    code_by_cell = {cell: code_by_key.get(key, UNLABELLED) for cell, key in key_by_cell.items()}
    return np.fromiter(map(code_by_cell.__getitem__, column.cells), np.int64), class_names


def _find_commonest_spellings(cell_counts: Counter[Cell], column: Column) -> dict[LabelKey, Cell]:
    cells = sorted(cell_counts, key=lambda cell: (cell_counts[cell], format_cell(cell)))
    return {normalise_label(cell, column): cell for cell in cells}


def _format_label(cell: Cell, column: Column) -> str:
    return format_cell(column.value_labels.get(cell, cell))


def _score_polarity(label: LabelKey, other_label: LabelKey) -> int:
    """Return 1 if `label` is affirmative, -1 if it is negative or negates `other_label`, else 0."""
    if isinstance(label, float):
        return 0
    if label in _POSITIVE_WORDS or (label, other_label) == ("m", "b"):
        return 1
    prefix = label.removesuffix(str(other_label)).rstrip(" -_")
    return -1 if label in _NEGATIVE_WORDS or prefix in _NEGATION_PREFIXES else 0


def _infer_positive_label(label_counts: Counter[LabelKey]) -> LabelKey:
    """Return the larger number, the affirmative word, or else the rarer of the two labels.

    The result depends only on `label_counts`, never on row order.
    """
    first_label, second_label = sorted(label_counts, key=str)
    if isinstance(first_label, float) and isinstance(second_label, float):
        return max(first_label, second_label)
    if polarity_difference := _score_polarity(first_label, second_label) - _score_polarity(
        second_label, first_label
    ):
        return first_label if polarity_difference > 0 else second_label
    return first_label if label_counts[first_label] <= label_counts[second_label] else second_label

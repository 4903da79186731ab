"""The names of a lesson's rows, features and classes, from its lesson file or its table."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from analysis.errors import InputError
from analysis.kinds import get_lesson_kind
from analysis.lessons.lesson import Lesson
from analysis.text import normalise_text
from why_sigmoid.i18n.bidi import isolate_rtl, strip_isolates
from why_sigmoid.i18n.english import select_plural_phrase
from why_sigmoid.i18n.language import Language
from why_sigmoid.i18n.number_format import format_exact

MAX_NAME_LENGTH = 32
BOOLEAN_LABELS = {"1", "yes", "y", "true", "t", "+", "0", "no", "n", "false", "f", "-", "−"}
"""Labels that are meaningless without their column's header."""
GENERIC_HEADER_PATTERN = re.compile(r"[xy]|(column |v|x)\d+", re.IGNORECASE)


def truncate_text(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    return text if len(text) <= max_length else text[: max_length - 1].rstrip() + "…"


@dataclass(frozen=True)
class Nouns:
    title: str
    row: str
    rows: str
    feature: str
    outcome: str
    classes: tuple[str, ...]
    """The class names, indexed by label."""
    cell_labels: tuple[str, ...]
    """`classes` without the outcome's name, for the cells of a column that has it as its header."""
    unit: str
    second_feature: str
    second_unit: str
    measure: str
    """The name of the continuous outcome that `data.cutoff` binarises."""

    @classmethod
    def from_lesson(
        cls, lesson: Lesson, language: Language, format_phrase: Callable[..., str]
    ) -> "Nouns":
        word_settings, columns = lesson.config.words, lesson.columns
        feature_name = word_settings.feature or normalise_text(columns.x_name)
        outcome_name = word_settings.outcome or normalise_text(columns.y_name)
        second_feature = word_settings.second_feature or normalise_text(columns.second_name)

        overrides: tuple[str | None, ...]
        if columns.classes:
            labels = tuple(map(normalise_text, columns.classes))
            overrides = word_settings.classes or (None,) * 3
            default_title = format_phrase("plain_title_of_three")
        else:
            labels = _get_binary_labels(lesson, format_phrase)
            overrides = word_settings.negative, word_settings.positive
            default_title = format_phrase("plain_title")
        labels = tuple(re.sub(r"^([-+−]?\d+)\.0$", r"\1", label) for label in labels)
        class_names = _build_class_names(labels, outcome_name, language, format_phrase)
        feature_names = (feature_name, second_feature)[: get_lesson_kind(lesson).feature_count]
        row = word_settings.row or format_phrase("row")
        return cls(
            title=lesson.config.title
            or _build_title(feature_names, outcome_name, format_phrase)
            or default_title,
            row=isolate_rtl(row),
            rows=isolate_rtl(word_settings.rows or _pluralise_noun(row, language, format_phrase)),
            feature=isolate_rtl(feature_name),
            outcome=isolate_rtl(outcome_name),
            classes=tuple(
                isolate_rtl(name or _truncate_class_name(class_names, index))
                for index, name in enumerate(overrides)
            ),
            cell_labels=tuple(
                isolate_rtl(name or _truncate_class_name(labels, index))
                for index, name in enumerate(overrides)
            ),
            unit=word_settings.unit or columns.unit,
            second_feature=isolate_rtl(second_feature),
            second_unit=word_settings.second_unit or columns.second_unit,
            measure=isolate_rtl(word_settings.measure or normalise_text(columns.y_name)),
        )


def _is_usable_name(header: str) -> bool:
    """Return whether `header` can be used in a sentence: it is not a question, a generic header or
    longer than `MAX_NAME_LENGTH`.
    """
    return not (
        GENERIC_HEADER_PATTERN.fullmatch(header)
        or header.endswith(("?", "？"))
        or len(header) > MAX_NAME_LENGTH
    )


def _is_integer(label: str) -> bool:
    return label.lstrip("+-−").isdigit()


def _build_title(
    feature_names: tuple[str, ...], outcome_name: str, format_phrase: Callable[..., str]
) -> str | None:
    if all(map(_is_usable_name, (*feature_names, outcome_name))):
        names = zip(
            ("first", "second", "third"),
            map(isolate_rtl, (*feature_names, outcome_name)),
            strict=False,
        )
        return format_phrase("title_of_two" if feature_names[1:] else "title", **dict(names))
    if outcome_name.endswith("?") and len(outcome_name) <= 2 * MAX_NAME_LENGTH:
        return format_phrase("title_of_question", first=isolate_rtl(outcome_name))
    return None


def _get_binary_labels(lesson: Lesson, format_phrase: Callable[..., str]) -> tuple[str, str]:
    """Return the labels of class 0 and class 1. Labels that the table reader generated are
    translated.
    """
    if (cutoff := lesson.config.data.cutoff) is not None:
        cutoff_text = format_exact(cutoff)
        return format_phrase("at_most", first=cutoff_text), format_phrase("over", first=cutoff_text)
    negative_label, positive_label = map(
        normalise_text, (lesson.columns.negative, lesson.columns.positive)
    )
    selection = lesson.columns.selection
    has_no_negative_label = selection.against_rest or selection.has_trials
    is_generated = has_no_negative_label and negative_label == f"not {positive_label}"
    return format_phrase(
        "not", first=positive_label
    ) if is_generated else negative_label, positive_label


def _build_class_names(
    labels: tuple[str, ...],
    outcome_name: str,
    language: Language,
    format_phrase: Callable[..., str],
) -> tuple[str, ...]:
    """Return a name for each of `labels`. An integer or Boolean label is qualified by
    `outcome_name`, as in "vote = 1" and "kind: Yes", if that is usable.
    """
    has_usable_name, column_name = _is_usable_name(outcome_name), isolate_rtl(outcome_name)
    if all(map(_is_integer, labels)):
        if has_usable_name:
            return tuple(
                format_phrase("column_equals", first=column_name, second=label) for label in labels
            )
        phrase_name = "code" if len(labels) == 2 and labels != ("0", "1") else "class"
        return tuple(format_phrase(phrase_name, first=label) for label in labels)
    boolean_labels = BOOLEAN_LABELS.union(language.settings.yes, language.settings.no)
    if has_usable_name and all(label.lower() in boolean_labels for label in labels):
        return tuple(
            format_phrase("column_value", first=column_name, second=isolate_rtl(label))
            for label in labels
        )
    return tuple(
        format_phrase("class", first=label) if _is_integer(label) and len(labels) > 2 else label
        for label in labels
    )


def _pluralise_noun(noun: str, language: Language, format_phrase: Callable[..., str]) -> str:
    if strip_isolates(noun) == language.messages["phrases.row"]:
        return format_phrase("rows")
    if not language.is_english:
        if len(language.locale.plural_categories) == 1:
            return noun
        raise InputError(f"words: give rows, the plural of {noun!r}. It cannot be guessed.")
    phrase_name, stem = select_plural_phrase(noun)
    return format_phrase(phrase_name, first=stem)


def _truncate_class_name(class_names: tuple[str, ...], label: int) -> str:
    """Return `classes[label]` truncated at its end, or in the middle if that would make two names
    equal.
    """
    max_length = MAX_NAME_LENGTH + 8
    if len({truncate_text(name, max_length) for name in class_names}) == len(class_names):
        return truncate_text(class_names[label], max_length)
    return f"{class_names[label][: max_length // 2]}…{class_names[label][1 - max_length // 2 :]}"

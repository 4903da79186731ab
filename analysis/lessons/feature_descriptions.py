"""The text from which a feature's natural limits are inferred."""

from analysis.lessons.lesson import Lesson


def describe_features(lesson: Lesson) -> tuple[str, str]:
    """Return each feature's names and units, from the table and from `[words]`, as one string."""
    columns, words = lesson.columns, lesson.config.words
    first_parts = columns.x_name, columns.unit, words.feature, words.unit
    second_parts = columns.second_name, columns.second_unit, words.second_feature, words.second_unit
    return " ".join(filter(None, first_parts)), " ".join(filter(None, second_parts))

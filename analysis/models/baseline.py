"""The majority-class baseline of a two-class table."""

from typing import Any

from analysis.tables.columns import Columns


def summarise_baseline(columns: Columns) -> dict[str, Any]:
    """Return the report's fields for the two class labels and the majority-class baseline."""
    positive_count, negative_count = int(columns.y.sum()), int((~columns.y).sum())
    return {
        "positive": columns.positive,
        "negative": columns.negative,
        "baseline": {
            "label": int(positive_count > negative_count),
            "correct": max(positive_count, negative_count),
        },
    }

"""`numbers.json`: the report of `numbers --json`, at the film's precision."""

import json
import math
from pathlib import Path
from typing import Any

from analysis.kinds import AnyFindings
from analysis.report import summarise_findings
from why_sigmoid.exports.precision import COEFFICIENT_DIGITS, round_significant
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.i18n.feature_format import FeatureFormatter

MAX_LISTED_ROW_COUNT = 2
"""The film prints only the two ends of a larger outlier group."""


def write_numbers(film: RenderedFilm, path: Path) -> None:
    findings = film.context.findings
    report = round_report(summarise_findings(findings), findings)
    path.write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")


def round_report(report: dict[str, Any], findings: AnyFindings) -> dict[str, Any]:
    """Return `report` with feature values and coefficients rounded as the film prints them.

    A group of observed outliers is real data, so only its range and row count are kept.
    """
    formatters = [
        FeatureFormatter.from_dataset(dataset, "{}") for dataset in findings.feature_datasets
    ]
    decimals_by_key = dict.fromkeys(("x", "boundary"), formatters[0].decimals)
    decimals_by_key["second_x"] = formatters[-1].decimals
    # Far from x = 0, the intercept cancels the leading digits of slope * x.
    offset_ratio = max(1, *(abs(formatter.centre) / formatter.span for formatter in formatters))
    significant_digits = COEFFICIENT_DIGITS + round(math.log10(offset_ratio))

    def round_table(table: dict[str, Any]) -> dict[str, Any]:
        if table.get("scenario") == "observed":
            table = _replace_rows_with_ranges(table)
        rounded_table: dict[str, Any] = {
            key: round_value(key, value) for key, value in table.items()
        }
        if rounded_table.get("odds_ratio") is not None:
            # Rounding a ratio near 1 would lose the slope's digits.
            rounded_table["odds_ratio"] = math.exp(rounded_table["slope"])
        return rounded_table

    def round_value(key: str, value: object) -> object:
        if isinstance(value, dict):
            return round_table(value)
        if isinstance(value, list):
            return [round_value(key, item) for item in value]
        if not isinstance(value, float):
            return value
        return (
            round(value, decimals_by_key[key])
            if key in decimals_by_key
            else round_significant(value, significant_digits)
        )

    return round_table(report)


def _replace_rows_with_ranges(outlier_report: dict[str, Any]) -> dict[str, Any]:
    """Return `outlier_report` with `row_count`, and only the minimum and maximum of each feature.

    A group of at most `MAX_LISTED_ROW_COUNT` rows is returned unchanged.
    """
    row_count = len(outlier_report["x"])
    if row_count <= MAX_LISTED_ROW_COUNT:
        return outlier_report
    ranges = {
        key: [min(values), max(values)]
        for key, values in outlier_report.items()
        if key in ("x", "second_x")
    }
    return {"row_count": row_count, **outlier_report, **ranges}

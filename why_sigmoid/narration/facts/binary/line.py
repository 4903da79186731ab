"""Message placeholder values for the least-squares fit without the outlier: class counts,
predictions at the probe x values, decision boundaries and confusion counts.
"""

from analysis.binary.findings import BinaryFindings
from analysis.models.losses import compute_total_squared_error
from analysis.models.metrics import compute_confusion_matrix, count_out_of_bounds
from analysis.models.regression import DEFAULT_THRESHOLD
from why_sigmoid.i18n.number_format import format_amount, format_exact, format_percent
from why_sigmoid.narration.facts.formatter import FactFormatter, format_optional
from why_sigmoid.narration.resolver import FactTable


def build_line_facts(findings: BinaryFindings, formatter: FactFormatter) -> FactTable:
    dataset, line, fits = findings.dataset, findings.line, findings.fits.without_outlier
    model, manual_model, class_names = fits.linear, line.manual_model, formatter.nouns.classes

    def format_prediction(x: float | None) -> str | None:
        return None if x is None else format_percent(model.evaluate(x))

    def format_probe(x: float) -> str:
        prediction_text, x_text = format_prediction(x), formatter.format_exact_x(x)
        return formatter.format_phrase("reading", first=prediction_text, second=x_text)

    def format_probes(region_name: str) -> str | None:
        return formatter.format_list([format_probe(x) for x in line.probes[region_name]])

    def get_last_probe(region_name: str) -> float | None:
        return line.probes[region_name][-1] if line.probes[region_name] else None

    return {
        "positive": lambda: class_names[1],
        "negative": lambda: class_names[0],
        "cutoff": lambda: format_optional(findings.lesson.config.data.cutoff, format_exact),
        "count": lambda: len(dataset),
        "majority": lambda: class_names[line.majority_label],
        "minority": lambda: class_names[1 - line.majority_label],
        "majority_count": lambda: dataset.count_rows(line.majority_label),
        "minority_count": lambda: dataset.count_rows(1 - line.majority_label),
        "majority_share": lambda: format_percent(
            dataset.count_rows(line.majority_label) / len(dataset), decimal_places=1
        ),
        # Predictions outside [0, 1]
        "exit_top": lambda: formatter.format_computed_x(model.find_crossing(1)),
        "exit_bottom": lambda: formatter.format_computed_x(model.find_crossing(0)),
        "inside_readings": lambda: format_probes("inside"),
        "inside_count": lambda: len(line.probes["inside"]),
        "below_readings": lambda: format_probes("below"),
        "above_readings": lambda: format_probes("above"),
        "inside_place": lambda: formatter.format_exact_x(get_last_probe("inside")),
        "inside_reading": lambda: format_prediction(get_last_probe("inside")),
        "below_place": lambda: formatter.format_exact_x(get_last_probe("below")),
        "below_reading": lambda: format_prediction(get_last_probe("below")),
        "above_place": lambda: formatter.format_exact_x(get_last_probe("above")),
        "above_reading": lambda: format_prediction(get_last_probe("above")),
        "telling_place": lambda: formatter.format_exact_x(line.comparison_probe),
        "telling_reading": lambda: format_prediction(line.comparison_probe),
        "outside": lambda: count_out_of_bounds(model, dataset),
        "error": lambda: format_amount(compute_total_squared_error(model, dataset)),
        # Classification by a threshold
        "threshold": lambda: format_exact(DEFAULT_THRESHOLD),
        "boundary": lambda: formatter.format_computed_x(model.boundary),
        "correct": lambda: fits.linear_confusion.correct_count,
        "wrong": lambda: fits.linear_confusion.error_count,
        "misses": lambda: fits.linear_confusion.false_negatives,
        "other_threshold": lambda: format_exact(line.alternative_threshold),
        "other_boundary": lambda: formatter.format_computed_x(
            model.find_crossing(line.alternative_threshold)
        ),
        "other_correct": lambda: (
            compute_confusion_matrix(model, dataset, line.alternative_threshold).correct_count
        ),
        "picked_boundary": lambda: (
            formatter.format_exact_x(manual_model.centre) if manual_model else None
        ),
        "picked_correct": lambda: (
            compute_confusion_matrix(manual_model, dataset).correct_count if manual_model else None
        ),
    }

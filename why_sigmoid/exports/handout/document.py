"""The two-page greyscale student handout, and its worked answers."""

from dataclasses import asdict
from pathlib import Path

from analysis.binary.findings import BinaryFindings
from analysis.kinds import get_lesson_kind
from why_sigmoid.context import RenderContext
from why_sigmoid.exports.handout.figures import build_figures
from why_sigmoid.exports.handout.text import HandoutText
from why_sigmoid.exports.pdf import compile_pdf
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.narration.script import Script

EXERCISE_NAMES = (
    *("read_line", "threshold", "accuracy"),
    *("read_curve", "slope", "pulls", "costs", "weigh"),
)
SECTION_NAMES = "walls", "outlier", "sigmoid", "likelihood", "loss", "decision"
OWN_TITLE_SECTION_NAMES = "loss", "decision"
"""The sections that have a handout label as their title. The others use a chapter's title."""
OUTLIER_PART_NAMES = "outlier", "pulls"
"""The section and the exercise that are omitted if the lesson has no outlier."""
FORMULA_NAMES = (
    *("odds", "probability", "likelihood", "cross_entropy", "cross_entropy_cases"),
    *("squared_error", "entropy_pull", "squared_pull", "threshold"),
)
PAPER_COLOUR = "#FFFFFF"


def has_handout(context: RenderContext) -> bool:
    return get_lesson_kind(context.lesson).has_exercises


def write_handout(film: RenderedFilm, path: Path) -> None:
    """Write the handout to `path`, or nothing if the lesson's kind has no handout."""
    if not has_handout(film.context):
        return
    script = film.context.get_script(BinaryFindings)
    text = HandoutText(script)
    document_content = {
        **_build_summary_content(script, text),
        **_build_exercise_content(script, text),
        "credit": film.context.lesson.config.credit,
    }
    path.write_bytes(compile_pdf(film.context, "handout.typ", document_content, PAPER_COLOUR))


def compile_answers(context: RenderContext) -> bytes:
    """Return the PDF of worked answers. Requires `has_handout(context)`."""
    script = context.get_script(BinaryFindings)
    text = HandoutText(script)
    document_content = {
        **_build_exercise_content(script, text),
        "heading": text.format_label("answers"),
        "answers": [
            text.format_paragraph(f"{name}_answer")
            for name in _select_parts(script, EXERCISE_NAMES)
        ],
        "rounding_note": text.format_label("rounding"),
    }
    return compile_pdf(context, "answers.typ", document_content, PAPER_COLOUR)


def _select_parts(script: Script[BinaryFindings], names: tuple[str, ...]) -> list[str]:
    """Return the sections or exercises of `names` that apply to the lesson's scenario."""
    has_outlier = script.claims["has_outlier"]
    return [name for name in names if has_outlier or name not in OUTLIER_PART_NAMES]


def _build_summary_content(script: Script[BinaryFindings], text: HandoutText) -> dict[str, object]:
    titles = {
        name: text.format_label(name)
        if name in OWN_TITLE_SECTION_NAMES
        else script.format_text(f"{name}.title")
        for name in _select_parts(script, SECTION_NAMES)
    }
    figures = {name: asdict(figure) for name, figure in build_figures(script, text).items()}
    return {
        "subtitle": text.format_label("subtitle"),
        "intro": text.format_paragraph("intro"),
        "sections": [
            (name, title, text.format_paragraph(name), figures.get(name))
            for name, title in titles.items()
        ],
        "conclusion": [script.format_text("recap.table"), script.format_text("recap.close")],
    }


def _build_exercise_content(script: Script[BinaryFindings], text: HandoutText) -> dict[str, object]:
    tables = {"accuracy": _format_confusion_matrix(script, text)}
    return {
        "heading": text.format_label("exercises"),
        "equations_heading": text.format_label("fits"),
        "capped_note": script.format_text("labels.capped") if script.claims["separable"] else None,
        "formula_labels": _format_formula_labels(script, text),
        "formula_alt_texts": _format_formula_alt_texts(text),
        "line": (script.format_text("labels.line"), f"ŷ = {text.facts['line_equation']}"),
        "sigmoid": (script.format_text("labels.sigmoid"), f"z = {text.facts['score_equation']}"),
        "exercises": [
            (text.format_label(name), text.format_paragraph(name), tables.get(name))
            for name in _select_parts(script, EXERCISE_NAMES)
        ],
    }


def _format_formula_labels(script: Script[BinaryFindings], text: HandoutText) -> dict[str, str]:
    """Return the labels that assets/handout/formulas.typ prints above its formulas, by name."""
    film_names = "cross_entropy", "squared_error", "threshold"
    handout_names = "score", "odds", "probability", "likelihood", "entropy_pull", "squared_pull"
    labels = {name: script.format_text(f"labels.{name}") for name in film_names}
    labels |= {name: text.format_label(name) for name in handout_names}
    score_formula = script.format_template("{intercept_symbol} + {slope_symbol}x")
    labels["score"] = script.format_text(
        "labels.named_value", label=labels["score"], value=score_formula
    )
    return labels


def _format_formula_alt_texts(text: HandoutText) -> dict[str, str]:
    """Return the spoken form of each formula of assets/handout/formulas.typ, by name."""
    alt_texts = {name: text.format_alt_text(name) for name in FORMULA_NAMES}
    alt_texts["either_label"] = text.format_alt_text(
        "either_label", value=alt_texts["cross_entropy"]
    )
    return alt_texts


def _format_confusion_matrix(script: Script[BinaryFindings], text: HandoutText) -> list[list[str]]:
    confusion_matrix = text.exercises.confusion_matrix
    counts_by_label = {
        1: (confusion_matrix.true_positives, confusion_matrix.false_negatives),
        0: (confusion_matrix.false_positives, confusion_matrix.true_negatives),
    }
    header_row = ["y", *(text.format_label("predicted", value=label) for label in counts_by_label)]
    rows = (
        [text.format_label("truly", value=label), *map(script.format_value, row_counts)]
        for label, row_counts in counts_by_label.items()
    )
    return [header_row, *rows]

"""Shuffling a table's rows changes no output."""

import hashlib
import json

import numpy as np
import pytest

from analysis.lessons.loading import load_lesson
from analysis.report import build_report
from tests.support.scene_capture import build_context, capture_scene
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.exports.handout.document import write_handout
from why_sigmoid.exports.page.document import write_page
from why_sigmoid.exports.rendered_film import RenderedFilm
from why_sigmoid.video.codec.h264 import VideoFormat
from why_sigmoid.video.pipeline.dry_run import dry_run_film

ROW_COUNT = 40
DATA_KEYS = {
    "line": {"x": "Midterm", "y": "Result"},
    "cutoff": {"x": "Midterm", "y": "Final", "cutoff": 50},
    "plane": {"x": ["Midterm", "Hours"], "y": "Result"},
    "classes": {"x": "Midterm", "y": "Grade", "classes": ["low", "middle", "high"]},
}


def generate_csv_rows(seed):
    """Return CSV lines with many ties in each feature, including 0.0 against -0.0."""
    rng = np.random.default_rng(seed)
    midterm_scores = [0.0, -0.0, *(5.0 * rng.integers(0, 20, ROW_COUNT - 2))]
    final_scores = np.round(midterm_scores + rng.normal(0, 20, ROW_COUNT), 1)
    grades = np.array(["low", "middle", "high"])[np.digitize(final_scores, [35, 65])]
    hour_counts = rng.integers(0, 6, ROW_COUNT)
    return [
        f"{midterm_score},{hour_count},{final_score},{'pass' if final_score > 50 else 'fail'}"
        f",{grade}"
        for midterm_score, hour_count, final_score, grade in zip(
            midterm_scores, hour_counts, final_scores, grades, strict=True
        )
    ]


def load_rows(directory, rows, kind, **lesson_overrides):
    path = directory / "marks.csv"
    path.write_text("\n".join(["Midterm,Hours,Final,Result,Grade", *rows]), "utf-8")
    return load_lesson(path, {"data": DATA_KEYS[kind], **lesson_overrides})


def hash_outputs(lesson, directory):
    """Return the timeline of `lesson` and a list of SHA-256 hex digests: of each beat's last frame,
    of the page and, if `lesson.kind` is "line", of the handout.
    """
    context, output_contents = build_context(lesson), []
    timeline = dry_run_film(
        context,
        lambda scene: output_contents.append(scene.renderer.render_still(scene).tobytes()),
        pixel_size=(320, 180),
    )
    film = RenderedFilm(context, directory / "film.mp4", timeline, VideoFormat(320, 180, 60))
    for write_export in (write_page, write_handout) if lesson.kind == "line" else (write_page,):
        write_export(film, directory / "export")
        output_contents.append((directory / "export").read_bytes())
    return timeline, [hashlib.sha256(output_bytes).hexdigest() for output_bytes in output_contents]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", DATA_KEYS)
def test_shuffled_rows_give_identical_columns_and_numbers(kind, seed, tmp_path):
    rows = generate_csv_rows(seed)
    expected = load_rows(tmp_path, rows, kind)
    actual = load_rows(tmp_path, np.random.default_rng(seed).permutation(rows), kind)
    for name, value in vars(expected.columns).items():
        if isinstance(value, np.ndarray):
            assert getattr(actual.columns, name).tobytes() == value.tobytes(), name
    assert json.dumps(build_report(actual)) == json.dumps(build_report(expected))


@pytest.mark.parametrize("kind", build_sweep_parameters(["cutoff", "plane", "classes"], ["cutoff"]))
def test_shuffled_rows_give_identical_frames_captions_page_and_handout(kind, tmp_path):
    rows, lesson_overrides = (
        generate_csv_rows(0),
        {"chapters": ["question"]} if kind == "cutoff" else {},
    )
    expected = hash_outputs(load_rows(tmp_path, rows, kind, **lesson_overrides), tmp_path)
    shuffled_rows = np.random.default_rng(0).permutation(rows)
    assert (
        hash_outputs(load_rows(tmp_path, shuffled_rows, kind, **lesson_overrides), tmp_path)
        == expected
    )


def test_sorting_keeps_each_row_together(tmp_path):
    rows = generate_csv_rows(0)
    columns = load_rows(tmp_path, rows, "cutoff").columns
    cells = (row.split(",") for row in rows)
    expected = sorted(
        (float(x), label == "pass", float(final_score)) for x, _, final_score, label, _ in cells
    )
    assert list(zip(columns.x, columns.y, columns.measure, strict=True)) == expected


def test_opening_table_lists_class_quantiles_in_ascending_order(tmp_path):
    failing_scores, passing_scores = range(30, 70, 4), range(51, 91, 4)
    rows = [f"{x},0,0,fail,low" for x in failing_scores] + [
        f"{x},0,0,pass,low" for x in passing_scores
    ]
    lesson = load_rows(tmp_path, rows[::-1], "line", chapters=["question"])
    paths = capture_scene(build_context(lesson)).beat_ends["question.story"].visible_paths
    cells = sorted(
        (path for path in paths if path.text.isdigit()), key=lambda path: -path.centre[1]
    )
    assert [int(cell.text) for cell in cells] == [30, 42, 51, 54, 63, 66, 75, 87]

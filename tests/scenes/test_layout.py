import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from scenes.film import Film
from scenes.stage.binary.axes import FeatureAxis
from scenes.stage.binary.boundaries import BoundaryMarker
from scenes.stage.binary.marks import RowMarks
from scenes.stage.core.curves import ModelCurve
from scenes.stage.core.heading import ChapterHeading
from scenes.stage.readouts import Score
from tests.support.datasets import (
    DATASET_GENERATORS,
    format_seed_id,
    generate_random_lesson,
)
from tests.support.scene_capture import build_context, capture_scene
from tests.support.scene_checks.drawn_text import MARKUP
from tests.support.scene_checks.film_captures import (
    EXTRA_FILM_OPTIONS,
    FILM_PARAMETERS,
    build_film_parameters,
    capture_film,
)
from tests.support.scene_checks.layout_checks import (
    find_layout_violations,
    find_violations,
    find_wall_faces,
)
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.style import typesetting

EDGE_CASE_NAMES = {"wide": "W" * 120, "long": "Ωμέγα déjà Жизнь " * 6, "markup": MARKUP}
LONG_NAMES = {
    "feature": "Average weekly hours of supervised practice before the final exam",
    "positive": "passed at the first attempt",
    "negative": "had to take it once more",
    "unit": "{} hours",
}
ODDS_SCALE_BEATS = [
    f"sigmoid.{name}" for name in ("keep_line", "floor", "odds", "slope", "chances")
]
RANDOM_SEEDS = range(0, 3 * len(DATASET_GENERATORS), 3)
CHAPTER_NAMES = [chapter.name for chapter in Film.chapters]


@pytest.mark.parametrize("name", FILM_PARAMETERS + build_film_parameters(EXTRA_FILM_OPTIONS))
def test_built_in_lessons_have_no_layout_violations(name):
    assert find_layout_violations(capture_film(name)) == []


def build_long_name_lesson(seed, **overrides):
    lesson = generate_random_lesson(seed)
    overrides["words"] = lesson.config.words.model_copy(update=LONG_NAMES)
    return replace(lesson, config=lesson.config.model_copy(update=overrides))


@pytest.mark.parametrize(
    "seed",
    build_sweep_parameters(RANDOM_SEEDS, RANDOM_SEEDS[::8]),
    ids=format_seed_id,
)
def test_random_lessons_have_no_layout_violations(seed):
    """Check each kind of random table in two chapters of one cut."""
    chapter_indices = sorted((seed // 3 + offset) % len(CHAPTER_NAMES) for offset in (0, 3))
    chapter_names = tuple(CHAPTER_NAMES[index] for index in chapter_indices)
    lesson = build_long_name_lesson(
        seed, chapters=chapter_names, cut=("standard", "full")[seed % 2]
    )
    assert (
        find_layout_violations(capture_scene(build_context(lesson), samples_per_animation=1)) == []
    )


@pytest.mark.thorough
@pytest.mark.parametrize("seed", RANDOM_SEEDS, ids=format_seed_id)
def test_random_lessons_have_no_layout_violations_in_sigmoid_or_likelihood(seed):
    """Check each kind of random table in every beat of one of the two longest chapters."""
    lesson, chapter_names = generate_random_lesson(seed), (("sigmoid", "likelihood")[seed % 2],)
    lesson = replace(lesson, config=lesson.config.model_copy(update={"chapters": chapter_names}))
    assert (
        find_layout_violations(capture_scene(build_context(lesson), samples_per_animation=1)) == []
    )


@pytest.mark.thorough
@pytest.mark.parametrize("case_name", EDGE_CASE_NAMES)
def test_edge_case_names_have_no_layout_violations(case_name):
    name = EDGE_CASE_NAMES[case_name]
    word_overrides = {
        "feature": name,
        "outcome": name,
        "positive": name[:60],
        "negative": name[1:50],
        "row": name[:20],
        "unit": "{} kilowatt-hours",
    }
    assert (
        find_layout_violations(
            capture_scene(
                build_context("spam", title=name, words=word_overrides), samples_per_animation=1
            )
        )
        == []
    )


def test_layout_checks_detect_injected_violations():
    capture = capture_film("loans")
    snapshot = capture.beat_ends["threshold.score"]
    score_path = next(
        path for path in snapshot.visible_paths if path.find_ancestor(Score) and path.is_bold
    )

    def describe_violations(*added_paths, removed_path=None):
        paths = [
            path for path in (*snapshot.visible_paths, *added_paths) if path is not removed_path
        ]
        return " ".join(find_violations(replace(snapshot, visible_paths=paths), capture.frame_size))

    def translate_path(path, offset):
        return replace(path, curves=path.curves + offset)

    assert not describe_violations()
    for part_class, expected_message in (
        (ChapterHeading, "crosses '"),
        (RowMarks, "a mark of"),
        (ModelCurve, "a curve of"),
    ):
        target_point = next(
            path for path in snapshot.visible_paths if path.part_class is part_class
        ).curves[0, 0]
        assert expected_message in describe_violations(
            translate_path(score_path, target_point - score_path.centre), removed_path=score_path
        )
    assert "margin" in describe_violations(
        translate_path(score_path, 1000), removed_path=score_path
    )
    assert "27.0 px" in describe_violations(
        replace(score_path, font_size=27), removed_path=score_path
    )
    assert "half faded" in describe_violations(
        replace(score_path, opacity=0.5), removed_path=score_path
    )
    assert "4 readouts" in describe_violations(
        translate_path(score_path, (-300, 0)), translate_path(score_path, (-600, 0))
    )
    row_marks = next(path for path in snapshot.visible_paths if path.part_class is RowMarks)
    assert "hidden under another" in describe_violations(translate_path(row_marks, 1))
    boundary_line = next(
        path
        for path in snapshot.visible_paths
        if path.part_class is BoundaryMarker and path.stroke_width
    )
    assert "not beside" in describe_violations(
        translate_path(boundary_line, (800, 0)), removed_path=boundary_line
    )
    line = next(path for path in snapshot.visible_paths if path.part_class is ModelCurve)
    assert "leaves the chart" in describe_violations(
        translate_path(line, (0, -200)), removed_path=line
    )


@pytest.mark.parametrize("name", FILM_PARAMETERS)
def test_chart_fills_most_of_frame(name):
    """Only a majority of beats is required, because some beats zoom out or shrink the chart to fit
    other content. In `ODDS_SCALE_BEATS` the y axis extends past the odds of 4, so only the chart's
    area counts.
    """
    capture, size_fractions = capture_film(name), []
    for snapshot in capture.beat_ends.values():
        axis_heights = [
            path.box[3]
            for path in snapshot.visible_paths
            if path.part_class is FeatureAxis and path.role == "guide"
        ]
        if len(wall_faces := find_wall_faces(snapshot.visible_paths)) == 2 and axis_heights:
            lower_wall_y, upper_wall_y = sorted(wall_face.box[1] for wall_face in wall_faces)
            chart_width = max(wall_face.box[2] for wall_face in wall_faces) - min(
                wall_face.box[0] for wall_face in wall_faces
            )
            top_y = max(
                path.box[3]
                for path in snapshot.visible_paths
                if path.chart_id == wall_faces[0].chart_id
            )
            chart_area = chart_width * (
                max(top_y, upper_wall_y + lower_wall_y - axis_heights[0]) - axis_heights[0]
            )
            size_fractions.append(
                (
                    chart_area / np.prod(capture.frame_size),
                    (upper_wall_y - lower_wall_y) / capture.frame_size[1],
                    snapshot.key in ODDS_SCALE_BEATS,
                )
            )
    is_large = [
        chart_area > 0.55 and (wall_distance >= 0.4 or has_odds_scale)
        for chart_area, wall_distance, has_odds_scale in size_fractions
    ]
    assert sum(is_large) > 0.6 * len(capture.beat_ends), np.median(size_fractions, axis=0)


def test_digits_have_tabular_width():
    for is_bold in False, True:
        text_widths = [
            typesetting.typeset_text(f"−{digit}.{digit}k", is_bold).width for digit in range(10)
        ]
        assert np.ptp(text_widths) < 1e-9
    widths_by_pattern = defaultdict(dict)
    for snapshot in capture_film("loans").snapshots:
        for path in snapshot.visible_paths:
            if path.find_ancestor(BoundaryMarker) and path.is_bold:
                widths_by_pattern[re.sub(r"\d", "0", path.text)][path.text] = (
                    np.ptp(path.box[::2]) / path.font_size
                )
    assert len(widths_by_pattern["$00.0k"]) > 5
    assert all(
        np.ptp(list(text_widths.values())) < 1e-6 for text_widths in widths_by_pattern.values()
    )


def test_chart_uses_caption_band_unless_captions_are_burned():
    def find_min_y(capture):
        return min(path.box[1] for path in capture.beat_ends["threshold.boundary"].visible_paths)

    track_capture = capture_scene(build_context(captions="track", chapters=["threshold"]))
    assert (
        find_min_y(capture_film("loans-standard"))
        == find_min_y(track_capture)
        < find_min_y(capture_film("loans")) - 100
    )
    caption_band_height = 0.03 * 1080 + 2 * 1.2 * 40
    assert (
        min(
            path.box[1]
            for snapshot in capture_film("loans").beat_ends.values()
            for path in snapshot.visible_paths
        )
        > caption_band_height
    )

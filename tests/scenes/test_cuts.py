"""The duration of each cut, and the density of numbers in the standard cut's captions."""

from dataclasses import replace

import pytest

from tests.support.datasets import (
    BINARY_LESSON_NAMES,
    format_seed_id,
    generate_random_lesson,
    generate_realistic_lesson,
)
from tests.support.scene_capture import build_context, capture_scene
from tests.support.scene_checks.drawn_text import parse_number_ranges
from tests.support.scene_checks.film_captures import build_film_parameters, capture_film
from tests.support.sweeps import build_sweep_parameters
from why_sigmoid.video.pipeline.dry_run import dry_run_film

MAX_DURATION_SECONDS = {"teaser": 45, "short": 95, "standard": 390}
MAX_NUMBERS_PER_MINUTE = 4
MAX_INTRODUCTION_SECONDS = 30
RANDOM_SEEDS = 2, 8, -2


def check_standard_cut(capture):
    duration, cues = capture.timeline.chapters[-1].end, capture.timeline.cues
    assert 240 <= duration < MAX_DURATION_SECONDS["standard"]
    assert sum(capture.animated_frame_counts.values()) / 60 >= duration / 3
    numbers = [value for cue in cues for value, _, _ in parse_number_ranges(cue.text)]
    assert sum(value not in (0, 1) for value in numbers) < MAX_NUMBERS_PER_MINUTE * duration / 60
    introduction = " ".join(cue.text for cue in cues if cue.start < MAX_INTRODUCTION_SECONDS)
    for term in "classification", "linear regression":
        assert term in " ".join(introduction.lower().split())


@pytest.mark.parametrize(
    "name", build_film_parameters(f"{name}-standard" for name in BINARY_LESSON_NAMES)
)
def test_standard_cut_meets_duration_motion_and_caption_targets(name):
    check_standard_cut(capture_film(name))


@pytest.mark.parametrize("cut", ["teaser", "short"])
@pytest.mark.parametrize("lesson", build_sweep_parameters(BINARY_LESSON_NAMES, ["loans"]))
def test_brief_cut_meets_duration_limit(lesson, cut):
    timeline = dry_run_film(build_context(lesson, cut=cut), pixel_size=(320, 180))
    assert timeline.chapters[-1].end < MAX_DURATION_SECONDS[cut]


@pytest.mark.thorough
@pytest.mark.parametrize("cut", MAX_DURATION_SECONDS)
@pytest.mark.parametrize("seed", RANDOM_SEEDS, ids=format_seed_id)
def test_cut_of_random_lesson_meets_targets(seed, cut):
    lesson = generate_random_lesson(seed) if seed >= 0 else generate_realistic_lesson(-seed)
    lesson = replace(lesson, config=lesson.config.model_copy(update={"cut": cut}))
    capture = capture_scene(build_context(lesson))
    assert capture.timeline.chapters[-1].end < MAX_DURATION_SECONDS[cut]
    if cut == "standard":
        check_standard_cut(capture)

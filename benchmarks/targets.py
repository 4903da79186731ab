"""The speed targets, measured as ratios between interleaved runs on one machine."""

import shutil
from collections import defaultdict
from collections.abc import Iterator

from analysis.lessons.loading import load_lesson
from benchmarks.quality import measure_quality
from benchmarks.timing import BenchmarkRunner, Measurement, read_video_duration, summarise_runs
from why_sigmoid.context import RenderContext

Row = tuple[str, ...]
HEADINGS = "Case", "Target", "Measured", "Seconds"
CHANGED_SENTENCE = '"outlier.drag" = "Drag that one point to the right, and watch the boundary."\n'
"""An edit to the beat that takes longest to render."""


def measure_targets(runner: BenchmarkRunner, repeat_count: int) -> Iterator[Row]:
    runs_by_case: dict[str, list[Measurement]] = defaultdict(list)
    lesson_path, film_path = runner.directory / "loans.toml", runner.directory / "film.mp4"
    runner.run_program("why-sigmoid", "init", "loans", "-o", lesson_path)
    # Without this key, the copy's reworded beats would join the cut, and its film would be longer.
    lesson_text = 'based_on = "loans"\n' + lesson_path.read_text(encoding="utf-8")
    for _ in range(repeat_count):
        reference_run, reference_video_seconds = runner.run_manim(
            "benchmarks/reference_scene.py", "Reference"
        )
        runs_by_case["reference"].append(reference_run)
        lesson_path.write_text(lesson_text, encoding="utf-8")
        runs_by_case["cold"].append(runner.run_cli("render", lesson_path))
        shutil.copy(runner.output_directory / "film.mp4", film_path)
        runs_by_case["again"].append(runner.run_cli("render", lesson_path, is_cold=False))
        runs_by_case["pack"].append(runner.run_cli("pack", lesson_path, is_cold=False))
        lesson_path.write_text(lesson_text + CHANGED_SENTENCE, encoding="utf-8")
        runs_by_case["sentence"].append(runner.run_cli("render", lesson_path, is_cold=False))
        runs_by_case["storyboard"].append(runner.run_cli("storyboard", "--chapter", "outlier"))
        runs_by_case["manim"].append(runner.run_manim("scenes/film.py", "Film")[0])

    summaries = {case: summarise_runs(case_runs) for case, case_runs in runs_by_case.items()}
    film_seconds = read_video_duration(film_path)
    reference_time_ratio = summaries["reference"].seconds / reference_video_seconds
    cold_seconds = summaries["cold"].seconds

    def format_row(name: str, target_text: str, measured_text: str, case: str) -> Row:
        return name, target_text, measured_text, f"{summaries[case].seconds:.2f}"

    yield format_row(
        "Stock Manim, to a second of video (the unit)",
        "",
        f"{reference_time_ratio:.2f} s",
        "reference",
    )
    for name, case in ("`why-sigmoid render`", "cold"), ("`manim`", "manim"):
        speedup = reference_time_ratio * film_seconds / summaries[case].seconds
        yield format_row(
            f"Pace of {name} on a film of {film_seconds:.0f} s",
            "11× (aim 15×)",
            f"{speedup:.1f}×",
            case,
        )
    for name, target_text, case in (
        ("Again, nothing changed", "", "again"),
        ("Again, one sentence changed on the slowest beat", "2.5 units (aim 2)", "sentence"),
        ("`storyboard --chapter outlier`", "2 units", "storyboard"),
    ):
        yield format_row(
            name, target_text, f"{summaries[case].seconds / reference_time_ratio:.1f} units", case
        )
    pack_fraction = summaries["pack"].seconds / cold_seconds
    yield format_row(
        "`pack` after a render, against a cold film", "25%", f"{pack_fraction:.0%}", "pack"
    )
    peak_memory = (
        f"{summaries['cold'].peak_megabytes:.0f}, {summaries['pack'].peak_megabytes:.0f} MB"
    )
    yield "Peak memory: `render`, and `pack`", "1 GB", peak_memory, ""
    quality = measure_quality(film_path, RenderContext(load_lesson()))
    yield "Frames in motion", "a third", f"{quality.moving_fraction:.0%}", ""
    yield (
        "Luma PSNR: worst frame, and mean",
        "45 dB",
        f"{quality.min_psnr:.1f}, {quality.mean_psnr:.1f} dB",
        "",
    )
    yield "Size", "8 MB a minute", f"{quality.megabytes_per_minute:.2f} MB", ""

"""Cold-cache timings of single chapters, and of other tables, formats and interfaces."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from analysis.lessons.loading import load_lesson
from benchmarks.quality import measure_quality
from benchmarks.timing import BenchmarkRunner, Measurement, read_video_duration, summarise_runs
from why_sigmoid.context import RenderContext
from why_sigmoid.narration.rules import list_standard_chapters

HEADINGS = "Case", "Target", "Seconds", "Pace", "Peak MB", "MB a minute", "In motion", "Worst PSNR"
CHAPTER_TARGET, TABLE_TARGET = "8× (aim 10×)", "10× (aim 12×)"


@dataclass(frozen=True)
class FilmCase:
    name: str
    target_text: str
    lesson: str
    overrides: dict[str, Any] = field(default_factory=dict)
    measures_quality: bool = True

    def list_arguments(self) -> list[str]:
        flags = (
            f"--{key.removesuffix('s')}={''.join(value)}" for key, value in self.overrides.items()
        )
        return ["render", self.lesson, *flags]


FILM_CASES = (
    FilmCase("`tumour-radius` (569 rows)", TABLE_TARGET, "tumour-radius"),
    # The first table measures the quality of these chapters, as part of the film.
    *(
        FilmCase(name.title(), CHAPTER_TARGET, "loans", {"chapters": [name]}, False)
        for name in list_standard_chapters()
    ),
    FilmCase("Odds, on `tumour-radius`", CHAPTER_TARGET, "tumour-radius", {"chapters": ["odds"]}),
    FilmCase("Plane, on `tumour-plane`", CHAPTER_TARGET, "tumour-plane"),
    FilmCase("Classes, on `iris`", CHAPTER_TARGET, "iris"),
    FilmCase(
        "German, 9:16, short cut", "", "loans", {"language": "de", "aspect": "9:16", "cut": "short"}
    ),
)


def run_survey(runner: BenchmarkRunner, repeat_count: int) -> Iterator[tuple[str, ...]]:
    reference_runs, runs_by_name = [], defaultdict[str, list[Measurement]](list)
    for _ in range(repeat_count):
        reference_run, reference_video_seconds = runner.run_manim(
            "benchmarks/reference_scene.py", "Reference"
        )
        reference_runs.append(reference_run)
        for index, case in enumerate(FILM_CASES):
            runs_by_name[case.name].append(runner.run_cli(*case.list_arguments()))
            next(runner.output_directory.glob("*.mp4")).replace(runner.directory / f"{index}.mp4")
    reference_time_ratio = summarise_runs(reference_runs).seconds / reference_video_seconds

    def format_row(
        name: str, measurement: Measurement, target_text: str = "", video_path: Path | None = None
    ) -> tuple[str, ...]:
        video_path = video_path or next(runner.output_directory.rglob("*.mp4"), None)
        speedup = (
            f"{reference_time_ratio * read_video_duration(video_path) / measurement.seconds:.1f}×"
            if video_path
            else ""
        )
        seconds, megabytes = f"{measurement.seconds:.1f}", f"{measurement.peak_megabytes:.0f}"
        return name, target_text, seconds, speedup, megabytes

    yield "Stock Manim, to a second of video (the unit)", "", f"{reference_time_ratio:.2f}"
    for index, case in enumerate(FILM_CASES):
        video_path = runner.directory / f"{index}.mp4"
        measurement = summarise_runs(runs_by_name[case.name])
        row = format_row(case.name, measurement, case.target_text, video_path)
        if case.measures_quality:
            context = RenderContext(load_lesson(case.lesson, case.overrides))
            quality = measure_quality(video_path, context)
            row += (
                f"{quality.megabytes_per_minute:.1f}",
                f"{quality.moving_fraction:.0%}",
                f"{quality.min_psnr:.1f} dB",
            )
        yield row
    outlier_run, _ = runner.run_manim("scenes/outlier.py", "Outlier")
    yield format_row("Outlier, under `manim`", outlier_run, CHAPTER_TARGET)
    yield format_row("`storyboard`", runner.run_cli("storyboard"))
    small_table, large_table = (
        _write_random_table(runner.directory, row_count) for row_count in (1_000, 1_000_000)
    )
    python_code = (
        f"import why_sigmoid; why_sigmoid.render({str(small_table)!r}, quality='h', cut='short',"
        f" output={str(runner.output_directory)!r})"
    )
    yield format_row(
        "1,000 rows: short cut, from Python", runner.run_program("python", "-c", python_code)
    )
    yield format_row(
        "1,000,000 rows: `numbers`", runner.run_program("why-sigmoid", "numbers", large_table)
    )
    yield format_row(
        "1,000,000 rows: short cut", runner.run_cli("render", large_table, "--cut", "short")
    )


def _write_random_table(directory: Path, row_count: int) -> Path:
    rng = np.random.default_rng(row_count)
    hours = rng.gamma(4, 2, row_count)
    has_passed = hours + rng.logistic(0, 1.5, row_count) > np.median(hours)
    path = directory / f"{row_count}.csv"
    np.savetxt(
        path, np.column_stack([hours, has_passed]), "%.4f,%d", header="hours,passed", comments=""
    )
    return path

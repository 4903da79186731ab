"""Measures the wall time and peak memory of commands, with a private cache and output directory."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Event, Thread

import av
import psutil

ROOT = Path(__file__).parents[1]
SCRIPTS_DIRECTORY = Path(sys.executable).parent


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_megabytes: float


def summarise_runs(runs: list[Measurement]) -> Measurement:
    """Return the median time and the maximum peak memory of `runs`."""
    return Measurement(median(run.seconds for run in runs), max(run.peak_megabytes for run in runs))


def read_video_duration(path: Path) -> float:
    """Return the duration of the video at `path`, in seconds."""
    with av.open(str(path)) as container:
        return (container.duration or 0) / av.time_base


class BenchmarkRunner:
    def __init__(self, directory: Path) -> None:
        self.directory, self.output_directory = directory, directory / "output"
        # PYTHONDONTWRITEBYTECODE would otherwise add the project's compilation to every process.
        for package_name in "analysis", "assets", "scenes", "why_sigmoid":
            compileall.compile_dir(ROOT / package_name, quiet=1)

    def run_program(self, program: str, *arguments: object, is_cold: bool = True) -> Measurement:
        cache_directory = self.directory / "cache"
        for stale_directory in (cache_directory, self.output_directory) if is_cold else ():
            shutil.rmtree(stale_directory, ignore_errors=True)
        command = [str(SCRIPTS_DIRECTORY / program), *map(str, arguments)]
        print(program, *arguments, file=sys.stderr)
        environment = os.environ | {"WHY_SIGMOID_CACHE": str(cache_directory)}
        with (self.directory / "log").open("w+") as log_file:
            start_time, memory_samples, has_ended = time.perf_counter(), [0], Event()
            process = subprocess.Popen(
                command, cwd=ROOT, env=environment, stdout=log_file, stderr=log_file
            )

            def sample_memory() -> None:
                while not has_ended.wait(0.4):
                    memory_samples.append(_measure_resident_bytes(process.pid))

            Thread(target=sample_memory).start()
            process.wait()
            elapsed_seconds = time.perf_counter() - start_time
            has_ended.set()
            if process.returncode:
                log_file.seek(0)
                print(log_file.read(), file=sys.stderr)
                raise subprocess.CalledProcessError(process.returncode, command)
        return Measurement(elapsed_seconds, max(memory_samples) / 1e6)

    def run_cli(self, *arguments: object, is_cold: bool = True) -> Measurement:
        return self.run_program(
            "why-sigmoid", *arguments, "-o", self.output_directory, is_cold=is_cold
        )

    def run_manim(self, file: str, scene_name: str) -> tuple[Measurement, float]:
        """Render `scene_name` at 1080p60 with a cold cache.

        Returns the measurement, and the video's duration in seconds.
        """
        measurement = self.run_program(
            "manim", "-qh", "--media_dir", self.output_directory, file, scene_name
        )
        return measurement, read_video_duration(
            next(self.output_directory.rglob(f"{scene_name}.mp4"))
        )


def _measure_resident_bytes(pid: int) -> int:
    """Return the total resident memory of the process `pid` and its descendants.

    Shared pages count once per process.
    """
    total_bytes = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for tree_process in process, *process.children(recursive=True):
            total_bytes += tree_process.memory_info().rss
    return total_bytes

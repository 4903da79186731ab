"""The editor's latencies, from an HTTP request to the image, against the real server."""

import json
import os
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np

from benchmarks.timing import SCRIPTS_DIRECTORY, BenchmarkRunner

HEADINGS = "Case", "Target", "Measured", "Seconds", "Slowest beat"
SENTENCE_CASE = "Still after a changed sentence"
NAME_CASE = "Still after a changed name"
OUTLIER_CASE = "Still after a moved outlier"
CLIP_CASE = "A beat playing"
TABLE_CASE = "First picture of 10,000 rows"
TARGET_UNITS = {
    SENTENCE_CASE: 0.35,
    NAME_CASE: 0.7,
    OUTLIER_CASE: 0.7,
    CLIP_CASE: 1.5,
    TABLE_CASE: 3,
}
MOVING_BEAT_KEYS = "outlier.drag", "sigmoid.slack", "likelihood.fade"
"""The beats of the default lesson with the most moving frames."""
TABLE_ROW_COUNT = 10_000


class EditorClient:
    """Sends the requests that the editor's page would."""

    def __init__(self, url: str) -> None:
        self._url, self._opener = url, build_opener(ProxyHandler({}))
        self.state: dict[str, Any] = json.loads(self._send_request("state"))

    def post_action(self, route: str, body: bytes | dict[str, Any], **query: str) -> None:
        self.state = json.loads(self._send_request(route, body, **query))
        self._send_request("timeline", revision=self.state["revision"])

    def change_key(self, key: str, value: object) -> None:
        self.post_action("changes", {"revision": self.state["revision"], "changes": {key: value}})

    def fetch_beat(self, route: str, beat_key: str) -> None:
        self._send_request(route, revision=self.state["revision"], beat=beat_key)

    def list_last_beats(self) -> list[dict[str, Any]]:
        """Return the last included beat of each chapter, whose still needs the whole chapter."""
        return [
            beat
            for chapter in self.state["film"]["chapters"]
            for beat in [beat for beat in chapter["beats"] if beat["is_included"]][-1:]
        ]

    def _send_request(
        self, route: str, body: bytes | dict[str, Any] | None = None, **query: str
    ) -> bytes:
        headers = {"Origin": self._url.rsplit("/", 2)[0]}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        elif body:
            headers["Content-Type"] = "application/octet-stream"
        request = Request(f"{self._url}api/{route}?{urlencode(query)}", body, headers)
        with self._opener.open(request) as response:
            return bytes(response.read())


def measure_editor(runner: BenchmarkRunner, repeat_count: int) -> Iterator[tuple[str, ...]]:
    """Yield a row per case, with the median time of its slowest beat."""
    unit_samples, samples_by_case = [], defaultdict[str, dict[str, list[float]]](dict)
    for _ in range(repeat_count):
        reference_run, video_seconds = runner.run_manim(
            "benchmarks/reference_scene.py", "Reference"
        )
        unit_samples.append(reference_run.seconds / video_seconds)
        with _start_editor(runner) as client:
            for case, beat_key, start_time in _run_cases(client):
                elapsed_seconds = time.perf_counter() - start_time
                samples_by_case[case].setdefault(beat_key, []).append(elapsed_seconds)
    unit_seconds = median(unit_samples)
    yield "Stock Manim, to a second of video (the unit)", "", "", f"{unit_seconds:.2f}"
    for case, target_units in TARGET_UNITS.items():
        seconds, key = max((median(samples), key) for key, samples in samples_by_case[case].items())
        measured_text = f"{seconds / unit_seconds:.2f} units"
        yield case, f"{target_units:g} units", measured_text, f"{seconds:.2f}", f"`{key}`"


def _run_cases(client: EditorClient) -> Iterator[tuple[str, str, float]]:
    """Run each case, and then yield its name, its beat's key and its start time."""
    last_beats = client.list_last_beats()
    client.fetch_beat("still", last_beats[0]["key"])
    for index, beat in enumerate(last_beats):
        for case, key, value in (
            (NAME_CASE, "words.feature", f"Income in year {index}"),
            (OUTLIER_CASE, "outlier.x", 400 + 10 * index),
            (SENTENCE_CASE, f"sentences.{beat['override_key']}", f"This is sentence {index}."),
        ):
            start_time = time.perf_counter()
            client.change_key(key, value)
            client.fetch_beat("still", beat["key"])
            yield case, beat["key"], start_time
    for beat_key in (*MOVING_BEAT_KEYS, *(beat["key"] for beat in last_beats)):
        start_time = time.perf_counter()
        client.fetch_beat("clip", beat_key)
        yield CLIP_CASE, beat_key, start_time
    for index in range(len(last_beats)):
        table = _generate_table(seed=index)
        start_time = time.perf_counter()
        client.post_action("upload", table, role="table", name="patients.csv")
        for beat in client.list_last_beats()[index : index + 1]:
            client.fetch_beat("still", beat["key"])
            yield TABLE_CASE, beat["key"], start_time


@contextmanager
def _start_editor(runner: BenchmarkRunner) -> Iterator[EditorClient]:
    directory = runner.directory / "editor"
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir()
    with subprocess.Popen(
        [SCRIPTS_DIRECTORY / "why-sigmoid", "edit", "loans", "--no-browser"],
        cwd=directory,
        env=os.environ | {"WHY_SIGMOID_CACHE": str(directory / "cache")},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout
            yield EditorClient(process.stdout.readline().strip())
        finally:
            process.terminate()


def _generate_table(seed: int) -> bytes:
    generator = np.random.default_rng(seed)
    ages = generator.normal(50, 10, TABLE_ROW_COUNT)
    labels = generator.logistic(55, 6, TABLE_ROW_COUNT) < ages
    rows = (f"{age:.3f},{label:d}\n" for age, label in zip(ages, labels.tolist(), strict=True))
    return ("age,ill\n" + "".join(rows)).encode()

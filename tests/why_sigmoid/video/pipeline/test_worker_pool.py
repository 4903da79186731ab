"""The number of workers, and what they import."""

from types import SimpleNamespace

import psutil
import pytest

from tests.support.scene_capture import build_context
from why_sigmoid.video.manim_config import use_default_config, use_lesson_frame
from why_sigmoid.video.pipeline import render_pipeline, worker_pool
from why_sigmoid.video.pipeline.scene_loading import load_film_class


@pytest.mark.parametrize(("free_gigabytes", "expected"), [(0.1, 0), (0.8, 0), (1.5, 2), (64, 3)])
def test_max_workers_is_bounded_by_free_memory_and_cores(free_gigabytes, expected, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 4)
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=int(free_gigabytes * 1e9))
    )
    assert worker_pool.compute_max_workers(1920 * 1080) == expected


def test_worker_never_imports_scikit_learn(monkeypatch):
    def run_in_worker(pool, jobs):
        pool.start_workers(1)
        (executor,) = pool._executors
        return enumerate(executor.submit(pool._serialise_job(job)).result() for job in jobs)

    monkeypatch.setattr(render_pipeline, "compute_max_workers", lambda _: 1)
    monkeypatch.setattr(worker_pool.WorkerPool, "run_jobs", run_in_worker)
    context = build_context(chapters=["sigmoid", "likelihood"])
    with (
        use_default_config("l", frame_rate=1),
        use_lesson_frame(context),
        worker_pool.WorkerPool() as pool,
    ):
        pipeline = render_pipeline.RenderPipeline(load_film_class(context), context, pool)
        pipeline.prepare_workers()
        pipeline.plan_shots()
        (executor,) = pool._executors
        # A worker cannot import this test module, so the query uses only built-in functions.
        module_names = executor.submit(eval, "set(__import__('sys').modules)").result()
    assert {"scenes.sigmoid", "scenes.likelihood"} <= module_names and "sklearn" not in module_names

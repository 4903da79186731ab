"""A pool of spawned worker processes that run a list of jobs together with the parent process."""

import io
import os
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain, islice
from multiprocessing import current_process, get_context
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, Self, TypeVar

import psutil

from why_sigmoid.processes import initialise_child_process, prepare_spawn
from why_sigmoid.video.manim_import import import_manim

T = TypeVar("T")
MAX_WORKERS = 7
EARLY_START_MIN_RESOLUTION = 720
"""Minimum short side, in pixels, at which workers start before the shots are planned."""
WORKER_BASE_BYTES = 300_000_000
WORKER_BYTES_PER_PIXEL = 80


def compute_max_workers(pixel_count: int) -> int:
    """Return the worker count, from 0 to `MAX_WORKERS`, that the CPUs and free memory allow.

    `pixel_count` is the number of pixels per frame. Returns 0 in a daemon process.
    """
    from joblib import cpu_count

    if current_process().daemon:
        return 0
    process_bytes = WORKER_BASE_BYTES + WORKER_BYTES_PER_PIXEL * pixel_count
    max_processes_by_memory = psutil.virtual_memory().available // process_bytes
    process_count: int = min(cpu_count(), max_processes_by_memory, MAX_WORKERS + 1)
    return max(0, process_count - 1)


class WorkerPool:
    def __init__(self) -> None:
        self._executors: dict[ProcessPoolExecutor, list[Future[object]]] = {}
        """One single-process executor per worker, with the setup tasks that precede its jobs."""
        self._shared_state: object = object()
        self._preload: Callable[[], object] | None = None
        self._worker_pipe, self._parent_pipe = get_context("spawn").Pipe(duplex=False)
        self._temporary_directory = tempfile.TemporaryDirectory(prefix="why-sigmoid-")
        self.temporary_path = Path(self._temporary_directory.name)
        """Directory for the workers' temporary files, since workers exit without cleanup."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, error: BaseException | None, _: object) -> None:
        self._parent_pipe.close()
        for executor in self._executors:
            executor.shutdown(cancel_futures=True)
        self._temporary_directory.cleanup()
        if isinstance(error, BrokenExecutor):
            raise ChildProcessError(
                "A rendering process was stopped from outside. If memory ran out, free some or"
                " choose a lower quality"
            ) from error

    def __len__(self) -> int:
        return len(self._executors)

    def start_workers(self, worker_count: int) -> None:
        """Grow the pool to at least `worker_count`. Each worker imports Manim before any job."""
        initializer_arguments = self._worker_pipe, self._temporary_directory.name
        while len(self._executors) < worker_count:
            executor = ProcessPoolExecutor(
                1, get_context("spawn"), _initialise_worker, initializer_arguments
            )
            with prepare_spawn():
                self._executors[executor] = [executor.submit(_import_renderers)]
        new_executors = [
            executor for executor, futures in self._executors.items() if len(futures) == 1
        ]
        self._submit_setup_tasks(new_executors)

    def send_shared_state(
        self, shared_state: object, preload_callback: Callable[[], object]
    ) -> None:
        """Send `shared_state` to each worker once, and then run `preload_callback` there.

        Jobs that reference `shared_state` are pickled without it.
        """
        self._shared_state, self._preload = shared_state, preload_callback
        self._submit_setup_tasks(list(self._executors))

    def run_jobs(self, jobs: Sequence[Callable[[], T]]) -> Iterator[tuple[int, T]]:
        """Yield the index and result of each of `jobs` as it completes. Jobs start in order."""
        pending_jobs, result_queue = deque(enumerate(jobs)), SimpleQueue[Any]()

        def pop_jobs() -> Iterator[tuple[int, Callable[[], T]]]:
            with suppress(IndexError):
                while True:
                    yield pending_jobs.popleft()

        def feed_worker(executor: ProcessPoolExecutor, setup_futures: list[Future[object]]) -> None:
            try:
                for setup_future in setup_futures:
                    setup_future.result()
                for index, job in pop_jobs():
                    result_queue.put((index, executor.submit(self._serialise_job(job)).result()))
            except BaseException as error:
                result_queue.put(error)

        # This process needs no setup, so it takes the first job.
        local_jobs = chain(list(islice(pop_jobs(), 1)), pop_jobs())
        for worker in self._executors.items():
            Thread(target=feed_worker, args=worker, daemon=True).start()
        for _ in jobs:
            if result_queue.empty() and (local_job := next(local_jobs, None)):
                yield local_job[0], local_job[1]()
            elif isinstance(job_result := result_queue.get(), BaseException):
                raise job_result
            else:
                yield job_result

    def _submit_setup_tasks(self, executors: list[ProcessPoolExecutor]) -> None:
        if executors and self._preload:
            setup_tasks = (
                partial(_receive_shared_state, pickle.dumps(self._shared_state)),
                self._serialise_job(self._preload),
            )
            for executor in executors:
                self._executors[executor] += [executor.submit(task) for task in setup_tasks]

    def _serialise_job(self, job: Callable[[], object]) -> Callable[[], object]:
        _JobPickler(buffer := io.BytesIO(), self._shared_state).dump(job)
        return partial(_run_pickled_job, buffer.getvalue())


class _JobPickler(pickle.Pickler):
    def __init__(self, buffer: io.BytesIO, shared_state: object) -> None:
        super().__init__(buffer)
        self._shared_state = shared_state

    def persistent_id(self, value: object) -> str | None:
        return "shared_state" if value is self._shared_state else None


class _JobUnpickler(pickle.Unpickler):
    shared_state: object = None

    def persistent_load(self, _: object) -> object:
        return self.shared_state


def _receive_shared_state(pickled_state: bytes) -> None:
    _JobUnpickler.shared_state = pickle.loads(pickled_state)


def _run_pickled_job(pickled_job: bytes) -> object:
    return _JobUnpickler(io.BytesIO(pickled_job)).load()()


def _initialise_worker(parent_pipe: Connection, temporary_directory: str) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv()
        os._exit(0)

    initialise_child_process(temporary_directory)
    Thread(target=exit_with_parent, daemon=True).start()


def _import_renderers() -> None:
    import_manim()
    import_module("why_sigmoid.video.pipeline.render_pipeline")

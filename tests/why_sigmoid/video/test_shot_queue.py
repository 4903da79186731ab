"""Scheduling renders each shot exactly once, and balances the processes' finish times."""

import heapq

import numpy as np
import pytest

from why_sigmoid.video.shot_queue import schedule_passes
from why_sigmoid.video.shots import Shot


def simulate_render(shots, process_count, directory):
    """Simulate `process_count` processes that claim `shots`, each of which takes its `render_cost`.
    Return the processes' finish times and the (chapter name, index) of each rendered shot.
    """
    passes, rendered_shots = schedule_passes(shots, process_count, directory), []

    def claim_shots():
        for _, queue in passes:
            yield from (queue.shots[i] for i in sorted(queue.shots) if queue.claim_shot(i))

    event_heap = [(0, process_index, claim_shots()) for process_index in range(process_count)]
    finish_times = []
    while event_heap:
        event_time, process_index, claimed_shots = heapq.heappop(event_heap)
        if shot := next(claimed_shots, None):
            rendered_shots.append((shot.chapter_name, shot.index))
            heapq.heappush(
                event_heap, (event_time + shot.render_cost, process_index, claimed_shots)
            )
        else:
            finish_times.append(event_time)
    return finish_times, rendered_shots


def build_chapter_shots(name, frame_counts):
    return [
        Shot(name, i, None, True, moving_frame_count=int(frame_count))
        for i, frame_count in enumerate(frame_counts)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_each_shot_is_claimed_exactly_once(seed, tmp_path):
    rng = np.random.default_rng(seed)
    shots = [
        shot
        for name in "abc"[: seed % 4]
        for shot in build_chapter_shots(name, rng.integers(0, 600, rng.integers(1, 12)))
    ]
    _, rendered_shots = simulate_render(shots, 1 + seed % 5, tmp_path)
    assert sorted(rendered_shots) == [(shot.chapter_name, shot.index) for shot in shots]


@pytest.mark.parametrize("long_shot_index", range(13))
def test_processes_finish_together_despite_long_shot(long_shot_index, tmp_path):
    finish_times, _ = simulate_render(
        build_chapter_shots("a", np.insert([90] * 12, long_shot_index, 790)), 2, tmp_path
    )
    assert max(finish_times) - min(finish_times) <= 100

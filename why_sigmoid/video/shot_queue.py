"""Distribution of shots among processes.

Each process runs a whole chapter, and claims the unclaimed shots that it reaches.
"""

from collections.abc import Iterable, Iterator
from itertools import count, groupby
from pathlib import Path
from tempfile import mkdtemp

from why_sigmoid.video.shots import Shot

COST_SAFETY_FACTOR = 1.2
"""Maximum expected ratio of a shot's render time to its `render_cost`."""
IDLE_COST_STEP = 20


class ShotQueue:
    """One process's view of a set of shots that several processes claim.

    A shot is claimed by the exclusive creation of its marker file in `directory`.
    """

    def __init__(self, shots: Iterable[Shot], directory: Path) -> None:
        self.shots, self._directory = {shot.index: shot for shot in shots}, directory
        self._claim_results: dict[int, bool] = {}

    def claim_shot(self, index: int) -> bool:
        """Try to claim the shot `index`, and return whether this queue owns it. Idempotent."""
        if index in self.shots and index not in self._claim_results:
            try:
                (self._directory / str(index)).touch(exist_ok=False)
                self._claim_results[index] = True
            except FileExistsError:
                self._claim_results[index] = False
        return self._claim_results.get(index, False)

    def mark_complete(self, index: int) -> None:
        self._get_completion_path(index).touch()

    def list_complete_shots(self) -> list[Shot]:
        """Return the shots that any process has passed to `mark_complete`."""
        return [
            shot for shot in self.shots.values() if self._get_completion_path(shot.index).exists()
        ]

    def has_unclaimed_shots(self) -> bool:
        return not all((self._directory / str(index)).exists() for index in self.shots)

    def _get_completion_path(self, index: int) -> Path:
        return self._directory / f"{index}.done"


def schedule_passes(
    shots: list[Shot], process_count: int, temporary_directory: Path
) -> Iterator[tuple[str, ShotQueue]]:
    """Yield a chapter name and a queue for each pass through a chapter.

    Every chapter gets one pass, in descending order of cost, before any gets another. Some shots of
    the last chapter are deferred to a second round, so that the processes finish together.
    """
    shots_by_chapter = [
        list(chapter_shots) for _, chapter_shots in groupby(shots, lambda shot: shot.chapter_name)
    ]
    shots_by_chapter.sort(
        key=lambda chapter_shots: -sum(shot.render_cost for shot in chapter_shots)
    )
    for shot_groups in (
        _split_into_rounds(shots_by_chapter, process_count - 1) if shots_by_chapter else ()
    ):
        directories = [Path(mkdtemp(dir=temporary_directory)) for _ in shot_groups]
        for pass_index in range(process_count):
            for chapter_shots, directory in zip(shot_groups, directories, strict=True):
                if pass_index < len(chapter_shots):
                    yield chapter_shots[0].chapter_name, ShotQueue(chapter_shots, directory)


def _split_into_rounds(
    shots_by_chapter: list[list[Shot]], other_process_count: int
) -> list[list[list[Shot]]]:
    """Return two rounds of shot groups, with the smallest idle time for the other processes.

    Each shot is followed by enough work to occupy `other_process_count` processes while it renders.
    """
    *earlier_chapters, last_chapter = shots_by_chapter
    for idle_cost in count(0, IDLE_COST_STEP):
        first_round, second_round, remaining_cost = list[Shot](), list[Shot](), idle_cost
        for shot in reversed(last_chapter):
            is_deferred = other_process_count * shot.render_cost <= remaining_cost
            (second_round if is_deferred else first_round).insert(0, shot)
            remaining_cost += shot.render_cost * is_deferred
        if all(
            COST_SAFETY_FACTOR * other_process_count * shot.render_cost <= remaining_cost
            for shot in first_round
        ):
            break
    return [[*earlier_chapters, first_round], [second_round]]

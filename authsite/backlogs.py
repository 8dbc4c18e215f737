"""How many requests each worker holds, in memory that they all share.

A kept connection stays with the worker that accepted it, so a client's pool can land on one worker
while the others idle. A worker that is well behind another closes the connection after its answer.
"""

import mmap
from collections.abc import Iterable
from dataclasses import dataclass

# Below this, a new connection would cost more than it gains.
UNEVEN = 3


@dataclass(frozen=True)
class Backlog:
    """One worker's entry."""

    counts: memoryview
    place: int

    def report(self, requests: int) -> None:
        self.counts[self.place] = requests

    def is_uneven(self) -> bool:
        return self.counts[self.place] - min(self.counts) >= UNEVEN


class Backlogs:
    """Make it before the workers are forked."""

    def __init__(self, workers: int) -> None:
        self._counts = memoryview(mmap.mmap(-1, 4 * workers)).cast("i")

    def join(self, living: Iterable[Backlog]) -> Backlog:
        """A new worker takes the place of one that has died."""
        free = set(range(len(self._counts))) - {each.place for each in living}
        backlog = Backlog(self._counts, min(free, default=0))
        backlog.report(0)
        return backlog

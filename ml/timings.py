import time
from collections.abc import Iterator
from contextlib import contextmanager


class Timings:
    """Wall time by stage. A stage that runs again, for another frame, adds up."""

    def __init__(self) -> None:
        self.milliseconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            elapsed = (time.perf_counter() - start) * 1000
            self.milliseconds[name] = round(self.milliseconds.get(name, 0) + elapsed, 2)
